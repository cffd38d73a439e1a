// The page's part in checking that words leave pixels, which package pixels leads.
// It scrolls to the words, paints them out, and puts everything back. The document
// is not changed, so the page's observers and scroll listeners hear nothing of it.

import { contentBox, lockedAxes } from './aim.js';
import { isField } from './aria.js';
import { closest, displayOf, fold, held, isDropdown, styleOf, textOf } from './dom.js';
import { rangeIn } from './ink.js';
import { floatingBox } from './messages.js';
import {
  alphaIn, common, FAINTEST, isForReaders, isRoomy, isSeen, NOWHERE, plainArea, spaceAround, spaceInside, windowSpace,
} from './seen.js';
import { isPassing, muffleScrolls, nextFrame } from './watch.js';
import { occurrences } from './words.js';

const PAINTS = {
  blank: 'color: transparent !important; fill: transparent !important',
  strike: 'text-decoration: line-through solid #f0f 1px !important',
  marker: 'color: #f0f !important; background-color: #f0f !important',
};

/** @type {Word[]} */
let sought = [];
let spoken = false;

// wordsOf returns the words that el shows of a phrase. If it only has them in its markup, as an icon's name, all that it draws stands for them.
/** @type {(el: Element | null, phrases: string[]) => Word[]} */
function wordsOf(el, phrases) {
  if (!el || isField(el)) return [];
  const [words] = occurrences(el, phrases, { spoken });
  return words ?? (phrases.some((phrase) => fold(textOf(el)).includes(phrase)) ? [{ el, from: 0, to: 0, text: '' }] : []);
}

// isCheckable is false of what is meant for the ear, and of a list that the browser draws outside the page.
/** @type {(word: Word) => boolean} */
const isCheckable = ({ el }) => !(spoken && isForReaders(el)) && !(el.localName === 'option' && closest(el, isDropdown));

// hasPassed is true of a word that has gone since it was found, or is part of a toast that is coming or going.
/** @type {(word: Word) => boolean} */
function hasPassed({ el, node, data }) {
  if (!(node ?? el).isConnected || node?.data !== data || !isSeen(el)) return true;
  return !!floatingBox(el) && !!closest(el, (a) => a.getAnimations().some(isPassing));
}

// isPlain is true of a word whose letters a highlight can paint out. Others are drawn
// through their background or by the browser itself, or have a selection over them.
/** @type {(word: Word) => boolean} */
const isPlain = ({ el, node }) => !!node && !!CSS.highlights && el instanceof HTMLElement && el.localName !== 'option'
  && styleOf(el).webkitTextFillColor === styleOf(el).color && alphaIn(styleOf(el).color) > FAINTEST && !getSelection()?.containsNode(node, true);

/** @type {(word: Word) => Area} */
function areaOfWord({ el, node, from, to }) {
  if (!node || el.localName === 'option') return plainArea((closest(el, (a) => displayOf(a) !== 'contents') ?? el).getBoundingClientRect());
  return plainArea(rangeIn(node, Math.min(from, node.length), Math.min(to, node.length)).getBoundingClientRect());
}

/** @type {Map<Element, ScrollToOptions>} */
const scrolledFrom = new Map();

// scrollToArea brings an area of el to a share of the height of each box that moves it.
/** @type {(el: Element, area: () => Area, share: number) => void} */
function scrollToArea(el, area, share) {
  for (let { mover } = spaceInside(el); mover; mover = mover === document.documentElement ? null : spaceAround(mover).mover) {
    const isPage = mover === document.documentElement, box = isPage ? document.scrollingElement ?? mover : mover;
    const opening = isPage ? windowSpace().now : mover.getBoundingClientRect(), at = area(), locked = lockedAxes(box);
    if (!scrolledFrom.has(box)) scrolledFrom.set(box, { left: box.scrollLeft, top: box.scrollTop, behavior: 'instant' });
    muffleScrolls(true);
    box.scrollBy({
      left: locked.includes('scrollLeft') ? 0 : (at.left + at.right) / 2 - opening.left - share * (opening.right - opening.left),
      top: locked.includes('scrollTop') ? 0 : (at.top + at.bottom) / 2 - opening.top - share * (opening.bottom - opening.top),
      behavior: 'instant',
    });
  }
}

/** @type {(() => void)[]} */
const undoPaint = [];

