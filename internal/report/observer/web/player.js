// One participant's session, step by step.

import { fill, h } from "./dom.js";
import { createPane } from "./pane.js";
import { badge, bullets, checklist, dotted, factList, panel, participantOf, tag } from "./parts.js";
import { clampStep, linkTo, replaceRoute } from "./route.js";
import { signalCard, signalsAt } from "./signals.js";
import { createFilmstrip, createStepList } from "./steps.js";

/** @param {Run} run @param {Participant} participant @param {number} step @param {number} signal counted from 1 @returns {View} */
export function player(run, participant, step, signal) {
  const title = `${participant.id} · ${run.title}`;
  const heading = h("header", { class: "who" },
    h("div", {},
      h("div", { class: "row" }, h("h1", { tabindex: -1 }, participant.id), badge(participant.outcome), tag(participant.mode)),
      h("p", { class: "muted" }, dotted(participant.persona, participant.device))),
    run.participants.length > 1 &&
      participantMenu(run, participant, "Participant", (id) => (location.hash = linkTo("play", { id, step: participantOf(run, id)?.opening ?? 1 }))));
  if (!participant.steps) {
    return { title, element: h("div", { class: "player" }, heading, noSteps(), account(participant)) };
  }

  const signals = participant.signals ?? [];
  const pane = createPane(run, participant, go, { saved: () => go(pane.step(), chosen) });
  const list = createStepList(run, participant, go);
  const film = participant.steps.some((s) => s.frame) ? createFilmstrip(run, participant, go) : undefined;
  if (film) pane.element.insertBefore(film.element, pane.element.lastChild);
  const card = h("section", { class: "signal-card", "aria-label": "Signal" });
  /** @type {Signal | undefined} */
  let chosen;

  /** @param {number} number @param {Signal} [wanted] */
  function go(number, wanted) {
    const at = clampStep(participant, number), here = signalsAt(participant, at);
    const inMenu = document.activeElement === card.firstChild;
    chosen = here.find((s) => s === wanted) ?? here[0];
    fill(card, chosen && signalCard(run, participant, chosen, (other) => go(at, other))).hidden = !chosen;
    if (inMenu) card.querySelector("select")?.focus();
    pane.show(at, chosen);
    list.show(at);
    film?.show(at);
    replaceRoute(linkTo("play", { id: participant.id, step: at, signal: chosen === here[0] ? 0 : signals.indexOf(chosen) + 1 }));
  }

  function nextSignal() {
    const inOrder = signals.toSorted((a, b) => a.step - b.step);
    const next = (chosen ? inOrder[inOrder.indexOf(chosen) + 1] : inOrder.find((s) => s.step > pane.step())) ?? inOrder[0];
    if (next) go(next.step, next);
  }

  if (signals.length > 1) {
    heading.firstChild?.after(h("button", { type: "button", class: "button", click: nextSignal }, `Next signal (${signals.length})`));
  }
  const element = h("div", { class: "player" },
    heading,
    h("div", { class: pane.visual ? "deck" : "deck plain" }, pane.element, h("div", { class: "rail" }, h("div", {}, card, list.element))),
    account(participant));
  return { title, element, mounted: () => go(step, signals[signal - 1]), leave: pane.stop, keys: { ...pane.keys, n: nextSignal } };
}

export function noSteps() {
  return h("p", { class: "empty" }, "No steps were recorded for this participant.");
}

/**
 * @param {Run} run
 * @param {Participant} chosen
 * @param {string} label
 * @param {(id: string) => void} choose
 */
export function participantMenu(run, chosen, label, choose) {
  const menu = h("select", { "aria-label": label, change: () => choose(menu.value) },
    run.participants.map((p) => h("option", { value: p.id, selected: p === chosen }, p.missed ? `${p.id} (${p.outcome.text.toLowerCase()})` : p.id)));
  return menu;
}

/** How the session ended, and what the participant was given. @param {Participant} p */
function account(p) {
  return h("div", { class: "halves" },
    panel("Outcome",
      h("p", { class: "prose" }, p.outcome.note),
      p.criteria && h("h3", {}, "Hidden criteria"), checklist(p.criteria),
      p.message && h("h3", {}, "Last word"), p.message && h("blockquote", {}, p.message),
      p.friction && h("h3", {}, "Friction reported"), bullets(p.friction),
      p.opinions && h("h3", {}, "How easy it seemed"), bullets(p.opinions)),
    panel("Session",
      factList(p.facts),
      p.assignment && h("h3", {}, "Assignment"), p.assignment && h("p", { class: "prose" }, p.assignment)));
}
