/** Searching the map: the hits light up, with the paths by which activation reached them. */

import { post } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { attempt } from "../shell/notices.js";
import { rows } from "../shell/parts.js";
import { capitalized, clipped, counted, weekday } from "../shell/words.js";
import { keyOf } from "./model.js";
import { entry } from "./panel.js";

const HITS = 12;
const EVIDENCE_LIT = 2;
/** How much of the map is shown around each hit, in the layout's units. */
const SURROUNDINGS = 1.2;
const [HIT_CHARACTERS, HOP_CHARACTERS] = [200, 32];

export class Search {
  /** @type {{query: string, hits: Hit[]} | null} */ #found = null;
  #input = h("input", {
    type: "search",
    placeholder: "Search this memory",
    "aria-label": "Search this memory",
  });

  /** @param {import("./viewport.js").Viewport} viewport @param {string} space @param {() => void} changed */
  constructor(viewport, space, changed) {
    this.viewport = viewport;
    this.space = space;
    this.changed = changed;
    const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), attempt(() => this.#search()));
    this.form = h("form", { class: "floats search", role: "search", onsubmit }, this.#input);
    this.#input.addEventListener("input", () => this.#input.value || (this.clear(), changed()));
    viewport.element.prepend(this.form);
  }

  clear() {
    this.#input.value = "";
    this.#found = this.viewport.lit = null;
  }

  async #search() {
    const query = this.#input.value.trim();
    if (!query) return;
    this.form.setAttribute("aria-busy", "true");
    try {
      const hits = await post("recall", this.space, { query, k: HITS, mode: "deep" });
      if (query !== this.#input.value.trim()) return;
      this.#found = { query, hits };
      await this.light();
    } finally {
      this.form.removeAttribute("aria-busy");
    }
    this.viewport.chosen = {};
    this.changed();
    const lit = [...(this.viewport.lit?.ids ?? [])].flatMap(
      (id) => this.viewport.model.figures.get(id) ?? [],
    );
    if (lit.length) this.viewport.flyTo(lit.map((figure) => ({ ...figure, r: SURROUNDINGS })));
    else this.viewport.showWhole();
  }

  /** Fetch whatever holds a hit or a hop. A hit that is no constellation lights its evidence. */
  async light() {
    const [found, { model }] = [this.#found, this.viewport];
    if (!found) return;
    const holding = found.hits.flatMap((hit) => [
      hit.id,
      ...hit.evidence.slice(-EVIDENCE_LIT),
      ...hit.path.map((hop) => hop.id),
    ]);
    if (holding.length) model.add(await post("sky", this.space, { holding }));
    if (found !== this.#found) return;
    const placeOf = (/** @type {string} */ id) => model.figures.get(id) ?? model.dot(id);
    const places = found.hits.flatMap(
      (hit) => placeOf(hit.id) ?? hit.evidence.slice(-EVIDENCE_LIT).flatMap((id) => placeOf(id) ?? []),
    );
    const paths = found.hits.map((hit) => hit.path.flatMap((hop) => placeOf(hop.id) ?? []));
    const all = [...places, ...paths.flat()];
    const ids = all.flatMap((each) => ("home" in each ? (each.home?.id ?? []) : each.id));
    const stars = all.flatMap((each) => ("home" in each ? keyOf(each) : []));
    this.viewport.lit = { ids: new Set(ids), stars: new Set(stars), paths };
  }

  /** @returns {import("./panel.js").Sheet | null} */
  sheet() {
    if (!this.#found) return null;
    const { query, hits } = this.#found;
    const items = hits.map((hit) =>
      entry(
        hit.id,
        () => this.#open(hit),
        h("small", {}, `${kindOf(hit)} · ${weekday(hit.at)}`),
        h("span", { class: "said" }, clipped(hit.text, HIT_CHARACTERS)),
        hit.path.length > 1 &&
          h(
            "small",
            { class: "path" },
            `via ${hit.path
              .slice(0, -1)
              .map((hop) => clipped(hop.text, HOP_CHARACTERS))
              .join(" → ")}`,
          ),
      ),
    );
    return {
      kind: counted(hits.length, "hit"),
      title: query,
      body: hits.length ? rows("hits", items, HITS) : h("p", { class: "soft" }, "Nothing fits that."),
    };
  }

  /** @param {Hit} hit */
  #open({ id, type, evidence }) {
    const star = type === "event" ? id : evidence[evidence.length - 1];
    this.viewport.choose(
      this.viewport.model.figures.has(id)
        ? { node: id }
        : { star, node: this.viewport.model.dot(star)?.home?.id },
    );
  }
}

/** @param {Hit} hit */
function kindOf({ type, forwarded_from }) {
  if (forwarded_from) return `Forwarded from ${forwarded_from}`;
  return type === "event" ? "Message" : capitalized(type);
}
