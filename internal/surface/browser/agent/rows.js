// Which row, card or section a control belongs to.
//
// Text counts as a control's own only if no other row lies between the two.
// Where the markup leaves that in doubt the answer is no: a miss can be read
// and mended, but a click in the wrong row cannot be taken back.

import { isControl, isField, labelsOf, nameOf, roleOf, takesText } from './aria.js';
import { inColumns, STATUS } from './columns.js';
import {
  attr, childrenOf, closest, descendants, elements, holds, is, isElement, isFrame, isInline, isPainted, isText, lineage, parentOf,
  rawText, styleOf, textOf, tidy,
} from './dom.js';
import { memo, memoPair } from './memo.js';
import { landmarkRoles } from './roles.js';

export const JOINT = ' · ';

// MOST_ALIKE is how many controls of one name a row can be sought among.
export const MOST_ALIKE = 25_000;

// TooLarge reaches the participant as a refusal, with its message.
export class TooLarge extends Error {}

// The kinds of phrase, from the likeliest to name a row to the least.
export const HEADING = 0, PLAIN = 1, PICTURE = 2, FIGURE = 3, CONTROL = 4;

/** @type {(text: string) => boolean} */
export const isWordy = (text) => /\p{L}{2}|\p{Ideographic}/u.test(text);
/** @type {(text: string) => boolean} */
export const isVolatile = (text) => /\d:\d\d|\d{4}-\d\d-\d\d|\bago\b|just now|\p{Sc}\s?\d|\d\s?\p{Sc}/iu.test(text);
/** @type {(el: Element) => boolean} */
export const isItem = (el) => is(el, 'li, tr, article')
  || ['row', 'listitem', 'article', 'treeitem', 'dialog', 'alertdialog'].includes(roleOf(el));
/** @type {(el: Element) => boolean} */
export const isAside = (el) => ['alert', 'status', 'log', 'complementary', 'navigation', 'banner', 'contentinfo'].includes(roleOf(el));
/** @type {(el: Element) => boolean} */
export const isPageLevel = (el) => is(el, 'html, body, main, [role=main]');
/** @type {(el: Element) => boolean} */
export const isHeading = (el) => roleOf(el) === 'heading' || is(el, 'legend, caption');
/** @type {(heading: Element) => number} */
export const levelOf = (heading) => Number(attr(heading, 'aria-level') || heading.localName.match(/^h(\d)$/)?.[1] || 2);

/** @type {(el: Element, text: string, kind?: PhraseKind) => Phrase[]} */
function phrase(el, text, kind) {
  text = tidy(text);
  if (!text) return [];
  if (kind === undefined) {
    if (!isWordy(text)) kind = FIGURE;
    else kind = closest(el, isHeading) ? HEADING : PLAIN;
  }
  return [{ el, text, kind }];
}

// phrasesOf are the whole lines, cells and names in el. Words that are only
// part of a sentence, even a link's, are not a phrase.
/** @type {(el: Element) => Phrase[]} */
export const phrasesOf = memo((el) => {
  if (isControl(el) && roleOf(el) !== 'link' && !isItem(el)) {
    return phrase(el, is(el, 'input:not([type=password])') && takesText(el) ? el.value : nameOf(el), CONTROL);
  }
  if (roleOf(el) === 'img') return phrase(el, nameOf(el), PICTURE);
  const found = isItem(el) ? phrase(el, attr(el, 'aria-label'), HEADING) : [];
  /** @type {(Element | Text)[]} */
  let line = [];
  const endLine = () => {
    const bare = isPainted(el) ? line.filter(isText).map((node) => node.data).join('') : '';
    if (bare.trim()) found.push(...phrase(el, line.map((node) => (isText(node) ? node.data : rawText(node))).join('')));
    if (!isWordy(bare)) found.push(...line.filter(isElement).flatMap(phrasesOf));
    line = [];
  };
  for (const node of childrenOf(el)) {
    if (isText(node) || (isInline(node) && !isAction(node))) {
      line.push(node);
    } else {
      endLine();
      for (const inner of phrasesOf(node)) found.push(inner);
    }
  }
  endLine();
  if (found.length > 1 && isHeading(el)) found.unshift(...phrase(el, textOf(el)));
  return found;
});

// isAction tells a control that stands beside a line from a link within one.
/** @type {(el: Element) => boolean} */
function isAction(el) {
  if (roleOf(el) !== 'link') return descendants(el).some((inner) => isControl(inner) && roleOf(inner) !== 'link');
  const before = el.previousSibling, after = el.nextSibling;
  /** @type {(node: Node | null) => boolean | null} */
  const prose = (node) => node && isText(node) && isWordy(node.data);
  return !prose(after) && !(prose(before) && /(^|\s)\p{Ll}+:?\s*$/u.test(/** @type {Text} */ (before).data) && alike(el).length < 2);
}

