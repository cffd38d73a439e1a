// Whether the page has stood still, so that what was read or pictured of it holds.

import { isShown, queryAll, roots } from './dom.js';
import { forget } from './memo.js';
import { changes, mutations } from './watch.js';

// events counts what can move or reveal a control without changing the document.
let events = 0;
const countEvent = () => { events++; };
const shifts = new PerformanceObserver(countEvent);

// scene is the same at two moments only if the page has stood still between them.
/** @type {() => string} */
export function scene() {
  shifts.observe({ type: 'layout-shift' });
  for (const type of ['keydown', 'pointerdown', 'mousemove', 'focusin', 'toggle', 'resize', 'transitionend', 'animationend', 'input', 'pointerup']) {
    addEventListener(type, countEvent, { capture: true, passive: true }); // again, since document.open drops them
  }
  document.addEventListener('load', countEvent, true); // a picture's does not reach the window
  events += shifts.takeRecords().length;
  const v = /** @type {VisualViewport} */ (visualViewport);
  return [changes, events, v.pageLeft, v.pageTop, v.scale].join();
}

/** @type {() => boolean} */
const isAnimated = () => roots().some((root) => root.getAnimations().some(({ playState }) => playState === 'running'));

// drawsByItself is true of a page whose picture can change while its scene does not.
/** @type {() => boolean} */
export const drawsByItself = () => isAnimated() || queryAll('canvas, video').some(isShown);

// A script can also edit a style sheet, of which nothing tells. So a reading is kept only for these milliseconds.
const KEPT_FOR = 250;
let keptFrom = '', keptAt = -Infinity;

// reading runs a call that changes nothing. Facts, criteria, the outline and the next target
// are read one after another, and share what was worked out for as long as the page stands still.
/** @type {<T>(call: () => T) => T} */
export function reading(call) {
  const now = `${scene()} ${mutations}`;
  if (now !== keptFrom || performance.now() - keptAt > KEPT_FOR || isAnimated()) {
    forget();
    [keptFrom, keptAt] = [now, performance.now()];
  }
  return call();
}
