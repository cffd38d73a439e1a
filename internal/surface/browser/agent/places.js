// Where an element stands: in the markup, in the site's frame, in or behind a dialog.

import { isBackground, isField, nameOf, roleOf, takesText, topModal } from './aria.js';
import { attr, closest, elementAt, holds, is, isShown, lineage, parentOf, queryAll, textOf } from './dom.js';
import { whole } from './find.js';
import { memo } from './memo.js';
import { digest } from './read.js';
import { isPageLevel } from './rows.js';
import { areaOf, common, isSeen, positionOf, windowSpace } from './seen.js';

/** @type {(el: Element) => string} */
export const steadyId = (el) => (/[\d:«_]/.test(attr(el, 'id')) ? '' : attr(el, 'id'));

// structureOf leaves out classes, which change with state, and a box that was loaded into itself, as with htmx.
/** @type {(el: Element | null) => string} */
export const structureOf = memo((el) => {
  if (!el) return '';
  const parent = parentOf(el);
  return attr(el, 'id') && parent && attr(parent, 'id') === attr(el, 'id') ? structureOf(parent) : digest(`${structureOf(parent)}>${el.localName}#${steadyId(el)}`);
});

// selectorHint is a selector by which a developer can find an element.
/** @type {(el: Element) => string} */
export const selectorHint = memo((el) => {
  const host = /** @type {Partial<ShadowRoot>} */ (el.getRootNode()).host;
  const tag = (host ? `${host.localName} ` : '') + el.localName, name = whole(attr(el, 'name'));
  if (steadyId(el)) return `${tag}#${steadyId(el)}`;
  if (name) return `${tag}[name${/\d/.test(name) ? '^' : ''}=${name.split(/\d/)[0]}]`;
  const classes = [...el.classList].filter((word) => !/\d|focus|hover|active|^svelte-|^css-/.test(word)).slice(0, 3);
  const around = !classes.length && closest(el, (a) => steadyId(a) || is(a, 'li, td, th, form, header, nav, footer, dialog'));
  return (around && around !== el ? `${steadyId(around) ? `#${steadyId(around)}` : around.localName} ` : '') + [tag, ...classes].join('.');
});

// calledOf describes an element for a sentence, as Control.Called does in Go.
/** @type {(el: Element) => string} */
export function calledOf(el) {
  const name = whole(nameOf(el) || (isField(el) || isDialogBox(el) ? '' : textOf(el)));
  const role = takesText(el) ? 'field' : roleOf(el) || 'element';
  return name ? `${role} "${name}"` : `${role} (${selectorHint(el)})`;
}

/** @type {(el: Element) => boolean} */
export const isDialogBox = (el) => ['dialog', 'alertdialog'].includes(roleOf(el));
/** @type {(el: Element | null) => boolean} */
export const isInSiteFrame = memo((el) => !!el && !isPageLevel(el)
  && (['banner', 'navigation'].includes(roleOf(el)) || isSiteFooter(el) || isSideBar(el) || isInSiteFrame(parentOf(el))));

// isSideBar leaves out a panel in which an item is shown or edited.
/** @type {(el: Element) => boolean} */
const isSideBar = (el) => roleOf(el) === 'complementary' && el.querySelectorAll('a[href]').length > el.querySelectorAll('input:not([type=hidden], [type=search]), textarea').length;

// isSiteFooter leaves out the footer of a form or a card, which has buttons and no links.
/** @type {(el: Element) => boolean} */
const isSiteFooter = (el) => roleOf(el) === 'contentinfo' && !el.closest('form') && (!!el.querySelector('a[href]') || !el.querySelector('button'));

/** @type {(el: Element) => boolean} */
export const isSheet = (el) => positionOf(el) === 'fixed' && areaOf(el).right - areaOf(el).left > 0.95 * innerWidth && areaOf(el).bottom - areaOf(el).top > 0.9 * innerHeight;

// backdrop is a box that lies over the whole page and takes the pointer.
/** @type {() => Element | undefined} */
export const backdrop = memo(() => [[0.01, 0.5], [0.98, 0.5], [0.5, 0.98]].map(([x, y]) => elementAt(x * innerWidth, y * innerHeight))
  .map((hit) => hit && closest(hit, isSheet)).find((sheet) => sheet && queryAll('a[href], button, input').some((el) => !holds(sheet, el) && isShown(el))) ?? undefined);

// isUppermost reports whether the pointer would land on a box, in the middle of what the window shows of it.
/** @type {(el: Element) => boolean} */
const isUppermost = memo((el) => {
  const { left, top, right, bottom } = common(areaOf(el), windowSpace().now);
  return right > left && bottom > top && holds(el, elementAt((left + right) / 2, (top + bottom) / 2));
});

// openDialog is the page's own modal dialog, if it says that it is one.
/** @type {() => Element | undefined} */
export const openDialog = memo(() => topModal() ?? queryAll('[role=dialog], [role=alertdialog]')
  .findLast((el) => isSeen(el) && !isBackground(el) && (attr(el, 'aria-modal') === 'true' || (!!backdrop() && isUppermost(el)))));

/** @type {(el: Element) => boolean} */
export function isBehind(el) {
  const dialog = openDialog(), sheet = backdrop();
  if (topModal() ? !holds(topModal(), el) : closest(el, (a) => is(a, '[inert]'))) return true;
  if (holds(dialog, el) || (!dialog && (!sheet || holds(sheet, el)))) return false;
  if (dialog && !closest(el, (a) => is(a, '[role=listbox], [role=menu], :popover-open')) && (!sheet || isBackground(el))) return true;
  const panel = lineage(el).findLast((a) => ['fixed', 'absolute'].includes(positionOf(a)) && !holds(a, sheet ?? null));
  return !isUppermost(el) && !(panel && isUppermost(panel));
}

// isPanel is true of a dialog, and of a box over a backdrop that does not say that it is one.
/** @type {(el: Element) => boolean} */
export const isPanel = (el) => isDialogBox(el) || (positionOf(el) === 'fixed' && !openDialog() && !!backdrop() && !isBehind(el));

/** @type {(el: Element) => string | undefined} */
export function zoneOf(el) {
  if ((openDialog() || backdrop()) && !isBehind(el)) return 'dialog';
  return isInSiteFrame(el) ? 'site' : undefined;
}
