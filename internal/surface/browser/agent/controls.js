// The controls of a page, each with where it stands and what state it is in.

import { isBackground, isControl, isDisabled, isField, labelsOf, nameOf, roleOf } from './aria.js';
import {
  attr, closest, descendants, hold, holds, is, isLabel, isShown, lineage, parentOf, queryAll, styleOf, textOf, tidy,
} from './dom.js';
import { everything, isPresent, matching, normalized, whole } from './find.js';
import { fieldFacts, formFoldedIn, isSubmitButton } from './forms.js';
import { memo } from './memo.js';
import { isBehind, isSheet, selectorHint, structureOf, zoneOf } from './places.js';
import { PRESS, reactionsOf, showsOnHover } from './reacts.js';
import { isSeen, positionOf } from './seen.js';
import { styledAs } from './sheets.js';
import { columnAt, listedAt, pageLists } from './tables.js';

const CHOSEN = /(^|[\s_-])(active|selected|current|checked|chosen|on)($|\s)/i;
const PRIMARY = /(^|[\s_-])primary($|\s)/i;
// The controls of a long list are given for the rows at its ends, and for those that were asked for.
const FIRST_ROWS = 40, LAST_ROWS = 5;

/** @type {(el: Element) => boolean} */
function isChosen(el) {
  const parent = parentOf(el);
  if (is(el, '[aria-current]:not([aria-current=false]), [aria-selected=true], [aria-pressed=true], [aria-expanded=true], details[open] > summary') || CHOSEN.test(attr(el, 'class'))) return true;
  return !!parent && parent.childElementCount === 1 && CHOSEN.test(attr(parent, 'class'));
}

// isPointedAt is true if the pointer has opened a control's menu or tip already.
/** @type {(el: Element) => boolean} */
const isPointedAt = (el) => is(el, ':hover') && ([...parentOf(el)?.children ?? []].some((other) => other !== el && positionOf(other) === 'absolute' && isShown(other) && textOf(other)
  && (!isControl(other) || descendants(other).length > 1)) || queryAll('[role=tooltip]').some(isShown));

// standsOut is true of the one control in a group that is styled unlike the rest.
/** @type {(el: Element) => boolean} */
function standsOut(el) {
  /** @type {(e: Element) => string} */
  const styling = (e) => attr(e, 'class') + attr(e, 'style');
  const others = [...parentOf(el)?.children ?? []].slice(0, 12).filter((other) => other !== el && other.localName === el.localName).map(styling);
  return others.length > 1 && others.every((other) => other === others[0] && other !== styling(el));
}

// invitesPress is true of an element without a role that has a listener or a cursor for a click.
/** @type {(el: Element) => boolean} */
export const invitesPress = (el) => !!(reactionsOf(el) & PRESS) && !is(el, 'label, label *, dialog, form, canvas') && !closest(el, isControl) && !isSheet(el)
  && (listedAt(el)?.el === el || !descendants(el).some(isControl));

/** @type {(el: Element, wanted: string[]) => boolean} */
function isInGivenRow(el, wanted) {
  const at = listedAt(el);
  return !at || at.row <= FIRST_ROWS || at.row > pageLists()[at.list - 1].rows.length - LAST_ROWS || wanted.some((text) => textOf(at.el).includes(text));
}

// comesWithHover is true of a part of a row that a style sheet shows under the pointer. That is no effect of any action.
/** @type {(el: Element) => boolean} */
export const comesWithHover = (el) => (styledAs('uncovered').has(el) || styledAs('revealed').has(el)) && !!listedAt(el)?.row && listedAt(el)?.el !== el;

// waitsForHover are the controls that a row hides until the pointer is over it.
/** @type {() => Set<Element>} */
const waitsForHover = memo(() => new Set(matchMedia('(hover)').matches ? pageLists().flatMap(({ rows }) => [...rows.slice(0, FIRST_ROWS), ...rows.slice(FIRST_ROWS).slice(-LAST_ROWS)])
  .flatMap((row) => [...row.querySelectorAll('button, a[href]')].filter((el) => !isShown(el) && lineage(el).some((a) => holds(row, a) && styledAs('uncovered').has(a)))) : []));

// isStandIn is true of the unseen input in which a widget keeps its value.
/** @type {(el: Element) => boolean} */
const isStandIn = (el) => is(el, 'input[aria-hidden=true][tabindex="-1"]:is([type=text], :not([type]))');

/** @type {(wanted: string[]) => Element[]} */
export function offeredElements(wanted) {
  const shown = everything().filter((el) => isInGivenRow(el, wanted) && (isControl(el) || is(el, 'input[type=file]') || invitesPress(el))
    && !is(el, 'option') && !isStandIn(el) && (roleOf(el) !== 'listbox' || is(el, 'select')) && isPresent(el) && (isSeen(el) || showsOnHover(el)));
  return [...shown, ...waitsForHover()];
}

