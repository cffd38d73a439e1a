// Fields whose pickers are windows of the browser, which no screenshot shows
// and no input to the page reaches.

import { isChecked, isDisabled, roleOf, takesText } from './aria.js';
import { attr, closest, is, isDropdown, isOpen, styleOf } from './dom.js';
import { editorFaceOf } from './editors.js';
import { describe } from './find.js';
import { toggleRoles } from './roles.js';
import { controlOf, hasFocus } from './roving.js';
import { hasTransparentFace, isTransparent } from './seen.js';
import { segmentsOf } from './typing.js';

/** @type {(el: Element) => el is HTMLInputElement} */
export const isPicked = (el) => is(el, 'input') && ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range'].includes(el.type);

// pick sets a field as its picker would, and leaves the focus in it. It reports false for a value that the
// field does not take.
/** @type {(el: HTMLInputElement, value: string) => boolean} */
export function pick(el, value) {
  el.focus({ preventScroll: true });
  const before = el.value;
  el.value = value;
  if (el.value !== value && el.value !== value.toLowerCase().replace(' ', 'T')) {
    el.value = before;
    return false;
  }
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
  return true;
}

// A select that is about to be opened is made to draw its list inside the page,
// at its old size, until it closes.
export const MARK = 'data-humanish-list';
/** @type {{select: HTMLSelectElement, sheet: CSSStyleSheet, root: Root} | null} */
let restyled = null;

// restyle also says how far that has moved the select, as it may in a table that shares out its width anew.
/** @type {(el: Element | null) => {target: Target, moved: Point} | null} */
export function restyle(el) {
  const select = el && closest(el, isDropdown);
  if (!select || isDisabled(select) || styleOf(select).appearance === 'base-select' || !CSS.supports('appearance', 'base-select')) return null;
  restore();
  const was = select.getBoundingClientRect();
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    [${MARK}] { appearance: base-select !important; box-sizing: border-box !important; white-space: nowrap; overflow: clip;
      width: ${select.offsetWidth}px !important; height: ${select.offsetHeight}px !important;
      min-width: 0 !important; min-height: 0 !important; padding-block: 0 !important; align-items: center }
    [${MARK}]::picker(select) { appearance: base-select; color: CanvasText; background: Canvas }`);
  const root = /** @type {Root} */ (select.getRootNode());
  root.adoptedStyleSheets.push(sheet);
  select.setAttribute(MARK, '');
  restyled = { select, sheet, root };
  const now = select.getBoundingClientRect();
  return { target: describe(select), moved: { x: now.x - was.x, y: now.y - was.y } };
}

/** @type {() => void} */
export function restore() {
  if (!restyled || isOpen(restyled.select)) return;
  const { select, sheet, root } = restyled;
  root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  select.removeAttribute(MARK);
  restyled = null;
}

// factsOf is what the harness needs to know in order to operate el.
/** @type {(el: Element) => Facts} */
export function factsOf(el) {
  const control = controlOf(el);
  const expanded = attr(closest(control, (a) => a === control ? a.hasAttribute('aria-expanded') : roleOf(a) === 'combobox') ?? control, 'aria-expanded');
  return {
    role: roleOf(control),
    native: is(control, 'a[href], button, input, select, textarea, summary, option') || !!control.isContentEditable,
    select: control.localName === 'select',
    multiple: is(control, '[multiple]') || !!closest(control, (a) => is(a, '[aria-multiselectable=true]')),
    dropdown: isDropdown(control),
    suggests: is(control, 'input[list]'),
    open: isOpen(control) || expanded === 'true',
    closed: expanded === 'false' && (roleOf(control) === 'combobox' || control.hasAttribute('aria-haspopup')),
    text: !!takesText(control),
    multiline: !is(control, 'input'),
    editor: (!!control.isContentEditable && roleOf(control) !== 'spinbutton') || !!editorFaceOf(control),
    drawsCopy: !!editorFaceOf(control),
    segmented: segmentsOf(control).length > 1,
    picked: isPicked(control) ? control.type : '',
    readOnly: is(control, '[readonly], [aria-readonly=true]'),
    disabled: isDisabled(el),
    toggle: toggleRoles.has(roleOf(control)),
    checked: isChecked(control),
    selected: is(control, 'option:checked, [aria-selected=true]'),
    transparent: isTransparent(el),
    unseen: hasTransparentFace(el),
    focused: hasFocus(el),
  };
}
