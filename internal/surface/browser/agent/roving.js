// How keys can bring the focus to an element.

import { isControl, isDisabled, relatedBy, roleOf } from './aria.js';
import { attr, closest, focused, hold, holds, is, isDropdown, lineage } from './dom.js';
import { pointsAt } from './identify.js';
import { hasOptionRole } from './lists.js';
import { words } from './roles.js';
import { isPageLevel } from './rows.js';

const compositeRoles = words('grid listbox menu menubar radiogroup tablist toolbar tree treegrid');

/** @type {(el: Element) => boolean} */
export const isTabbable = (el) => /** @type {HTMLElement} */ (el).tabIndex >= 0;

// controlOf is what is operated when el is named.
/** @type {(el: Element) => Element} */
export const controlOf = (el) => closest(el, isControl) ?? el.closest('label')?.control ?? el;

// cursor is where the keyboard stands: the focus, or the descendant that it says is active.
/** @type {() => Element | null} */
export function cursor() {
  const focus = focused();
  return focus && (focus.ariaActiveDescendantElement ?? relatedBy(focus, 'aria-activedescendant')[0] ?? focus);
}

/** @type {(el: Element) => boolean} */
export function hasFocus(el) {
  const [control, focus] = [controlOf(el), focused()];
  if (!focus) return false;
  if (focus === control || cursor() === control) return true;
  if (holds(control, focus)) return isControl(control) ? !closest(focus, (a) => hasOptionRole(a) && hasOptionRole(control) && a !== control && holds(control, a)) : !isControl(focus);
  return !isControl(control) && holds(focus, control) && (pointsAt(focus) || ['gridcell', 'cell', 'columnheader'].includes(roleOf(focus)));
}

// sharesArrows reports whether arrows might lead from the cursor to control.
/** @type {(control: Element, at: Element) => boolean} */
function sharesArrows(control, at) {
  if (is(control, 'input') && control.type === 'radio' && is(at, 'input') && at.type === 'radio' && at.name === control.name && at.form === control.form) return true;
  // Arrows would change these, and not leave them.
  if (!holds(at, control) && (isDropdown(at) || roleOf(at) === 'slider' || is(at, 'input[type=number], textarea'))) return false;
  const groups = lineage(control).slice(1).filter((a) => a.localName === 'select' || compositeRoles.has(roleOf(a)));
  const lists = groups.filter((group) => !/grid|toolbar/.test(roleOf(group)));
  if (lists.some((list) => holds(list, at))) return true;
  if (lists.some((list) => /^(menu|listbox)$/.test(roleOf(list))) && closest(at, (a) => attr(a, 'aria-expanded') === 'true')) return true;
  if (isTabbable(control)) return false;
  if (groups.some((group) => holds(group, at))) return true;
  // Without a role to say so, roving focus shows as one tab stop among its like.
  const item = closest(control, (a) => attr(a, 'tabindex') === '-1');
  return !!item && item.localName === at.localName && roleOf(item) === roleOf(at) && !is(at, 'input')
    && lineage(item).slice(1, 5).some((a) => !isPageLevel(a) && holds(a, at));
}

// arrowsToward lists the arrows that are worth trying, the likeliest first.
/** @type {(control: Element, at: Element) => {arrows: string[], distance: number}} */
function arrowsToward(control, at) {
  const [from, to] = [at.getBoundingClientRect(), control.getBoundingClientRect()];
  const [dx, dy] = [(to.left + to.right - from.left - from.right) / 2, (to.top + to.bottom - from.top - from.bottom) / 2];
  const inside = holds(at, control);
  const across = dx >= 0 || inside ? ['ArrowRight', 'ArrowLeft'] : ['ArrowLeft', 'ArrowRight'];
  const along = dy >= 0 || inside ? ['ArrowDown', 'ArrowUp'] : ['ArrowUp', 'ArrowDown'];
  const [first, second] = !inside && Math.abs(dy) < Math.max(from.height, to.height) / 2 ? [across, along] : [along, across];
  return {
    arrows: roleOf(at) === 'spinbutton' ? across : [first[0], second[0], first[1], second[1]],
    distance: Math.abs(dx) + Math.abs(dy),
  };
}

// bearing says where the focus is, seen from el. It is asked after every key,
// so it must not read the whole page.
/** @type {(el: Element) => Bearing} */
export function bearing(el) {
  const [control, focus, at] = [controlOf(el), focused(), cursor()];
  const known = { arrived: hasFocus(el), disabled: isDisabled(el) };
  if (!focus || !at) return known;
  return {
    ...known,
    ...(sharesArrows(control, at) && arrowsToward(control, at)),
    focus: hold(focus),
    cursor: hold(at),
    inCell: at !== control && holds(at, control) && ['gridcell', 'cell', 'columnheader', 'rowheader'].includes(roleOf(at)),
    behind: !!(focus.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_PRECEDING),
    written: is(focus, 'textarea') ? /** @type {HTMLTextAreaElement} */ (focus).value.length : (focus.isContentEditable && focus.textContent.length) || 0,
    inEditor: is(focus, 'textarea') || !!focus.isContentEditable,
  };
}
