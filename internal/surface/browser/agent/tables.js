// The page's lists: tables, and runs of boxes that are built alike.

import { isControl, isField, isNativeField, labelsOf, nameOf, roleOf, valueOf } from './aria.js';
import {
  attr, childrenOf, closest, descendants, displayOf, holds, is, isElement, isInline, isPainted, isShown, isText, lineage, parentOf, styleOf, textOf, tidy,
} from './dom.js';
import { boxesIn, captionsOver, gridList } from './grids.js';
import { ALARMING } from './lines.js';
import { memo } from './memo.js';
import { structureOf } from './places.js';
import { toggleRoles } from './roles.js';
import { isWordy } from './rows.js';
import { isSeen } from './seen.js';
import { isBodyOf, tableList } from './tabular.js';

const MOST_LISTED_ROWS = 2000;

// FoundList has, in parts, the elements that belong to a row and stand outside it. cells gives those of a row or the header, if it has columns.
/** @typedef {{key: string, rows: Element[], header?: Element, cells?: (row: Element) => Element[], parts?: Map<Element, Element[]>, split: boolean}} FoundList */

// The keys of the lists that the session has met, by which one row is still a list.
/** @type {Set<string>} */
let knownLists = new Set();
/** @type {(keys: string[]) => void} */
export function knowLists(keys) { knownLists = new Set(keys); }

/** @type {(el: Element) => boolean} */
export const isEntryField = (el) => isField(el) && !toggleRoles.has(roleOf(el)) && isShown(el);

// piecesIn are an element's texts and values, without its buttons.
/** @type {(el: Element) => string[]} */
const piecesIn = memo((el) => {
  if (isNativeField(el)) return isEntryField(el) && valueOf(el) ? [tidy(valueOf(el))] : [];
  if (!isPainted(el) || isMenu(el) || (is(el, 'button') && textOf(el).length < 25 && [...el.children].filter((part) => textOf(part)).length < 2 && !leadsRow(el))) return [];
  const nodes = childrenOf(el);
  const captioned = nodes.some((node) => isElement(node) && /[:：]$/.test(textOf(node)));
  if (!captioned && nodes.some((node) => isText(node) && node.data.trim()) && nodes.every((node) => isText(node) || is(node, 'mark, b, em, strong, i, wbr'))) return [textOf(el)];
  return nodes.flatMap((node) => (isElement(node) ? piecesIn(node) : [tidy(node.data)])).filter((text) => /[\p{L}\p{N}]/u.test(text));
});

/** @type {(el: Element) => boolean} */
const isMenu = (el) => el.childElementCount > 1 && (attr(el, 'role') === 'menu' || (styleOf(el).position === 'absolute' && [...el.children].every((item) => descendants(item).some(isControl)) && !!el.previousElementSibling?.hasAttribute('aria-expanded')));

// leadsRow is true of a button that is all the text with which its row begins, as a title that opens it is.
/** @type {(button: Element) => boolean} */
const leadsRow = (button) => {
  const row = closest(button, (a) => is(a, 'li, tr, article')) ?? (looksLikeText(button) && lineage(button).slice(1, 4).find(isOneOfSeveral));
  return !!row && isWordy(textOf(button)) && textOf(row).startsWith(textOf(button));
};

/** @type {(button: Element) => boolean} */
const looksLikeText = (button) => styleOf(button).backgroundColor === 'rgba(0, 0, 0, 0)' && styleOf(button).borderTopWidth === '0px'
  && ![button.previousElementSibling, button.nextElementSibling].some((other) => other && buildOf(other) === buildOf(button));

/** @type {(el: Element) => boolean} */
const isOneOfSeveral = (el) => knownLists.has(structureOf(parentOf(el)) + buildOf(el))
  || (!!el.classList[0] && [el.previousElementSibling, el.nextElementSibling].some((other) => other && buildOf(other) === buildOf(el)));

// asSeen puts in order the rows that are placed one by one, as those of a list are that draws only what is in view.
/** @type {(rows: Element[]) => Element[]} */
function asSeen(rows) {
  if (!rows.slice(0, 3).some((row) => styleOf(row).position === 'absolute' || styleOf(row).order !== '0')) return rows;
  const boxes = new Map(rows.map((row) => [row, row.getBoundingClientRect()]));
  return new Set([...boxes.values()].map(({ left }) => left)).size > 1 ? rows : rows.toSorted((a, b) => Number(boxes.get(a)?.top) - Number(boxes.get(b)?.top));
}

