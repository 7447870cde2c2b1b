/** Building elements. A string only ever becomes a text node, so users' words cannot become markup. */

const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  now: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2",
  map: "M12 3c.8 5.5 3.5 8.2 9 9-5.5.8-8.2 3.5-9 9-.8-5.5-3.5-8.2-9-9 5.5-.8 8.2-3.5 9-9z",
  replay: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M10.5 9.5v5l4-2.5z",
  decisions: "M12 21v-8L6 7M12 13l6-6M6 11V7h4M18 11V7h-4",
  operations: "M3 12h4l3-7 4 14 3-7h4",
  theme: "M20 14.5A8 8 0 0 1 9.5 4a8 8 0 1 0 10.5 10.5z",
  close: "M6 6l12 12M18 6L6 18",
  back: "M14 6l-6 6 6 6",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  whole: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  disc: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12z",
  speck: "M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  done: "M5 12.5l4.5 4.5L19 7.5",
};

/** @template {Element} E @param {E} element @param {Record<string, unknown>} attributes @param {Child[]} children */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function")
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child === false || child == null ? [] : [child instanceof Node ? child : String(child)];
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Record<string, unknown>} attributes @param {Child[]} children */
export function h(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Record<string, unknown>} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS(SVG, tag), attributes, children);
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick) {
  return h("button", { class: "quiet square", "aria-label": label, title: label, onclick }, icon(name));
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Draw only if the data differs from last time, and keep the focus and what was unfolded, by `data-key`.
 * @param {Element} element @param {unknown} data @param {() => Child} draw
 */
export function redraw(element, data, draw) {
  const print = JSON.stringify(data);
  if (drawnFrom.get(element) === print) return;
  drawnFrom.set(element, print);
  const keyOf = (/** @type {Element | null} */ each) => each?.getAttribute("data-key");
  const focused = element.contains(document.activeElement) && keyOf(document.activeElement);
  const unfolded = new Set([...element.querySelectorAll("details[open]")].map(keyOf));
  fill(element, draw());
  for (const each of element.querySelectorAll("[data-key]")) {
    if (unfolded.has(keyOf(each))) each.setAttribute("open", "");
    if (keyOf(each) === focused && each instanceof HTMLElement) each.focus({ preventScroll: true });
  }
}

/** @param {string} key @param {string} summary @param {Child[]} children */
export function folded(key, summary, ...children) {
  return h("details", { "data-key": key }, h("summary", { "data-key": `${key}:summary` }, summary), children);
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
