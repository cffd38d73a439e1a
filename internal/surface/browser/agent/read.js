// The page's text, and a digest of its state.

import { isControl, isNativeField, valueOf } from './aria.js';
import {
  attr, childrenOf, displayOf, elements, faceOf, focused, hold, is, isElement, isFrame, isInline, queryAll, styleOf, tidy,
  transformed,
} from './dom.js';
import { unedited } from './editors.js';
import { isPicked } from './fields.js';
import { generatedWords, seenWords, textArea } from './ink.js';
import { innerAria, tagTells } from './internals.js';
import { listen, markMessagesSeen } from './messages.js';
import { common, isSeen } from './seen.js';
import { isTicking, scrolled, touched } from './watch.js';

// A frame stands in the text as its handle between two of these.
export const FRAME_MARK = '\u0000';

// spacingOf is what parts el's text from its neighbours'.
/** @type {(el: Element) => string} */
function spacingOf(el) {
  if (isInline(el)) return '';
  const display = displayOf(el);
  if (display === 'table-cell') return ' ';
  if (display.startsWith('inline-')) return isControl(el) ? ' ' : '';
  return '\n';
}

// gapBetween is the room between two texts on one line, as a share of its height, or else NaN.
/** @type {(a: Area, b: Area) => number} */
function gapBetween(a, b) {
  const shared = common(a, b), low = Math.min(a.bottom - a.top, b.bottom - b.top), high = Math.max(a.bottom - a.top, b.bottom - b.top);
  return shared.bottom - shared.top > low / 2 && high < 1.9 * low ? (shared.left - shared.right) / low : NaN;
}

// spacedAsShown corrects the markup's spacing between two texts: boxes that
// touch make one word, and a margin makes two.
/** @type {(spacing: string, before: Area | null, after: Area) => string} */
export function spacedAsShown(spacing, before, after) {
  const gap = before ? gapBetween(before, after) : NaN;
  if (gap > 0.15) return spacing || ' ';
  return Math.abs(gap) < 0.03 && !spacing.includes(' ') ? '' : spacing;
}

// render returns the text of top that is seen: as displayed, as written, and
// with what ticks left out. It adds to passages where each part came from.
/** @type {(top: Element | null, how: Looking, passages?: Passage[]) => {text: string, written: string, steady: string}} */
export function render(top, how, passages) {
  let text = '', written = '', steady = '', spacing = '';
  /** @type {Area | null} */
  let last = null;
  /** @type {(shown: string, source: string, ticking: boolean, el: Element, part?: Text | string) => void} */
  const emit = (shown, source, ticking, el, part) => {
    if (!shown) return;
    const area = typeof part === 'object' ? textArea(part) : null, gap = area ? spacedAsShown(spacing, last, area) : spacing;
    passages?.push({ el, part, forms: [{ spaced: !!gap, text: shown }, { spaced: !!spacing, text: source }] });
    text += gap + shown;
    written += spacing + source;
    steady += spacing + (ticking ? shown.replace(/\P{L}+/gu, '') : shown);
    [spacing, last] = ['', area];
  };
  /** @type {(el: Element, ticking: boolean) => void} */
  const visit = (el, ticking) => {
    ticking ||= isTicking(el);
    const gap = spacingOf(el), face = faceOf(el);
    spacing += gap;
    if (isFrame(el) && isSeen(el)) {
      const mark = `\n${FRAME_MARK}${hold(el)}${FRAME_MARK}\n`;
      emit(mark, mark, false, el);
    }
    if (face && isSeen(el)) emit(transformed(face, el), face, ticking, el);
    emit(generatedWords(el, '::before'), '', ticking, el, '::before');
    for (const node of childrenOf(el)) {
      if (isElement(node)) {
        visit(node, ticking);
        continue;
      }
      let words = seenWords(node, el, how);
      if (words.includes('\n') && styleOf(el).whiteSpaceCollapse === 'collapse') words = words.replaceAll('\n', ' ');
      if (words.trim()) emit(transformed(words, el), words, ticking, el, node);
      else spacing += words;
    }
    emit(generatedWords(el, '::after'), '', ticking, el, '::after');
    spacing += gap;
  };
  if (top) visit(top, false);
  /** @type {(raw: string) => string} */
  const inLines = (raw) => raw.replace(/[^\S\n]+/g, ' ').replace(/ ?\n\s*/g, '\n').trim();
  return { text: inLines(text), written: inLines(written), steady: steady.replace(/\d+:\d\d:\d\d([.,]\d+)?/g, '').replace(/\0\d+\0/g, '') };
}

