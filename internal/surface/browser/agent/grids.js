// Tables that are not marked up as one: boxes that stand in columns, under a line of captions.

import { isControl } from './aria.js';
import { attr, childrenOf, descendants, displayOf, is, isElement, isText, lineage, parentOf, styleOf, textOf } from './dom.js';
import { memo } from './memo.js';
import { structureOf } from './places.js';
import { isWordy } from './rows.js';
import { namesKey } from './tabular.js';

// boxesIn are the cells of a row, through whatever wraps them all.
/** @type {(row: Element) => Element[]} */
export const boxesIn = memo((row) => {
  if (childrenOf(row).some((node) => isText(node) && node.data.trim())) return [];
  const boxes = childrenOf(row).filter(isElement).filter((el) => styleOf(el).position !== 'absolute');
  return boxes.length === 1 ? boxesIn(boxes[0]) : boxes;
});

// standUnder reports whether cells are side by side, each under its caption. The last may have none, as buttons do.
/** @type {(captions: Element[], cells: Element[]) => boolean} */
function standUnder(captions, cells) {
  const [above, below] = [captions, cells].map((boxes) => boxes.map((el) => el.getBoundingClientRect()));
  /** @type {(a: DOMRect, b: DOMRect) => number} */
  const shared = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left);
  return [0, 1].includes(below.length - above.length) && above.every((box, i) => (!i || shared(box, above[i - 1]) < 2)
    && (!textOf(captions[i]) || !below[i].width || (box.bottom <= below[i].bottom && shared(box, below[i]) > Math.min(box.width, below[i].width) / 2)));
}

// areCaptionsOf reports whether short words head the columns of some rows. If they are built as a row is, that takes a column of numbers under one.
/** @type {(captions: Element[], rows: Element[][], builtApart: boolean) => boolean} */
function areCaptionsOf(captions, rows, builtApart) {
  const names = captions.map(textOf), sample = rows.slice(0, 4);
  if (names.filter(isWordy).length < 2 || names.some((name) => name.length > 40 || /\d/.test(name)) || !sample.length) return false;
  /** @type {(el: Element) => string} */
  const look = (el) => [descendants(el).findLast((inner) => is(inner, 'b, strong')) ?? el, parentOf(el) ?? el].map(styleOf).map((s) => [s.fontWeight, s.color, s.backgroundColor, s.textTransform, s.cursor]).join() + attr(el, 'class');
  return sample.every((cells) => standUnder(captions, cells) && !cells.some((cell, i) => names[i] && textOf(cell) === names[i]))
    && (builtApart || names.some((name, i) => name && sample.every((cells) => /\d/.test(textOf(cells[i])) && look(cells[i]) !== look(captions[i]))));
}

// captionsOver is the line that heads a run of rows: the first of them, or a box just before.
/** @type {(rows: Element[]) => Element | undefined} */
export function captionsOver([first, ...rest]) {
  if (boxesIn(first).length < 2) return undefined;
  const saysSo = /(^|[\s_-])(t?head(er|ing)?s?|hdr)($|\s)/i.test(attr(first, 'class'));
  if (rest.length ? areCaptionsOf(boxesIn(first), rest.slice(0, 4).map(boxesIn), saysSo) : saysSo) return first;
  const before = lineage(first).slice(0, 3).find((el) => el.previousElementSibling)?.previousElementSibling;
  return before && areCaptionsOf(boxesIn(before), [first, ...rest.slice(0, 3)].map(boxesIn), !boxesIn(before).every(isControl) || boxesIn(before).length > 2) ? before : undefined;
}

// linesOfGrid cuts into lines the cells of a grid that has no elements for its rows, if the first line has captions.
/** @type {(box: Element) => Element[][] | undefined} */
function linesOfGrid(box) {
  if (displayOf(box) !== 'grid') return undefined;
  const width = styleOf(box).gridTemplateColumns.match(/px/g)?.length ?? 0, cells = childrenOf(box).filter(isElement);
  if (width < 3 || cells.length % width) return undefined;
  const [captions, ...lines] = Array.from({ length: cells.length / width }, (_, i) => cells.slice(i * width, (i + 1) * width));
  const isPlain = captions?.every((cell) => descendants(cell).length < 6);
  return isPlain && areCaptionsOf(captions, lines, false) && standUnder(captions, lines[lines.length - 1]) ? [captions, ...lines] : undefined;
}

/** @type {(box: Element) => import('./tables.js').FoundList | undefined} */
export function gridList(box) {
  const lines = linesOfGrid(box), parts = new Map(lines?.map((cells) => [cells[0], cells]));
  const [header, ...rows] = parts.keys();
  return lines && { key: structureOf(box) + namesKey(lines[0]), header, rows, parts, cells: (row) => parts.get(row) ?? [], split: false };
}
