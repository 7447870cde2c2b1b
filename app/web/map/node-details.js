/** What the server knows of the chosen constellation: its profile, facts, episodes and history. */

import { get } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { capitalized, day, moment, withDays } from "../shell/words.js";
import { messagesOf } from "./level-of-detail.js";
import { part } from "./panel.js";

const LISTED = 30;

/** @typedef {{id: string, node: GraphNode | null, facts: GraphNode[], episodes: GraphNode[], history: Rewrite[], messages: Star[]}} NodeDetails */

/** @param {string} space @param {string} id @returns {Promise<NodeDetails>} */
export async function fetchDetails(space, id) {
  const near = (/** @type {string} */ kind) => get("browse", { space, kind, entity: id, limit: LISTED });
  const [messages, node, facts, episodes, history] = await Promise.all([
    messagesOf(space, id),
    get("node", { space, node: id }),
    near("facts"),
    near("episodes"),
    get("history", { space, node: id, limit: LISTED }),
  ]);
  return { id, node, facts, episodes, history, messages };
}

/**
 * @param {Figure} figure @param {NodeDetails} details @param {import("./panel.js").Panel} panel
 * @param {import("./editing.js").Editor} editor @returns {import("./panel.js").Extras}
 */
export function detailSections(figure, { node, facts, episodes, history }, panel, editor) {
  const { model } = panel.viewport;
  const mergeable = figure.type === "concept" || figure.type === "entity";
  const profile =
    node?.profile || withDays(node?.why ?? "") || (node?.start && `It starts on ${moment(node.start)}.`);
  const bridges = [...model.bridges.values()].flatMap(({ source, target, type, shared }) => {
    const other = model.figures.get(source === figure.id ? target : target === figure.id ? source : "");
    if (!other || other.merged_at) return [];
    const link = panel.link(other, shared ? `${shared} shared` : "linked");
    return h("div", { class: "split" }, link, type && editor.unlink(figure, other.id, other.title));
  });
  const fact = (/** @type {GraphNode} */ { id, title, status }) =>
    status === "holds"
      ? h("div", { class: "split" }, h("span", {}, title), editor.correct(id, title))
      : h("span", { class: "soft" }, `${title} (${status})`);
  return {
    print: node?.evidence?.length,
    lead: [
      profile && h("p", { class: "profile" }, profile),
      Boolean(node?.aliases?.length) && h("small", {}, `Also called ${node?.aliases?.join(", ")}`),
      h(
        "div",
        { class: "buttons" },
        mergeable && [editor.rename(figure), editor.merge(figure)],
        node?.evidence?.length ? editor.forget(node.evidence, figure.title, figure.size) : null,
      ),
      part("Facts", facts.map(fact)),
    ],
    more: [
      part(
        "Episodes",
        episodes.map((each) => [h("small", {}, day(each.last_at)), each.title, h("small", {}, each.summary)]),
      ),
      part("Bridges", bridges),
      part(
        "History",
        [...history]
          .reverse()
          .map((each) => [
            h(
              "div",
              { class: "split" },
              h("span", {}, capitalized(each.action)),
              h("small", {}, day(each.at)),
            ),
            h("small", {}, withDays(each.why)),
          ]),
      ),
    ],
  };
}
