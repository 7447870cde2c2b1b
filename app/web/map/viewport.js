/** The map on screen: its canvas, zoom, keys and clicks. It draws only when something has changed. */

import { h, iconButton, prefersReducedMotion } from "../shell/dom.js";
import { useZone } from "../shell/words.js";
import { MapModel } from "./model.js";
import { Renderer, OVERHANG_PIXELS } from "./renderer.js";
import { Labels } from "./labels.js";
import { CORE } from "./layout.js";
import { labelCandidates } from "./label-candidates.js";
import { FLASH_MS, STARS_FROM, paint } from "./paint.js";
import { readPalette } from "./palette.js";

/** Pixels to a unit of the layout. */
const SCALES = /** @type {[number, number]} */ ([8, 400_000]);
const FLIGHT_MS = 700;
/** Safari draws nothing on a larger canvas. */
const MOST_PIXELS = 16_000_000;
const [KEY_PIXELS, KEY_FACTOR, REACH_PIXELS, MARGIN_PIXELS] = [80, 1.6, 16, 34];
const HINT = "Star map. Arrow keys pan, plus and minus zoom, and 0 shows the whole.";

export class Viewport {
  time = Infinity;
  /** @type {Chosen} */ chosen = {};
  /** @type {Lit | null} */ lit = null;
  /** @type {Map<string, number>} */ flashes = new Map();
  /** Until the reader moves the map, it keeps the whole in view. */ following = true;
  view = d3.zoomIdentity;
  /** @type {Box} */ screen = { x: 0, y: 0, w: 1, h: 1 };
  onChoose = () => {};
  onRest = () => {};

  #canvas = h("canvas");
  #labels = new Labels((chosen) => this.choose(chosen));
  #sheet = h("div", { class: "sheet" }, this.#canvas, this.#labels.layer);
  #surface = h("div", { class: "surface", tabindex: 0, role: "group", "aria-label": HINT }, this.#sheet);
  /** @type {d3.ZoomBehavior<HTMLDivElement, unknown>} */ #zoom = d3.zoom();
  #palette = readPalette();
  #frame = 0;
  /** The view that the sheet was painted for. */ #painted = d3.zoomIdentity;
  #open = new AbortController();
  #resizes = new ResizeObserver(() => this.#resize());

