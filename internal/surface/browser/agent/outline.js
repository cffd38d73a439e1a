// The outline: a line for each entry, worded for a model.

import {
  computeName, isBackground, isChecked, isDisabled, isField, labelsOf, nameOf, roleOf, takesText, topModal, valueOf,
} from './aria.js';
import {
  attr, childrenOf, descendants, elementAt, focused, fold, hold, holds, is, isDropdown, isElement, isOpen, isShown, lineage,
  parentOf, queryAll, textOf, tidy,
} from './dom.js';
import { entriesOf, markOf, STRUCK } from './entries.js';
import { isPicked } from './fields.js';
import { captionsOf, isDormant, whole } from './find.js';
import { pointsAt } from './identify.js';
import { innerAria } from './internals.js';
import { optionsOf } from './lists.js';
import { memo } from './memo.js';
import { LIVE } from './messages.js';
import { DRAG, DROP, looksOf, pictureOf, PRESS, scrollingOf } from './reacts.js';
import { seenText } from './read.js';
import { refer, refs, wordingOf } from './refs.js';
import { namedByContent, toggleRoles } from './roles.js';
import { isItem, isWordy } from './rows.js';
import { areaOf, common, isRoomy, isSeen, positionOf, spaceAround, spaceInside, windowSpace } from './seen.js';

const quote = JSON.stringify;
const MOST_OPTIONS = 30;
const LONGEST_ROW = 600; // characters of a table's row that go on one line
// The harness shows fewer lines than these, so the rest need not be worded.
const MOST_LINES = 1500, MOST_LANDMARKS = 200;

/** @type {(el: Element) => string[]} */
export function statesOf(el) {
  /** @type {string[]} */
  const states = [];
  if (toggleRoles.has(roleOf(el))) states.push(isChecked(el) ? 'checked' : 'unchecked');
  if (is(el, '[aria-expanded=true], details[open] > summary')) states.push('expanded');
  if (is(el, '[aria-expanded=false], details:not([open]) > summary')) states.push('collapsed');
  for (const [state, selector] of Object.entries({
    selected: '[aria-selected=true], option:checked', pressed: '[aria-pressed=true]', current: '[aria-current]:not([aria-current=false])',
    required: ':required, [aria-required=true]', 'read-only': '[readonly]', 'chooses a file': 'input[type=file]',
  })) if (is(el, selector)) states.push(state);
  states.push(...innerAria.get(el)?.states.filter((state) => !['checked', 'disabled'].includes(state) && !states.includes(state)) ?? []);
  if (isPicked(el) && el.type !== 'range') states.push(el.type);
  if (is(el, ':user-invalid')) states.push(`invalid: ${el.validationMessage}`);
  else if (is(el, '[aria-invalid=true]')) states.push('invalid');
  if (isDisabled(el)) states.push('disabled');
  if (el === focused()) states.push('focused');
  return states;
}

// rangeOf gives the bounds of a slider or a number.
/** @type {(el: Element) => string} */
function rangeOf(el) {
  if (!['slider', 'spinbutton'].includes(roleOf(el))) return '';
  const isSlider = roleOf(el) === 'slider';
  const min = attr(el, 'min') || attr(el, 'aria-valuemin') || (isSlider ? '0' : '');
  const max = attr(el, 'max') || attr(el, 'aria-valuemax') || (isSlider ? '100' : '');
  const step = attr(el, 'step') || (isSlider && is(el, 'input') ? '1' : '');
  return [min && `min ${min}`, max && `max ${max}`, step && `step ${step}`].filter(Boolean).join(', ');
}

/** @type {(run: Run) => string} */
function wordsOfRun({ parts }) {
  let text = '', open = '';
  for (const part of [...parts, { text: '', mark: '' }]) {
    if (part.mark === null || part.mark === open) {
      text += part.text;
      continue;
    }
    const body = text.trimEnd(), rest = part.text.trimStart();
    text = body + open + (body !== text || rest !== part.text ? ' ' : '') + part.mark + rest;
    open = part.mark;
  }
  return tidy(text);
}

