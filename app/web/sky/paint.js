/** One frame of the map, as of one moment. */

import { isApart, isClosed, keyOf } from "./atlas.js";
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
 * @typedef {import("./brush.js").Brush} Brush
 * @typedef {object} Scene
 * @property {import("./atlas.js").Atlas} atlas
 * @property {number} time Infinity for the present.
 * @property {Chosen} chosen
 * @property {Lit | null} lit
 * @property {Map<string, number>} flashes When each began, by the page's clock.
 * @property {boolean} still
 */

/** @param {Brush} brush @param {Scene} scene */
export function paint(brush, scene) {
  paintGalaxies(brush, scene);
  paintBridges(brush, scene);
  paintCore(brush, scene);
  for (const figure of scene.atlas.figures.values()) {
    if (isApart(figure, scene.time) && brush.reaches(figure, figure.r * brush.view.k + 20))
      paintFigure(brush, scene, figure);
  }
  for (const path of scene.lit?.paths ?? [])
    for (const [from, to] of d3.pairs(path)) brush.arc(from, to, ["warm", "warm"], 0.6, 1.2);
  paintFlashes(brush, scene);
}

/** A seat that has not been fetched is a grain of dust. @param {Brush} brush @param {Scene} scene */
function paintGalaxies(brush, { atlas, time, lit }) {
  const reached = d3.rollup(
    atlas.standing(time),
    (own) => 1 + (d3.max(own, (each) => each.seat) ?? 0),
    (each) => each.galaxy,
  );
  for (const [galaxy, disc] of atlas.discs) {
    const taken = (time === Infinity ? atlas.overview?.seats[galaxy] : reached.get(galaxy)) ?? 0;
    const radius = disc.r * brush.view.k;
    const distant = Math.max(0, 1 - radius / (2 * brush.screen.h));
    const haze = distant * (lit ? 0.5 : 1);
    brush.glow(disc, 1.9 * radius, galaxy, haze * Math.min(0.2, 0.06 + 0.03 * taken));
    const seats = atlas.layout.seats(galaxy, taken);
    for (const seat of seats.slice(0, Math.min(taken, CLOUDS)))
      brush.glow(seat, 2.1 * seat.r * brush.view.k, galaxy, 0.13 * haze ** 4);
    for (let seat = FIRST_GRAIN, grains = 0; seat < taken && grains < GRAINS; seat++) {
      if (!brush.reaches(seats[seat], 0)) continue;
      brush.dot(seats[seat], 0.55, galaxy, lit ? 0.12 : 0.35);
      grains++;
    }
  }
}

/** Of the many, only the strongest. Of the chosen constellation, all. @param {Brush} brush @param {Scene} scene */
function paintBridges(brush, { atlas, time, chosen, lit }) {
  const distant = Math.min(1, 90 / brush.view.k);
  let quiet = 0;
  for (const bridge of lit ? [] : atlas.bridges.values()) {
    const [from, to] = [atlas.figures.get(bridge.source), atlas.figures.get(bridge.target)];
    if (!from || !to || bridge.born > time || !isApart(from, time) || !isApart(to, time)) continue;
    if (from.id === chosen.node || to.id === chosen.node) {
      brush.arc(from, to, [from.galaxy, to.galaxy], 0.36);
    } else if (!chosen.node && quiet++ < QUIET_BRIDGES && (brush.reaches(from, 0) || brush.reaches(to, 0))) {
      brush.arc(from, to, [from.galaxy, to.galaxy], distant * Math.min(0.3, 0.07 + 0.045 * bridge.shared));
    }
  }
}

/** The owner, the assistant beside them, and the messages that belong to nothing yet. @param {Brush} brush @param {Scene} scene */
function paintCore(brush, scene) {
  const unit = Math.min(brush.view.k, 110);
  brush.glow(CORE, 2.8 * unit, "people", 0.26);
  brush.glow(CORE, 0.7 * unit, "core", 0.9);
  brush.ring(CORE, 0.4 * brush.view.k, "core", 0.25);
  brush.dot(CORE, 2 + 0.11 * unit, "core", 1);
  brush.dot(CORE_SEATS[1], 1 + 0.045 * unit, "core", 0.9);
  for (const spark of scene.atlas.loose)
    if (spark.at <= scene.time) paintSpark(brush, scene, spark, "core", 1.3, 1);
}

