// What a person can see, now or by scrolling. Criteria, outlines and targets all ask here.

import { isNativeField, labelsOf } from './aria.js';
import {
  childrenOf, closest, contentVisibilityOf, displayOf, is, isDropdown, isElement, isFrame, isInline, isOpen, isShown, parentOf,
  styleOf, textOf,
} from './dom.js';
import { editorFaceOf } from './editors.js';
import { textArea } from './ink.js';
import { memo } from './memo.js';

/** @type {Area} */
export const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
/** @type {Area} */
export const NOWHERE = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

/** @type {(a: Area, b: Area) => Area} */
export const common = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});
// isRoomy is true of an area in which something can be made out. One pixel is too little.
/** @type {(a: Area) => boolean} */
export const isRoomy = (a) => a.right - a.left > 1.01 && a.bottom - a.top > 1.01;
/** @type {(a: Area, b: Area) => boolean} */
export const overlaps = (a, b) => isRoomy(common(a, b));
/** @type {(outer: Area, inner: Area) => boolean} */
export const encloses = (outer, inner) => inner.left >= outer.left - 1 && inner.right <= outer.right + 1
  && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
// measured asks again for a box that is missing: the browser may lay out what
// content-visibility has skipped only after it has answered a first question about it.
/** @type {(thing: Element | Range) => Area} */
export function measured(thing) {
  const box = thing.getBoundingClientRect();
  return plainArea(box.width || box.height ? box : thing.getBoundingClientRect());
}
/** @type {(el: Element) => Area} */
export const areaOf = memo(measured);
/** @type {(rect: Area) => Area} */
export const plainArea = ({ left, top, right, bottom }) => ({ left, top, right, bottom });
/** @type {(el: Element) => string} */
export const positionOf = memo((el) => styleOf(el).position);
/** @type {(el: Element) => boolean} */
export const isOnTop = (el) => ['fixed', 'absolute'].includes(positionOf(el)) && is(el, ':modal, :popover-open');

// pixelsOf resolves a computed length, such as calc(100% - 4px), against a size.
/** @type {(length: string, size: number) => number} */
const pixelsOf = (length, size) => [...length.replaceAll('- ', '-').matchAll(/(-?[\d.]+(?:e[-+]?\d+)?)(%?)/g)]
  .reduce((sum, [, n, percent]) => sum + Number(n) * (percent ? size / 100 : 1), 0);
/** @type {(list: string) => string[]} */
export const lengthsIn = (list) => list.match(/calc\([^)]*\)|[^\s,]+/g) ?? [];

// shapeOf bounds what clip and clip-path leave of el and of all that is in it.
/** @type {(el: Element) => Area} */
export function shapeOf(el) {
  const path = styleOf(el).clipPath;
  const clip = ['absolute', 'fixed'].includes(positionOf(el)) ? styleOf(el).getPropertyValue('clip') : 'auto';
  if ((path === 'none' && clip === 'auto') || displayOf(el) === 'contents') return EVERYWHERE;
  const box = areaOf(el), width = box.right - box.left, height = box.bottom - box.top;
  /** @type {(left: number, top: number, right: number, bottom: number) => Area} */
  const placed = (left, top, right, bottom) => ({ left: box.left + left, top: box.top + top, right: box.left + right, bottom: box.top + bottom });
  let area = EVERYWHERE;
  if (clip !== 'auto') {
    const [top, right, bottom, left] = lengthsIn(clip.slice(5, -1)).map((n, i) => (n === 'auto' ? [0, width, height, 0][i] : parseFloat(n)));
    area = placed(left, top, right, bottom);
  }
  const [, kind, inside = ''] = path.match(/^(inset|circle|ellipse|polygon|path)\((.*)\)/) ?? [];
  const lengths = lengthsIn(inside.replace(/ round .*|^(evenodd|nonzero),/, ''));
  if (kind === 'inset') {
    const [top, right = top, bottom = top, left = right] = lengths;
    return common(area, placed(pixelsOf(left, width), pixelsOf(top, height), width - pixelsOf(right, width), height - pixelsOf(bottom, height)));
  }
  /** @type {(xs: number[], ys: number[]) => Area} */
  const around = (xs, ys) => common(area, placed(Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)));
  if (kind === 'polygon') {
    return around(lengths.filter((_, i) => i % 2 === 0).map((n) => pixelsOf(n, width)), lengths.filter((_, i) => i % 2 === 1).map((n) => pixelsOf(n, height)));
  }
  if (kind === 'path') {
    const line = document.createElementNS('http://www.w3.org/2000/svg', 'path');
    line.setAttribute('d', inside.split('"')[1]);
    const length = line.getTotalLength(), points = length ? Array.from({ length: 64 }, (_, i) => line.getPointAtLength(length * i / 64)) : [];
    return around(points.map(({ x }) => x), points.map(({ y }) => y));
  }
  const [radii, centre = '50% 50%'] = inside.split(/ ?at /);
  if (!kind || !radii || radii.includes('-side')) return area;
  const [across, down = across] = lengthsIn(radii), [x, y] = lengthsIn(centre).map((n, i) => pixelsOf(n, i ? height : width));
  const diagonal = Math.hypot(width, height) / Math.SQRT2; // what a circle's percentage is of
  const dx = pixelsOf(across, kind === 'circle' ? diagonal : width), dy = pixelsOf(down, kind === 'circle' ? diagonal : height);
  return around([x - dx, x + dx], [y - dy, y + dy]);
}

