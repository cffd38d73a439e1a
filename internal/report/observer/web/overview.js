// The first screen: what came of the run, and of each participant.

import { h } from "./dom.js";
import { findingsPanel } from "./findings.js";
import { badge, bullets, checklist, count, dotted, duration, factList, frameOf, panel, screenOf, sign, tag, thumbnail } from "./parts.js";
import { linkTo } from "./route.js";
import { savedMoments } from "./saved.js";
import { worldPanel } from "./world.js";

/** @param {Run} run @returns {View} */
export function overview(run) {
  const side = [funnelPanel(run), momentsPanel(run)].filter(Boolean);
  const element = h("div", { class: "overview" },
    h("header", { class: "intro" },
      h("p", { class: "eyebrow" }, tag(run.mode), dotted(run.labId !== run.title && run.labId, when(run), run.durationMs && duration(run.durationMs))),
      h("h1", { tabindex: -1 }, run.title),
      run.mission && h("p", { class: "mission" }, run.mission)),
    h("section", { class: "headline", "aria-label": "Result" },
      h("div", { class: "verdict" }, h("h2", {}, "Verdict"), h("p", { class: "figure" }, sign(run.verdict.tone), run.verdict.text), h("small", {}, run.verdict.note)),
      outcomes(run),
      figure("Evidence", run.grade),
      figure("Estimated cost", run.cost)),
    h("div", { class: side.length ? "columns" : undefined },
      h("section", { class: "cards", "aria-label": "Participants" }, run.participants.map((p) => card(run, p))),
      side.length > 0 && h("div", { class: "side" }, side)),
    run.analysis && findingsPanel(run.analysis),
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

/** Every session is in the bar, also one that never started. @param {Run} run */
function outcomes(run) {
  const groups = [...Map.groupBy(run.participants, (p) => p.outcome.text).values()];
  const [, before, share, after] = /^(.*?)(\d+\/\d+) (.*)$/s.exec(run.summary) ?? ["", run.summary];
  return h("div", { class: "outcomes" },
    h("h2", {}, "Outcomes"),
    h("p", { class: "summary" }, before, h("span", { class: "figure" }, share), " ", after),
    h("div", { class: "bar", "aria-hidden": "true" }, groups.map((group) =>
      h("i", { class: group[0].outcome.tone, style: `flex:${group.length}` }))),
    h("ul", { class: "legend" }, groups.map((group) =>
      h("li", { class: group[0].outcome.tone }, `${group.length}/${run.participants.length} ${group[0].outcome.text.toLowerCase()}`))));
}

/** @param {Run} run @param {Participant} p */
function card(run, p) {
  const last = p.steps?.at(-1);
  const frame = frameOf(run, last);
  const screen = screenOf(p, last) || p.screens?.findLast(Boolean); // a full-screen program leaves a blank one
  // A session that ended badly opens at the step that failed last.
  const opening = (p.outcome.tone === "bad" && (p.steps?.findLastIndex((step) => step.failure) ?? -1) + 1) || 1;
  return h("article", { class: "card" },
    frame && h("div", { class: p.height && p.width && p.height > p.width ? "shot tall" : "shot" }, thumbnail(frame)),
    screen && h("div", { class: "shot" }, h("pre", { class: "screen", "aria-hidden": "true" }, screen.trimEnd().split("\n").slice(-14).join("\n"))),
    !frame && !screen && (run.frames || run.participants.some((other) => other.screens)) && h("div", { class: "shot blank" }, "No frame"),
    h("div", { class: "card-text" },
      h("div", { class: "row" }, h("h3", {}, h("a", { href: linkTo("play", { id: p.id, step: opening }) }, p.id)), badge(p.outcome)),
      h("p", { class: "muted" }, dotted(p.persona, p.device), " ", tag(p.mode)),
      (p.outcome.tone !== "good" || !p.message) && p.outcome.note !== p.message && h("p", { class: "ending" }, p.outcome.note),
      p.message && h("blockquote", {}, p.message),
      p.steps && h("p", { class: "numbers" },
        dotted(count(p.actions, "action"), p.durationMs && duration(p.durationMs), p.cost),
        p.errors > 0 && h("span", { class: "bad" }, count(p.errors, "page error")),
        p.friction && h("span", { class: "warn" }, count(p.friction.length, "friction report")))));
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
    const step = run.participants.find((p) => p.id === moment.id)?.steps?.[moment.step - 1];
    return step ? [h("li", {}, h("a", { href: linkTo("play", moment) }, `${moment.id}, step ${moment.step}`), h("small", {}, step.title))] : [];
  });
  return items.length > 0 && panel("Saved moments", h("ul", { class: "moments" }, items));
}

/** @param {Run} run */
function aboutPanel(run) {
  return panel("About this run",
    h("div", { class: "halves" },
      factList(run.facts),
      run.gaps && h("div", {}, h("h3", {}, "Gaps and warnings"), bullets(run.gaps))),
    run.events && h("details", {}, h("summary", {}, `Event log (${run.events.length})`), checklist(run.events)));
}
