// References: the names by which a model addresses what an outline lists.
//
// Pages reuse an element for another control or another row, and rebuild a
// control that has not changed. So a reference goes with what its element said
// and where it stood, and not with the element alone.

import { isControl, isField, nameOf, roleOf, valueOf } from './aria.js';
import { attr, childrenOf, elements, held, hold, isElement, lineage, textOf } from './dom.js';
import { memo } from './memo.js';
import { DRAG, DROP, handlersOf, scrollingOf } from './reacts.js';
import { isVolatile, isWordy } from './rows.js';

/** @type {WeakMap<Element, string>} */
export const refs = new WeakMap();
/** @type {Map<string, {handle: Handle, essence: Essence}>} */
const referents = new Map();

// pageTexts are the page's texts and values in reading order, with the stretch of them that each element holds.
/** @type {() => {texts: {text: string, isValue: boolean}[], spans: Map<Element, [number, number]>, counts: Map<string, number>}} */
const pageTexts = memo(() => {
  /** @type {ReturnType<typeof pageTexts>} */
  const page = { texts: [], spans: new Map(), counts: new Map() };
  /** @type {(raw: string, isValue: boolean) => void} */
  const add = (raw, isValue) => {
    const text = raw.trim();
    if (!text) return;
    page.texts.push({ text, isValue });
    page.counts.set(text, (page.counts.get(text) ?? 0) + 1);
  };
  /** @type {(el: Element) => void} */
  const visit = (el) => {
    const start = page.texts.length;
    if (el.localName === 'input' || el.localName === 'textarea') add(valueOf(el), true);
    if (el.localName === 'img') add(attr(el, 'alt'), false);
    for (const node of childrenOf(el)) {
      if (isElement(node)) visit(node);
      else add(node.data, !!el.isContentEditable);
    }
    page.spans.set(el, [start, page.texts.length]);
  };
  visit(document.documentElement);
  return page;
});

/** @type {(el: Element) => [number, number]} */
const spanOf = (el) => pageTexts().spans.get(el) ?? [0, 0];
const MOST_ROW_TEXTS = 60;

// textsBeside are the first texts of scope that are not el's own.
/** @type {(el: Element | null, scope: Element) => {text: string, isValue: boolean}[]} */
function textsBeside(el, scope) {
  const [start, end] = spanOf(scope), [from, to] = el ? spanOf(el) : [end, end], { texts } = pageTexts();
  return [...texts.slice(start, Math.min(from, start + MOST_ROW_TEXTS)), ...texts.slice(to, Math.min(end, to + MOST_ROW_TEXTS))];
}

/** @type {(part: {text: string, isValue: boolean}) => boolean} */
const isTelling = ({ text, isValue }) => !isValue && pageTexts().counts.get(text) === 1 && isWordy(text) && !isVolatile(text);

// telling picks the text that tells a row from the others. If none does, it takes them all.
/** @type {(texts: {text: string, isValue: boolean}[]) => string[]} */
function telling(texts) {
  const best = texts.find(isTelling);
  return (best ? [best] : texts).map(({ text }) => text);
}

// neighboursOf are the nearest telling texts before and after el, among its
// siblings. In a list whose rows have no boxes, either may be its row's.
/** @type {(el: Element, scope: Element) => string[]} */
function neighboursOf(el, scope) {
  const [start, end] = spanOf(scope), [from, to] = spanOf(el), { texts } = pageTexts();
  return [texts.slice(Math.max(start, from - MOST_ROW_TEXTS), from).reverse(), texts.slice(to, Math.min(end, to + MOST_ROW_TEXTS))]
    .map((side) => (side.find(isTelling) ?? side[0])?.text ?? '');
}

/** @type {(el: Element) => string} */
export const wordingOf = memo((el) => `${el.localName} ${roleOf(el)} ${nameOf(el) || (isControl(el) && !isField(el) ? textOf(el) : '')}`);
/** @type {(el: Element) => string} */
const pathOf = (el) => lineage(el).map((a) => a.localName).join();

