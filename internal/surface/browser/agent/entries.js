// The page as a tree of entries: controls, headings, groups and runs of text.

import { isBackground, isControl, nameOf, nativeRole, roleOf, valueOf } from './aria.js';
import {
  attr, childrenOf, closest, descendants, displayOf, is, isElement, isFrame, isInline, isLabel, isPainted, isShown, parentOf,
  styleOf, textOf,
} from './dom.js';
import { isMute, isPresent } from './find.js';
import { generatedWords, seenWords, textArea } from './ink.js';
import { memo } from './memo.js';
import { cursorOf, DRAG, DROP, handlersOf, HOVERING, PRESS, reactionsOf, scrollingOf, showsOnHover } from './reacts.js';
import { spacedAsShown } from './read.js';
import { controlRoles, landmarkRoles, words } from './roles.js';
import { areaOf, encloses, isForReaders, isSeen, NOWHERE } from './seen.js';

const groupRoles = landmarkRoles.union(words('alert article figure form grid group list listitem log menu menubar '
  + 'radiogroup region row status table tablist tabpanel toolbar tree treegrid'));
const cellRoles = words('cell gridcell columnheader rowheader');
const captionRoles = words('heading img progressbar meter');

export const STRUCK = '~~', STRESSED = '*';
// markOf is what stands around el's text in an outline.
/** @type {(el: Element | null) => string} */
export const markOf = memo((el) => {
  if (!el) return '';
  const outer = markOf(parentOf(el));
  if (styleOf(el).textDecorationLine.includes('line-through') || (outer === STRUCK && !displayOf(el).startsWith('inline-'))) return STRUCK;
  return outer === STRESSED || ['ins', 'mark', 'em'].includes(el.localName) ? STRESSED : '';
});

/** @type {(el: Element, role: string) => boolean} */
const isOperable = (el, role) => controlRoles.has(role) || (el.localName === 'a' && el.hasAttribute('href')) || el.localName === 'button';

// isPassedOver is true of what an outline leaves out whole. What is kept from
// screen readers is still there for the eye, unless it has controls: it is then
// the page behind a dialog, or a widget's stand-in.
/** @type {(el: Element, spoken: boolean) => boolean} */
function isPassedOver(el, spoken) {
  if (!is(el, '[aria-hidden=true], [inert]')) return false;
  return spoken || descendants(el).some((inner) => isOperable(inner, roleOf(inner)));
}

