// The page's fields, and the buttons that belong with them.

import { shellsOf } from './aim.js';
import { isChecked, isControl, isEditor, isField, nameOf, relatedBy, roleOf, takesText, valueOf } from './aria.js';
import { invitesPress } from './controls.js';
import { attr, closest, descendants, displayOf, holds, is, isDropdown, isShown, lineage, parentOf, textOf, tidy } from './dom.js';
import { isConcealing } from './identify.js';
import { ALARMING } from './lines.js';
import { memo } from './memo.js';
import { isDialogBox, isInSiteFrame, isPanel, selectorHint, steadyId } from './places.js';
import { toggleRoles } from './roles.js';
import { isWordy, precedes } from './rows.js';
import { positionOf } from './seen.js';
import { listedAt, pageLists } from './tables.js';

/** @type {(el: Element) => string} */
function fieldTypeOf(el) {
  if (el.localName === 'select') return isDropdown(el) || !/** @type {HTMLSelectElement} */ (el).multiple ? 'select' : 'multiple';
  if (toggleRoles.has(roleOf(el))) return /radio/.test(roleOf(el)) ? 'radio' : 'checkbox';
  if ((roleOf(el) === 'combobox' && !is(el, 'input[list]')) || (attr(el, 'aria-haspopup') === 'listbox' && !takesText(el))) return 'picker';
  if (attr(el, 'role') === 'searchbox') return 'search';
  if (is(el, 'input[role=spinbutton]')) return 'number';
  if (is(el, 'input')) return roleOf(el) === 'button' && el.type !== 'file' ? '' : el.type;
  if (is(el, 'textarea')) return el.closest('.CodeMirror, .ace_editor') ? 'editor' : 'textarea';
  if (holdsChoice(el)) return pressedGroupOf(el).length > 1 && pressedGroupOf(el).filter(isPressed).length === 1 ? 'radio' : 'checkbox';
  return isEditor(el) ? 'editor' : '';
}

// holdsChoice is true of a button with words that stays pressed, in a form that is sent by another. Those of an editor style its text.
/** @type {(el: Element) => boolean} */
function holdsChoice(el) {
  const form = is(el, 'button[aria-pressed]') && !isSubmitButton(el) && isWordy(textOf(el)) && !closest(el, (a) => roleOf(a) === 'toolbar') && el.closest('form');
  return !!form && [...form.elements].some(isSubmitButton) && !form.querySelector('[contenteditable], [type=search]') && !holds(form, listedAt(el)?.el ?? null);
}
/** @type {(el: Element) => boolean} */
const isPressed = (el) => attr(el, 'aria-pressed') === 'true';
/** @type {(el: Element) => Element[]} */
const pressedGroupOf = (el) => [...parentOf(el)?.children ?? []].filter((other) => is(other, 'button[aria-pressed]'));

// isRowBox is true of a box that selects or marks a row, and so belongs to no form.
/** @type {(el: Element) => boolean} */
function isRowBox(el) {
  const at = listedAt(el);
  return !!at && fieldTypeOf(el) === 'checkbox' && (!!pageLists()[at.list - 1].header || !!at.el.querySelector('button') || descendants(at.el).some((other) => other !== el && isControl(other)));
}

// isButton is true also of a word that is made to act as one.
/** @type {(el: Element) => boolean} */
const isButton = (el) => roleOf(el) === 'button' || (is(el, 'a:not([href]), span, div') && !roleOf(el) && textOf(el).length < 30 && isWordy(textOf(el)) && listedAt(el)?.el !== el && invitesPress(el));
/** @type {(el: Element) => boolean} */
const isPlainButton = (el) => (isButton(el) || is(el, 'a[href]')) && !fieldTypeOf(el) && !is(el, 'summary') && isShown(el);
/** @type {(box: Element) => Element[]} */
const buttonsWithin = memo((box) => descendants(box).filter((el) => isPlainButton(el) && (!listedAt(el) || holds(listedAt(el)?.el, box))));
/** @type {(a: Element, b: Element) => boolean} */
const hasListBetween = (a, b) => pageLists().some(({ rows: [row] }) => row && precedes(a, row) && precedes(row, b) && !holds(row, b) && !descendants(row).some((el) => isField(el) && !isRowBox(el)));

// formBoxOf is the element that holds a field and its fellows: a form, a dialog, a row, or the nearest box with a button.
/** @type {(el: Element) => Element} */
const formBoxOf = memo((el) => {
  const own = /** @type {HTMLInputElement} */ (el).form ?? closest(el, (a) => a.localName === 'form' || isPanel(a));
  // A dialog's footer sends all of the dialog, unless a form in it has a button of its own.
  if (own) return (!buttonsWithin(own).some(isSubmitButton) && closest(own, isPanel)) || own;
  const row = listedAt(el)?.el, near = lineage(el).slice(1, is(el, '[type=search]') ? 3 : 8).filter((a) => a !== document.documentElement);
  if (row && fieldTypeOf(el) !== 'checkbox') return row;
  return near.find((a) => buttonsWithin(a).some((b) => isButton(b) && precedes(el, b) && !b.closest('form') && !hasListBetween(el, b) && isInSiteFrame(b) === isInSiteFrame(el))) ?? el;
});

