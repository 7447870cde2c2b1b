/** Numbers and times, in words. */

let timeZone = "UTC";

/** Show times in the zone that they were read in: the space's, or else UTC. @param {string | null | undefined} name */
export function useZone(name) {
  try {
    timeZone = new Intl.DateTimeFormat("en", { timeZone: name ?? "UTC" }).resolvedOptions().timeZone;
  } catch {
    timeZone = "UTC";
  }
}

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

/** @param {string | number} at @param {Intl.DateTimeFormatOptions} parts */
function written(at, parts) {
  const key = `${timeZone}${Object.keys(parts)}`;
  const format = formats.get(key) ?? new Intl.DateTimeFormat("en-GB", { ...parts, timeZone });
  formats.set(key, format);
  return format.format(new Date(at)).replaceAll(",", "");
}

/** The year is left out while it is this one. @param {string | number} at @returns {Intl.DateTimeFormatOptions} */
function dayParts(at) {
  const thisYear = new Date(at).getFullYear() === new Date().getFullYear();
  return { day: "numeric", month: "short", ...(thisYear ? {} : { year: "numeric" }) };
}

/** @param {string | number} at */
export function day(at) {
  return written(at, dayParts(at));
}

/** @param {string | number} at */
export function weekday(at) {
  return `${written(at, { weekday: "short" })} ${day(at)}`;
}

/** @param {string | number} at */
export function moment(at) {
  const clock = written(at, { hour: "2-digit", minute: "2-digit" });
  return `${weekday(at)}, ${clock}${timeZone === "UTC" ? " UTC" : ""}`;
}

/** Nucleate's own sentences write dates for machines. @param {string} sentence */
export function withDays(sentence) {
  return sentence.replace(/\b\d{4}-\d\d-\d\d\b/g, (date) => {
    const midnight = new Date(date);
    return Number.isNaN(midnight.getTime())
      ? date
      : midnight.toLocaleDateString("en-GB", { ...dayParts(date), timeZone: "UTC" });
  });
}

/** @param {number} value */
export function number(value) {
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 });
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} milliseconds */
export function duration(milliseconds) {
  if (milliseconds < 1000) return `${number(milliseconds)}\u00a0ms`;
  return milliseconds < 120_000
    ? `${number(milliseconds / 1000)}\u00a0s`
    : `${number(milliseconds / 60_000)}\u00a0min`;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1).replaceAll("_", " ");
}

/** @param {string} text @param {number} most */
export function clipped(text, most) {
  const characters = [...text.slice(0, 2 * most + 2)];
  return characters.length > most
    ? `${characters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : text;
}
