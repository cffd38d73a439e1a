// The controls and forms that a page offers, named so that the same one is
// known again in another row, after a redraw or on another visit.

import { facesOf } from './aim.js';
import { isBackground, isChecked, isControl, isDisabled, isField, nameOf, roleOf, takesText, topModal, valueOf } from './aria.js';
import {
  attr, childrenOf, closest, descendants, displayOf, elementAt, elements, held, hold, holds, is, isElement, isShown, lineage,
  parentOf, queryAll, styleOf, textOf, tidy,
} from './dom.js';
import { everything, isPresent, whole } from './find.js';
import { fillsScreen } from './identify.js';
import { memo } from './memo.js';
import { toggleRoles } from './roles.js';
import { CONTROL, isPageLevel, isWordy, pathFrom, phrasesOf } from './rows.js';
import { isTransparent } from './seen.js';

export const offered = (() => {
  const SUBMITS = /^(\+|ok|go|add|save|search|find|send|apply|create|submit|post|update|filter|sign ?(in|up)|log ?in|register|subscribe|join|invite|next|continue|comment|rename)(?![a-z])/i;
  const LEAVES = /^(cancel|close|dismiss|back|previous|reset|clear|delete|remove|discard|[×✕✖x]$)|zurücksetzen|abbrechen|annuler|réinitialiser|cancelar|restablecer/i;
  const ONWARD = /^(next|continue|proceed|review|weiter|suivant|continuer|siguiente|continuar)\b/i;
  const BACK = /^\W*(go )?(back|previous|prev|zurück|retour|précédent|atrás|volver)( step)?$|^(change|edit|back to)\b.*\b(details|answers?|address|step)\b/i;
  const CHOSEN = /(^|[\s_-])(active|selected|current|checked|chosen|on)($|\s)/i;

  /** @type {(text: string) => string} */
  const unnumbered = (text) => text.replace(/\d+/g, '#');
  /** @type {(path: string) => string} */
  const shapeOf = (path) => path.split('/').map((part) => (/\d/.test(part) ? ':id' : part)).join('/');
  /** @type {(url: URL | Location) => string} */
  const routeOf = (url) => url.pathname + (/^#!?\/[^?]/.test(url.hash) ? url.hash.split('?')[0] : '');
  /** @type {(el: Element) => string} */
  const steadyId = (el) => (/[\d:«_]/.test(attr(el, 'id')) ? '' : attr(el, 'id'));

  // structureOf leaves out classes, which change with state.
  /** @type {(el: Element | null) => string} */
  const structureOf = memo((el) => (el ? `${structureOf(parentOf(el))}>${el.localName}${steadyId(el) && `#${steadyId(el)}`}` : ''));

  /** @type {(el: Element) => boolean} */
  const isTextField = (el) => takesText(el) && isField(el) && !is(el, '[readonly]');
  /** @type {(el: Element) => boolean} */
  const isDialog = (el) => ['dialog', 'alertdialog'].includes(roleOf(el));
  /** @type {(el: Element) => boolean} */
  const isBackdrop = (el) => styleOf(el).position === 'fixed' && fillsScreen(el);

  /** @type {() => Element | undefined} */
  const modal = memo(() => topModal() ?? queryAll('[role=dialog], [role=alertdialog]').findLast((el) => {
    if (!isShown(el) || isTransparent(el) || isBackground(el) || isAway(el)) return false;
    const corner = elementAt(1, 1);
    return attr(el, 'aria-modal') === 'true' || (!!corner && lineage(corner).some((a) => isBackdrop(a) && (holds(a, el) || !textOf(a))));
  }));

  // isAway is true of what is parked beside the screen, or folded into a box of no size.
  /** @type {(el: Element) => boolean} */
  function isAway(el) {
    const box = el.getBoundingClientRect();
    if (box.right + scrollX <= 0 && !closest(el, (a) => a.scrollLeft !== 0 || styleOf(a).direction === 'rtl')) return true;
    if (box.bottom + scrollY <= 0 && !closest(el, (a) => a.scrollTop !== 0)) return true;
    return lineage(el).some((a) => {
      const { position, overflow, transform } = styleOf(a);
      if (position !== 'fixed' && transform === 'none' && overflow === 'visible') return false;
      const own = a.getBoundingClientRect();
      if (overflow !== 'visible' && a !== el && !isPageLevel(a) && (own.width < 1 || own.height < 1) && displayOf(a) !== 'contents') return styleOf(el).position !== 'fixed';
      return (position === 'fixed' && (own.top >= innerHeight || (own.left < 0 && own.right <= 1)))
        || ((position === 'fixed' || transform !== 'none') && own.left >= document.documentElement.clientWidth - 1);
    });
  }

  /** @type {(el: Element) => boolean} */
  const isRow = memo((el) => {
    if (is(el, 'li, tr, article, [role=row], [role=listitem], [role=option], [role=treeitem]')) return true;
    const [kind] = el.classList;
    return !!kind && !isControl(el) && [el.previousElementSibling, el.nextElementSibling]
      .some((twin) => twin?.localName === el.localName && twin.classList[0] === kind && twin.childElementCount === el.childElementCount);
  });

  /** @type {(el: Element) => Element | undefined} */
  function rowOf(el) {
    const row = closest(el, (a) => isRow(a) || isDialog(a) || isPageLevel(a));
    if (!row || !isRow(row) || (closest(el, (a) => is(a, 'nav, [role=navigation], [role=tablist], [role=menu]')) && roleOf(el) !== 'option')) return undefined;
    return row;
  }

  /** @type {(row: Element) => string[]} */
  const wordsOf = memo((row) => phrasesOf(row).filter((p) => p.kind !== CONTROL).map((p) => p.text));

  /** @type {(el: Element) => URL | undefined} */
  function hrefOf(el) {
    const href = is(el, 'a[href]') && attr(el, 'href');
    return href && href !== '#' && !href.startsWith('javascript:') ? URL.parse(href, document.baseURI) ?? undefined : undefined;
  }

  // hint is a selector by which a developer can find an element that has no name.
  /** @type {(el: Element) => string} */
  function hint(el) {
    const host = /** @type {Partial<ShadowRoot>} */ (el.getRootNode()).host;
    const tag = (host ? `${host.localName} ` : '') + el.localName;
    if (steadyId(el)) return `${tag}#${steadyId(el)}`;
    if (whole(attr(el, 'name'))) return `${tag}[name${/\d/.test(attr(el, 'name')) ? '^' : ''}=${attr(el, 'name').split(/\d/)[0]}]`;
    if (hrefOf(el)) return `${tag}[href=${shapeOf(/** @type {URL} */ (hrefOf(el)).pathname)}]`;
    const classes = [...el.classList].filter((name) => !/\d|focus|hover|active/.test(name)).slice(0, 3);
    const around = !classes.length && closest(el, (a) => steadyId(a) || is(a, 'li, td, th, form, header, nav, footer, dialog'));
    return (around ? `${steadyId(around) ? `#${steadyId(around)}` : around.localName} ` : '') + [tag, ...classes].join('.');
  }

  /** @type {(el: Element) => string} */
  function call(el) {
    const name = whole(nameOf(el) || (isField(el) || isDialog(el) ? '' : textOf(el)));
    const role = isTextField(el) ? 'field' : roleOf(el) || 'element';
    return name ? `${role} "${name}"` : `${role} (${hint(el)})`;
  }

  /** @type {(el: Element) => boolean} */
  function isChosen(el) {
    const parent = parentOf(el);
    const marked = is(el, '[aria-current]:not([aria-current=false]), [aria-selected=true], [aria-pressed=true], [aria-expanded=true], [role=radio][aria-checked=true], [type=radio]:checked');
    // A menu or a tip that the pointer has opened already.
    const hovering = (parent && [...parent.children].some((other) => other !== el && styleOf(other).position === 'absolute' && isShown(other) && textOf(other)
      && (/tip|pop|menu|drop|hint|help/i.test(attr(other, 'class') + attr(other, 'role')) || (!isControl(other) && descendants(other).some(isControl)))))
      || (el.hasAttribute('aria-describedby') && queryAll('[role=tooltip]').some(isShown));
    return marked || !!el.closest('[aria-sort$=ending]') || /[▲▼↑↓▴▾]/.test(el.closest('th')?.textContent ?? '') || !!hovering || CHOSEN.test(attr(el, 'class')) || (parent?.childElementCount === 1 && CHOSEN.test(attr(parent, 'class')));
  }

  // standsOut is true of the one control in a group that is styled unlike the rest.
  /** @type {(el: Element) => boolean} */
  function standsOut(el) {
    /** @type {(e: Element) => string} */
    const dress = (e) => attr(e, 'class') + attr(e, 'style');
    const others = [...el.parentElement?.children ?? []].filter((other) => other !== el && other.localName === el.localName).map(dress);
    return others.length > 1 && others.every((other) => other === others[0] && other !== dress(el));
  }

  // view tells the pages of a single-page app apart by the heading that each had
  // at first, since a fragment may as well be a filter on one page. A front page
  // that links to no fragment is one view, whatever its heading is today.
  /** @type {Map<string, string>} */
  const views = new Map();
  /** @type {string | undefined} */
  let frontHeading;
  /** @type {() => string} */
  const view = memo(() => {
    const route = shapeOf(routeOf(location));
    if (route.includes(':id') || !/^\/(index\.html)?$/.test(location.pathname)) return route;
    if (!views.has(route)) {
      const heading = unnumbered(queryAll('h1').filter(isShown).map(textOf).join());
      if (!route.includes('#') && !document.querySelector('a[href*="#/"], a[href*="#!/"]')) frontHeading = heading;
      views.set(route, heading === frontHeading ? '' : heading);
    }
    return /** @type {string} */ (views.get(route));
  });

  // slotOf says where in its row an element stands.
  /** @type {(el: Element, row: Element) => string} */
  const slotOf = (el, row) => pathFrom(row, el)
    .map((a) => a.localName + childrenOf(parentOf(a) ?? row).filter((twin) => isElement(twin) && twin.localName === a.localName).indexOf(a)).join('<');

  /** @type {(el: Element) => OfferedControl} */
  function identify(el) {
    const role = roleOf(el), name = nameOf(el) || (isField(el) ? '' : textOf(el)), href = hrefOf(el), row = rowOf(el);
    const titles = row ? wordsOf(row).filter((text) => text !== textOf(el)) : [];
    // A row's title may itself be a control, as where a click renames it.
    const mentions = row ? [...titles, ...phrasesOf(row).filter((p) => p.kind === CONTROL && p.text !== name).map((p) => p.text)] : [];
    const stem = unnumbered(mentions.reduce((rest, title) => (title.length > 2 ? rest.replace(title, '') : rest), name)).trim() || hint(el);
    const dialog = closest(el, isDialog), route = shapeOf(location.pathname).split('/');
    const siteWide = closest(el, (a) => ['banner', 'navigation', 'contentinfo', 'search'].includes(roleOf(a)) || is(a, 'body > footer'));
    const place = (siteWide ? '' : `${route[1]}/${route.length}${route.length > 2 ? '' : view()}`) + (dialog ? (nameOf(dialog) || textOf(dialog)).split(' ')[0] : '')
      + unnumbered(row ? structureOf(parentOf(row)) : structureOf(el));
    const key = href ? `link ${stem} ${shapeOf(routeOf(href))}` : `${role} ${stem} ${place}`;
    const kin = href ? `link ${stem} ${href.pathname.split('/').at(-1)}` : key;
    return {
      handle: hold(el), role, name, key, called: call(el), href: href?.href ?? '',
      member: href ? href.pathname + (titles.length ? href.search : '') + href.hash : (titles.find(isWordy) ?? mentions.join()) + name,
      family: row ? `row ${role} ${place} ${slotOf(el, row)}` : kin,
      group: structureOf(parentOf(row && !titles.length ? row : el)),
      inRow: !!row && titles.length > 0, disabled: isDisabled(el), chosen: isChosen(el),
      checked: toggleRoles.has(role) && isChecked(el), onward: ONWARD.test(name), back: BACK.test(name),
      navigates: role === 'tab' || !!closest(el, (a) => ['navigation', 'complementary'].includes(roleOf(a)) || (href && roleOf(a) === 'banner')),
    };
  }

  // formOf is the element that holds a field and what submits it.
  /** @type {(el: Element) => Element} */
  const formOf = memo((el) => {
    const own = closest(el, (a) => a.localName === 'form' || isDialog(a));
    if (own) return own;
    const near = lineage(el).slice(1, 6).filter((a) => a !== document.documentElement);
    const row = near.findIndex((a) => is(a, 'li, tr, nav, aside'));
    return near.slice(0, row < 0 ? undefined : row + 1).find((a) => buttonsIn(a).some((b) => SUBMITS.test(nameOf(b)) && !LEAVES.test(nameOf(b)) && precedes(el, b) && !b.closest('form'))) ?? near[0] ?? el;
  });
  /** @type {(a: Element, b: Element) => boolean} */
  const precedes = (a, b) => elements().indexOf(a) < elements().indexOf(b);
  /** @type {(top: Element) => Element[]} */
  const buttonsIn = memo((top) => descendants(top).filter((el) => roleOf(el) === 'button' && !is(el, 'summary, [type=file]') && isShown(el)));
  /** @type {(form: Element) => Element[]} */
  const fieldsIn = memo((form) => descendants(form).filter((el) => isField(el) && isPresent(el) && formOf(el) === form));

  /** @type {(form: Element) => Element | undefined} */
  const submitOf = memo((form) => {
    const [first] = fieldsIn(form);
    const buttons = buttonsIn(form).filter((b) => !LEAVES.test(nameOf(b)) && first && precedes(first, b) && (b.closest('form') === first.closest('form') || isDialog(form)));
    const native = buttons.filter((b) => /** @type {HTMLButtonElement} */ (b).form && /** @type {HTMLButtonElement} */ (b).type === 'submit');
    return native.find((b) => SUBMITS.test(nameOf(b))) ?? native[0] ?? buttons.find((b) => SUBMITS.test(nameOf(b)))
      ?? (isDialog(form) || form.localName === 'form' ? buttons.at(-1) : buttons.find((b) => b === first.nextElementSibling));
  });

  // formAround returns the form that el submits, or in which it is a field.
  /** @type {(el: Element) => Element | undefined} */
  const formAround = (el) => (isField(el) ? formOf(el)
    : lineage(el).slice(1, 12).find((a) => fieldsIn(a).length && (submitOf(a) === el || (is(el, ':is(button:not([type]), [type=submit])') && a.localName === 'form'))));

  /** @type {(el: Element) => string} */
  const fieldKey = (el) => unnumbered(attr(el, 'name') || steadyId(el) || nameOf(el).split(' ')[0] || hint(el));

  /** @type {(el: Element) => OfferedField} */
  function field(el) {
    const input = /** @type {HTMLInputElement} */ (el);
    const options = el.localName === 'select' ? [.../** @type {HTMLSelectElement} */ (el).options].filter((o) => !o.disabled && o.value) : [];
    return {
      ...identify(el),
      type: is(el, 'input, select, textarea') ? input.type : takesText(el) ? 'textarea' : roleOf(el),
      hints: [nameOf(el), ...['name', 'id', 'autocomplete', 'inputmode'].map((name) => attr(el, name)), roleOf(el) === 'searchbox' ? 'search' : '']
        .join(' ').replace(/_|(?<=[a-z])(?=[A-Z])/g, ' '),
      placeholder: attr(el, 'placeholder'), pattern: attr(el, 'pattern'), min: attr(el, 'min'), max: attr(el, 'max'),
      required: is(el, ':required, [aria-required=true]'), empty: !valueOf(el), formatted: /^[\d\s:./-]+$/.test(input.value ?? ''), options: options.slice(0, 6).map((o) => tidy(o.label)),
    };
  }

  // isClickable is true of an element without a role that invites a click.
  /** @type {(el: Element) => boolean} */
  const isClickable = (el) => !isPageLevel(el) && !is(el, 'label, dialog') && !closest(el, isControl) && !isBackdrop(el)
    && (el.hasAttribute('onclick') || (styleOf(el).cursor === 'pointer' && styleOf(/** @type {Element} */ (parentOf(el))).cursor !== 'pointer'))
    && (isRow(el) || !descendants(el).some(isControl));

  /** @type {(el: Element) => boolean} */
  function isUsable(el) {
    if (!isPresent(el) || isBackground(el) || (modal() && !holds(modal(), el) && !closest(el, (a) => is(a, '[role=listbox], [role=menu]')))) return false;
    const face = facesOf(el).find((f) => f.getBoundingClientRect().width > 2);
    if (!face || isAway(face) || (isTransparent(face) && styleOf(face).pointerEvents === 'none')) return false;
    // An overlay that does not say that it is a dialog.
    const layer = closest(elementAt(innerWidth / 2, innerHeight / 2) ?? document.documentElement, isBackdrop);
    if (!layer || holds(layer, el)) return true;
    const box = face.getBoundingClientRect(), hit = elementAt(box.left + box.width / 2, box.top + box.height / 2);
    return !!hit && !holds(layer, hit);
  }

  /** @type {() => Offers} */
  function offers() {
    const MOST = 600;
    const usable = everything().filter((el) => (isControl(el) || isClickable(el)) && isUsable(el)).slice(0, MOST);
    /** @type {(el: Element) => boolean} */
    const isFilled = (el) => isTextField(el) || el.localName === 'select' || is(el, '[type=range]');
    const forms = [...Map.groupBy(usable.filter((el) => isFilled(el) && !isDisabled(el)), formOf)].map(([form, filled]) => {
      const submit = submitOf(form), row = rowOf(form), first = identify(filled[0]);
      const toggles = usable.filter((el) => toggleRoles.has(roleOf(el)) && submit && formOf(el) === form && !isDisabled(el) && !rowOf(el)?.matches('tr'));
      return {
        key: `form ${[...new Set(filled.map(fieldKey))].slice(0, 4)} ${submit ? identify(submit).key : row ? first.family : first.key}`,
        fields: [...filled, ...toggles].map(field), submit: submit ? identify(submit) : null,
      };
    });
    const submits = new Set(forms.map((form) => form.submit?.handle));
    const hiding = elements().filter((el) => is(el, 'li, tr') && isUsable(el) && [...el.querySelectorAll('button, a[href]')].some((inner) => !isShown(inner)));
    return {
      url: location.href, shape: shapeOf(routeOf(location)), route: routeOf(location), modal: modal() ? call(/** @type {Element} */ (modal())) : '',
      blank: !usable.length && /^(loading\b.{0,30})?$/i.test(document.body ? textOf(document.body) : ''),
      rows: new Set(usable.map(rowOf).filter((row) => row && (wordsOf(row).length || phrasesOf(row).length > 1))).size, forms,
      controls: usable.filter((el) => !isFilled(el) && !submits.has(hold(el)) && !['listbox', 'slider'].includes(roleOf(el)) && el.localName !== 'option'
        && !(roleOf(el) === 'textbox' && !isDisabled(el))).map((el) => ({
        ...identify(el), upload: is(el, '[type=file]'),
        form: forms.find((form) => form.submit && holds(formOf(/** @type {Element} */ (held(form.fields[0].handle))), el))?.key ?? '',
      })),
      hovers: hiding.slice(0, 20).map((row) => ({ ...identify(row), key: `hover ${structureOf(row)}`, family: `hover ${structureOf(row)}` })),
    };
  }

  return { offers, identify, call, hint, modal, isAway, isBackdrop, isDialog, isTextField, standsOut, formAround, fieldsIn, fieldKey, structureOf, shapeOf, routeOf };
})();
