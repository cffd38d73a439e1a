// What an action does that no view shows. Nothing happens here unless the
// harness has bound humanishFacts.

import { controlAround } from './controls.js';
import { attr, elementAt, focused, hold, holds, isElement, isText, roots, tidy } from './dom.js';
import { MARK } from './fields.js';
import { forget } from './memo.js';
import { isTime } from './times.js';
import { isTicking, scrolls } from './watch.js';

/** @type {(message: object) => void} */
export const tellHarness = (message) => globalThis.humanishFacts?.(JSON.stringify(message));

/** @type {(type: string, listener: (event: any) => void) => void} */
export function onTraced(type, listener) {
  addEventListener(type, (event) => {
    if (!globalThis.humanishFacts || !document.body) return;
    forget();
    listener(event);
    forget();
  }, { capture: true, passive: true });
}

// What the pointer and the focus do to any control is no effect of using it.
export const PASSING = /focus|hover|ripple|wave|touch|pressed|clicked/i;
export const BOOKKEEPING = /^(class|style|id|tabindex|title|aria-describedby|data-(active|highlighted|headlessui-state))$/;

/** @type {Use | undefined} */
let lastUse;

/** @type {(node: Node, into: Use) => void} */
function noteSaid(node, into) {
  if (++into.looked > 200) return;
  if (!isText(node)) node.childNodes.forEach((child) => noteSaid(child, into));
  else if (node.length < 300 && node.data.trim() && node.parentElement?.checkVisibility({ visibilityProperty: true })) into.said.add(tidy(node.data));
}

/** @type {(records: MutationRecord[]) => void} */
function noteRedraws(records) {
  if (!lastUse) return;
  for (const record of records) {
    const { target, attributeName: name } = record, el = /** @type {Element} */ (isText(target) ? target.parentElement : target);
    if (!name && !isTicking(el) && !isTime(tidy(el?.textContent ?? '').slice(0, 100))) {
      lastUse.redrawn = true;
      for (const node of isText(target) ? [target] : record.addedNodes) noteSaid(node, lastUse);
    } else if (name && lastUse.altered.length < 50 && !PASSING.test(name) && !BOOKKEEPING.test(name) && name !== MARK
      && !lastUse.altered.some((known) => known.target === target && known.attributeName === name)) {
      lastUse.altered.push(record); // a style sheet may hang on any attribute
    }
  }
}

/** @type {MutationObserver | undefined} */
let redraws;

/** @type {(hit: Element | null) => void} */
function beginUse(hit) {
  if (!hit) return;
  const control = controlAround(hit);
  lastUse = { el: control ?? hit, focus: focused(), scrolls, noticed: false, rejected: false, redrawn: false, altered: [], said: new Set(), looked: 0 };
  redraws ??= new MutationObserver(noteRedraws);
  for (const root of roots()) redraws.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
  if (control) tellHarness({ used: hold(control) });
}

onTraced('pointerdown', (/** @type {PointerEvent} */ e) => e.isTrusted && e.button === 0 && beginUse(elementAt(e.clientX, e.clientY)));
onTraced('keydown', (/** @type {KeyboardEvent} */ e) => e.isTrusted && ['Enter', ' ', 'Escape'].includes(e.key) && beginUse(focused()));
onTraced('input', () => {
  const el = focused();
  if (el && el !== lastUse?.el) beginUse(el);
});
onTraced('invalid', () => { if (lastUse) lastUse.rejected = true; });
for (const type of ['copy', 'beforeprint', 'play', 'pause', 'volumechange', 'animationstart', 'humanish-outside', 'humanish-write', 'humanish-read']) {
  onTraced(type, ({ target }) => {
    if (lastUse && (type !== 'animationstart' || !(holds(lastUse.el, target) || holds(target, lastUse.el)))) lastUse.noticed = true;
  });
}

// forgetUse ends the last use, so that its traces are not taken for the next action's.
/** @type {() => void} */
export function forgetUse() { lastUse = undefined; }

/** @type {() => object} */
export function tracesOfUse() {
  if (!lastUse) return {};
  const { el, altered, rejected, redrawn, said } = lastUse, focus = focused();
  const moved = !!focus && focus !== lastUse.focus && el.isConnected && !holds(el, focus) && !holds(focus, el);
  const changed = altered.some(({ target, attributeName, oldValue }) => isElement(target) && target.isConnected && attr(target, attributeName ?? '') !== (oldValue ?? ''));
  const scrolledAway = scrolls !== lastUse.scrolls && attr(el, 'href') !== '#';
  return { noticed: lastUse.noticed || changed || moved || scrolledAway, rejected, redrawn, said: [...said] };
}
