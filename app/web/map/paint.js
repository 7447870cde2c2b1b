/** One frame of the map, as of one moment. */

import { isUnmerged, isClosed, keyOf } from "./model.js";
import { CORE, CORE_SEATS } from "./layout.js";

/** Radii on screen, in pixels, from which a constellation shows its stars and its lines. */
export const STARS_FROM = 7;
const LINES_FROM = 12;
export const FLASH_MS = 1800;
const FAINTEST = 0.25;
const UNLIT = 0.22;
const QUIET_BRIDGES = 48;
/** So many of its first seats each give a galaxy a cloud, and so a shape of its own. */
const CLOUDS = 14;
/** Seats before this are always fetched. Of the rest, a galaxy shows about so many at a time. */
const [FIRST_GRAIN, GRAINS] = [30, 700];

/**
 * @typedef {import("./renderer.js").Renderer} Renderer
 * @typedef {object} Scene
 * @property {import("./model.js").MapModel} model
 * @property {number} time Infinity for the present.
 * @property {Chosen} chosen
 * @property {Lit | null} lit
 * @property {Map<string, number>} flashes When each began, by the page's clock.
 * @property {boolean} still
 */

/** @param {Renderer} renderer @param {Scene} scene */
export function paint(renderer, scene) {
  paintGalaxies(renderer, scene);
  paintBridges(renderer, scene);
  paintCore(renderer, scene);
  for (const figure of scene.model.figures.values()) {
    if (isUnmerged(figure, scene.time) && renderer.reaches(figure, figure.r * renderer.view.k + 20))
      paintFigure(renderer, scene, figure);
  }
  for (const path of scene.lit?.paths ?? [])
    for (const [from, to] of d3.pairs(path)) renderer.arc(from, to, ["warm", "warm"], 0.6, 1.2);
  paintFlashes(renderer, scene);
}

/** A seat that has not been fetched is a grain of dust. @param {Renderer} renderer @param {Scene} scene */
function paintGalaxies(renderer, { model, time, lit }) {
  const reached = d3.rollup(
    model.visibleAt(time),
    (own) => 1 + (d3.max(own, (each) => each.seat) ?? 0),
    (each) => each.galaxy,
  );
  for (const [galaxy, disc] of model.discs) {
    const taken = (time === Infinity ? model.overview?.seats[galaxy] : reached.get(galaxy)) ?? 0;
    const radius = disc.r * renderer.view.k;
    const distant = Math.max(0, 1 - radius / (2 * renderer.screen.h));
    const haze = distant * (lit ? 0.5 : 1);
    renderer.glow(disc, 1.9 * radius, galaxy, haze * Math.min(0.2, 0.06 + 0.03 * taken));
    const seats = model.layout.seats(galaxy, taken);
    for (const seat of seats.slice(0, Math.min(taken, CLOUDS)))
      renderer.glow(seat, 2.1 * seat.r * renderer.view.k, galaxy, 0.13 * haze ** 4);
    for (let seat = FIRST_GRAIN, grains = 0; seat < taken && grains < GRAINS; seat++) {
      if (!renderer.reaches(seats[seat], 0)) continue;
      renderer.dot(seats[seat], 0.55, galaxy, lit ? 0.12 : 0.35);
      grains++;
    }
  }
}

/** Of the many, only the strongest. Of the chosen constellation, all. @param {Renderer} renderer @param {Scene} scene */
function paintBridges(renderer, { model, time, chosen, lit }) {
  const distant = Math.min(1, 90 / renderer.view.k);
  let quiet = 0;
  for (const bridge of lit ? [] : model.bridges.values()) {
    const [from, to] = [model.figures.get(bridge.source), model.figures.get(bridge.target)];
    if (!from || !to || bridge.born > time || !isUnmerged(from, time) || !isUnmerged(to, time)) continue;
    if (from.id === chosen.node || to.id === chosen.node) {
      renderer.arc(from, to, [from.galaxy, to.galaxy], 0.36);
    } else if (
      !chosen.node &&
      quiet++ < QUIET_BRIDGES &&
      (renderer.reaches(from, 0) || renderer.reaches(to, 0))
    ) {
      renderer.arc(from, to, [from.galaxy, to.galaxy], distant * Math.min(0.3, 0.07 + 0.045 * bridge.shared));
    }
  }
}

