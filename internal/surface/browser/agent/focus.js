// What becomes of the focus at each Tab.

import { isBackground, isControl, isDisabled, labelsOf, roleOf, takesText } from './aria.js';
import { attr, closest, descendants, elements, focused, holds, is, isFrame, isShown, lineage, styleOf, textOf } from './dom.js';
import { calledOf, isDialogBox, openDialog, structureOf } from './places.js';
import { isInReach, isTransparent } from './seen.js';
import { onTraced, tellHarness } from './traces.js';

// appearance is how an element and its neighbours are drawn. It is empty while that changes.
/** @type {(el: Element) => string} */
function appearance(el) {
  const near = lineage(el).slice(0, 5);
  const parts = [...near, ...descendants(el).slice(1, 12), ...labelsOf(el).flatMap(descendants), ...[...el.parentElement?.children ?? []].slice(0, 8).flatMap((e) => descendants(e).slice(0, 4))]
    .filter((part) => !closest(part, (a) => isControl(a) && !holds(a, el) && !holds(el, a))); // the next control gets a ring of its own
  if (parts.some((part) => part.getAnimations({ subtree: !near.includes(part) || part === el }).length)) return '';
  return parts.map((part) => [null, '::before', '::after'].map((pseudo) => {
    const s = getComputedStyle(part, pseudo);
    if (isTransparent(part) || (pseudo && s.content === 'none')) return '';
    return [hasRing(s) && s.outline, s.boxShadow, s.border, s.borderBottom, s.borderLeft, s.background, s.color, s.textDecoration, s.fontWeight, s.opacity, s.transform, s.filter, s.fill, s.stroke, s.width];
  })).join();
}
/** @type {(s: CSSStyleDeclaration) => boolean} */
const hasRing = (s) => s.outlineStyle !== 'none' && (s.outlineStyle === 'auto' || parseFloat(s.outlineWidth) > 0) && !/, 0\)$/.test(s.outlineColor);

/** @type {(how: string, place: string, el: Element) => void} */
const tellOfFocus = (how, place, el) => tellHarness({ focus: { how, place, what: calledOf(el), control: true } });

/** @type {{from: Element | null, appearance: string, event: KeyboardEvent} | undefined} */
let tabbing;
/** @type {{el: Element, forced: boolean}[]} */
let tabStops = [];
/** @type {Element | undefined} */
let leftModal;

onTraced('keydown', (/** @type {KeyboardEvent} */ e) => {
  if (!e.isTrusted || e.ctrlKey || e.metaKey || e.altKey) return;
  const from = focused();
  if (e.key === 'Tab') {
    const ringless = from && isControl(from) && !takesText(from) && is(from, ':focus-visible') && (isTransparent(from) || !hasRing(styleOf(from)));
    tabbing = { from, appearance: ringless ? appearance(from) : '', event: e };
    if (from && isControl(from) && !isInReach(from) && !lineage(from).some((a) => a.getAnimations().length) && !labelsOf(from).length) {
      tellOfFocus('off-screen', structureOf(from), from);
    }
    return;
  }
  tabStops = [];
});

onTraced('keyup', (/** @type {KeyboardEvent} */ e) => {
  if (e.key !== 'Tab' || !tabbing) return;
  const { from, event } = tabbing, to = focused(), modal = openDialog();
  if (from && from !== to && tabbing.appearance && from.isConnected && tabbing.appearance === appearance(from)) {
    tellOfFocus('unmarked', `${from.localName} ${attr(from, 'class')}`, from);
  }
  tabbing = undefined;
  // From the end of a document, Tab passes through the browser's own controls.
  if (from) leftModal = holds(modal, from) ? modal : undefined;
  if (modal && modal === leftModal && to && !holds(modal, to) && isControl(to) && !closest(to, isPopup)) {
    tellOfFocus('escapes', structureOf(modal), modal);
  }
  if (!to || isFrame(to) || modal || event.shiftKey) tabStops = [];
  else noteStop(to, event.defaultPrevented || (to === from && !is(to, 'input, video, audio') && !to.localName.includes('-')));
});

/** @type {(el: Element) => boolean} */
const isPopup = (el) => isDialogBox(el) || ['menu', 'listbox'].includes(roleOf(el)) || is(el, ':popover-open');

// noteStop finds a trap: Tab has gone round twice, held there by the page, and left controls out.
/** @type {(el: Element, forced: boolean) => void} */
function noteStop(el, forced) {
  tabStops.push({ el, forced });
  const laps = tabStops.flatMap((stop, i) => (stop.el === el ? [i] : []));
  if (laps.length < 3) return;
  const cycle = tabStops.slice(laps[1] + 1), holder = cycle.find((stop) => stop.forced)?.el;
  tabStops = [];
  if (!holder || closest(el, (a) => isPopup(a) || ['fixed', 'absolute'].includes(styleOf(a).position)) || /\besc(ape)?\b/i.test(textOf(document.body))) return;
  const missed = elements().some((e) => is(e, 'a[href], button') && attr(e, 'tabindex') !== '-1' && isShown(e) && !isDisabled(e) && !isBackground(e) && !cycle.some((stop) => stop.el === e));
  if (missed) tellOfFocus('trapped', structureOf(holder), holder);
}
