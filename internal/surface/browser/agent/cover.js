// Whether something opaque lies over a text, wherever the page is scrolled to.

import { isNativeField } from './aria.js';
import { childrenOf, contentVisibilityOf, displayOf, elements, holds, is, isPainted, lineage, parentOf, styleOf } from './dom.js';
import { backgroundOf, banded, bandsOf } from './ink.js';
import { memo } from './memo.js';
import {
  alphaIn, anchors, areaOf, coloursOfGradient, common, encloses, EVERYWHERE, isOnTop, lengthsIn, opacityOf, ownOpacity, positionOf,
  shapeOf, spaceAround, spaceInside,
} from './seen.js';

// isSolidPicture is true of an image that fills its box, and has no holes. One of another origin cannot be read.
/** @type {(el: Element) => boolean} */
const isSolidPicture = memo((el) => {
  if (!(el instanceof HTMLImageElement) || !el.complete || !el.naturalWidth || !['fill', 'cover'].includes(styleOf(el).objectFit)) return false;
  const size = 32, pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(size, size).getContext('2d'));
  pen.drawImage(el, 0, 0, size, size);
  try {
    return pen.getImageData(0, 0, size, size).data.every((value, i) => i % 4 < 3 || value === 255);
  } catch {
    return false;
  }
});

/** @type {(el: Element) => boolean} */
const hasSolidBackground = (el) => alphaIn(backgroundOf(el)) === 1
  || (styleOf(el).backgroundRepeat === 'repeat' && !!coloursOfGradient(styleOf(el).backgroundImage)?.every((colour) => alphaIn(colour) === 1));

/** @type {(el: Element) => boolean} */
const isOpaque = (el) => opacityOf(el) === 1 && isPainted(el) && styleOf(el).mixBlendMode === 'normal' && styleOf(el).maskImage === 'none'
  && styleOf(el).clipPath === 'none' && ((hasSolidBackground(el) && !styleOf(el).backgroundClip.includes('text')) || isSolidPicture(el));

/** @type {(el: Element) => boolean} */
const isSunk = (el) => parseInt(styleOf(el).zIndex) < 0;
// pane is the window without its scroll bars.
/** @type {() => Area} */
const pane = memo(() => ({ left: 0, top: 0, right: visualViewport?.width ?? innerWidth, bottom: visualViewport?.height ?? innerHeight }));
/** @type {(el: Element) => boolean} */
const isCurtain = (el) => encloses(areaOf(el), pane()) && !spaceAround(el).mover && encloses(spaceAround(el).now, pane());

// overlays are the elements that may cover text, or take it under others. Looking for
// them first is cheaper, on a whole page, than asking the browser about each text.
/** @type {() => {bands: Map<number, Element[]>, curtains: Element[]}} */
const overlays = memo(() => {
  const all = elements().filter((el) => positionOf(el) !== 'static' && (hasSolidBackground(el) || el.localName === 'img' || isSunk(el)));
  return { bands: banded(all), curtains: all.filter(isCurtain) };
});

// branchOf is el and those of its ancestors that do not hold other.
/** @type {(el: Element, other: Element) => Element[]} */
const branchOf = (el, other) => lineage(el).filter((a) => !holds(a, other));

// depthOf is the z-index that applies to el, or NaN.
/** @type {(el: Element) => number} */
const depthOf = (el) => (positionOf(el) !== 'static' || /flex|grid/.test(displayOf(parentOf(el) ?? el)) ? parseInt(styleOf(el).zIndex) : NaN);

// paintLevelOf is how high a branch is painted among its neighbours. What is neither positioned nor stacked lies just under level 0.
/** @type {(branch: Element[]) => number} */
function paintLevelOf(branch) {
  if (branch.some(isOnTop)) return Infinity;
  const stack = branch.findLast((a) => !Number.isNaN(depthOf(a)) || ['fixed', 'sticky'].includes(positionOf(a)) || ownOpacity(a) < 1
    || anchors(a, 'fixed') || styleOf(a).isolation === 'isolate' || styleOf(a).mixBlendMode !== 'normal' || styleOf(a).willChange.includes('opacity'));
  if (stack) return depthOf(stack) || 0;
  return branch.some((a) => positionOf(a) !== 'static') ? 0 : -0.5;
}

