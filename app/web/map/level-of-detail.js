/** Fetching what a zoom level shows, and no more. */

import { get, post } from "../shell/api.js";
import { throttled } from "../shell/throttle.js";
import { GALAXIES } from "./layout.js";
import { QUOTED_FROM } from "./label-candidates.js";

/** The radius on screen, in pixels, from which a seat is worth fetching. */
const FETCHED_FROM = 7;
const SEATS_AT_ONCE = 250;
const DEEPENED_AT_ONCE = 4;
const DEEP_STARS = 120;

/** A node's latest messages, latest first. @param {string} space @param {string} entity @returns {Promise<Star[]>} */
export async function messagesOf(space, entity) {
  /** @type {EventNode[]} */
  const events = await get("browse", { space, kind: "events", entity, limit: DEEP_STARS });
  return events.map(({ event_id, event_type, at, text, speaker, forwarded_from }) => ({
    id: event_id,
    at,
    text,
    speaker: byline(speaker, forwarded_from) ?? (event_type === "chat" ? null : event_type),
  }));
}

/** Worded as the server words a star's speaker. @param {string} [speaker] @param {string} [author] */
function byline(speaker, author) {
  if (!author) return speaker;
  return speaker ? `${speaker} (forwarded from ${author})` : `Forwarded from ${author}`;
}

/** @param {import("./viewport.js").Viewport} viewport @param {string} space @param {boolean} words */
export function keepDetailed(viewport, space, words) {
  const { model } = viewport;
  /** The seats, and the constellations' olderStars, that are as new as the overview. @type {Set<string>} */
  let fresh = new Set();
  /** @param {Circle} circle @param {number} least */
  const shows = ({ x, y, r }, least) => {
    const [[left, top], radius] = [viewport.view.apply([x, y]), r * viewport.view.k];
    return (
      radius >= least &&
      left > -radius &&
      top > -radius &&
      left < viewport.screen.w + radius &&
      top < viewport.screen.h + radius
    );
  };
  const fetching = throttled(
    async () => {
      const known = fresh;
      const seats = GALAXIES.flatMap((galaxy) => {
        const taken = model.overview?.seats[galaxy] ?? 0;
        return model.layout
          .seats(galaxy, taken)
          .flatMap((each, seat) => (seat < taken && shows(each, FETCHED_FROM) ? `${galaxy}:${seat}` : []));
      })
        .filter((seat) => !known.has(seat))
        .slice(0, SEATS_AT_ONCE);
      if (seats.length) model.add(await post("sky", space, { seats, words }));
      for (const seat of seats) known.add(seat);
      const close = model
        .visibleAt(viewport.time)
        .filter((each) => shows(each, QUOTED_FROM) && !known.has(each.id));
      for (const { id } of close.slice(0, DEEPENED_AT_ONCE)) {
        const messages = await messagesOf(space, id);
        if (known === fresh) model.addOlderStars(id, messages);
        known.add(id);
      }
      viewport.draw();
      if (seats.length === SEATS_AT_ONCE || close.length > DEEPENED_AT_ONCE) fetching.ask();
    },
    () => {},
  ); // The view's own refresh says when the server is away.
  viewport.onRest = fetching.ask;
  return {
    /** @param {Sky} overview */
    renewed(overview) {
      fresh = new Set(overview.constellations.map(({ galaxy, seat }) => `${galaxy}:${seat}`));
      fetching.ask();
    },
    stop: fetching.stop,
  };
}
