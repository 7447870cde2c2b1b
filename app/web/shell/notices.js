/** Passing notices, and questions that need an answer. */

import { messageOf } from "./api.js";
import { h } from "./dom.js";

const NOTICE_MS = 6000;
const MOST_NOTICES = 3;
const tray = document.body.appendChild(h("div", { class: "notices", role: "status" }));

/** @param {string} text @param {{label: string, act: () => Promise<unknown>}} [offer] */
export function notify(text, offer) {
  const take = () => {
    notice.remove();
    if (offer) attempt(offer.act);
  };
  const notice = h(
    "p",
    { class: "notice" },
    h("span", {}, text),
    offer && h("button", { onclick: take }, offer.label),
  );
  tray.append(notice);
  if (tray.children.length > MOST_NOTICES) tray.firstElementChild?.remove();
  setTimeout(() => notice.remove(), NOTICE_MS);
}

/** @param {() => Promise<unknown>} act */
export function attempt(act) {
  return act().catch((error) => notify(messageOf(error)));
}

/**
 * The dialog stays open, and says why, until `act` succeeds or the reader gives up.
 * @param {{title: string, note?: string, field?: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement,
 *   verb: string, grave?: boolean, act: (value: string) => Promise<unknown>}} question
 */
export function ask({ title, note, field, verb, grave, act }) {
  const problem = h("p", { class: "problem", role: "alert" });
  const confirm = h("button", { class: grave ? "grave" : "main" }, verb);
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    confirm.disabled = true;
    await act(field?.value ?? "").then(
      () => dialog.close(),
      (error) => (problem.textContent = messageOf(error)),
    );
    confirm.disabled = false;
  };
  field?.setAttribute("aria-label", title);
  const buttons = h("div", { class: "buttons" }, cancel, confirm);
  const form = h(
    "form",
    { onsubmit },
    h("h2", {}, title),
    note && h("p", { class: "soft said" }, note),
    field,
    problem,
    buttons,
  );
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.appendChild(dialog).showModal();
}
