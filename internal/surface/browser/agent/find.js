// From a target to the elements that it names, and the nearest if there are none.

import { content, isBackground, isControl, isField, isNamed, labelsOf, nameOf, roleOf } from './aria.js';
import {
  attr, childrenOf, closest, elements, faceOf, fold, holds, is, isElement, isFrame, isInline, isLabel, isPainted, isShown, isText,
  parentOf, queryAll, readsAs, styleOf, textOf, tidy, transformed,
} from './dom.js';
import { editorFaceOf, editorOf, replacedBy, typedForCopy } from './editors.js';
import { selectorsOf } from './identify.js';
import { memo } from './memo.js';
import { render } from './read.js';
import {
  isSetOff, LONGEST_NAME, MOST_ALIKE, OUTSIDE, phrasesOf, placeOf, ROW, sectionsOf, standsInRow, titlesOf, TooLarge,
} from './rows.js';
import { isForReaders, isInReach, isSeen, isTransparent } from './seen.js';
import { asShown } from './times.js';

// A styled checkbox or file input is often hidden behind its label.
/** @type {() => Set<Element>} */
const proxiedFields = memo(() => new Set(elements().filter(isLabel)
  .filter((el) => is(el.control, '[type=checkbox], [type=radio], [type=file]') && isShown(el)).map((label) => label.control)));
/** @type {(el: Element) => boolean} */
export const isPresent = (el) => isShown(el) || proxiedFields().has(el) || !!editorFaceOf(el);
/** @type {() => Element[]} */
export const everything = memo(() => [...new Set([...elements(), ...proxiedFields()])]);

const NO_FIT = -1;

// captionsOf are the texts that label a field to the eye, though they may not be
// its whole name: each of several labels, and those of a custom element around it.
/** @type {(el: Element) => string[]} */
export function captionsOf(el) {
  const own = [...labelsOf(replacedBy(el) ?? el), ...el.ariaLabelledByElements ?? []].filter((label) => !holds(el, label))
    .flatMap((label) => [textOf(label), transformed(textOf(label), label)]);
  const { host } = /** @type {Partial<ShadowRoot>} */ (el.getRootNode());
  return (host && !isField(host) && !own.length ? [nameOf(host), ...captionsOf(host)] : own).filter(Boolean);
}

/** @type {(el: Element, label: string) => number} */
function labelFit(el, label) {
  if (!isField(el)) return NO_FIT;
  /** @type {(text: string) => string} */
  const unmarked = (text) => fold(text).replace(/^\*\s*|[\s:*]+$/g, '');
  if (isNamed(el, label)) return nameOf(el) === tidy(attr(el, 'placeholder')) && !labelsOf(el).length ? 2 : 0;
  if ([nameOf(el), ...labelsOf(el).map(textOf)].some((text) => unmarked(text) === unmarked(label))) return 1;
  if (readsAs(attr(el, 'placeholder'), label)) return 2;
  return captionsOf(el).some((text) => unmarked(text) === unmarked(label)) ? 3 : NO_FIT;
}

/** @type {(el: Element) => string} */
const displayedText = memo((el) => transformed(faceOf(el), el) + childrenOf(el).map((node) => {
  if (isText(node)) return isPainted(el) ? transformed(node.data, el) : '';
  return isInline(node) ? displayedText(node) : ` ${displayedText(node)} `;
}).join(''));
/** @type {(el: Element) => string} */
const foldedText = memo((el) => fold(textOf(el)));
/** @type {(el: Element) => string[]} */
const textForms = memo((el) => [foldedText(el), fold(displayedText(el))]);

/** @type {(el: Element, t: TargetWith<'text'>) => number} */
export function textFit(el, t) {
  const text = fold(t.text);
  /** @type {(e: Element) => string[]} */
  const forms = (e) => (t.exact ? [foldedText(e)] : textForms(e));
  /** @type {(e: Element) => boolean} */
  const contains = (e) => forms(e).some((form) => form.includes(text));
  if (!contains(el) || childrenOf(el).some((child) => isElement(child) && contains(child))) return NO_FIT;
  if (forms(el).includes(text) || phrasesOf(el).some((p) => p.el === el && readsAs(p.text, text))) return 0;
  return t.anywhere || (!t.exact && isSetOff(text, foldedText(el))) ? 1 : NO_FIT;
}

