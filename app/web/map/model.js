/** As much of the star map as has been fetched, with each piece in its place. */

import { CORE, CORE_SEATS, GALAXIES, Layout, starIn } from "./layout.js";

const DAY_MS = 86_400_000;
const KEPT_FIGURES = 3000;

/** @param {string | null} at */
function timeOf(at) {
  return at ? Date.parse(at) : Infinity;
}

export class MapModel {
  /** @type {Map<string, Figure>} */ figures = new Map();
  /** @type {Map<string, Star>} */ stars = new Map();
  /** @type {Map<string, Bridge & {born: number}>} */ bridges = new Map();
  /** The stars that are in no constellation, which circle the core. @type {Dot[]} */ loose = [];
  /** @type {Map<Galaxy, Circle>} */ discs = new Map();
  /** The older stars of those constellations that have been looked into. @type {Map<string, string[]>} */ olderStars =
    new Map();
  /** @type {Sky | null} */ overview = null;
  now = 0;
  halfLife = DAY_MS;

  /** @param {boolean} upright */
  constructor(upright) {
    this.layout = new Layout(upright);
  }

  /** Take a new overview. After a refold nothing earlier may stay: it may have been forgotten. @param {Sky} sky */
  renew(sky) {
    if (sky.generation !== this.overview?.generation || this.figures.size > KEPT_FIGURES) {
      for (const loaded of [this.figures, this.stars, this.olderStars]) loaded.clear();
    }
    this.overview = sky;
    this.now = sky.as_of ? timeOf(sky.as_of) : 0;
    this.halfLife = sky.half_life_days * DAY_MS;
    this.loose = [];
    this.bridges.clear();
    this.discs = new Map(GALAXIES.map((galaxy) => [galaxy, this.layout.disc(galaxy, sky.seats[galaxy])]));
    this.add(sky);
  }

  /** @param {Sky} sky */
  add(sky) {
    if (sky.generation !== this.overview?.generation) return;
    for (const star of sky.stars)
      if (star.text !== null || !this.stars.has(star.id)) this.stars.set(star.id, star);
    for (const each of sky.constellations) {
      const seat = CORE_SEATS[-1 - each.seat] ?? this.layout.seats(each.galaxy, each.seat + 1)[each.seat];
      const times = {
        born: timeOf(each.appeared_at),
        closed: timeOf(each.closed_at),
        merged: timeOf(each.merged_at),
      };
      this.figures.set(each.id, this.#joined({ ...each, ...seat, ...times, dots: [] }));
    }
    for (const each of sky.bridges)
      this.bridges.set(each.source + each.target, { ...each, born: timeOf(each.appeared_at) });
    const placed = new Set([
      ...sky.constellations.flatMap((each) => each.stars),
      ...this.loose.map((each) => each.id),
    ]);
    for (const { id, at } of sky.stars.filter((star) => !placed.has(star.id))) {
      this.loose.push({ id, at: timeOf(at), from: null, home: null, ...starIn(CORE, id, 0.65) });
    }
  }

  /** @param {string} id @param {Star[]} stars */
  addOlderStars(id, stars) {
    for (const star of stars) this.stars.set(star.id, star);
    this.olderStars.set(
      id,
      stars.map((star) => star.id),
    );
    const figure = this.figures.get(id);
    if (figure) this.#joined(figure);
  }

  /** Each star's line leads to the nearest that came before it, so a new star redraws no old line. @param {Figure} figure */
  #joined(figure) {
    const ids = new Set([...figure.stars, ...(this.olderStars.get(figure.id) ?? [])]);
    const stars = d3.sort(
      [...ids].flatMap((id) => this.stars.get(id) ?? []),
      (star) => timeOf(star.at),
    );
    /** @type {d3.Quadtree<Point>} */
    const earlier = d3.quadtree(
      /** @type {Point[]} */ ([figure]),
      (each) => each.x,
      (each) => each.y,
    );
    figure.dots = stars.map(({ id, at }) => {
      const place = starIn(figure, figure.id + id, 0.4);
      const from = earlier.find(place.x, place.y) ?? null;
      earlier.add(place);
      return { id, at: timeOf(at), from, home: figure, ...place };
    });
    return figure;
  }

  /** Those that had appeared by then, and had not yet merged. @param {number} time */
  visibleAt(time) {
    return [...this.figures.values()].filter((figure) => figure.born <= time && isUnmerged(figure, time));
  }

  /** A star, by preference in the named constellation. @param {string} id @param {string} [within] */
  dot(id, within) {
    const find = (/** @type {Dot[]} */ dots) => dots.find((dot) => dot.id === id);
    const homes = d3.sort(
      this.visibleAt(Infinity).filter((figure) => find(figure.dots)),
      (figure) => -figure.weight,
    );
    const home = homes.find((figure) => figure.id === within) ?? homes[0];
    return find(home?.dots ?? this.loose);
  }
}

/** One message can be a star in several constellations. @param {Dot} dot */
export function keyOf(dot) {
  return `${dot.home?.id} ${dot.id}`;
}

/** @param {Figure} figure @param {number} time */
export function isUnmerged(figure, time) {
  return !figure.merged_at || time < figure.merged;
}

/** @param {Figure} figure @param {number} time */
export function isClosed(figure, time) {
  return figure.closed_at !== null && figure.closed <= time;
}
