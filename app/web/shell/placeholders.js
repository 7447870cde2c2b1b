/** What stands in for a view: the sign-in, and an empty space. */

import { storedKey } from "./api.js";
import { h } from "./dom.js";

/** @param {string} title @param {Child[]} children */
function placeholder(title, ...children) {
  return h(
    "div",
    { class: "placeholder" },
    h("img", { src: "icon.svg", alt: "", width: 56, height: 56 }),
    h("h1", {}, title),
    children,
  );
}

/** @param {string} problem @param {(key: string) => void} enter */
export function signIn(problem, enter) {
  const key = h("input", {
    type: "password",
    required: true,
    pattern: "[ -~]+",
    placeholder: "nk_…",
    autocomplete: "off",
    "aria-label": "Key",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    enter(key.value.trim());
  };
  queueMicrotask(() => key.focus());
  return placeholder(
    "Sign in",
    h(
      "p",
      { class: "soft" },
      "This server needs a key. ",
      h("code", {}, "nucleate keys create"),
      " makes one.",
    ),
    h("form", { onsubmit }, key, h("button", { class: "main" }, "Sign in")),
    h("p", { class: "problem", role: "alert" }, problem),
  );
}

/** Only a plain name goes into the commands: the address chose it, and a shell will read it. @param {string | null} space */
export function welcome(space) {
  const plain = space && /^\w[\w.-]*$/.test(space) ? space : null;
  const name = plain ?? (space ? "SPACE" : "ada");
  const event = `{"type": "chat", "space": "${name}", "text": "I need to call Mum"}`;
  const key = storedKey() ? ' -H "Authorization: Bearer $KEY"' : "";
  const ways = [
    ["Import a chat or a calendar", `nucleate ingest chat.txt calendar.ics --space ${name}`],
    ["Or publish one event", `curl ${new URL("v1/publish", location.href)}${key} \\\n  -d '${event}'`],
    ["Or watch an invented memory form", "nucleate demo --serve"],
  ];
  return placeholder(
    "Nothing here yet",
    h("p", { class: "soft" }, "This page fills by itself as soon as the first event arrives."),
    ways.map(([title, line]) => h("section", {}, h("h3", {}, title), h("pre", { tabindex: 0 }, line))),
  );
}