/** Before it appears, only its stars show, gathering. @param {Brush} brush @param {Scene} scene @param {Figure} figure */
function paintFigure(brush, scene, figure) {
  const { time, lit, chosen } = scene;
  const galaxy = figure.seat < 0 ? "core" : figure.galaxy;
  const radius = figure.r * brush.view.k;
  const sparks = figure.sparks.filter((spark) => spark.at <= time);
  const closed = isClosed(figure, time);
  const presence = (lit && !lit.ids.has(figure.id) ? UNLIT : 1) * (closed ? 0.55 : 1);
  const born = figure.born <= time;
  if (born && radius > LINES_FROM)
    brush.lines(sparks, galaxy, presence * (figure.id === chosen.node ? 0.6 : 0.42));
  for (const spark of sparks) {
    const size = Math.min(3.6, 0.6 + Math.sqrt(radius) / 5.5);
    if (radius > STARS_FROM || lit?.stars.has(keyOf(spark)))
      paintSpark(brush, scene, spark, galaxy, size, closed ? 0.6 : 1);
  }
  if (!born || figure.seat < 0) return;
  const fresh = brightness(scene, sparks[sparks.length - 1]?.at ?? figure.born);
  const size = heartOf(figure, radius);
  if (!closed && size > 1.6)
    brush.glow(figure, size * 6, galaxy, presence * fresh * Math.min(0.75, size / 5));
  if (closed) brush.ring(figure, size, galaxy, presence);
  else if (figure.type === "intent") brush.sparkle(figure, size * 2.6, galaxy, presence);
  else brush.dot(figure, size, galaxy, presence * (0.6 + 0.4 * fresh));
  if (lit?.ids.has(figure.id)) brush.ring(figure, size + 4, "warm", 0.6);
  if (figure.id === chosen.node && !chosen.star) brush.ring(figure, size + 7, "ink", 0.7);
}

/** The radius of its middle, in pixels. @param {Figure} figure @param {number} radius */
export function heartOf(figure, radius) {
  return Math.min(
    9,
    (0.5 + Math.sqrt(radius) / 4.5) * Math.min(2.3, 1.1 + 0.28 * Math.log2(1 + figure.size)),
  );
}

/** @param {Scene} scene @param {number} at */
function brightness({ atlas, time }, at) {
  const age = Math.max(0, Math.min(time, atlas.now) - at);
  return FAINTEST + (1 - FAINTEST) * 2 ** (-age / atlas.halfLife);
}

/** @param {Brush} brush @param {Scene} scene @param {Spark} spark @param {string} colour @param {number} size @param {number} alpha */
function paintSpark(brush, scene, spark, colour, size, alpha) {
  if (scene.lit?.stars.has(keyOf(spark))) {
    brush.glow(spark, 13, "warm", 0.9);
    brush.dot(spark, size + 1, "warm", 1);
  } else {
    const bright = alpha * brightness(scene, spark.at) * (scene.lit ? UNLIT : 1);
    if (size > 1.3 && bright > 0.5) brush.glow(spark, size * 4.5, colour, bright * 0.55);
    brush.dot(spark, size, brush.palette.dark && bright > 0.6 ? "ink" : colour, Math.min(1, bright + 0.15));
  }
  if (spark.id === scene.chosen.star) brush.ring(spark, size + 6, "ink", 0.8);
}

/** With reduced motion, a ring that stands and then goes. @param {Brush} brush @param {Scene} scene */
function paintFlashes(brush, { atlas, flashes, still }) {
  for (const [id, began] of flashes) {
    const figure = atlas.figures.get(id);
    const share = still ? 0.25 : Math.min(1, (performance.now() - began) / FLASH_MS);
    if (!figure) continue;
    const reach = d3.easeCubicOut(share);
    brush.glow(figure, 30 + 70 * reach, figure.galaxy, 1 - share);
    brush.ring(figure, 6 + 52 * reach, figure.galaxy, 0.9 * (1 - share), 1.5);
    brush.sparkle(figure, 30 * (1 - share), "core", 1 - share);
  }
}
