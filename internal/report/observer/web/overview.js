// The first screen: what came of the run, what got in people's way, and for whom.

import { coveragePanel } from "./coverage.js";
import { h } from "./dom.js";
import { analysisPanel, obstaclesPanel } from "./obstacles.js";
import { bullets, checklist, dotted, duration, factList, momentLink, panel, participantOf, sign, tag } from "./parts.js";
import { people } from "./people.js";
import { savedMoments } from "./saved.js";
import { worldPanel } from "./world.js";

/** @param {Run} run @param {URLSearchParams} flags @returns {View} */
export function overview(run, flags) {
  const side = [coveragePanel(run), funnelPanel(run), momentsPanel(run)].filter(Boolean);
  const element = h("div", { class: "overview" },
    h("header", { class: "intro" },
      h("p", { class: "eyebrow" }, tag(run.mode), dotted(run.labId !== run.title && run.labId, when(run), run.durationMs && duration(run.durationMs))),
      h("h1", { tabindex: -1 }, run.title),
      run.mission && h("p", { class: "mission" }, run.mission)),
    h("section", { class: run.coverage ? "headline explored" : "headline", "aria-label": "Result" },
      h("div", { class: "verdict" },
        h("h2", {}, "Verdict"),
        h("p", { class: "figure" }, sign(run.verdict.tone), run.verdict.text),
        h("small", {}, run.verdict.note, " ", run.found && !run.verdict.note?.includes(run.found) && h("b", { class: "signalled" }, `${run.found} measured.`))),
      outcomes(run),
      run.endings && h("div", { class: "endings" }, checklist(run.endings))),
    h("section", { class: "headline minor", "aria-label": "Evidence and cost" }, figure("Evidence", run.grade), figure("Estimated cost", run.cost)),
    h("div", { class: side.length ? "columns" : "columns whole" }, obstaclesPanel(run), side.length > 0 && h("div", { class: "side" }, side)),
    people(run, flags.has("failed")),
    run.analysis && analysisPanel(run.analysis),
    run.world && worldPanel(run, run.world),
    aboutPanel(run));
  return { title: run.title, element };
}

/** @param {Run} run */
function when(run) {
  const date = new Date(run.createdAt);
  return date.getFullYear() > 1970 && date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} name @param {Label} label */
function figure(name, label) {
  return h("div", {}, h("h2", {}, name), h("p", { class: `figure ${label.tone}` }, label.text), h("small", {}, label.note));
}

const TONE_ORDER = ["good", "warn", "bad", "quiet"];

/** Every session is in the bar, also one that never started. Each outcome has a shade of its own. @param {Run} run */
function outcomes(run) {
  const groups = [...Map.groupBy(run.participants, (p) => p.outcome.text).values()]
    .map((group) => ({ ...group[0].outcome, size: group.length }))
    .sort((a, b) => TONE_ORDER.indexOf(a.tone) - TONE_ORDER.indexOf(b.tone) || b.size - a.size);
  const shades = groups.map((group, i) => `${group.tone} shade-${i - groups.findIndex((other) => other.tone === group.tone)}`);
  return h("div", { class: "outcomes" },
    h("h2", {}, "Outcomes"),
    h("p", { class: "summary" }, h("span", { class: "figure" }, run.share), " ", run.of),
    // Under a count of controls, a bar of sessions would be misread.
    run.coverage?.length !== run.participants.length &&
      h("div", { class: "bar", "aria-hidden": "true" }, groups.map((group, i) => h("i", { class: shades[i], style: `flex:${group.size}` }))),
    h("ul", { class: "legend" }, groups.map((group, i) => h("li", { class: shades[i] }, `${group.size} ${group.text.toLowerCase()}`))));
}

/** @param {Run} run */
function funnelPanel(run) {
  return run.funnel && panel("Task funnel", h("ol", { class: "funnel" }, run.funnel.map((task) =>
    h("li", {},
      h("div", { class: "row" }, h("span", {}, task.goal ?? task.id), h("b", {}, task.observable ? `${task.completed}/${task.sessions}` : "–")),
      task.observable && h("div", { class: "bar", "aria-hidden": "true" },
        h("i", { class: "good", style: `width:${(100 * task.completed) / Math.max(1, task.sessions)}%` })),
      task.note && h("small", {}, task.note)))));
}

/** @param {Run} run */
function momentsPanel(run) {
  const items = savedMoments(run).flatMap((moment) => {
    const step = participantOf(run, moment.id)?.steps?.[moment.step - 1];
    return step ? [h("li", {}, momentLink(run, moment), h("small", {}, step.title))] : [];
  });
  return items.length > 0 && panel("Saved moments", h("ul", { class: "moments" }, items));
}

/** @param {Run} run */
function aboutPanel(run) {
  return panel("About this run",
    h("div", { class: "halves" },
      factList(run.facts),
      run.gaps && h("div", {}, h("h3", {}, "Gaps and warnings"), bullets(run.gaps))),
    run.events && h("details", { "data-key": "events" }, h("summary", {}, `Event log (${run.events.length})`), checklist(run.events)));
}
