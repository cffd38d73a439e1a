// What answers a pointer without being a control.

import { isControl, isNativeField } from './aria.js';
import { attr, childrenOf, closest, descendants, is, isElement, isLabel, lineage, parentOf, styleOf, textOf } from './dom.js';
import { fillsScreen } from './identify.js';
import { backgroundOf } from './ink.js';
import { forget, memo } from './memo.js';
import { isPageLevel, isWordy } from './rows.js';
import { alphaIn, areaOf, FAINTEST, isInReach, isTransparent, overflowOf, ownOpacity, travelIn, travelOf } from './seen.js';
import { rulesOf, sheetsOf, styledAs } from './sheets.js';

// The kinds of answer, as inpage-listeners.js numbers them.
export const PRESS = 1, DRAG = 2, DROP = 4, HOVERING = 8, WHEEL = 16;

/** @type {WeakMap<EventTarget, number>} */
let listeners = new WeakMap();

/** @type {(event: Event) => void} */
export function noteListeners(event) {
  const [target] = event.composedPath();
  forget();
  if (target === document) listeners = new WeakMap();
  else listeners.set(target, (listeners.get(target) ?? 0) | Number(/** @type {CustomEvent} */ (event).detail));
  event.stopImmediatePropagation();
}

/** @type {(el: Element) => string} */
export const cursorOf = memo((el) => styleOf(el).cursor);

// handlersOf are the kinds of answer for which el itself has a handler.
/** @type {(el: Element) => number} */
export const handlersOf = (el) => (listeners.get(el) ?? 0) | (attr(el, 'onclick') ? PRESS : 0) | (attr(el, 'draggable') === 'true' ? DRAG : 0);

// delegatedBy are the kinds of answer that a list gives for each of its items, through one listener of its own.
/** @type {(list: Element) => number} */
const delegatedBy = memo((list) => {
  if (!(handlersOf(list) & PRESS) || isControl(list)) return 0;
  const items = childrenOf(list).filter(isElement);
  const isList = is(list, 'ul, ol, table, tbody') || (items.length > 1 && cursorOf(list) !== 'pointer'
    && items.every((item) => item.localName === items[0].localName && item.classList[0] === items[0].classList[0]));
  return isList ? PRESS : 0;
});

// reactionsOf adds the kinds that el's cursor and style sheets promise.
/** @type {(el: Element) => number} */
export function reactionsOf(el) {
  const parent = parentOf(el), cursor = cursorOf(el);
  if (!parent || isPageLevel(el) || isLabel(el)) return 0;
  let kinds = handlersOf(el);
  // A listener on most of the page is there for the things in it.
  if (kinds && childrenOf(el).length && fillsScreen(el)) kinds &= DROP | DRAG;
  const list = parent.localName === 'tbody' && !handlersOf(parent) ? parentOf(parent) : parent;
  if (list && el.localName !== 'tbody') kinds |= delegatedBy(list);
  if (cursor !== cursorOf(parent)) {
    if (/^(pointer|zoom-in|zoom-out|crosshair|cell)$/.test(cursor)) kinds |= PRESS;
    if (/^(grab|move|all-scroll|.*-resize)$/.test(cursor)) kinds |= DRAG;
    if (cursor === 'help') kinds |= HOVERING;
  } else if (cursor === 'pointer' && is(el, '[title], [aria-label]') && !isWordy(textOf(el)) && !closest(el, isControl)) {
    kinds |= PRESS; // an icon with a name of its own, in a row that is clickable as a whole
  }
  if (styledAs('pointing').has(el) && !styledAs('pointing').has(parent)) kinds |= PRESS;
  if (styledAs('hovered').has(el)) kinds |= HOVERING;
  return el.localName === 'canvas' && styleOf(el).pointerEvents !== 'none' ? kinds | PRESS : kinds;
}

// showsOnHover is true of something transparent that the pointer will, or may, reveal.
/** @type {(el: Element) => boolean} */
export function showsOnHover(el) {
  if (!isTransparent(el) || !isInReach(el) || !matchMedia('(hover)').matches) return false;
  const isRevealed = lineage(el).every((a) => ownOpacity(a) > FAINTEST || styledAs('revealed').has(a));
  return isRevealed || (styleOf(el).pointerEvents !== 'none'
    && (!!closest(el, (a) => handlersOf(a) & HOVERING && !isPageLevel(a)) || !sheetsOf(document).every(rulesOf)));
}

// scrollingOf lists the ways in which a panel can be scrolled from where it stands.
/** @type {(el: Element) => string[]} */
export function scrollingOf(el) {
  if (overflowOf(el) === 'visible' || !(el instanceof HTMLElement) || isNativeField(el)) return [];
  // A panel that hides its overflow and listens to the wheel scrolls by script.
  const byScript = [el, parentOf(el)].some((box) => box && handlersOf(box) & WHEEL);
  const { top, bottom, left, right } = byScript ? travelOf(el, styleOf(el), () => true) : travelIn(el);
  return Object.entries({ up: top, down: bottom, left, right }).filter(([, pixels]) => pixels > 2).map(([way]) => way);
}

// pictureOf names an icon that has no name by what its file or class is called,
// which stands in for looking at it.
/** @type {(el: Element) => string} */
export function pictureOf(el) {
  const parts = descendants(el).slice(0, 4).filter((part) => areaOf(part).right - areaOf(part).left <= 64 || is(part, 'img'));
  /** @type {(part: Element) => string} */
  const drawingOf = (part) => [styleOf(part).backgroundImage, styleOf(part).content, styleOf(part).maskImage].join().match(/url\("([^"]*)"\)/)?.[1] ?? '';
  const files = parts.map((part) => attr(part, 'src') || attr(part, 'href').match(/^[^#]*#(.+)/)?.[1] || drawingOf(part));
  const icons = parts.filter((part) => is(part, 'svg, i') || drawingOf(part) || getComputedStyle(part, '::before').content !== 'none');
  const names = [
    ...parts.map((part) => attr(part, 'data-icon')),
    ...files.filter((file) => !file.startsWith('data:')).map((file) => file.replace(/\?.*/, '').replace(/.*\//, '').replace(/\.\w+$/, '')),
    ...icons.flatMap((part) => [...part.classList].reverse()),
  ];
  return names.find((name) => /^[a-z]+([-_][a-z]+){0,3}$/.test(name) && name.length > 1) ?? '';
}

// looksOf describes what has neither words nor an icon: its colour, shape, size and place in the window.
/** @type {(el: Element) => string} */
export function looksOf(el) {
  const isShape = el instanceof SVGGeometryElement, { left, top, right, bottom } = areaOf(el);
  const colour = isShape ? styleOf(el).fill : backgroundOf(el);
  const hex = alphaIn(colour) > FAINTEST && colour.match(/^rgba?\((\d+), (\d+), (\d+)/)?.slice(1).map((n) => Number(n).toString(16).padStart(2, '0')).join('');
  const [width, height, x, y] = [right - left, bottom - top, left, top].map(Math.round);
  return [hex && `#${hex}`, isShape && el.localName, `${width}x${height} at ${x},${y}`].filter(Boolean).join(' ');
}
