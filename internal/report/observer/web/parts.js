// Small pieces that several views share.

import { h, icon } from "./dom.js";
import { linkTo } from "./route.js";

/** @param {number} n @param {string} noun */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** @param {(string | false | 0 | undefined)[]} parts */
export function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}

/** A tone's sign, so that colour is never the only cue. @param {Tone} tone */
export function sign(tone) {
  return h("span", { class: `sign ${tone}` }, icon(tone));
}

/** @param {Label} label */
export function badge(label) {
  return h("span", { class: `badge ${label.tone}` }, icon(label.tone), label.text);
}

/** Says how a run, a session or a step came about. @param {string | undefined} text */
export function tag(text) {
  return text && h("span", { class: "tag", "data-tag": text }, text);
}

/** @param {string} title @param {(import("./dom.js").Child)[]} children */
export function panel(title, ...children) {
  return h("section", { class: "panel", "aria-label": title }, h("h2", {}, title), children);
}

/** @param {string[] | undefined} items */
export function bullets(items) {
  return items && h("ul", { class: "bullets" }, items.map((item) => h("li", {}, item)));
}

/** @param {Fact[] | undefined} facts */
export function factList(facts) {
  return facts && h("dl", { class: "facts" }, facts.flatMap((f) => [h("dt", {}, f.name), h("dd", {}, f.value)]));
}

/** @param {Label[] | undefined} labels */
export function checklist(labels) {
  return labels && h("ul", { class: "checklist" }, labels.map((label) =>
    h("li", {}, sign(label.tone), h("span", {}, label.text, " ", h("small", {}, label.note)))));
}

/**
 * The address of a step's or a signal's frame, if it has one.
 * @param {Run} run @param {Picture | undefined} picture
 */
export function frameOf(run, picture) {
  return picture?.frame ? run.frames?.[picture.frame - 1] : undefined;
}

/**
 * Lays element over a part of a frame.
 * @param {HTMLElement} element @param {Box} box @param {{width: number, height: number}} frame
 */
export function placeBox(element, box, { width, height }) {
  element.style.cssText = `left:${(100 * box.x) / width}%;top:${(100 * box.y) / height}%;width:${(100 * box.width) / width}%;height:${(100 * box.height) / height}%`;
  return element;
}

/** The steps worth stopping at: all of them, unless only a few have a frame. @param {Participant} p */
export function picturedSteps({ steps = [], signals = [] }) {
  const all = steps.map((_, i) => i + 1);
  const pictured = all.filter((n) => steps[n - 1].frame || signals.some((signal) => signal.step === n));
  return steps.some((step) => step.address && !step.frame) ? pictured : all;
}

/**
 * A terminal's screen at a step, if it has one.
 * @param {Participant} participant @param {Step | undefined} step
 */
export function screenOf(participant, step) {
  return step?.screen ? participant.screens?.[step.screen - 1] : undefined;
}

/** A small picture of a frame, fetched only when it is near the view. @param {string} src */
export function thumbnail(src) {
  return h("img", { loading: "lazy", decoding: "async", alt: "", src });
}

/** @param {Run} run @param {string} id */
export function participantOf(run, id) {
  return run.participants.find((p) => p.id === id);
}

/** Only actions have numbers, which are those of a failure message. @param {Participant | undefined} p @param {number} step */
export function stepName(p, step) {
  const { number, start } = p?.steps?.[step - 1] ?? {};
  return number ? `step ${number}` : start ? "the start" : step < (p?.steps?.length ?? 0) ? "a pause" : "the end";
}

/** @param {Run} run @param {Moment} moment @param {string} [kind] */
export function momentLink(run, moment, kind) {
  return h("a", { class: kind, href: linkTo("play", moment) }, `${moment.id}, ${stepName(participantOf(run, moment.id), moment.step)}`);
}

/** @param {Step} step */
export function hasTrouble(step) {
  return Boolean((step.failure && !step.ours) || step.notes?.some((note) => note.kind === "error" || note.kind === "signal"));
}

const NOTE_NAMES = { said: "Said", thought: "Thought", error: "Page error", signal: "Signal", met: "Met", notice: "Note", output: "Output" };

/** What was said, and what happened, at a step. @param {Step} step */
export function notes(step) {
  /** @param {string} kind @param {string} name @param {string | undefined} text */
  const line = (kind, name, text) => h("p", { class: `note ${kind}` }, h("b", {}, name), " ", h("span", {}, text));
  return [
    step.failure && (step.ours ? line("notice", "The harness could not do this", step.failure) : line("error", "Failed", step.failure)),
    ...(step.notes ?? []).map((note) =>
      line(note.kind, NOTE_NAMES[note.kind], [note.title, note.text].filter(Boolean).join(note.kind === "output" ? "\n" : ": "))),
  ];
}
