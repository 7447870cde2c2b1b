/** The operations view's headline figures. */

import { h, svg } from "../shell/dom.js";
import { counted, duration, number } from "../shell/words.js";

const RATE_SECONDS = 10;
const BARS = 60;
const BAR_HEIGHT = 30;

/** @param {Vitals} vitals @param {Pipeline | null} pipeline Null if the key is not for every space. */
export function figures({ arrivals, latencies_ms, snapshot_age_seconds: age }, pipeline) {
  const rate = d3.mean(arrivals.slice(-RATE_SECONDS - 1, -1)) ?? 0;
  const [median, slow] = [0.5, 0.95].map((share) => d3.quantile(latencies_ms, share));
  const latency =
    slow === undefined
      ? "No signal yet"
      : `median of ${counted(latencies_ms.length, "signal")} · p95 ${duration(slow)}`;
  const embedded = pipeline?.mode === "embedded";
  const lags = pipeline?.partitions?.map((each) => each.lag);
  const lag = lags && !lags.includes(null) ? d3.sum(lags) : null;
  return [
    figure("Events a second", number(rate), `${number(d3.sum(arrivals))} in the last minute`, bars(arrivals)),
    figure("Produce to signal", median === undefined ? null : duration(median), latency, bars(latencies_ms)),
    pipeline &&
      figure(
        "Lag",
        lag === null ? null : number(lag),
        embedded
          ? "Events are folded as they are published"
          : "records that no worker has folded, in all spaces",
      ),
    pipeline &&
      figure(
        "Outbox",
        pipeline.outbox === null ? null : number(pipeline.outbox),
        embedded ? "Signals are read straight from the store" : "signals and rejects on their way to Kafka",
      ),
    figure(
      "Snapshot age",
      age ? duration(1000 * age) : "Current",
      age === null
        ? "Made afresh when it is read"
        : age
          ? "since the first event that it lacks"
          : "Redis has every folded event",
    ),
  ];
}

/** @param {string} title @param {string | null} value @param {string} note @param {Child} [chart] */
function figure(title, value, note, chart) {
  return h(
    "div",
    { class: "card figure" },
    h("h2", {}, title),
    h("strong", {}, value ?? "–"),
    chart,
    h("small", {}, note),
  );
}

/** The latest, on the right. @param {number[]} values */
function bars(values) {
  const shown = values.slice(-BARS);
  const tallest = Math.max(...shown) || 1;
  const bar = (/** @type {number} */ value, /** @type {number} */ index) => {
    const height = Math.max(1, (BAR_HEIGHT * value) / tallest);
    return svg("rect", {
      x: BARS - shown.length + index,
      y: BAR_HEIGHT - height,
      width: 0.7,
      height,
      class: !value && "none",
    });
  };
  return svg(
    "svg",
    {
      class: "bars",
      viewBox: `0 0 ${BARS} ${BAR_HEIGHT}`,
      preserveAspectRatio: "none",
      "aria-hidden": "true",
    },
    shown.map(bar),
  );
}