// formButtons are a form's own, and those after it in the panel around it, as in the footer of a dialog or a card.
/** @type {(box: Element, fields: Element[], others: Element[]) => Element[]} */
function formButtons(box, fields, others) {
  if (box === fields[0]) return [];
  const isForm = box.localName === 'form';
  const own = buttonsWithin(box).filter((b) => isForm || isPanel(box) || listedAt(box) || (precedes(fields[0], b) && !b.closest('form') && !hasListBetween(fields[0], b)));
  // The boxes of a form's layout may look like rows, of which one has its button.
  const all = isForm ? [.../** @type {HTMLFormElement} */ (box).elements].filter(isPlainButton) : [], submits = all.filter(isSubmitButton);
  const tied = all.filter((b) => !holds(box, b) || (submits.includes(b) && submits.every((other) => listedAt(other)?.el === listedAt(b)?.el)));
  /** @type {(around: Element) => Element[]} */
  const following = (around) => buttonsWithin(around).filter((b) => isButton(b) && !holds(box, b) && precedes(box, b) && !b.closest('form') && !hasListBetween(box, b));
  const card = isForm && !submits.length ? lineage(box).slice(1, fields.length > 1 ? 6 : 2).find((a) => following(a).some((b) => a === parentOf(box) || !isInSiteFrame(b))) : undefined;
  const panel = lineage(box).slice(1, 6).find((a) => isDialogBox(a) || positionOf(a) === 'fixed') ?? (tied.length ? undefined : card);
  const near = panel && !others.some((field) => holds(panel, field) && !holds(box, field)) ? following(panel) : [];
  // A panel's cross stands above its form.
  const around = isForm && lineage(box).slice(1, 6).find((a) => isDialogBox(a) || is(a, 'aside') || positionOf(a) === 'fixed');
  const crosses = around && !others.some((field) => holds(around, field) && !holds(box, field))
    ? buttonsWithin(around).filter((b) => roleOf(b) === 'button' && precedes(b, box) && !holds(box, b) && textOf(b).length < 2) : [];
  return [...own, ...tied, ...near, ...crosses.slice(-1)];
}

/** @type {(el: Element) => boolean} */
export const isSubmitButton = (el) => !!/** @type {HTMLButtonElement} */ (el).form && ['submit', 'image'].includes(/** @type {HTMLButtonElement} */ (el).type);

// formsAmong groups controls into forms, and numbers them from 1.
/** @type {(controls: Element[]) => {forms: object[], numbers: Map<Element, number>}} */
export function formsAmong(controls) {
  const fields = controls.filter((el) => fieldTypeOf(el) && !isRowBox(el) && !roleOf(el).startsWith('menuitem')), numbers = new Map();
  const groups = [...Map.groupBy(fields, formBoxOf)];
  // A small form inside a larger box keeps its own buttons.
  for (const [i, [box, own]] of [...groups.entries()].sort((a, b) => lineage(a[1][0]).length - lineage(b[1][0]).length)) {
    for (const el of [...own, ...formButtons(box, own, fields)]) numbers.set(el, i + 1);
  }
  return { numbers, forms: groups.map(([box]) => ({ method: is(box, 'form[method], form[action]') ? (attr(box, 'method') || 'get').toLowerCase() : '' })) };
}

// formFoldedIn is the number of the form of which a closed section hides some fields.
/** @type {(el: Element, numbers: Map<Element, number>) => number | undefined} */
export function formFoldedIn(el, numbers) {
  if (!is(el, 'details:not([open]) > summary, [aria-expanded=false][aria-controls]:not([role=combobox], [aria-haspopup])')) return undefined;
  const [section] = is(el, 'summary') ? [parentOf(el)] : relatedBy(el, 'aria-controls');
  const box = section?.querySelector('input:not([type=hidden]), select, textarea') && closest(section, (a) => a.localName === 'form');
  return box ? numbers.get(descendants(box).find((other) => fieldTypeOf(other) && numbers.has(other)) ?? box) : undefined;
}

