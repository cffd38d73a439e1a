// What changes on the page, and whether the participant caused it.

import { isElement, queryAll, roots } from './dom.js';
import { noteEditing } from './editors.js';
import { MARK, restore } from './fields.js';
import { forget } from './memo.js';
import { noteMessage } from './messages.js';
import { noteListeners } from './reacts.js';

export const scriptless = matchMedia('(scripting: none)').matches;

export let changes = 0;
export let mutations = 0; // those of what ticks too
export let clicks = 0;
export let scrolls = 0;
let changedAt = -Infinity;
export let inputAt = -Infinity;
let handlingInput = false;
let scannedAt = -Infinity;
/** @type {() => number} */
export const sinceChange = () => performance.now() - changedAt;

/** @type {Set<Element>} */
export const scrolled = new Set();
/** @type {Set<Element>} */
export const touched = new Set(); // elements whose attributes changed in answer to input
/** @type {WeakMap<Element, Beat>} */
const rhythms = new WeakMap();

const PROMPTLY = 50; // milliseconds within which a change is taken for an answer to input
/** @type {(text: string) => boolean} */
const isTimeLike = (text) => /\d:\d\d|\bago\b/.test(text);

// noteText keeps track of short texts that change by themselves. A clock shows
// itself by changing again and again with no input between, or by keeping its
// own beat rather than a steady lag behind the input.
/** @type {(el: Element, now: number) => void} */
function noteText(el, now) {
  const last = rhythms.get(el);
  if (el.childElementCount > 8 || el.textContent.length > 120 || last?.text === el.textContent) return;
  const beat = /** @type {Beat} */ ({ at: now, text: el.textContent, lag: now - inputAt, period: last ? now - last.at : NaN });
  beat.run = last && last.at > inputAt ? last.run + 1 : 1;
  const drift = Math.abs(beat.period - (last?.period ?? NaN));
  // Answers to steady input may keep a beat by chance, but only a clock differs in its digits alone.
  const onBeat = beat.text.replace(/\d+/g, '') === last?.text.replace(/\d+/g, '')
    && drift < Math.abs(beat.lag - (last?.lag ?? NaN)) / 4 && drift < beat.period / 10;
  // Soon after input, one such beat may be chance.
  beat.kept = onBeat ? (last?.kept ?? 0) + 1 : 0;
  beat.ticks = !handlingInput && (beat.run > 2 || beat.kept > (beat.lag > 500 || isTimeLike(beat.text) ? 0 : 2) || isTicking(el) || (beat.lag > 1000 && isTimeLike(beat.text)));
  rhythms.set(el, beat);
}

/** @type {(el: Element) => boolean} */
export function isTicking(el) {
  const beat = rhythms.get(el);
  if (!beat?.ticks) return false;
  return performance.now() - beat.at < (isTimeLike(beat.text) ? 120_000 : Math.max(2000, 3 * beat.period));
}

const observer = new MutationObserver((records) => {
  const now = performance.now();
  mutations++;
  for (const { type, target, addedNodes, attributeName } of records) {
    const el = isElement(target) ? target : target.parentElement ?? /** @type {Partial<ShadowRoot>} */ (target).host;
    if (attributeName === MARK) continue;
    if (el && type !== 'attributes' && document.readyState !== 'loading') noteText(el, now);
    if (el && type === 'attributes' && (handlingInput || now - inputAt < PROMPTLY)) touched.add(el);
    if ([...addedNodes].some(isElement)) scannedAt = -Infinity;
    if (el && isTicking(el)) continue;
    for (const node of [el, ...addedNodes]) if (node && isElement(node) && document.readyState !== 'loading') noteMessage(node);
    changes++;
    changedAt = now;
  }
});

let muffled = false;
// muffleScrolls keeps the harness's own scrolling from the page's listeners, and out of the counts here.
/** @type {(on: boolean) => void} */
export const muffleScrolls = (on) => { muffled = on; };

/** @type {(event: Event) => void} */
function onScroll(event) {
  if (muffled) event.stopImmediatePropagation();
  if (muffled || event.type !== 'scroll') return;
  const { target } = event;
  if (target instanceof HTMLInputElement) return; // its long text goes back to the start when the focus leaves
  if (isElement(/** @type {Node} */ (target))) scrolled.add(/** @type {Element} */ (target));
  scrolls++;
  changes++;
  changedAt = performance.now();
}

