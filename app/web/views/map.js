/** The star map, live. */

import { post } from "../shell/api.js";
import { h, icon, redraw } from "../shell/dom.js";
import { attempt } from "../shell/notices.js";
import { capitalized, counted, weekday } from "../shell/words.js";
import { Editor } from "../map/editing.js";
import { keepDetailed } from "../map/level-of-detail.js";
import { fetchDetails, detailSections } from "../map/node-details.js";
import { Panel } from "../map/panel.js";
import { Search } from "../map/search.js";
import { Viewport } from "../map/viewport.js";

const FLASHES_AT_ONCE = 8;

/** @param {HTMLElement} root @param {Place} place @returns {View} */
export function mapView(root, place) {
  const { space } = place;
  const viewport = new Viewport(root);
  const { model } = viewport;
  const [panel, editor, detail] = [
    new Panel(viewport),
    new Editor(viewport, place),
    keepDetailed(viewport, space, false),
  ];
  const search = new Search(viewport, space, drawPanel);
  const caption = viewport.element.appendChild(h("div", { class: "floats caption" }));
  /** @type {import("../map/node-details.js").NodeDetails | null} */
  let details = null;
  /** Those that the map has yet to fetch. @type {Signal[]} */
  let crystallized = [];
  let news = "";

  function drawPanel() {
    const [figure, star] = [
      model.figures.get(viewport.chosen.node ?? ""),
      model.stars.get(viewport.chosen.star ?? ""),
    ];
    if (star) {
      const text = star.text ?? "";
      const buttons = [
        editor.correct(star.id, text),
        figure && editor.unlink(figure, star.id, text),
        editor.forget([star.id], text),
      ];
      panel.draw({ lead: h("div", { class: "buttons" }, buttons) });
    } else {
      panel.draw(
        figure && details?.id === figure.id ? detailSections(figure, details, panel, editor) : {},
        search.sheet(),
      );
    }
  }

  async function study() {
    const { node } = viewport.chosen;
    const found = node ? await fetchDetails(space, node) : null;
    if (node !== viewport.chosen.node) return;
    if ((details = found)) model.addOlderStars(details.id, details.messages);
    drawPanel();
  }

  viewport.onChoose = () => {
    const { node, star, galaxy } = viewport.chosen;
    if (!node && !star && !galaxy) search.clear();
    drawPanel();
    if (node && node !== details?.id) attempt(study);
  };

  return {
    async refresh() {
      const heard = crystallized.slice(-FLASHES_AT_ONCE);
      crystallized = [];
      /** @type {Sky} */
      const sky = await post("sky", space, {});
      if (model.overview && sky.generation !== model.overview.generation)
        [details, news] = [(search.clear(), null), ""];
      viewport.show(sky);
      const wanted = [
        viewport.chosen.node,
        viewport.chosen.star,
        ...heard.map((signal) => signal.node?.id),
      ].flatMap((id) => id ?? []);
      const holding = wanted.filter((id) => !sky.constellations.some((each) => each.id === id));
      if (holding.length) model.add(await post("sky", space, { holding }));
      for (const { node } of heard) {
        if (node) viewport.flash(node.id);
        news = `${capitalized(node?.type ?? "")} crystallized: ${node?.title}`;
      }
      const totals = [counted(sky.events, "event"), sky.as_of && weekday(sky.as_of)]
        .filter(Boolean)
        .join(" · ");
      redraw(caption, [news, totals], () => [
        news && h("p", { class: "news" }, news),
        h("small", {}, totals),
        legend(),
      ]);
      detail.renewed(sky);
      await Promise.all([search.light(), study()]);
    },
    hear: (signal) => void (signal.type.endsWith(".crystallized") && crystallized.push(signal)),
    close: () => (detail.stop(), viewport.close()),
  };
}

function legend() {
  const closed = icon("disc");
  closed.classList.add("hollow");
  const marks = [
    [icon("disc"), "Subject"],
    [icon("speck"), "Message"],
    [icon("map"), "Open intent"],
    [closed, "Closed"],
  ];
  return h(
    "small",
    { class: "legend" },
    marks.map((mark) => h("span", {}, mark)),
  );
}
