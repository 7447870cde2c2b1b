/** Decisions: each topic's chain, what is open and what binds, merge proposals, and the log of rewrites. */

import { command, get, post } from "../shell/api.js";
import { h, redraw } from "../shell/dom.js";
import { attempt } from "../shell/notices.js";
import { nothing, rows, section, tag } from "../shell/parts.js";
import { capitalized, counted, day, weekday, withDays } from "../shell/words.js";

const LATEST = 200;
const REWRITES = 60;
const SHOWN = 8;
const KINDS = ["decisions", "tradeoffs", "constraints", "proposals"];

/** @param {HTMLElement} root @param {Place} place @returns {View} */
export function decisionsView(root, place) {
  const [header, topics, merges, log] = [h("header"), h("div", { class: "stack" }), h("div"), h("div")];
  root.append(
    h(
      "div",
      { class: "page" },
      header,
      h("div", { class: "columns" }, topics, h("div", { class: "stack wide" }, merges, log)),
    ),
  );
  const { space } = place;
  return {
    async refresh() {
      const browsed = await Promise.all(KINDS.map((kind) => get("browse", { space, kind, limit: LATEST })));
      const [decisions, tradeoffs, constraints, proposals] =
        /** @type {[Decision[], Tradeoff[], Constraint[], GraphNode[]]} */ (browsed);
      const count = (/** @type {Position[]} */ all, /** @type {string} */ status) =>
        all.filter((each) => each.status === status).length;
      redraw(header, browsed, () => [
        h("h1", {}, "Decisions"),
        h(
          "p",
          {},
          [
            `${count(decisions, "holds")} in force`,
            counted(count(tradeoffs, "open"), "open tradeoff"),
            counted(count(constraints, "holds"), "binding constraint"),
            ...(browsed.some((all) => all.length === LATEST) ? [`of the latest ${LATEST} of each kind`] : []),
          ].join(" · "),
        ),
      ]);
      redraw(topics, browsed, () => {
        const cards = byTopic([...decisions, ...tradeoffs, ...constraints]).map(topicCard);
        return cards.length
          ? cards
          : nothing("Say “we decided to…” or “it must stay under…”, or record one with nucleate decide.");
      });
      redraw(merges, proposals, () =>
        section("Merge proposals", proposed(proposals, place), "two that may be one"),
      );
      /** @type {Rewrite[]} */
      const rewrites = (await get("history", { space, limit: REWRITES })).reverse();
      /** @type {Sky | null} */
      const named = rewrites.length
        ? await post("sky", space, { holding: rewrites.map((each) => each.node), limit: REWRITES })
        : null;
      const titles = new Map(
        [...browsed.flat(), ...(named?.constellations ?? [])].map((each) => [each.id, each.title]),
      );
      const unnamed = [...new Set(rewrites.map((each) => each.node))]
        .filter((node) => !titles.has(node))
        .slice(0, SHOWN);
      for (const node of unnamed) titles.set(node, (await get("node", { space, node }))?.title);
      redraw(log, [rewrites, ...titles], () =>
        section("Rewrites", rewritten(rewrites, titles), "what the memory changed, and why"),
      );
    },
  };
}

/** A chain goes under the topic of its latest decision. The topic that moved last comes first. @param {Position[]} all */
function byTopic(all) {
  const successors = new Map(all.map((each) => [/** @type {Decision} */ (each).previous, each]));
  /** @type {(each: Position, left?: number) => string} */
  const topicOf = (each, left = LATEST) => {
    const successor = left > 0 && successors.get(each.id);
    return successor ? topicOf(successor, left - 1) : each.topic.toLowerCase();
  };
  const latestFirst = d3.sort(
    all.filter((each) => each.status !== "corrected"),
    (each) => -Date.parse(each.last_at),
  );
  return d3.groups(latestFirst, (each) => topicOf(each));
}

/** @param {[string, Position[]]} group */
function topicCard([topic, positions]) {
  const steps = d3.sort(positions, (each) => Date.parse(each.first_at));
  const { title } = positions[0];
  const at = title.toLowerCase().indexOf(topic);
  const spelled = at < 0 ? topic : title.slice(at, at + topic.length);
  return h(
    "article",
    { class: "card" },
    h("h3", {}, capitalized(spelled)),
    h("ol", { class: "chain" }, steps.map(step)),
  );
}

/** @param {Position} position */
function step(position) {
  const live = position.status === "holds" || position.status === "open";
  const by = [capitalized(position.type), weekday(position.first_at), position.agent]
    .filter(Boolean)
    .join(" · ");
  const { status, detail } = standing(position);
  return h(
    "li",
    { class: `${position.type} ${live ? "live" : "past"}` },
    h("small", {}, by),
    h("div", { class: "split" }, h("strong", {}, position.title), status),
    position.context && h("p", { class: "soft" }, `Why: ${position.context}`),
    detail,
  );
}

/** @param {Position} position @returns {{status: Child, detail?: Child}} */
function standing(position) {
  const ended = tag(capitalized(position.status));
  if (position.type === "tradeoff") {
    const { poles, engagements, status } = /** @type {Tradeoff} */ (position);
    if (status !== "open") return { status: ended };
    const between = poles.map((pole, index) => [
      index > 0 && h("span", { class: "soft" }, "or"),
      h("span", { class: "pole" }, pole),
    ]);
    return {
      status: tag(engagements > 1 ? `Open, raised ${engagements} times` : "Open", "warm"),
      detail: h("p", { class: "tags" }, between),
    };
  }
  if (position.status !== "holds") return { status: ended };
  if (position.type === "constraint") {
    const { held, broke } = /** @type {Constraint} */ (position);
    const detail =
      held + broke > 0 &&
      h("p", { class: "soft" }, `Held ${counted(held, "time")}, and broke ${counted(broke, "time")}.`);
    return { status: tag("Binding", "cool"), detail };
  }
  return {
    status:
      /** @type {Decision} */ (position).confidence === "tentative"
        ? tag("Tentative", "warm")
        : tag("In force", "good"),
  };
}

/** @param {GraphNode[]} proposals @param {Place} place */
function proposed(proposals, place) {
  if (!proposals.length) return nothing("Nothing is waiting for your word.");
  const button = (/** @type {string} */ proposal, /** @type {boolean} */ accept) => {
    const onclick = () => attempt(() => command(place, "review", { proposal, accept }));
    return h(
      "button",
      { class: !accept && "quiet", "data-key": proposal + accept, onclick },
      accept ? "Merge" : "Keep apart",
    );
  };
  const items = proposals.map(({ id, title, why }) => [
    title,
    h("small", {}, why),
    place.writes && h("div", { class: "buttons" }, button(id, true), button(id, false)),
  ]);
  return h("div", { class: "card" }, rows("proposals", items, SHOWN / 2));
}

/** @param {Rewrite[]} rewrites @param {Map<string, string>} titles */
function rewritten(rewrites, titles) {
  if (!rewrites.length) return nothing("Nothing has been rewritten yet.");
  const items = rewrites.map(({ node, debt, action, why, at }) => {
    const kind = node.split("-")[0];
    const title = titles.get(node) || capitalized({ c: "cluster", i: "intent" }[kind] ?? kind);
    return [
      h(
        "div",
        { class: "split" },
        h("span", {}, title, " ", h("span", { class: `debt ${debt}`, title: debt }, action)),
        h("small", {}, day(at)),
      ),
      h("small", {}, withDays(why)),
    ];
  });
  return h("div", { class: "card" }, rows("rewrites", items, SHOWN));
}