// remarksOn are what is said of an entry in brackets.
/** @type {(entry: Part, word: string, name: string, spoken: boolean) => string[]} */
function remarksOn({ el, kind, role, reactions = 0, hasRef, children, scrolling }, word, name, spoken) {
  const remarks = kind === 'control' ? [...statesOf(el), rangeOf(el)] : [];
  if (kind !== 'control' && hasRef) remarks.push(...statesOf(el));
  if (spoken) {
    const description = hasRef && tidy(el.ariaDescribedByElements?.map((source) => source.textContent).join(' ') || attr(el, 'aria-description'));
    return [...remarks, description ? `described as ${quote(description)}` : ''].filter(Boolean);
  }
  const face = kind === 'control' && !isField(el) && is(el, '[aria-label], [aria-labelledby]') ? seenText(el, false) : '';
  if (/[\p{L}\p{N}]/u.test(face) && !fold(name).toLowerCase().includes(fold(face).toLowerCase())) remarks.push(`shows ${quote(face)}`);
  if (kind !== 'group' && name && descendants(el).some((inner) => markOf(inner) === STRUCK && textOf(inner)) && (kind === 'control' || kind === 'caption')) {
    const struck = descendants(el).filter((inner) => markOf(inner) === STRUCK && (inner === el || markOf(parentOf(inner)) !== STRUCK)).map(textOf).join(' ');
    remarks.push(struck === textOf(el) ? 'struck out' : `${quote(struck)} is struck out`);
  } else if (kind === 'control' && labelsOf(el).some((label) => markOf(label) === STRUCK)) {
    remarks.push('struck out');
  }
  if (hasRef && !name && !isField(el) && !textOf(el)) {
    const tooltip = kind === 'control' && computeName(el, true, true);
    const icon = !tooltip && pictureOf(el);
    if (tooltip || icon) remarks.push(tooltip ? `tooltip ${quote(tooltip)}` : `icon: ${icon}`);
    else if (!children.length && !scrolling?.length) remarks.push(looksOf(el));
  }
  if (reactions & DRAG && word !== 'draggable') remarks.push('draggable');
  if (reactions & DROP && word !== 'dropzone') remarks.push('takes drops');
  if (role && word === 'clickable' && kind !== 'thing' && !isItem(el)) remarks.push(role);
  if (word === 'clickable' && el.localName === 'canvas') remarks.push('canvas');
  if (hasRef && !isSeen(el)) remarks.push('shows on hover');
  const ways = hasRef ? scrollingOf(el) : [];
  if (ways.length) remarks.push(`${el.clientHeight} px high, scrolls ${ways.join(' and ')}`);
  return remarks.filter(Boolean);
}

// invitesClick is true of an entry that is no control, but looks or is marked up like one.
/** @type {(entry: Part) => boolean} */
const invitesClick = ({ el, kind, hasRef, scrolling }) => !!hasRef && kind !== 'control' && !scrolling?.length && pointsAt(el);

// wordFor is what a line begins with.
/** @type {(entry: Part) => string} */
function wordFor(entry) {
  const { el, kind, role = '', reactions = 0, scrolling } = entry;
  if (invitesClick(entry)) return 'clickable';
  if (kind !== 'thing') return kind === 'frame' ? kind : role;
  if (el.localName === 'canvas') return 'canvas';
  if (scrolling?.length) return 'panel';
  if (reactions & DRAG) return 'draggable';
  if (reactions & PRESS || !reactions) return 'clickable';
  return reactions & DROP ? 'dropzone' : 'hoverable';
}

// contentOf is a field's value, with the lines of an editor.
/** @type {(el: Element) => string} */
const contentOf = memo((el) => (el instanceof HTMLElement && el.isContentEditable && valueOf(el) ? el.innerText.replace(/\n\n/g, '\n').trimEnd() : valueOf(el)));

