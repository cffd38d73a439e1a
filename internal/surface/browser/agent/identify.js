// From an element to the targets that would find it again in another run.

import { isControl, nameOf, roleOf, takesText, valueOf } from './aria.js';
import { ACTION, isCell, sortOf } from './columns.js';
import { attr, childrenOf, closest, hold, holds, is, isDropdown, isLabel, isText, parentOf, queryAll, styleOf, textOf } from './dom.js';
import { isPicked } from './fields.js';
import { fitting, isPresent, isSelector, matching, textFit, whole } from './find.js';
import { compared, isDay, keyOf, keysOf, lineKeysOf, loneRowOf, peersOf, rowOf } from './keys.js';
import { landmarkRoles, namedByContent } from './roles.js';
import {
  byProminence, HEADING, inRow, isPageLevel, isVolatile, JOINT, phrasesOf, PICTURE, saying, scopesOf, sectionsOf, standsInRow,
  titlesOf,
} from './rows.js';
import { timeless, timePatterns } from './times.js';

/** @type {(el: Element) => boolean} */
const isSurface = (el) => is(el, 'canvas, video, img[usemap], svg');
/** @type {(el: Element) => boolean} */
export const pointsAt = (el) => styleOf(el).cursor === 'pointer' || is(el, '[onclick], [draggable=true]');

// subjectOf is what a person means by pointing at el: the control that it is
// part of, or else its text. It is null for blank space.
/** @type {(el: Element) => Element | null} */
export function subjectOf(el) {
  const control = closest(el, (a) => isControl(a) || isLabel(a));
  if (control) return isLabel(control) && isPresent(control.control) ? control.control : control;
  el = closest(el, (a) => a.localName === 'svg') ?? el;
  const title = !isSurface(el) && titleOfClickableRow(el);
  if (title) return title;
  if (isSurface(el) || roleOf(el) === 'img' || childrenOf(el).some((node) => isText(node) && node.data.trim())) return el;
  if (!closest(el, pointsAt)) return childrenOf(el).length || isPageLevel(el) || fillsScreen(el) ? null : el;
  return phrasesOf(el).filter((p) => !closest(p.el, isControl)).sort(byProminence)[0]?.el ?? el;
}

// titleOfClickableRow is the text that names el's row, if a click anywhere on
// that row does the same. What was under the pointer may be a status.
/** @type {(el: Element) => Element | undefined} */
function titleOfClickableRow(el) {
  const row = closest(el, (a) => is(a, '[onclick], [draggable=true]') || (pointsAt(a) && !pointsAt(parentOf(a) ?? a)));
  if (!row || rowOf(row, []) !== row) return undefined;
  const { key: [key] } = keyOf(compared(row).filter(({ phrase }) => phrase.kind !== PICTURE && !closest(phrase.el, isControl)), []);
  // A text that reads as an action, or that every row has, may have a listener of its own.
  const text = textOf(el);
  const acts = !text || ACTION.test(text) || (text.length < 20 && peersOf(row).length > 1 && peersOf(row).every((peer) => saying(peer, text).length));
  return acts && el !== row && !isCell(el) ? undefined : key?.phrase.el;
}

/** @type {(el: Element) => boolean} */
export function fillsScreen(el) {
  const { width, height } = el.getBoundingClientRect();
  return width * height > 0.8 * innerWidth * innerHeight;
}

