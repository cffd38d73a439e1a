// What got in people's way, and for whom. Each entry leads to its moment.

import { h } from "./dom.js";
import { bullets, checklist, count, dotted, momentLink, participantOf } from "./parts.js";
import { linkTo } from "./route.js";

/** How many obstacles are shown before the rest are asked for, and how many participants of each. */
const LEADING = 6, NAMED = 6;

/** @param {Run} run */
export function obstaclesPanel(run) {
  const items = (run.obstacles ?? []).map((obstacle, i) => obstacleItem(run, obstacle, i));
  const rest = items.splice(LEADING);
  const title = "What got in the way";
  return h("section", { class: "panel found", "aria-label": title },
    h("div", { class: "row" }, h("h2", {}, title), items.length > 1 && run.participants.length > 1 && h("small", {}, "By how many sessions met it")),
    items.length ? h("ol", { class: "obstacles" }, items) : h("p", {}, "No obstacle was recorded."),
    rest.length > 0 && h("details", { "data-key": "more" }, h("summary", {}, `${rest.length} more`), h("ol", { class: "obstacles" }, rest)),
    (run.limits || run.analysis?.unread) && h("small", {}, run.limits, " ", run.analysis?.unread));
}

/** @param {Run} run @param {Obstacle} o @param {number} rank */
function obstacleItem(run, o, rank) {
  const met = o.met ?? [], several = run.participants.length > 1;
  const first = met.find((m) => participantOf(run, m.id)?.missed) ?? met[0];
  const more = [
    o.claims && h("ul", { class: "bullets" }, o.claims.map((claim) =>
      h("li", {}, claim.text, " ", h("small", {}, `(${claim.basis})`), claim.cites?.map((moment) => momentLink(run, moment, "cite"))))),
    o.exposure && h("small", {}, o.exposure),
    o.nextStep && h("p", {}, h("b", {}, "Next: "), o.nextStep),
    o.reproduce && h("pre", { class: "code" }, o.reproduce.join(",\n")),
    met.length > NAMED && h("p", { class: "whom" }, met.map((moment) => momentLink(run, moment))),
  ].filter(Boolean);
  const summary = o.reproduce ? `Steps to reproduce (${o.confirmation})` : o.claims ? "Evidence and next step" : `All ${met.length} sessions`;
  return h("li", { class: o.accepted ? "accepted" : undefined },
    several && h("p", { class: "reach" }, h("b", {}, String(met.length)), h("small", {}, `of ${run.participants.length}`)),
    h("div", {},
      h("h3", {}, first ? h("a", { href: linkTo("play", first) }, o.title) : o.title),
      o.detail && h("p", { class: "detail" }, o.detail),
      checklist(o.corrections),
      h("p", { class: "whom" },
        h("span", { class: "basis", "data-basis": o.basis }, o.basis),
        h("small", {}, dotted(o.kind, o.accepted && "accepted by the lab", several && o.missed && `${o.missed} did not reach the goal`)),
        several && whom(run, met)),
      more.length > 0 && h("details", { "data-key": `${rank} ${o.title}` }, h("summary", {}, summary), h("div", { class: "grounds" }, more))));
}

/** A link for each participant, however many of its sessions met the obstacle. @param {Run} run @param {Moment[]} met */
function whom(run, met) {
  const groups = [...Map.groupBy(met, (m) => participantOf(run, m.id)?.declared ?? m.id)];
  return h("span", { class: "whom" },
    groups.slice(0, NAMED).map(([name, moments]) =>
      h("a", { href: linkTo("play", moments[0]) }, name, moments.length > 1 && ` ×${moments.length}`)),
    groups.length > NAMED && h("small", {}, `and ${count(groups.length - NAMED, "other")}`));
}

/** What the analysis says of the whole run. Its findings are among the obstacles. @param {Analysis} analysis */
export function analysisPanel(analysis) {
  return h("section", { class: "panel", "aria-label": "Analysis" },
    h("h2", {}, "Analysis"),
    h("p", {}, analysis.summary),
    analysis.note && h("small", {}, analysis.note),
    analysis.dismissed && h("h3", {}, "Dismissed by a person"), checklist(analysis.dismissed),
    analysis.limitations && h("details", { "data-key": "limits" }, h("summary", {}, "Limits of this analysis"), bullets(analysis.limitations)));
}
