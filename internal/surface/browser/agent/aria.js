// Roles and names, after the HTML accessibility mappings and the accessible
// name computation. The browser's own tree takes tens of milliseconds to fetch,
// and says nothing of geometry.

import {
  attr, childrenOf, closest, flatChildren, fold, holds, is, isDropdown, isElement, isInline, isLabel, isPainted, isShown, isText,
  parentOf, queryAll, readsAs, styleOf, tidy, transformed,
} from './dom.js';
import { drawnText, editorFaceOf } from './editors.js';
import { stringsIn } from './ink.js';
import { innerAria } from './internals.js';
import { memo } from './memo.js';
import { controlRoles, fieldRoles, inputRoles, isRole, namedByContent, tagRoles } from './roles.js';

/** @type {(el: Element) => boolean | undefined} */
export const isEditor = (el) => el.isContentEditable && !parentOf(el)?.isContentEditable;

/** @type {(el: Element) => string} */
export const roleOf = memo((el) => {
  const declared = el.hasAttribute('role') && attr(el, 'role').toLowerCase().split(/\s+/).find(isRole);
  if (declared === 'none' || declared === 'presentation') return /** @type {HTMLElement} */ (el).tabIndex >= 0 ? nativeRole(el) : '';
  return declared === 'image' ? 'img' : declared || innerAria.get(el)?.role || nativeRole(el);
});

/** @type {(el: Element) => string} */
export function nativeRole(el) {
  switch (el.localName) {
    case 'a': return el.hasAttribute('href') ? 'link' : '';
    case 'input': {
      const { list, type } = /** @type {HTMLInputElement} */ (el);
      return list && type !== 'range' ? 'combobox' : inputRoles.get(type) ?? 'textbox';
    }
    case 'select': return isDropdown(el) ? 'combobox' : 'listbox';
    case 'img': return is(el, '[alt=""]') ? '' : 'img';
    case 'th': {
      const { scope } = /** @type {HTMLTableCellElement} */ (el);
      return scope === 'row' || (!scope && /** @type {ParentNode} */ (el.parentNode).querySelector('td')) ? 'rowheader' : 'columnheader';
    }
    case 'section': return is(el, '[aria-label], [aria-labelledby]') ? 'region' : '';
    case 'header':
    case 'footer':
      if (closest(el, (a) => is(a, 'article, aside, main, nav, section'))) return '';
      return el.localName === 'header' ? 'banner' : 'contentinfo';
    default: return isEditor(el) ? 'textbox' : tagRoles.get(el.localName) ?? '';
  }
}

/** @type {(el: Element) => boolean} */
export const isControl = (el) => controlRoles.has(roleOf(el));
/** @type {(el: Element) => boolean} */
export const isField = (el) => fieldRoles.has(roleOf(el)) || is(el, 'input[type=file]');
/** @type {(el: Element) => el is Field} */
export const isNativeField = (el) => is(el, 'input, select, textarea');
// The browser's own list of an element's labels searches the whole page each time.
/** @type {() => Map<Element, Label[]>} */
const labelsByControl = memo(() => Map.groupBy(queryAll('label').filter(isLabel), (label) => label.control));
/** @type {(el: Element) => HTMLLabelElement[]} */
export const labelsOf = (el) => labelsByControl().get(el) ?? [];
/** @type {(el: Element, relation: string) => Element[]} */
export const relatedBy = (el, relation) => /** @type {Element[]} */ (attr(el, relation).split(/\s+/)
  .map((id) => id && /** @type {Root} */ (el.getRootNode()).getElementById(id)).filter(Boolean));
/** @type {(el: Element) => boolean} */
export const isDisabled = (el) => !!closest(el, (a) => is(a, '[aria-disabled=true], :disabled:not(fieldset)') || innerAria.get(a)?.states.includes('disabled'));
/** @type {(el: Element) => boolean} */
export const isChecked = (el) => (is(el, 'input') ? el.checked : attr(el, 'aria-checked') === 'true' || !!innerAria.get(el)?.states.includes('checked'));
/** @type {(el: Element) => boolean} */
export const takesText = (el) => el.isContentEditable || is(el, 'textarea') || (is(el, 'input')
  && !['button', 'checkbox', 'radio', 'slider', ''].includes(nativeRole(el)));

/** @type {() => Element | undefined} */
export const topModal = memo(() => queryAll('dialog:modal').at(-1));

// isBackground is true of what assistive technology is told to pass over, such
// as the page behind a modal dialog.
/** @type {(el: Element) => boolean} */
export const isBackground = (el) => (topModal() && !holds(topModal(), el))
  || !!closest(el, (a) => is(a, '[aria-hidden=true], [inert]'));

// nameOf leaves out text that a style sheet generates, unless there is no
// other: an icon added by restyling does not rename a button.
/** @type {(el: Element) => string} */
export const nameOf = memo((el) => computeName(el, false) || computeName(el, true));

// isNamed takes a name as it is written or as it is displayed.
/** @type {(el: Element, name: string) => boolean} */
export function isNamed(el, name) {
  if (readsAs(nameOf(el), name)) return true;
  const wanted = fold(name).toUpperCase();
  if (!fold(nameOf(el)).toUpperCase().split(/[^\p{L}\p{N}]+/u).every((word) => wanted.includes(word))) return false;
  return [[false, true], [true, false], [true, true]].some(([generated, displayed]) => readsAs(computeName(el, generated, displayed), name));
}

