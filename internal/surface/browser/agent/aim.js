// Where a pointer must go to reach an element, or why it cannot.

import { isBackground, isControl, isDisabled, isField, isNativeField, labelsOf, nameOf, roleOf, topModal } from './aria.js';
import {
  attr, boxesOf, closest, descendants, elementAt, elements, holds, is, isDropdown, isShown, lineage, styleOf, textOf, tidy,
} from './dom.js';
import { editorFaceOf } from './editors.js';
import { describe, isPresent, whole } from './find.js';
import { selectorsOf } from './identify.js';
import { isPageLevel, phrasesOf } from './rows.js';
import { hasTransparentFace } from './seen.js';
import { isPassing, nextFrame, scriptless, sinceChange } from './watch.js';

/** @type {(point: Point) => boolean} */
export const inView = ({ x, y }) => {
  const v = /** @type {VisualViewport} */ (visualViewport);
  return x >= v.offsetLeft && y >= v.offsetTop && x < v.offsetLeft + v.width && y < v.offsetTop + v.height;
};

// pointsOn are places to try on el, the middle first.
/** @type {(el: Element, offset?: Point | null) => Point[]} */
function pointsOn(el, offset) {
  if (offset) {
    const box = el.getBoundingClientRect();
    /** @type {(n: number, size: number) => number} */
    const within = (n, size) => (isControl(el) ? Math.min(Math.max(n, 1), size - 1) : n);
    return [{ x: box.left + within(offset.x, box.width), y: box.top + within(offset.y, box.height) }];
  }
  const v = /** @type {VisualViewport} */ (visualViewport);
  return boxesOf(el).slice(0, 8).flatMap((box) => {
    const left = Math.max(box.left, v.offsetLeft), right = Math.min(box.right, v.offsetLeft + v.width);
    const top = Math.max(box.top, v.offsetTop), bottom = Math.min(box.bottom, v.offsetTop + v.height);
    if (right - left <= 1 || bottom - top <= 1) return [];
    const shares = [0.5, 0.15, 0.85];
    return shares.flatMap((down) => shares.map((across) => ({ x: left + across * (right - left), y: top + down * (bottom - top) })));
  });
}

// facesOf are the elements through which a pointer operates el.
/** @type {(el: Element) => Element[]} */
export const facesOf = (el) => [editorFaceOf(el) ?? el, ...trackOf(el), ...(isNativeField(el) ? labelsOf(el) : [])].filter(isShown);

// trackOf is the drawing that a person presses in place of a switch which has no size.
/** @type {(el: Element) => Element[]} */
const trackOf = (el) => (is(el, 'input[role=switch]') && !isShown(el) ? shellsOf(el).slice(0, 1).filter((shell) => !textOf(shell) && shell.clientWidth < 2 * TALLEST_SHELL) : []);

// probe looks for a point at which the pointer hits el, as the page now stands.
/** @type {(el: Element, how: Aiming) => Probed} */
export function probe(el, { offset, blank, dragging, entering }) {
  const faces = facesOf(el);
  const byLabel = is(el, '[type=checkbox], [type=radio], [type=file]');
  let cover = null;
  let nested = null;
  for (const point of (byLabel ? faces : [editorFaceOf(el) ?? el]).flatMap((face) => pointsOn(face, offset)).filter(inView)) {
    const hit = elementAt(point.x, point.y);
    if (!hit) continue;
    if (dragging) return { point };
    const control = closest(hit, isControl);
    if (blank && control) return { cover: control };
    if (!faces.some((face) => holds(face, hit)) && !(control && holds(control, el) && !isControl(el))) {
      if (!holds(hit, el) || is(hit, 'html, body, dialog') || paintsOver(hit)) cover ??= hit;
    } else if (control && !holds(control, el) && !offset) {
      nested ??= { point };
    } else {
      return { point };
    }
  }
  const styled = !nested && !offset && !dragging && (entering || ['combobox', 'slider'].includes(roleOf(el)));
  const point = styled && pointOnShell(el);
  return point ? { point } : nested ?? { cover };
}

/** @type {(el: Element) => boolean} */
const isRange = (el) => is(el, 'input[type=range]');

const TALLEST_SHELL = 64; // pixels: a line of text, with its padding

// shellsOf are the boxes around a field that a person takes for the field itself,
// innermost first. They hold its value, its placeholder or its thumb.
/** @type {(el: Element) => Element[]} */
export function shellsOf(el) {
  const tallest = Math.max(TALLEST_SHELL, 2 * el.getBoundingClientRect().height);
  const shells = [];
  for (const a of lineage(el).slice(1)) {
    const { width, height } = a.getBoundingClientRect();
    if (isPageLevel(a) || (shells.length && height > tallest) || height > 3 * tallest
      || descendants(a).some((other) => isField(other) && !holds(other, el) && !(isRange(el) && roleOf(other) === 'slider') && !isBackground(other) && isShown(other))) break;
    if (width > 2 && height > 2) shells.push(a);
    if (shells.length && roleOf(el) === 'slider') break;
  }
  return shells;
}