// isFormLayout is true of rows that each hold another field, as the lines of a form do.
/** @type {(rows: Element[]) => boolean} */
export function isFormLayout(rows) {
  const fields = rows.slice(0, 6).map((row) => descendants(row).find(isEntryField)).filter((field) => !!field);
  if (rows[0]?.closest('form') && haveVariousFields(rows.slice(0, 6))) return true;
  if (fields.length < Math.min(rows.length, 6) / 2) return false;
  const names = fields.map((field) => (attr(field, 'name') || attr(field, 'class') || nameOf(field).split(' ')[0]).replace(/\d+/g, ''));
  const labelled = fields.every((field) => labelsOf(field).some((label) => isSeen(label)));
  const captions = new Set(rows.slice(0, 6).map(captionOf));
  if (!labelled && rows[0].closest('form') && !captions.has('') && captions.size === Math.min(rows.length, 6)) return true; // its labels lack a for
  return labelled ? new Set(fields.map(nameOf)).size === fields.length : new Set(names).size > 1;
}

/** @type {(row: Element) => string} */
function captionOf(row) {
  const label = row.querySelector('label');
  return label && !label.querySelector('input') && textOf(row).startsWith(textOf(label)) ? textOf(label) : '';
}

/** @type {(rows: Element[]) => boolean} */
function haveVariousFields(rows) {
  const roles = rows.flatMap((row) => descendants(row).find((el) => isField(el) || toggleRoles.has(roleOf(el))) ?? []).map(roleOf);
  return 2 * roles.length >= rows.length && 2 * new Set(roles).size > roles.length + 1;
}

/** @type {(el: Element) => string} */
const buildOf = (el) => `${el.localName}.${is(el, 'li, article') ? '' : el.classList[0] ?? ''}`;
/** @type {(el: Element) => string} */
const innerBuildOf = (el) => childrenOf(el).filter(isElement).slice(0, 2).map((child) => child.localName).join();

// runIn is the list that a box's children make, if they do.
/** @type {(box: Element) => FoundList | undefined} */
function runIn(box) {
  if ((!box.childElementCount && !box.shadowRoot && box.localName !== 'slot') || (isControl(box) && !listsItems(box)) || is(box, 'table, thead, tbody, tr, select, svg, svg *, [role=row], [role=rowgroup], [role=table], [role=grid], [role=tablist], [role=menu], [role=menubar]')) return undefined;
  const children = childrenOf(box).filter(isElement).filter((el) => !is(el, 'label, button, select, fieldset, table, ul, ol, h1, h2, h3') && (is(el, 'li, a') || !isInline(el)));
  /** @type {(build: string) => number} */
  const known = (build) => Number(knownLists.has(structureOf(box) + build));
  const [build, alike = []] = [...Map.groupBy(children, buildOf)].filter(([name, run]) => !is(run[0], 'section, form') || known(name) || shareAnAction(run))
    .sort((a, b) => known(b[0]) - known(a[0]) || b[1].length - a[1].length)[0] ?? [];
  const key = structureOf(box) + build, declared = is(alike[0] ?? box, 'li, article, [role=listitem], [role=listbox] > [role=option]');
  if (!alike.length || (box === document.body && !knownLists.has(key) && !(declared ? alike.length > 1 : alike[0].classList[0] && shareAnAction(alike))) || (!declared && alike.length < 2 && !knownLists.has(key)) || closest(box, (a) => ['navigation', 'banner', 'tablist'].includes(roleOf(a)))) return undefined;
  const rows = withoutBar(alike.filter((row) => isShown(row) && piecesIn(row).length));
  if (!rows.length || isFormLayout(rows) || rows.every((row) => piecesIn(row).length === 1 && /^[\d\W]+$/.test(piecesIn(row)[0])) || /pagin|pager|breadcrumb/i.test(attr(box, 'class'))) return undefined;
  if (/(^| )(nav|navbar-nav|tabs)( |$)/.test(attr(box, 'class')) && rows.every((row) => descendants(row).filter(isControl).length === 1)) return undefined;
  if (!declared && areAroundAList(rows)) return undefined;
  if (areButtons(rows) && !knownLists.has(key)) return undefined;
  if (ALARMING.test(attr(box, 'class')) || rows.every((row) => /^(success|error|warning|info)$|(^| )(flash|alert|toast)( |$)|flash-/.test(attr(row, 'class')))) return undefined; // messages
  if (!declared && !knownLists.has(key) && !looksLikeRows(rows)) return undefined;
  const header = captionsOver(rows);
  return header ? { key, header, rows: rows.filter((row) => row !== header), cells: boxesIn, split: false } : { key, rows, parts: trailersOf(rows), split: false };
}

