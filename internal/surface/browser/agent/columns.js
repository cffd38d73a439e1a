// What each text of a row says of it, and in which column it stands.

import { isControl, roleOf } from './aria.js';
import {
  attr, childrenOf, closest, descendants, displayOf, holds, is, isElement, isInline, isText, lineage, parentOf, styleOf, textOf,
} from './dom.js';
import { whole } from './find.js';
import { memo, memoPair } from './memo.js';
import { landmarkRoles } from './roles.js';
import {
  around, CONTROL, HEADING, holdsRival, indexesOf, isAside, isItem, isOwn, isPageLevel, isRepeated, isWordy, JOINT, LONGEST_NAME,
  names, pathFrom, phrasesOf, PICTURE, PLAIN, scopesOf, shapeFrom, weightOf,
} from './rows.js';
import { isTime, isTimeElement, timePatterns } from './times.js';

// SORTS. A name or an id lasts as long as its row. A number may be an id, and a
// generated id may differ in the next run. A position, a time, a status and a
// detail (a price, an owner) can pass to another row. An action or a caption is
// the same in all.

export const STATUS = new RegExp('^(?:not |un|in|past |partially |partly )?(?:new|open|closed|draft|paid|due|overdue|pending|active|enabled|disabled'
  + '|done|to ?do|doing|complete|completed|progress|review|stock|hold|out of stock|sold out|on hold|available|ready|running|stopped|paused|queued|waiting'
  + '|failed|passed|error|ok|success|sent|read|shipped|delivered|processing|cancell?ed|refunded|returned|approved|rejected|declined|accepted'
  + '|published|archived|deleted|blocked|suspended|banned|invited|verified|confirmed|resolved|merged|expired|scheduled|submitted|started'
  + '|assigned|online|offline|away|busy|live|void|low|medium|normal|high|urgent|critical|yes|no|true|false|on|off|none|n/a|admin|owner|member|guest'
  + '|editor|viewer|backlog|triage|trial|late|idle|healthy|unknown|warning|(?:awaiting|needs|pending|under|(?:ready|waiting|out) (?:for|to|on)) [a-z ]{2,20}|in transit)$', 'i');
