/** Now: the open intents, what is about to crystallize, and the context window's bands. */

import { get } from "../shell/api.js";
import { h, redraw } from "../shell/dom.js";
import { attempt, notify } from "../shell/notices.js";
import { meter, nothing, rows, section } from "../shell/parts.js";
import { counted, moment, number, useZone, withDays } from "../shell/words.js";
import { intentCard, reopen } from "./intent.js";

const PAGE = 12;
const MOST = 200;
const SHOWN = 5;
const BANDS = /** @type {const} */ ([
  ["immediate", "Immediate", "due, or just said"],
  ["working", "Working", "recent and central"],
  ["background", "Background", "lasting"],
  ["standing", "Standing", "pins, states and constraints"],
]);

/** @param {HTMLElement} root @param {Place} place @returns {View} */
export function nowView(root, place) {
  const [header, intents, forming, bands] = [h("header"), h("div", { class: "stack" }), h("div"), h("div")];
  const aside = h("div", { class: "stack wide" }, forming, bands);
  root.append(h("div", { class: "page" }, header, h("div", { class: "columns" }, intents, aside)));
  let limit = PAGE;
  const more = () => ((limit = Math.min(MOST, 2 * limit)), place.changed());
  return {
    async refresh() {
      const { space } = place;
      /** @type {[Outlook, Snapshot]} */
      const [outlook, snapshot] = await Promise.all([
        get("outlook", { space, limit }),
        get("context", { space }),
      ]);
      useZone(outlook.timezone);
      const now = outlook.as_of ?? new Date().toISOString();
      redraw(header, [outlook.open, now], () => [
        h("h1", {}, outlook.open ? counted(outlook.open, "open intent") : "Nothing is open"),
        h("p", {}, `${outlook.open > 1 ? "Most pressing first, as" : "As"} of ${moment(now)}`),
      ]);
      redraw(intents, [outlook.intents, outlook.snoozed, now], () => [
        outlook.intents.map((each) => intentCard(each, now, place)),
        !outlook.open &&
          nothing("An intent appears here when someone takes on a task, or a problem keeps coming back."),
        outlook.open > limit &&
          limit < MOST &&
          h("button", { "data-key": "more", onclick: more }, `Show more of the ${number(outlook.open)}`),
        outlook.snoozed.length > 0 && section("Snoozed", snoozed(outlook.snoozed, place)),
      ]);
      redraw(forming, outlook.forming, () =>
        section("Close to crystallizing", clusters(outlook.forming), "density, as a share of the threshold"),
      );
      redraw(bands, snapshot, () => section("In mind", context(snapshot), "what an assistant is told"));
    },
    hear: (signal) => signal.nudge && notify(signal.nudge.text),
  };
}

/** @param {Intent[]} intents @param {Place} place */
function snoozed(intents, place) {
  const items = intents.map((intent) =>
    h(
      "div",
      { class: "split" },
      h(
        "span",
        {},
        intent.title,
        intent.snoozed_until && h("small", {}, `Until ${moment(intent.snoozed_until)}`),
      ),
      place.writes &&
        h("button", { class: "quiet", onclick: () => attempt(() => reopen(intent, place)) }, "Wake"),
    ),
  );
  return h("div", { class: "card" }, rows("snoozed", items, SHOWN));
}

/** @param {Concept[]} forming */
function clusters(forming) {
  if (!forming.length) return nothing("No cluster is near its threshold.");
  const items = forming.map(({ title, density, threshold }) =>
    h(
      "div",
      { class: "gauge" },
      h("span", {}, title),
      meter(density / threshold),
      h("small", {}, `${Math.floor((100 * density) / threshold)}%`),
    ),
  );
  return h("div", { class: "card tight" }, rows("forming", items, SHOWN));
}

/** @param {Snapshot} snapshot */
function context(snapshot) {
  const shown = BANDS.filter(([band]) => band !== "standing" || snapshot.standing.length);
  return h(
    "div",
    { class: "card bands" },
    shown.map(([band, title, hint]) =>
      h(
        "div",
        { class: `band ${band}` },
        h("h3", {}, title, h("small", {}, hint)),
        snapshot[band].length
          ? rows(band, snapshot[band].map(line), SHOWN)
          : h("p", { class: "soft" }, "Empty so far."),
      ),
    ),
  );
}

/** A line is worded for a prompt, and opens with its kind or its speaker. @param {ContextItem} item */
function line({ text }) {
  const worded = text.replace(/\([^()]*\b[A-Z][a-z]{2} \d{4}-\d\d-\d\d[^()]*\)/, withDays);
  const [, lead, rest] = worded.match(/^([^:"(]{1,24}): (.*)$/s) ?? [];
  return h(
    "span",
    { class: "line", title: text },
    lead ? [h("span", { class: "soft" }, `${lead} `), rest] : worded,
  );
}
