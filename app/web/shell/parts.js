/** Pieces that several views are made of. */

import { folded, h } from "./dom.js";
import { capitalized, moment } from "./words.js";

/** @param {string} title @param {Child} body @param {string} [hint] */
export function section(title, body, hint) {
  return h("section", {}, h("header", {}, h("h2", {}, title), hint && h("p", {}, hint)), body);
}

/** @param {string} text */
export function nothing(text) {
  return h("p", { class: "nothing" }, text);
}

/** @param {string} text @param {"" | "good" | "warm" | "bad" | "cool"} tone */
export function tag(text, tone = "") {
  return h("span", { class: `tag ${tone}` }, text);
}

/** @param {number} share From 0 to 1. */
export function meter(share) {
  const level = h("i");
  level.style.width = `${100 * Math.min(1, share)}%`;
  return h("span", { class: "meter", "aria-hidden": "true" }, level);
}

/** @param {Star} star */
export function said(star) {
  const by = [star.speaker && capitalizedType(star.speaker), moment(star.at)].filter(Boolean).join(" · ");
  return [h("small", {}, by), h("span", { class: "said", dir: "auto" }, star.text)];
}

/** @param {string} speaker */
function capitalizedType(speaker) {
  return speaker === "calendar" ? capitalized(speaker) : speaker;
}

/** The first few rows, and the rest on request. @param {string} key @param {Child[]} items @param {number} shown */
export function rows(key, items, shown) {
  const list = (/** @type {Child[]} */ some) =>
    h(
      "ul",
      { class: "rows" },
      some.map((item) => h("li", {}, item)),
    );
  const rest = items.slice(shown);
  return [list(items.slice(0, shown)), rest.length > 0 && folded(key, `${rest.length} more`, list(rest))];
}
