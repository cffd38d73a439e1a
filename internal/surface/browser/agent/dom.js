// The page as it is rendered: one flat tree through shadow roots and slots.

import { rangeIn } from './ink.js';
import { memo } from './memo.js';
import { areaOf, isRoomy } from './seen.js';

// Handles name elements between calls without keeping them alive.
/** @type {WeakMap<Element, Handle>} */
const handles = new WeakMap();
/** @type {WeakRef<Element>[]} */
const holding = [];
/** @type {(el: Element) => Handle} */
export function hold(el) {
  if (!handles.has(el)) handles.set(el, holding.push(new WeakRef(el)));
  return /** @type {Handle} */ (handles.get(el));
}
/** @type {(handle: Handle) => Element | null} */
export function held(handle) {
  const el = holding[handle - 1]?.deref();
  return el?.isConnected && el.ownerDocument === document ? el : null;
}

/** @type {WeakMap<Node, ShadowRoot>} */
export const closedRoots = new WeakMap();
/** @type {(el: Element) => ShadowRoot | undefined} */
export const shadowOf = (el) => el.shadowRoot ?? closedRoots.get(el);
/** @type {(node: Node) => node is Element} */
export const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
/** @type {(node: Node) => node is Text} */
export const isText = (node) => node.nodeType === Node.TEXT_NODE;
export const is = /** @type {Is} */ (
  /** @type {(el: Element, selector: string) => boolean} */
  (el, selector) => Element.prototype.matches.call(el, selector));