/** @type {() => Map<string, Element[]>} */
const byName = memo(() => Map.groupBy(elements().filter(isControl), (el) => `${roleOf(el)} ${nameOf(el)}`));

// alike are the controls with el's role and name, el among them.
/** @type {(el: Element) => Element[]} */
const alike = (el) => byName().get(`${roleOf(el)} ${nameOf(el)}`) ?? [el];

/** @type {(control: Element, p: Phrase) => boolean} */
export const isOwn = (control, p) => holds(control, p.el) || labelsOf(control).some((label) => holds(label, p.el));
/** @type {(control: Element, scope: Element) => Phrase[]} */
export const around = (control, scope) => phrasesOf(scope).filter((p) => !isOwn(control, p));

/** @type {(scope: Element) => Phrase[]} */
export const headingsIn = memo((scope) => phrasesOf(scope).filter((p) => p.kind === HEADING));

// crowdOf counts, for each element, how many of some controls it holds.
/** @type {(controls: Element[]) => {members: Set<Element>, held: Map<Element, number>}} */
const crowdOf = memo((controls) => {
  const held = new Map();
  for (const control of controls) for (const el of lineage(control)) held.set(el, (held.get(el) ?? 0) + 1);
  return { members: new Set(controls), held };
});

// holdsRival reports whether scope holds one of rivals other than control. It
// takes constant time as long as rivals is the same array.
/** @type {(scope: Element, control: Element, rivals: Element[]) => boolean} */
export function holdsRival(scope, control, rivals) {
  const { members, held } = crowdOf(rivals);
  return (held.get(scope) ?? 0) > Number(members.has(control) && holds(scope, control));
}

// closes reports whether scope is a row of its own, which text outside cannot name.
/** @type {(control: Element, scope: Element) => boolean} */
const closes = (control, scope) => (isItem(scope) || !isPageLevel(scope))
  && (isItem(scope) ? phrasesOf(scope) : headingsIn(scope)).some((p) => !isOwn(control, p));

// scopesOf are the ancestors that may be control's row, each with its child on the way there.
/** @type {(control: Element) => Place[]} */
export function scopesOf(control) {
  const scopes = [];
  let branch = control;
  for (const scope of lineage(control).slice(1)) {
    scopes.push({ scope, branch });
    if (closes(control, scope)) break;
    branch = scope;
  }
  return scopes;
}

/** @type {(scope: Element, el: Element) => Element[]} */
export const pathFrom = (scope, el) => lineage(el).slice(0, lineage(el).indexOf(scope));
/** @type {(p: Phrase) => string} */
const kindOf = (p) => `${p.kind} ${p.el.localName} ${attr(p.el, 'class')}`;
/** @type {(scope: Element) => Map<string, Phrase[]>} */
const byKind = memo((scope) => Map.groupBy(phrasesOf(scope), kindOf));
/** @type {(scope: Element, p: Phrase) => string} */
export const shapeFrom = (scope, p) => pathFrom(scope, p.el).map((el) => el.localName).join();
/** @type {(list: unknown[]) => Map<unknown, number>} */
export const indexesOf = memo((list) => new Map(list.map((item, i) => [item, i])));
/** @type {(a: Element, b: Element) => boolean} */
export const precedes = (a, b) => (indexesOf(elements()).get(a) ?? -1) < (indexesOf(elements()).get(b) ?? -1);

// names reports whether phrase p of scope names the row in which control is.
// rivals are the controls that the target could mean.
/** @type {(p: Phrase, control: Element, place: Place, rivals: Element[], exact?: boolean) => boolean} */
export function names(p, control, { scope, branch }, rivals, exact) {
  const path = pathFrom(scope, p.el);
  if (isItem(scope)) return !path.some((el) => isItem(el) && holdsRival(el, control, rivals));
  if (path.some((el) => isItem(el) || isAside(el) || holdsRival(el, control, rivals))) return false;
  if (holds(branch, p.el)) return true;

  if (branch !== control && shapedLike(branch, p).some((q) => !isOwn(control, q))) return false;
  const shared = holdsRival(scope, control, rivals);
  if (!shared && isRepeated(scope, control, rivals)) return true;

  // Nothing shows that scope is a row, so it may be a list of them.
  if ((shared || exact || p.kind === HEADING || isPageLevel(scope)) && !isAdjacent(p, control, scope)) return false;
  if (branch === control || !wordsIn(branch).some((q) => !isOwn(control, q))) return true;
  return p.kind === HEADING && !shared && !isPageLevel(scope);
}