/** @type {(space: Space, area: Area) => Space} */
const narrowed = (space, area) => (area === EVERYWHERE ? space : { ...space, reach: common(space.reach, area), now: common(space.now, area) });

// travelOf is how far a person can scroll a box each way from where it stands.
/** @type {(box: Element, style: CSSStyleDeclaration, scrolls: (overflow: string) => boolean) => Area} */
export function travelOf(box, style, scrolls) {
  const flow = style.display.includes('flex') && box !== document.scrollingElement ? style.flexDirection : '';
  /** @type {(overflow: string, at: number, range: number, reversed: boolean) => number[]} */
  const along = (overflow, at, range, reversed) => {
    if (!scrolls(overflow)) return [0, 0];
    return at < 0 || (at === 0 && reversed) ? [range + at, -at] : [at, range - at];
  };
  const leftward = (style.direction === 'rtl' || style.writingMode === 'vertical-rl') !== (flow === 'row-reverse');
  const [left, right] = along(style.overflowX, box.scrollLeft, box.scrollWidth - box.clientWidth, leftward);
  const [top, bottom] = along(style.overflowY, box.scrollTop, box.scrollHeight - box.clientHeight, flow === 'column-reverse');
  return { left, top, right, bottom };
}

/** @type {(area: Area, by: Area) => Area} */
const widened = (area, by) => (isRoomy(area)
  ? { left: area.left - by.left, top: area.top - by.top, right: area.right + by.right, bottom: area.bottom + by.bottom } : NOWHERE);

// pageBox is the element whose overflow is the window's.
/** @type {() => Element} */
const pageBox = memo(() => (styleOf(document.documentElement).overflow === 'visible' && document.body) || document.documentElement);

/** @type {() => Space} */
export const windowSpace = memo(() => {
  const area = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  return { reach: area, now: area, mover: null };
});

/** @type {() => Space} */
const pageSpace = memo(() => {
  const { now } = windowSpace();
  const travel = travelOf(document.scrollingElement ?? document.documentElement, styleOf(pageBox()), (overflow) => !['hidden', 'clip'].includes(overflow));
  return { reach: widened(now, travel), now, mover: Object.values(travel).some(Boolean) ? document.documentElement : null };
});

// anchors reports whether el is what a descendant with that position is placed in.
/** @type {(el: Element, position: string) => boolean} */
export function anchors(el, position) {
  if (displayOf(el) === 'contents') return false;
  if (position === 'absolute' && positionOf(el) !== 'static') return true;
  const style = styleOf(el);
  return [style.transform, style.translate, style.scale, style.rotate, style.perspective, style.filter, style.backdropFilter].some((value) => value !== 'none')
    || /paint|layout|strict|content/.test(style.contain) || /transform|perspective|filter/.test(style.willChange) || style.contentVisibility === 'auto';
}