  /** @param {HTMLElement} root */
  constructor(root) {
    const buttons = [
      iconButton("plus", "Zoom in", () => this.#press("+")),
      iconButton("minus", "Zoom out", () => this.#press("-")),
      iconButton("whole", "Show the whole", () => this.#press("0")),
    ];
    this.element = root.appendChild(
      h("div", { class: "star-map" }, this.#surface, h("div", { class: "floats zooms" }, buttons)),
    );
    this.model = new MapModel(root.clientHeight > root.clientWidth);
    this.#zoom
      .scaleExtent(SCALES)
      .clickDistance(4)
      .duration(prefersReducedMotion() ? 0 : FLIGHT_MS / 2);
    this.#zoom.extent(() => [
      [0, 0],
      [this.screen.w, this.screen.h],
    ]);
    this.#zoom.on("end", () => (this.draw(), this.onRest()));
    this.#zoom.on("zoom", ({ transform, sourceEvent }) => {
      this.view = transform;
      this.following &&= !sourceEvent;
      this.#slide();
    });
    d3.select(this.#surface).call(this.#zoom);
    this.#canvas.addEventListener("click", (event) => this.choose(this.#under(event) ?? {}, false));
    this.#canvas.addEventListener(
      "pointermove",
      (event) => event.buttons || this.#canvas.classList.toggle("over", !!this.#under(event)),
    );
    this.#surface.addEventListener(
      "keydown",
      (event) => !(event.ctrlKey || event.metaKey) && this.#press(event.key) && event.preventDefault(),
    );
    this.element.addEventListener(
      "keydown",
      (event) => event.key === "Escape" && (this.choose({}, false), this.#surface.focus()),
    );
    addEventListener("themechange", () => ((this.#palette = readPalette()), this.draw()), {
      signal: this.#open.signal,
    });
    this.#resizes.observe(this.element);
  }

  close() {
    this.#open.abort();
    this.#resizes.disconnect();
    d3.select(this.#surface).interrupt();
    cancelAnimationFrame(this.#frame);
  }

  /** @param {Sky} sky */
  show(sky) {
    const first = !this.model.overview;
    useZone(sky.timezone);
    this.model.renew(sky);
    if (this.following) this.showWhole(first);
    this.draw();
  }

  /** @param {string} id */
  flash(id) {
    this.flashes.set(id, performance.now());
    this.draw();
  }

  /** @param {Chosen} chosen @param {boolean} far Whether choosing nothing also zooms out. */
  choose(chosen, far = true) {
    this.chosen = chosen;
    this.onChoose();
    const dot = chosen.star ? this.model.dot(chosen.star, chosen.node) : undefined;
    const around = dot
      ? (dot.home ?? CORE)
      : (this.model.figures.get(chosen.node ?? "") ?? (chosen.galaxy && this.model.discs.get(chosen.galaxy)));
    if (around) this.flyTo(chosen.galaxy ? this.#widened(around) : [{ ...around, r: 1.2 * around.r }]);
    else if (far && !chosen.node && !chosen.star) this.showWhole();
    this.draw();
  }

  showWhole(atOnce = false) {
    this.flyTo([CORE, ...[...this.model.discs.values()].flatMap((disc) => this.#widened(disc))], atOnce);
    this.following = true;
  }

  /** @param {Circle} disc */
  #widened(disc) {
    return [-1, 1].map((side) => ({ ...disc, x: disc.x + side * (this.model.layout.widening - 1) * disc.r }));
  }

  /** Fit circles into the part of the screen that no panel covers. @param {Circle[]} circles */
  flyTo(circles, atOnce = false) {
    this.following = false;
    const free = this.#free();
    const span = (/** @type {"x" | "y"} */ axis) => [
      Math.min(...circles.map((c) => c[axis] - c.r)),
      Math.max(...circles.map((c) => c[axis] + c.r)),
    ];
    const [[left, right], [top, bottom]] = [span("x"), span("y")];
    const fitting = Math.min(
      (free.w - MARGIN_PIXELS) / (right - left),
      (free.h - 2 * MARGIN_PIXELS) / (bottom - top),
    );
    const k = Math.min(SCALES[1], Math.max(SCALES[0], fitting));
    const view = d3.zoomIdentity
      .translate(free.x + free.w / 2, free.y + free.h / 2)
      .scale(k)
      .translate(-(left + right) / 2, -(top + bottom) / 2);
    if (String(view) === String(this.view)) return;
    const surface = d3.select(this.#surface);
    if (atOnce || prefersReducedMotion()) surface.interrupt().call(this.#zoom.transform, view);
    else surface.transition().duration(FLIGHT_MS).ease(d3.easeCubicOut).call(this.#zoom.transform, view);
  }

  draw() {
    if (!this.#open.signal.aborted)
      this.#frame ||= requestAnimationFrame(() => ((this.#frame = 0), this.#paint()));
  }

  /** A short pan moves what is painted, which costs the same however much that is. */
  #slide() {
    const [x, y] = [this.view.x - this.#painted.x, this.view.y - this.#painted.y];
    if (this.view.k !== this.#painted.k || Math.max(Math.abs(x), Math.abs(y)) > OVERHANG_PIXELS) this.draw();
    else this.#sheet.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
  }

  #paint() {
    if (!this.model.overview) return;
    const ctx = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    const [ratio, covered] = [
      this.#canvas.width / (this.screen.w + 2 * OVERHANG_PIXELS),
      this.#boxes(".floats"),
    ];
    ctx.resetTransform();
    ctx.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
    ctx.setTransform(ratio, 0, 0, ratio, ratio * OVERHANG_PIXELS, ratio * OVERHANG_PIXELS);
    this.#painted = this.view;
    this.#sheet.style.translate = "";
    for (const [id, began] of this.flashes) if (performance.now() - began > FLASH_MS) this.flashes.delete(id);
    const { model, time, chosen, lit, flashes } = this;
    const scene = { model, time, chosen, lit, flashes, still: prefersReducedMotion() };
    const renderer = new Renderer(ctx, this.view, this.screen, this.#palette);
    paint(renderer, scene);
    this.#labels.place(renderer, labelCandidates(renderer, scene), covered);
    if (flashes.size) this.draw();
  }

  #resize() {
    this.screen = { x: 0, y: 0, w: this.element.clientWidth || 1, h: this.element.clientHeight || 1 };
    const [width, height] = [this.screen.w, this.screen.h].map((side) => side + 2 * OVERHANG_PIXELS);
    const ratio = Math.min(2, devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    [this.#canvas.width, this.#canvas.height] = [width * ratio, height * ratio];
    Object.assign(this.#canvas.style, {
      width: `${width}px`,
      height: `${height}px`,
      margin: `${-OVERHANG_PIXELS}px`,
    });
    if (this.following && this.model.overview) this.showWhole(true);
    this.#paint();
  }

  /** @param {string} selector @returns {Box[]} */
  #boxes(selector) {
    const found = /** @type {HTMLElement[]} */ ([
      ...this.element.querySelectorAll(`${selector}:not([hidden])`),
    ]);
    return found
      .map((each) => ({ x: each.offsetLeft, y: each.offsetTop, w: each.offsetWidth, h: each.offsetHeight }))
      .filter((box) => box.w);
  }

  #free() {
    const [w, height] = [this.element.clientWidth, this.element.clientHeight];
    let [top, right, bottom] = [0, w, height];
    for (const box of this.#boxes(":is(.panel, .timeline, .search, .caption)")) {
      if (box.w < w / 2) right = box.x > w / 2 ? box.x : right;
      else if (box.y < height / 4) top = box.y + box.h;
      else bottom = Math.min(bottom, box.y);
    }
    return { x: 0, y: top, w: right, h: bottom - top };
  }

  /** @param {MouseEvent} event @returns {Chosen | undefined} */
  #under(event) {
    const [[x, y], { k }] = [this.view.invert(d3.pointer(event, this.#surface)), this.view];
    const distance = (/** @type {Point} */ point) => k * Math.hypot(point.x - x, point.y - y);
    const figures = this.model.visibleAt(this.time);
    const dots = [
      ...figures.flatMap((each) => (each.r * k > 8 * STARS_FROM ? each.dots : [])),
      ...this.model.loose,
    ];
    const near = d3.least([...figures, ...dots.filter((each) => each.at <= this.time)], distance);
    if (near && distance(near) < REACH_PIXELS)
      return "home" in near ? { node: near.home?.id, star: near.id } : { node: near.id };
    const around = figures.find((each) => distance(each) < each.r * k);
    return around && { node: around.id };
  }

  /** @param {string} key */
  #press(key) {
    const surface = d3.select(this.#surface);
    const move = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key];
    const factor = { "+": KEY_FACTOR, "=": KEY_FACTOR, "-": 1 / KEY_FACTOR }[key];
    if (move)
      this.#zoom.translateBy(
        surface,
        (move[0] * KEY_PIXELS) / this.view.k,
        (move[1] * KEY_PIXELS) / this.view.k,
      );
    else if (factor) this.#zoom.scaleBy(surface, factor);
    else if (key === "0") this.choose({});
    this.following &&= !(move || factor);
    return Boolean(move || factor || key === "0");
  }
}
