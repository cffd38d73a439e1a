// Brings one thing into view for a frame of its own, and leaves the page as it was.

import { facesOf, lockedAxes } from './aim.js';
import { isBackground, isNativeField, takesText, valueOf } from './aria.js';
import { childrenOf, elementAt, elements, holds, isElement, isShown, isText, lineage, textOf, tidy } from './dom.js';
import { common, encloses, isRoomy, isSeen, plainArea } from './seen.js';
import { muffleScrolls, nextFrame } from './watch.js';

/** @type {{box: Element, left: number, top: number}[]} */
let scrolledFrom = [];

/** @type {() => Area} */
function screenArea() {
  const v = /** @type {VisualViewport} */ (visualViewport);
  return { left: v.offsetLeft, top: v.offsetTop, right: v.offsetLeft + v.width, bottom: v.offsetTop + v.height };
}

// holderOf is the smallest element that shows text. Among several, it prefers one where
// that is no part of a longer word, then one that no dialog covers, then one nearest to near.
/** @type {(text: string, near: Element | null) => Element | undefined} */
export function holderOf(text, near) {
  const wanted = tidy(text);
  /** @type {(el: Element) => string} */
  const shownBy = (el) => (isNativeField(el) && takesText(el) ? tidy(valueOf(el)) : textOf(el));
  /** @type {(el: Element) => boolean} */
  const has = (el) => isShown(el) && shownBy(el).includes(wanted);
  /** @type {(el: Element) => number} */
  const rank = (el) => (indexOfWords(shownBy(el), wanted) >= 0 ? 2e4 : 0) + (isBackground(el) ? 0 : 1e4)
    + (near ? lineage(el).filter((a) => holds(a, near)).length : 0);
  return elements().filter((el) => has(el) && !childrenOf(el).some((child) => isElement(child) && has(child)) && isSeen(el))
    .sort((a, b) => rank(b) - rank(a))[0];
}

/** @type {(text: string, words: string) => number} */
function indexOfWords(text, words) {
  const escaped = words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return text.search(new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, 'u'));
}

const LONGEST_PHRASE = 200;

// extentOf is the place of text within el, with the rest of a short phrase, if one node has all of it; or else of el.
/** @type {(el: Element, text: string) => Area} */
function extentOf(el, text) {
  for (const node of text && !isNativeField(el) ? childrenOf(el).filter(isText) : []) {
    const whole = indexOfWords(node.data, text);
    const at = whole >= 0 ? whole : node.data.indexOf(text);
    if (at < 0) continue;
    const range = new Range();
    range.selectNodeContents(node);
    if (node.length > LONGEST_PHRASE) {
      range.setStart(node, at);
      range.setEnd(node, at + text.length);
    }
    return plainArea(range.getBoundingClientRect());
  }
  return plainArea(faceFor(el).getBoundingClientRect());
}

/** @type {(el: Element) => Element} */
const faceFor = (el) => facesOf(el).find((face) => isRoomy(face.getBoundingClientRect())) ?? el;

// noteScroll remembers how each box around el is scrolled, for scrollBack. Until
// then the page hears of no scrolling, so it loads no more rows and closes no menu.
/** @type {(el: Element | null) => void} */
export function noteScroll(el) {
  muffleScrolls(true);
  scrolledFrom = lineage(el && faceFor(el)).map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));
}

/** @type {() => Promise<void>} */
export async function scrollBack() {
  for (const { box, left, top } of scrolledFrom.splice(0)) box.scrollTo({ left, top, behavior: 'instant' });
  await nextFrame(); // which brings the scroll events
  muffleScrolls(false);
}

// spotlight scrolls el into view, unless it is there. What is cut off stays so: it
// moves nothing that a person cannot, and nothing sideways if a part of el shows.
/** @type {(el: Element | null, text: string, framed: boolean) => void} */
export function spotlight(el, text, framed) {
  if (!el) return;
  const face = faceFor(el), screen = screenArea(), from = extentOf(el, text);
  const hit = elementAt((from.left + from.right) / 2, (from.top + from.bottom) / 2);
  if (!framed && encloses(screen, from) && holds(face, hit)) return;
  const isTall = face.getBoundingClientRect().height > screen.bottom - screen.top;
  face.scrollIntoView({ block: isTall ? 'start' : 'center', inline: 'nearest', behavior: 'instant' });
  const to = extentOf(el, text);
  if (to.top > screen.bottom - 20) scrollBy({ top: to.top - (screen.top + screen.bottom) / 2, behavior: 'instant' });
  for (const { box, left, top } of scrolledFrom) {
    const locked = lockedAxes(box);
    const stays = locked.includes('scrollLeft') || (box === document.scrollingElement && from.left < screen.right && from.right > screen.left);
    box.scrollTo({ left: stays ? left : undefined, top: locked.includes('scrollTop') ? top : undefined, behavior: 'instant' });
  }
}

// spotOf is the part of the screen that shows el, or text within it.
/** @type {(el: Element | null, text: string) => Area | null} */
export function spotOf(el, text) {
  const area = el && common(extentOf(el, text), screenArea());
  return area && isRoomy(area) ? area : null;
}
