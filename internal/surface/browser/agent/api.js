// What the harness calls. Elements cross over as handles.

import './focus.js';
import { aim, aimThrough, contentBox, displaced, rememberLayout } from './aim.js';
import { controlsOf, offeredControls, responseStatus, showBanner, storeItems, suggestions } from './author.js';
import { keepClipboard } from './clipboard.js';
import { plainTarget } from './controls.js';
import { closedRoots, elementAt, focused, held, hold, holds, isFrame, isShown, queryAll, roots, tidy } from './dom.js';
import { absenceOf, describe, inside, isPresent, isSelector, matching, normalized } from './find.js';
import { identity, settingsOf } from './identify.js';
import { disclose, undisclosed } from './internals.js';
import { caption, sighting, sightingThrough } from './mark.js';
import { markupOf } from './markup.js';
import { forget } from './memo.js';
import { operating } from './operate.js';
import { outline } from './outline.js';
import { checkingPixels } from './pixels.js';
import { read } from './read.js';
import { referent } from './refs.js';
import { words } from './roles.js';
import { refuseOtherSchemes } from './schemes.js';
import { holderOf, noteScroll, scrollBack, spotlight, spotOf } from './spotlight.js';
import { drawsByItself, reading, scene } from './still.js';
import { viewOfPage } from './view.js';
import { changes, clicks, inputAt, isScanDue, nextFrame, sawPointer, scrolls, settle, watch } from './watch.js';

/** @type {<T>(el: Element | null, answer: () => T) => {frame: Handle} | T} */
const frameOr = (el, answer) => (el && isFrame(el) ? { frame: hold(el) } : answer());

