// Code and rich-text editors, and what the participant wrote in them.

import { isEditor, isField } from './aria.js';
import {
  childrenOf, closest, descendants, focused, holds, isInline, isPainted, isShown, isText, lineage, queryAll, styleOf, tidy,
} from './dom.js';
import { hasInk } from './ink.js';
import { forget, memo } from './memo.js';
import { isPageLevel } from './rows.js';
import { areaOf, common, isTransparent, spaceAround } from './seen.js';

// What each editor held before the participant first wrote in it.
/** @type {WeakMap<Element, string>} */
export const unedited = new WeakMap();
/** @type {(el: Element) => Element | undefined} */
export const editorOf = (el) => (el.isContentEditable ? closest(el, isEditor) : undefined);

// Other editors take the keys in a hidden text area, and draw a copy. This is what was typed into each.
/** @type {WeakMap<Element, string>} */
export const typedForCopy = new WeakMap();

/** @type {(area: Area) => boolean} */
const fitsAWord = (area) => area.right - area.left > 24 && area.bottom - area.top > 8;

// copyingEditorOf is the box that draws what is typed into el, if el is such a text area.
/** @type {(el: Element) => Element | undefined} */
function copyingEditorOf(el) {
  if (el.localName !== 'textarea' || (fitsAWord(common(areaOf(el), spaceAround(el).reach)) && !isTransparent(el) && hasInk(el))) return undefined;
  const box = lineage(el).slice(1).find((a) => fitsAWord(areaOf(a)));
  return box && !isPageLevel(box) ? box : undefined;
}

/** @type {(event: Event) => void} */
export function noteEditing(event) {
  forget();
  const focus = focused(), copier = focus && copyingEditorOf(focus), editor = copier ?? (focus && editorOf(focus));
  if (editor && !unedited.has(editor)) unedited.set(editor, editor.textContent);
  const written = event instanceof InputEvent ? event.data ?? '\n' : event instanceof ClipboardEvent && `\n${event.clipboardData?.getData('text/plain')}\n`;
  if (copier && written) typedForCopy.set(copier, (typedForCopy.get(copier) ?? '') + written);
  if (editor) anyEdited = true;
  forget();
}
let anyEdited = false;

/** @type {(node: Text, el: Element) => boolean} */
export function wasTyped(node, el) {
  const editor = anyEdited && (editorOf(el) ?? closest(el, (a) => typedForCopy.has(a)));
  if (!editor || unedited.get(editor)?.includes(node.data) !== false) return false;
  const typed = typedForCopy.get(editor), text = tidy(node.data);
  return typed === undefined || typed.split('\n').map(tidy).some((line) => line.includes(text) || (line.length > 2 && text.includes(line)));
}

// editorFaceOf is the editor that a person sees and clicks in place of el, if el is a text area that only takes its keys.
/** @type {(el: Element) => Element | undefined} */
export const editorFaceOf = memo((el) => {
  if (el.localName !== 'textarea' || !el.checkVisibility() || fitsAWord(common(areaOf(el), spaceAround(el).reach))) return undefined;
  const box = copyingEditorOf(el), inside = descendants(box).filter((other) => other !== el);
  return inside.some((other) => styleOf(other).cursor === 'text' && !isField(other)) && !inside.some((other) => other.localName === 'textarea') ? box : undefined;
});

// drawnText is what such an editor shows, without its line numbers.
/** @type {(el: Element) => string} */
export const drawnText = (el) => (styleOf(el).cursor === 'default' && /^[\d\s]+$/.test(el.textContent) ? ''
  : childrenOf(el).map((node) => {
    if (isText(node)) return isPainted(el) ? node.data : '';
    return isInline(node) ? drawnText(node) : ` ${drawnText(node)} `;
  }).join(''));

/** @type {() => Element[]} */
const editors = memo(() => queryAll('textarea, [contenteditable]').filter((el) => (isEditor(el) ? isShown(el) : editorFaceOf(el))));

// editorAt is the field of the editor that el is a part of, or is a box around.
/** @type {(el: Element) => Element | undefined} */
export function editorAt(el) {
  const inside = editors().filter((field) => holds(el, field));
  return editors().find((field) => holds(editorFaceOf(field) ?? field, el)) ?? (inside.length === 1 && !isPageLevel(el) ? inside[0] : undefined);
}

// replacedBy is the hidden text area in whose place an editor was put, and whose label is the editor's to the eye.
/** @type {(field: Element) => Element | undefined} */
export function replacedBy(field) {
  if (!isEditor(field) && !editorFaceOf(field)) return undefined;
  const beside = lineage(field).slice(0, 10).filter((a) => !isPageLevel(a) && editorAt(a) === field)
    .flatMap((a) => [a.previousElementSibling, a.nextElementSibling]);
  return beside.find((el) => el?.localName === 'textarea' && !el.checkVisibility()) ?? undefined;
}
