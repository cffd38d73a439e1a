// Text that is drawn over other text.

import { isBackground } from './aria.js';
import { childrenOf, elements, holds, is, isText, lineage, styleOf, textOf } from './dom.js';
import { whole } from './find.js';
import { selectorHint, structureOf } from './places.js';
import { precedes } from './rows.js';
import { alphaIn, areaOf, common, isSeen, overflowOf, overlaps, ownOpacity, plainArea, positionOf } from './seen.js';

const MOST_TEXT_BOXES = 1500;

/** @typedef {{el: Element, node: Text, box: Area}} TextBox */

// isOnPage is false of a text that is pushed out of reach, so that a picture stands for it.
/** @type {(rect: DOMRect) => boolean} */
const isOnPage = ({ left, right, bottom }) => bottom + scrollY > 0
  && (styleOf(document.documentElement).direction === 'rtl' ? left + scrollX < innerWidth : right + scrollX > 0);

/** @type {() => TextBox[]} */
function textBoxes() {
  /** @type {TextBox[]} */
  const boxes = [];
  const range = document.createRange();
  for (const el of elements()) {
    if (boxes.length > MOST_TEXT_BOXES) break;
    for (const node of childrenOf(el)) {
      if (!isText(node) || !/[\p{L}\p{N}]{2}/u.test(node.data) || el instanceof SVGElement || !isSeen(el)) continue;
      range.selectNode(node);
      for (const rect of range.getClientRects()) if (isOnPage(rect)) boxes.push({ el, node, box: plainArea(rect) });
    }
  }
  return boxes;
}

// clippedBox is what the boxes around a text leave of it.
/** @type {(text: TextBox) => Area} */
const clippedBox = ({ el, box }) => lineage(el).reduce((left, a) => (overflowOf(a) === 'visible' ? left : common(left, areaOf(a))), box);

// showsThrough is true if nothing between a text and what it shares with another could hide the other, or is on its way.
/** @type {(el: Element, other: Element, spot: Area) => boolean} */
const showsThrough = (el, other, spot) => lineage(el).filter((a) => !holds(a, other)).every((a) => {
  const { backgroundColor, backgroundImage, backdropFilter, transform } = styleOf(a);
  const paints = alphaIn(backgroundColor) > 0.3 || backgroundImage !== 'none' || backdropFilter !== 'none';
  return !(paints && overlaps(areaOf(a), spot)) && !['fixed', 'sticky'].includes(positionOf(a)) && ownOpacity(a) > 0.6
    && !a.getAnimations().length && !/3d|matrix\((?!1, 0, 0, 1,)/.test(transform) && !is(a, '[aria-hidden=true]');
}) && alphaIn(styleOf(el).color) > 0.5;

/** @type {(el: Element) => string} */
const quoted = (el) => (textOf(el).length <= 80 ? `"${textOf(el)}"` : `the text of ${selectorHint(el)}`);

/** @type {() => Flaw[]} */
export function overlappingTexts() {
  const boxes = textBoxes().sort((a, b) => a.box.top - b.box.top);
  /** @type {(a: Area, b: Area) => boolean} */
  const collide = (a, b) => {
    const { left, top, right, bottom } = common(a, b);
    return right - left > 12 && bottom - top > 0.6 * Math.max(a.bottom - a.top, b.bottom - b.top);
  };
  for (const [i, a] of boxes.entries()) {
    for (let j = i + 1; j < boxes.length && boxes[j].box.top < a.box.bottom; j++) {
      const b = boxes[j], spot = common(a.box, b.box);
      if (a.el === b.el || !collide(a.box, b.box) || a.node.data === b.node.data || !collide(clippedBox(a), clippedBox(b))) continue;
      if (!showsThrough(a.el, b.el, spot) || !showsThrough(b.el, a.el, spot) || isBackground(a.el) || isBackground(b.el)) continue;
      const [first, second] = precedes(a.el, b.el) ? [a.el, b.el] : [b.el, a.el];
      return [{ how: 'overlaps', place: structureOf(first), what: quoted(first), by: quoted(second), text: whole(textOf(first)) }];
    }
  }
  return [];
}