// fitOf says how well el fits what a target says of the control itself. Less is better.
/** @type {(el: Element, t: Target) => number} */
function fitOf(el, t) {
  t = asShown(el, t);
  if (t.role && roleOf(el) !== t.role) return NO_FIT;
  if (t.css && !is(el, t.css)) return NO_FIT;
  if (t.name && !((t.role || isControl(el)) && isNamed(el, t.name))) return NO_FIT;
  if (t.exact && t.role && !t.name && nameOf(el)) return NO_FIT;
  const label = t.label ? labelFit(el, t.label) : 0;
  const text = t.text ? (t.role || t.css ? Number(textForms(el).includes(fold(t.text))) - 1 : textFit(el, /** @type {TargetWith<'text'>} */ (t))) : 0;
  return label === NO_FIT || text === NO_FIT ? NO_FIT : label + text;
}

/** @type {(el: Element) => boolean} */
export const isDormant = (el) => isBackground(el)
  || (isTransparent(is(el, '[type=range]') ? parentOf(el) : el) && styleOf(el).pointerEvents === 'none' && !editorFaceOf(el)) || !(isInReach(el) || isSeen(el));

// isMute is true of a tab stop of which a screen reader has nothing to say.
/** @type {(el: Element) => boolean} */
export const isMute = (el) => /** @type {HTMLElement} */ (el).tabIndex >= 0 && !isFrame(el) && !roleOf(el) && !nameOf(el)
  && !tidy(content(el, { start: el, generated: true, seen: new Set() }));

// objectionTo says why el, which fits t, will not do, or is ''. A control that
// is not seen may yet come into view when it is hovered or given the focus, so
// only a wait for it is refused here.
/** @type {(el: Element, t: Target) => string} */
function objectionTo(el, t) {
  if (t.spoken && isMute(el)) return 'has no name and no role, so a screen reader says nothing of it';
  if (!t.anywhere) return '';
  const isPerceived = () => isSeen(el) || (t.spoken && isForReaders(el));
  const isRead = () => {
    const { text, written } = render(el, { spoken: t.spoken });
    return [text, written].some((form) => fold(form).includes(fold(t.text ?? '')));
  };
  if (t.text && !(t.role && isField(el)) ? isRead() : isPerceived()) return '';
  if (isTransparent(el)) return 'is on the page, but is transparent';
  if (!isInReach(el)) return 'is on the page, but is clipped away or lies where scrolling does not reach';
  return editorOf(el) || closest(el, (a) => typedForCopy.has(a)) ? 'was only typed into an editor' : 'is on the page, but nobody can see it';
}

// fitting are the elements that fit what t says of the control itself, wherever they stand.
/** @type {(t: Target) => Element[]} */
export const fitting = (t) => everything().filter((el) => fitOf(el, t) !== NO_FIT && isPresent(el) && !(t.spoken && isBackground(el)) && !objectionTo(el, t));

// matching returns what fits t, each with a rank. Only the best rank counts.
/** @type {(t: Target) => {el: Element, rank: number}[]} */
export function matching(t) {
  const pool = fitting(t);
  if (t.within && pool.length > MOST_ALIKE) {
    throw new TooLarge(`the page has ${pool.length} controls of that name, and a row can be named among at most ${MOST_ALIKE}; filter or page the list`);
  }
  return pool.flatMap((el) => {
    const place = t.within ? placeOf(el, /** @type {TargetWith<'within'>} */ (t), pool) : ROW;
    if (place === OUTSIDE || (t.section && !sectionsOf(el).some((s) => s.name === t.section))) return [];
    return [{ el, rank: (isDormant(el) ? 100 : 0) + 10 * place + fitOf(el, t) }];
  });
}

/** @type {(t: Target) => Target} */
export function normalized(t) {
  /** @type {Target} */
  const tidied = Object.fromEntries(Object.entries(t).map(([k, v]) => [k, typeof v === 'string' && k !== 'css' ? tidy(v) : v]));
  return { ...tidied, role: tidied.role?.toLowerCase().replace(/^image$/, 'img') };
}