// headOf words an entry's own line. title is a text in it that stands for its name.
/** @type {(entry: Part, title: string, spoken: boolean) => string} */
function headOf(entry, title, spoken) {
  const { el, kind, role = '', hasRef } = entry;
  let name = kind === 'thing' || !namedByContent.has(role) || kind === 'control' ? nameOf(el) : '';
  if (kind === 'thing' && title) name = isWordy(title) || !name ? title : name;
  else if (kind === 'cell' || title) name = title;
  else if (kind === 'control' && !name) name = isField(el) ? (!spoken && captionsOf(el)[0]) || '' : textOf(el);
  else if (role === 'heading') name = (!spoken && seenText(el, false)) || (spoken || !textOf(el) ? nameOf(el) : '');
  else if (entry.isSilent) name ||= seenText(el, spoken);
  const value = kind === 'control' || kind === 'caption' ? contentOf(el) : '';
  const word = wordFor(entry), remarks = remarksOn(entry, word, name, spoken);
  const options = isDropdown(el) && !isOpen(el) ? optionsOf(el).map((option) => quote(option.label)) : [];
  if (options.length > MOST_OPTIONS) options.splice(MOST_OPTIONS, Infinity, `and ${options.length - MOST_OPTIONS} more`);
  return [
    word, name && quote(name), hasRef && `[${refs.get(el)}]`,
    value && (value.length > LONGEST_ROW ? `holds ${value.length} characters` : kind === 'caption' ? value : `= ${quote(value)}`),
    remarks.length && `(${remarks.join(', ')})`, options.length && `options: ${options.join(', ')}`,
  ].filter(Boolean).join(' ');
}

// placeInWindow says how many pixels an entry lies below the window or its
// panel, or above it if negative, and whether it is off to one side.
/** @type {(entry: Item) => {away: number, side: string, inPanel: boolean}} */
function placeInWindow({ el, kind, area }) {
  let { now, mover } = kind === 'text' ? spaceInside(el) : spaceAround(el);
  const inPanel = isRoomy(now) && !!mover && mover !== document.documentElement;
  if (!isRoomy(now) && mover) [now, area] = [windowSpace().now, areaOf(mover)];
  const side = area.left >= now.right ? 'right' : area.right <= now.left ? 'left' : '';
  if (area.top >= now.bottom) return { away: Math.round(area.top - now.bottom) + 1, side, inPanel };
  return { away: area.bottom <= now.top ? Math.round(area.bottom - now.top) - 1 : 0, side, inPanel };
}

/** @type {(entry: Item) => boolean} */
const isWords = (entry) => entry.kind === 'text' || (entry.kind === 'caption' && !entry.hasRef && !entry.children.length && !valueOf(entry.el));
/** @type {(entries: Item[]) => string} */
const wordsAmong = (entries) => entries.filter(isWords)
  .map((entry) => (entry.kind === 'text' ? wordsOfRun(entry) : seenText(entry.el, false) || nameOf(entry.el))).join(' ');
/** @type {(cell: Item) => boolean} */
const isPlainCell = (cell) => cell.kind === 'cell' && !cell.hasRef && cell.children.every(isWords);

// titleOf takes from the children of something with a reference the words that stand for its name.
/** @type {(entry: Part) => {title: string, rest: Item[]}} */
function titleOf(entry) {
  const { el, kind, role, hasRef, scrolling, children } = entry;
  const isTitled = kind === 'thing' || kind === 'cell' || (kind === 'group' && hasRef && (role === 'listitem' || invitesClick(entry)) && !nameOf(el));
  if (!isTitled || scrolling?.length) return { title: '', rest: children };
  const all = invitesClick(entry) ? wordsAmong(children) : '';
  if (all && all.length <= LONGEST_ROW) return { title: all, rest: children.filter((child) => !isWords(child)) };
  const title = whole(wordsAmong(children.slice(0, 1)));
  return { title, rest: children.slice(title ? 1 : 0) };
}

