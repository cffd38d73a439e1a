// Two participants side by side.

import { h } from "./dom.js";
import { createPane } from "./pane.js";
import { parting } from "./parting.js";
import { badge, count, dotted, duration, stepName, tag } from "./parts.js";
import { noSteps, participantMenu } from "./player.js";
import { linkTo, replaceRoute } from "./route.js";

/**
 * One who passed and one who failed, who went the same way for longest, at the step where they
 * part. A session that a limit or a model's error cut short says less than a real failure.
 * @param {Run} run
 */
export function firstComparison(run) {
  const begun = run.participants.filter((p) => p.steps);
  const failed = begun.find((p) => p.missed && !p.cutShort) ?? begun.find((p) => p.missed);
  /** @param {Participant} p @param {Participant} other */
  const alike = (p, other) => parting(p, other)?.alike ?? p.actions;
  const passed = failed && begun.filter((p) => p.reached).sort((a, b) => alike(b, failed) - alike(a, failed))[0];
  const pair = passed ? [passed, failed] : begun.length > 1 ? begun.slice(0, 2) : run.participants.slice(0, 2);
  return linkTo("compare", ...pair.map((p, side) => ({ id: p.id, step: parting(pair[0], pair[1])?.steps[side] ?? 1 })));
}

/** @param {Run} run @param {{participant: Participant, step: number}[]} places two of them @param {URLSearchParams} flags @returns {View} */
export function compare(run, places, flags) {
  const together = h("input", { type: "checkbox", checked: !flags.has("apart"), change: () => (playAlone(active), show()) });
  const moments = places.map(({ participant, step }) => ({ id: participant.id, step }));
  const lengths = places.map(({ participant }) => participant.steps?.length ?? 1);
  const panes = places.map(({ participant }, side) => participant.steps && createPane(run, participant, (step) => go(side, step), { playing: () => playAlone(side) }));
  const parts = parting(places[0].participant, places[1].participant);
  const partNote = h("p", { class: "parting" });
  // The keys drive the longer session, until the reader turns to the other.
  let active = lengths[1] > lengths[0] ? 1 : 0;

  /** @param {Moment[]} pair */
  const address = (pair) => linkTo("compare", ...pair) + (together.checked ? "" : "?apart");

  /** Together, one side's playing moves both. @param {number} side */
  function playAlone(side) {
    if (together.checked) panes[1 - side]?.stop();
  }

  /** Together, both move by as many steps. One that ended first waits at its end. @param {number} side @param {number} step */
  function go(side, step) {
    const by = step - moments[side].step;
    const from = moments.map((m) => m.step);
    moments.forEach((moment, i) => {
      const waits = together.checked && from[i] === lengths[i] && from[i] < from[1 - i];
      if (waits) moment.step = Math.min(from[i], from[1 - i] + by);
      else if (together.checked || i === side) moment.step += by;
    });
    show();
  }

  function show() {
    panes.forEach((pane, side) => {
      pane?.show(moments[side].step);
      moments[side].step = pane?.step() ?? 1;
    });
    const here = moments.every((m, side) => m.step === parts?.steps[side]);
    const acting = places.findIndex((place, side) => parts && place.participant.steps?.[parts.steps[side] - 1]?.number);
    const name = parts && acting >= 0 ? stepName(places[acting].participant, parts.steps[acting]) : "the end";
    partNote.classList.toggle("here", here);
    partNote.replaceChildren(
      here ? `They part here, at ${name}. ${parts?.why}.`
      : parts ? h("a", { href: address(moments.map(({ id }, side) => ({ id, step: parts.steps[side] }))) }, `They part at ${name}`)
      : panes.every(Boolean) ? "They took the same steps." : "");
    replaceRoute(address(moments));
  }

  const sides = places.map(({ participant: p }, side) => {
    const name = side ? "Right" : "Left";
    const choose = (/** @type {string} */ id) => {
      const step = together.checked ? Math.max(...moments.map((m) => m.step)) : moments[side].step;
      location.hash = address(moments.with(side, { id, step }));
    };
    return h("section", { "aria-label": name, focusin: () => (active = side) },
      h("div", { class: "row" }, participantMenu(run, p, `${name} participant`, choose), badge(p.outcome)),
      h("p", { class: "muted" }, dotted(p.persona, p.device, count(p.actions, "step"), p.durationMs && duration(p.durationMs), p.cost), " ", tag(p.mode)),
      panes[side]?.element ?? noSteps());
  });

  return {
    title: `Side by side · ${run.title}`,
    element: h("div", { class: "compare" },
      h("header", { class: "who" }, h("h1", { tabindex: -1 }, "Side by side"), partNote, h("label", {}, together, " Step together")),
      h("div", { class: "halves" }, sides)),
    mounted: show,
    leave: () => panes.forEach((pane) => pane?.stop()),
    get keys() {
      return (panes[active] ?? panes[1 - active])?.keys;
    },
  };
}
