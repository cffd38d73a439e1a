// Starts the page: draws the view that the address names, hands it keys, and
// follows a run that is still going.

import { banners, showKeys, topBar } from "./chrome.js";
import { compare } from "./compare.js";
import { fill, h } from "./dom.js";
import { ask, outOfTouch, watchStrip } from "./follow.js";
import { overview } from "./overview.js";
import { notePlace, restorePlace } from "./place.js";
import { player } from "./player.js";
import { currentRoute, linkTo, replaceRoute } from "./route.js";
import { applyTheme } from "./saved.js";

const FOLLOW_MS = 1000;

const root = /** @type {HTMLElement} */ (document.getElementById("root"));
const held = h("p", { class: "held", role: "status", hidden: true }, "There is news of this run. It is shown once you stop zooming or playing.");
let source = document.getElementById("data")?.textContent ?? "";
/** @type {Run} */
let shown = JSON.parse(source);
/** @type {Watched[]} */
let watched = [];
let cutOff = false;
/** @type {View | undefined} */
let currentView;
let viewName = "";
/** Where the reader left the overview. @type {import("./place.js").Place | undefined} */
let left;
/** The overview's address, which holds its filter. */
let home = "#/";

/** @param {string} id @returns {Label} */
const strangerOf = (id) => ({ tone: "warn", text: `This run has no participant "${id}".`, note: "The link may be for another run." });

function draw() {
  const run = cutOff ? outOfTouch(shown) : shown;
  const { view, places, unknown, flags } = currentRoute(run);
  viewName = view === "compare" && places.length === 2 ? "compare" : places.length ? "play" : "";
  currentView?.leave?.();
  if (viewName === "compare") currentView = compare(run, places, flags);
  else currentView = viewName ? player(run, places[0].participant, places[0].step, Number(flags.get("signal"))) : overview(run, flags);
  if (!viewName) home = flags.has("failed") ? "#/?failed" : "#/";
  fill(root, topBar(run, viewName, home), h("main", {}, watchStrip(run, watched, cutOff), banners([...unknown.map(strangerOf), ...(run.banners ?? [])]), currentView.element), held);
  document.title = `${currentView.title} · Observer`;
  currentView.mounted?.();
}

/** The overview comes back as it was left, and a pick from a menu leaves the focus in the menu. */
function navigate() {
  const place = notePlace(root), from = viewName;
  const inMenu = document.activeElement instanceof HTMLSelectElement;
  if (!from) left = place;
  draw();
  const back = !viewName ? left : inMenu && from === viewName ? { ...place, lists: new Map() } : undefined;
  if (!back) scrollTo(0, 0);
  if (!back || !restorePlace(root, back)) root.querySelector("h1")?.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {Element} */ (event.target);
  // A closed menu keeps up and down, which pick from it, and leaves the shortcuts to the page.
  const ownsKey = target.closest(":is(select:open, dialog)") || (/^(Arrow|Home|End)/.test(event.key) && target.closest("[type=range], .zoomed"));
  if (ownsKey || event.ctrlKey || event.metaKey || event.altKey) return;
  /** @type {Record<string, () => void>} */
  const keys = { "?": showKeys, Escape: () => viewName && (location.hash = home), ...currentView?.keys };
  const action = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

/** Whether drawing again would undo something that the reader is in the middle of. */
function engaged() {
  // :is() passes over a selector that the browser does not know.
  return Boolean(root.querySelector(":is(.zoomed, select:open, :active, [aria-label=Pause])"));
}

/** @param {Watched[]} list */
const versionIn = (list) => list.find((run) => run.id === shown.runId)?.version;
/** @param {Watched[]} list */
const looksOf = (list) => JSON.stringify(list.map((run) => [run.id, run.verdict.text, run.current]));

async function follow() {
  const answer = shown.watch ? await ask(shown.watch) : "[]";
  /** @type {Watched[]} */
  const list = answer ? JSON.parse(answer) : watched;
  const latest = shown.follow || versionIn(list) !== versionIn(watched) ? await ask("observer-data.json") : answer && source;
  const news = cutOff !== !latest || (latest && latest !== source) || looksOf(list) !== looksOf(watched);
  const wait = Boolean(news && engaged());
  held.hidden = !wait || Boolean(root.querySelector(":active"));
  if (!wait) {
    const next = list.find((run) => run.current && run.id !== shown.runId);
    // Only a page that the watch itself opened moves on, and not from under someone who reads its steps.
    if (next && latest && location.search === "?follow" && (!viewName || (shown.follow && atNewest()))) return location.replace(`${next.link}?follow`);
    [watched, cutOff] = [list, !latest];
    if (news) update(latest || source);
  }
  if (shown.follow || shown.watch) setTimeout(follow, FOLLOW_MS);
}

function atNewest() {
  const { view, places: [place] } = currentRoute(shown);
  return view === "play" && place?.step === (place?.participant.steps?.length ?? 1) && place.participant;
}

/** Shows newer data. A reader who was at the newest step stays at the newest. @param {string} latest */
function update(latest) {
  const place = notePlace(root), followed = atNewest();
  source = latest;
  shown = JSON.parse(latest);
  if (followed) replaceRoute(linkTo("play", { id: followed.id, step: Number.MAX_SAFE_INTEGER }));
  draw();
  restorePlace(root, place);
}

history.scrollRestoration = "manual";
applyTheme();
draw();
addEventListener("hashchange", navigate);
addEventListener("keydown", press);
if (shown.follow || shown.watch) setTimeout(follow, shown.watch ? 0 : FOLLOW_MS);