/** @type {(words: Word[], declarations: string) => void} */
function highlightWords(words, declarations) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`::highlight(humanish) { ${declarations} }`);
  for (const root of new Set(words.map(({ el }) => /** @type {Root} */ (el.getRootNode())))) {
    // Firefox lets only the page's own view of a root adopt a sheet.
    const sheets = (/** @type {Root & {wrappedJSObject?: Root}} */ (root).wrappedJSObject ?? root).adoptedStyleSheets;
    sheets.push(sheet);
    undoPaint.push(() => sheets.includes(sheet) && sheets.splice(sheets.indexOf(sheet), 1));
  }
  const highlight = new Highlight(...words.map(({ node = document, from, to }) => (
    new StaticRange({ startContainer: node, startOffset: from, endContainer: node, endOffset: to }))));
  highlight.priority = 2 ** 31 - 1;
  CSS.highlights.set('humanish', highlight);
  undoPaint.push(() => CSS.highlights.delete('humanish'));
}

/** @type {(word: Word) => void} */
function hideBox({ el, pseudo }) {
  const drawer = (!pseudo && closest(el, (a) => styleOf(a).backgroundClip.includes('text'))) || closest(el, (a) => displayOf(a) !== 'contents');
  const hiding = drawer?.animate({ filter: 'opacity(0)' }, { fill: 'forwards', pseudoElement: pseudo });
  undoPaint.push(() => hiding?.cancel());
}

/** @type {() => void} */
const unpaint = () => undoPaint.splice(0).forEach((undo) => undo());

// inPage carries an area of a frame's window out to this page.
/** @type {(frame: Element, inner: Area) => Area} */
function inPage(frame, { left, top, right, bottom }) {
  const { x, y, scale } = contentBox(frame);
  return { left: x + left * scale, top: y + top * scale, right: x + right * scale, bottom: y + bottom * scale };
}

// Words cross over by their place in sought.
export const checkingPixels = {
  // seekWords answers with the words of each occurrence, or with those of each element if handles are given.
  /** @type {(phrases: string[], handles: Handle[] | null, forReader: boolean) => number[][]} */
  seekWords(phrases, handles, forReader) {
    [sought, spoken] = [[], forReader];
    const found = handles ? handles.map((handle) => wordsOf(held(handle), phrases))
      : occurrences(document.documentElement, phrases, { spoken, wholePage: true });
    return found.map((words) => words.filter(isCheckable).map((word) => sought.push(word) - 1));
  },
  // wordBoxes gives the part of each word that is in the window, or null.
  /** @type {(ids: number[]) => ((Area & {plain: boolean}) | null)[]} */
  wordBoxes: (ids) => ids.map((id) => {
    const word = sought[id], area = word.el.isConnected ? common(common(areaOfWord(word), spaceInside(word.el).now), windowSpace().now) : NOWHERE;
    return isRoomy(area) ? { ...area, plain: isPlain(word) } : null;
  }),
  /** @type {(ids: number[], paint: keyof typeof PAINTS | '') => void} */
  paintWords(ids, paint) {
    unpaint();
    const words = ids.map((id) => sought[id]);
    if (paint && words.some(isPlain)) highlightWords(words.filter(isPlain), PAINTS[paint]);
    if (paint === 'blank') words.filter((word) => !isPlain(word)).forEach(hideBox);
  },
  /** @type {(id: number, share: number) => Area} */
  scrollToWord(id, share) {
    const word = sought[id];
    if (word.el.isConnected) scrollToArea(word.el, () => areaOfWord(word), share);
    return areaOfWord(word);
  },
  // throughFrame carries an area out of a frame, and first scrolls to it if a share is given.
  /** @type {(handle: Handle, inner: Area, share: number) => Area | null} */
  throughFrame(handle, inner, share) {
    const frame = held(handle);
    if (frame && share) scrollToArea(frame, () => inPage(frame, inner), share);
    return frame && inPage(frame, inner);
  },
  // windowOrigin is where the window is on the page, counted from its left edge even if it is read from the right.
  /** @type {() => Point} */
  windowOrigin() {
    const page = document.scrollingElement ?? document.documentElement, style = styleOf(document.body ?? page);
    const isLeftward = scrollX < 0 || style.direction === 'rtl' || style.writingMode === 'vertical-rl';
    return { x: scrollX + (isLeftward ? page.scrollWidth - page.clientWidth : 0), y: scrollY };
  },
  /** @type {() => number} */
  pixelRatio: () => devicePixelRatio,
  /** @type {(lists: number[][]) => boolean[]} */
  wordsHavePassed: (lists) => lists.map((ids) => ids.some((id) => hasPassed(sought[id]))),
  /** @type {() => Promise<void>} */
  async restoreWords() {
    unpaint();
    for (const [box, place] of scrolledFrom) box.scrollTo(place);
    if (scrolledFrom.size) await nextFrame(); // which brings the scroll events
    scrolledFrom.clear();
    muffleScrolls(false);
  },
};
