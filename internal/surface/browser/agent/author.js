// What the author of a lab asks of a page: conditions on targets, and debugging aids.

import { isChecked, isControl, isField, nameOf, roleOf, takesText, topModal, valueOf } from './aria.js';
import { closest, descendants, elements, held, hold, holds, is, isShown, lineage, parentOf, styleOf, tidy } from './dom.js';
import { isPicked } from './fields.js';
import { describe, everything, isDormant, isPresent, nearest, similarity } from './find.js';
import { pointsAt, targetsOf } from './identify.js';
import { optionsOf } from './lists.js';
import { statesOf } from './outline.js';
import { fieldRoles, toggleRoles } from './roles.js';
import { phrasesOf } from './rows.js';
import { isSeen } from './seen.js';

// controlsOf gives the value and states of those elements that can be seen. It
// is null for a document in which the absence of an element proves nothing.
/** @type {(list: Handle[] | null) => {value: string, states: string[]}[] | null} */
export function controlsOf(list) {
  if (document.readyState === 'loading' || location.protocol === 'chrome-error:') return null;
  const found = /** @type {Element[]} */ ((list ?? []).map(held).filter(Boolean));
  return found.filter(isSeen).map((el) => {
    const control = closest(el, isControl) ?? el.closest('label')?.control ?? el;
    const states = statesOf(control).map((state) => state.replace(/:.*/s, ''));
    return { value: valueOf(control), states: states.includes('disabled') ? states : ['enabled', ...states] };
  });
}

/** @type {(items: Record<string, string>) => void} */
export function storeItems(items) {
  for (const [key, value] of Object.entries(items)) localStorage.setItem(key, value);
}

// stepKindOf is the action that a script would most likely take on el, or '' if el offers none.
/** @type {(el: Element) => string} */
function stepKindOf(el) {
  const role = roleOf(el);
  if (is(el, 'input[type=file]')) return 'upload';
  if (el.closest('option, optgroup')) return '';
  if (toggleRoles.has(role)) return isChecked(el) && !role.endsWith('radio') ? 'uncheck' : 'check';
  if (isControl(el) && (takesText(el) || isPicked(el) || role === 'slider')) return 'fill';
  if (role === 'combobox' || role === 'listbox') return 'select';
  if (isControl(el)) return 'click';
  if (closest(el, (a) => isControl(a) || a.localName === 'label')) return '';
  if (pointsAt(el) && !pointsAt(parentOf(el) ?? el)) return 'click';
  return role === 'heading' && nameOf(el) ? 'wait_for' : '';
}

// choicesToOffer are the options of a select that can be chosen, with a prompt such as "Choose one" last.
/** @type {(el: Element) => string[]} */
function choicesToOffer(el) {
  const options = optionsOf(el).filter((option) => !option.matches(':disabled'));
  const prompts = options.filter((option) => option.matches('[value=""]'));
  return [...options.filter((option) => !prompts.includes(option)), ...prompts].map((option) => tidy(option.label ?? '')).filter(Boolean);
}

/** @type {() => number} */
export const responseStatus = () => /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'))[0]?.responseStatus ?? 0;

/** @type {() => {handle: Handle, kind: string, options: string[], states: string[]}[]} */
export const offeredControls = () => everything().filter((el) => stepKindOf(el) && isPresent(el) && isSeen(el) && !isDormant(el)).map((el) => ({
  handle: hold(el),
  kind: stepKindOf(el),
  options: el.localName === 'select' ? choicesToOffer(el) : [],
  states: statesOf(el).filter((state) => ['disabled', 'read-only', 'required'].includes(state)),
}));

/** @type {{host: HTMLElement, pressed: boolean} | null} */
let banner = null;

