// What a list offers, whatever it is made of, and which option keys have reached.

import { lockedAxes } from './aim.js';
import { nameOf, relatedBy, roleOf, takesText } from './aria.js';
import {
  attr, childrenOf, closest, descendants, displayOf, elements, focused, hold, holds, is, isElement, isInline, isShown, lineage,
  parentOf, readsAs, styleOf, textOf, tidy,
} from './dom.js';
import { memo } from './memo.js';
import { words } from './roles.js';
import { cursor, isTabbable } from './roving.js';
import { isPageLevel } from './rows.js';

const optionRoles = words('option menuitem menuitemradio menuitemcheckbox treeitem');
/** @type {(el: Element) => boolean} */
export const hasOptionRole = (el) => optionRoles.has(roleOf(el));

// What was there before a list was opened is no part of it.
/** @type {WeakSet<Element> | null} */
let beforeOpening = null;
/** @type {() => void} */
export function rememberClosed() {
  beforeOpening = new WeakSet(elements().filter((el) => el.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && !isFolded(el)));
}
/** @type {(el: Element) => boolean} */
const cameWithOpening = (el) => !!beforeOpening && !beforeOpening.has(el);

// isFolded is true within a box of no size, such as a stand-in for screen readers.
/** @type {(el: Element | null) => boolean} */
const isFolded = memo((el) => {
  if (!el || isPageLevel(el) || is(el, ':popover-open, :modal')) return false;
  const { overflow, position } = styleOf(el);
  if (overflow !== 'visible' && !isInline(el) && (el.clientWidth <= 1 || el.clientHeight <= 1)) return true;
  return position !== 'fixed' && isFolded(parentOf(el));
});
/** @type {(el: Element) => boolean} */
const isOffered = (el) => isShown(el) && !isFolded(el);

// isTextRow is true of an innermost block of text, which may be an option without a role.
/** @type {(el: Element) => boolean} */
const isTextRow = (el) => !isInline(el) && !!textOf(el)
  && !childrenOf(el).some((child) => isElement(child) && !isInline(child) && textOf(child));

// ownedBy are the elements that el, or the combobox around it, says are its list.
/** @type {(el: Element) => Element[]} */
const ownedBy = (el) => lineage(el).filter((a) => a === el || roleOf(a) === 'combobox')
  .flatMap((a) => [...a.ariaControlsElements ?? [], ...relatedBy(a, 'aria-controls'), ...relatedBy(a, 'aria-owns')]);

// optionsOf are the choices of a select or a datalist, or those that another list now shows.
/** @type {(el: Element) => (Element & {label?: string})[]} */
export function optionsOf(el) {
  if (el.localName === 'select') return [.../** @type {HTMLSelectElement} */ (el).options].filter((option) => displayOf(option) !== 'none');
  if (is(el, 'input') && el.list) return [...el.list.options];
  /** @type {(scopes: Element[], test: (el: Element) => boolean) => Element[]} */
  const within = (scopes, test) => [...new Set(scopes.flatMap(descendants))].filter((o) => test(o) && isOffered(o));
  const owned = ownedBy(el);
  const declared = within([el, ...owned], hasOptionRole);
  if (declared.length || roleOf(el) === 'listbox') return declared;
  if (owned.length) {
    const popups = owned.filter((list) => list.checkVisibility({ visibilityProperty: true }))
      .flatMap((list) => closest(list, (a) => holds(a, el) || (isOffered(a) && a.clientHeight > 1)) ?? []);
    return within(popups.filter((popup) => !holds(popup, el)), isTextRow);
  }
  const anywhere = within([document.documentElement], (o) => hasOptionRole(o) && !o.closest('select'));
  if (anywhere.some(cameWithOpening)) return anywhere.filter(cameWithOpening);
  const rows = within([document.documentElement], (o) => cameWithOpening(o) && isTextRow(o) && !holds(o, el));
  return rows.length ? rows : anywhere;
}

/** @type {(option: Element & {label?: string}) => string} */
const optionName = (option) => tidy(is(option, 'option') ? option.label || attr(option, 'value') : nameOf(option) || textOf(option));

// optionFit is 1 if wanted is an option's text, 2 if its value, 3 if one of its lines, and otherwise 0.
/** @type {(option: Element, wanted: string) => number} */
function optionFit(option, wanted) {
  /** @type {(text: string) => boolean} */
  const same = (text) => readsAs(text, wanted);
  if (same(optionName(option))) return 1;
  if (!tidy(wanted)) return 0;
  if (same(textOf(option))) return 1;
  if (same(attr(option, 'value'))) return 2;
  return descendants(option).some((part) => isTextRow(part) && same(textOf(part))) ? 3 : 0;
}

