// Which words of a text a person can see.

import { isCovered } from './cover.js';
import { closest, elements, hasArea, holds, is, isPainted, parentOf, styleOf } from './dom.js';
import { wasTyped } from './editors.js';
import { memo } from './memo.js';
import {
  alphaIn, areaOf, encloses, FAINTEST, isForReaders, isRoomy, isSeen, isTransparent, measured, overlaps, spaceInside,
} from './seen.js';
import { generators } from './sheets.js';

/** @type {Range | undefined} */
let ruler; // one for all, since the page pays for every live range whenever it changes
/** @type {(node: Text, from: number, to: number) => Range} */
export function rangeIn(node, from, to) {
  ruler ??= new Range();
  ruler.setStart(node, from);
  ruler.setEnd(node, to);
  return ruler;
}
/** @type {(node: Text) => Area} */
export const textArea = memo((node) => measured(rangeIn(node, 0, node.length)));

// inked is the part of a line's box that its letters fill.
/** @type {(line: Area) => Area} */
const inked = ({ left, top, right, bottom }) => ({ left, right, top: top + (bottom - top) / 5, bottom: bottom - (bottom - top) / 5 });

// wordsInside puts spaces for the words that lie outside an area. A word is never
// cut, since half a secret would escape redaction.
/** @type {(node: Text, area: Area, from: number, to: number) => string} */
function wordsInside(node, area, from, to) {
  const text = node.data.slice(from, to);
  const lines = [...rangeIn(node, from, to).getClientRects()].filter(hasArea).map(inked);
  if (!text.trim() || lines.every((line) => encloses(area, line))) return text;
  if (!lines.some((line) => overlaps(area, line))) return ' '.repeat(text.length);
  const gap = /(?<=\S)\s+\S|(?<=\p{Ideographic})\p{Ideographic}/gu;
  gap.lastIndex = text.length >> 1;
  const cut = (gap.exec(text) ?? gap.exec(text))?.index; // a miss starts again from the beginning
  return cut ? wordsInside(node, area, from, from + cut) + wordsInside(node, area, from + cut, to) : text;
}

/** @type {(el: Element) => string} */
export const backgroundOf = memo((el) => styleOf(el).backgroundColor);
// backdropOf is the nearest box, from el outwards, that has a colour of its own.
/** @type {(el: Element | null) => Element | null} */
const backdropOf = memo((el) => (!el || backgroundOf(el) !== 'rgba(0, 0, 0, 0)' ? el : backdropOf(parentOf(el))));
/** @type {(el: Element) => boolean} */
const isDecorated = memo((el) => styleOf(el).backgroundImage !== 'none' || styleOf(el).boxShadow !== 'none' || styleOf(el).borderImageSource !== 'none'
  || ['::before', '::after'].some((pseudo) => getComputedStyle(el, pseudo).content !== 'none'));

/** @type {(el: Element) => boolean} */
const isBlended = memo((el) => styleOf(el).mixBlendMode !== 'normal' || styleOf(el).filter !== 'none');

// bandsOf numbers the strips of the page that an area crosses.
/** @type {(area: Area) => number[]} */
export function bandsOf({ top, bottom }) {
  const height = 512, first = Math.floor(top / height);
  return Array.from({ length: Math.floor(bottom / height) - first + 1 }, (_, i) => first + i);
}

// banded sorts boxes into the bands that they cross.
/** @type {(boxes: Element[]) => Map<number, Element[]>} */
export function banded(boxes) {
  const bands = new Map();
  for (const el of boxes) {
    for (const band of bandsOf(areaOf(el))) (bands.get(band) ?? bands.set(band, []).get(band)).push(el);
  }
  return bands;
}

// paintedBoxes are, for each band, the boxes that draw something behind text.
/** @type {() => Map<number, Element[]>} */
const paintedBoxes = memo(() => banded(elements().filter((el) => backdropOf(el) === el
  || is(el, 'img, svg, video, canvas, iframe, object, embed') || isDecorated(el))));

