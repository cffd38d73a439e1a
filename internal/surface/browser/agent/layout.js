// What does not fit: content past an edge or out of reach, and text drawn over text.

import { isBackground, isControl, isNativeField } from './aria.js';
import {
  attr, childrenOf, closest, descendants, displayOf, elements, hasArea, holds, is, isShown, isText, lineage, parentOf, queryAll,
  styleOf, textOf,
} from './dom.js';
import { whole } from './find.js';
import { overlappingTexts } from './overlap.js';
import { backdrop, calledOf, openDialog, selectorHint, structureOf } from './places.js';
import { isPageLevel } from './rows.js';
import { isTransparent } from './seen.js';

// isDrawn is true of what would be seen if nothing cut it off.
/** @type {(el: Element) => boolean} */
const isDrawn = (el) => isShown(el) && !isTransparent(el) && !isParked(el);

// isParked is true of what waits beside the screen, or is folded into a box of no size.
/** @type {(el: Element) => boolean} */
function isParked(el) {
  const box = el.getBoundingClientRect();
  if (box.right + scrollX <= 0 && !closest(el, (a) => a.scrollLeft !== 0 || styleOf(a).direction === 'rtl')) return true;
  if (box.bottom + scrollY <= 0 && !closest(el, (a) => a.scrollTop !== 0)) return true;
  return lineage(el).some((a) => {
    const { position, overflow, transform } = styleOf(a);
    if (position !== 'fixed' && transform === 'none' && overflow === 'visible') return false;
    const own = a.getBoundingClientRect();
    if (overflow !== 'visible' && a !== el && !isPageLevel(a) && (own.width < 1 || own.height < 1) && displayOf(a) !== 'contents') return styleOf(el).position !== 'fixed';
    return (position === 'fixed' && (own.top >= innerHeight || (own.left < 0 && own.right <= 1)))
      || ((position === 'fixed' || transform !== 'none') && own.left >= document.documentElement.clientWidth - 1);
  });
}

/** @type {(how: string, el: Element, place: string) => Flaw} */
const flawOf = (how, el, place) => ({ how, place, what: callContent(el), control: isControl(el), text: whole(textOf(el)) });

// inReadingOrder mirrors a box on a page that is read from the right, so that "right" is where lines end.
/** @type {(box: DOMRect) => DOMRect} */
const inReadingOrder = (box) => (styleOf(document.body).direction === 'rtl'
  ? new DOMRect(document.documentElement.clientWidth - box.right, box.top, box.width, box.height) : box);
/** @type {(el: Element) => DOMRect} */
const readingBoxOf = (el) => inReadingOrder(el.getBoundingClientRect());

// readingExtentOf is the box of a control, or of an element's own text.
/** @type {(el: Element) => DOMRect | undefined} */
function readingExtentOf(el) {
  if (isControl(el) || is(el, 'img')) return readingBoxOf(el);
  const range = document.createRange();
  return childrenOf(el).filter((node) => isText(node) && node.data.trim()).map((node) => {
    range.selectNode(node);
    return inReadingOrder(range.getBoundingClientRect());
  }).sort((a, b) => b.right - a.right)[0];
}

/** @type {(el: Element) => boolean} */
const slides = (el) => styleOf(el).transform !== 'none' || styleOf(el).translate !== 'none' || styleOf(el).animationName !== 'none'
  || /carousel|slide|swip|marquee|ticker|scroll|track|tabs/i.test(attr(el, 'class') + attr(el, 'id') + attr(el, 'aria-roledescription'));
/** @type {(el: Element) => boolean} */
const elides = (el) => styleOf(el).textOverflow === 'ellipsis' || styleOf(el).webkitLineClamp !== 'none' || styleOf(el).maskImage !== 'none' || el.hasAttribute('title');
/** @type {(el: Element) => string} */
const callContent = (el) => (isControl(el) ? calledOf(el) : `the content of ${selectorHint(closest(el, (a) => is(a, 'table, pre')) ?? el)}`);

/** @type {() => Flaw[]} */
export function layoutFlaws() {
  const SLACK = 8, root = document.documentElement, width = root.clientWidth;
  if (!document.body || document.contentType !== 'text/html') return [];
  /** @type {Map<Element, Flaw>} */
  const found = new Map();
  // The body's overflow belongs to the window unless the root has one of its own.
  /** @type {Element[]} */
  const outer = styleOf(root).overflowX === 'visible' ? [root, document.body] : [root];
  const locked = outer.some((el) => ['hidden', 'clip'].includes(styleOf(el).overflowX));
  const wide = Math.max(root.scrollWidth, document.body.scrollWidth) > width + SLACK;
  const boxes = elements().filter((el) => !outer.includes(el) && ['hidden', 'clip'].includes(styleOf(el).overflowX)
    && el.clientWidth > 30 && el.clientHeight > 8 && el.scrollWidth > el.clientWidth + SLACK && !isNativeField(el));
  for (const el of wide ? elements() : boxes.flatMap(descendants)) {
    const box = readingExtentOf(el);
    if (!box || !hasArea(box)) continue;
    const clipper = closest(isControl(el) ? parentOf(el) ?? el : el, (a) => !outer.includes(a) && styleOf(a).overflowX !== 'visible' && displayOf(a) !== 'inline');
    const edge = clipper ? readingBoxOf(clipper).right : width - Math.abs(scrollX);
    if (box.right <= edge + SLACK || (clipper && !boxes.includes(clipper)) || !isDrawn(el) || isBackground(el)) continue;
    const between = lineage(el).filter((a) => !outer.includes(a) && (!clipper || holds(clipper, a)));
    const floating = between.filter((a) => a !== clipper).map((a) => styleOf(a).position);
    if (floating.includes('fixed') || (floating.includes('absolute') && (clipper || locked || box.left >= edge))) continue;
    const place = structureOf(clipper ?? closest(el, (a) => is(a, 'table, ul, ol')) ?? el);
    if (!clipper && !locked) {
      if (!found.has(root)) found.set(root, flawOf('too-wide', el, place));
    } else if (!between.some((a) => slides(a) || elides(a)) && !is(el, 'img') && !isPaged(between, clipper) && (!isControl(el) || box.right - edge > box.width / 2)) {
      const known = found.get(clipper ?? root);
      if (!known || (isControl(el) && !known.control)) {
        found.set(clipper ?? root, flawOf('clipped', el, place));
      }
    }
  }
  return [...found.values(), ...outOfReach(found.has(root)), ...overlappingTexts()];
}