// essenceOf describes el. crowded are the elements that hold several with its wording.
/** @type {(el: Element, crowded: Set<Element>) => Essence} */
function essenceOf(el, crowded) {
  const line = lineage(el);
  const isPlace = scrollingOf(el).length > 0 || (handlersOf(el) & (DROP | DRAG)) === DROP; // what it holds is meant to change
  const essence = { wording: wordingOf(el), path: pathOf(el), own: isControl(el) || isPlace ? [] : telling(textsBeside(null, el)) };
  const isTwin = crowded.size > 0 && !essence.own.length && !isPlace;
  const levels = isTwin ? line.findIndex((a) => crowded.has(a)) - 1
    : line.findIndex((a) => a !== el && textsBeside(el, a).some(({ isValue }) => !isValue));
  const row = levels > 0 ? telling(textsBeside(el, line[levels]).filter(({ isValue }) => isTwin || !isValue)) : [];
  if (row.length || !isTwin) return { ...essence, isTwin, levels, row };
  return { ...essence, isTwin, levels: -1 - Math.max(0, levels), row: neighboursOf(el, line[1 + Math.max(0, levels)]) };
}

// standsAs reports whether el is what an essence describes. Where it stands
// matters only if it had twins, or is a new element.
/** @type {(el: Element, essence: Essence, isNew: boolean) => boolean} */
function standsAs(el, { wording, path, own, isTwin, levels, row }, isNew) {
  /** @type {(wanted: string[], texts: {text: string}[]) => boolean} */
  const allIn = (wanted, texts) => wanted.every((part) => texts.some(({ text }) => text === part));
  if ((isNew && pathOf(el) !== path) || wordingOf(el) !== wording || (own.length && !allIn(own, textsBeside(null, el)))) return false;
  if (!row.length || !(isTwin || isNew)) return true;
  const scope = lineage(el)[Math.abs(levels)];
  return !!scope && (levels > 0 ? allIn(row, textsBeside(el, scope)) : neighboursOf(el, scope).every((text, i) => text === row[i]));
}

// referent is the element that a reference names: its own, or the one that was built in its place.
/** @type {(ref: string) => Element | null} */
export function referent(ref) {
  const known = referents.get(ref);
  if (!known) return null;
  const el = held(known.handle);
  if (el) return standsAs(el, known.essence, false) ? el : null;
  const [tag] = known.essence.path.split(',');
  const heirs = elements().filter((other) => other.localName === tag && standsAs(other, known.essence, true));
  return heirs.length === 1 && !refs.has(heirs[0]) && !known.essence.isAmbiguous ? heirs[0] : null;
}

// refer gives references to the elements that are listed, of all that could be. New ones count from next.
/** @type {(listed: Element[], all: Element[], next: number) => number} */
export function refer(listed, all, next) {
  const byWording = Map.groupBy(new Set(all), wordingOf);
  /** @type {Map<string, Set<Element>>} */
  const crowds = new Map();
  /** @type {(wording: string) => Set<Element>} */
  const crowdedBy = (wording) => {
    if (!crowds.has(wording)) {
      const once = new Set(), twice = new Set();
      for (const el of byWording.get(wording) ?? []) for (const a of lineage(el)) (once.has(a) ? twice : once).add(a);
      crowds.set(wording, twice);
    }
    return /** @type {Set<Element>} */ (crowds.get(wording));
  };
  /** @type {Map<string, string>} */
  const orphans = new Map();
  for (const [ref, { handle, essence }] of referents) {
    if (held(handle)) continue;
    if (!essence.isAmbiguous) orphans.set(JSON.stringify(essence), ref);
    referents.delete(ref);
  }
  const described = [...new Set(listed)].map((el) => {
    const essence = essenceOf(el, crowdedBy(wordingOf(el)));
    return { el, essence, key: JSON.stringify(essence) };
  });
  const byKey = Map.groupBy(described, ({ key }) => key);
  for (const { el, essence, key } of described) {
    if (byKey.get(key)?.length !== 1) essence.isAmbiguous = true;
    const ref = refs.get(el) ?? (essence.isAmbiguous ? undefined : orphans.get(key)) ?? `e${next++}`;
    refs.set(el, ref);
    referents.set(ref, { handle: hold(el), essence });
  }
  return next;
}
