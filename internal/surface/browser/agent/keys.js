// What a recording knows a row by.

import { isControl, isField, nameOf, roleOf, takesText } from './aria.js';
import {
  byStanding, cellsOf, frameOf, inColumns, isCell, isListed, isPill, isTableRow, levelWith, markupFrom, markupOf, ON_LINE, piecesOf,
  slotsOf, sortByLabel,
} from './columns.js';
import { attr, childrenOf, closest, descendants, holds, is, isElement, isText, parentOf, textOf } from './dom.js';
import { memo } from './memo.js';
import { landmarkRoles, toggleRoles, words } from './roles.js';
import {
  around, CONTROL, HEADING, headingsIn, holdsRival, inRow, isOwn, isPageLevel, isRepeated, isWordy, JOINT, LONGEST_NAME, phrasesOf,
  PICTURE, PLAIN, precedes, scopesOf, shapeFrom, standsInRow,
} from './rows.js';

const MOST_PEERS = 40;

// peersOf are the rows nearest to row in its list, in their order, row among them.
/** @type {(row: Element) => Element[]} */
export const peersOf = memo((row) => {
  /** @type {(el: Element, around: Element | null) => boolean} */
  const isAllOf = (el, around) => !!around && !isPageLevel(around)
    && childrenOf(around).every((node) => node === el || (isText(node) ? !node.data.trim() : !phrasesOf(node).length));
  const outer = closest(row, (el) => !isAllOf(el, parentOf(el))) ?? row, list = parentOf(outer);
  /** @type {(el: Element) => boolean} */
  const isPeer = (el) => el.localName === outer.localName && phrasesOf(el).length > 0
    && !(isTableRow(el) && (el.closest('thead, tfoot') || cellsOf(el).some((cell) => roleOf(cell) === 'columnheader')));
  const siblings = list ? childrenOf(list).filter(isElement) : [outer];
  const from = Math.max(0, siblings.indexOf(outer) - MOST_PEERS / 2);
  return siblings.slice(from, from + MOST_PEERS).filter((el) => el === outer || isPeer(el));
});

// isOneOfMany reports whether a box with no role has a twin beside it.
/** @type {(el: Element) => boolean} */
function isOneOfMany(el) {
  if (isPageLevel(el) || phrasesOf(el).length < 2 || landmarkRoles.has(roleOf(el)) || is(el, 'form, section, fieldset')) return false;
  const own = peersOf(el).find((peer) => holds(peer, el)) ?? el;
  /** @type {(box: Element) => string} */
  const start = (box) => phrasesOf(box).slice(0, 2).map((p) => shapeFrom(box, p)).join(' ');
  return peersOf(el).some((peer) => peer !== own && markupOf(peer) === markupOf(own) && start(peer) === start(own));
}

// rowOf is the row, item or card in which control stands, or which it is. It is
// undefined where there is none, or where rows have no boxes of their own.
/** @type {(control: Element, rivals: Element[]) => Element | undefined} */
export function rowOf(control, rivals) {
  if (phrasesOf(control).length > 1 && (isListed(control) || isOneOfMany(control))) return control;
  const all = scopesOf(control).map(({ scope }) => scope).filter((scope) => !isPageLevel(scope) && !landmarkRoles.has(roleOf(scope)));
  /** @type {(scope: Element) => boolean} */
  const saysMore = (scope) => phrasesOf(scope).some((p) => !isOwn(control, p));
  const item = all.find(isListed);
  if (item) return saysMore(item) ? item : undefined;
  const scopes = all.filter((scope) => !holdsRival(scope, control, rivals)), last = scopes.at(-1);
  if (rivals.length && last && saysMore(last) && isRepeated(last, control, rivals)) return last;
  if (rivals.length) return all.find((scope) => phrasesOf(scope).length < 40 && saysMore(scope) && isOneOfMany(scope));
  if (isField(control) && !toggleRoles.has(roleOf(control))) return undefined;
  // A bare "Delete" means the thing that stands beside it, though there is only one today.
  /** @type {(scope: Element) => boolean} */
  const isItsObject = (scope) => /^(delete|remove|edit)$/i.test(nameOf(control)) && phrasesOf(scope).length < 8 && !is(scope, 'form')
    && around(control, scope).some((p) => p.kind === PLAIN && piecesOf(p).some(({ sort }) => sort === 'name'));
  /** @type {(scope: Element) => boolean} */
  const isNumbered = (scope) => /card|item|row|entry/i.test(attr(scope, 'class')) && phrasesOf(scope).length < 12
    && phrasesOf(scope).flatMap(piecesOf).some(({ sort }) => sort === 'id');
  return scopes.find((scope) => saysMore(scope) && (isOneOfMany(scope) || isNumbered(scope) || isItsObject(scope)))
    ?? (last && last === scopesOf(control).at(-1)?.scope && standsInRow(control) ? last : undefined);
}

