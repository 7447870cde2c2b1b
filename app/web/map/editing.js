/** Putting the memory right from the map: correct, rename, unlink, merge and forget. */

import { command } from "../shell/api.js";
import { h } from "../shell/dom.js";
import { ask, notify } from "../shell/notices.js";
import { clipped, counted, number } from "../shell/words.js";

const QUOTED_CHARACTERS = 200;
const CANNOT_UNDO = "All that was derived from it goes too. This cannot be undone.";

export class Editor {
  /** @param {import("./viewport.js").Viewport} viewport @param {Place} place */
  constructor(viewport, place) {
    this.viewport = viewport;
    this.place = place;
  }

  /** @param {string} label @param {() => Omit<Parameters<typeof ask>[0], "verb">} question */
  #button(label, question) {
    return (
      this.place.writes && h("button", { onclick: () => ask({ verb: label, ...question() }) }, `${label}…`)
    );
  }

  /** @param {string} name @param {object} body @param {string} notice @param {Chosen} [then] */
  async #do(name, body, notice, then) {
    await command(this.place, name, body);
    this.viewport.model.olderStars.clear();
    if (then) this.viewport.choose(then);
    notify(notice);
  }

  /** @param {string} wrong The id of a message or a fact. @param {string} text */
  correct(wrong, text) {
    return this.#button("Correct", () => ({
      title: "What is right?",
      note: `In place of “${clipped(text, QUOTED_CHARACTERS)}”`,
      field: h("input", { required: true }),
      act: (right) => this.#do("correct", { right, wrong }, "Corrected."),
    }));
  }

  /** @param {Figure} figure @param {string} other The id of a message or a node. @param {string} text */
  unlink(figure, other, text) {
    return this.#button("Unlink", () => ({
      title: `Unlink from ${figure.title}?`,
      note: `“${clipped(text, QUOTED_CHARACTERS)}” stays in the memory.`,
      act: () => this.#do("unlink", { node: figure.id, other }, "Unlinked.", { node: figure.id }),
    }));
  }

  /** @param {string[]} ids @param {string} what @param {number} of How many there are in all. */
  forget(ids, what, of = ids.length) {
    const some = counted(ids.length, "message");
    const title = of > ids.length ? `Forget its latest ${some}, of ${number(of)}?` : `Forget ${some}?`;
    return this.#button("Forget", () => ({
      title: of === 1 ? "Forget this message?" : title,
      note: `“${clipped(what, QUOTED_CHARACTERS)}”\n\n${CANNOT_UNDO}`,
      grave: true,
      act: () => this.#do("forget", { event_id: ids }, "Forgotten.", {}),
    }));
  }

  /** @param {Figure} figure */
  rename({ id, title }) {
    return this.#button("Rename", () => ({
      title: "Rename",
      field: h("input", { required: true, value: title }),
      act: (given) => this.#do("rename", { node: id, title: given }, "Renamed."),
    }));
  }

  /** @param {Figure} figure */
  merge({ id, type, title }) {
    const alike = this.viewport.model
      .visibleAt(Infinity)
      .filter((each) => each.type === type && each.id !== id);
    const options = () =>
      d3
        .sort(alike, (each) => each.title.toLowerCase())
        .map((each) => h("option", { value: each.id }, each.title));
    return (
      alike.length > 0 &&
      this.#button("Merge", () => ({
        title: `Merge another into ${title}`,
        note: "Its messages, names and bridges move here.",
        field: h("select", { required: true }, h("option", { value: "" }, "Choose…"), options()),
        act: (other) => this.#do("merge", { node: id, other }, "Merged."),
      }))
    );
  }
}
