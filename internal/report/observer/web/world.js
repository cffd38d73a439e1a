// The timeline of a shared world: turns and checkpoints, or overlapping windows.

import { h } from "./dom.js";
import { badge, bullets, duration, panel, participantOf } from "./parts.js";
import { linkTo } from "./route.js";

/** @param {Run} run @param {World} world */
export function worldPanel(run, world) {
  return panel("Shared world",
    h("p", { class: "muted" }, world.title),
    world.turns && h("ol", { class: "turns" }, world.turns.map((entry) => turnEntry(run, entry))),
    world.windows && windowChart(run, world.windows, world.states ?? []),
    world.limits && h("details", { "data-key": "world" }, h("summary", {}, "What this timeline cannot tell"), bullets(world.limits)));
}

/** @param {Run} run @param {string} role */
function outcomeOf(run, role) {
  return participantOf(run, role)?.outcome;
}

/** @param {string} role */
function roleLink(role) {
  return h("a", { href: linkTo("play", { id: role, step: 1 }) }, role);
}

/** @param {Run} run @param {NonNullable<World["turns"]>[number]} entry */
function turnEntry(run, entry) {
  if (!entry.role) return h("li", { class: entry.changed ? "checkpoint changed" : "checkpoint" }, entry.checkpoint);
  const outcome = outcomeOf(run, entry.role);
  return h("li", { class: entry.skipped ? "turn skipped" : "turn" },
    roleLink(entry.role), entry.skipped ? h("small", {}, entry.skipped) : outcome && badge(outcome));
}

/**
 * @param {Run} run
 * @param {NonNullable<World["windows"]>} windows
 * @param {NonNullable<World["states"]>} states
 */
function windowChart(run, windows, states) {
  const end = Math.max(1, ...windows.map((w) => w.to), states.at(-1)?.at ?? 0);
  const share = (/** @type {number} */ ms) => `${(100 * ms) / end}%`;
  const changes = states.filter((state) => state.changed);
  return h("div", { class: "windows" },
    windows.flatMap((w) => [
      roleLink(w.role),
      h("div", { class: "track", role: "img", "aria-label": `Active from ${duration(w.from)} to ${duration(w.to)}` },
        h("i", { class: outcomeOf(run, w.role)?.tone, style: `left:${share(w.from)};width:${share(w.to - w.from)}` })),
    ]),
    states.length > 0 && [
      h("span", { class: "muted" }, "State changes"),
      h("div", { class: "track states", role: "img", "aria-label": `The state changed at: ${changes.map((s) => duration(s.at)).join(", ") || "no time"}` },
        changes.map((state) => h("i", { style: `left:${share(state.at)}`, title: duration(state.at) }))),
    ],
    h("span"),
    h("div", { class: "row muted" }, h("small", {}, "0"), h("small", {}, duration(end))));
}