/** @type {(el: Element, generated: boolean, displayed?: boolean) => string} */
export function computeName(el, generated, displayed) {
  const walk = { start: el, generated, displayed, seen: new Set() };
  return tidy(alternative(el, walk).replace(/\p{Private_Use}/gu, ''));
}

/** @type {(el: Element, walk: Walk) => string} */
function alternative(el, walk) {
  if (walk.seen.has(el)) return '';
  const sources = walk.referenced ? [] : el.ariaLabelledByElements ?? [];
  const referenced = sources.map((source) => alternative(source, { ...walk, referenced: true, hidden: !isShown(source) }));
  if (referenced.join('').trim()) return referenced.join(' ');
  walk.seen.add(el);

  const nested = el !== walk.start;
  if (nested && (isNativeField(el) ? takesText(el) || is(el, 'select, [type=range]') : ['slider', 'spinbutton'].includes(roleOf(el)))) return valueOf(el);
  return attr(el, 'aria-label').trim() || innerAria.get(el)?.label || nativeName(el, walk).trim()
    || ((nested || walk.referenced || namedByContent.has(roleOf(el))) && keepIfText(content(el, walk), nested))
    || ((!nested || walk.referenced || walk.displayed || roleOf(el) || isLabel(el)) && attr(el, 'title'))
    || attr(el, 'placeholder') || attr(el, 'aria-placeholder');
}

// A nested element of white space alone still parts the words around it.
/** @type {(text: string, nested: boolean) => string} */
const keepIfText = (text, nested) => (text.trim() || nested ? text : '');

/** @type {(el: Element, walk: Walk) => string} */
function nativeName(el, walk) {
  const labels = labelsOf(el).map((label) => alternative(label, { ...walk, hidden: !isShown(label) })).join(' ');
  if (labels.trim()) return labels;
  if (is(el, 'input[type=submit], input[type=reset]')) return el.value || (el.type === 'submit' ? 'Submit' : 'Reset');
  if (is(el, 'input[type=button]')) return el.value;
  if (is(el, 'img, input[type=image]')) return attr(el, 'alt');
  if (is(el, 'option, optgroup')) return el.label;
  const part = el instanceof SVGElement ? 'title' : { fieldset: 'legend', table: 'caption', figure: 'figcaption' }[el.localName];
  const caption = part && [...el.children].find((child) => child.localName === part);
  if (!caption) return '';
  return part === 'title' ? caption.textContent : content(caption, walk);
}

/** @type {(el: Element, walk: Walk) => string} */
export function content(el, walk) {
  const owned = el.hasAttribute('aria-owns') ? relatedBy(el, 'aria-owns').filter((other) => !holds(el, other) && isShown(other)) : [];
  const parts = [...walk.hidden ? flatChildren(el) : childrenOf(el), ...owned].map((node) => {
    if (isText(node) && !walk.hidden && !isPainted(el)) return '';
    if (isText(node)) return walk.displayed ? transformed(node.data, el) : node.data;
    if (!isElement(node) || is(node, '[aria-hidden=true], script, style')) return '';
    const text = alternative(node, walk);
    return isInline(node) && !owned.includes(node) && !is(node, 'img, svg, [aria-label], [role=slider]') ? text : ` ${text} `;
  });
  return walk.generated ? generatedText(el, '::before') + parts.join('') + generatedText(el, '::after') : parts.join('');
}

/** @type {(el: Element, pseudo: string) => string} */
const generatedText = (el, pseudo) => stringsIn(getComputedStyle(el, pseudo).content.replace(/.* \/ (?=")/, ''));

// valueOf is what a field shows. A password shows only its length.
/** @type {(el: Element) => string} */
export function valueOf(el) {
  if (el.localName === 'select') return [.../** @type {HTMLSelectElement} */ (el).selectedOptions].map((option) => option.label).join(', ');
  if (is(el, 'input[type=password]')) return '•'.repeat(el.value.length);
  if (is(el, 'input[type=file]')) return [...el.files].map((file) => file.name).join(', ');
  const face = editorFaceOf(el);
  if (face) return tidy(drawnText(face));
  if (is(el, 'input, textarea')) return takesText(el) || el.type === 'range' ? el.value : '';
  if (is(el, 'progress, meter')) return `${el.value} of ${el.max}`;
  if (['textbox', 'searchbox', 'combobox'].includes(roleOf(el))) return tidy(enteredText(el));
  return attr(el, 'aria-valuetext') || attr(el, 'aria-valuenow') || (innerAria.get(el)?.value ?? '');
}

// enteredText leaves out the hint that an empty editor shows.
/** @type {(el: Element) => string} */
const enteredText = (el) => childrenOf(el).map((node) => {
  if (isText(node)) return isPainted(el) ? node.data : '';
  if (is(node, '[aria-hidden=true]') || (is(node, '[contenteditable=false]') && styleOf(node).pointerEvents === 'none')) return '';
  return isInline(node) ? enteredText(node) : ` ${enteredText(node)} `;
}).join('');
