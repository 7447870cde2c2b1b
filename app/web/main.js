/** The shell: who is signed in, which space and view are shown, and keeping that view current. */

import { ApiError, get, storedKey, storeKey, messageOf } from "./shell/api.js";
import { fill, h, icon, redraw } from "./shell/dom.js";
import { signIn, welcome } from "./shell/placeholders.js";
import { throttled } from "./shell/throttle.js";
import { follow } from "./shell/stream.js";
import { themeButton } from "./shell/theme.js";
import { useZone } from "./shell/words.js";
import { decisionsView } from "./views/decisions.js";
import { mapView } from "./views/map.js";
import { nowView } from "./views/now.js";
import { operationsView } from "./views/operations.js";
import { replayView } from "./views/replay.js";

const VIEWS = /** @type {const} */ ([
  ["now", "Now", nowView],
  ["map", "Star map", mapView],
  ["replay", "Replay", replayView],
  ["decisions", "Decisions", decisionsView],
  ["operations", "Operations", operationsView],
]);
const LISTED_SPACES = 500;
const LOOK_AGAIN_MS = 1500;

const [nav, link, signOut, theme, errorBanner, root] = [
  "views",
  "link",
  "sign-out",
  "theme",
  "error-banner",
  "view",
].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const picker = /** @type {HTMLSelectElement} */ (document.getElementById("space"));

/** What must be stopped before another view or space is shown. */
let shown = new AbortController();

function address() {
  const [name, search = ""] = location.hash.slice(1).split("?");
  return { view: VIEWS.find((each) => each[0] === name) ?? VIEWS[0], query: new URLSearchParams(search) };
}

/** @param {string} view @param {string | null} space */
function hashOf(view, space) {
  return `#${view}${space ? `?${new URLSearchParams({ space })}` : ""}`;
}

/** @param {string | null} space */
function drawViews(space) {
  const current = address().view[0];
  redraw(nav, [current, space], () =>
    VIEWS.map(([name, title]) =>
      h(
        "a",
        { href: hashOf(name, space), "data-key": name, "aria-current": name === current && "page" },
        icon(name),
        title,
      ),
    ),
  );
}

/** @param {string | null} space @returns {Promise<SpaceStats[]>} */
async function listSpaces(space) {
  /** @type {SpaceStats[]} */
  const spaces = await get("spaces", { limit: LISTED_SPACES });
  const names = [...new Set([...spaces.map((each) => each.name), ...(space ? [space] : [])])];
  redraw(picker, names, () => names.map((name) => h("option", { value: name }, name)));
  picker.value = space ?? names[0];
  picker.hidden = !names.length;
  return spaces;
}

/** @param {boolean} live */
function showLink(live) {
  link.dataset.live = String(live);
  redraw(link, live, () => (live ? "Live" : "Reconnecting"));
}

/** @param {unknown} error Null when all is well. */
function report(error) {
  const denied = error instanceof ApiError && error.status === 401;
  errorBanner.hidden = !error || denied;
  errorBanner.textContent = error ? `${messageOf(error)} What you see may be out of date. Trying again…` : "";
  if (error instanceof ApiError && error.status === 403) errorBanner.textContent = error.message;
  if (!denied) return;
  shown.abort();
  picker.hidden = signOut.hidden = nav.hidden = link.hidden = true;
  fill(
    root,
    signIn(storedKey() ? "That key is unknown or revoked." : "", (key) => (storeKey(key), open())),
  );
  storeKey(null);
}

/** @param {() => void} stop */
function untilLeft(stop) {
  shown.signal.addEventListener("abort", stop);
}

/** Find the space, and show its view as soon as there is something in it. */
function open() {
  shown.abort();
  const { signal: left } = (shown = new AbortController());
  const { view, query } = address();
  drawViews(query.get("space"));
  let welcomed = false;
  const finding = throttled(
    async () => {
      /** @type {[Grant, SpaceStats[]]} */
      const [grant, spaces] = await Promise.all([get("key"), listSpaces(query.get("space"))]);
      if (left.aborted) return;
      const space = query.get("space") ?? spaces[0]?.name ?? null;
      const stats = spaces.find((each) => each.name === space);
      nav.hidden = link.hidden = false;
      signOut.hidden = !storedKey();
      drawViews(space);
      document.title = [view[1], space, "Nucleate"].filter(Boolean).join(" · ");
      if (stats || view[0] === "operations" || spaces.length === LISTED_SPACES) {
        finding.stop();
        useZone(stats?.timezone);
        const rights = { writes: grant.access === "write", seesAll: grant.spaces === null };
        mount(view[2], { space: space ?? grant.spaces?.[0] ?? "default", query, ...rights });
      } else {
        showLink(true);
        if (!welcomed) fill(root, welcome(space));
        welcomed = true;
      }
    },
    (error) => (error && showLink(false), report(error)),
  );
  const timer = setInterval(finding.ask, LOOK_AGAIN_MS);
  untilLeft(() => (finding.stop(), clearInterval(timer)));
  finding.ask();
}

/** @param {(root: HTMLElement, place: Place) => View} make @param {Omit<Place, "changed">} place */
function mount(make, place) {
  fill(root);
  root.scrollTop = 0;
  report(null);
  const refreshing = throttled(() => view.refresh(), report);
  const view = make(root, { ...place, changed: refreshing.ask });
  const listen = () =>
    follow(place.space, {
      signal: (signal) => (signal.type === "space.erased" ? open() : view.hear?.(signal)),
      changed: refreshing.ask,
      linked: (live, error) => {
        showLink(live);
        if (!live) report(error ?? new ApiError("The server closed the stream.", 0));
      },
    });
  let unfollow = listen();
  // A browser has six connections to a server, and a few hidden tabs would hold them all.
  const onVisibility = () => (unfollow(), document.hidden || (unfollow = listen()));
  document.addEventListener("visibilitychange", onVisibility, { signal: shown.signal });
  const timer = view.everyMs && setInterval(() => document.hidden || refreshing.ask(), view.everyMs);
  untilLeft(() => (unfollow(), refreshing.stop(), clearInterval(timer), view.close?.()));
  refreshing.ask();
}

theme.append(themeButton());
picker.addEventListener("change", () => (location.hash = hashOf(address().view[0], picker.value)));
picker.addEventListener("focus", () => listSpaces(picker.value).catch(report));
signOut.addEventListener("click", () => (storeKey(null), open()));
addEventListener("hashchange", open);
open();