// inside is t as it applies within a frame, whose place on this page may
// already answer for t's row or section.
/** @type {(frame: Element, t: Target) => Target} */
export function inside(frame, t) {
  const rivals = queryAll('iframe, frame').filter((other) => other !== frame);
  return {
    ...t,
    within: t.within && placeOf(frame, /** @type {TargetWith<'within'>} */ (t), rivals) === OUTSIDE ? t.within : '',
    section: sectionsOf(frame).some((s) => s.name === t.section) ? '' : t.section,
  };
}

// similarity is the share of letter pairs that two texts have in common.
/** @type {(a?: string, b?: string) => number} */
export function similarity(a = '', b = '') {
  /** @type {(text: string) => Set<string>} */
  const pairs = (text) => new Set([...` ${text.toLowerCase()}`].map((c, i, all) => c + (all[i + 1] ?? ' ')));
  const [x, y] = [pairs(a), pairs(b)];
  return a && b ? (2 * x.intersection(y).size) / (x.size + y.size) : 0;
}

// Text is never shortened here, since half a secret would escape redaction.
/** @type {(text: string) => string} */
export const whole = (text) => (text.length <= LONGEST_NAME ? text : '');

// describe returns a target by which a message can speak of el.
/** @type {(el: Element) => Target} */
export function describe(el) {
  /** @type {Target} */
  let t = { css: selectorsOf(el)[0] };
  if (roleOf(el) && (isControl(el) || nameOf(el))) t = { role: roleOf(el), name: whole(nameOf(el)) };
  else if (whole(textOf(el))) t = { text: textOf(el) };
  const rivals = t.css ? [] : everything().filter((other) => other !== el && fitOf(other, t) === 0 && isPresent(other));
  if (!rivals.length && !standsInRow(el)) return t;
  const [within] = titlesOf(el, rivals);
  return within ? { ...t, within } : { ...t, section: whole(sectionsOf(el)[0]?.name ?? '') };
}

const MOST_NEAR = 5;

/** @type {(t: Target) => {target: Target, score: number}[]} */
export function nearest(t) {
  const wanted = t.name || t.label || t.text;
  const pool = t.text && !t.role ? [...new Set(phrasesOf(document.documentElement).map((p) => p.el))]
    : everything().filter((el) => isControl(el) || (t.role && roleOf(el) === t.role));
  const scored = pool.filter((el) => isPresent(el) && !(t.spoken && isBackground(el))).map((el) => ({
    el,
    score: 2 * similarity(wanted, nameOf(el) || textOf(el)) + (roleOf(el) === t.role || (t.label && isField(el)) ? 0.5 : 0),
  }));
  /** @type {<T extends {score: number}>(list: T[], n: number) => T[]} */
  const best = (list, n) => list.sort((a, b) => b.score - a.score).slice(0, n);
  return best(best(scored, 6 * MOST_NEAR).map(({ el, score }) => {
    const target = describe(el);
    return { target, score: score + similarity(t.within, target.within) / 2 };
  }), MOST_NEAR);
}

// absenceOf says why nothing fits t, if there is something that nearly does.
/** @type {(t: Target) => string} */
export function absenceOf(t) {
  if (t.within) return '';
  const loosely = { ...t, anywhere: true };
  const objections = everything().filter((el) => fitOf(el, loosely) !== NO_FIT && isPresent(el)).map((el) => objectionTo(el, loosely));
  if (objections.length && objections.every(Boolean)) return objections[0];
  if (t.text && objections.length) return 'is only part of a longer text';
  const wanted = t.name || t.label;
  return queryAll(t.css || 'a, button, input, select, textarea, [role]').some((el) => !isPresent(el) && (!t.role || roleOf(el) === t.role)
    && (wanted ? readsAs(nameOf(el), wanted) || readsAs(el.textContent, wanted) : t.css)) ? 'is not on the page, or is hidden' : '';
}

/** @type {(css: string) => boolean} */
export function isSelector(css) {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch {
    return false;
  }
}