/** The owner, the assistant beside them, and the messages that belong to nothing yet. @param {Renderer} renderer @param {Scene} scene */
function paintCore(renderer, scene) {
  const unit = Math.min(renderer.view.k, 110);
  renderer.glow(CORE, 2.8 * unit, "people", 0.26);
  renderer.glow(CORE, 0.7 * unit, "core", 0.9);
  renderer.ring(CORE, 0.4 * renderer.view.k, "core", 0.25);
  renderer.dot(CORE, 2 + 0.11 * unit, "core", 1);
  renderer.dot(CORE_SEATS[1], 1 + 0.045 * unit, "core", 0.9);
  for (const dot of scene.model.loose)
    if (dot.at <= scene.time) paintDot(renderer, scene, dot, "core", 1.3, 1);
}

/** Before it appears, only its stars show, gathering. @param {Renderer} renderer @param {Scene} scene @param {Figure} figure */
function paintFigure(renderer, scene, figure) {
  const { time, lit, chosen } = scene;
  const galaxy = figure.seat < 0 ? "core" : figure.galaxy;
  const radius = figure.r * renderer.view.k;
  const dots = figure.dots.filter((dot) => dot.at <= time);
  const closed = isClosed(figure, time);
  const presence = (lit && !lit.ids.has(figure.id) ? UNLIT : 1) * (closed ? 0.55 : 1);
  const born = figure.born <= time;
  if (born && radius > LINES_FROM)
    renderer.lines(dots, galaxy, presence * (figure.id === chosen.node ? 0.6 : 0.42));
  for (const dot of dots) {
    const size = Math.min(3.6, 0.6 + Math.sqrt(radius) / 5.5);
    if (radius > STARS_FROM || lit?.stars.has(keyOf(dot)))
      paintDot(renderer, scene, dot, galaxy, size, closed ? 0.6 : 1);
  }
  if (!born || figure.seat < 0) return;
  const fresh = brightness(scene, dots[dots.length - 1]?.at ?? figure.born);
  const size = centreRadius(figure, radius);
  if (!closed && size > 1.6)
    renderer.glow(figure, size * 6, galaxy, presence * fresh * Math.min(0.75, size / 5));
  if (closed) renderer.ring(figure, size, galaxy, presence);
  else if (figure.type === "intent") renderer.sparkle(figure, size * 2.6, galaxy, presence);
  else renderer.dot(figure, size, galaxy, presence * (0.6 + 0.4 * fresh));
  if (lit?.ids.has(figure.id)) renderer.ring(figure, size + 4, "warm", 0.6);
  if (figure.id === chosen.node && !chosen.star) renderer.ring(figure, size + 7, "ink", 0.7);
}

/** The radius of its middle, in pixels. @param {Figure} figure @param {number} radius */
export function centreRadius(figure, radius) {
  return Math.min(
    9,
    (0.5 + Math.sqrt(radius) / 4.5) * Math.min(2.3, 1.1 + 0.28 * Math.log2(1 + figure.size)),
  );
}

/** @param {Scene} scene @param {number} at */
function brightness({ model, time }, at) {
  const age = Math.max(0, Math.min(time, model.now) - at);
  return FAINTEST + (1 - FAINTEST) * 2 ** (-age / model.halfLife);
}

/** @param {Renderer} renderer @param {Scene} scene @param {Dot} dot @param {string} colour @param {number} size @param {number} alpha */
function paintDot(renderer, scene, dot, colour, size, alpha) {
  if (scene.lit?.stars.has(keyOf(dot))) {
    renderer.glow(dot, 13, "warm", 0.9);
    renderer.dot(dot, size + 1, "warm", 1);
  } else {
    const bright = alpha * brightness(scene, dot.at) * (scene.lit ? UNLIT : 1);
    if (size > 1.3 && bright > 0.5) renderer.glow(dot, size * 4.5, colour, bright * 0.55);
    renderer.dot(
      dot,
      size,
      renderer.palette.dark && bright > 0.6 ? "ink" : colour,
      Math.min(1, bright + 0.15),
    );
  }
  if (dot.id === scene.chosen.star) renderer.ring(dot, size + 6, "ink", 0.8);
}

/** With reduced motion, a ring that stands and then goes. @param {Renderer} renderer @param {Scene} scene */
function paintFlashes(renderer, { model, flashes, still }) {
  for (const [id, began] of flashes) {
    const figure = model.figures.get(id);
    const share = still ? 0.25 : Math.min(1, (performance.now() - began) / FLASH_MS);
    if (!figure) continue;
    const reach = d3.easeCubicOut(share);
    renderer.glow(figure, 30 + 70 * reach, figure.galaxy, 1 - share);
    renderer.ring(figure, 6 + 52 * reach, figure.galaxy, 0.9 * (1 - share), 1.5);
    renderer.sparkle(figure, 30 * (1 - share), "core", 1 - share);
  }
}
