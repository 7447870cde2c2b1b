/** The servers, and on a cluster its workers and partitions. */

import { h } from "../shell/dom.js";
import { nothing, rows, section, tag } from "../shell/parts.js";
import { counted, duration, number } from "../shell/words.js";

/** @type {Record<string, [string, string]>} */
const SERVERS = {
  sqlite: ["SQLite", "The log and the graph"],
  kafka: ["Kafka", "Events in, signals out"],
  neo4j: ["Neo4j", "The graph and the cursors"],
  redis: ["Redis", "Snapshots"],
};
const ID_CHARACTERS = 8;
const UNKNOWN = "Unknown while Kafka does not answer.";

/** @param {Pipeline} pipeline */
export function servers({ servers: all, mode }) {
  const items = all.map(({ name, up, milliseconds }) =>
    h(
      "div",
      { class: "split" },
      h("span", {}, SERVERS[name][0], h("small", {}, SERVERS[name][1])),
      up ? tag(`Up · ${duration(milliseconds)}`, "good") : tag("No answer", "bad"),
    ),
  );
  if (mode === "embedded")
    items.push(
      h(
        "div",
        { class: "soft" },
        "Embedded: one process folds every space, so there are no workers or partitions.",
      ),
    );
  return section("Servers", h("div", { class: "card" }, rows("servers", items, items.length)));
}

/** @param {Pipeline} pipeline */
export function workers({ workers: all }) {
  if (!all) return section("Workers", nothing(UNKNOWN));
  if (!all.length)
    return section(
      "Workers",
      h("p", { class: "nothing problem" }, "None is running, so no event is folded. Run nucleate worker."),
    );
  const items = all.map(({ id, host, partitions }) => [
    h("div", { class: "split" }, h("code", { title: id }, id.slice(-ID_CHARACTERS)), h("small", {}, host)),
    Object.entries(partitions).map(([topic, numbers]) => h("small", {}, `${topic}: ${numbers.join(", ")}`)),
    !Object.keys(partitions).length && h("small", {}, "No partitions: it is joining, or standing by."),
  ]);
  return section("Workers", h("div", { class: "card" }, rows("workers", items, 4)), `${all.length} running`);
}

/** @param {Pipeline} pipeline */
export function partitions({ partitions: all }) {
  if (!all) return section("Lag by partition", nothing(UNKNOWN));
  const cell = (/** @type {Partition} */ { partition, lag, end }) =>
    h(
      "span",
      { class: `cell ${lag ? "behind" : ""}`, title: `Partition ${partition} ends at offset ${end}` },
      h("small", {}, `#${partition}`),
      lag === null ? "?" : number(lag),
    );
  const items = d3
    .groups(all, (each) => each.topic)
    .map(([topic, own]) => [
      h(
        "div",
        { class: "split" },
        h("code", {}, topic),
        h(
          "small",
          {},
          counted(
            d3.sum(own, (each) => each.end),
            "record",
          ),
        ),
      ),
      h("div", { class: "cells" }, own.map(cell)),
    ]);
  return section(
    "Lag by partition",
    h("div", { class: "card" }, rows("topics", items, 6)),
    "from the store’s cursor to Kafka’s end",
  );
}