// shapedLike are the phrases of branch that stand as p does in branch's parent.
/** @type {(branch: Element, p: Phrase) => Phrase[]} */
const shapedLike = memoPair((branch, p) => {
  const scope = /** @type {Element} */ (parentOf(branch));
  return (byKind(branch).get(kindOf(p)) ?? []).filter((q) => shapeFrom(scope, p) === shapeFrom(scope, q));
});
/** @type {(scope: Element) => Phrase[]} */
const wordsIn = memo((scope) => phrasesOf(scope).filter((p) => p.kind <= PICTURE));

// isRepeated reports whether scope, with what merely wraps it, stands beside a rival's row.
/** @type {(scope: Element, control: Element, rivals: Element[]) => boolean} */
export function isRepeated(scope, control, rivals) {
  const list = closest(scope, (el) => phrasesOf(el).length > phrasesOf(scope).length);
  return !!list && !isPageLevel(scope) && holdsRival(list, control, rivals);
}

// isAdjacent reports whether, of the phrases like p, p is the last before
// control, or the first after it if none comes before.
/** @type {(p: Phrase, control: Element, scope: Element) => boolean} */
function isAdjacent(p, control, scope) {
  const all = phrasesOf(scope);
  const at = firstPhrases(scope).get(control) ?? all.findLastIndex((q) => precedes(q.el, control)) + 1;
  const like = byKind(scope).get(kindOf(p)) ?? [];
  /** @type {(q: Phrase) => boolean} */
  const isBefore = (q) => Number(indexesOf(all).get(q)) < at;
  if (!isBefore(p)) return like.find((q) => !isOwn(control, q)) === p;
  let next = Number(indexesOf(like).get(p)) + 1;
  while (like[next] && isOwn(control, like[next])) next++;
  return !like[next] || !isBefore(like[next]);
}

// firstPhrases gives, for each element in scope, the index of the first phrase that it holds.
/** @type {(scope: Element) => Map<Element, number>} */
const firstPhrases = memo((scope) => {
  const first = new Map();
  phrasesOf(scope).forEach((p, i) => pathFrom(scope, p.el).forEach((el) => first.has(el) || first.set(el, i)));
  return first;
});