// isPaged is true of a pane that waits beside another of the same width.
/** @type {(between: Element[], clipper?: Element) => boolean} */
const isPaged = (between, clipper) => !!clipper && between.some((a) => a !== clipper && (a.previousElementSibling ?? a.nextElementSibling)
  && !is(a, 'tr, thead, tbody') && Math.abs(readingBoxOf(a).width - clipper.clientWidth) < 2 && readingBoxOf(a).left >= readingBoxOf(clipper).right - 2);

/** @type {(el: Element) => boolean} */
const staysFixed = (el) => styleOf(el).position === 'fixed';
/** @type {(el: Element) => boolean} */
const scrollsItself = (el) => !isPageLevel(el) && ['auto', 'scroll'].includes(styleOf(el).overflowY) && (el.scrollHeight > el.clientHeight || el.scrollWidth > el.clientWidth);
/** @type {(el: Element) => boolean} */
const locksHeight = (el) => ['hidden', 'clip'].includes(styleOf(el).overflowY);
/** @type {(top: Element) => Element[]} */
const drawnControlsIn = (top) => descendants(top).filter((el) => isControl(el) && isDrawn(el) && !isBackground(el));
// isHeldBy is true if nothing between el and an ancestor could move it.
/** @type {(el: Element, top: Element) => boolean} */
const isHeldBy = (el, top) => !lineage(el).slice(1, lineage(el).indexOf(top) + 1)
  .some((a) => scrollsItself(a) || a.getAnimations().length || (a !== top && (slides(a) || staysFixed(a) || (locksHeight(a) && a.scrollHeight > a.clientHeight))));

// outOfReach finds controls that no scrolling brings into view. On a phone, a page that is too wide stretches its panels.
/** @type {(tooWide: boolean) => Flaw[]} */
function outOfReach(tooWide) {
  const root = document.documentElement, { clientWidth: width } = root, height = innerHeight;
  const locking = !!backdrop() || !!openDialog(); // a page stops its own scrolling while something lies over it
  const layers = elements().filter((el) => staysFixed(el) && isDrawn(el) && !isBackground(el));
  /** @type {Flaw[]} */
  const found = [];
  /** @type {(top: Element, lost: (box: DOMRect) => boolean, how: string, by?: Element) => void} */
  const look = (top, lost, how, by) => {
    const el = descendants(top).find((e) => isControl(e) && lost(readingBoxOf(e)) && isDrawn(e) && !isBackground(e) && !staysFixed(e) && isHeldBy(e, top));
    if (el) found.push({ ...flawOf(how, el, structureOf(el)), by: by && selectorHint(by) });
  };
  for (const layer of layers) {
    const own = readingBoxOf(layer);
    if (own.top < height / 2) look(layer, (box) => box.top >= height - 4, 'below-panel');
    if (!tooWide && own.left < width / 2 && own.top < height - 20) look(layer, (box) => box.left >= width - 4, 'beside-panel');
    const isBar = own.bottom >= height - 1 && own.top > height / 2 && own.width > width - 20 && styleOf(layer).pointerEvents !== 'none';
    if (isBar && !locking && (is(layer, 'nav') || layer.querySelectorAll('a[href]').length > 2 || /(nav|tab|action|bottom)-?bar|bottom-?nav|footer/i.test(layer.localName + attr(layer, 'class') + attr(layer, 'id')))) {
      const left = Math.max(0, root.scrollHeight - height - scrollY);
      look(root, (box) => box.top - left >= own.top && box.top - left < height, 'under-bar', layer);
    }
  }
  if (locking) return found;
  const outer = styleOf(root).overflowY === 'visible' ? document.body : root;
  if (locksHeight(outer) && !layers.some((el) => el.clientHeight > height / 3) && !queryAll('[aria-expanded=true]').length) {
    look(root, (box) => box.top >= height, 'below-page');
  }
  for (const box of elements()) {
    if (box === root || box === outer || !locksHeight(box) || box.clientHeight < 80 || box.scrollHeight < box.clientHeight + 12 || slides(box) || elides(box)) continue;
    const folded = /height|all/.test(styleOf(box).transitionProperty) && parseFloat(styleOf(box).transitionDuration) > 0;
    const hasMenu = [...box.querySelectorAll('[aria-expanded=true] + *')].some((menu) => styleOf(menu).position === 'absolute');
    if (folded || /collaps|fold|clamp|preview|teaser|excerpt|\bps\b/i.test(attr(box, 'class'))
      || drawnControlsIn(parentOf(box) ?? box).some((el) => (el.hasAttribute('aria-expanded') && !hasMenu) || (!holds(box, el) && !is(el, 'a[href]:not([href^="#"])') && holds(box.nextElementSibling, el)))) continue;
    const { bottom } = box.getBoundingClientRect();
    look(box, (inner) => inner.top >= bottom - 2, 'below-box', box);
  }
  return found;
}