// pointOnShell is a place where the pointer hits what is drawn over a field, or in its stead.
/** @type {(el: Element) => Point | undefined} */
function pointOnShell(el) {
  const shells = shellsOf(el);
  const outer = shells.at(-1);
  if (!outer || (styleOf(el).pointerEvents === 'none' && styleOf(outer).pointerEvents === 'none')) return undefined;
  /** @type {(a: Element) => boolean} */
  const isOwn = (a) => holds(a, el) || ((!isControl(a) || roleOf(a) === 'slider') && styleOf(a).position !== 'fixed' && !/dialog/.test(roleOf(a)));
  return [...(el.getBoundingClientRect().width > 2 ? [el] : []), ...shells].flatMap((face) => pointsOn(face)).filter(inView).find(({ x, y }) => {
    const hit = elementAt(x, y);
    return holds(outer, hit) && (roleOf(el) === 'slider' && !isRange(el) ? holds(hit, el) : lineage(hit).every(isOwn));
  });
}

/** @type {(el: Element) => boolean} */
const paintsOver = (el) => ['::before', '::after'].some((pseudo) => ['absolute', 'fixed'].includes(getComputedStyle(el, pseudo).position));

// lockedAxes are those along which a person cannot scroll el.
/** @type {(el: Element) => Axis[]} */
export function lockedAxes(el) {
  let style = styleOf(el);
  if (el === document.scrollingElement && style.overflow === 'visible' && document.body) style = styleOf(document.body);
  return [['scrollLeft', style.overflowX], ['scrollTop', style.overflowY]]
    .filter(([, overflow]) => overflow === 'hidden' || overflow === 'clip').map(([axis]) => /** @type {Axis} */ (axis));
}

// reach scrolls as a person could until the pointer can hit el.
/** @type {(el: Element, how: Aiming) => Probed} */
function reach(el, how) {
  let found = probe(el, how);
  if (found.point) return found;
  const face = facesOf(el).find((f) => f.getBoundingClientRect().width > 1) ?? el;
  const locked = lineage(face).slice(1).flatMap((a) => lockedAxes(a).map((axis) => /** @type {const} */ ([a, axis, a[axis]])));
  let cover = found.cover;
  for (const block of /** @type {const} */ (['center', 'end', 'start'])) {
    face.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    if (how.offset) centre(pointsOn(el, how.offset)[0]);
    cover = probe(el, how).cover ?? cover;
    const forced = locked.filter(([a, axis, at]) => a[axis] !== at);
    for (const [a, axis, at] of forced) a.scrollTo({ [axis === 'scrollTop' ? 'top' : 'left']: at, behavior: 'instant' });
    found = probe(el, how);
    if (found.point) return { ...found, scrolled: true };
    // A page is locked under a dialog, which is then the cause; a box just cuts el off.
    if (forced.some(([a]) => a !== document.scrollingElement)) cover = null;
  }
  const pinned = cover && !topModal() && closest(cover, (a) => !holds(a, el) && ['fixed', 'sticky'].includes(styleOf(a).position));
  return (pinned && scrollBetweenBars(face, () => probe(el, how))) || { cover };
}

// scrollBetweenBars looks for a gap between sticky rows and columns, by bringing
// el to one place after another of the box that it scrolls in.
/** @type {(el: Element, look: () => Probed) => Probed | null} */
function scrollBetweenBars(el, look) {
  const shares = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9];
  /** @type {(axis: Axis) => (() => void)[]} */
  const placings = (axis) => {
    const [start, size, inner, whole] = axis === 'scrollTop'
      ? /** @type {const} */ (['top', 'height', 'clientHeight', 'scrollHeight']) : /** @type {const} */ (['left', 'width', 'clientWidth', 'scrollWidth']);
    const scrollers = lineage(el).slice(1).filter((a) => a[whole] > a[inner] + 1 && !lockedAxes(a).includes(axis)
      && (a === document.scrollingElement || styleOf(a).overflow !== 'visible'));
    return scrollers.length ? scrollers.slice(0, 2).flatMap((a) => shares.map((share) => () => {
      const box = el.getBoundingClientRect();
      const origin = a === document.scrollingElement ? 0 : a.getBoundingClientRect()[start];
      a.scrollBy({ [start]: box[start] + box[size] / 2 - origin - share * a[inner], behavior: 'instant' });
    })) : [() => {}];
  };
  const across = placings('scrollLeft');
  for (const down of placings('scrollTop')) {
    down();
    for (const sideways of across) {
      sideways();
      const found = look();
      if (found.point) return { ...found, scrolled: true };
    }
  }
  return null;
}

