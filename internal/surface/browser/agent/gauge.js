// What the harness needs to measure signals: the page as it was when a control
// was used, the page as it is now, and what became of the focus at each Tab.
// It does nothing unless the harness has bound humanishGauge.

import { isBackground, isControl, isDisabled, isField, isNativeField, labelsOf, nameOf, roleOf, takesText } from './aria.js';
import { offered } from './controls.js';
import {
  attr, childrenOf, closest, descendants, elementAt, elements, faceOf, focused, holds, is, isElement, isFrame, isInline, isLabel,
  isPainted, isShown, isText, lineage, queryAll, rawText, roots, styleOf, textOf, tidy,
} from './dom.js';
import { MARK } from './fields.js';
import { isPresent } from './find.js';
import { flaws } from './flaws.js';
import { forget, memo } from './memo.js';
import { digest, sketchOf } from './read.js';
import { toggleRoles } from './roles.js';
import { isPageLevel } from './rows.js';
import { isTransparent } from './seen.js';
import { isTicking, scrolls } from './watch.js';

export const gauge = (() => {
  /** @type {(message: object) => void} */
  const tell = (message) => globalThis.humanishGauge?.(JSON.stringify(message));

  /** @type {(type: string, listener: (event: any) => void) => void} */
  function on(type, listener) {
    addEventListener(type, (event) => {
      if (!globalThis.humanishGauge || window !== top || !document.body) return;
      forget();
      listener(event);
      forget();
    }, { capture: true, passive: true });
  }

  // What the pointer and the focus do to any control is no effect of using it.
  const PASSING = /focus|hover|ripple|wave|touch|pressed|clicked/i;
  const BOOKKEEPING = /^(class|style|id|tabindex|title|aria-describedby|data-(active|highlighted|headlessui-state))$/;
  const STATES = new Set(['style', 'src', 'd', 'open', 'data-state', 'data-theme', 'aria-checked', 'aria-selected', 'aria-expanded', 'aria-pressed', 'aria-sort', 'aria-invalid', 'aria-valuenow', 'aria-current', 'aria-label', 'alt', 'fill']);
  // isState is true also of an attribute of the app's own, on which a style sheet may hang.
  /** @type {(el: Element, name: string) => boolean} */
  const isState = (el, name) => (STATES.has(name) ? !!attr(el, name)
    : name.startsWith('data-') && /^[a-z]{0,12}$/i.test(attr(el, name)) && !PASSING.test(name) && !BOOKKEEPING.test(name) && name !== MARK);
  /** @type {WeakSet<Element>} */
  let ticking = new WeakSet();

  // looks is a digest of what a person could notice, and rest one of all but the
  // flash messages. They are the same for the same content drawn again, also in another document.
  /** @type {() => {looks: string, rest: string}} */
  function looks() {
    const { color, backgroundColor, fontSize } = styleOf(document.body ?? document.documentElement);
    /** @type {unknown[]} */
    const page = [color, backgroundColor, fontSize, document.title, !!document.fullscreenElement], flashed = /** @type {unknown[]} */ ([]);
    /** @type {(el: Element, parts: unknown[]) => void} */
    const visit = (el, parts) => {
      if (ticking.has(el)) { // what looks like a clock may be a message that tells its time
        if (/\d:\d\d/.test(el.textContent)) parts.push(plainly(el.textContent));
        return;
      }
      if (flashes().has(el)) parts = flashed;
      const classes = attr(el, 'class');
      if (classes && /ripple|wave/i.test(classes) && !isControl(el) && !textOf(el)) return;
      parts.push(el.localName, isPainted(el), classes && classes.split(/\s+/).filter((name) => name && !PASSING.test(name)).join());
      for (const name of Element.prototype.getAttributeNames.call(el)) if (isState(el, name)) parts.push(name, attr(el, name));
      if (el.shadowRoot) parts.push(...[...el.shadowRoot.querySelectorAll('style')].map((sheet) => digest(sheet.textContent)));
      const input = /** @type {HTMLInputElement} */ (el);
      if (['input', 'select', 'textarea', 'button', 'progress', 'meter'].includes(el.localName)) parts.push(input.value, input.checked, input.type, input.disabled);
      else if (el.localName === 'canvas') parts.push(sketchOf(/** @type {HTMLCanvasElement} */ (el)));
      else if (isFrame(el)) parts.push(/** @type {HTMLIFrameElement} */ (el).contentDocument?.body?.innerHTML ?? '');
      for (const node of childrenOf(el)) {
        if (isElement(node)) visit(node, parts);
        else if (node.data.trim()) parts.push(node.data.trim());
      }
    };
    if (document.documentElement) visit(document.documentElement, page);
    const [rest, flash] = [page, flashed].map((parts) => digest(parts.join('\n').replace(/\d+:\d\d:\d\d([.,]\d+)?|\d+(\.\d+)? ?ms\b/g, '')));
    return { looks: `${rest} ${flash}`, rest };
  }

  // wording is the page's text, a box to a line, with what a style only clips.
  /** @type {(el: Element) => string} */
  function wording(el) {
    if (styleOf(el).opacity === '0' || (el.localName === 'input' && !faceOf(el))) return '';
    const text = faceOf(el) + childrenOf(el).map((node) => (isElement(node) ? wording(node) : isPainted(el) ? node.data.replace(/\s+/g, ' ') : '')).join('');
    return isInline(el) ? text : `\n${text}\n`;
  }
  /** @type {() => string} */
  const pageText = () => (document.body ? wording(document.body).replace(/ +/g, ' ').replace(/ ?\n\s*/g, '\n').trim() : '');

  /** @type {WeakMap<Element, string>} */
  const entered = new WeakMap();
  /** @type {(el: Element) => string} */
  const contentOf = (el) => (isNativeField(el) ? el.value : textOf(el));
  // What each field before when it was first entered, since its form was last sent.
  /** @type {WeakMap<Element, string>} */
  const before = new WeakMap();
  on('beforeinput', () => {
    const el = focused();
    if (el && !before.has(el)) before.set(el, contentOf(el));
  });
  on('input', ({ isTrusted }) => {
    const el = focused();
    if (el && isTrusted) entered.set(el, contentOf(el));
  });

  /** @type {(el: Element) => Entry} */
  function entry(el) {
    const secret = is(el, '[type=password]');
    return {
      key: offered.fieldKey(el), called: offered.call(el), secret, value: secret ? '' : contentOf(el), empty: !contentOf(el),
      typed: entered.get(el) === contentOf(el), search: roleOf(el) === 'searchbox' || !!closest(el, (a) => roleOf(a) === 'search'),
    };
  }

  const NOTICE = /flash|alert|notice|toast|snack|success|message/i;
  const ALARMING = /error|(^|[\s_-])(err|danger|invalid|fail(ed|ure)?|negative)($|[\s_-])/i;
  /** @type {() => Element[]} */
  const notices = memo(() => elements().filter((el) => {
    const classes = attr(el, 'class');
    return (attr(el, 'role') === 'alert' || NOTICE.test(classes) || ALARMING.test(classes)) && !closest(el, isControl) && isShown(el) && !isTransparent(el);
  }));
  const FLASH = ['[role=alert], [role=status]', ...['flash', 'alert', 'notice', 'toast', 'snack'].map((word) => `[class*=${word} i], [id*=${word} i]`)].join();
  // flashes are the boxes, empty ones too, in which the page puts a short message for a while.
  /** @type {() => Set<Element>} */
  const flashes = memo(() => new Set(queryAll(FLASH).filter((el) => !isPageLevel(el) && el.textContent.length < 300 && !closest(el, isControl))));
  /** @type {(el: Element) => boolean} */
  function isAlarming(el) {
    const [red, green, blue] = styleOf(el).color.match(/^rgba?\((\d+), (\d+), (\d+)/)?.slice(1).map(Number) ?? [];
    return ALARMING.test(attr(el, 'class')) || (red > 130 && green < red / 3 && blue < red / 3);
  }
  /** @type {(boxes: Element[]) => string} */
  const wordsIn = (boxes) => boxes.slice(0, 20).map(textOf).filter((text) => text && text.length < 500).join('\n');

  /** @type {() => Sight} */
  function sight() {
    const modal = offered.modal(), focus = focused();
    return {
      document: performance.timeOrigin, url: location.href, route: offered.routeOf(location), shape: offered.shapeOf(offered.routeOf(location)),
      ...looks(), flash: wordsIn([...flashes()].filter(isShown)), text: pageText(), fields: elements().filter((el) => offered.isTextField(el) && isShown(el)).map(entry),
      invalid: queryAll('[aria-invalid=true]').length, alarm: wordsIn(notices().filter(isAlarming)),
      modal: modal ? offered.call(modal) : '', focused: !!focus && isPresent(focus), inModal: !!modal && (holds(modal, focus) || (!!focus && holds(focus, modal))),
    };
  }

  /** @type {Used | undefined} */
  let used;
  /** @type {(text: string) => string} */
  const plainly = (text) => text.replace(/[\d\s]+/g, ' ');

  // noteSaid keeps new words, which may be gone before the page is read.
  /** @type {(node: Node, into: Used) => void} */
  function noteSaid(node, into) {
    if (++into.looked > 200) return;
    if (!isText(node)) return node.childNodes.forEach((child) => noteSaid(child, into));
    if (node.length < 300 && !into.text.includes(plainly(node.data).trim()) && node.parentElement?.checkVisibility({ visibilityProperty: true })) into.said.push(tidy(node.data));
  }

  const redraws = new MutationObserver((records) => {
    if (!used) return;
    for (const record of records) {
      const { target, attributeName: name } = record;
      if (!name) {
        if (used.redrawn.size < 10) used.redrawn.add(target);
        if (!ticking.has(/** @type {Element} */ (isText(target) ? target.parentElement : target))) for (const node of isText(target) ? [target] : record.addedNodes) noteSaid(node, used);
      } else if (used.altered.length < 50 && !PASSING.test(name) && !BOOKKEEPING.test(name) && name !== MARK
        && !used.altered.some((known) => known.target === target && known.attributeName === name)) {
        used.altered.push(record); // a style sheet may hang on any attribute
      }
    }
  });

  /** @type {(hit: Element | null, key: string) => void} */
  function use(hit, key) {
    if (!hit) return;
    const control = closest(hit, (a) => isControl(a) || isLabel(a) || (is(a, 'a') && textOf(a)) || (a.hasAttribute('onclick') && !isPageLevel(a) && !a.querySelector('button, a, input')));
    const el = control && isLabel(control) ? control.control : control ?? hit;
    if (takesText(el) && key !== 'Enter' && key !== 'Escape') return;
    ticking = new WeakSet(elements().filter((e) => isTicking(e) && e.textContent.length <= 120 && !holds(e, el)));
    used = {
      el, focus: focused(), scrolls, noticed: false, redrawn: new Set(), altered: [], said: [], looked: 0,
      text: plainly(rawText(document.body)),
    };
    for (const root of roots()) redraws.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
    const role = roleOf(el), form = offered.formAround(el), fields = form ? offered.fieldsIn(form) : [];
    const operates = { '': true, Enter: !toggleRoles.has(role), ' ': role !== 'link' }[key];
    tell({ use: {
      ...offered.identify(el), before: sight(), standsOut: offered.standsOut(el), inFlash: !!closest(el, (a) => flashes().has(a)),
      judged: !!control && !!operates && !isDisabled(el) && !offered.isBackdrop(el) && (!isField(el) || toggleRoles.has(role)) && role !== 'option' && !is(el, '[readonly], [aria-readonly=true], [draggable=true], [aria-roledescription]'),
      submits: !!form && key !== 'Escape' && (!isField(el) || takesText(el)), entries: fields.filter(offered.isTextField).map(entry),
      edited: fields.some((f) => entered.has(f) && (!takesText(f) || (contentOf(f) && contentOf(f) !== before.get(f)))),
      lists: queryAll('tr:nth-child(3), li:nth-child(3), article:nth-of-type(3)').some((row) => !row.closest('nav') && isShown(row)),
      anyChecked: queryAll('[type=checkbox]:checked, [role=checkbox][aria-checked=true]').some(isPresent)
        || (/\s/.test(nameOf(el)) && elements().some((e) => styleOf(e).textDecorationLine === 'line-through')),
    } });
    if (!isField(el) || key === 'Enter') for (const f of fields) before.delete(f);
  }

  on('pointerdown', (/** @type {PointerEvent} */ e) => e.isTrusted && e.button === 0 && use(elementAt(e.clientX, e.clientY), ''));
  for (const type of ['invalid', 'copy', 'beforeprint', 'play', 'pause', 'volumechange', 'animationstart', 'humanish-outside', 'humanish-write', 'humanish-read']) {
    on(type, ({ target }) => { if (used && (type !== 'animationstart' || !(holds(used.el, target) || holds(target, used.el)))) used.noticed = true; });
  }

  // noticed reports an effect of the last use that the page's looks do not show.
  /** @type {() => boolean} */
  function noticed() {
    if (!used) return false;
    const { el } = used, focus = focused();
    const moved = focus && focus !== used.focus && el.isConnected && !holds(el, focus) && !holds(focus, el);
    const altered = used.altered.some(({ target, attributeName, oldValue }) => isElement(target) && target.isConnected && attr(target, attributeName ?? '') !== (oldValue ?? ''));
    return used.noticed || altered || !!moved || (scrolls !== used.scrolls && (attr(el, 'href') !== '#' || /top/i.test(nameOf(el))));
  }

  // repeated returns the message, if all that the last use did was to write one.
  /** @type {() => string} */
  function repeated() {
    const said = [...used?.redrawn ?? []].filter((node) => node.isConnected && !(isElement(node) && ticking.has(node)));
    return said.length === 1 && (!isElement(said[0]) || said[0].querySelectorAll('*').length < 2) ? tidy(said[0].textContent ?? '') : '';
  }

  // isPending asks pending.js whether the page could still change by itself.
  /** @type {() => boolean} */
  const isPending = () => dispatchEvent(new Event('humanish-pending', { cancelable: true })) || frames.length > 0
    || roots().some((root) => root.getAnimations().some((animation) => animation.playState === 'running'));

  /** @type {() => Gauged} */
  function read() {
    const now = sight(), anchor = location.hash.slice(1);
    return {
      ...now, noticed: noticed(), pending: isPending(), repeated: repeated(), redrawn: !!used?.redrawn.size, said: used?.said.splice(0) ?? [],
      labels: queryAll('button, a[href], h1, h2, h3, th, label').slice(0, 300).map(textOf), usedRemains: !!used && used.el.isConnected && isPresent(used.el),
      anchored: !!anchor && (anchor === 'top' || !!document.getElementById(anchor) || document.getElementsByName(anchor).length > 0),
      bare: !queryAll('a[href], button, input').length, heading: textOf([...queryAll('h1'), ...queryAll('h2')].find((el) => isShown(el) && !closest(el, (a) => roleOf(a) === 'banner')) ?? document.createElement('p')),
      notice: wordsIn(notices()),
      debris: flaws.debris(now.text, now.fields.map((f) => f.value)), cutOff: flaws.cutOff(), unnamed: flaws.unnamed(), images: flaws.brokenImages(),
    };
  }

  // dress is how an element and its neighbours are drawn. It is empty while that changes.
  /** @type {(el: Element) => string} */
  function dress(el) {
    const near = lineage(el).slice(0, 5);
    const parts = [...near, ...descendants(el).slice(1, 12), ...labelsOf(el).flatMap(descendants), ...[...el.parentElement?.children ?? []].slice(0, 8).flatMap((e) => descendants(e).slice(0, 4))]
      .filter((part) => !closest(part, (a) => isControl(a) && !holds(a, el) && !holds(el, a))); // the next control gets a ring of its own
    if (parts.some((part) => part.getAnimations({ subtree: !near.includes(part) || part === el }).length)) return '';
    return parts.map((part) => [null, '::before', '::after'].map((pseudo) => {
      const s = getComputedStyle(part, pseudo);
      if (isTransparent(part) || (pseudo && s.content === 'none')) return '';
      return [hasRing(s) && s.outline, s.boxShadow, s.border, s.borderBottom, s.borderLeft, s.background, s.color, s.textDecoration, s.fontWeight, s.opacity, s.transform, s.filter, s.fill, s.stroke, s.width];
    })).join();
  }
  /** @type {(s: CSSStyleDeclaration) => boolean} */
  const hasRing = (s) => s.outlineStyle !== 'none' && (s.outlineStyle === 'auto' || parseFloat(s.outlineWidth) > 0) && !/, 0\)$/.test(s.outlineColor);

  /** @type {(key: string, el: Element, text: string) => void} */
  const problem = (key, el, text) => tell({ focus: { key, control: offered.call(el), text: `${offered.call(el)} ${text}` } });

  /** @type {{from: Element | null, dress: string, event: KeyboardEvent} | undefined} */
  let tab;
  /** @type {{el: Element, forced: boolean}[]} */
  let stops = [];
  /** @type {Element | undefined} */
  let leftModal;

  on('keydown', (/** @type {KeyboardEvent} */ e) => {
    if (!e.isTrusted || e.ctrlKey || e.metaKey || e.altKey) return;
    const from = focused();
    if (e.key === 'Tab') {
      const ringless = from && isControl(from) && !takesText(from) && is(from, ':focus-visible') && (isTransparent(from) || !hasRing(styleOf(from)));
      tab = { from, dress: ringless ? dress(from) : '', event: e };
      if (from && isControl(from) && offered.isAway(from) && !lineage(from).some((a) => a.getAnimations().length) && !labelsOf(from).length) {
        problem(`away ${offered.structureOf(from)}`, from, 'takes the focus while it is off the screen');
      }
      return;
    }
    stops = [];
    if (['Enter', ' ', 'Escape'].includes(e.key)) use(from, e.key);
  });

  on('keyup', (/** @type {KeyboardEvent} */ e) => {
    if (e.key !== 'Tab' || !tab) return;
    const { from, event } = tab, to = focused(), modal = offered.modal();
    if (from && from !== to && tab.dress && from.isConnected && tab.dress === dress(from)) {
      problem(`plain ${from.localName} ${attr(from, 'class')}`, from, 'looks the same with the focus as without, so a keyboard user cannot see where the focus is');
    }
    tab = undefined;
    // From the end of a document, Tab passes through the browser's own controls.
    if (from) leftModal = holds(modal, from) ? modal : undefined;
    if (modal && modal === leftModal && to && !holds(modal, to) && isControl(to) && !closest(to, floats)) {
      problem(`escape ${offered.structureOf(modal)}`, modal, 'is modal, but Tab leaves it for the page behind');
    }
    if (!to || isFrame(to) || modal || event.shiftKey) stops = [];
    else noteStop(to, event.defaultPrevented || (to === from && !is(to, 'input, video, audio') && !to.localName.includes('-')));
  });

  /** @type {(el: Element) => boolean} */
  const floats = (el) => offered.isDialog(el) || ['menu', 'listbox'].includes(roleOf(el)) || is(el, ':popover-open');

  // noteStop finds a trap: Tab has gone round twice, held there by the page, and left controls out.
  /** @type {(el: Element, forced: boolean) => void} */
  function noteStop(el, forced) {
    stops.push({ el, forced });
    const laps = stops.flatMap((stop, i) => (stop.el === el ? [i] : []));
    if (laps.length < 3) return;
    const cycle = stops.slice(laps[1] + 1), holder = cycle.find((stop) => stop.forced)?.el;
    stops = [];
    if (!holder || closest(el, (a) => floats(a) || ['fixed', 'absolute'].includes(styleOf(a).position)) || /\besc(ape)?\b/i.test(pageText())) return;
    const missed = elements().some((e) => is(e, 'a[href], button') && attr(e, 'tabindex') !== '-1' && isShown(e) && !isDisabled(e) && !isBackground(e) && !cycle.some((stop) => stop.el === e));
    if (missed) problem(`trap ${offered.structureOf(holder)}`, holder, 'traps the focus: Tab never moves on to the rest of the page');
  }

  return { read };
})();
