/** The labels that a frame could show, in order of priority. */

import { capitalized, clipped } from "../shell/words.js";
import { isClosed, keyOf } from "./model.js";
import { CORE, CORE_SEATS } from "./layout.js";
import { centreRadius } from "./paint.js";

/** Radii on screen, in pixels, from which a constellation is named, counts as close, and is quoted unasked. */
const NAMED_FROM = 11;
const CLOSE_FROM = 50;
export const QUOTED_FROM = 150;
const CLOSED_FACTOR = 2.5;
/** In the layout's units. */
const OPEN_INTENT_RADIUS = 0.3;
const ALWAYS_NAMED = 14;
/** Of the names on screen, the share that is set in full ink. */
const PROMINENT_SHARE = 0.45;
const TITLE_CHARACTERS = 28;
const [FEWEST_QUOTED, MOST_QUOTED, QUOTED_A_CONSTELLATION] = [30, 64, 400];
const PIXELS_A_QUOTED_CHARACTER = 14;

/**
 * @typedef {import("./paint.js").Scene} Scene
 * @typedef {object} LabelCandidate
 * @property {string} key
 * @property {"galaxy" | "core" | "figure" | "quote"} kind
 * @property {string} text
 * @property {Point} point
 * @property {number} gap From the point to the label, in pixels. Below 0, it prefers to be above or on the left.
 * @property {string} tone Classes.
 * @property {Chosen} opens
 */

/** @param {import("./renderer.js").Renderer} renderer @param {Scene} scene @returns {LabelCandidate[]} */
export function labelCandidates(renderer, scene) {
  const { model, time, chosen, lit, flashes } = scene;
  const { k } = renderer.view;
  const seen = model.visibleAt(time).filter((figure) => renderer.sees(figure, figure.r * k));
  const favoured = (/** @type {Figure} */ { id }) =>
    id === chosen.node || flashes.has(id) || Boolean(lit?.ids.has(id));
  const ranked = d3.sort(
    seen,
    (figure) => -Number(favoured(figure)),
    (figure) => -figure.weight - Math.log2(labelRadius(figure, time)),
  );
  const named = worthNaming(ranked, favoured, scene, k);
  const first = named.filter(favoured).length;
  const titles = named.map((figure, rank) =>
    title(figure, rank < Math.max(first, PROMINENT_SHARE * named.length), scene, k),
  );
  const close = ranked.filter((figure) =>
    chosen.node ? figure.id === chosen.node && figure.r * k > CLOSE_FROM : figure.r * k > QUOTED_FROM,
  );
  const groups = [
    ...close.map((figure) => [...figure.dots].reverse()),
    CORE.r * k > QUOTED_FROM ? model.loose : [],
  ];
  const quotes = groups.flatMap((dots) => quoted(dots, scene, renderer.screen.w));
  const [owner, assistant] = core(seen, scene, k);
  return [
    ...[...model.discs].map(([name, disc]) => galaxy(name, disc)),
    owner,
    ...quotes.filter((each) => each.tone),
    ...titles.slice(0, first),
    assistant,
    ...titles.slice(first),
    ...quotes.filter((each) => !each.tone),
  ];
}

/** Its radius, but an open intent counts as large however late it took its seat. @param {Figure} figure @param {number} time */
function labelRadius(figure, time) {
  return figure.type === "intent" && !isClosed(figure, time)
    ? Math.max(figure.r, OPEN_INTENT_RADIUS)
    : figure.r;
}

/**
 * From afar, a search names only what it lit, and a concept and an entity of one name share a label.
 * @param {Figure[]} ranked @param {(figure: Figure) => boolean} favoured @param {Scene} scene @param {number} k
 */
function worthNaming(ranked, favoured, { time, lit }, k) {
  const names = new Set();
  return ranked.filter((figure, rank) => {
    const [name, radius] = [figure.galaxy + figure.title, labelRadius(figure, time) * k];
    const repeated = names.has(name);
    names.add(name);
    if (figure.seat < 0) return false;
    if (favoured(figure) || radius > CLOSE_FROM) return true;
    return (
      !lit &&
      !repeated &&
      (rank < ALWAYS_NAMED || radius > NAMED_FROM * (isClosed(figure, time) ? CLOSED_FACTOR : 1))
    );
  });
}

/** @param {Figure} figure @param {boolean} prominent @param {Scene} scene @param {number} k @returns {LabelCandidate} */
function title(figure, prominent, { time, lit, chosen }, k) {
  const faint = lit ? !lit.ids.has(figure.id) : isClosed(figure, time);
  const centre = centreRadius(figure, figure.r * k) * (figure.type === "intent" ? 2.2 : 1);
  return {
    key: figure.id,
    kind: "figure",
    text: clipped(figure.title, TITLE_CHARACTERS),
    point: figure,
    gap: centre + (figure.id === chosen.node ? 9 : lit ? 6 : 3),
    tone: `${figure.galaxy} ${faint ? "faint" : prominent ? "" : "minor"}`,
    opens: { node: figure.id },
  };
}

/** The fewer they are, the more of each is quoted. @param {Dot[]} dots @param {Scene} scene @param {number} width @returns {LabelCandidate[]} */
function quoted(dots, { model, time, chosen }, width) {
  const room = Math.min(MOST_QUOTED, QUOTED_A_CONSTELLATION / dots.length, width / PIXELS_A_QUOTED_CHARACTER);
  return dots.flatMap((dot) => {
    const words = dot.at <= time && model.stars.get(dot.id)?.text;
    if (!words) return [];
    const text = clipped(words, Math.max(FEWEST_QUOTED, Math.floor(room)));
    const tone = dot.id === chosen.star ? "chosen" : "";
    const opens = { node: dot.home?.id, star: dot.id };
    const gap = dot.x < (dot.home ?? CORE).x ? -10 : 10;
    return { key: keyOf(dot), kind: "quote", text, point: dot, gap, tone, opens };
  });
}

/** On the side away from the core. @param {Galaxy} name @param {Circle} disc @returns {LabelCandidate} */
function galaxy(name, disc) {
  const side = Math.sign(disc.y);
  const point = { x: disc.x, y: disc.y + side * disc.r };
  return {
    key: name,
    kind: "galaxy",
    text: capitalized(name),
    point,
    gap: 4 * side,
    tone: name,
    opens: { galaxy: name },
  };
}

/** @param {Figure[]} seen @param {Scene} scene @param {number} k @returns {LabelCandidate[]} */
function core(seen, { model }, k) {
  const names = [model.overview?.owner ?? "You", model.overview?.assistant ?? "Assistant"];
  return CORE_SEATS.map((point, index) => ({
    key: `core ${index}`,
    kind: index ? "quote" : "core",
    text: clipped(names[index], TITLE_CHARACTERS),
    point,
    gap: index ? 6 : Math.min(0.4 * k, 44) + 2,
    tone: "",
    opens: { node: seen.find((figure) => figure.seat === -1 - index)?.id },
  }));
}