// hasInk reports whether el's letters differ from what is behind them. Where
// anything but one plain colour may be behind, they do.
/** @type {(el: Element) => boolean} */
export const hasInk = memo((el) => {
  const style = styleOf(el);
  if (el instanceof SVGElement) return (style.fill !== 'none' && alphaIn(style.fill) * Number(style.fillOpacity) > FAINTEST) || style.stroke !== 'none';
  if (style.getPropertyValue('-webkit-text-security') !== 'none') return false;
  const colour = style.webkitTextFillColor, backdrop = backdropOf(el);
  const isClear = alphaIn(colour) <= FAINTEST;
  if (!isClear && colour !== (backdrop ? backgroundOf(backdrop) : 'rgb(255, 255, 255)')) return true;
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  if (isClear) return !!closest(el, (a) => styleOf(a).backgroundClip.includes('text'));
  if (alphaIn(colour) < 1 || (!backdrop && (window !== top || style.colorScheme.includes('dark')))) return true;
  /** @type {(box: Element) => boolean} */
  const isBehind = (box) => overlaps(areaOf(box), areaOf(el)) && (!holds(box, el) || (isDecorated(box) && holds(backdrop ?? box, box)));
  return !!closest(el, (a) => isBehind(a) || isBlended(a)) || bandsOf(areaOf(el)).some((band) => paintedBoxes().get(band)?.some(isBehind));
});

/** @type {() => Map<Text, string>} */
const drawnWords = memo(() => new Map());

// seenWords is what a person can read of a text node of el. With spoken, that
// includes what is there for screen readers only.
/** @type {(node: Text, el: Element, how: Looking) => string} */
export function seenWords(node, el, { spoken, wholePage = false }) {
  const { data } = node;
  if (!isPainted(el)) return '';
  if (!data.trim()) return data;
  if (el.localName === 'option') return isSeen(el) ? data : ''; // the browser draws it from a copy
  if (wasTyped(node, el)) return ' ';
  let words = drawnWords().get(node);
  if (words === undefined) {
    const area = textArea(node), { reach } = spaceInside(el);
    words = !isRoomy(inked(area)) || isTransparent(el) || !hasInk(el) ? '' : encloses(reach, area) ? data : wordsInside(node, reach, 0, node.length);
    if (words.trim() && isCovered(el, area, wholePage)) words = '';
    drawnWords().set(node, words);
  }
  return words !== data && spoken && isForReaders(el) ? data : words;
}

// generatedWords is the text that a style sheet puts before or after el's own. Ornaments are left out.
/** @type {(el: Element, pseudo: string) => string} */
export function generatedWords(el, pseudo) {
  if (!generators().has(el) || !isSeen(el)) return '';
  const style = getComputedStyle(el, pseudo);
  const text = stringsIn(style.content.replace(/ \/ ".*/, ''));
  const isHidden = style.display === 'none' || style.visibility !== 'visible' || Number(style.opacity) <= FAINTEST
    || alphaIn(style.webkitTextFillColor) <= FAINTEST || parseFloat(style.fontSize) < 2
    // Where it lies cannot be measured, so one that may have been moved or cut off does not count.
    || style.position !== 'static' || style.transform !== 'none' || style.overflow !== 'visible' || !encloses(spaceInside(el).reach, areaOf(el));
  return !isHidden && /[\p{L}\p{N}\p{Sc}]/u.test(text) ? text : '';
}

// stringsIn joins the strings of a computed content property.
/** @type {(content: string) => string} */
export const stringsIn = (content) => [...content.matchAll(/(url\()?"((?:[^"\\]|\\.)*)"/g)].map(([, isURL, text]) => (isURL ? '' : text)).join('')
  .replace(/\\([\da-f]{1,6}) ?|\\(.)/g, (_, hex, literal) => literal ?? String.fromCodePoint(parseInt(hex, 16)));