// isSetOff reports whether part stands in text between punctuation: "Blue mug"
// does in "Blue mug, $12", but not in "Blue mug XL".
/** @type {(part: string, text: string) => boolean} */
export function isSetOff(part, text) {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    if (/(^|[^\p{L}\p{N}\s] |[("“])$/u.test(text.slice(0, at))
      && /^($|[,:;.!?)"”]( |$)| [^\p{L}\p{N}])/u.test(text.slice(at + part.length))) return true;
  }
  return false;
}

/** @type {() => Set<string>} */
const pagePhrases = memo(() => new Set(phrasesOf(document.documentElement).map((p) => p.text)));

/** @type {(scope: Element, part: string) => Phrase[]} */
export const saying = memoPair((scope, part) => phrasesOf(scope).filter((p) => p.text === part));
/** @type {(scope: Element, part: string) => Phrase[]} */
const mentioning = memoPair((scope, part) => (pagePhrases().has(part) ? saying(scope, part)
  : phrasesOf(scope).filter((p) => isSetOff(part, p.text))));

/** @type {(control: Element, parts: string[], rivals: Element[], exact?: boolean) => boolean} */
export function inRow(control, parts, rivals, exact) {
  for (const place of scopesOf(control)) {
    const hits = parts.map((part) => (exact ? saying : mentioning)(place.scope, part).filter((p) => !isOwn(control, p)));
    if (hits.some((list) => !list.length)) continue;
    // A row with a heading goes by it, whatever else it mentions or links to.
    if (headingsIn(place.scope).some((p) => !isOwn(control, p) && holds(place.scope, closest(p.el, isHeading) ?? p.el))
      && !isPageLevel(place.scope)) {
      hits[0] = hits[0].filter((p) => p.kind === HEADING || (!exact && !closest(p.el, isControl)));
    }
    return hits.every((list) => list.some((p) => names(p, control, place, rivals, exact)));
  }
  return false;
}

// sectionsOf are the headings, names and landmark roles around el, innermost
// first. A loose one is a landmark's role, or a heading of the whole page above
// el's own row.
/** @type {(el: Element) => Section[]} */
export function sectionsOf(el) {
  /** @type {Section[]} */
  const found = isFrame(el) && nameOf(el) ? [{ name: nameOf(el) }] : [];
  let inOwnRow = false;
  let level = Infinity;
  for (const branch of lineage(el)) {
    const scope = parentOf(branch);
    if (!scope) break;
    inOwnRow ||= branch !== el && closes(el, branch);
    const heading = headingsBefore(scope).get(branch);
    if (heading && levelOf(heading) < level) {
      level = levelOf(heading);
      found.push({ name: textOf(heading), loose: inOwnRow && isPageLevel(scope) });
    }
    if (is(scope, '[aria-label], [aria-labelledby], fieldset, table') && nameOf(scope)) found.push({ name: nameOf(scope) });
    if (landmarkRoles.has(roleOf(scope))) found.push({ name: roleOf(scope), loose: true });
  }
  return found;
}

// headingsBefore gives, for each child of scope, the last heading among the children before it.
/** @type {(scope: Element) => Map<Element, Element | undefined>} */
const headingsBefore = memo((scope) => {
  const before = new Map();
  const children = childrenOf(scope).filter(isElement);
  let last;
  for (const child of children) {
    before.set(child, last);
    if (isHeading(child)) last = child;
    else if (child !== children.at(-1) && !isItem(child)) last = wrappedHeading(child) ?? last;
  }
  return before;
});

/** @type {(el: Element) => Element | undefined} */
function wrappedHeading(el) {
  const wraps = is(el, 'header, hgroup') ? !isAside(el) : phrasesOf(el).every((p) => p.kind === HEADING);
  return wraps ? descendants(el).find(isHeading) : undefined;
}

export const ROW = 0, SECTION = 1, OUTSIDE = -1;

// placeOf says how well control fits a target's Within.
/** @type {(control: Element, t: TargetWith<'within'>, rivals: Element[]) => typeof ROW | typeof SECTION | typeof OUTSIDE} */
export function placeOf(control, { within, column, exact, name, label, text }, rivals) {
  const parts = within.split(JOINT);
  if (column) return inColumns(control, parts, column.split(JOINT), rivals, !(exact || name || label || text)) ? ROW : OUTSIDE;
  if (inRow(control, [within], rivals, exact) || (parts.length > 1 && inRow(control, parts, rivals, exact))) return ROW;
  return !exact && sectionsOf(control).some((s) => !s.loose && s.name === within) ? SECTION : OUTSIDE;
}

/** @type {(p: Phrase) => number} */
export const weightOf = ({ el }) => parseFloat(styleOf(el).fontSize) + (Number(styleOf(el).fontWeight) > 500 ? 1 : 0) + (closest(el, isControl) ? 1 : 0);

// byProminence puts first the phrase by which a person would call a row.
/** @type {(p: Phrase, q: Phrase) => number} */
export function byProminence(p, q) {
  /** @type {(p: Phrase) => number} */
  const rank = ({ kind, text }) => (kind !== HEADING && (isVolatile(text) || STATUS.test(text)) ? CONTROL + 1 : kind);
  return rank(p) - rank(q) || weightOf(q) - weightOf(p);
}

export const LONGEST_NAME = 200;

// titlesOf are the texts that name control's row, the best first, and then the
// row's other texts.
/** @type {(control: Element, rivals: Element[]) => string[]} */
export function titlesOf(control, rivals) {
  const scopes = scopesOf(control);
  const own = scopes.findLastIndex(({ scope }) => !holdsRival(scope, control, rivals));
  const { scope } = scopes[own >= 0 && around(control, scopes[own].scope).length ? own : own + 1] ?? {};
  if (!scope) return [];
  const all = phrasesOf(scope), at = firstPhrases(scope).get(control) ?? all.findLastIndex((q) => precedes(q.el, control));
  const near = all.length > 400 ? [...all.slice(Math.max(0, at - 20), at + 20), ...headingsIn(scope).slice(0, 1)] : all;
  const texts = [...new Set(near.filter((p) => !isOwn(control, p)).sort(byProminence).map((p) => p.text))]
    .filter((text) => text.length <= LONGEST_NAME);
  const title = texts.slice(0, 200).find((text) => inRow(control, [text], rivals, true));
  return title ? [title, ...texts.filter((text) => text !== title).slice(0, 8)] : [];
}

// standsInRow reports whether a control would mean something else in the next
// row, even if there is none today.
/** @type {(control: Element) => boolean} */
export function standsInRow(control) {
  const { scope } = scopesOf(control).at(-1) ?? {};
  if (!scope || isPageLevel(scope) || landmarkRoles.has(roleOf(scope))) return false;
  const [title] = [...phrasesOf(scope)].sort(byProminence);
  if (!title || isOwn(control, title) || nameOf(control).includes(title.text) || isVolatile(title.text)) return false;
  if (descendants(title.el).some((el) => is(el, 'time, relative-time'))) return false;
  if (isItem(scope)) return true;
  const heading = closest(title.el, isHeading);
  /** @type {(el: Element) => unknown} */
  const twin = (el) => el !== scope && attr(el, 'class') && attr(el, 'class') === attr(scope, 'class');
  return !isField(control) && ((heading && levelOf(heading) > 2) || [.../** @type {ParentNode} */ (scope.parentNode).children].some(twin));
}