/** @type {(el: Element) => string} */
function hrefOf(el) {
  const href = is(el, 'a[href]') && attr(el, 'href');
  return href && href !== '#' && !href.startsWith('javascript:') ? URL.parse(href, document.baseURI)?.href ?? '' : '';
}

// isDimmedLink is true of a link that has lost its address, and is drawn faint or grey.
/** @type {(el: Element) => boolean} */
const isDimmedLink = (el) => is(el, 'a:not([href], [onclick], [tabindex])') && (Number(styleOf(el).opacity) < 0.7 || styleOf(el).filter.includes('grayscale'));

// wordsOf is a control's name without that of an icon before its text, as in "plus-square Create".
/** @type {(el: Element) => string} */
function wordsOf(el) {
  const icon = !isField(el) && el.querySelector('[role=img][aria-label]');
  return icon && textOf(el) && nameOf(el) === `${attr(icon, 'aria-label')} ${textOf(el)}` ? textOf(el) : nameOf(el);
}

// readsOf is all that a person may read on a control or beside it, other than its name.
/** @type {(el: Element, name: string) => string} */
function readsOf(el, name) {
  const label = closest(el, (a) => a.localName === 'label');
  const texts = [isField(el) ? '' : textOf(el), attr(el, 'title'), el.querySelector('[title]')?.getAttribute('title'), ...labelsOf(el).map(textOf), label && textOf(label)];
  return [...new Set(texts)].filter((text) => text && text !== name && text.length < 300).join('\n');
}

/** @type {(el: Element, forms: Map<Element, number>) => object} */
export function controlFacts(el, forms) {
  const at = listedAt(el), hidden = waitsForHover().has(el);
  const name = hidden ? tidy(attr(el, 'aria-label') || el.textContent || attr(el, 'title')) : wordsOf(el) || (isField(el) ? '' : textOf(el));
  return {
    handle: hold(el), role: roleOf(el), name: name.length < 300 ? name : '', reads: readsOf(el, name), href: hrefOf(el),
    hint: selectorHint(el), place: structureOf(el), zone: zoneOf(el), form: forms.get(el), unfolds: formFoldedIn(el, forms),
    list: at?.list, row: at?.row, column: columnAt(el),
    disabled: isDisabled(el) || (!isField(el) && is(el, '.disabled, .disabled > *')) || isDimmedLink(el), onHover: hidden,
    behind: isBehind(el) || (styleOf(el).pointerEvents === 'none' && styleOf(document.body).pointerEvents === 'none'),
    chosen: isChosen(el), pointedAt: isPointedAt(el), standsOut: !at?.row && standsOut(el), submits: isSubmitButton(el), primary: PRIMARY.test(attr(el, 'class')),
    opens: !isField(el) && is(el, '[aria-expanded=false], [aria-haspopup]:not([aria-haspopup=false], [aria-expanded=true]), details:not([open]) > summary, .dropdown, .dropdown-toggle'),
    wraps: !isControl(el) || is(el, '[draggable=true], [aria-roledescription]') || (!isField(el) && descendants(el).some((inner) => inner !== el && isControl(inner))),
    nameless: isControl(el) && !hidden && !nameOf(el) && roleOf(el) !== 'option' && !is(el, '[type=file]') && !isBackground(el) && !el.querySelector('[title]:not([title=""])')
      && !(attr(el, 'tabindex') === '-1' && styleOf(el).pointerEvents === 'none'),
    field: fieldFacts(el),
  };
}

// controlAround is the control of a view that a pointer or a key at el would use.
/** @type {(el: Element) => Element | undefined} */
export function controlAround(el) {
  const found = closest(el, (a) => isControl(a) || isLabel(a)) ?? closest(el, (a) => !!(reactionsOf(a) & PRESS));
  return found && isLabel(found) ? found.control : found;
}

// plainTarget is a target that a person would write for el, if one fits el alone.
/** @type {(el: Element | null, title: string) => Target | null} */
export function plainTarget(el, title) {
  if (!el) return null;
  const name = whole(nameOf(el)), text = whole(textOf(el));
  const bases = isControl(el) ? [isField(el) && name && { label: name }, name && { role: roleOf(el), name }, !name && { role: roleOf(el) }] : [text && { text }];
  const candidates = bases.flatMap((base) => (base ? [...title && !name.includes(title) && text !== title ? [{ ...base, within: title }] : [], ...name || text ? [base] : []] : []));
  return candidates.find((t) => {
    const found = matching(normalized(t));
    return found.length === 1 && found[0].el === el;
  }) ?? null;
}