// seenText is the text of el that is seen, on one line and in the case in which it was written.
/** @type {(el: Element, spoken: boolean) => string} */
export const seenText = (el, spoken) => tidy(render(el, { spoken, wholePage: true }).written.replace(/\0\d+\0/g, ''));

// sketchOf is a canvas in a few pixels, since drawing is progress too.
/** @type {(canvas: HTMLCanvasElement) => string} */
export function sketchOf(canvas) {
  const size = 48;
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(size, size).getContext('2d', { willReadFrequently: true }));
  try {
    pen.imageSmoothingQuality = 'high';
    pen.drawImage(canvas, 0, 0, size, size);
    return pen.getImageData(0, 0, size, size).data.join();
  } catch {
    return ''; // it is empty, or holds a picture from another origin
  }
}

/** @type {(el: Element) => string} */
function stateOf(el) {
  if (el.localName === 'canvas') return sketchOf(/** @type {HTMLCanvasElement} */ (el));
  if (el.localName === 'img') return attr(el, 'src');
  if (unedited.has(el)) return el.textContent;
  const marks = ['aria-checked', 'aria-selected', 'aria-expanded', 'aria-pressed', 'aria-valuenow'].map((name) => attr(el, name));
  return [isNativeField(el) ? [valueOf(el), el.value, /** @type {HTMLInputElement} */ (el).checked] : '', is(el, ':disabled'), marks].join();
}

/** @type {() => string} */
function state() {
  for (const set of [scrolled, touched]) for (const el of set) if (!el.isConnected) set.delete(el);
  return [
    location.href, Math.round(scrollX), Math.round(scrollY), /** @type {VisualViewport} */ (visualViewport).offsetTop,
    queryAll('input, select, textarea, button, img, canvas, [role], [aria-expanded], [contenteditable]').map(stateOf),
    [...scrolled].filter((el) => el.scrollLeft || el.scrollTop).map((el) => [hold(el), Math.round(el.scrollLeft), Math.round(el.scrollTop)]),
    tagTells.size ? elements().map((el) => JSON.stringify(innerAria.get(el))).join('') : '',
    [...touched].map((el) => attr(el, 'class') + attr(el, 'style')).join(''),
  ].join('\n');
}

// digest is FNV-1a.
/** @type {(text: string) => string} */
export function digest(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16);
}

/** @type {(spoken: boolean, inFull: boolean) => Reading} */
export function read(spoken, inFull) {
  listen(spoken);
  if (inFull) markMessagesSeen();
  const { text, written, steady } = render(document.documentElement, { spoken, wholePage: true });
  const focus = /** @type {(Element & Partial<Pick<HTMLInputElement, 'selectionStart' | 'selectionEnd'>>) | null} */ (focused());
  return {
    text,
    written: written === text ? '' : written,
    url: location.href,
    title: document.title,
    scrollY: Math.round(/** @type {VisualViewport} */ (visualViewport).pageTop),
    state: digest(steady + state()),
    // Focus that no ring or caret shows is not something a participant achieved.
    focus: focus && is(focus, ':focus-visible') ? `${elements().indexOf(focus)} ${focus.selectionStart} ${focus.selectionEnd}` : '',
    picker: focus && isPicked(focus) && focus.type !== 'range' ? focus.type : '',
    width: innerWidth,
    height: innerHeight,
    scale: devicePixelRatio,
    touch: navigator.maxTouchPoints > 0,
    userAgent: navigator.userAgent,
  };
}
