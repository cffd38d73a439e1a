// Starts the page: draws the view that the address names, hands it keys, and
// follows a run that is still going.

import { banners, showKeys, topBar } from "./chrome.js";
import { compare } from "./compare.js";
import { fill, h } from "./dom.js";
import { overview } from "./overview.js";
import { player } from "./player.js";
import { currentRoute, linkTo, replaceRoute } from "./route.js";
import { applyTheme } from "./saved.js";

const FOLLOW_MS = 1000;

const root = /** @type {HTMLElement} */ (document.getElementById("root"));
let source = document.getElementById("data")?.textContent ?? "";
/** @type {Run} */
let shown = JSON.parse(source);
/** @type {View | undefined} */
let currentView;
let cutOff = false;

function draw() {
  const { view, places } = currentRoute(shown);
  const name = view === "compare" && places.length === 2 ? "compare" : places.length ? "play" : "";
  currentView?.leave?.();
  currentView = name === "compare" ? compare(shown, places) : name ? player(shown, places[0].participant, places[0].step) : overview(shown);
  /** @type {Label[]} */
  const lost = cutOff ? [{ tone: "warn", text: "The server does not answer.", note: "This is the run as it was last seen." }] : [];
  fill(root, topBar(shown, name), h("main", {}, banners([...lost, ...(shown.banners ?? [])]), currentView.element));
  document.title = `${currentView.title} · Observer`;
  currentView.mounted?.();
}

/** Draws again, and gives the focus back to the control that had it. @returns {boolean} whether it could */
function redraw() {
  const identity = (/** @type {Element | null} */ e) => `${e?.tagName} ${e?.getAttribute("aria-label") ?? e?.textContent}`;
  const focused = identity(document.activeElement);
  draw();
  const twin = [...root.querySelectorAll("a, button, input, select, summary")].find((e) => identity(e) === focused);
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  return Boolean(twin);
}

function navigate() {
  const inMenu = document.activeElement instanceof HTMLSelectElement;
  if (!redraw() || !inMenu) root.querySelector("h1")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {Element} */ (event.target);
  const ownsKey = target.closest("dialog, select") || (/^(Arrow|Home|End)/.test(event.key) && target.closest("[type=range], .zoomed"));
  if (ownsKey || event.ctrlKey || event.metaKey || event.altKey) return;
  /** @type {Record<string, () => void>} */
  const keys = { "?": showKeys, Escape: () => (location.hash = "#/"), ...currentView?.keys };
  const action = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

/** Whether drawing again would undo something that the reader is in the middle of. */
function engaged() {
  // :is() passes over a selector that the browser does not know.
  return Boolean(root.querySelector(":is(.zoomed, details[open], select:open, :active, [aria-label=Pause])"));
}

async function follow() {
  const latest = await fetch("observer-data.json").then((reply) => (reply.ok ? reply.text() : "")).catch(() => "");
  if (!engaged() && (cutOff !== !latest || (latest && latest !== source))) {
    cutOff = !latest;
    if (latest) adopt(latest);
    redraw();
  }
  if (shown.follow) setTimeout(follow, FOLLOW_MS);
}

/** Takes newer data. A reader who was at the newest step stays at the newest. @param {string} latest */
function adopt(latest) {
  const { view, places: [place] } = currentRoute(shown);
  source = latest;
  shown = JSON.parse(latest);
  if (view === "play" && place && place.step === (place.participant.steps?.length ?? 1)) {
    replaceRoute(linkTo("play", { id: place.participant.id, step: Number.MAX_SAFE_INTEGER }));
  }
}

applyTheme();
draw();
addEventListener("hashchange", navigate);
addEventListener("keydown", press);
if (shown.follow) setTimeout(follow, FOLLOW_MS);
