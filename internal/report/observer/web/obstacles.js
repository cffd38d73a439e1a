// What got in people's way, and for whom. Each entry leads to its moment.

import { h } from "./dom.js";
import { bullets, checklist, count, dotted, momentLink, participantOf } from "./parts.js";
import { linkTo } from "./route.js";
import { beforeAndAfter, closeUp, signalFacts, signalGrounds } from "./signals.js";

/** How many obstacles are shown before the rest are asked for, and how many participants of each. */
const LEADING = 10, NAMED = 6;

/** @param {Run} run */
export function obstaclesPanel(run) {
  const items = (run.obstacles ?? []).map((obstacle, i) => obstacleItem(run, obstacle, String(i)));
  const rest = items.splice(LEADING);
  const title = "What got in the way";
  return h("section", { class: "panel found", "aria-label": title },
    h("div", { class: "row" }, h("h2", {}, title), items.length > 1 && h("small", {}, "The gravest first")),
    items.length ? h("ol", { class: "obstacles" }, items) : h("p", {}, "No obstacle was recorded."),
    rest.length > 0 && h("details", { "data-key": "more" }, h("summary", {}, `${rest.length} more`), h("ol", { class: "obstacles" }, rest)),
    (run.limits || run.analysis?.unread) && h("small", {}, run.limits, " ", run.analysis?.unread));
}

/** The moment that tells most: one of a session that missed its goal, if there is one. @param {Run} run @param {Obstacle} o */
function exampleOf(run, { met = [], members }) {
  const moment = members ? undefined : met.find((m) => participantOf(run, m.id)?.missed) ?? met[0];
  const p = moment && participantOf(run, moment.id);
  return { moment, p, signal: p?.signals?.[(moment?.signal ?? 0) - 1] };
}

/** @param {Run} run @param {Obstacle} o @param {string} key @returns {HTMLElement} */
function obstacleItem(run, o, key) {
  const met = o.met ?? [], several = run.participants.length > 1;
  const { moment, p, signal } = exampleOf(run, o);
  /** @param {Obstacle[]} list @param {string} kind */
  const inner = (list, kind) => h("ol", { class: `obstacles ${kind}` }, list.map((other, i) => obstacleItem(run, other, `${key}.${i}`)));
  const more = [
    o.claims && h("ul", { class: "bullets" }, o.claims.map((claim) =>
      h("li", {}, claim.text, " ", h("small", {}, `(${claim.basis})`), claim.cites?.map((cited) => momentLink(run, cited, "cite"))))),
    o.exposure && h("small", {}, o.exposure),
    o.nextStep && h("p", {}, h("b", {}, "Next: "), o.nextStep),
    ...(p && signal ? [beforeAndAfter(run, p, signal), ...signalGrounds(run, p, signal)] : []),
    o.members && inner(o.members, "members"),
    !o.members && met.length > NAMED && h("p", { class: "whom" }, met.map((each) => momentLink(run, each))),
  ].filter(Boolean);
  return h("li", { class: o.accepted ? "accepted" : undefined },
    several && h("p", { class: "reach" }, h("b", {}, String(met.length)), h("small", {}, `of ${run.participants.length}`)),
    h("div", {},
      h("div", { class: "account" },
        h("div", {},
          h("h3", {}, moment ? h("a", { href: linkTo("play", moment) }, o.title) : o.title),
          o.detail && h("p", { class: "detail" }, o.detail),
          signal && signalFacts(signal),
          checklist(o.corrections),
          h("p", { class: "whom" },
            h("span", { class: "basis", "data-basis": o.basis }, o.basis),
            h("small", {}, dotted(o.kind, o.accepted && "accepted by the lab", several && o.missed && `${o.missed} did not reach the goal`)),
            several && whom(run, met))),
        p && signal && closeUp(run, p, signal)),
      more.length > 0 && h("details", { "data-key": `${key} ${o.title}` }, h("summary", {}, summaryOf(o, signal)), h("div", { class: "grounds" }, more)),
      o.also && inner(o.also, "also")));
}

/** @param {Obstacle} o @param {Signal | undefined} signal */
function summaryOf(o, signal) {
  const framed = signal?.before || signal?.after;
  if (signal?.script) return `${framed ? "Frames and steps" : "Steps"} to reproduce (${signal.confirmation})`;
  if (signal) return framed ? "Frames and report" : "Report";
  return o.members ? "Each of them" : o.claims ? "Evidence and next step" : `All ${o.met?.length} sessions`;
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