// fills reports whether the background of overlay surely reaches every part of an area within its box.
/** @type {(overlay: Element, area: Area) => boolean} */
function fills(overlay, area) {
  if (!(overlay instanceof HTMLElement) || isNativeField(overlay) || displayOf(overlay) === 'inline' || styleOf(overlay).backgroundClip !== 'border-box') return false;
  const { left, top, right, bottom } = areaOf(overlay), size = Math.min(right - left, bottom - top);
  if (Math.abs(right - left - overlay.offsetWidth) > 1 || Math.abs(bottom - top - overlay.offsetHeight) > 1) return false; // turned or skewed
  const radii = styleOf(overlay).borderRadius, corner = Math.min(size, Math.max(...lengthsIn(radii).map((n) => parseFloat(n) || 0)));
  return !radii.includes('%') && (encloses({ left: left + corner, top, right: right - corner, bottom }, area)
    || encloses({ left, top: top + corner, right, bottom: bottom - corner }, area));
}

// isPaintedOver works out what the browser can tell only in the window, and only of
// boxes that take the pointer. Where the order is not plain, it says no.
/** @type {(overlay: Element, el: Element) => boolean} */
function isPaintedOver(overlay, el) {
  const over = branchOf(overlay, el), under = branchOf(el, overlay);
  if (!over.length || under.some(isOnTop)
    || [...lineage(overlay), ...under].some((a) => styleOf(a).transformStyle !== 'flat' || contentVisibilityOf(a) === 'auto')
    || [...over, ...under].some((a) => styleOf(a).order !== '0' || shapeOf(a) !== EVERYWHERE || styleOf(a).clipPath !== 'none'
      || styleOf(a).maskImage !== 'none' || a.getAnimations().length)) return false;
  if (paintLevelOf(over) !== paintLevelOf(under)) return paintLevelOf(over) > paintLevelOf(under);
  const siblings = childrenOf(lineage(overlay)[over.length]);
  return siblings.indexOf(over[over.length - 1]) > siblings.indexOf(under[under.length - 1]);
}

// isCovered reports whether an opaque box lies over all of a text, and would go on doing so however the page were scrolled.
/** @type {(el: Element, area: Area, wholePage: boolean) => boolean} */
export function isCovered(el, area, wholePage) {
  /** @type {(overlay: Element) => boolean} */
  const hides = (overlay) => !holds(el, overlay) && !is(overlay, 'html, body') && isOpaque(overlay)
    && (isCurtain(overlay) || (encloses(common(areaOf(overlay), spaceAround(overlay).reach), area) && spaceAround(overlay).mover === spaceInside(el).mover
      && ![...branchOf(overlay, el), ...branchOf(el, overlay)].some((a) => positionOf(a) === 'sticky')));
  const { bands, curtains } = overlays();
  const near = [...curtains, ...(bands.get(bandsOf(area)[0]) ?? []).filter((overlay) => encloses(areaOf(overlay), area))]
    .filter((overlay) => holds(overlay, el) === isSunk(overlay));
  if (wholePage && !near.length) return false;
  const stack = encloses(spaceInside(el).now, area)
    ? /** @type {Root} */ (el.getRootNode()).elementsFromPoint((area.left + area.right) / 2, (area.top + area.bottom) / 2) : [];
  const at = stack.indexOf(el);
  return stack.slice(0, Math.max(0, at)).some(hides)
    || near.some((overlay) => (at < 0 || !stack.includes(overlay)) && hides(overlay) && fills(overlay, isCurtain(overlay) ? pane() : area) && isPaintedOver(overlay, el));
}
