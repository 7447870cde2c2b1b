/**
 * Where everything is. A place depends only on a galaxy and a seat, or on an event's id, so nothing
 * moves as the memory grows, and every browser draws the same map.
 */

/** @type {Record<Galaxy, Point>} */
const CENTRES = {
  people: { x: -11.6, y: -2.4 },
  places: { x: -6, y: 4.5 },
  events: { x: 11.6, y: -2.4 },
  interests: { x: 0, y: -5.5 },
  projects: { x: 6, y: 4.5 },
};
export const GALAXIES = /** @type {Galaxy[]} */ (Object.keys(CENTRES));
export const CORE = { x: 0, y: 0.3, r: 1.15 };
/** The owner's seat, and the assistant's. */
export const CORE_SEATS = [
  { ...CORE, r: 0.3 },
  { x: CORE.x + 0.283, y: CORE.y - 0.283, r: 0.08 },
];
/** Labels are wide, so on a wide screen galaxies are too. */
const WIDENING = 1.25;

/** Seats shrink outwards, fast enough that a galaxy of any size stays clear of its neighbours. */
const SHRINKS_FROM = 10;
const SHRINK_POWER = 0.85;
const FIRST_RADIUS = 0.9;
/** Packing takes quadratic time, so later seats are scattered in a halo. */
const PACKED = 160;
const HALO_WIDTH = 0.7;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** From 0 to 1, and always the same for one text. @param {string} text */
function hashRandom(text) {
  let hash = 2166136261;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 16777619);
  hash = Math.imul(hash ^ (hash >>> 15), 2246822507);
  hash = Math.imul(hash ^ (hash >>> 13), 3266489909);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

/** @param {Galaxy} galaxy @param {number} seat */
function radiusOf(galaxy, seat) {
  return (
    FIRST_RADIUS * (0.8 + 0.35 * hashRandom(`${galaxy}${seat}`)) * (1 + seat / SHRINKS_FROM) ** -SHRINK_POWER
  );
}

export class Layout {
  /** @param {boolean} upright For a screen that is taller than it is wide. */
  constructor(upright) {
    this.widening = upright ? 1 : WIDENING;
    this.galaxies = new Map(
      GALAXIES.map((galaxy) => {
        const { x, y } = CENTRES[galaxy];
        const centre = upright ? { x: 0.85 * y, y: 0.85 * x } : { x, y };
        const packed = d3.packSiblings(d3.range(PACKED).map((seat) => ({ r: radiusOf(galaxy, seat) })));
        const seats = packed.map((each) => ({
          x: centre.x + this.widening * each.x,
          y: centre.y + each.y,
          r: each.r,
        }));
        return [galaxy, { seats, packed, centre }];
      }),
    );
  }

  /** The first so many seats of a galaxy, or more. @param {Galaxy} galaxy @param {number} count */
  seats(galaxy, count) {
    const { seats } = this.#of(galaxy);
    const rim = count > seats.length && this.disc(galaxy, PACKED);
    for (let seat = seats.length; rim && seat < count; seat++) {
      const distance = rim.r + HALO_WIDTH * (hashRandom(`halo${seat}`) + hashRandom(`${seat}halo`) - 1.2);
      const [across, down] = [Math.cos, Math.sin].map((part) => distance * part(seat * GOLDEN_ANGLE));
      seats.push({ x: rim.x + this.widening * across, y: rim.y + down, r: radiusOf(galaxy, seat) });
    }
    return seats;
  }

  /** The circle around the taken seats, before widening. @param {Galaxy} galaxy @param {number} count @returns {Circle} */
  disc(galaxy, count) {
    const { packed, centre } = this.#of(galaxy);
    const { x, y, r } = d3.packEnclose(packed.slice(0, Math.max(1, count)));
    return { x: centre.x + this.widening * x, y: centre.y + y, r: r + (count > PACKED ? HALO_WIDTH / 2 : 0) };
  }

  /** @param {Galaxy} galaxy */
  #of(galaxy) {
    return /** @type {{seats: Circle[], packed: Circle[], centre: Point}} */ (this.galaxies.get(galaxy));
  }
}

/** A star's place in a circle, clear of its middle. @param {Circle} circle @param {string} name @param {number} hollow */
export function starIn(circle, name, hollow) {
  const angle = 2 * Math.PI * hashRandom(`${name}@`);
  const distance = 0.86 * circle.r * Math.sqrt(hollow ** 2 + (1 - hollow ** 2) * hashRandom(name));
  return { x: circle.x + distance * Math.cos(angle), y: circle.y + distance * Math.sin(angle) };
}