// selectorsOf go from the attribute least likely to change to the likeliest.
/** @type {(el: Element) => string[]} */
export function selectorsOf(el) {
  const tag = CSS.escape(el.localName);
  /** @type {(name: string) => string[]} */
  const having = (name) => (whole(attr(el, name)) ? [`${tag}[${name}=${JSON.stringify(attr(el, name))}]`] : []);
  const classes = [...el.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`).join('');
  return [
    ...['data-testid', 'aria-label', 'title', 'name', 'href'].flatMap(having),
    ...(is(el, '[type=radio], [type=checkbox], button') ? having('value') : []),
    ...(isSurface(el) ? [tag] : []), tag + classes, ...having('id'),
  ].filter((css) => isSelector(css) && is(el, css));
}

// basesOf describe el itself, without its surroundings.
/** @type {(el: Element, asPlace?: boolean) => Target[]} */
function basesOf(el, asPlace) {
  const role = roleOf(el);
  const name = nameOf(el);
  /** @type {(text: string) => string[]} */
  const forms = (text) => [...new Set([timeless(text, el), text])];
  if (role && whole(name) && (isControl(el) || !namedByContent.has(role) || role === 'heading')) return forms(name).map((name) => ({ role, name }));
  if (isControl(el) && !name) return [{ role, exact: true }];
  const text = phrasesOf(el).find((p) => p.el === el)?.text ?? '';
  if (!asPlace && whole(text) && textFit(el, { text, exact: true }) === 0) return forms(text).map((text) => ({ text, exact: true }));
  return selectorsOf(el).map((css) => ({ css }));
}

// settingsOf are ways to say where el stands, the most lasting first. entered is
// what the participant has typed, or null unless this is for a recording. needed is set if el would mean something else
// in another row, even if there is none today.
/** @type {(el: Element, rivals: Element[], entered?: string[] | null) => {settings: Target[], needed: boolean}} */
export function settingsOf(el, rivals, entered = null) {
  const sections = sectionsOf(el).filter(({ name }) => whole(name) && !name.match(timePatterns().ago)).map(({ name }) => ({ section: name }));
  const row = rowOf(el, rivals) ?? (entered && !rivals.length ? loneRowOf(el) : undefined);
  if (isDay(el, row)) return { settings: sections, needed: false };
  const { lasting: [best, ...lasting], doubtful, needed } = row ? keysOf(el, row, rivals, entered)
    : lineKeysOf(el, rivals, entered) ?? titlesAsKeys(el, rivals, entered);
  const rows = best ? [best, ...sections.filter(({ section }) => section !== best.within).map((section) => ({ ...best, ...section })), ...lasting] : [];
  // Outside rows, a dialog or a navigation bar says more than the text beside a control.
  const frame = closest(el, (a) => landmarkRoles.has(roleOf(a)));
  if (frame && roleOf(frame) !== 'main' && holds(scopesOf(el).at(-1)?.scope, frame) && !row) return { settings: [...sections, ...rows, ...doubtful], needed };
  // A section tells a row from those of today only.
  return { settings: row && needed ? [...rows, ...doubtful, ...sections] : [...rows, ...sections, ...doubtful], needed };
}

// titlesAsKeys is keysOf where no box marks out a row.
/** @type {(el: Element, rivals: Element[], entered: string[] | null) => ReturnType<typeof keysOf>} */
function titlesAsKeys(el, rivals, entered) {
  const [title, ...details] = titlesOf(el, rivals);
  if (!title) return { lasting: [], doubtful: [], needed: false };
  /** @type {(text: string) => boolean} */
  const lasts = (text) => ['name', 'id'].includes(sortOf(text, '')) && !isVolatile(text);
  const steady = details.filter(lasts);
  const isSure = !entered || !rivals.length || entered.includes(title) || sortOf(title, '') === 'id'
    || saying(document.documentElement, title).some((p) => p.kind === HEADING || closest(p.el, (a) => roleOf(a) === 'link'));
  const keys = (isSure ? [[], ...steady.map((text) => [text]), steady, ...details.map((text) => [text]), details]
    : [details.filter((text) => inRow(el, [title, text], rivals, true))])
    .map((parts) => ({ within: [title, ...parts].join(JOINT), exact: true, doubtful: ![title, ...isSure ? parts : []].every(lasts) }));
  return { lasting: keys.filter((t) => !t.doubtful), doubtful: keys.filter((t) => t.doubtful), needed: rivals.length > 0 || standsInRow(el) };
}

// wholeRowBases describe a row that is itself the control. Its name is all its
// text, which pins whatever in it changes, and it may have no role.
/** @type {(el: Element) => Target[]} */
function wholeRowBases(el) {
  if (rowOf(el, []) !== el) return [];
  const name = isControl(el) && timeless(nameOf(el), el);
  if (name && whole(name) && compared(el).every(({ sort, text }) => sort === 'name' || !name.includes(text))) return [];
  if (roleOf(el)) return [{ role: roleOf(el) }];
  const tag = CSS.escape(el.localName);
  return [...[...el.classList].slice(0, 1).map((name) => `${tag}.${CSS.escape(name)}`), `${tag}[tabindex]`, `${tag}[onclick]`, `${tag}[draggable]`, tag]
    .filter((css) => is(el, css)).map((css) => ({ css }));
}

// targetsOf returns targets that fit el alone in this document, the best first,
// and last one that fits its twins too. Only frames call for more than the best.
/** @type {(el: Element, asPlace?: boolean, entered?: string[] | null) => Target[]} */
export function targetsOf(el, asPlace, entered) {
  const most = self === top && !queryAll('iframe, frame').length ? 1 : 3;
  /** @type {(t: Target) => boolean} */
  const alone = (t) => {
    const found = matching(t);
    return found.length === 1 && found[0].el === el;
  };
  const asRow = wholeRowBases(el), bases = basesOf(el, asPlace);
  /** @type {Target[]} */
  const found = [];
  let twins = bases[0];
  for (const base of [...asRow, ...bases]) {
    if (found.length >= most) break;
    const rivals = fitting(base).filter((other) => other !== el);
    const { settings, needed } = rivals.length || mayStandInRow(el, entered) || most > 1 ? settingsOf(el, rivals, entered) : { settings: [], needed: false };
    const placed = settings.map((setting) => ({ ...base, ...setting })).filter((t) => !asRow.includes(base) || t.column);
    const row = needed && placed.find((t) => t.within);
    if (row && base === bases[0]) twins = row;
    const refined = base.css ? [] : selectorsOf(el).filter((css) => !css.includes('[id=')).map((css) => ({ ...twins, css }));
    const candidates = asRow.includes(base) ? placed : [...(rivals.length || row ? [] : [base]), ...placed, base, ...refined];
    for (const t of candidates) if (found.length < most && alone(t)) found.push(t);
  }
  return [...found, twins];
}

/** @type {(el: Element, entered?: string[] | null) => boolean} */
const mayStandInRow = (el, entered) => !!rowOf(el, []) || standsInRow(el) || (!!entered && !!loneRowOf(el));

// needsOffset reports whether it matters where in el a click lands.
/** @type {(el: Element) => boolean} */
const needsOffset = (el) => (isSurface(el) && !pointsAt(el)) || is(el, 'canvas') || roleOf(el) === 'slider'
  || (takesText(el) && (valueOf(el) !== '' || isPicked(el)));

// identity describes el for another run. point is where it was pointed at, if it was.
/** @type {(el: Element | null, point?: Point | null, asPlace?: boolean, entered?: string[] | null) => Identity | null} */
export function identity(el, point, asPlace, entered) {
  if (!el) return null;
  const subject = point ? subjectOf(el) ?? (asPlace && !isPageLevel(el) ? el : null) : el;
  const anchor = subject ?? document.documentElement;
  const box = anchor.getBoundingClientRect();
  const select = subject?.localName === 'option' && subject.closest('select');
  if (select && isDropdown(select)) {
    return { .../** @type {Identity} */ (identity(select, null, false, entered)), option: /** @type {HTMLOptionElement} */ (subject).label };
  }
  return {
    handle: hold(anchor),
    targets: subject ? targetsOf(subject, asPlace && !childrenOf(subject).some((node) => isText(node) && node.data.trim()), entered)
      : [{ css: 'html', exact: true }],
    offset: point && { x: Math.round(point.x - box.left), y: Math.round(point.y - box.top) },
    positional: !subject || needsOffset(subject),
    concealed: isConcealing(anchor),
    beforeConcealed: is(anchor, 'input') && isConcealing(nextInput(anchor)),
  };
}

// A combobox says "new-password" only to keep the browser's own suggestions away.
/** @type {(el: Element | undefined) => boolean} */
export const isConcealing = (el) => !!el && is(el, 'input') && (el.type === 'password'
  || (/password/.test(attr(el, 'autocomplete')) && !is(el, '[role=combobox], [aria-autocomplete], [type=search]'))
  || !['none', ''].includes(styleOf(el).getPropertyValue('-webkit-text-security')));

/** @type {(el: Element) => Element | undefined} */
function nextInput(el) {
  const inputs = queryAll('input:not([type=hidden])');
  return inputs[inputs.indexOf(el) + 1];
}