/** @type {(el: Element, name: string) => string} */
export const attr = (el, name) => Element.prototype.getAttribute.call(el, name) ?? '';
/** @type {(text: string) => string} */
export const tidy = (text) => (/[^ -~]/.test(text)
  ? text.replace(/[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g, '').normalize() : text).replace(/\s+/g, ' ').trim();
// fold is the form in which texts are compared, as by package fold in Go.
/** @type {(text: string) => string} */
export const fold = (text) => tidy(/[^ -~]/.test(text) ? text.replace(/[\p{Cf}\p{Variation_Selector}]/gu, '')
  .replace(/[‘’‚‛ʼ‹›]/g, "'").replace(/[“”„‟«»]/g, '"').replace(/[\u2010\u2011]/g, '-') : text);
/** @type {(a: string, b: string) => boolean} */
export const readsAs = (a, b) => a === b || fold(a) === fold(b);
/** @type {(el: Element) => CSSStyleDeclaration} */
export const styleOf = memo((el) => getComputedStyle(el));
/** @type {(el: Element) => string} */
export const displayOf = memo((el) => styleOf(el).display);
/** @type {(el: Element) => string} */
export const contentVisibilityOf = memo((el) => styleOf(el).contentVisibility);
/** @type {(el: Element) => boolean} */
export const isInline = (el) => ['inline', 'contents'].includes(displayOf(el)) && el.localName !== 'br';
/** @type {(el: Element) => boolean} */
export const isFrame = (el) => el.localName === 'iframe' || el.localName === 'frame';

// isLabel is true of a label that has a control.
/** @type {(el: Element) => el is Label} */
export const isLabel = (el) => el.localName === 'label' && !!/** @type {HTMLLabelElement} */ (el).control;

// roots are the document and every shadow root in it.
/** @type {() => Root[]} */
export const roots = () => rootsOf(document);
/** @type {(top: Root) => Root[]} */
const rootsOf = memo((top) => {
  const found = [top];
  for (const root of found) {
    const all = root.querySelectorAll('*');
    for (let i = 0; i < all.length; i++) {
      const inner = shadowOf(all[i]);
      if (inner) found.push(inner);
    }
  }
  return found;
});
/** @type {(selector: string) => Element[]} */
export const queryAll = (selector) => [...selected(selector)];
/** @type {(selector: string) => Element[]} */
const selected = memo((selector) => roots().flatMap((root) => [...root.querySelectorAll(selector)]));

/** @type {(node: Element) => Element | null} */
export const parentOf = memo((node) => {
  const parent = node.parentNode;
  if (!parent || parent === document) return null;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!isElement(parent)) return null; // a fragment, in which a framework parks what it has removed
  const slots = closedRoots.get(parent)?.querySelectorAll('slot') ?? [];
  return node.assignedSlot ?? [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? /** @type {Element} */ (parent);
});

// lineage is an element and its ancestors, innermost first.
/** @type {(el: Element | null) => Element[]} */
export const lineage = memo((el) => (el ? [el, ...lineage(parentOf(el))] : []));
export const closest = /** @type {Closest} */ (
  /** @type {(el: Element, test: (el: Element) => unknown) => Element | undefined} */
  (el, test) => lineage(el).find(test));
/** @type {(outer: Element | null | undefined, inner: Element | null) => boolean} */
export const holds = (outer, inner) => lineage(inner).includes(/** @type {Element} */ (outer));

/** @type {(el: Element) => Node[]} */
export function flatChildren(el) {
  const assigned = el.localName === 'slot' ? /** @type {HTMLSlotElement} */ (el).assignedNodes() : [];
  if (assigned.length) return assigned;
  const nodes = [];
  for (let node = (shadowOf(el) ?? el).firstChild; node; node = node.nextSibling) nodes.push(node);
  return nodes;
}

const opaque = new Set(['textarea', 'iframe', 'canvas', 'video', 'audio', 'progress', 'meter', 'noscript',
  'script', 'style', 'title', 'desc', 'defs', 'symbol', 'mask', 'clipPath', 'pattern', 'marker']);
/** @type {(el: Element) => el is HTMLSelectElement} */
export const isDropdown = (el) => el.localName === 'select'
  && !/** @type {HTMLSelectElement} */ (el).multiple && /** @type {HTMLSelectElement} */ (el).size <= 1;
/** @type {(el: Element) => boolean} */
export const isOpen = (el) => CSS.supports('selector(:open)') && is(el, ':open');

// childrenOf are the text nodes and elements that are laid out inside el.
/** @type {(el: Element) => (Element | Text)[]} */
export const childrenOf = memo((el) => {
  if (opaque.has(el.localName) || contentVisibilityOf(el) === 'hidden') return [];
  if (isDropdown(el) && !isOpen(el)) return [];
  const nodes = /** @type {(Element | Text)[]} */ (flatChildren(el)
    .filter((node) => isText(node) || (isElement(node) && displayOf(node) !== 'none')));
  return el.localName === 'details' && !is(el, '[open]') ? nodes.filter((node) => /** @type {Element} */ (node).localName === 'summary') : nodes;
});

// elements are all that are laid out, in reading order.
/** @type {() => Element[]} */
export const elements = () => descendants(document.documentElement);
/** @type {(top: Element | undefined) => Element[]} */
export const descendants = memo((top) => {
  /** @type {Element[]} */
  const found = [];
  /** @type {(el: Element) => void} */
  const visit = (el) => {
    found.push(el);
    for (const child of childrenOf(el)) if (isElement(child)) visit(child);
  };
  if (top) visit(top);
  return found;
});

/** @type {(el: Element) => boolean} */
export const isPainted = memo((el) => styleOf(el).visibility === 'visible');
/** @type {(rect: DOMRect) => boolean} */
export const hasArea = (rect) => rect.width > 0 && rect.height > 0;

// boxesOf are the rectangles that el fills, or that its content does if it fills none.
/** @type {(el: Element) => DOMRect[]} */
export function boxesOf(el) {
  const own = [...el.getClientRects()].filter(hasArea);
  if (own.length || styleOf(el).overflow !== 'visible') return own;
  return childrenOf(el).flatMap((node) => {
    if (isElement(node)) return boxesOf(node);
    return [...rangeIn(node, 0, node.length).getClientRects()].filter(hasArea);
  });
}

/** @type {(el: Element) => boolean} */
export const isShown = memo((el) => isPainted(el) && (el === document.documentElement || isRoomy(areaOf(el)) || boxesOf(el).length > 0)
  && (displayOf(el) === 'contents' || el.checkVisibility()));

// faceOf is what an element shows in place of content.
/** @type {(el: Element) => string} */
export function faceOf(el) {
  if (el.localName === 'input' && is(el, 'input[type=submit], input[type=button], input[type=reset]')) return el.value;
  return isDropdown(el) && !isOpen(el) ? el.selectedOptions[0]?.label ?? '' : '';
}

/** @type {(el: Element) => string} */
export const rawText = memo((el) => faceOf(el) + childrenOf(el).map((node) => {
  if (isText(node)) return isPainted(el) ? node.data : '';
  return isInline(node) ? rawText(node) : ` ${rawText(node)} `;
}).join(''));

// textOf is el's visible text on one line, in the case in which it was written.
/** @type {(el: Element) => string} */
export const textOf = memo((el) => tidy(rawText(el)));

/** @type {(text: string, el: Element) => string} */
export function transformed(text, el) {
  switch (styleOf(el).textTransform) {
    case 'uppercase': return text.toUpperCase();
    case 'lowercase': return text.toLowerCase();
    case 'capitalize': return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase());
    default: return text;
  }
}

// elementAt is the innermost element that a pointer would hit.
/** @type {(x: number, y: number) => Element | null} */
export function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  while (el && shadowOf(el)) {
    const inner = /** @type {ShadowRoot} */ (shadowOf(el)).elementFromPoint(x, y);
    if (!inner || inner === el || !holds(el, inner)) break;
    el = inner;
  }
  return el;
}

/** @type {() => Element | null} */
export function focused() {
  let el = document.activeElement;
  while (el && shadowOf(el)?.activeElement) el = /** @type {ShadowRoot} */ (shadowOf(el)).activeElement;
  return el === document.body && !el?.isContentEditable ? null : el;
}
