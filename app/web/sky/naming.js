/** What deserves a label in a frame, most deserving first. */

import { capitalized, clipped } from "../shell/words.js";
import { CORE, CORE_SEATS } from "./layout.js";
import { heartOf } from "./paint.js";

/** Radii on screen, in pixels, from which a constellation is named, and its messages are quoted. */
const NAMED_FROM = 11;
export const QUOTED_FROM = 130;
const CLOSED_FACTOR = 2.5;
const ALWAYS_NAMED = 14;
const TITLE_CHARACTERS = 28;
const QUOTE_CHARACTERS = 44;

/**
 * @typedef {object} Wish
 * @property {string} key
 * @property {"galaxy" | "core" | "figure" | "quote"} kind
 * @property {string} text
 * @property {Point} point
 * @property {number} gap From the point to the label, in pixels.
 * @property {string} tone Classes.
 * @property {Chosen} opens
 */

/** @param {import("./brush.js").Brush} brush @param {import("./paint.js").Scene} scene @returns {Wish[]} */
export function wishesOf(brush, { atlas, time, chosen, lit, flashes }) {
  const { k } = brush.view;
  const seen = atlas.standing(time).filter((figure) => brush.sees(figure, figure.r * k));
  const favoured = (/** @type {Figure} */ { id }) =>
    id === chosen.node || flashes.has(id) || Boolean(lit?.ids.has(id));
  const ranked = d3.sort(
    seen,
    (figure) => -(1000 * Number(favoured(figure)) + figure.weight + Math.log2(figure.r)),
  );
  const least = (/** @type {Figure} */ { closed_at, closed }) =>
    NAMED_FROM * (closed_at && closed <= time ? CLOSED_FACTOR : 1);
  const named = ranked
    .filter((figure) => figure.seat >= 0)
    .filter((figure, rank) => favoured(figure) || rank < ALWAYS_NAMED || figure.r * k > least(figure));
  const close = ranked.filter(
    (figure) => figure.r * k > QUOTED_FROM && (!chosen.node || figure.id === chosen.node),
  );
  const quoted = [
    ...close.flatMap((figure) => [...figure.sparks].reverse()),
    ...(CORE.r * k > QUOTED_FROM ? atlas.loose : []),
  ];

  /** @param {Figure} figure @returns {Wish} */
  const title = (figure) => {
    const faint = (figure.closed_at && figure.closed <= time) || (lit && !lit.ids.has(figure.id));
    const gap =
      heartOf(figure, figure.r * k) * (figure.type === "intent" ? 2.2 : 1) +
      (figure.id === chosen.node ? 9 : 3);
    const text = clipped(figure.title, TITLE_CHARACTERS);
    return {
      key: figure.id,
      kind: "figure",
      text,
      point: figure,
      gap,
      tone: faint ? "faint" : "",
      opens: { node: figure.id },
    };
  };
  /** @param {Spark} spark @returns {Wish[]} */
  const quote = (spark) => {
    const text = spark.at <= time && atlas.stars.get(spark.id)?.text;
    const [opens, tone] = [
      { node: spark.home?.id, star: spark.id },
      spark.id === chosen.star ? "chosen" : "",
    ];
    return text
      ? [
          {
            key: `${opens.node} ${spark.id}`,
            kind: "quote",
            text: clipped(text, QUOTE_CHARACTERS),
            point: spark,
            gap: 10,
            tone,
            opens,
          },
        ]
      : [];
  };
  /** @type {Wish[]} */
  const galaxies = [...atlas.discs].map(([galaxy, disc]) => ({
    key: galaxy,
    kind: "galaxy",
    text: capitalized(galaxy),
    point: { x: disc.x, y: disc.y + Math.sign(disc.y) * disc.r },
    gap: disc.y < 0 ? -4 : 4,
    tone: galaxy,
    opens: { galaxy },
  }));
  const seated = (/** @type {number} */ seat) => ({ node: seen.find((figure) => figure.seat === seat)?.id });
  const { owner, assistant } = atlas.overview ?? {};
  /** @type {Wish[]} */
  const core = [
    {
      key: "owner",
      kind: "core",
      text: clipped(owner ?? "You", TITLE_CHARACTERS),
      point: CORE,
      gap: Math.min(0.4 * k, 44) + 2,
      tone: "",
      opens: seated(-1),
    },
    {
      key: "assistant",
      kind: "quote",
      text: clipped(assistant ?? "Assistant", TITLE_CHARACTERS),
      point: CORE_SEATS[1],
      gap: 6,
      tone: "",
      opens: seated(-2),
    },
  ];
  const quotes = quoted.flatMap(quote);
  const titles = named.map(title);
  const first = named.filter(favoured).length;
  return [
    ...galaxies,
    core[0],
    ...quotes.filter((each) => each.tone),
    ...titles.slice(0, first),
    core[1],
    ...titles.slice(first),
    ...quotes.filter((each) => !each.tone),
  ];
}
