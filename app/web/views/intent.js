/** One open intent: why it fired, the messages behind it, and what can be done about it. */

import { command } from "../shell/api.js";
import { folded, h, icon } from "../shell/dom.js";
import { ask, attempt, notify } from "../shell/notices.js";
import { said, tag } from "../shell/parts.js";
import { capitalized, counted, moment, weekday, withDays } from "../shell/words.js";
import { curve } from "./curve.js";

const HOUR_MS = 3_600_000;
const SNOOZE_HOURS = { "For an hour": 1, "For a day": 24, "For three days": 72, "For a week": 168 };
const QUOTED = 1;

/** @param {Explained} explained @param {string} now The space's time. @param {Place} place */
export function intentCard({ intent, urgency, curve: rises, messages }, now, place) {
  const quote = (/** @type {Star} */ star) => h("blockquote", {}, said(star));
  const others = messages.slice(QUOTED);
  return h(
    "article",
    { class: "card intent", "aria-label": intent.title },
    h(
      "div",
      { class: "story" },
      h("h3", {}, intent.title),
      h(
        "p",
        { class: "tags" },
        dueTag(intent, urgency, now),
        intent.kind !== "stated" && tag(capitalized(intent.kind), "cool"),
        intent.priority === "high" && tag("High priority", "warm"),
        intent.status === "in_progress" &&
          tag(intent.agent ? `${intent.agent} is on it` : "In progress", "good"),
        h("span", { class: "soft" }, withDays(intent.why)),
      ),
      messages.slice(0, QUOTED).map(quote),
      others.length > 0 && folded(intent.id, counted(others.length, "more message"), others.map(quote)),
    ),
    curve(rises, intent.threshold),
    place.writes && buttons(intent, now, place),
  );
}

/** @param {Intent} intent @param {number} urgency @param {string} now */
function dueTag({ due, all_day }, urgency, now) {
  if (!due) return null;
  const when = all_day ? weekday(due) : moment(due);
  return Date.parse(due) < Date.parse(now)
    ? tag(`Overdue since ${when}`, "bad")
    : tag(`Due ${when}`, urgency >= 0.5 ? "warm" : "");
}

/** @param {Intent} intent @param {string} now @param {Place} place */
function buttons(intent, now, place) {
  const give = async (/** @type {string} */ verdict, /** @type {string} */ notice, more = {}) => {
    await command(place, "feedback", { intent: intent.id, verdict, ...more });
    // Finishing a routine moves it on to its next occurrence, and reopening would not move it back.
    const undoable = !(intent.kind === "routine" && verdict === "done");
    notify(
      `${notice}: ${intent.title}`,
      undoable ? { label: "Undo", act: () => reopen(intent, place) } : undefined,
    );
  };
  const snooze = () =>
    ask({
      title: "Snooze",
      note: intent.title,
      field: h(
        "select",
        {},
        Object.entries(SNOOZE_HOURS).map(([text, value]) =>
          h("option", { value, selected: value === 24 }, text),
        ),
      ),
      verb: "Snooze",
      act: (hours) =>
        give("snooze", "Snoozed", {
          until: new Date(Math.max(Date.now(), Date.parse(now)) + Number(hours) * HOUR_MS),
        }),
    });
  const keyed = (/** @type {string} */ name) => ({ "data-key": `${intent.id}:${name}` });
  return h(
    "div",
    { class: "buttons" },
    h(
      "button",
      { ...keyed("done"), onclick: () => attempt(() => give("done", "Done")) },
      icon("done"),
      "Done",
    ),
    h("button", { ...keyed("snooze"), class: "quiet", onclick: snooze }, "Snooze"),
    h(
      "button",
      { ...keyed("dismiss"), class: "quiet", onclick: () => attempt(() => give("dismiss", "Dismissed")) },
      "Dismiss",
    ),
  );
}

/** @param {Intent} intent @param {Place} place */
export function reopen(intent, place) {
  return command(place, "feedback", { intent: intent.id, verdict: "accept" });
}