export const ACTION = /^(?:edit|delete|remove|view|show|details|more|select|copy|share|download|reply|read more|learn more|view details|add to cart)$/i;
const CODE = /^(?:#\d+|(?:[A-Z]{1,6}(?:[-_/]\d+|\d{2,})|[a-z]{1,6}[-_]\d+)(?:[-_/]\d+)*)$/;
// NUMBERED are the things that go by a number, as in "Order 12".
const NUMBERED = '(?:order|invoice|ticket|issue|case|booking|receipt)';
const NUMBERED_THING = new RegExp(`^${NUMBERED} \\d+$`, 'i');
const LEADING_CODE = /^((?:\p{L}+ )?(?:#\d+|[A-Z]{2,6}-\d+(?:-\d+)*)):? /u;
const RANDOM_ID = /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,}|\d{10,}|(?:[a-z]+_)?(?=(?:[a-z]*\d){2})[\da-z]{12,})$/i;

/** @type {[Sort, RegExp][]} */
const LABELS = [
  ['position', /^(?:rank|pos|position|place|row|index)$/],
  ['status', /\b(?:status|state|stage|priority|severity|badge|chip|pill|tags?)\b/],
  ['status', /^(?:phase|progress|result|health|zustand|statut|état|estado|stato|tilstand|stan|статус|状态|狀態|状態|ステータス|상태)$/],
  ['detail', /\b(?:owner|assignee|assigned|manager|mgr|reviewer|approver|supervisor|agent|reports to|by|qty|quantity|count|total|amount|price|votes|score|stock)\b/],
  ['time', /^(?:last \w+|updated|modified|created|edited|posted|opened|added|due|expires)(?: at| on)?$/],
  ['id', /\b(?:id|sku|ref|reference)$|^(?:\w+ )(?:no|number)$/],
  ['name', /\b(?:name|title|subject)$/],
];
/** @type {(label: string) => Sort | undefined} */
export const sortByLabel = (label) => LABELS.find(([, pattern]) => pattern.test(label))?.[0];

/** @type {(text: string, label: string) => Sort} */
export function sortOf(text, label) {
  const labelled = sortByLabel(label);
  if (RANDOM_ID.test(text)) return 'generated';
  if (labelled) return labelled;
  if (isTime(text)) return 'time';
  if (STATUS.test(text)) return 'status';
  if (CODE.test(text) || NUMBERED_THING.test(text) || (/^\d+$/.test(text) && /^(?:nr|nº|num|number|nummer|numéro|número)$/.test(label))) return 'id';
  if (/^\d+$/.test(text) && NUMBERED_THING.test(`${label} ${text}`)) return 'id';
  if (/^\d+\.?$/.test(text)) return 'number';
  return !isWordy(text) || /^(?:\p{Sc}\s?\d|\d[\d.,]* ?(?:\p{Sc}|%|\p{Ll}+$|[kMG]i?B$|USD$|EUR$|GBP$))/u.test(text) ? 'detail' : 'name';
}

/** @type {(el: Element) => boolean} */
export const isCell = (el) => is(el, 'td, th') || ['cell', 'gridcell', 'rowheader', 'columnheader'].includes(roleOf(el));
/** @type {(el: Element) => boolean} */
export const isTableRow = (el) => el.localName === 'tr' || roleOf(el) === 'row';
/** @type {(el: Element) => boolean} */
export const isListed = (el) => isItem(el) && !landmarkRoles.has(roleOf(el));

// cellsOf lists a row's cells, each as often as it spans columns.
/** @type {(row: Element) => Element[]} */
export const cellsOf = memo((row) => childrenOf(row).filter(isElement).flatMap((el) => {
  if (!isCell(el)) return isTableRow(el) ? [] : cellsOf(el);
  return Array(Math.min(Number(attr(el, 'colspan') || attr(el, 'aria-colspan')) || 1, 100)).fill(el);
}));

/** @type {(table: Element | undefined) => string[]} */
const headersOf = memo((table) => {
  const cell = table?.querySelector('thead tr:last-child > *, th:not([scope=row]), [role=columnheader]');
  const row = cell && (roleOf(cell) === 'columnheader' || cell.closest('thead')) && closest(cell, isTableRow);
  if (!row || tableOf(row) !== table) return [];
  return cellsOf(row).map((header) => whole(textOf(header).replace(/^[^\p{L}#]+|[^\p{L}\p{N})#]+$/gu, '').replace(/[·/]/g, ' ')));
});
/** @type {(row: Element) => Element | undefined} */
export const tableOf = (row) => closest(row, (el) => el.localName === 'table' || ['table', 'grid', 'treegrid'].includes(roleOf(el)));

// columnNamesOf are the names of a table row's columns: their headers, or else their numbers.
/** @type {(row: Element) => string[]} */
const columnNamesOf = memo((row) => {
  const headers = headersOf(tableOf(row));
  return cellsOf(row).map((_, i) => (headers[i] && headers.indexOf(headers[i]) === headers.lastIndexOf(headers[i]) ? headers[i] : `${i + 1}`));
});

// slotsOf says where each phrase stands in a row: in a table by its column, and
// otherwise by its element, as in "h3" or "span 2 of 3".
/** @type {(row: Element) => Map<Phrase, string>} */
export const slotsOf = memo((row) => {
  /** @type {(phrases: Phrase[]) => [Phrase, string][]} */
  const byElement = (phrases) => [...Map.groupBy(phrases, (p) => p.el.localName)]
    .flatMap(([tag, like]) => like.map((p, i) => /** @type {[Phrase, string]} */ ([p, i ? `${tag} ${i + 1} of ${like.length}` : tag])));
  const cells = isTableRow(row) ? cellsOf(row) : [];
  const slots = new Map();
  for (const [at, phrases] of Map.groupBy(phrasesOf(row), (p) => cells.findIndex((cell) => holds(cell, p.el)))) {
    const column = at < 0 ? '' : columnNamesOf(row)[at];
    for (const [p, slot] of byElement(phrases)) slots.set(p, column && p === phrases[0] ? column : `${column && `${column}/`}${slot}`);
  }
  return slots;
});

// labelOf is what the page calls a phrase, in small letters.
/** @type {(p: Phrase) => string} */
function labelOf({ el }) {
  const cell = closest(el, isCell), row = cell && closest(cell, isTableRow);
  const before = el.previousElementSibling;
  const names = [
    before && (is(before, 'dt') || textOf(before).endsWith(':')) ? textOf(before).replace(/:$/, '') : '',
    row && phrasesOf(cell).length === 1 ? headersOf(tableOf(row))[cellsOf(row).indexOf(cell)] ?? '' : '',
    ...lineage(el).slice(0, 2).filter((a) => a === el || phrasesOf(a).length === 1 && !isItem(a))
      .flatMap((a) => [attr(a, 'data-field'), ...a.classList].map((name) => name.replace(/(?<=[a-z])(?=[A-Z])|[-_]+/g, ' '))),
  ].map((name) => name.toLowerCase());
  return names.find(sortByLabel) ?? (names[0] || names[1]);
}

// isPill is true of a few words on a ground of their own, as a status or a tag is drawn.
/** @type {(el: Element) => boolean} */
export const isPill = (el) => textOf(el).length < 30 && (displayOf(el).startsWith('inline') || parseFloat(styleOf(el).borderRadius) > 0)
  && !is(el, 'code, kbd, mark') && !isCell(el) && !isItem(el) && !descendants(el).some(isControl)
  && !['rgba(0, 0, 0, 0)', styleOf(parentOf(el) ?? el).backgroundColor].includes(styleOf(el).backgroundColor);

// factsIn cuts a line where one fact ends and the next begins.
/** @type {(p: Phrase) => string[]} */
function factsIn({ el, text, kind }) {
  if (kind === CONTROL || kind === PICTURE || isTime(text)) return [text];
  const CUT = '\n';
  for (const inner of childrenOf(el).filter(isElement).filter(isInline)) {
    const part = textOf(inner);
    const label = attr(inner, 'class').toLowerCase().replace(/[-_]+/g, ' ');
    if (part && (isTimeElement(inner) || isTime(part) || STATUS.test(part) || sortByLabel(label) === 'status' || isPill(inner))) {
      text = text.replace(part, `${CUT}$&${CUT}`);
    }
  }
  return text.replace(LEADING_CODE, `$1${CUT}`).replace(/^(\d+\.|(?!19|20)\d{4,}) (?=\p{Lu})/u, `$1${CUT}`)
    .replace(timePatterns().ago, `${CUT}$&${CUT}`)
    .split(/\n|(?:^| )[·•|—–-](?= |$)|[()[\]]|[,;] (?!\d{4}\b)/).map((fact) => fact.trim()).filter((fact) => /[\p{L}\p{N}]/u.test(fact));
}

// piecesOf takes from a line the facts that may change, and leaves the rest as
// its name: "#12 Roof repair, Paid" has an id, a name and a status.
/** @type {(p: Phrase) => Piece[]} */
export const piecesOf = memo((phrase) => {
  const { el, text } = phrase;
  const label = labelOf(phrase);
  /** @type {(text: string, sort: Sort) => Piece} */
  const piece = (text, sort) => ({ phrase, text: text.replaceAll(JOINT, ', '), sort, label });
  if (text.length > LONGEST_NAME) return [];
  if (is(el, 'dt') || text.endsWith(':')) return [piece(text, 'caption')];
  if (closest(el, isTimeElement)) return [piece(text, 'time')];
  if (ACTION.test(text) && closest(el, isControl)) return [piece(text, 'action')];
  const facts = factsIn(phrase).map((fact) => {
    const [, caption = '', value = fact] = fact.match(/^(\p{L}[\p{L} ]{0,20}): (.+)$/u) ?? fact.match(/^((?:\p{L}+ )?by|assigned to|due|updated) (.+)$/iu) ?? [];
    const stated = sortByLabel(caption.toLowerCase());
    if (LEADING_CODE.test(`${fact} `) && !fact.includes(' ', fact.search(/[#-]/))) return piece(fact, 'id');
    if (sortByLabel(fact.toLowerCase()) === 'time' || childrenOf(el).some((n) => isElement(n) && isTimeElement(n) && textOf(n) === fact)) return piece(fact, 'time');
    const sort = stated ? sortOf(value, caption.toLowerCase()) : sortOf(fact, '');
    const isTag = sort === 'name' && !text.startsWith(fact) && childrenOf(el).some((n) => isElement(n) && textOf(n) === fact && isPill(n));
    return piece(fact, isTag ? 'status' : sort);
  });
  /** @type {(fact: Piece, i: number) => boolean} */
  const standsApart = ({ sort }, i) => sort !== 'name' && (sort !== 'number' || i === 0);
  const stated = sortByLabel(label);
  if (facts.length < 2 || !facts.some(standsApart) || (stated && stated !== 'name')) {
    return [piece(text, facts.length === 1 && !stated && facts[0].sort !== 'number' ? facts[0].sort : sortOf(text, label))];
  }
  const name = facts.filter((fact, i) => !standsApart(fact, i));
  const id = facts.find(({ sort }) => sort === 'id');
  return facts.flatMap((fact, i) => {
    if (fact === name[0]) return piece(name.map(({ text }) => text).join(', '), 'name');
    if (fact.sort === 'id' && fact !== id) return piece(fact.text, 'detail');
    return standsApart(fact, i) ? fact : [];
  });
});

// frameOf is the row in which a phrase has its slot, as seen from a control.
/** @type {(control: Element, p: Phrase) => Element} */
export function frameOf(control, p) {
  const item = closest(control, isListed);
  if (item && holds(item, p.el)) return item;
  return closest(control, (a) => holds(a, p.el) && phrasesOf(a).length > 1) ?? control;
}

// standsAt reports whether a phrase is in a recorded column. If the row has been
// rebuilt without that column, its most prominent name or its first id will do.
/** @type {(p: Phrase, text: string, column: string, row: Element, leads: boolean) => boolean} */
function standsAt(p, text, column, row, leads) {
  const slots = slotsOf(row);
  const cells = isTableRow(row) ? cellsOf(row) : [];
  if (slots.get(p) === column) return true;
  if (/^\d+$/.test(column) && cells.length) return !!cells[Number(column) - 1] && phrasesOf(cells[Number(column) - 1])[0] === p;
  if ((cells.length && columnNamesOf(row).includes(column)) || [...slots.values()].includes(column)) return false;
  const pieces = phrasesOf(row).flatMap(piecesOf);
  const best = [pieces.filter(({ sort }) => sort === 'name').sort(byStanding)[0], pieces.find(({ sort }) => sort === 'id' || sort === 'number')];
  return !leads || best.some((piece) => piece?.phrase === p && piece.text === text);
}

// byStanding puts first the name that the page makes the most of.
/** @type {(a: Piece, b: Piece) => number} */
export function byStanding(a, b) {
  /** @type {(piece: Piece) => number} */
  const rank = ({ phrase: { el, kind }, label }) => {
    if (kind === HEADING || closest(el, (cell) => roleOf(cell) === 'rowheader')) return 0;
    return sortByLabel(label) === 'name' && kind === PLAIN ? 1 : 1 + kind;
  };
  return rank(a) - rank(b) || weightOf(b.phrase) - weightOf(a.phrase);
}

/** @type {(scope: Element, text: string) => Phrase[]} */
const stating = memoPair((scope, text) => {
  const [start] = text.split(', ');
  return phrasesOf(scope).filter((p) => p.text.includes(start) && (p.text === text || piecesOf(p).some((piece) => piece.text === text)));
});

// ON_LINE starts the name of a column of a grid whose rows have no elements.
export const ON_LINE = 'cell ';

// levelWith are the phrases that such a grid lays out level with control.
/** @type {(control: Element) => Phrase[]} */
export const levelWith = memo((control) => {
  const cell = lineage(control).slice(0, 3).find((el) => displayOf(parentOf(el) ?? el) === 'grid');
  if (!cell) return [];
  const cells = childrenOf(/** @type {Element} */ (parentOf(cell))), own = cell.getBoundingClientRect();
  /** @type {(node: Element | Text | undefined) => boolean} */
  const isLevel = (node) => !!node && (isText(node) || (node.getBoundingClientRect().top < own.bottom && node.getBoundingClientRect().bottom > own.top));
  let from = Number(indexesOf(cells).get(cell)), to = from + 1;
  while (isLevel(cells[from - 1])) from--;
  while (isLevel(cells[to])) to++;
  return cells.slice(from, to).filter(isElement).flatMap(phrasesOf);
});

// inColumns reports whether each of parts stands in its column of control's row.
// With isWhole, control must itself be that row.
/** @type {(control: Element, parts: string[], columns: string[], rivals: Element[], isWhole: boolean) => boolean} */
export function inColumns(control, parts, columns, rivals, isWhole) {
  if (columns[0].startsWith(ON_LINE)) {
    return parts.every((part, i) => levelWith(control).some((p, n) => columns[i] === ON_LINE + (n + 1) && piecesOf(p).some(({ text }) => text === part)));
  }
  /** @type {(p: Phrase, i: number) => boolean} */
  const placed = (p, i) => !columns[i] || standsAt(p, parts[i], columns[i], frameOf(control, p), i === 0);
  /** @type {(p: Phrase, place: Place) => boolean} */
  const belongs = (p, place) => isOwn(control, p) || names(p, control, place, rivals, true) || sharesRow(p, control, place, rivals);
  for (const place of [{ scope: control, branch: control }, ...(isWhole ? [] : scopesOf(control))]) {
    // A control that shows the text must itself stand in the column.
    const hits = parts.map((part) => (stating(control, part).some((p) => p.kind !== CONTROL) ? stating(control, part) : stating(place.scope, part)));
    if (hits.every((list) => list.length)) return hits.every((list, i) => list.some((p) => belongs(p, place) && placed(p, i)));
  }
  return false;
}

// sharesRow reports whether scope holds p and control, and no second row.
/** @type {(p: Phrase, control: Element, place: Place, rivals: Element[]) => boolean} */
function sharesRow(p, control, { scope, branch }, rivals) {
  if (isPageLevel(scope) || holdsRival(scope, control, rivals) || pathFrom(scope, p.el).some((el) => isItem(el) || isAside(el))) return false;
  const nearer = branch === control ? [] : around(control, branch);
  const alongside = nearer.filter((q) => shapeFrom(scope, q) === shapeFrom(scope, p));
  return !alongside.length || (isRepeated(scope, control, rivals) && !alongside.some((q) => markupFrom(scope, q) === markupFrom(scope, p)));
}

/** @type {(el: Element) => string} */
export const markupOf = (el) => `${el.localName}.${el.classList[0] ?? ''}`;
/** @type {(scope: Element, p: Phrase) => string} */
export const markupFrom = (scope, p) => pathFrom(scope, p.el).map(markupOf).join();