/** @type {(point: Point) => void} */
function centre(point) {
  if (!inView(point)) scrollBy({ left: point.x - innerWidth / 2, top: point.y - innerHeight / 2, behavior: 'instant' });
}

// coverOf describes the layer of which hit is a part.
/** @type {(hit: Element, el: Element) => Target | null} */
function coverOf(hit, el) {
  const own = lineage(hit).filter((a) => !holds(a, el));
  const layer = (topModal() && !holds(topModal(), el) && topModal())
    || own.find((a) => ['dialog', 'alertdialog'].includes(roleOf(a)))
    || own.findLast((a) => ['fixed', 'absolute', 'sticky'].includes(styleOf(a).position)) || hit;
  if (isPageLevel(layer)) return null;
  const text = whole(textOf(layer)) || phrasesOf(layer).map((p) => whole(p.text)).find(Boolean);
  if (roleOf(layer) && whole(nameOf(layer))) return { role: roleOf(layer), name: nameOf(layer) };
  const id = attr(layer, 'id');
  return { role: roleOf(layer), text, css: id ? `${layer.localName}#${id}` : selectorsOf(layer)[0] };
}

/** @type {(el: Element) => string} */
const placeKey = (el) => JSON.stringify(el.getBoundingClientRect());

/** @type {(el: Element | null, how: Aiming) => Promise<Aimed>} */
export async function aim(el, how) {
  if (!el || !isPresent(el)) return { problem: 'gone' };
  if (how.operate && isDisabled(el)) return { problem: 'disabled' };
  if (!scriptless && (sinceChange() < 50 || lineage(el).some((a) => a.getAnimations().some(isPassing)))) {
    const before = placeKey(el);
    await nextFrame();
    if (!el.isConnected) return { problem: 'gone' };
    if (placeKey(el) !== before) return { problem: 'moving' };
  }
  const { point, cover, scrolled } = reach(el, how);
  if (!point) {
    const by = cover && coverOf(cover, el);
    if (by) return { problem: 'covered', by };
    return { problem: styleOf(el).pointerEvents === 'none' || closest(el, (a) => is(a, '[inert]')) ? 'inert' : 'off-screen' };
  }
  // Scrolling can bring in a sticky bar, so the caller must look again.
  if (scrolled) {
    await nextFrame();
    return { problem: 'moving' };
  }
  return { point, dropdown: !!closest(el, isDropdown), problem: hasTransparentFace(el) && !(how.entering && !isNativeField(el)) ? 'transparent' : '' };
}

// contentBox places a frame's own coordinates on this page.
/** @type {(frame: Element) => Point & {scale: number}} */
export function contentBox(frame) {
  const box = frame.getBoundingClientRect();
  const scale = box.width / /** @type {HTMLElement} */ (frame).offsetWidth || 1;
  const style = styleOf(frame);
  return {
    scale,
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
  };
}

// aimThrough carries a point in a frame out to this page.
/** @type {(frame: Element | null, inner: Point) => Aimed | Promise<Aimed>} */
export function aimThrough(frame, inner) {
  if (!frame) return { problem: 'gone' };
  const { x, y, scale } = contentBox(frame);
  const box = frame.getBoundingClientRect();
  return aim(frame, { offset: { x: x - box.left + inner.x * scale, y: y - box.top + inner.y * scale } });
}

// The controls as they lay before some typing, which may bring up suggestions.
/** @type {{el: Element, box: DOMRect}[]} */
let layout = [];

/** @type {() => void} */
export function rememberLayout() {
  layout = elements().filter((el) => isControl(el) && isShown(el))
    .map((el) => ({ el, box: el.getBoundingClientRect() }))
    .filter(({ el, box }) => holds(el, elementAt(box.left + box.width / 2, box.top + box.height / 2)));
}

// displaced returns the control that lay at a point, if it does so no more.
/** @type {(point: Point) => Target | null} */
export function displaced({ x, y }) {
  const was = layout.findLast(({ box }) => x >= box.left && x < box.right && y >= box.top && y < box.bottom)?.el;
  const now = elementAt(x, y);
  if (!was || !now || holds(was, now)) return null;
  const successor = closest(now, isControl);
  if (!was.isConnected) return successor && nameOf(successor) !== tidy(was.textContent) ? { text: whole(tidy(was.textContent)) } : null;
  return describe(was);
}
