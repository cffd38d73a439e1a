// Asks the server for a run that is still going, and for the other runs of a watch.

import { h } from "./dom.js";
import { badge } from "./parts.js";

/** @param {string} address @returns {Promise<string>} nothing, if the server does not answer */
export function ask(address) {
  return fetch(address).then((reply) => (reply.ok ? reply.text() : "")).catch(() => "");
}

/** @type {Label} */
const OUT_OF_TOUCH = { tone: "warn", text: "Out of touch", note: "The server stopped answering before the run had ended. humanish review says how it did." };

/** @param {Label} label */
const lastSeen = (label) => (label.text === "Running" || label.text === "Waiting" ? OUT_OF_TOUCH : label);

/** Nothing is said to be running once nobody answers for it. @param {Run} run @returns {Run} */
export function outOfTouch(run) {
  if (!run.follow) return run;
  /** @type {Label} */
  const banner = { tone: "warn", text: "The server does not answer.", note: "This is the run as it was last seen." };
  return {
    ...run,
    verdict: lastSeen(run.verdict),
    cost: { ...run.cost, note: "When it was last seen." },
    participants: run.participants.map((p) => ({ ...p, outcome: lastSeen(p.outcome) })),
    banners: [banner, ...(run.banners ?? [])],
  };
}

/**
 * The runs of a watch, so that the last one's pass does not hide another's failure.
 * @param {Run} run @param {Watched[]} watched @param {boolean} cutOff
 */
export function watchStrip(run, watched, cutOff) {
  return watched.some((other) => other.id !== run.runId) && h("nav", { class: "watched", "aria-label": "Runs of this watch" },
    h("small", {}, "Runs of this watch"),
    watched.map((other) => h("a", { href: other.link + (other.current ? "?follow" : ""), "aria-current": other.id === run.runId && "page" },
      other.title, badge(cutOff ? lastSeen(other.verdict) : other.verdict))));
}