// columnsOf gives the column of each cell of a row, and notes in table its headers and the cells that span rows.
/** @type {(cells: Item[], table: Table) => number[]} */
function columnsOf(cells, table) {
  let next = 0;
  const isHeader = cells.every((cell) => cell.kind === 'cell' && (cell.role === 'columnheader' || !cell.children.length || cell === cells[0]))
    && roleOf(cells[cells.length - 1].el) === 'columnheader';
  const columns = cells.map(({ el }) => {
    /** @type {(name: string) => number} */
    const span = (name) => Math.min(Number(attr(el, name) || attr(el, `aria-${name}`)) || 1, 100);
    while (table.spanned[next] > 0) next++;
    const column = next;
    for (const end = next + span('colspan'); next < end; next++) {
      table.spanned[next] = span('rowspan');
      if (isHeader) table.headers[next] = whole(textOf(el));
    }
    return column;
  });
  table.spanned = table.spanned.map((rows) => rows - 1);
  return columns;
}

// draftsOf lays entries out in lines. Their words are left until it is known which are wanted.
/** @type {(entries: Item[], spoken: boolean) => Draft[]} */
function draftsOf(entries, spoken) {
  /** @type {Draft[]} */
  const drafts = [];
  /** @type {(entry: Item, depth: number, table: Table, column: string) => void} */
  const lay = (entry, depth, table, column) => {
    /** @type {(words: () => string, ending?: string) => void} */
    const add = (words, ending = '') => {
      const { away, side, inPanel } = placeInWindow(entry);
      drafts.push({
        entry, depth, away, inPanel,
        words: () => words() + (column && ` under ${quote(column)}`) + (side && !spoken ? ` (off to the ${side})` : '') + ending,
      });
    };
    if (entry.kind === 'text') return add(() => quote(wordsOfRun(entry)));
    const { children } = entry;
    if (entry.kind === 'cell' && !entry.hasRef) return children.forEach((child) => lay(child, depth, table, column));
    if (['table', 'grid', 'treegrid'].includes(entry.role ?? '')) table = { headers: [], spanned: [] };
    if (entry.role === 'row' && children.some((child) => child.kind === 'cell')) {
      const columns = columnsOf(children, table);
      const isShort = textOf(entry.el).length <= LONGEST_ROW, isPlain = children.every(isPlainCell);
      /** @type {() => string[]} */
      const cells = () => {
        const texts = Array(columns[columns.length - 1]).fill('');
        children.forEach((cell, i) => { texts[columns[i]] = isPlainCell(cell) ? wordsAmong(cell.children) : seenText(cell.el, spoken); });
        return texts;
      };
      const isSummed = isShort && entry.hasRef; // its words are on its own line
      if (isSummed) add(() => headOf(entry, cells().join(' | '), spoken), isPlain ? '' : ':');
      else if (isShort && isPlain) return add(() => `${headOf(entry, '', spoken)}: ${cells().map((text) => quote(text)).join(' | ')}`);
      else add(() => headOf(entry, '', spoken), ':');
      return children.forEach((cell, i) => {
        if (!isSummed || !isPlainCell(cell)) lay(cell, depth + 1, table, roleOf(cell.el) === 'columnheader' ? '' : table.headers[columns[i]] ?? '');
      });
    }
    const { title, rest } = titleOf(entry);
    add(() => headOf(entry, title, spoken), rest.length && ['group', 'thing'].includes(entry.kind) ? ':' : '');
    if (entry.kind === 'control' && takesText(entry.el) && contentOf(entry.el).length > LONGEST_ROW) {
      const { el } = entry, top = entry.area.top - el.scrollTop, area = { ...entry.area, top, bottom: top + el.scrollHeight };
      /** @type {Run} */
      const value = { kind: 'text', el, area, last: area, parts: [], children: [] };
      drafts.push({ entry: value, depth: depth + 1, ...placeInWindow(value), inPanel: el.scrollHeight > el.clientHeight, words: () => quote(contentOf(el)) });
    }
    for (const child of rest) lay(child, depth + 1, table, '');
  };
  const table = { headers: [], spanned: [] };
  for (const entry of entries) lay(entry, 0, table, '');
  return drafts;
}