const api = {
  // survey lists the visible frames, and says whether closed shadow roots should be looked for.
  /** @type {() => {rescan: boolean, closed: number, frames: Handle[], custom: Handle[]}} */
  survey() {
    roots().forEach(watch);
    return {
      rescan: isScanDue(),
      closed: roots().filter((root) => /** @type {Partial<ShadowRoot>} */ (root).mode === 'closed').length,
      frames: queryAll('iframe, frame').filter(isShown).map(hold),
      custom: undisclosed(),
    };
  },
  disclose,
  /** @type {(root: ShadowRoot) => void} */
  adopt(root) { closedRoots.set(root.host, root); },
  element: held,
  /** @type {(outer: Handle, inner: Handle) => boolean} */
  holds: (outer, inner) => holds(held(outer), held(inner)),
  /** @type {() => boolean} */
  isBlank: () => !document.body?.childNodes.length,

  // read adds the outline, if nextRef is given. Its answer is JSON, which crosses to the harness faster than objects do.
  /** @type {(spoken: boolean, inFull: boolean, nextRef: number) => string} */
  read: (spoken, inFull, nextRef) => JSON.stringify({ ...read(spoken, inFull), ...nextRef ? outline(nextRef, spoken) : {} }),
  nextFrame,
  settle,
  view: viewOfPage,
  /** @type {(handle: Handle, title: string) => Target | null} */
  plainTarget: (handle, title) => plainTarget(held(handle), title),
  controls: controlsOf,
  offered: offeredControls,
  status: responseStatus,
  banner: showBanner,
  store: storeItems,
  /** @type {() => number} */
  activity: () => changes - scrolls + clicks,

  /** @type {(target: Target) => {invalid: true} | {matches: {handle: Handle, rank: number}[]}} */
  find(target) {
    if (target.css && !isSelector(target.css)) return { invalid: true };
    const t = normalized(target);
    const found = t.ref ? /** @type {Element[]} */ ([referent(t.ref)].filter((el) => el && isPresent(el)))
      .map((el) => ({ el, rank: 0 })) : matching(t);
    return { matches: found.map(({ el, rank }) => ({ handle: hold(el), rank })) };
  },
  /** @type {(frame: Handle, t: Target) => Target} */
  inside: (frame, t) => (held(frame) ? inside(/** @type {Element} */ (held(frame)), normalized(t)) : t),
  /** @type {(t: Target) => {near: {target: Target, score: number}[], absence: string}} */
  nearest: (t) => ({ near: document.documentElement ? suggestions(normalized(t)) : [], absence: absenceOf(normalized(t)) }),
  /** @type {(handle: Handle) => Target} */
  describe: (handle) => (held(handle) ? describe(/** @type {Element} */ (held(handle))) : {}),
  /** @type {(handle: Handle, point: Point | null, asPlace: boolean, entered: string[] | null) => Identity | null} */
  identity: (handle, point, asPlace, entered) => identity(held(handle), point, asPlace, entered?.map(tidy)),
  // sinceInput is in milliseconds, or negative if this document has had none.
  /** @type {() => number} */
  sinceInput: () => (inputAt < 0 ? -1 : performance.now() - inputAt),
  /** @type {(frame: Handle, entered: string[] | null) => Target[]} */
  settings: (frame, entered) => (held(frame)
    ? settingsOf(/** @type {Element} */ (held(frame)), queryAll('iframe, frame').filter((f) => f !== held(frame)), entered).settings : []),

  // at and focus answer with an element, or with the frame in which to ask again.
  /** @type {(point: Point) => {handle: Handle, point: Point} | {frame: Handle, point: Point}} */
  at(point) {
    const el = elementAt(point.x, point.y) ?? document.documentElement;
    if (!isFrame(el)) return { handle: hold(el), point };
    const { x, y, scale } = contentBox(el);
    return { frame: hold(el), point: { x: (point.x - x) / scale, y: (point.y - y) / scale } };
  },
  /** @type {() => {frame: Handle} | {handle: Handle | 0}} */
  focus: () => frameOr(focused(), () => ({ handle: focused() ? hold(/** @type {Element} */ (focused())) : 0 })),

  /** @type {(handle: Handle, how: Aiming) => Promise<Aimed>} */
  aim: (handle, how) => aim(held(handle), how),
  /** @type {(frame: Handle, point: Point) => Aimed | Promise<Aimed>} */
  aimThrough: (frame, point) => aimThrough(held(frame), point),
  /** @type {() => Point & {scale: number}} */
  viewport() {
    const v = /** @type {VisualViewport} */ (visualViewport);
    return { x: v.offsetLeft, y: v.offsetTop, scale: v.scale };
  },
  sawPointer,
  rememberLayout,
  displaced,
  scene,
  drawsByItself,
  /** @type {(handle: Handle, offset: Point | null) => ReturnType<typeof sighting>} */
  sighting: (handle, offset) => sighting(held(handle), offset),
  /** @type {(frame: Handle, point: Point) => Point | null} */
  sightingThrough: (frame, point) => sightingThrough(held(frame), point),
  /** @type {(handle: Handle) => Target} */
  caption: (handle) => caption(held(handle)),

  /** @type {(text: string, near: Handle) => Handle | 0} */
  holderOf(text, near) {
    const el = holderOf(text, held(near));
    return el ? hold(el) : 0;
  },
  /** @type {(handle: Handle) => ReturnType<typeof markupOf>} */
  markup: (handle) => markupOf(/** @type {Element} */ (held(handle))),
  /** @type {(handle: Handle) => void} */
  noteScroll: (handle) => noteScroll(held(handle)),
  /** @type {(handle: Handle, text: string, framed: boolean) => void} */
  spotlight: (handle, text, framed) => spotlight(held(handle), text, framed),
  /** @type {(handle: Handle, text: string) => Area | null} */
  spotOf: (handle, text) => spotOf(held(handle), text),
  /** @type {(frame: Handle) => Point & {scale: number}} */
  contentBox: (frame) => contentBox(/** @type {Element} */ (held(frame))),
  scrollBack,

  ...operating,
  ...checkingPixels,
};

if (!globalThis.humanishOnlyReads) {
  keepClipboard();
  refuseOtherSchemes();
}
watch(document);

// These change nothing on the page, nor what is known of it.
const READS = words('survey read view find inside identity plainTarget describe caption scene sighting controls facts at focus seekWords drawsByItself');

/** @type {(method: string, ...args: unknown[]) => unknown} */
globalThis.humanish = (method, ...args) => {
  const call = () => /** @type {(...args: unknown[]) => unknown} */ (api[/** @type {keyof typeof api} */ (method)])(...args);
  if (READS.has(method)) return reading(call);
  forget();
  try {
    return call();
  } finally {
    forget();
  }
};