// loneRowOf is for a recording, where rowOf finds none: a button that stands on one line
// with a name acts on what that names, whatever it is called and though no twin is there today.
/** @type {(control: Element) => Element | undefined} */
export function loneRowOf(control) {
  const isChrome = closest(control, (el) => is(el, 'form, dialog') || (landmarkRoles.has(roleOf(el)) && !['main', 'region'].includes(roleOf(el))));
  if (isChrome || (roleOf(control) !== 'button' && !toggleRoles.has(roleOf(control)))) return undefined;
  const own = control.getBoundingClientRect();
  /** @type {(p: Phrase) => boolean} */
  const namesIt = (p) => {
    const { top, bottom } = p.el.getBoundingClientRect();
    return !holds(p.el, control) && top < own.bottom - 2 && bottom > own.top + 2 && p.kind !== PICTURE && !closest(p.el, (el) => isControl(el) && roleOf(el) !== 'link')
      && piecesOf(p).some(({ sort }) => sort === 'name' || sort === 'id');
  };
  return scopesOf(control).map(({ scope }) => scope).find((scope) => !isPageLevel(scope) && !landmarkRoles.has(roleOf(scope)) && phrasesOf(scope).length < 8
    && phrasesOf(scope).some((p) => !isOwn(control, p) && namesIt(p)) && !phrasesOf(scope).flatMap(piecesOf).some(({ sort }) => sort === 'generated'));
}

// keyedPieces gives each of a row's pieces under a key that the same piece has in its peers.
/** @type {(row: Element) => Map<string, Piece>} */
const keyedPieces = memo((row) => {
  const keyed = new Map();
  for (const p of phrasesOf(row).slice(0, 200)) {
    const path = isTableRow(row) ? slotsOf(row).get(p) : markupFrom(row, p).replace(/^(\w+)\.[^,]*/, '$1');
    for (const piece of piecesOf(p)) {
      let n = 0;
      while (keyed.has(`${path} ${n}`)) n++;
      keyed.set(`${path} ${n}`, piece);
    }
  }
  return keyed;
});

// compared are a row's pieces as their columns show them.
/** @type {(row: Element) => Cell[]} */
export function compared(row) {
  const peers = peersOf(row);
  return comparedWith(keyedPieces(peers.find((peer) => holds(peer, row)) ?? row), peers.map(keyedPieces));
}

