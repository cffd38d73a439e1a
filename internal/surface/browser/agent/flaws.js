// What is wrong with a page as it stands: debris, content that is cut off,
// controls without names and images that did not load.

const flaws = (() => {
  const TRAIL = '[\\u0080-\\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]';
  const DEBRIS = new RegExp([
    '(?:undefined)+(?![a-z])', 'NaN', '\\bnull\\b', 'Invalid Date', '\\[object [A-Z]\\w+\\]', '<nil>', '<no value>', '%!\\w?\\([^)\\s]*', 'ZgotmplZ',
    '\\{\\{-?\\s*[.$]?[A-Za-z_][\\w.]*\\s*(?:\\|[^{}]*)?\\}\\}', '\\$\\{[A-Za-z_][\\w.]*\\}', '<%=[^%]*%>', '\\ufffd',
    // UTF-8 that was read as Windows-1252.
    'Ã[\\u00a1-\\u00ba\\u00bc-\\u00bfŸœ‰]', 'Â[\\u00a0-\\u00ba]', `â[€‚†œ]${TRAIL}`, 'ðŸ', `(?:[ÐÑ]${TRAIL}){2,}`, `(?:[ã-é]${TRAIL}{2}){2,}`,
  ].join('|'), 'g');

  /** @type {(el: Element) => boolean} */
  const isSample = (el) => !!closest(el, (a) => is(a, 'code, pre, kbd, samp, var, tt, blockquote, q') || a.isContentEditable)
    || (/mono|courier/i.test(styleOf(el).fontFamily) && styleOf(el).fontFamily !== styleOf(document.body).fontFamily);
  /** @type {(el: Element) => boolean} */
  const isSeen = (el) => isShown(el) && !isTransparent(el) && !offered.isAway(el);

  /** @type {(text: string, values: string[]) => Debris[]} */
  function debris(text, values) {
    /** @type {Debris[]} */
    const found = [];
    if (`${text}\n${values.join('\n')}`.search(new RegExp(DEBRIS, 'i')) < 0) return found;
    /** @type {(el: Element, own: string, line: string) => void} */
    const look = (el, own, line) => {
      for (const [token] of own.matchAll(DEBRIS)) {
        if (found.length >= 50 || !isSeen(el) || isSample(el)) return;
        const stressed = is(el, 'em, i, mark, dfn, abbr, dt, th');
        found.push({ token, line, place: offered.structureOf(el), alone: tidy(own) === token && !stressed, term: stressed && tidy(own) === token });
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

  // extentOf is the box of a control, or of an element's own text.
  /** @type {(el: Element) => DOMRect | undefined} */
  function extentOf(el) {
    if (isControl(el) || is(el, 'img')) return el.getBoundingClientRect();
    const range = document.createRange();
    return childrenOf(el).filter((node) => isText(node) && node.data.trim()).map((node) => {
      range.selectNode(node);
      return range.getBoundingClientRect();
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
    if (!document.body || document.contentType !== 'text/html' || styleOf(document.body).direction === 'rtl') return [];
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
      const edge = clipper ? clipper.getBoundingClientRect().right : width - scrollX;
      if (box.right <= edge + SLACK || (clipper && !boxes.includes(clipper)) || !isSeen(el) || isBackground(el)) continue;
      const between = lineage(el).filter((a) => !outer.includes(a) && (!clipper || holds(clipper, a)));
      if (between.some((a) => ['fixed', 'absolute'].includes(styleOf(a).position) && a !== clipper)) continue;
      const what = callContent(el), key = offered.structureOf(clipper ?? root);
      if (!clipper && !locked) {
        if (!found.has(root)) found.set(root, { key, text: `the page needs sideways scrolling on a screen ${width} px wide: ${what} runs past its edge` });
      } else if (!between.some((a) => slides(a) || elides(a)) && !is(el, 'img') && !isPaged(between, clipper) && (!isControl(el) || box.right - edge > box.width / 2)) {
        const known = found.get(clipper ?? root);
        if (!known || (isControl(el) && !known.control)) {
          found.set(clipper ?? root, { key, control: isControl(el) ? what : '', text: `${what} is cut off on a screen ${width} px wide, and no scrolling reaches it` });
        }
      }
    }
    return [...found.values(), ...pastTheFold()];
  }

  // isPaged is true of a pane that waits beside another of the same width.
  /** @type {(between: Element[], clipper?: Element) => boolean} */
  const isPaged = (between, clipper) => !!clipper && between.some((a) => a !== clipper && (a.previousElementSibling ?? a.nextElementSibling)
    && !is(a, 'tr, thead, tbody') && Math.abs(a.getBoundingClientRect().width - clipper.clientWidth) < 2 && a.getBoundingClientRect().left >= clipper.getBoundingClientRect().right - 2);

  // pastTheFold finds a control of a fixed dialog that is below the screen.
  /** @type {() => Flaw[]} */
  function pastTheFold() {
    const layers = queryAll('dialog[open], [role=dialog], [role=alertdialog], [class*=modal], [class*=dialog], [class*=sheet]').filter(isSeen);
    const lost = layers.flatMap(descendants).find((el) => {
      if (!isControl(el) || el.getBoundingClientRect().top < innerHeight - 4 || !isSeen(el)) return false;
      const up = lineage(el), fixed = up.findIndex((a) => styleOf(a).position === 'fixed');
      return fixed >= 0 && up[fixed].getBoundingClientRect().top < innerHeight / 2
        && !up.slice(1, fixed + 1).some((a) => (['auto', 'scroll'].includes(styleOf(a).overflowY) && a.scrollHeight > a.clientHeight) || a.getAnimations().length);
    });
    return lost ? [{ key: offered.structureOf(lost), control: offered.call(lost), text: `${offered.call(lost)} lies below the screen in a dialog that does not scroll` }] : [];
  }

  /** @type {() => Flaw[]} */
  function unnamed() {
    const nameless = everything().filter((el) => isControl(el) && !['listbox', 'option'].includes(roleOf(el)) && !nameOf(el) && !is(el, '[type=file]')
      && isPresent(el) && !isBackground(el) && facesOf(el).some((face) => face.getBoundingClientRect().width > 2 && !offered.isAway(face)));
    return [...Map.groupBy(nameless, offered.call)].map(([control, [el]]) => (
      { key: control, control, handle: hold(el), text: `${control} has no accessible name, so a screen reader cannot say what it is for` }));
  }

  /** @type {() => string[]} */
  const brokenImages = () => /** @type {HTMLImageElement[]} */ (queryAll('img'))
    .filter((img) => img.complete && !img.naturalWidth && img.currentSrc && isShown(img)).map((img) => img.currentSrc);

  return { debris, cutOff, unnamed, brokenImages };
})();
