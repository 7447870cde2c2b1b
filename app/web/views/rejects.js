/** Records that were not folded, and a way to send them again. */

import { accepted, request } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { ask, notify } from "../shell/notices.js";
import { nothing, rows, section, tag } from "../shell/parts.js";
import { number } from "../shell/words.js";

const EXCERPT_BYTES = 4096;
const SHOWN = 5;

/** @param {Reject[]} all @param {number} total @param {Place} place */
export function rejects(all, total, place) {
  if (!all.length) return section("Rejects", nothing("Nothing was refused in the last 30 days."));
  const items = all.map((reject) => [
    h(
      "div",
      { class: "split" },
      h("span", {}, tag(reject.code, "bad"), " ", reject.reason, h("small", {}, reject.origin)),
      place.writes && h("button", { "data-key": reject.id, onclick: () => resend(reject, place) }, "Resend…"),
    ),
    h("pre", { class: "record" }, reject.record),
  ]);
  const hint =
    total > all.length ? `the latest ${all.length} of ${number(total)}` : "kept for 30 days, resent or not";
  return section("Rejects", h("div", { class: "card" }, rows("rejects", items, SHOWN)), hint);
}

/** @param {Reject} reject @param {Place} place */
function resend({ reason, record }, place) {
  const cut = new TextEncoder().encode(record).length >= EXCERPT_BYTES;
  ask({
    title: "Mend and resend",
    note: cut
      ? `${reason} Only its first 4 KiB were kept, so paste the whole record.`
      : `${reason}${record.includes("***") ? " Type any secret again in place of its ***." : ""}`,
    field: h("textarea", { rows: 9, spellcheck: "false", required: true }, record),
    verb: "Resend",
    async act(body) {
      const receipt = accepted(await (await request("publish", {}, { method: "POST", body })).json());
      notify(receipt.accepted.length ? "It was accepted." : "The space has it already.");
      place.changed();
    },
  });
}
