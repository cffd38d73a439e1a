// Whether a page keeps up with typing, and text that goes in at once.

import { isBackground, isControl, roleOf, takesText } from './aria.js';
import { attr, closest, descendants, focused, hold, is, isFrame, lineage, styleOf } from './dom.js';
import { editorFaceOf } from './editors.js';
import { isConcealing } from './identify.js';
import { forget } from './memo.js';
import { isPageLevel } from './rows.js';
import { changes, nextFrame, scriptless } from './watch.js';

/** @type {Element | null} */
let typedInto = null;

// isCodeBox is true of one of a row of small boxes that each take a character.
/** @type {(el: HTMLInputElement) => boolean} */
function isCodeBox(el) {
  if (el.offsetWidth > Math.max(48, 1.5 * el.offsetHeight)) return false;
  const { top } = el.getBoundingClientRect();
  const row = [...(lineage(el)[3] ?? document.documentElement).querySelectorAll('input')];
  return row.filter((box) => box.offsetWidth === el.offsetWidth && box.getBoundingClientRect().top === top).length >= 4;
}

// typingRoom says how many characters the field with the focus takes before the
// page may want to pass the focus on, or -1.
/** @type {() => {room: number, blank?: boolean, passes?: boolean, inFrame?: boolean, concealed?: boolean}} */
export function typingRoom() {
  const el = focused();
  typedInto = el;
  if (!el || !is(el, 'input, textarea')) return { room: -1, inFrame: !!el && isFrame(el) };
  const field = /** @type {HTMLInputElement} */ (el);
  if (!takesText(field) || editorFaceOf(field) || /date|time|month|week|color/.test(field.type)) return { room: -1 };
  const kept = field.value.length - ((field.selectionEnd ?? 0) - (field.selectionStart ?? 0));
  const passes = isCodeBox(field);
  const size = field.maxLength > 0 ? field.maxLength : Number(passes);
  return { room: size ? Math.max(size - kept, 0) : -1, blank: !kept, passes, concealed: isConcealing(field) };
}

// after resolves once the page's own timers of up to that many milliseconds have run.
/** @type {(ms: number) => Promise<void>} */
export const after = (ms) => new Promise((resolve) => { if (scriptless) resolve(0); else setTimeout(resolve, ms); }).then(forget);

// handedOver waits, as long as a slow typist would, for the focus to leave a full field.
/** @type {() => Promise<boolean>} */
export async function handedOver() {
  for (let i = 0; i < 25 && focused() === typedInto; i++) await after(10);
  return focused() !== typedInto;
}

// keepsUp reports whether the field holds just what has been typed, so that no mask is at work on it.
/** @type {(text: string) => boolean} */
export const keepsUp = (text) => !!typedInto && focused() === typedInto && is(typedInto, 'input, textarea') && typedInto.value === text;

/** @type {(text: string) => string} */
const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

// lostKeys reports whether the field has lost or reordered some of what was
// typed. A mask may add to it, and a list of tags may take its beginning away.
/** @type {(text: string) => boolean} */
export function lostKeys(text) {
  const el = focused();
  if (!el || el !== typedInto || !is(el, 'input, textarea') || el.value.length === el.maxLength) return false;
  const [typed, kept] = [lettersOf(text), lettersOf(el.value)];
  let at = 0;
  return !typed.endsWith(kept) && ![...typed].every((letter) => (at = kept.indexOf(letter, at) + 1));
}

// editorHolds reports whether the editor with the focus shows text, white space aside.
/** @type {(text: string) => boolean} */
export const editorHolds = (text) => focused()?.textContent.replace(/[\s\u200b\ufeff]/g, '') === text.replace(/[\s\u200b\ufeff]/g, '');

// offerPaste lets the page take a paste, and reports whether it did.
/** @type {(content: Clip, to?: EventTarget | null) => boolean} */
export function offerPaste(content, to = focused()) {
  const clipboardData = new DataTransfer();
  for (const [type, data] of Object.entries(content)) clipboardData.setData(type, data);
  return !(to ?? document).dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

// pasteInEditor reports whether an editor took text as a paste, which it neither
// indents, completes nor sends.
/** @type {(text: string) => Promise<boolean>} */
export async function pasteInEditor(text) {
  await nextFrame(); // an editor learns of a selection after the key that made it
  const before = changes;
  if (!offerPaste({ 'text/plain': text })) return false;
  await nextFrame();
  return changes !== before || editorHolds(text) || focused()?.localName === 'textarea';
}

// segmentsOf are the parts of a date or a time that el stands for, or is one of.
/** @type {(el: Element) => Element[]} */
export function segmentsOf(el) {
  /** @type {(scope: Element) => Element[]} */
  const parts = (scope) => descendants(scope).filter((part) => roleOf(part) === 'spinbutton' && !is(part, 'input'));
  const isPart = roleOf(el) === 'spinbutton' && !is(el, 'input');
  if (!isPart && !(is(el, 'input') && isBackground(el))) return isControl(el) || isPageLevel(el) ? [] : parts(el);
  return lineage(el).slice(1, isPart ? 5 : 3).filter((a) => !isPageLevel(a)).map(parts).find((found) => found.length > 1) ?? [];
}

// meterOf is where a slider or a segment stands.
/** @type {(el: Element) => Meter} */
export function meterOf(el) {
  /** @type {(name: string, otherwise: number) => number} */
  const number = (name, otherwise) => (Number.isFinite(parseFloat(attr(el, name))) ? parseFloat(attr(el, name)) : otherwise);
  return {
    handle: hold(el),
    now: number('aria-valuenow', 0),
    min: number('aria-valuemin', 0),
    max: number('aria-valuemax', 100),
    silent: Number.isNaN(number('aria-valuenow', NaN)),
    vertical: attr(el, 'aria-orientation') === 'vertical',
  };
}

// gripOf says how a drag from el is likely to be picked up.
/** @type {(el: Element) => {native: boolean, hinted: boolean, slider: boolean}} */
export const gripOf = (el) => ({
  native: !!closest(el, (a) => is(a, '[draggable=true]')),
  hinted: ['grab', 'move'].includes(styleOf(el).cursor) || !!closest(el, (a) => is(a, '[aria-roledescription]:is([role=button], [tabindex]), [aria-grabbed]')),
  slider: !!closest(el, (a) => roleOf(a) === 'slider' || a.localName === 'canvas'),
});
