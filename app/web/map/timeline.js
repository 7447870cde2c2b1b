/** Replay: today's layout, filtered by time. The dashboard and the standalone page share it. */

import { fill, h, icon, svg } from "../shell/dom.js";
import { moment, weekday } from "../shell/words.js";
import { Panel } from "./panel.js";

const STEPS = 1000;
const PLAY_MS = 24_000;
const BINS = 120;
const FLASHES_A_FRAME = 3;

export class Timeline {
  #first = 0;
  #last = 1;
  /** From 0 to 1. */ #share = 1;
  #frame = 0;
  #slider = h("input", { type: "range", min: 0, max: STEPS, value: STEPS, "aria-label": "Time" });
  #button = h("button", { class: "main square", onclick: () => (this.#frame ? this.pause() : this.play()) });
  #date = h("strong");
  #news = h("span", { class: "soft" });
  #bars = h("div", { class: "activity" });

  /** @param {import("./viewport.js").Viewport} viewport */
  constructor(viewport) {
    this.viewport = viewport;
    this.panel = new Panel(viewport);
    viewport.onChoose = () => this.panel.draw();
    this.#slider.addEventListener(
      "input",
      () => (this.pause(), this.#go(this.#slider.valueAsNumber / STEPS)),
    );
    const track = h("div", { class: "track" }, h("p", {}, this.#date, this.#news), this.#bars, this.#slider);
    viewport.element.append(h("div", { class: "floats timeline" }, this.#button, track));
    this.pause();
  }

  /** A reader who has gone back stays at that moment. @param {Sky} sky */
  show(sky) {
    const { viewport } = this;
    viewport.show(sky);
    const times = [
      ...sky.stars.map((star) => star.at),
      ...sky.constellations.map((each) => each.appeared_at),
    ].map(Date.parse);
    const ends = sky.constellations.flatMap((each) => each.closed_at ?? each.merged_at ?? []).map(Date.parse);
    this.#first = (d3.min(times) ?? viewport.model.now) - 1;
    this.#last = d3.max([...times, ...ends]) ?? viewport.model.now;
    const counts = d3.rollup(
      times,
      (own) => own.length,
      (at) => Math.min(BINS - 1, Math.floor(BINS * this.#shareOf(at))),
    );
    const tallest = d3.max(counts.values()) ?? 1;
    const bars = [...counts].map(([x, count]) =>
      svg("rect", { x, width: 0.6, y: 1 - Math.sqrt(count / tallest), height: 1 }),
    );
    fill(
      this.#bars,
      svg("svg", { viewBox: `0 0 ${BINS} 1`, preserveAspectRatio: "none", "aria-hidden": "true" }, bars),
    );
    this.#go(this.#share < 1 ? Math.max(0, this.#shareOf(viewport.time)) : 1);
  }

  play() {
    if (this.#share >= 1) this.#go(0);
    let before = performance.now();
    const step = () => {
      const now = performance.now();
      this.#go(Math.min(1, this.#share + (now - before) / PLAY_MS));
      before = now;
      if (this.#share < 1) this.#frame = requestAnimationFrame(step);
      else this.pause();
    };
    this.#frame = requestAnimationFrame(step);
    this.#offer("pause", "Pause");
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#offer("play", "Play");
  }

  /** @param {"play" | "pause"} name @param {string} label */
  #offer(name, label) {
    fill(this.#button, icon(name));
    this.#button.setAttribute("aria-label", label);
  }

  /** @param {number} at */
  #shareOf(at) {
    return (at - this.#first) / (this.#last - this.#first);
  }

  /** @param {number} share */
  #go(share) {
    const { viewport } = this;
    const [before, time] = [viewport.time, this.#first + share * (this.#last - this.#first)];
    [this.#share, viewport.time] = [share, time];
    const figures = [...viewport.model.figures.values()];
    const born = d3.sort(
      figures.filter((each) => before < each.born && each.born <= time),
      (each) => -each.weight,
    );
    for (const { id } of born.slice(0, viewport.flashes.size > 4 * FLASHES_A_FRAME ? 0 : FLASHES_A_FRAME))
      viewport.flash(id);
    const changes = figures.flatMap(({ title, type, status, born: at, closed, merged }) => [
      { at, title, what: type === "intent" || type === "concept" ? "crystallized" : "appeared" },
      { at: closed, title, what: status },
      { at: merged, title, what: "merged" },
    ]);
    const latest = d3.greatest(
      changes.filter((each) => each.at <= time),
      (each) => each.at,
    );
    this.#news.textContent = latest ? `${latest.title} · ${latest.what}` : "Nothing has formed yet";
    this.#date.textContent = weekday(time);
    this.#slider.value = String(share * STEPS);
    this.#slider.setAttribute("aria-valuetext", moment(time));
    this.#bars.style.setProperty("--reached", `${100 * share}%`);
    this.panel.draw();
  }
}