// lineOf words a draft. Of a long text it also says which share is in the window.
/** @type {(draft: Draft, isLandmark: boolean) => OutlineLine} */
function lineOf({ entry, depth, away, inPanel, words }, isLandmark) {
  /** @type {OutlineLine} */
  const line = { depth, text: words(), away };
  if (isLandmark) line.landmark = true;
  if (inPanel) line.inPanel = true;
  if (entry.kind === 'frame') line.frame = hold(entry.el);
  if (entry.children.length && line.text.endsWith(':')) line.opens = true;
  if (line.text.length > LONGEST_ROW) {
    const { now } = entry.kind === 'text' ? spaceInside(entry.el) : spaceAround(entry.el);
    line.extent = { top: entry.area.top - now.top, bottom: entry.area.bottom - now.top, window: Math.max(0, now.bottom - now.top) };
  }
  return line;
}

// outline numbers new references from nextRef.
/** @type {(nextRef: number, spoken: boolean) => {lines: OutlineLine[], nextRef: number}} */
export function outline(nextRef, spoken) {
  const top = topModal() ?? queryAll('[aria-modal=true]').findLast((el) => isShown(el) && !isDormant(el)) ?? document.documentElement;
  if (!top) return { lines: [], nextRef };
  // A dialog's lists and toasts are often drawn outside it, and over it.
  const beside = top === document.documentElement || topModal() ? [] : childrenOf(document.body).filter(isElement)
    .filter((el) => !holds(el, top) && !isBackground(el) && descendants(el).some((inner) => isOnScreenOver(inner, top)));
  const drafts = draftsOf([top, ...beside].flatMap((el) => entriesOf(el, spoken)), spoken);

  // Landmarks are the controls and headings that mean something without what is around them.
  const named = drafts.filter(({ entry }) => entry.kind === 'control' || (entry.kind === 'caption' && entry.role === 'heading'));
  const landmarks = new Set([...Map.groupBy(named, ({ entry }) => wordingOf(entry.el)).values()].filter((alike) => alike.length === 1).flat());
  /** @type {(list: Draft[], most: number) => Draft[]} */
  const nearest = (list, most) => (list.length > most ? list.toSorted((a, b) => Math.abs(a.away) - Math.abs(b.away)).slice(0, most) : list);
  const wanted = new Set(nearest(drafts, MOST_LINES));
  for (const draft of nearest([...landmarks].filter((draft) => !wanted.has(draft)), MOST_LANDMARKS)) wanted.add(draft);
  /** @type {(list: Draft[]) => Element[]} */
  const addressed = (list) => list.filter(({ entry }) => entry.kind !== 'text' && entry.hasRef).map(({ entry }) => entry.el);
  nextRef = refer(addressed(drafts.filter((draft) => wanted.has(draft))), addressed(drafts), nextRef);

  /** @type {OutlineLine[]} */
  const lines = [];
  for (const draft of drafts) {
    const last = lines.at(-1);
    if (wanted.has(draft)) lines.push(lineOf(draft, landmarks.has(draft)));
    else if (last?.skipped && last.away < 0 === draft.away < 0) last.skipped++;
    else lines.push({ depth: 0, text: '', away: draft.away, skipped: 1 });
  }
  return { lines, nextRef };
}

// isOnScreenOver is true of a list, menu or live region that nothing of a dialog, or of its backdrop, lies over.
/** @type {(el: Element, dialog: Element) => boolean} */
function isOnScreenOver(el, dialog) {
  if (!is(el, `[role=listbox], [role=menu], [role=tooltip], ${LIVE}`) || !isSeen(el)) return false;
  const { left, top, right, bottom } = common(areaOf(el), windowSpace().now);
  const hit = right > left && bottom > top ? elementAt((left + right) / 2, (top + bottom) / 2) : null;
  return holds(el, hit) && !holds(dialog, hit) && lineage(el).some((a) => ['fixed', 'absolute'].includes(positionOf(a)));
}
