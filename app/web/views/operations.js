/** Operations: how this space and the installation are running. */

import { get } from "../shell/api.js";
import { h, redraw } from "../shell/dom.js";
import { meter, nothing, rows, section } from "../shell/parts.js";
import { capitalized, counted, day, number } from "../shell/words.js";
import { partitions, servers, workers } from "./cluster.js";
import { figures } from "./figures.js";
import { rejects } from "./rejects.js";

const POLL_MS = 2000;
const SHOWN = 5;

/** @param {HTMLElement} root @param {Place} place @returns {View} */
export function operationsView(root, place) {
  const [header, top, lag, refused] = [h("header"), h("div", { class: "figures" }), h("div"), h("div")];
  const [machines, crystals, verdicts] = [
    h("div", { class: "stack wide" }),
    h("div"),
    h("div", { class: "stack wide" }),
  ];
  root.append(
    h(
      "div",
      { class: "page stack wide" },
      header,
      top,
      lag,
      h("div", { class: "thirds" }, machines, crystals, verdicts),
      refused,
    ),
  );
  /** @type {Pipeline | null} */
  let pipeline = null;
  let surveyedAt = -Infinity;

  /** It is drawn on its own, since it still answers when the store does not. */
  async function survey() {
    if (place.seesAll && performance.now() - surveyedAt > POLL_MS / 2) {
      pipeline = await get("pipeline");
      surveyedAt = performance.now();
    }
    const seen = pipeline;
    const cluster = seen?.mode === "cluster";
    redraw(lag, [cluster, seen?.partitions], () => cluster && partitions(seen));
    redraw(machines, seen, () =>
      seen
        ? [servers(seen), cluster && workers(seen)]
        : section("Servers", nothing("These need a key for all spaces.")),
    );
  }

  return {
    everyMs: POLL_MS,
    async refresh() {
      await survey();
      /** @type {[Vitals, Usage[] | null]} */
      const [vitals, usage] = await Promise.all([
        get("vitals", { space: place.space }),
        place.seesAll ? get("usage") : null,
      ]);
      const { stats } = vitals;
      const totals = [
        counted(stats.events, "event"),
        counted(stats.concepts, "concept"),
        counted(stats.intents, "intent"),
      ];
      redraw(header, totals, () => [
        h("h1", {}, "Operations"),
        h("p", {}, `${totals.join(" · ")} in this space`),
      ]);
      redraw(top, [vitals, pipeline], () => figures(vitals, pipeline));
      redraw(crystals, vitals.crystallized, () =>
        section("Crystallizations", crystallized(vitals.crystallized), "the latest"),
      );
      redraw(verdicts, [vitals.intents, vitals.welcomed, vitals.dismissed, usage], () => [
        section("Feedback", feedback(vitals)),
        usage && section("Language model", modelUse(usage), usage.length ? "all spaces" : ""),
      ]);
      const nameless = pipeline?.rejects ?? [];
      redraw(refused, [vitals.rejects, nameless], () =>
        rejects([...vitals.rejects, ...nameless], vitals.rejected + nameless.length, place),
      );
    },
  };
}

/** @param {Signal[]} signals */
function crystallized(signals) {
  if (!signals.length) return nothing("Nothing has crystallized lately.");
  const items = signals.map(({ node, at }) =>
    h("div", { class: "split" }, h("span", {}, node?.title), h("small", {}, `${node?.type} · ${day(at)}`)),
  );
  return h("div", { class: "card" }, rows("crystallized", items, signals.length));
}

/** @param {string} title @param {number} share @param {string} value */
function gauge(title, share, value) {
  return h("div", { class: "gauge" }, h("span", {}, title), meter(share), h("small", {}, value));
}

/** @param {Vitals} vitals */
function feedback({ intents, welcomed, dismissed, stats }) {
  if (!stats.intents) return nothing("There is no intent to judge yet.");
  const percent = d3.format(".0%");
  const shares = d3.sort(Object.entries(intents), ([, count]) => -count);
  const items = shares.map(([status, count]) =>
    gauge(capitalized(status), count / stats.intents, percent(count / stats.intents)),
  );
  const verdicts = welcomed + dismissed;
  const summary = verdicts
    ? `${percent(welcomed / verdicts)} of ${counted(verdicts, "verdict")} welcomed the intent.`
    : "The owner has given no verdict yet.";
  return h(
    "div",
    { class: "card tight" },
    rows(
      "statuses",
      [...items, h("small", {}, `Of ${counted(stats.intents, "intent")}. ${summary}`)],
      items.length + 1,
    ),
  );
}

/** @param {Usage[]} days */
function modelUse(days) {
  if (!days.length) return nothing("None has been asked anything.");
  const items = [...days]
    .reverse()
    .map((each) => [
      gauge(
        each.day,
        each.tokens / (each.budget || Infinity),
        d3.format(".0%")(each.tokens / (each.budget || Infinity)),
      ),
      h(
        "small",
        {},
        `${number(each.tokens)} of ${number(each.budget)} tokens · ${counted(each.requests, "request")} · ${number(each.failures)} failed`,
      ),
    ]);
  return h("div", { class: "card" }, rows("usage", items, SHOWN));
}