// areAroundAList is true of the bars above and below a list, which sort it or turn its pages.
/** @type {(rows: Element[]) => boolean} */
function areAroundAList([above, below, third]) {
  if (!below || third) return false;
  const siblings = childrenOf(parentOf(above) ?? above).filter(isElement);
  return siblings.slice(siblings.indexOf(above) + 1, siblings.indexOf(below)).some((el) => is(el, 'table, ul, ol') || !!el.querySelector('table') || !!runIn(el) || (is(el, 'div') && !textOf(el) && !above.classList[0]))
    && (textOf(above) === textOf(below) || !shareAnAction([above, below]));
}

// areButtons is true of a few links that are drawn as buttons, and of a lone row that has nothing but buttons.
/** @type {(rows: Element[]) => boolean} */
function areButtons(rows) {
  const button = rows.length === 1 && rows[0].querySelector('button');
  return rows.length < 7 && rows.every((row) => piecesIn(row).length === 1 && (is(row, 'a:is([role=button], .btn, .button)') || (!!button && textOf(button) === piecesIn(row)[0] && !looksLikeText(button))));
}

// withoutBar leaves out the one row that holds only buttons, among an item's properties. Those act on the item, and not on a row.
/** @type {(rows: Element[]) => Element[]} */
function withoutBar(rows) {
  const [bar, other] = rows.length > 2 && rows.length < 20 ? rows.filter((row) => row.querySelector('button')) : [];
  const buttons = bar && !other ? [...bar.querySelectorAll('button')] : [];
  return buttons.length > 1 && piecesIn(bar).every((piece) => buttons.some((button) => textOf(button) === piece)) ? rows.filter((row) => row !== bar) : rows;
}

// trailersOf gives each row the line of buttons or links that follows it, if every row has such a line.
/** @type {(rows: Element[]) => Map<Element, Element[]> | undefined} */
function trailersOf(rows) {
  const next = rows[0].nextElementSibling;
  /** @type {(row: Element, i: number) => boolean} */
  const isTrailed = ({ nextElementSibling: el }, i) => !!el && !!next && buildOf(el) === buildOf(next) && (!rows[i + 1] || el.nextElementSibling === rows[i + 1]) && descendants(el).some(isControl);
  return rows.length > 1 && rows.every(isTrailed) ? new Map(rows.map((row) => [row, [/** @type {Element} */ (row.nextElementSibling)]])) : undefined;
}

// listsItems is true of a list box that is a part of the page, and whose options say more than a name.
/** @type {(box: Element) => boolean} */
const listsItems = (box) => attr(box, 'role') === 'listbox' && !lineage(box).slice(0, 4).some((a) => ['absolute', 'fixed'].includes(styleOf(a).position) || is(a, 'form, [popover]'))
  && childrenOf(box).filter(isElement).slice(0, 3).every((option) => piecesIn(option).length > 1);

// shareAnAction tells sections or forms that are items, each with its Edit or Delete, from the parts of a page.
/** @type {(boxes: Element[]) => boolean} */
function shareAnAction(boxes) {
  const [first = [], ...rest] = boxes.slice(0, 8).map((box) => descendants(box).filter((el) => ['button', 'link'].includes(roleOf(el))).map((el) => textOf(el) || attr(el, 'class')));
  return rest.length > 0 && first.some((action) => action && rest.every((actions) => actions.includes(action)));
}

// looksLikeRows tells items from the boxes of a layout, which share a class and nothing else.
/** @type {(rows: Element[]) => boolean} */
function looksLikeRows(rows) {
  const sample = rows.slice(0, 8), [first] = sample;
  const alike = sample.filter((row) => innerBuildOf(row) === innerBuildOf(first) && Math.abs(piecesIn(row).length - piecesIn(first).length) <= 2);
  return alike.length >= Math.max(2, 0.7 * sample.length) && (!!first.classList[0] || first.childElementCount > 1 || first.localName.includes('-'))
    && sample.every((row) => piecesIn(row).length < 25 && !row.querySelector('table, h1') && (piecesIn(row).length > 1 || descendants(row).some(isControl)))
    && !sample.some((row) => row.querySelectorAll('li, article').length > 1 && !!row.querySelector('h2, h3'));
}

