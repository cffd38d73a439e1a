// Two participants side by side.

import { h } from "./dom.js";
import { createPane } from "./pane.js";
import { badge, count, dotted, duration, tag } from "./parts.js";
import { noSteps, participantMenu } from "./player.js";
import { linkTo, replaceRoute } from "./route.js";

/** @param {Run} run @param {{participant: Participant, step: number}[]} places two of them @returns {View} */
export function compare(run, places) {
  const together = h("input", { type: "checkbox", checked: true });
  const moments = places.map(({ participant, step }) => ({ id: participant.id, step }));
  const panes = places.map(({ participant }, side) =>
    participant.steps && createPane(run, participant, (step) => go(side, step)));
  // The keys drive the longer session, until the reader turns to the other.
  let active = (places[1].participant.steps?.length ?? 0) > (places[0].participant.steps?.length ?? 0) ? 1 : 0;

  /** @param {number} side @param {number} step */
  function go(side, step) {
    panes.forEach((pane, i) => {
      if (!pane || (i !== side && !together.checked)) return;
      pane.show(step);
      moments[i].step = pane.step();
    });
    replaceRoute(linkTo("compare", ...moments));
  }

  const sides = places.map(({ participant: p }, side) => {
    const name = side ? "Right" : "Left";
    const choose = (/** @type {string} */ id) => (location.hash = linkTo("compare", ...moments.with(side, { id, step: 1 })));
    return h("section", { "aria-label": name, focusin: () => (active = side) },
      h("div", { class: "row" }, participantMenu(run, p, `${name} participant`, choose), badge(p.outcome)),
      h("p", { class: "muted" }, dotted(p.persona, p.device, count(p.actions, "action"), p.durationMs && duration(p.durationMs), p.cost), " ", tag(p.mode)),
      panes[side]?.element ?? noSteps());
  });

  return {
    title: `Side by side · ${run.title}`,
    element: h("div", { class: "compare" },
      h("header", { class: "who" }, h("h1", { tabindex: -1 }, "Side by side"), h("label", {}, together, " Step together")),
      h("div", { class: "halves" }, sides)),
    mounted: () => panes.forEach((pane, side) => pane?.show(moments[side].step)),
    leave: () => panes.forEach((pane) => pane?.stop()),
    get keys() {
      return panes[active]?.keys;
    },
  };
}