// numbered tells apart the fields of a form whose keys differ in digits alone, as password and password2 do.
/** @type {(controls: {form?: number, row?: number, field?: {key: string, type: string, nth?: number}}[]) => object[]} */
export function numbered(controls) {
  /** @type {Map<string, string[]>} */
  const known = new Map();
  for (const { form, row, field } of controls) {
    if (!field || ['checkbox', 'radio'].includes(field.type)) continue;
    const kin = `${form} ${row} ${field.key.replace(/\d/g, '')}`, keys = [...new Set([...known.get(kin) ?? [], field.key])];
    known.set(kin, keys);
    field.nth = keys.indexOf(field.key);
  }
  return controls;
}

// noteBeside is the help or the complaint that belongs to a field.
/** @type {(el: Element) => string} */
function noteBeside(el) {
  const declared = [...relatedBy(el, 'aria-errormessage'), ...relatedBy(el, 'aria-describedby')].filter(isShown).map(textOf).join(' ');
  const box = lineage(el).slice(1, 4).findLast((a) => a.querySelectorAll('input:not([type=hidden]), select, textarea, button').length <= 1);
  return (declared || (box && el.localName !== 'select' ? textOf(box).replace(nameOf(el), '') : '') || attr(el, 'title')).trim();
}

// choiceBeside is what a closed list shows as chosen while its input, which only searches, is empty.
/** @type {(el: Element) => string} */
function choiceBeside(el) {
  const shell = attr(el, 'aria-expanded') === 'false' && shellsOf(el).slice(0, 3).find((a) => textOf(a));
  return shell && !descendants(shell).some((inner) => is(inner, 'label') || (inner !== el && isControl(inner))) && textOf(shell) !== nameOf(el) ? textOf(shell) : '';
}

/** @type {(el: Element, type: string) => string} */
function fieldValueOf(el, type) {
  if (type === 'checkbox' || type === 'radio') return isChecked(el) || isPressed(el) ? 'on' : '';
  if (type === 'picker') return valueOf(el) || (takesText(el) ? choiceBeside(el) : textOf(el));
  const code = type === 'editor' && el.closest('.CodeMirror, .ace_editor')?.querySelector('.CodeMirror-code, .ace_text-layer');
  return code ? textOf(code) : valueOf(el);
}

// keyOf is a field's name in the markup or for a person, or else its position if that name changes with what it holds.
/** @type {(el: Element, type: string) => {key: string, positional?: boolean}} */
function keyOf(el, type) {
  if (type === 'radio' && is(el, '[aria-pressed]')) return { key: pressedGroupOf(el).map(textOf).join() };
  const key = attr(el, 'name') || (el.getRootNode() === document && steadyId(el)); // each shadow tree may have the same id
  const varies = type === 'editor' ? !attr(el, 'aria-label') : type === 'picker' && (!nameOf(el) || (!!textOf(el) && nameOf(el).includes(textOf(el).slice(-4))));
  if (key || !varies) return { key: key || nameOf(el) || selectorHint(el) };
  const kin = descendants(closest(el, (a) => a.localName === 'form') ?? document.body).filter((other) => fieldTypeOf(other) === type);
  return { key: `${type}-${String.fromCharCode(97 + kin.indexOf(el) % 26)}`, positional: true };
}

/** @type {(el: Element) => object | undefined} */
export function fieldFacts(el) {
  const type = fieldTypeOf(el), input = /** @type {HTMLInputElement} */ (el);
  if (!type) return undefined;
  const options = el.localName === 'select' ? [.../** @type {HTMLSelectElement} */ (el).options].slice(0, 30).filter((o) => !o.disabled && displayOf(o) !== 'none' && (o.value || !is(el, ':required'))) : [];
  const secret = isConcealing(el), note = noteBeside(el);
  return {
    ...keyOf(el, type), type: secret ? 'password' : type,
    value: secret ? '•'.repeat(input.value.length) : fieldValueOf(el, type), options: options.map((o) => tidy(o.label)),
    purpose: `${attr(el, 'autocomplete')} ${attr(el, 'inputmode')} ${attr(el, 'class').match(/(date|time)(?=-?picker|field)/i)?.[0] ?? ''} ${closest(el, (a) => /search/.test(roleOf(a))) ? 'search' : ''}`.trim(), note: note.length < 300 ? note : '',
    ...Object.fromEntries(['placeholder', 'pattern', 'accept', 'min', 'max', 'step'].map((name) => [name, attr(el, name) || attr(el, `aria-value${name}`)])),
    minLength: Math.max(0, input.minLength ?? 0), maxLength: Math.max(0, input.maxLength ?? 0),
    required: is(el, ':required, [aria-required=true]'), readOnly: is(el, '[readonly], [aria-readonly=true]') && type !== 'picker',
    invalid: attr(el, 'aria-invalid') === 'true' || lineage(el).slice(0, 3).some((a) => ALARMING.test(attr(a, 'class').replace(/\bng-\S+|\S*:\S*/g, '')) && a.localName !== 'form'),
    unfit: input.validity?.valid === false,
  };
}
