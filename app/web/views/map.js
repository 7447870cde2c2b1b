/** The star map, live. */

import { post } from "../shell/api.js";
import { h, icon, redraw } from "../shell/dom.js";
import { attempt } from "../shell/notices.js";
import { capitalized, counted, weekday } from "../shell/words.js";
import { Curator } from "../sky/curating.js";
import { keepDetailed } from "../sky/detail.js";
import { dossierOf, dossierParts } from "../sky/dossier.js";
import { Panel } from "../sky/panel.js";
import { Search } from "../sky/search.js";
import { Stage } from "../sky/stage.js";

const FLASHES_AT_ONCE = 8;

/** @param {HTMLElement} root @param {Place} place @returns {View} */
export function mapView(root, place) {
  const { space } = place;
  const stage = new Stage(root);
  const { atlas } = stage;
  const [panel, curator, detail] = [
    new Panel(stage),
    new Curator(stage, place),
    keepDetailed(stage, space, false),
  ];
  const search = new Search(stage, space, drawPanel);
  const caption = stage.element.appendChild(h("div", { class: "floats caption" }));
  /** @type {import("../sky/dossier.js").Dossier | null} */
  let dossier = null;
  /** Those that the map has yet to fetch. @type {Signal[]} */
  let crystallized = [];
  let news = "";

  function drawPanel() {
    const [figure, star] = [
      atlas.figures.get(stage.chosen.node ?? ""),
      atlas.stars.get(stage.chosen.star ?? ""),
    ];
    if (star) {
      const text = star.text ?? "";
      const buttons = [
        curator.correct(star.id, text),
        figure && curator.unlink(figure, star.id, text),
        curator.forget([star.id], text),
      ];
      panel.draw({ lead: h("div", { class: "buttons" }, buttons) });
    } else {
      panel.draw(
        figure && dossier?.id === figure.id ? dossierParts(figure, dossier, panel, curator) : {},
        search.sheet(),
      );
    }
  }

  async function study() {
    const { node } = stage.chosen;
    const found = node ? await dossierOf(space, node) : null;
    if (node !== stage.chosen.node) return;
    if ((dossier = found)) atlas.deepen(dossier.id, dossier.messages);
    drawPanel();
  }

  stage.onChoose = () => {
    const { node, star, galaxy } = stage.chosen;
    if (!node && !star && !galaxy) search.clear();
    drawPanel();
    if (node && node !== dossier?.id) attempt(study);
  };

  return {
    async refresh() {
      const heard = crystallized.slice(-FLASHES_AT_ONCE);
      crystallized = [];
      /** @type {Sky} */
      const sky = await post("sky", space, {});
      if (atlas.overview && sky.generation !== atlas.overview.generation)
        [dossier, news] = [(search.clear(), null), ""];
      stage.show(sky);
      const wanted = [
        stage.chosen.node,
        stage.chosen.star,
        ...heard.map((signal) => signal.node?.id),
      ].flatMap((id) => id ?? []);
      const holding = wanted.filter((id) => !sky.constellations.some((each) => each.id === id));
      if (holding.length) atlas.add(await post("sky", space, { holding }));
      for (const { node } of heard) {
        if (node) stage.flash(node.id);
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
    close: () => (detail.stop(), stage.close()),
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