// pageLists finds the lists. What is in a row of one is no list of its own, unless the row only groups it.
/** @type {() => FoundList[]} */
export const pageLists = memo(() => {
  /** @type {Map<string, FoundList>} */
  const found = new Map();
  /** @type {(el: Element) => void} */
  const visit = (el) => {
    let list = is(el, 'table, [role=table], [role=grid], [role=treegrid]') ? tableList(el) : gridList(el) ?? runIn(el);
    if (list?.rows.some((row) => row.querySelector('table') || (!list?.header && isGroup(row)))) list = undefined;
    const same = list && found.get(list.key), above = list && [...found.values()].at(-1);
    if (list && above && isBodyOf(above, list)) Object.assign(above, { rows: list.rows, split: list.split, parts: new Map([...above.parts ?? [], ...list.parts ?? []]) });
    else if (same && list) Object.assign(same, { rows: [...same.rows, ...list.rows], split: true });
    else if (list && (list.rows.length || list.header)) found.set(list.key, list);
    if (list?.header && list.cells !== boxesIn) return;
    const taken = new Set([list?.header, ...list?.rows ?? []]);
    for (const child of childrenOf(el)) if (isElement(child) && !taken.has(child)) visit(child);
  };
  if (document.body) visit(document.body);
  return [...found.values()].map((list) => ({ ...list, rows: (list.split ? list.rows : asSeen(list.rows)).slice(0, MOST_LISTED_ROWS) }));
});

// headsItems is true of a heading's box whose other children are items themselves.
/** @type {(row: Element) => boolean} */
const headsItems = (row) => is(row.firstElementChild ?? row, 'h2, h3, h4, header') && shareAnAction(runIn(row)?.rows ?? []);

// isGroup is true of a column of a board, or a branch of a tree: a title with a list under it.
/** @type {(row: Element) => boolean} */
const isGroup = (row) => headsItems(row) || [...row.querySelectorAll('ul, ol, div')].slice(0, 6).some((box) => {
  const inner = runIn(box);
  return !!inner && inner.rows.every((item) => !isInline(item) && displayOf(item) !== 'inline-block') && piecesIn(box).length >= piecesIn(row).length - 2
    && piecesIn(box).length < piecesIn(row).length && inner.rows.some((item) => descendants(item).some(isControl) && piecesIn(item).length > 0 && textOf(item).length > 12);
});

/** @typedef {{list: number, row: number, el: Element}} Listed */

/** @type {() => Map<Element, Listed>} */
const rowNumbers = memo(() => new Map(pageLists().flatMap(({ header, rows, parts }, i) => [header, ...rows]
  .flatMap((el, row) => (el ? [el, ...parts?.get(el) ?? []].map((part) => /** @type {const} */ ([part, { list: i + 1, row, el }])) : [])))));

// listedAt says in which row of which list an element stands, if it does.
/** @type {(el: Element | null) => Listed | undefined} */
export const listedAt = memo((el) => (el ? rowNumbers().get(el) ?? listedAt(parentOf(el)) : undefined));

// columnAt counts from 1, and is 0 outside a list with columns.
/** @type {(el: Element) => number} */
export function columnAt(el) {
  const at = listedAt(el), cells = at && pageLists()[at.list - 1].cells?.(at.el);
  return (cells?.findIndex((cell) => holds(cell, el)) ?? -1) + 1;
}

/** @type {(list: FoundList) => {name: string, sort: string}[]} */
export const columnsOf = memo(({ header, cells }) => (header && cells ? cells(header) : []).map((cell) => ({ name: textOf(cell), sort: attr(cell, 'aria-sort') })));

/** @type {() => string} */
export const storedText = memo(() => {
  try {
    return Object.keys(localStorage).sort().map((key) => localStorage.getItem(key)).join().slice(0, 200_000);
  } catch {
    return ''; // a sandboxed frame has none
  }
});

// isStored is true if local storage has words of most of the first rows.
/** @type {(rows: Element[]) => boolean} */
const isStored = (rows) => !!storedText()
  && 2 * rows.slice(0, 4).filter((row) => piecesIn(row).some((piece) => piece.length > 7 && isWordy(piece) && storedText().includes(piece.slice(0, 12)))).length >= Math.min(rows.length || 1, 4);

// partsOf cuts a line such as "3 May · Garden" or "Due: 3 May" where one value or caption ends and the next begins.
/** @type {(piece: string) => string[]} */
const partsOf = (piece) => piece.split(/(?:^| )[·•](?: |$)|(?<=\p{N}\S{0,4}) [—–] | [—–] (?=\p{N})/u).filter((part) => part)
  .flatMap((part) => part.match(/^(\p{L}[\p{L} .]{0,20}[:：]) ?(\p{Sc}? ?\p{N}.*)$/u)?.slice(1) ?? part);

/** @type {(list: FoundList) => object} */
export function listFacts(list) {
  const { key, rows, cells, split } = list;
  /** @type {(row: Element) => string[]} */
  const textsOf = (row) => (cells?.(row).length ? cells(row).map((cell) => piecesIn(cell).join(' ')) : piecesIn(row).flatMap(partsOf));
  return { key, columns: columnsOf(list), split, stored: isStored(rows), rows: rows.map(textsOf) };
}