/** @type {(options: Element[], wanted: string) => Element[]} */
function bestOptions(options, wanted) {
  const fits = options.map((option) => optionFit(option, wanted));
  const best = [1, 2, 3].find((fit) => fits.includes(fit));
  return options.filter((_, i) => fits[i] === best);
}

// listing says what el offers, and how more of it could be brought into sight.
/** @type {(el: Element, wanted: string) => Listing} */
export function listing(el, wanted) {
  const options = optionsOf(el);
  const matches = bestOptions(options, wanted);
  const focus = focused();
  const [first] = matches.length ? matches : options;
  const scroller = first && el.localName !== 'select' ? lineage(first).slice(1).find((a) => (a === el || !holds(a, el)) && !isPageLevel(a)
    && styleOf(a).overflowY !== 'visible' && a.scrollHeight > a.clientHeight + 1) : undefined;
  /** @type {Listing} */
  const answer = {
    names: options.map(optionName),
    matches: matches.map(hold),
    searchable: !!focus && takesText(focus) && !is(focus, '[readonly], [aria-readonly=true]') && (holds(el, focus) || cameWithOpening(focus)),
  };
  if (!scroller) return answer;
  const [frame, box] = [scroller.getBoundingClientRect(), first.getBoundingClientRect()];
  const middle = (box.top + box.bottom) / 2;
  // A list that moves itself, and not by the browser's scrolling, needs the wheel.
  const beyond = matches.length && lockedAxes(scroller).includes('scrollTop') && (middle < frame.top || middle > frame.bottom);
  return {
    ...answer,
    scroller: {
      handle: hold(scroller),
      above: scroller.scrollTop,
      below: scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop,
      height: scroller.clientHeight,
      toMatch: beyond ? middle - (frame.top + frame.bottom) / 2 : 0,
    },
  };
}

// A list may mark the option that the arrows are on only by its look.
/** @type {WeakMap<Element, string>} */
let looks = new WeakMap();
/** @type {Element | undefined} */
let lookedAt;

/** @type {(option: Element) => string} */
const lookOf = (option) => lineage(option).slice(0, 3).filter((a) => textOf(a) === textOf(option)).map((a) => [
  attr(a, 'class'), attr(a, 'style'), attr(a, 'aria-selected') === 'true' ? 'selected' : '', a.getAttributeNames().filter((name) => name.startsWith('data-')),
]).join();

// singledOut is the option whose look a key has last set apart from the others'.
/** @type {(options: Element[]) => Element | undefined} */
function singledOut(options) {
  const now = new Map(options.map((option) => [option, lookOf(option)]));
  const changed = options.filter((option) => looks.has(option) && looks.get(option) !== now.get(option));
  const arrived = changed.length > 1 ? changed.filter((option) => option !== lookedAt) : changed;
  const marked = arrived.length > 1 ? arrived.filter((option) => lookOf(option).length > (looks.get(option) ?? '').length) : arrived;
  const odd = arrived.filter((option) => options.every((other) => other === option || now.get(other) !== now.get(option)));
  if (changed.length) lookedAt = [marked, odd].find((found) => found.length === 1)?.[0];
  looks = new WeakMap(now);
  return options.find((option) => option === lookedAt);
}

// highlight says where the arrows stand in el's list.
/** @type {(el: Element, wanted: string) => Highlighted} */
export function highlight(el, wanted) {
  const options = optionsOf(el);
  const [match] = bestOptions(options, wanted);
  const at = cursor();
  const told = at && closest(at, (a) => hasOptionRole(a) || options.includes(a));
  const seen = singledOut(options);
  const current = told || seen;
  if (!current) return { key: '', fits: false, back: false };
  return {
    key: `${optionName(current)} ${current.id || current.previousElementSibling?.textContent}`,
    fits: current === match || (!options.includes(current) && (optionFit(current, wanted) === 1 || (!!match && seen === match && !current.id))),
    back: !!match && options.indexOf(match) < options.indexOf(options.includes(current) ? current : seen ?? current),
  };
}

// offerOf names the open combobox that has the focus, if el is one of its options.
/** @type {(el: Element) => {list: Handle, name: string} | null} */
export function offerOf(el) {
  const list = focused();
  if (!list || list.localName === 'select' || !closest(list, (a) => roleOf(a) === 'combobox' && attr(a, 'aria-expanded') === 'true')) return null;
  const option = optionsOf(list).find((o) => holds(o, el));
  return option && !isTabbable(option) ? { list: hold(list), name: optionName(option) } : null;
}