// comparedWith judges each piece by its column: "Open" among names is a name, a
// word among statuses is a status, and 1, 2, 3 are positions.
/** @type {(own: Map<string, Piece>, peers: Map<string, Piece>[]) => Cell[]} */
function comparedWith(own, peers) {
  return [...own].map(([key, piece]) => {
    const column = peers.flatMap((peer) => peer.get(key) ?? []);
    const distinct = new Set(column.map(({ text }) => text)).size;
    /** @type {(sort: Sort) => number} */
    const share = (sort) => column.filter((other) => other.sort === sort).length / column.length;
    let { sort } = piece;
    const isAlone = piecesOf(piece.phrase).length === 1;
    if (isAlone && sort === 'name' && share('status') >= 0.5) sort = 'status';
    else if (isAlone && sort === 'status' && share('name') > 0.5 && distinct === column.length) sort = 'name';
    else if (isAlone && share('generated') > 0.5) sort = 'generated';
    if (closest(piece.phrase.el, isControl) && column.length > 1 && distinct === 1) sort = 'action';
    if (/^#?\d+\.?$/.test(piece.text) && sortByLabel(piece.label) !== 'id' && (sort !== 'id' || piece.text[0] === '#') && counts(column, peers.length)) sort = 'position';
    return { ...piece, sort, column, unsure: distinct < column.length || column.length < peers.length };
  });
}

// counts reports whether a column numbers its rows, from the start of a list or of a page of it.
/** @type {(column: Piece[], rows: number) => boolean} */
function counts(column, rows) {
  const numbers = column.map(({ text }) => Number(text.replace(/\D/g, '')));
  const [first] = numbers;
  return numbers.every((n, i) => n === first + i)
    && (first <= 1 || rows >= MOST_PEERS / 2 || /^(#|no)$/.test(column[0].label) || (rows >= 5 && first < 100 && first % 5 === 1))
    && !(first > 999 && rows < MOST_PEERS / 2);
}

// HANDLE is what stands for a thing though it is no word: an address, a file or a host.
const HANDLE = /^\S*[\p{L}\d][@./_]\p{L}\S*$/u;
// SERIAL is a phone number, a version, an IP address or a seat.
const SERIAL = /^(?:\+\d[\d ()-]{6,}|v\d+(?:\.\d+)+|\d+(?:\.\d+){2,}|[A-Z]\d|\d+[A-Z])$/;
// WHAT_ROWS_ARE are the headers of a column that may say what each row is.
const WHAT_ROWS_ARE = /^(?:customer|client|employee|user|member|person|contact|company|product|item|task|project|file|e-?mail|\w+ name)$/;

/** @type {(cell: Cell) => boolean} */
const isTitleCell = ({ phrase: { el, kind }, label }) => kind === HEADING || !!closest(el, (a) => roleOf(a) === 'rowheader')
  || (sortByLabel(label) === 'name' && !(closest(el, isCell) && WHAT_ROWS_ARE.test(label)));

// isSerial reports whether a column's numbers were given out in turn, and count nothing.
/** @type {(cell: Cell) => boolean} */
function isSerial({ text, column }) {
  const numbers = column.map((piece) => parseInt(piece.text, 10));
  return text.length >= 3 && ((column.length > 1 && Math.max(...numbers) - Math.min(...numbers) < 100)
    || column.every((piece) => piece.text.length > 3));
}

const MANY_NAMES = 8; // that many different words are no set of statuses
const NAMED_BY_TEXT = words('link option tab treeitem menuitem');

// isSureName reports whether the page shows that a word is a name. A status in a
// language or a trade that no list knows looks the same, so its wording proves nothing.
/** @type {(cell: Cell, entered: string[]) => boolean} */
function isSureName(cell, entered) {
  const { text, column, label, phrase: { el } } = cell;
  if (entered.includes(text) || HANDLE.test(text)) return true;
  if (column.every((piece, i) => piece.text.endsWith(` ${i + 1}`))) return false; // "Guest 2" is a place
  if (sortByLabel(label) === 'name' || WHAT_ROWS_ARE.test(label)) return true;
  const distinct = new Set(column.map((piece) => piece.text)).size;
  if (isPill(el) || column.some((piece) => piece.sort === 'status') || distinct < column.length) return false;
  return isTitleCell(cell) || takesText(el) || !!closest(el, (a) => NAMED_BY_TEXT.has(roleOf(a))) || distinct >= MANY_NAMES;
}

// isSureId reports whether a cell is an id, and not a count or an amount.
/** @type {(cell: Cell, leads: boolean) => boolean} */
const isSureId = (cell, leads) => !cell.unsure && (cell.sort === 'id'
  || (leads && (cell.sort === 'number' ? isSerial(cell) : cell.sort !== 'time' && !sortByLabel(cell.label) && SERIAL.test(cell.text))));

/** @type {(cell: Cell) => boolean} */
const isTelling = ({ sort }) => sort !== 'action' && sort !== 'caption';

// keyOf chooses what identifies a row. It is sure only where the page shows that; otherwise the key is its best guess.
/** @type {(cells: Cell[], entered: string[]) => {key: Cell[], sure: boolean}} */
export function keyOf(cells, entered) {
  const told = cells.filter((cell) => isTelling(cell) && cell.phrase.kind !== PICTURE);
  const named = cells.filter(({ sort }) => sort === 'name'), plain = named.filter(({ phrase }) => !isPill(phrase.el));
  const names = (plain.length ? plain : named).sort(byStanding);
  const [lead] = names, first = told.findIndex((cell) => names.includes(cell) && cell.phrase.kind !== CONTROL);
  // What the participant has just made has a new id in every run.
  if (lead && entered.includes(lead.text)) return { key: [lead], sure: true };

  const ids = told.filter((cell, i) => isSureId(cell, first < 0 || i < first)), [id] = ids;
  const isStrong = !!lead && (isTitleCell(lead) || !!closest(lead.phrase.el, (el) => roleOf(el) === 'link'));
  if (id && !isStrong && (sortByLabel(id.label) === 'id' || first < 0 || told.indexOf(id) < first)) {
    // "Customer ID" may stand before the row's own.
    return { key: ids.filter((cell) => cell === id || (/ /.test(id.label) && cell.sort === 'id')).slice(0, 2), sure: true };
  }
  if (id) return { key: [lead, id], sure: true };
  if (!lead) return { key: [], sure: false };
  if (isTitleCell(lead) && isSureName(lead, entered)) return { key: [lead], sure: true };
  return { key: [lead], sure: !lead.unsure && isSureName(lead, entered) };
}

// isDay reports whether el is one of a row of small numbers, as a day is in its week.
/** @type {(el: Element, row: Element | undefined) => boolean} */
export const isDay = (el, row) => !!row && row !== el && /^\d\d?$/.test(textOf(el))
  && descendants(row).filter((inner) => inner.localName === el.localName || isCell(inner)).length >= 5
  && descendants(row).every((inner) => childrenOf(inner).every((node) => !isText(node) || /^\s*\d?\d?\s*$/.test(node.data)));

// keysOf are ways to say which row el is in. The lasting ones come with the best
// first. The doubtful ones use what may pass to another row. needed is false if
// el's own name says as much. entered is null unless this is for a recording.
/** @type {(el: Element, row: Element, rivals: Element[], entered: string[] | null) => {lasting: Target[], doubtful: Target[], needed: boolean}} */
export function keysOf(el, row, rivals, entered) {
  /** @type {(cell: Cell) => boolean} */
  const isItself = (cell) => row !== el && isOwn(el, cell.phrase);
  /** @type {(cell: Cell) => string} */
  const columnOf = ({ phrase }) => slotsOf(frameOf(el, phrase)).get(phrase) ?? '';
  const cells = compared(row).filter((cell) => !(isItself(cell) && cell.phrase.kind === CONTROL)
    && inColumns(el, [cell.text], [columnOf(cell)], rivals, row === el));
  /** @type {(key: Cell[]) => Target} */
  const by = (key) => {
    const [{ phrase, text }] = key;
    // A row with one heading goes by it in any layout.
    if (key.length === 1 && phrase.kind === HEADING && text === phrase.text && !isOwn(el, phrase) && headingsIn(row).length === 1
      && inRow(el, [text], rivals, true)) return { within: text, exact: true };
    return { within: key.map((cell) => cell.text).join(JOINT), column: key.map(columnOf).join(JOINT), exact: row !== el };
  };
  const { key, sure } = keyOf(cells, entered ?? []);
  // A control that is called "Delete Blue mug" says what the row's name is.
  const isNamedAfter = key.length === 1 && !isItself(key[0]) && row !== el && nameOf(el).includes(key[0].text) && isWordy(key[0].text);
  const { lasting, doubtful } = targetsByKey(key, cells, by, { recording: !!entered, sure: sure || isNamedAfter });
  // What the row is about may be too long to record. And where one word is all that it shows, another row may come to show the same.
  const isTooLong = phrasesOf(row)[0]?.text.length > LONGEST_NAME && !key.some((cell) => cell.sort === 'id' || isTitleCell(cell));
  if (isTooLong || (!sure && !isNamedAfter && row !== el && cells.filter(isTelling).length === 1 && /^\p{L}+$/u.test(key[0]?.text ?? ''))) {
    for (const target of lasting) target.doubtful = true;
  }
  /** @type {(cell: Cell) => boolean} */
  const saysMore = (cell) => !isItself(cell) && isTelling(cell) && ((!!entered && !sure) || (isWordy(cell.text) && cell.sort !== 'time'));
  const saidByName = isNamedAfter || (key.length === 1 && isItself(key[0]) && !cells.some(saysMore));
  const isAnyRow = !key.length && !cells.some((cell) => !isItself(cell) && !['time', 'action', 'caption'].includes(cell.sort)) && peersOf(row).length === 1;
  return { lasting, doubtful, needed: rivals.length > 0 || !(saidByName || isAnyRow) };
}

const MOST_PARTS = 40;

// targetsByKey gives a key, and then the same with more of the row, for when another row has it too. A
// recording takes all that the row shows rather than a guess: a replay that fails is better than one that strays.
/** @type {(key: Cell[], cells: Cell[], by: (key: Cell[]) => Target, how: {recording: boolean, sure: boolean}) => {lasting: Target[], doubtful: Target[]}} */
function targetsByKey(key, cells, by, { recording, sure }) {
  const others = cells.filter((cell) => isTelling(cell) && !key.includes(cell)).slice(0, MOST_PARTS), all = [...key, ...others];
  /** @type {(test: (cell: Cell) => boolean) => Cell[][]} */
  const withEach = (test) => others.filter(test).map((cell) => [...key, cell]);
  const lasting = recording && !sure ? [key.length || others.some(({ sort }) => sort === 'generated') ? all : []]
    : [key, ...withEach(({ sort, text }) => sort === 'id' || (sort === 'name' && (!recording || HANDLE.test(text))))];
  const doubtful = [...recording ? [] : withEach(({ sort }) => sort !== 'name'), all];
  return {
    lasting: lasting.filter((list) => list.length).map(by),
    doubtful: doubtful.filter((list) => list.length).map((list) => ({ ...by(list), doubtful: true })),
  };
}

// lineKeysOf is keysOf for a grid whose rows have no elements. It is undefined for any other layout.
/** @type {(el: Element, rivals: Element[], entered: string[] | null) => ReturnType<typeof keysOf> | undefined} */
export function lineKeysOf(el, rivals, entered) {
  const line = levelWith(el);
  if (!rivals.length || line.filter((p) => !isOwn(el, p)).length < 2 || line.some((p) => p.el !== el && rivals.includes(p.el))) return undefined;
  /** @type {(control: Element) => Map<string, Piece>} */
  const keyed = (control) => new Map(levelWith(control).flatMap((p, i) => (isOwn(control, p) ? [] : piecesOf(p).map((piece, n) => [`${i} ${n}`, piece]))));
  const peers = [el, ...rivals.slice(0, MOST_PEERS)].sort((a, b) => (precedes(a, b) ? -1 : 1));
  const cells = comparedWith(keyed(el), peers.map(keyed));
  /** @type {(key: Cell[]) => Target} */
  const by = (key) => ({
    within: key.map(({ text }) => text).join(JOINT), column: key.map(({ phrase }) => ON_LINE + (line.indexOf(phrase) + 1)).join(JOINT), exact: true,
  });
  const { key, sure } = keyOf(cells, entered ?? []);
  return { ...targetsByKey(key, cells, by, { recording: !!entered, sure }), needed: true };
}
