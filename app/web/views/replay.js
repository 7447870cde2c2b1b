/** Replay, in the dashboard. */

import { post } from "../shell/api.js";
import { prefersStillness } from "../shell/dom.js";
import { keepDetailed } from "../sky/detail.js";
import { Stage } from "../sky/stage.js";
import { Timeline } from "../sky/timeline.js";

/** @param {HTMLElement} root @param {Place} place @returns {View} */
export function replayView(root, { space }) {
  const stage = new Stage(root);
  const [timeline, detail] = [new Timeline(stage), keepDetailed(stage, space, true)];
  let starts = !prefersStillness();
  return {
    async refresh() {
      /** @type {Sky} */
      const sky = await post("sky", space, { words: true });
      timeline.show(sky);
      detail.renewed(sky);
      if (starts) timeline.play();
      starts = false;
    },
    close() {
      starts = false;
      timeline.pause();
      detail.stop();
      stage.close();
    },
  };
}