// showBanner keeps a message and a button over the page. Once the button has
// been pressed, it takes them away and reports true. They start at the top left,
// the one corner that a window smaller than the page shows, and can be dragged.
/** @type {(message: string, label: string) => boolean} */
export function showBanner(message, label) {
  if (banner?.pressed) {
    banner.host.remove();
    banner = null;
    return true;
  }
  if (!banner) {
    const [host, text, button] = ['div', 'span', 'button'].map((tag) => document.createElement(tag));
    const shown = { host, pressed: false };
    banner = shown;
    host.popover = 'manual';
    host.style.cssText = 'all: initial; position: fixed; inset: 8px auto auto 8px; display: flex; gap: 16px; align-items: baseline;'
      + 'max-width: min(640px, 85vw); border-radius: 6px; padding: 12px 16px; background: #1f2933; color: #fff; font: 14px/1.4 system-ui, sans-serif';
    text.style.cssText = 'flex: 1; white-space: pre-wrap; overflow-wrap: anywhere; cursor: move';
    button.style.cssText = 'font: inherit; padding: 6px 16px';
    [text.textContent, button.textContent] = [message, label];
    host.attachShadow({ mode: 'open' }).append(button, text);
    text.addEventListener('pointerdown', (event) => text.setPointerCapture(event.pointerId));
    text.addEventListener('pointermove', (event) => {
      if (!text.hasPointerCapture(event.pointerId)) return;
      const { left, top } = host.getBoundingClientRect();
      host.style.inset = `${Math.max(0, top + event.movementY)}px auto auto ${Math.max(0, left + event.movementX)}px`;
    });
    button.addEventListener('click', () => { shown.pressed = true; });
    // The page must not take the press for a click outside its menu, or lose its focus.
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
      host.addEventListener(type, (event) => { event.stopPropagation(); event.preventDefault(); });
    }
  }
  const parent = topModal() ?? document.documentElement; // all else is inert under a modal dialog
  if (banner.host.parentNode !== parent) {
    parent.append(banner.host);
    banner.host.showPopover();
  }
  return false;
}

// overlay is the open dialog or drawer. A drawer is a tall, fixed panel that lies over other content.
/** @type {() => Element | undefined} */
function overlay() {
  /** @type {(el: Element) => boolean} */
  const isDrawer = (el) => {
    if (styleOf(el).position !== 'fixed') return false;
    const box = el.getBoundingClientRect();
    const [top, ...below] = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return box.height > 0.6 * innerHeight && holds(el, top) && descendants(el).some(isControl)
      && elements().some((other) => isControl(other) && !holds(el, other) && isShown(other))
      && below.some((other) => !holds(other, el) && !holds(el, other));
  };
  return topModal() ?? elements().findLast((el) => (['dialog', 'alertdialog'].includes(roleOf(el)) || isDrawer(el)) && isShown(el) && isSeen(el) && !isDormant(el));
}

// besideLabel is the control that stands next to the text which t gives as its name.
/** @type {(t: Target, controls: Element[]) => Element | undefined} */
function besideLabel(t, controls) {
  const wanted = t.label || t.name || '';
  const label = phrasesOf(overlay() ?? document.documentElement).find((p) => !closest(p.el, isControl) && similarity(wanted, p.text.replace(/[\s:*]+$/, '')) > 0.8)?.el;
  if (!label) return undefined;
  const wantsField = !!t.label || fieldRoles.has(t.role ?? '');
  const from = label.getBoundingClientRect();
  /** @type {(el: Element) => number} */
  const distance = (el) => {
    const to = el.getBoundingClientRect();
    const isAbove = to.bottom <= from.top; // a label comes before its field, or stands level with it
    return Math.max(0, to.left - from.right, from.left - to.right) / 4 + Math.max(0, to.top - from.bottom, from.top - to.bottom) + (isAbove ? 100 : 0);
  };
  // A list that the page built itself may be no field to the markup, so the nearest box decides before the role does.
  const near = lineage(label).slice(0, 4).map((scope) => controls.filter((el) => holds(scope, el))).find((found) => found.length) ?? [];
  return (wantsField && near.some(isField) ? near.filter(isField) : near).sort((a, b) => distance(a) - distance(b))[0];
}

// suggestions are what a missing target may have meant: the control beside the
// label that it names, then what is in the open dialog, then what has a similar name.
/** @type {(t: Target) => {target: Target, score: number}[]} */
export function suggestions(t) {
  const similar = nearest(t);
  if (t.text && !t.role) return similar;
  const top = overlay();
  const controls = everything().filter((el) => isControl(el) && isPresent(el) && isSeen(el) && !isDormant(el));
  const beside = besideLabel(t, controls);
  const inside = controls.filter((el) => top && holds(top, el))
    .map((el) => ({ el, score: 10 + similarity(t.name || t.label, nameOf(el)) + (roleOf(el) === t.role || (t.label && isField(el)) ? 0.25 : 0) }))
    .sort((a, b) => b.score - a.score).slice(0, 3);
  // A heading may share its words with a control that is only of another role, or in another row.
  const named = beside && controls.some((el) => similarity(t.name || t.label, nameOf(el)) > 0.8);
  const first = [...(beside && !named ? [{ el: beside, score: 20 }] : []), ...inside]
    .map(({ el, score }) => ({ target: nameOf(el) ? describe(el) : targetsOf(el)[0], score }));
  const all = [...first, ...similar];
  return all.filter((s, i) => all.findIndex((other) => JSON.stringify(other.target) === JSON.stringify(s.target)) === i);
}
