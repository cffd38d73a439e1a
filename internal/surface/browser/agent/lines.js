// The page's text, a box to a line, with how each line is marked up.

import { isControl, isNativeField } from './aria.js';
import { comesWithHover } from './controls.js';
import { attr, childrenOf, closest, descendants, is, isInline, isText, lineage, styleOf, tidy } from './dom.js';
import { memo } from './memo.js';
import { selectorHint, zoneOf } from './places.js';
import { isHeading, isPageLevel, isWordy, levelOf } from './rows.js';
import { isSeen } from './seen.js';
import { columnAt, columnsOf, listedAt, pageLists } from './tables.js';
import { isTicking } from './watch.js';

export const ALARMING = /error|(^|[\s_-])(err|danger|invalid|fail(ed|ure)?|negative|bad|problem)($|[\s_-])/i;
const PLEASED = /success|(^|[\s_-])(ok|good|positive)($|[\s_-])/i;
const FLASHING = /flash|alert|notice|toast|snack|notification|(^|[\s_-])(message|msg|status)s?($|\s)/i;
const MOST_LINES = 4000;

// toneOf says how a message is marked, if el is the box of one.
/** @type {(el: Element) => {bad: boolean, good: boolean} | undefined} */
export const toneOf = memo((el) => {
  const marks = `${attr(el, 'class').replace(/\S*:\S*/g, '')} ${attr(el, 'id')}`, live = is(el, '[role=alert], [role=status], output');
  if (!live && !ALARMING.test(marks) && !PLEASED.test(marks) && !FLASHING.test(marks)) return undefined;
  if (isPageLevel(el) || el.textContent.length > 600 || closest(el, isControl) || el.querySelector('input, select, textarea') || listedAt(el) && !live && !ALARMING.test(marks)) return undefined;
  const bad = ALARMING.test(marks), good = PLEASED.test(marks); // with both, one is only the name of the box for all messages
  return { bad: bad && !good, good: good && !bad };
});

/** @type {(el: Element) => boolean} */
function isRed(el) {
  const [red, green, blue] = styleOf(el).color.match(/^rgba?\((\d+), (\d+), (\d+)/)?.slice(1).map(Number) ?? [];
  return red > 130 && green < red / 2.5 && blue < red / 2.5 && !closest(el, isControl);
}

/** @type {(el: Element) => boolean} */
const isQuotation = (el) => is(el, 'code, pre, kbd, samp, var, tt, blockquote, q, em, i, dfn, abbr') || !!el.isContentEditable
  || (/mono|courier/i.test(styleOf(el).fontFamily) && styleOf(el).fontFamily !== styleOf(document.body).fontFamily);

/** @type {(box: Element, text: string, quoted: string[]) => object} */
function lineFacts(box, text, quoted) {
  const at = listedAt(box), heading = closest(box, isHeading);
  const tones = lineage(box).slice(0, 5).map(toneOf).filter((tone) => !!tone);
  const column = at?.row && columnsOf(pageLists()[at.list - 1])[columnAt(box) - 1]?.name;
  return {
    text, quoted, where: column ? `the column "${column}"` : selectorHint(box), zone: tones.length ? 'message' : zoneOf(box),
    heading: heading ? levelOf(heading) : 0, list: at?.row && !tones.some(({ bad }) => bad) ? at.list : 0,
    bad: tones.some(({ bad }) => bad) || (isRed(box) && !heading && isWordy(text)), good: tones.some(({ good }) => good),
    ticking: descendants(box).slice(0, 6).some(isTicking),
  };
}

/** @type {() => object[]} */
export function pageLines() {
  /** @type {object[]} */
  const lines = [];
  /** @type {(box: Element, inQuote: boolean) => void} */
  const readBox = (box, inQuote) => {
    let text = '', quoted = /** @type {string[]} */ ([]);
    const endLine = () => {
      if (text.trim() && lines.length < MOST_LINES) lines.push(lineFacts(box, tidy(text), quoted));
      [text, quoted] = ['', []];
    };
    /** @type {(el: Element, isQuoted: boolean) => void} */
    const readRun = (el, isQuoted) => {
      for (const node of childrenOf(el)) {
        if (isText(node)) {
          if (node.data.trim() && !isSeen(el)) continue;
          text += node.data;
          if (node.data.trim() && (isQuoted || isQuotation(el))) quoted.push(tidy(node.data));
        } else if (comesWithHover(node)) {
          continue;
        } else if (isInline(node) && !toneOf(node) && !is(node, 'a[href]:not(p a)')) {
          readRun(node, isQuoted || is(el, 'code, pre, blockquote, q'));
        } else if (!isNativeField(node) && lines.length < MOST_LINES) {
          endLine();
          readBox(node, isQuoted || is(el, 'code, pre, blockquote') || !!el.isContentEditable);
        }
      }
    };
    readRun(box, inQuote);
    endLine();
  };
  if (document.body) readBox(document.body, false);
  return lines;
}
