// The header and the rows of a table that is marked up as one.

import { isControl, labelsOf, roleOf } from './aria.js';
import { cellsOf, isTableRow, tableOf } from './columns.js';
import { closest, descendants, holds, is, isShown, lineage, textOf } from './dom.js';
import { captionsOver } from './grids.js';
import { structureOf } from './places.js';
import { digest } from './read.js';
import { isPageLevel, isWordy } from './rows.js';
import { isSeen } from './seen.js';
import { isEntryField, isFormLayout } from './tables.js';

/** @typedef {import('./tables.js').FoundList} FoundList */

// isRowOfHeads is for a header with an empty td above its buttons, beside which a th counts as that of a row.
/** @type {(row: Element) => boolean} */
const isRowOfHeads = (row) => cellsOf(row).filter((cell) => is(cell, 'th')).length > 1 && cellsOf(row).every((cell) => is(cell, 'th') || !textOf(cell));

// spansColumns is true of a row whose only text does so: the notice of an empty table, the title of a group, or the details of the row above.
/** @type {(row: Element) => boolean} */
const spansColumns = (row) => {
  const worded = cellsOf(row).filter((cell) => textOf(cell));
  return worded.length > 1 && new Set(worded).size === 1 && !descendants(row).some(isEntryField);
};

// cellsBelow gives each row of a table its cells, with those that reach down into it from above.
/** @type {(rows: Element[]) => Map<Element, Element[]>} */
function cellsBelow(rows) {
  const all = new Map(rows.map((row) => [row, cellsOf(row)]));
  for (const [i, row] of rows.entries()) {
    for (const [column, cell] of (all.get(row) ?? []).entries()) {
      const next = rows[i + 1], from = closest(cell, isTableRow);
      if (next && from && /** @type {HTMLTableCellElement} */ (cell).rowSpan > i + 1 - rows.lastIndexOf(from, i)) all.set(next, (all.get(next) ?? []).toSpliced(column, 0, cell));
    }
  }
  return all;
}

// headsAmong are the rows of a table's header, down to the one that names the columns.
/** @type {(rows: Element[]) => Element[]} */
function headsAmong(rows) {
  const at = rows.findIndex((row, i) => row.closest('thead') || (cellsOf(row).length > 1 && cellsOf(row).every((cell) => roleOf(cell) === 'columnheader' || !textOf(cell))) || (!i && isRowOfHeads(row)));
  if (at < 0) return rows.length > 1 && captionsOver(rows) === rows[0] ? [rows[0]] : [];
  const [first, second] = rows.slice(at), groups = new Set(cellsOf(first)).size < cellsOf(first).length;
  return groups && second && cellsOf(second).every((cell) => is(cell, 'th, [role=columnheader]')) && isWordy(textOf(second)) && !descendants(second).some(isEntryField) ? [first, second] : [first];
}

// isSheetOfValues is true of a table with a caption and a value or a field in each row.
/** @type {(rows: Element[]) => boolean} */
const isSheetOfValues = (rows) => rows.every((row) => cellsOf(row).length === 2 && (roleOf(cellsOf(row)[0]) === 'rowheader' || /(^|[:：])$/.test(textOf(cellsOf(row)[0]))))
  && rows.some((row) => textOf(cellsOf(row)[0]));

/** @type {(table: Element) => FoundList | undefined} */
export function tableList(table) {
  const all = descendants(table).filter((el) => isTableRow(el) && tableOf(el) === table && !el.closest('tfoot'));
  const heads = headsAmong(all), header = heads.at(-1), body = all.filter((row) => !heads.includes(row) && !row.closest('thead') && isShown(row));
  const spanned = table.querySelector('[rowspan]:not([rowspan="1"])') && new Map([...cellsBelow(heads), ...cellsBelow(body)]);
  const cells = (/** @type {Element} */ row) => spanned?.get(row) ?? cellsOf(row), width = cells(header ?? all[0] ?? table).length;
  const paired = body.length % 2 === 0 && body.every((row, i) => (i % 2 ? new Set(cellsOf(row)).size === 1 && cellsOf(row).length > 1 : !spansColumns(row)));
  // A row that asks a question of its item, or folds a group, has controls that need a place.
  const rows = body.filter((row, i) => (paired ? i % 2 === 0 : cells(row).length > Math.min(1, width - 1) && cells(row).length >= width - 1 && (!spansColumns(row) || descendants(row).some(isControl))));
  if (rows.every(spansColumns)) rows.length = 0;
  if (!header && (isFormLayout(rows) || !rows.length || isSheetOfValues(rows))) return undefined;
  if (width === 2 && isFormLayout(rows) && rows.some((row) => descendants(row).some((el) => isEntryField(el) && labelsOf(el).some(isSeen)))) return undefined;
  // The titles of groups begin with the first row, or else one parts pinned rows from the rest. Any others are details.
  const spanning = body.slice(0, -1).filter(spansColumns), details = spanning.length > 1 && spanning[0] !== body[0] ? body.filter((row) => spansColumns(row) && !rows.includes(row)) : [];
  const grouped = !paired && (all.length - details.length > rows.length + 2 || spanning.some((row) => !details.includes(row)) || body.some((row) => cells(row).length > cellsOf(row).length));
  const parts = new Map(paired ? rows.map((row, i) => [row, [body[2 * i + 1]]]) : []);
  if (header) parts.set(header, heads);
  return {
    key: structureOf(table) + namesKey(header ? cells(header) : []), rows, header, cells,
    parts, split: grouped || table.querySelectorAll(':scope > tbody').length > (paired ? rows.length : 1),
  };
}

/** @type {(captions: Element[]) => string} */
export const namesKey = (captions) => digest(captions.map((cell) => textOf(cell).replace(/\P{L}/gu, '')).join());

// isBodyOf is true of a table's rows that scroll under a header which is a table of its own. They may have a copy of it that has no height.
/** @type {(above: FoundList | undefined, list: FoundList) => boolean} */
export function isBodyOf(above, { header, rows, cells }) {
  if (!above?.header || above.rows.length || !isTableRow(above.header) || !cells || (header && header.getBoundingClientRect().height > 2)) return false;
  const first = rows[0] ?? header;
  return [0, 1].includes((above.cells ?? cellsOf)(above.header).length - cells(first).length) && lineage(first).slice(0, 8).some((a) => holds(a, above.header ?? null) && !isPageLevel(a));
}
