// Times that pass: "2 minutes ago" and a clock's reading. A recorded name has
// ANY_TIME in their place.

import { nameOf, roleOf } from './aria.js';
import { attr, descendants, is, textOf, tidy } from './dom.js';
import { whole } from './find.js';
import { memo } from './memo.js';
import { toggleRoles } from './roles.js';
import { isWordy } from './rows.js';
import { isTicking } from './watch.js';

const ANY_TIME = '{time}';

const SPAN = '(?:(?:about|over|almost|less than) )?(?:\\d+ ?|(?:an?|a few|several) )'
  + '(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|wks?|months?|mos?|years?|yrs?|[smhdwy])\\.?';
const CLOCK = '(?<![\\d:.])\\d\\d?:[0-5]\\d(?::\\d\\d(?:\\.\\d+)?)?(?![\\d:])(?: ?[ap]\\.?m\\b\\.?)?';
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\.?';
const DATE = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:\\d{4}-\\d\\d-\\d\\d|\\d\\d?[./]\\d\\d?[./]\\d{2,4}'
  + `|(?:${MONTH} \\d\\d?(?:st|nd|rd|th)?|\\d\\d?(?:st|nd|rd|th)?\\.? ${MONTH})(?:,? \\d{4})?)`;

/** @type {(text: string) => string} */
const asPattern = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

// localTimes are the ways in which a language says that something was a while ago.
/** @type {(language: string, numeric: 'always' | 'auto') => string[]} */
function localTimes(language, numeric) {
  if (!language || /^en\b/i.test(language)) return [];
  try {
    const format = new Intl.RelativeTimeFormat(language, { numeric });
    const units = /** @type {const} */ (['second', 'minute', 'hour', 'day', 'week', 'month', 'year']);
    const said = units.flatMap((unit) => [1, 2, 5, 21].map((n) => asPattern(tidy(format.format(-n, unit))).replace(/\p{N}+/u, '\\p{N}+')));
    return [...new Set(said)].sort((a, b) => b.length - a.length);
  } catch {
    return []; // the page's lang is no language
  }
}

/** @type {Map<string, {ago: RegExp, any: string, whole: RegExp}>} */
const timeWords = new Map();

// timePatterns gives what is surely a time gone by, and whatever may be a time.
/** @type {() => {ago: RegExp, any: string, whole: RegExp}} */
export const timePatterns = memo(() => {
  const language = document.documentElement ? attr(document.documentElement, 'lang') : '';
  let known = timeWords.get(language);
  if (!known) {
    const ago = [`\\b(?:${SPAN},? )+ago\\b`, '\\b(?:just now|(?:a )?moments? ago|seconds ago)\\b', ...localTimes(language, 'always')];
    const day = [DATE, `(?:in )?${SPAN}`, 'now|today|yesterday|tomorrow|(?:last|this|next) (?:week|month|year)', ...localTimes(language, 'auto')];
    const zoned = `${CLOCK}(?:z| ?(?:utc|gmt|[ecmp][sd]t|ces?t)|[+-]\\d\\d:?\\d\\d)?`;
    const any = `(?:${ago.join('|')}|(?:${day.join('|')})(?:(?:t|,? (?:at )?)${zoned})?|${zoned})`;
    known = { ago: new RegExp(ago.join('|'), 'giu'), any, whole: new RegExp(`^${any}$`, 'iu') };
    timeWords.set(language, known);
  }
  return known;
});

/** @type {(el: Element) => boolean} */
export const isTimeElement = (el) => is(el, 'time, relative-time, time-ago');
/** @type {(text: string) => boolean} */
export const isTime = (text) => timePatterns().whole.test(text);

// timeless is el's name or text with ANY_TIME for each time that will pass. A
// time that someone chooses, as in "Book 09:15", does not pass.
/** @type {(text: string, el: Element) => string} */
export function timeless(text, el) {
  let steady = text.replace(timePatterns().ago, ANY_TIME);
  if (toggleRoles.has(roleOf(el)) || ['option', 'tab', 'gridcell'].includes(roleOf(el))
    || /\b(book|reserve|select|choose|pick|schedule|join|depart|slot)/i.test(text)) return steady;
  for (const inner of descendants(el)) {
    if (inner !== el && textOf(inner) && (isTimeElement(inner) || isTime(textOf(inner)))) steady = steady.replace(textOf(inner), ANY_TIME);
  }
  steady = steady.replace(new RegExp(CLOCK, 'giu'), ANY_TIME);
  const saysMore = isWordy(steady.replaceAll(ANY_TIME, ''));
  return saysMore || isTicking(el) || /:\d\d:\d\d/.test(text) ? steady : text.replace(timePatterns().ago, ANY_TIME);
}

// ANY_WORD stands in a recorded name for a word that the file must not hold.
const ANY_WORD = '{word}';
const WILDCARDS = /(\{time\}|\{word\})/;

/** @type {(recorded: string) => RegExp} */
const patternOf = memo((recorded) => {
  /** @type {(part: string) => string} */
  const source = (part) => (part === ANY_TIME ? timePatterns().any : part === ANY_WORD ? '\\S+' : asPattern(part));
  return new RegExp(`^${recorded.split(WILDCARDS).map(source).join('')}$`, 'iu');
});

/** @type {(t: Target) => ('name' | 'label' | 'text')[]} */
const wildFields = memo((t) => /** @type {const} */ (['name', 'label', 'text']).filter((field) => WILDCARDS.test(t[field] ?? '')));

// asShown is t with what el shows in place of each wildcard, if the rest fits.
/** @type {(el: Element, t: Target) => Target} */
export function asShown(el, t) {
  for (const field of wildFields(t)) {
    if (t.role && roleOf(el) !== t.role) break;
    const recorded = t[field] ?? '', shown = whole(field === 'text' ? textOf(el) : nameOf(el));
    if (shown.startsWith(recorded.split(WILDCARDS)[0]) && (patternOf(recorded).test(shown) || timeless(shown, el) === recorded)) {
      return { ...t, [field]: shown || recorded };
    }
  }
  return t;
}
