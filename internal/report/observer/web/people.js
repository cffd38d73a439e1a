// A card for each participant, with its repeats, their outcomes and their effort.

import { h } from "./dom.js";
import { badge, count, dotted, duration, frameOf, screenOf, tag, thumbnail } from "./parts.js";
import { linkTo } from "./route.js";

/** @type {("clicks" | "keys" | "fields" | "scrolls")[]} */
const INPUTS = ["clicks", "keys", "fields", "scrolls"];

/** @param {Participant} p */
const inputsOf = (p) => INPUTS.reduce((sum, name) => sum + (p.effort?.[name] ?? 0), 0);

/** @param {Run} run @param {boolean} onlyFailed */
export function people(run, onlyFailed) {
  const failed = run.participants.filter((p) => (run.follow ? p.missed : !p.reached));
  const filtered = failed.length > 0 && failed.length < run.participants.length;
  const shown = filtered && onlyFailed ? failed : run.participants;
  const most = Math.max(0, ...run.participants.map(inputsOf));
  /** @param {string} text @param {string} href @param {boolean} current */
  const choice = (text, href, current) => h("a", { href, "aria-current": current && "true" }, text);
  return h("section", { class: "people", "aria-label": "Participants" },
    h("div", { class: "row" },
      h("h2", {}, "Participants"),
      filtered && h("nav", { class: "choices", "aria-label": "Filter" },
        choice(`All ${run.participants.length}`, "#/", !onlyFailed),
        choice(`${failed.length} did not reach the goal`, "#/?failed", onlyFailed)),
      most > 0 && h("ul", { class: "legend", "aria-label": "Effort" }, h("li", { class: "plain" }, "Effort:"), INPUTS.map((name) => h("li", { class: name }, name)))),
    h("div", { class: "cards" }, [...Map.groupBy(shown, (p) => p.declared).values()].map((sessions) => card(run, sessions, most))));
}

/** @param {Participant} p */
const opening = (p) => linkTo("play", { id: p.id, step: p.opening });

/** @param {Run} run @param {Participant[]} sessions of one participant @param {number} most */
function card(run, sessions, most) {
  const p = sessions.find((s) => s.missed) ?? sessions[0];
  const all = run.participants.filter((other) => other.declared === p.declared);
  const repeated = all.length > 1;
  return h("article", { class: repeated ? "card repeated" : "card" },
    shot(run, p),
    h("div", { class: "card-text" },
      h("div", { class: "row" },
        h("h3", {}, h("a", { href: opening(p) }, repeated ? p.declared : p.id)),
        repeated ? p.steps && h("small", {}, `${all.filter((s) => s.reached).length}/${all.length} reached the goal`) : badge(p.outcome)),
      h("p", { class: "muted" }, dotted(p.persona, p.device), " ", tag(p.mode)),
      repeated ? h("ol", { class: "repeats" }, sessions.map((s) => repeat(s, most))) : cardAccount(p, most)));
}

/** @param {Run} run @param {Participant} p */
function shot(run, p) {
  const last = p.steps?.at(-1);
  const frame = frameOf(run, last);
  const screen = screenOf(p, last) || p.screens?.findLast(Boolean); // a full-screen program leaves a blank one
  if (frame) return h("div", { class: p.height && p.width && p.height > p.width ? "shot tall" : "shot" }, thumbnail(frame));
  if (screen) return h("div", { class: "shot" }, h("pre", { class: "screen", "aria-hidden": "true" }, screen.trimEnd().split("\n").slice(-14).join("\n")));
  return (run.frames || run.participants.some((other) => other.screens)) && h("div", { class: "shot blank" }, "No frame");
}

/** @param {Participant} p @param {number} most */
function repeat(p, most) {
  return h("li", {}, h("a", { href: opening(p), title: p.outcome.note },
    h("small", {}, h("span", { class: "unseen" }, p.declared), p.id.slice(p.declared.length + 1)), badge(p.outcome), effortBar(p, most)));
}

/** @param {Participant} p @param {number} most */
function cardAccount(p, most) {
  return [
    (p.outcome.tone !== "good" || !p.message) && p.outcome.note !== p.message && h("p", { class: "ending" }, p.outcome.note),
    p.message && h("blockquote", {}, p.message),
    p.steps && h("p", { class: "numbers" },
      dotted(count(p.actions, "step"), p.durationMs && duration(p.durationMs), p.cost),
      p.errors > 0 && h("span", { class: "bad" }, count(p.errors, "page error")),
      p.friction && h("span", { class: "warn" }, count(p.friction.length, "friction report"))),
    effortBar(p, most),
  ];
}

/** Every bar of a run has one scale. @param {Participant} p @param {number} most */
function effortBar(p, most) {
  const effort = p.effort;
  if (!effort || !most) return undefined;
  const parts = INPUTS.filter((name) => effort[name]);
  const text = `Effort: ${parts.map((name) => count(effort[name], name.slice(0, -1))).join(", ") || "none"}`;
  return h("span", { class: "effort", role: "img", "aria-label": text, title: text },
    h("span", { class: "bar" }, parts.map((name) => h("i", { class: name, style: `width:${(100 * effort[name]) / most}%` }))),
    h("small", {}, String(inputsOf(p))));
}