// spaceAround is where el's box can show. A positioned box escapes the
// overflow of ancestors that do not anchor it, but not their shapes.
/** @type {(el: Element) => Space} */
export const spaceAround = memo((el) => {
  const parent = parentOf(el), position = positionOf(el);
  if (!parent) return pageSpace();
  if (isDropdown(parent) && isOpen(parent)) return { ...windowSpace(), reach: EVERYWHERE }; // the browser draws the list on top
  if ((position !== 'fixed' && position !== 'absolute') || displayOf(el) === 'contents') return spaceInside(parent);
  let shape = EVERYWHERE;
  for (let inner = el, outer = parentOf(el); outer && !isOnTop(inner); inner = outer, outer = parentOf(outer)) {
    if (anchors(outer, position)) return narrowed(spaceInside(outer), shape);
    shape = common(shape, shapeOf(outer));
  }
  return narrowed(position === 'fixed' ? windowSpace() : pageSpace(), shape);
});

/** @type {(el: Element) => string} */
export const overflowOf = memo((el) => (el === pageBox() || el === document.documentElement
  || /^(inline|contents|table-row.*|table-(header|footer)-group)$/.test(displayOf(el)) ? 'visible' : styleOf(el).overflow));
/** @type {(el: Element) => Area} */
export const travelIn = (el) => travelOf(el, styleOf(el), (overflow) => overflow === 'auto' || overflow === 'scroll');

// spaceInside is where el's content can show.
/** @type {(el: Element) => Space} */
export const spaceInside = memo((el) => {
  const space = narrowed(spaceAround(el), shapeOf(el));
  const style = styleOf(el);
  // Such content has no true size or place until it is scrolled to.
  const waits = contentVisibilityOf(el) === 'auto' && (!overlaps(space.now, areaOf(el)) || el.firstElementChild?.checkVisibility({ contentVisibilityAuto: true }) === false);
  if (waits && encloses(space.reach, areaOf(el))) return { ...space, reach: EVERYWHERE };
  const contained = /paint|strict|content/.test(style.contain) && !isInline(el) && el !== document.documentElement;
  if (el.localName === 'svg' && style.overflow !== 'visible' && !el.parentElement?.closest('svg')) return narrowed(space, areaOf(el));
  if ((overflowOf(el) === 'visible' && !contained) || !(el instanceof HTMLElement)) return space;

  const box = areaOf(el);
  const across = (box.right - box.left) / el.offsetWidth || 0, down = (box.bottom - box.top) / el.offsetHeight || 0;
  const left = box.left + el.clientLeft * across, top = box.top + el.clientTop * down;
  const opening = { left, top, right: left + el.clientWidth * across, bottom: top + el.clientHeight * down };
  if (!contained && style.overflowX === 'visible') Object.assign(opening, { left: -Infinity, right: Infinity });
  if (!contained && style.overflowY === 'visible') Object.assign(opening, { top: -Infinity, bottom: Infinity });
  const travel = travelIn(el);
  return {
    reach: widened(common(space.reach, opening),
      { left: travel.left * across, right: travel.right * across, top: travel.top * down, bottom: travel.bottom * down }),
    now: common(space.now, opening),
    mover: Object.values(travel).some(Boolean) ? el : space.mover,
  };
});

/** @type {(colour: string) => number} */
export const alphaIn = (colour) => Number(colour.match(/(?:^rgba\(.*,|\/) ([\d.e-]+)\)$/)?.[1] ?? 1);

/** @type {(image: string) => string[] | null} */
export const coloursOfGradient = (image) => (image.includes('gradient') && !image.includes('url(') ? image.match(/\b(rgba?|color|(ok)?l(ab|ch))\([^)]*\)/g) : null);

/** @type {(el: Element) => boolean} */
function isTurnedAway(el) {
  let matrix = new DOMMatrix(styleOf(el).transform);
  for (let outer = parentOf(el); outer && styleOf(outer).transformStyle === 'preserve-3d'; outer = parentOf(outer)) {
    matrix = new DOMMatrix(styleOf(outer).transform).multiply(matrix);
  }
  return matrix.m33 < 0;
}

