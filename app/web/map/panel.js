/** The panel beside the map: a galaxy's constellations, a constellation's messages, or one message. */

import { h, iconButton, redraw } from "../shell/dom.js";
import { rows, said, tag } from "../shell/parts.js";
import { capitalized, counted, moment, number, weekday } from "../shell/words.js";

const LISTED = 40;
const SHOWN = 5;
const ENTITIES = {
  people: "Person",
  places: "Place",
  events: "Occasion",
  interests: "Thing",
  projects: "Project",
};

/** @typedef {{kind: string, title: string, back?: Chosen, body: Child}} Sheet */
/** @typedef {{lead?: Child, more?: Child, print?: unknown}} Extras What only the live map can add. */

/** @param {string} key @param {() => void} onclick @param {Child[]} children */
export function entry(key, onclick, ...children) {
  return h("button", { class: "entry", "data-key": key, onclick }, children);
}

/** @param {string} title @param {Child[]} items */
export function part(title, items) {
  return items.length > 0 && h("section", {}, h("h3", {}, title), rows(title, items, SHOWN));
}

/** @param {Figure} figure */
function kindOf({ type, galaxy }) {
  return { time: "Calendar entry", entity: ENTITIES[galaxy] }[type] ?? capitalized(type);
}

/** What someone said is not counted, only what names them. @param {Figure} figure */
function sizeOf({ type, size }) {
  return counted(size, type === "entity" ? "mention" : "message");
}

export class Panel {
  element = h("aside", { class: "floats panel", "aria-label": "Details", tabindex: -1, hidden: true });
  #subject = "";

  /** @param {import("./viewport.js").Viewport} viewport */
  constructor(viewport) {
    this.viewport = viewport;
    viewport.element.append(this.element);
  }

  /** @param {Extras} extras @param {Sheet | null} otherwise What to show when nothing is chosen. */
  draw(extras = {}, otherwise = null) {
    const { viewport, element } = this;
    const sheet = this.#sheet(extras) ?? otherwise;
    const [subject, focused] = [
      JSON.stringify(viewport.chosen),
      viewport.element.contains(document.activeElement),
    ];
    element.hidden = !sheet;
    const content = h("div", {}, sheet && this.#framed(sheet));
    redraw(element, [subject, content.textContent, extras.print], () => [...content.children]);
    if (subject !== this.#subject && sheet) {
      element.scrollTop = 0;
      if (focused) element.focus({ preventScroll: true });
    }
    this.#subject = subject;
    viewport.draw();
  }

  /** @param {Sheet} sheet */
  #framed({ kind, title, back, body }) {
    const leave = (/** @type {Chosen} */ chosen) => () => this.viewport.choose(chosen);
    const heading = h("div", {}, h("small", {}, kind), h("h2", {}, title));
    return [
      h(
        "header",
        {},
        back && iconButton("back", "Back", leave(back)),
        heading,
        iconButton("close", "Close", leave({})),
      ),
      body,
    ];
  }

  /** @param {Extras} extras @returns {Sheet | undefined} */
  #sheet(extras) {
    const { model, chosen } = this.viewport;
    const [star, figure] = [model.stars.get(chosen.star ?? ""), model.figures.get(chosen.node ?? "")];
    if (star) return this.#message(star, extras);
    if (figure) return this.#constellation(figure, extras);
    return chosen.galaxy && this.#galaxy(chosen.galaxy);
  }

  /** @param {Figure} figure @param {string} [note] */
  link(figure, note = figure.type === "intent" ? this.#status(figure) : sizeOf(figure)) {
    const name = h("span", {}, h("i", { class: `pip ${figure.galaxy}` }), figure.title);
    return entry(
      figure.id,
      () => this.viewport.choose({ node: figure.id }),
      h("span", { class: "split" }, name, h("small", {}, note)),
    );
  }

  /** In a replay, only whether it had closed is known. @param {Figure} figure */
  #status({ status, closed }) {
    const { time } = this.viewport;
    return time === Infinity || closed <= time ? status.replace("_", " ") : "open";
  }

  /** @param {Galaxy} galaxy @returns {Sheet} */
  #galaxy(galaxy) {
    const own = d3.sort(
      this.viewport.model.visibleAt(this.viewport.time).filter((each) => each.galaxy === galaxy),
      (each) => -each.weight,
    );
    const all = this.viewport.time === Infinity ? (this.viewport.model.overview?.seats[galaxy] ?? 0) : 0;
    const links = own.slice(0, LISTED).map((each) => this.link(each));
    const rest =
      all > LISTED &&
      h("p", { class: "soft" }, `The brightest of ${number(all)}. Zoom in or search for the others.`);
    return {
      kind: "Galaxy",
      title: capitalized(galaxy),
      body: own.length
        ? [rows(galaxy, links, LISTED), rest]
        : h("p", { class: "soft" }, "Nothing is here yet."),
    };
  }

  /** @param {Figure} figure @param {Extras} extras @returns {Sheet} */
  #constellation(figure, { lead, more }) {
    const { model, time } = this.viewport;
    const stars = figure.dots.flatMap((dot) => (dot.at <= time && model.stars.get(dot.id)) || []).reverse();
    const open = (/** @type {Star} */ star) =>
      entry(star.id, () => this.viewport.choose({ node: figure.id, star: star.id }), said(star));
    const facts = [
      sizeOf(figure) + (time === Infinity ? "" : " today"),
      `appeared ${weekday(figure.born)}`,
    ].join(" · ");
    const status =
      figure.type === "intent" || (time === Infinity && figure.status !== "active")
        ? tag(capitalized(this.#status(figure)))
        : null;
    return {
      kind: kindOf(figure),
      title: figure.title,
      back: { galaxy: figure.galaxy },
      body: [
        h("p", { class: "tags" }, status, h("small", {}, facts)),
        lead,
        part("Messages", stars.filter((star) => star.text !== null).map(open)),
        more,
      ],
    };
  }

  /** @param {Star} star @param {Extras} extras @returns {Sheet} */
  #message(star, { lead }) {
    const { model, time, chosen } = this.viewport;
    const homes = model.visibleAt(time).filter((figure) => figure.dots.some((dot) => dot.id === star.id));
    return {
      kind: moment(star.at),
      title: star.speaker ?? "Message",
      back: chosen.node ? { node: chosen.node } : undefined,
      body: [
        h("p", { class: "said whole", dir: "auto" }, star.text),
        lead,
        part(
          "Part of",
          homes.map((each) => this.link(each)),
        ),
      ],
    };
  }
}
