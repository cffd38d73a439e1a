// What is wrong with a page as it stands: debris, content that is cut off,
// controls without names and images that did not load.

import { facesOf } from './aim.js';
import { isBackground, isControl, isNativeField, nameOf, roleOf } from './aria.js';
import { cellsOf, headersOf, isCell, isTableRow, tableOf } from './columns.js';
import { offered } from './controls.js';
import {
  attr, childrenOf, closest, descendants, displayOf, elements, hasArea, hold, holds, is, isInline, isShown, isText, lineage,
  parentOf, queryAll, styleOf, textOf, tidy,
} from './dom.js';
import { everything, isPresent } from './find.js';
import { isPageLevel } from './rows.js';
import { isTransparent } from './seen.js';

export const flaws = (() => {
  const TRAIL = '[\\u0080-\\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]';
  const DEBRIS = new RegExp([
    '(?:undefined)+(?![a-z])', 'NaN', '\\bnull\\b', 'Invalid Date', '\\[object [A-Z]\\w+\\]', '<nil>', '<no value>', '%!\\w?\\([^)]{0,40}\\)?', 'ZgotmplZ',
    '(?<=\\p{Sc})Infinity', 'Infinity(?= ?%)', '\\{[a-z_][\\w.]*\\}', '\\{%[^%]*%\\}', '&(?:amp|quot|nbsp|lt|#\\d+|#x[\\da-f]+);',
    '\\{\\{-?\\s*[.$]?[A-Za-z_][\\w.]*\\s*(?:\\|[^{}]*)?\\}\\}', '\\$\\{[A-Za-z_][\\w.]*\\}', '<%=[^%]*%>', '%\\([a-z_]+\\)[sd]', '\\ufffd',
    // A zero time, a pointer and an object, as Go, Python and Ruby print them.
    '\\b0001-01-01\\b', '\\bJan(?:uary)? 0?1, 0001\\b', '\\b0xc000[\\da-f]{6}\\b', '<[\\w.]+ object at 0x[\\da-f]+>', '#<[A-Z][\\w:]*:0x[\\da-f]+>',
    // UTF-8 that was read as Windows-1252.
    'Ã[\\u00a1-\\u00ba\\u00bc-\\u00bfŸœ‰]', 'Â[\\u00a0-\\u00ba]', `â[€‚†œ]${TRAIL}`, 'ðŸ', `(?:[ÐÑ]${TRAIL}){2,}`, `(?:[ã-é]${TRAIL}{2}){2,}`,
  ].join('|'), 'gu');

  /** @type {(el: Element) => boolean} */
  const isSample = (el) => !!closest(el, (a) => is(a, 'code, pre, kbd, samp, var, tt, blockquote, q') || a.isContentEditable)
    || (/mono|courier/i.test(styleOf(el).fontFamily) && styleOf(el).fontFamily !== styleOf(document.body).fontFamily);
  /** @type {(el: Element) => boolean} */
  const isSeen = (el) => isShown(el) && !isTransparent(el) && !offered.isAway(el);

  /** @type {(text: string, values: string[]) => Debris[]} */
  function debris(text, values) {
    /** @type {Debris[]} */
    const found = [];
    if (`${text}\n${values.join('\n')}`.search(DEBRIS) < 0) return found;
    /** @type {(el: Element, own: string, line: string) => void} */
    const look = (el, own, line) => {
      for (const [token] of own.matchAll(DEBRIS)) {
        if (found.length >= 50 || !isSeen(el) || isSample(el)) return;
        const stressed = is(el, 'em, i, mark, dfn, abbr, dt, th');
        const cell = closest(el, isCell), row = cell && closest(cell, isTableRow), column = row && headersOf(tableOf(row))[cellsOf(row).indexOf(cell)];
        found.push({ token, line, where: column ? `the column "${column}"` : offered.hint(el), place: offered.structureOf(el), alone: tidy(own) === token && !stressed, term: stressed && tidy(own) === token });
      }
    };
    for (const el of elements()) {
      if (is(el, 'input') && offered.isTextField(el) && el.type !== 'password' && /^(undefined|NaN|<nil>|<no value>|\[object \w+\])$/.test(el.value)) look(el, el.value, el.value);
      for (const node of childrenOf(el)) {
        if (isText(node) && node.data.search(DEBRIS) >= 0) look(el, node.data, textOf(closest(el, (a) => !isInline(a)) ?? el));
      }
    }
    return found;
  }

  // inReadingOrder mirrors a box on a page that is read from the right, so that "right" is where lines end.
  /** @type {(box: DOMRect) => DOMRect} */
  const inReadingOrder = (box) => (styleOf(document.body).direction === 'rtl'
    ? new DOMRect(document.documentElement.clientWidth - box.right, box.top, box.width, box.height) : box);
  /** @type {(el: Element) => DOMRect} */
  const readingBoxOf = (el) => inReadingOrder(el.getBoundingClientRect());

  // extentOf is the box of a control, or of an element's own text.
  /** @type {(el: Element) => DOMRect | undefined} */
  function extentOf(el) {
    if (isControl(el) || is(el, 'img')) return readingBoxOf(el);
    const range = document.createRange();
    return childrenOf(el).filter((node) => isText(node) && node.data.trim()).map((node) => {
      range.selectNode(node);
      return inReadingOrder(range.getBoundingClientRect());
    }).sort((a, b) => b.right - a.right)[0];
  }

  /** @type {(el: Element) => boolean} */
  const slides = (el) => styleOf(el).transform !== 'none' || styleOf(el).translate !== 'none' || styleOf(el).animationName !== 'none'
    || /carousel|slide|swip|marquee|ticker|scroll|track|tabs/i.test(attr(el, 'class') + attr(el, 'id') + attr(el, 'aria-roledescription'));
  /** @type {(el: Element) => boolean} */
  const elides = (el) => styleOf(el).textOverflow === 'ellipsis' || styleOf(el).webkitLineClamp !== 'none' || styleOf(el).maskImage !== 'none' || el.hasAttribute('title');
  /** @type {(el: Element) => string} */
  const callContent = (el) => (isControl(el) ? offered.call(el) : `the content of ${offered.hint(closest(el, (a) => is(a, 'table, pre')) ?? el)}`);

  /** @type {() => Flaw[]} */
  function cutOff() {
    const SLACK = 8, root = document.documentElement, width = root.clientWidth;
    if (!document.body || document.contentType !== 'text/html') return [];
    /** @type {Map<Element, Flaw>} */
    const found = new Map();
    // The body's overflow belongs to the window unless the root has one of its own.
    /** @type {Element[]} */
    const outer = styleOf(root).overflowX === 'visible' ? [root, document.body] : [root];
    const locked = outer.some((el) => ['hidden', 'clip'].includes(styleOf(el).overflowX));
    const wide = Math.max(root.scrollWidth, document.body.scrollWidth) > width + SLACK;
    const boxes = elements().filter((el) => !outer.includes(el) && ['hidden', 'clip'].includes(styleOf(el).overflowX)
      && el.clientWidth > 30 && el.clientHeight > 8 && el.scrollWidth > el.clientWidth + SLACK && !isNativeField(el));
    for (const el of wide ? elements() : boxes.flatMap(descendants)) {
      const box = extentOf(el);
      if (!box || !hasArea(box)) continue;
      const clipper = closest(isControl(el) ? parentOf(el) ?? el : el, (a) => !outer.includes(a) && styleOf(a).overflowX !== 'visible' && displayOf(a) !== 'inline');
      const edge = clipper ? readingBoxOf(clipper).right : width - Math.abs(scrollX);
      if (box.right <= edge + SLACK || (clipper && !boxes.includes(clipper)) || !isSeen(el) || isBackground(el)) continue;
      const between = lineage(el).filter((a) => !outer.includes(a) && (!clipper || holds(clipper, a)));
      const floating = between.filter((a) => a !== clipper).map((a) => styleOf(a).position);
      if (floating.includes('fixed') || (floating.includes('absolute') && (clipper || locked || box.left >= edge))) continue;
      const what = callContent(el), key = offered.structureOf(clipper ?? closest(el, (a) => is(a, 'table, ul, ol')) ?? el);
      if (!clipper && !locked) {
        if (!found.has(root)) found.set(root, { key, text: `the page needs sideways scrolling on a screen ${width} px wide: ${what} runs past its edge` });
      } else if (!between.some((a) => slides(a) || elides(a)) && !is(el, 'img') && !isPaged(between, clipper) && (!isControl(el) || box.right - edge > box.width / 2)) {
        const known = found.get(clipper ?? root);
        if (!known || (isControl(el) && !known.control)) {
          found.set(clipper ?? root, { key, control: isControl(el) ? what : '', text: `${what} is cut off on a screen ${width} px wide, and no scrolling reaches it` });
        }
      }
    }
    return [...found.values(), ...outOfReach(found.has(root))];
  }

  // isPaged is true of a pane that waits beside another of the same width.
  /** @type {(between: Element[], clipper?: Element) => boolean} */
  const isPaged = (between, clipper) => !!clipper && between.some((a) => a !== clipper && (a.previousElementSibling ?? a.nextElementSibling)
    && !is(a, 'tr, thead, tbody') && Math.abs(readingBoxOf(a).width - clipper.clientWidth) < 2 && readingBoxOf(a).left >= readingBoxOf(clipper).right - 2);

  /** @type {(el: Element) => boolean} */
  const isFixed = (el) => styleOf(el).position === 'fixed';
  /** @type {(el: Element) => boolean} */
  const canScroll = (el) => !isPageLevel(el) && ['auto', 'scroll'].includes(styleOf(el).overflowY) && (el.scrollHeight > el.clientHeight || el.scrollWidth > el.clientWidth);
  /** @type {(el: Element) => boolean} */
  const locksHeight = (el) => ['hidden', 'clip'].includes(styleOf(el).overflowY);
  /** @type {(top: Element) => Element[]} */
  const controlsIn = (top) => descendants(top).filter((el) => isControl(el) && isSeen(el) && !isBackground(el));
  // isHeldBy is true if nothing between el and an ancestor could move it.
  /** @type {(el: Element, top: Element) => boolean} */
  const isHeldBy = (el, top) => !lineage(el).slice(1, lineage(el).indexOf(top) + 1)
    .some((a) => canScroll(a) || a.getAnimations().length || (a !== top && (slides(a) || isFixed(a) || (locksHeight(a) && a.scrollHeight > a.clientHeight))));

  const UNFOLDS = /more|less|expand|show|read|see all|view all|toggle|[▾▼⌄…]/i;
  const DISMISSES = /accept|agree|allow|reject|decline|dismiss|close|got it|undo|hide|^ok|^[×✕✖x]$/i;

  // outOfReach finds controls that no scrolling brings into view. On a phone, a page that is too wide stretches its panels.
  /** @type {(tooWide: boolean) => Flaw[]} */
  function outOfReach(tooWide) {
    const root = document.documentElement, { clientWidth: width } = root, height = innerHeight;
    const layers = elements().filter((el) => isFixed(el) && isSeen(el) && !isBackground(el));
    /** @type {Flaw[]} */
    const found = [];
    /** @type {(top: Element, lost: (box: DOMRect) => boolean, why: string) => void} */
    const look = (top, lost, why) => {
      const el = descendants(top).find((e) => isControl(e) && lost(readingBoxOf(e)) && isSeen(e) && !isBackground(e) && !isFixed(e) && isHeldBy(e, top));
      if (el) found.push({ key: offered.structureOf(el), control: offered.call(el), text: `${offered.call(el)} ${why}` });
    };
    for (const layer of layers) {
      const own = readingBoxOf(layer);
      if (own.top < height / 2) look(layer, (box) => box.top >= height - 4, 'lies below the screen in a panel that does not scroll');
      if (!tooWide && own.left < width / 2 && own.top < height - 20) look(layer, (box) => box.left >= width - 4, `lies beside the screen, ${width} px wide, in a panel that does not scroll`);
      const isBar = own.bottom >= height - 1 && own.top > height / 2 && own.width > width - 20 && styleOf(layer).pointerEvents !== 'none';
      if (isBar && (is(layer, 'nav, footer') || /nav|tab|bar|footer/i.test(attr(layer, 'class') + attr(layer, 'id'))) && !/cookie|consent|snack|toast/i.test(attr(layer, 'class') + attr(layer, 'id'))
        && !controlsIn(layer).some((el) => DISMISSES.test(nameOf(el)))) {
        const left = Math.max(0, root.scrollHeight - height - scrollY);
        look(root, (box) => box.top - left >= own.top && box.top - left < height, `stays under the fixed bar (${offered.hint(layer)}) however far the page is scrolled`);
      }
    }
    // A page locks itself while a drawer or a dialog is open.
    const outer = styleOf(root).overflowY === 'visible' ? document.body : root;
    if (locksHeight(outer) && !offered.modal() && !layers.some((el) => el.clientHeight > height / 3) && !queryAll('[aria-expanded=true]').length) {
      look(root, (box) => box.top >= height, 'lies below the screen on a page that does not scroll');
    }
    for (const box of elements()) {
      if (box === root || box === outer || !locksHeight(box) || box.clientHeight < 80 || box.scrollHeight < box.clientHeight + 12 || slides(box) || elides(box)) continue;
      const folded = /height|all/.test(styleOf(box).transitionProperty) && parseFloat(styleOf(box).transitionDuration) > 0;
      if (folded || /collaps|fold|clamp|preview|teaser|excerpt|\bps\b/i.test(attr(box, 'class'))
        || controlsIn(parentOf(box) ?? box).some((el) => el.hasAttribute('aria-expanded') || UNFOLDS.test(nameOf(el)))) continue;
      const { bottom } = box.getBoundingClientRect();
      look(box, (inner) => inner.top >= bottom - 2, `is cut off by the lower edge of ${offered.hint(box)}, which does not scroll`);
    }
    return found;
  }

  /** @type {WeakSet<Element>} */
  const named = new WeakSet();

  /** @type {() => Flaw[]} */
  function unnamed() {
    const nameless = everything().filter((el) => !named.has(el) && isControl(el) && !['listbox', 'option'].includes(roleOf(el)) && !(nameOf(el) && named.add(el)) && !is(el, '[type=file]')
      && !el.querySelector('[title]:not([title=""])') // a name to some browsers
      && !(attr(el, 'tabindex') === '-1' && styleOf(el).pointerEvents === 'none') // it only shows a state
      && isPresent(el) && !isBackground(el) && facesOf(el).some((face) => face.getBoundingClientRect().width > 2 && !offered.isAway(face)));
    return [...Map.groupBy(nameless, (el) => (is(el, 'a[href]') ? offered.structureOf(el) + attr(el, 'class') : offered.call(el)))].map(([key, [el]]) => (
      { key, control: offered.call(el), handle: hold(el), text: `${offered.call(el)} has no accessible name, so a screen reader cannot say what it is for` }));
  }

  /** @type {() => string[]} */
  const brokenImages = () => /** @type {HTMLImageElement[]} */ (queryAll('img'))
    .filter((img) => img.complete && !img.naturalWidth && img.currentSrc && isShown(img)).map((img) => img.currentSrc);

  return { debris, cutOff, unnamed, brokenImages };
})();
