/** Replay, in the dashboard. */

import { post } from "../shell/api.js";
import { prefersReducedMotion } from "../shell/dom.js";
import { keepDetailed } from "../map/level-of-detail.js";
import { Viewport } from "../map/viewport.js";
import { Timeline } from "../map/timeline.js";

/** @param {HTMLElement} root @param {Place} place @returns {View} */
export function replayView(root, { space }) {
  const viewport = new Viewport(root);
  const [timeline, detail] = [new Timeline(viewport), keepDetailed(viewport, space, true)];
  let starts = !prefersReducedMotion();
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
      viewport.close();
    },
  };
}