const RESCAN_AFTER = 1000; // milliseconds: attaching a shadow root is not a mutation
let undefinedElements = 0;

// isScanDue says whether to look for closed shadow roots, and takes it that the caller does.
/** @type {() => boolean} */
export function isScanDue() {
  const awaited = queryAll(':not(:defined)').length; // a custom element gets its root when it is defined
  const due = performance.now() - scannedAt > RESCAN_AFTER || awaited !== undefinedElements;
  undefinedElements = awaited;
  if (due) scannedAt = performance.now();
  return due;
}

let pointerSeen = false;

// sawPointer says whether the pointer has moved here since the last call.
/** @type {() => boolean} */
export function sawPointer() {
  const seen = pointerSeen;
  pointerSeen = false;
  return seen;
}

/** @type {(event: Event) => void} */
function onInput({ type, isTrusted }) {
  if (type === 'click') clicks++;
  if (type === 'mousemove') pointerSeen = true;
  if (type === 'mousemove' || !isTrusted || scriptless) return;
  inputAt = performance.now();
  handlingInput = true;
  scheduler.postTask(() => { handlingInput = false; }, { priority: 'user-blocking' });
}

let dueAt = -Infinity; // when the last timer that input set off will fire
/** @type {Set<number>} */
const pollDelays = new Set(); // those of the timers that the page sets by itself

/** @type {(event: Event) => void} */
function noteTimer(event) {
  const delay = Number(/** @type {CustomEvent} */ (event).detail), now = performance.now();
  event.stopImmediatePropagation();
  if (handlingInput || (now - inputAt < 5 * PROMPTLY && !pollDelays.has(delay))) dueAt = Math.max(dueAt, now + delay);
  else if (pollDelays.size < 100) pollDelays.add(delay);
}

let framesAsked = 0;

/** @type {(event: Event) => void} */
function noteFrame(event) {
  event.stopImmediatePropagation();
  framesAsked++;
}

// watch may be called again and again. It must be, since document.open drops listeners.
/** @type {(root: Root) => void} */
export function watch(root) {
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  for (const type of ['scroll', 'scrollend']) (root === document ? window : root).addEventListener(type, onScroll, { capture: true, passive: true });
  if (root !== document) return;
  for (const type of ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'drop', 'mousemove']) {
    addEventListener(type, onInput, { capture: true, passive: true });
  }
  for (const type of ['keydown', 'beforeinput', 'paste', 'compositionstart']) addEventListener(type, noteEditing, true);
  addEventListener('humanish-reacts', noteListeners, true);
  addEventListener('humanish-timer', noteTimer, true);
  addEventListener('humanish-frame', noteFrame, true);
}

// nextFrame resolves once a frame has been drawn. A frame that is out of sight draws none.
/** @type {() => Promise<void>} */
export function nextFrame() {
  return new Promise((/** @type {(value: void) => void} */ resolve) => {
    if (scriptless) resolve();
    setTimeout(resolve, 100);
    requestAnimationFrame(() => setTimeout(resolve));
  }).then(forget);
}

// isPassing is true of an animation that will soon end and may move or reveal something.
/** @type {(animation: Animation & {transitionProperty?: string}) => boolean} */
export function isPassing(animation) {
  const { endTime, localTime } = animation.effect?.getComputedTiming() ?? {};
  return animation.playState === 'running' && Number(endTime) - Number(localTime) < 1000
    && !/color|shadow|background|outline|filter/.test(animation.transitionProperty ?? '');
}

let restless = false;
// A page that asks for frame after frame may be about to change: libraries open a popup in stages, some frames apart.
const MOST_STILL_FRAMES = 3;

// settle waits for a frame in which nothing changed. A page that was still
// changing when the last wait gave up gets a shorter one. It returns the
// milliseconds until the timers that input set off will have fired.
/** @type {(frames: number) => Promise<number>} */
export async function settle(frames) {
  const end = performance.now() + (restless ? 200 : 1000);
  let busy = !scriptless, still = 0;
  while (busy && (frames > 0 || performance.now() < end)) {
    const before = changes, asked = framesAsked;
    await nextFrame();
    still = changes === before ? still + 1 : 0;
    busy = --frames > 0 || !still || (framesAsked !== asked && still < MOST_STILL_FRAMES)
      || roots().some((root) => root.getAnimations().some(isPassing));
  }
  restless = busy;
  restore();
  return Math.max(0, dueAt - performance.now());
}
