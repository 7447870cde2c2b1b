/** An intent's density, rising to its threshold. */

import { h, svg } from "../shell/dom.js";
import { day } from "../shell/words.js";

const [WIDTH, HEIGHT, TOP, FLOOR, FIRST, LAST] = [210, 92, 10, 74, 22, 180];
const DECAY_STEPS = 12;

/** @param {Rise[]} rises @param {number} threshold */
export function curve(rises, threshold) {
  const times = rises.map((rise) => Date.parse(rise.at));
  const last = rises[rises.length - 1];
  const span = times[times.length - 1] - times[0];
  const xs = times.map((time) => (span ? FIRST + ((LAST - FIRST) * (time - times[0])) / span : LAST));
  const y = d3.scaleLinear([0, Math.max(threshold, ...rises.map((rise) => rise.after))], [FLOOR, TOP]);
  const points = [`0,${FLOOR}`];
  rises.forEach((rise, index) => {
    const from = rises[index - 1]?.after;
    for (let step = 1; from && step < DECAY_STEPS; step++) {
      const share = step / DECAY_STEPS;
      points.push(
        `${xs[index - 1] + share * (xs[index] - xs[index - 1])},${y(from * (rise.before / from) ** share)}`,
      );
    }
    points.push(`${xs[index]},${y(rise.before)}`, `${xs[index]},${y(rise.after)}`);
  });
  const line = `M${points.join("L")}`;
  const label = `Density rose to ${last.after.toFixed(2)}, and the threshold is ${threshold.toFixed(2)}`;
  return h(
    "figure",
    { class: "curve" },
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      svg("path", { class: "area", d: `${line}V${FLOOR}Z` }),
      svg("path", { class: "threshold", d: `M0,${y(threshold)}H${WIDTH}` }),
      svg("text", { x: 0, y: y(threshold) - 4 }, `threshold ${threshold.toFixed(2)}`),
      svg("path", { class: "line", d: line }),
      rises.map((rise, index) =>
        svg("circle", {
          cx: xs[index],
          cy: y(rise.after),
          r: rise === last ? 4 : 2.5,
          class: rise === last && "fired",
        }),
      ),
      svg("text", { x: LAST + 9, y: y(last.after) + 3.5, class: "value" }, last.after.toFixed(1)),
      span > 0 && svg("text", { x: 0, y: HEIGHT - 3 }, day(times[0])),
      svg("text", { x: LAST + 14, y: HEIGHT - 3, "text-anchor": "end" }, day(last.at)),
    ),
  );
}
