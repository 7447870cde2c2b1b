/** Labels are buttons over the canvas. One that would touch another, or a control, is left out. */

import { h } from "../shell/dom.js";

/** As in map.css. */
const FONTS = { galaxy: "600 11px", core: "600 14px", figure: "500 12px", quote: "400 12px" };
const GALAXY_LETTER_SPACING = 2;
const [HEIGHT, PADDING, CLEARANCE] = [18, 8, 2];
const PIXELS_A_LABEL = 9000;
const PIXELS_A_GUARDED_STAR = 22_000;

/** @param {Box} one @param {Box} other */
function touch(one, other) {
  const apart = (/** @type {number} */ a, /** @type {number} */ size, /** @type {number} */ b) =>
    a + size + CLEARANCE <= b;
  return !(
    apart(one.x, one.w, other.x) ||
    apart(other.x, other.w, one.x) ||
    apart(one.y, one.h, other.y) ||
    apart(other.y, other.h, one.y)
  );
}

export class Labels {
  layer = h("div", { class: "labels" });
  /** @type {Map<string, HTMLElement>} */ #shown = new Map();
  /** @type {Map<string, number>} */ #widths = new Map();

  /** @param {(chosen: Chosen) => void} choose */
  constructor(choose) {
    this.choose = choose;
  }

  /** @param {import("./renderer.js").Renderer} renderer @param {import("./label-candidates.js").LabelCandidate[]} candidates @param {Box[]} covered */
  place(renderer, candidates, covered) {
    const { w, h: height } = renderer.screen;
    const [taken, before] = [[...covered], this.#shown];
    const fits = (/** @type {Box} */ box) =>
      box.x >= 0 &&
      box.y >= 0 &&
      box.x + box.w <= w &&
      box.y + box.h <= height &&
      !taken.some((other) => touch(box, other));
    // The best few keep their own star uncovered, even by a label that is placed before theirs.
    for (const candidate of candidates
      .filter((each) => each.kind !== "galaxy")
      .slice(0, (w * height) / PIXELS_A_GUARDED_STAR)) {
      const [x, y] = renderer.at(candidate.point);
      taken.push({ x: x - 1, y: y - 1, w: 2, h: 2 });
    }
    this.#shown = new Map();
    for (const candidate of candidates) {
      if (this.#shown.size > (w * height) / PIXELS_A_LABEL) break;
      const box = renderer.sees(candidate.point, 0) && this.#choices(renderer, candidate).find(fits);
      if (!box) continue;
      const [x, y] = renderer.at(candidate.point);
      taken.push(box, ...(candidate.kind === "galaxy" ? [] : [{ x: x - 2, y: y - 2, w: 4, h: 4 }]));
      const label = before.get(candidate.key) ?? this.layer.appendChild(this.#button(candidate));
      label.onclick = () => this.choose(candidate.opens);
      if (label.textContent !== candidate.text) label.textContent = candidate.text;
      const classes = `label ${candidate.kind} ${candidate.tone}`;
      if (label.className !== classes) label.className = classes;
      label.style.width = `${box.w}px`;
      label.style.transform = `translate(${Math.round(box.x)}px, ${Math.round(box.y)}px)`;
      this.#shown.set(candidate.key, label);
    }
    for (const [key, label] of before) if (!this.#shown.has(key)) label.remove();
  }

  /** Only galaxies are tab stops: the panel lists what is in each. @param {import("./label-candidates.js").LabelCandidate} candidate */
  #button({ kind }) {
    return h("button", { tabindex: kind === "galaxy" ? 0 : -1 });
  }

  /** @param {import("./renderer.js").Renderer} renderer @param {import("./label-candidates.js").LabelCandidate} candidate @returns {Box[]} */
  #choices(renderer, candidate) {
    const [[x, y], w, gap] = [
      renderer.at(candidate.point),
      this.#width(renderer.ctx, candidate),
      Math.abs(candidate.gap),
    ];
    const [below, above] = [
      { x: x - w / 2, y: y + gap },
      { x: x - w / 2, y: y - gap - HEIGHT },
    ];
    const [right, left] = [
      { x: x + gap, y: y - HEIGHT / 2 },
      { x: x - gap - w, y: y - HEIGHT / 2 },
    ];
    const upright = candidate.gap < 0 ? [above, below] : [below, above];
    const beside = candidate.gap < 0 ? [left, right] : [right, left];
    const order = candidate.kind === "quote" ? [...beside, ...upright] : [...upright, ...beside];
    return order.map((corner) => ({ ...corner, w, h: HEIGHT }));
  }

  /** @param {CanvasRenderingContext2D} ctx @param {import("./label-candidates.js").LabelCandidate} candidate */
  #width(ctx, { kind, text }) {
    let width = this.#widths.get(kind + text);
    if (width === undefined) {
      ctx.font = `${FONTS[kind]} ${getComputedStyle(this.layer).fontFamily}`;
      const spacing = kind === "galaxy" ? GALAXY_LETTER_SPACING * text.length : 0;
      width = Math.ceil(ctx.measureText(spacing ? text.toUpperCase() : text).width + spacing + PADDING);
      this.#widths.set(kind + text, width);
    }
    return width;
  }
}
