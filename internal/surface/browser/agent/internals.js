// Custom elements may give the browser a role, a name and states that no script
// can read. The harness fetches those from the accessibility tree.

import { isBackground } from './aria.js';
import { held, hold, isShown, queryAll } from './dom.js';
import { areaOf, distanceFrom, windowSpace } from './seen.js';
import { changes, inputAt } from './watch.js';

/** @type {WeakMap<Element, InnerAria>} */
export const innerAria = new WeakMap();
// One element of each tag is asked about first, since most tags have nothing to tell.
/** @type {Map<string, boolean>} */
export const tagTells = new Map();
const MOST_ASKED = 200;
let askedAt = '';

// undisclosed are the custom elements of which the harness should ask the browser.
/** @type {() => Handle[]} */
export function undisclosed() {
  const custom = queryAll(':defined:not([role], div, span, a, p, li, td, tr, button)').filter((el) => el.localName.includes('-') && tagTells.get(el.localName) !== false);
  const moment = `${changes} ${inputAt} ${custom.length}`;
  if (!custom.length || moment === askedAt) return [];
  const byTag = Map.groupBy(custom.filter((el) => isShown(el) && !isBackground(el)), (el) => el.localName);
  if ([...byTag.keys()].every((tag) => tagTells.has(tag))) askedAt = moment;
  /** @type {(el: Element) => number} */
  const distance = (el) => distanceFrom(windowSpace().now, areaOf(el));
  return [...byTag].flatMap(([tag, all]) => (tagTells.has(tag) ? all : all.slice(0, 1)))
    .sort((a, b) => distance(a) - distance(b)).slice(0, MOST_ASKED).map(hold);
}

// disclose takes the browser's answers, and returns what more there is to ask.
/** @type {(answers: Record<Handle, InnerAria>) => Handle[]} */
export function disclose(answers) {
  for (const [handle, aria] of Object.entries(answers)) {
    const el = held(Number(handle));
    if (!el) continue;
    tagTells.set(el.localName, !!tagTells.get(el.localName) || !!aria.role);
    innerAria.set(el, aria);
  }
  return undisclosed();
}
