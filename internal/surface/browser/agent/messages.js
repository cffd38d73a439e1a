// Toasts and live regions, which may come and go between two observations. The
// harness is told of each at once, since the document may not last either.

import { closest, displayOf, is, lineage, shadowOf } from './dom.js';
import { forget } from './memo.js';
import { FRAME_MARK, render } from './read.js';
import { areaOf, positionOf } from './seen.js';
import { inputAt, isTicking, scriptless } from './watch.js';

export const LIVE = '[role=alert], [role=status], [role=log], output, [aria-live]:not([aria-live=off])';
const CHOICES = '[role=option], [role^=menu], [role=listbox], [role=tooltip], [role=dialog], dialog, input, select, textarea';
const LOOK_EVERY = 80; // milliseconds
const FADE_IN = 1500; // milliseconds after a change within which a message may appear
const LONGEST_STAY = 15_000;
const MOST_BOXES = 50;

/** @type {Set<Element>} */
const changedLately = new Set();
/** @type {Map<Element, Message>} */
const messages = new Map();
/** @type {WeakMap<Element, Set<string>>} */
const linesKnown = new WeakMap();
let lookingAgain = 0;
let listening = false; // the participant has a screen reader
/** @type {(spoken: boolean) => void} */
export const listen = (spoken) => { listening = spoken; };

// noteMessage is given each element that was changed or added.
/** @type {(el: Element) => void} */
export function noteMessage(el) {
  if (changedLately.size < 20 * MOST_BOXES) changedLately.add(el);
  if (!scriptless) lookingAgain ||= setTimeout(lookForMessages, LOOK_EVERY / 2);
}

// floatingBox is the small box above the page that el is part of, if any.
/** @type {(el: Element) => Element | undefined} */
export function floatingBox(el) {
  /** @type {(box: Element) => boolean} */
  const isSmall = (box) => (areaOf(box).right - areaOf(box).left) * (areaOf(box).bottom - areaOf(box).top) < innerWidth * innerHeight / 3;
  const at = lineage(el).findIndex((a) => positionOf(a) === 'fixed');
  const box = lineage(el).slice(0, at + 1).findLast(isSmall);
  return box && !closest(el, (a) => is(a, CHOICES)) && !box.querySelector(CHOICES) ? box : undefined;
}

/** @type {(kind: string, lines: string[]) => void} */
const tellOf = (kind, lines) => { if (lines.length) console.debug(`humanish: ${kind}`, lines.join('\n')); };

// sampleMessages tells of the new lines of each live region. A floating box
// without such a role counts once it has gone by itself, as no menu does.
/** @type {() => void} */
function sampleMessages() {
  const now = performance.now();
  for (const el of changedLately) {
    const region = closest(el, (a) => is(a, LIVE));
    const inner = region || is(el, 'html, body') ? [] : [...el.querySelectorAll(LIVE), ...shadowOf(el)?.querySelectorAll(LIVE) ?? []];
    for (const box of region ? [region] : [...inner, el.isConnected && !inner.length && floatingBox(el)]) {
      if (!box || (!messages.has(box) && messages.size >= MOST_BOXES)) continue;
      messages.set(box, { lines: [], shownAt: 0, ...messages.get(box), changedAt: now, isLive: is(box, LIVE) });
    }
  }
  changedLately.clear();
  for (const [box, message] of messages) {
    const isThere = box.isConnected && box.textContent.length < 4000 && (box.checkVisibility() || displayOf(box) === 'contents');
    const lines = isThere ? render(box, { spoken: listening }).text.split('\n').filter((line) => line && !line.includes(FRAME_MARK)) : [];
    const fresh = isTicking(box) ? [] : lines.filter((line) => !linesKnown.get(box)?.has(line));
    linesKnown.set(box, new Set(lines));
    if (message.isLive) {
      tellOf('live region', fresh);
    } else {
      const gone = message.lines.filter((line) => !lines.includes(line));
      if (inputAt < message.shownAt && !lines.length) tellOf('toast', gone);
      message.lines = [...message.lines.filter((line) => lines.includes(line)), ...fresh];
      if (fresh.length) message.shownAt = now;
    }
    if (!box.isConnected || now - message.changedAt > (message.lines.length ? LONGEST_STAY : FADE_IN)) messages.delete(box);
  }
}

/** @type {() => void} */
function lookForMessages() {
  forget();
  try {
    sampleMessages();
  } finally {
    forget();
    lookingAgain = messages.size ? setTimeout(lookForMessages, LOOK_EVERY) : 0;
  }
}

// markMessagesSeen keeps what is in an observation from being told of after it.
/** @type {() => void} */
export function markMessagesSeen() {
  sampleMessages();
  for (const message of messages.values()) message.lines = [];
}