// entriesOf gives only what a screen reader would if spoken, and then nothing that merely looks clickable.
/** @type {(top: Element, spoken: boolean) => Item[]} */
export function entriesOf(top, spoken) {
  const how = { spoken, wholePage: true };
  /** @type {Run | null} */
  let run = null;
  /** @type {(el: Element) => boolean} */
  const isListed = (el) => (spoken ? isPresent(el) : isSeen(el) || showsOnHover(el));

  /** @type {(text: string, el: Element, area: Area, into: Item[]) => void} */
  const addText = (text, el, area, into) => {
    if (!text.trim()) {
      if (text) run?.parts.push({ text, mark: null });
      return;
    }
    if (!run) into.push(run = { kind: 'text', el, area, last: area, parts: [], children: [] });
    else if (spacedAsShown('', run.last, area)) run.parts.push({ text: ' ', mark: null });
    run.parts.push({ text, mark: markOf(el) });
    run.area = { ...run.area, top: Math.min(run.area.top, area.top), bottom: Math.max(run.area.bottom, area.bottom) };
    run.last = area;
  };

  /** @type {(el: Element, silent: boolean) => Part | undefined} */
  const entryOf = (el, silent) => {
    const role = roleOf(el);
    /** @type {(kind: Part['kind'], more?: Partial<Part>) => Part} */
    const entry = (kind, more) => ({ kind, el, role, area: areaOf(el), children: [], ...more });
    if (spoken && role === 'listbox' && !isShown(el) && isPainted(el)) return entry('group'); // it has no size, and stands for rows without roles
    if (isOperable(el, role)) return isShown(el) && isListed(el) ? entry('control', { role: role || nativeRole(el), hasRef: true }) : undefined;
    if (isFrame(el)) return isSeen(el) ? entry('frame') : undefined;

    let reactions = spoken ? 0 : silent ? handlersOf(el) & (PRESS | DRAG) : reactionsOf(el);
    if (silent && (isLabel(el) || encloses(areaOf(el), areaOf(closest(el, (a) => isControl(a) || isLabel(a)) ?? document.documentElement)))) reactions = 0;
    const isStop = role === 'gridcell' ? el.hasAttribute('tabindex') : !role && attr(el, 'tabindex') === '0';
    if (isStop && !descendants(el).some(isControl) && !isMute(el)) reactions |= PRESS;
    const scrolling = spoken ? [] : scrollingOf(el);
    const hasRef = (reactions !== 0 || scrolling.length > 0 || (isStop && !spoken && !childrenOf(el).length)) && isListed(el);

    if (cellRoles.has(role) && !silent) return entry('cell', { hasRef, reactions, scrolling });
    if (captionRoles.has(role) && !silent && (isSeen(el) || (spoken && isForReaders(el)))) return entry('caption', { hasRef, reactions });
    if (groupRoles.has(role) && !silent && isShown(el)) return entry('group', { hasRef, reactions, scrolling });
    return hasRef ? entry('thing', { hasRef, reactions, scrolling }) : undefined;
  };

  /** @type {(el: Element, into: Item[], silent: boolean) => void} */
  const visit = (el, into, silent) => {
    if (isPassedOver(el, spoken)) return;
    const entry = entryOf(el, silent);
    if (entry || !isInline(el)) run = null;
    if (isLabel(el) && isControl(el.control) && isListed(el.control) && !closest(el.control, (a) => isPassedOver(a, spoken))) {
      const { control } = el;
      silent = !is(control, '[aria-label], [aria-labelledby]') || nameOf(control) === textOf(el);
      if (!spoken && !isShown(control)) {
        into.push({ kind: 'control', el: control, role: roleOf(control), area: areaOf(el), hasRef: true, children: [] });
        run = null;
      }
    }
    if (entry?.kind === 'thing' && silent) entry.isSilent = true;
    silent ||= entry?.kind === 'control' || entry?.kind === 'caption';
    const inner = entry?.children ?? into;
    if (!silent) addText(generatedWords(el, '::before'), el, areaOf(el), inner);
    for (const node of childrenOf(el)) {
      if (isElement(node)) {
        visit(node, inner, silent);
      } else if (!silent) {
        const text = seenWords(node, el, how);
        addText(text, el, text.trim() ? textArea(node) : NOWHERE, inner);
      }
    }
    if (!silent) addText(generatedWords(el, '::after'), el, areaOf(el), inner);
    if (entry || !isInline(el)) run = null;
    if (entry) for (const item of needsLine(entry) ? [entry] : entry.children) into.push(item);
  };

  /** @type {Item[]} */
  const entries = [];
  visit(top, entries, false);
  return entries;
}

// isAddressed is true if all that an entry shows has a reference.
/** @type {(entry: Item) => boolean} */
const isAddressed = (entry) => entry.kind !== 'text' && (!!entry.hasRef || (entry.children.length > 0 && entry.children.every(isAddressed)));

// needsLine is false of a group with nothing in it, an item of one line, and a wrapper that only listens for what is in it.
/** @type {(entry: Part) => boolean} */
function needsLine(entry) {
  const { kind, role, el, children } = entry;
  const wraps = (children.length === 1 && (children[0].kind === 'control' || (children[0].kind === 'thing' && encloses(children[0].area, entry.area))))
    || (entry.hasRef && children.length > 0 && children.every(isAddressed) && role !== 'row' && cursorOf(el) !== 'pointer');
  // Cells that all answer a resting pointer, and nothing else, only light up their row.
  const cells = role === 'row' ? children.filter((child) => child.kind === 'cell') : [];
  if (cells.every((cell) => cell.kind === 'cell' && cell.reactions === HOVERING && !cell.scrolling?.length)) {
    for (const cell of cells) Object.assign(cell, { hasRef: false });
  }
  if (wraps && !entry.scrolling?.length && !((entry.reactions ?? 0) & (DROP | DRAG)) && kind !== 'control') entry.hasRef = false;
  if (entry.hasRef) return true;
  if (kind === 'caption') return !!(nameOf(el) || valueOf(el));
  if (kind !== 'group') return kind !== 'thing';
  if (children.every((child) => child.kind === 'cell' && !child.hasRef && !child.children.length)) return !children.length && role !== 'row' && !!nameOf(el) && isSeen(el) && !isBackground(el);
  return role !== 'listitem' || children.length > 1 || children[0].children.length > 0 || !!nameOf(el);
}
