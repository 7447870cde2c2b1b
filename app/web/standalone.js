/** The page that `nucleate replay` writes. standalone.py inlines it, with all that it imports. */

import { h, prefersReducedMotion } from "./shell/dom.js";
import { themeButton } from "./shell/theme.js";
import { counted } from "./shell/words.js";
import { Viewport } from "./map/viewport.js";
import { Timeline } from "./map/timeline.js";

/** @type {Sky} */
const sky = JSON.parse(document.getElementById("sky")?.textContent ?? "");
const root = h("main");
const about = h("span", { class: "soft" }, `${sky.space} · ${counted(sky.events, "event")}`);
document.body.append(
  h("header", { class: "bar" }, h("span", { class: "brand" }, "Nucleate replay"), about, themeButton()),
  root,
);

const timeline = new Timeline(new Viewport(root));
timeline.show(sky);
if (!prefersReducedMotion()) timeline.play();