// ownOpacity is how much of what el draws gets through its own effects.
/** @type {(el: Element) => number} */
export const ownOpacity = memo((el) => {
  if (displayOf(el) === 'contents') return 1;
  const { opacity, filter, maskImage, backfaceVisibility } = styleOf(el);
  if (backfaceVisibility === 'hidden' && isTurnedAway(el)) return 0;
  if (coloursOfGradient(maskImage)?.every((colour) => !alphaIn(colour))) return 0;
  return Number(opacity) * (filter === 'none' ? 1 : Number(filter.match(/opacity\(([\d.e-]+)\)/)?.[1] ?? 1));
});
/** @type {(el: Element | null) => number} */
export const opacityOf = memo((el) => (el ? ownOpacity(el) * (isOnTop(el) ? 1 : opacityOf(parentOf(el))) : 1));

export const FAINTEST = 0.01;
/** @type {(el: Element | null) => boolean} */
export const isTransparent = (el) => opacityOf(el) <= FAINTEST;

// hasTransparentFace is true if nothing shows where el is. A field or a frame is often
// transparent on purpose, over what stands for it.
/** @type {(el: Element) => boolean} */
export const hasTransparentFace = (el) => isTransparent(isNativeField(el) || isFrame(el) ? parentOf(el) : el) && !standsBehindChoice(el);

// standsBehindChoice is true of the input of a list that is drawn as the words of its choice, beside the box that hides the input.
/** @type {(el: Element) => boolean} */
const standsBehindChoice = (el) => is(el, 'input[role=combobox]')
  && [parentOf(el)?.previousElementSibling, parentOf(el)?.nextElementSibling].some((other) => other && !!textOf(other) && !isTransparent(other));

// isInReach is true of a box that is neither clipped away nor parked where no scrolling leads.
/** @type {(el: Element) => boolean} */
export const isInReach = memo((el) => {
  if (!isShown(el)) return false;
  const reach = common(spaceAround(el).reach, shapeOf(el));
  if (overlaps(areaOf(el), reach)) return true;
  return overflowOf(el) === 'visible' && childrenOf(el).some((node) => (isElement(node) ? isInReach(node) : overlaps(textArea(node), reach)));
});

// isSeen reports whether a person can see el, or the face that stands for it: a
// native field is often hidden on purpose, under a drawing or behind its label.
/** @type {(el: Element) => boolean} */
export const isSeen = memo((el) => {
  if (isInReach(el) && !isTransparent(el)) return true;
  if (!isNativeField(el)) return false;
  if (is(el, '[type=checkbox], [type=radio], [type=file]') && labelsOf(el).some(isSeen)) return true;
  const editor = editorFaceOf(el), face = parentOf(el);
  if (editor) return isSeen(editor);
  return !!face && isShown(el) && isSeen(face) && distanceFrom(spaceAround(el).reach, areaOf(el)) === 0;
});

// distanceFrom is how many pixels lie between two areas.
/** @type {(a: Area, b: Area) => number} */
export const distanceFrom = (a, b) => Math.max(0, a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);

// isForReaders is true within a box that was hidden from the eye in one of the
// ways that are meant for screen readers: shrunk to a pixel, or moved far away.
/** @type {(el: Element | null) => boolean} */
export const isForReaders = memo((el) => {
  if (!el || is(el, '[aria-hidden=true], [inert]')) return false;
  const parent = parentOf(el), { left, top, right, bottom } = areaOf(el);
  if (!parent) return false;
  if (!['absolute', 'fixed'].includes(positionOf(el))) return isForReaders(parent);
  const isFarAway = Math.min(parseFloat(styleOf(el).left) || 0, parseFloat(styleOf(el).top) || 0) <= -999;
  const isSpeck = right - left < 2 && bottom - top < 2;
  return isForReaders(parent) || ((isFarAway || isSpeck || styleOf(el).getPropertyValue('clip') !== 'auto')
    && !isTransparent(parent) && isRoomy(spaceInside(parent).reach) && distanceFrom(spaceAround(parent).reach, areaOf(parent)) === 0
    && !closest(parent, (a) => is(a, '[aria-hidden=true], [inert]')));
});
