// The accessibility outline: a line for each control, heading and run of text.

/** @type {WeakMap<Element, string>} */
const refs = new WeakMap();
/** @type {Map<string, {handle: Handle, essence: Essence}>} */
const referents = new Map();

// Pages reuse an element for another control or another row, so a reference
// holds only while its element still says what it said in the last outline.
/** @type {(el: Element) => Essence} */
function essenceOf(el) {
  const row = alike(el).length > 1 && scopesOf(el).map(({ scope }) => around(el, scope)).find((phrases) => phrases.length);
  return [roleOf(el), nameOf(el) || (isField(el) ? '' : textOf(el)), row ? [...row].sort(byProminence)[0].text : undefined];
}

/** @type {(ref: string) => Element | null} */
function referent(ref) {
  const { handle, essence } = referents.get(ref) ?? {};
  const el = handle && held(handle);
  if (!el || !essence) return null;
  const [role, name] = essenceOf(el);
  const inSameRow = essence[2] === undefined || scopesOf(el).some(({ scope }) => around(el, scope).some((p) => p.text === essence[2]));
  return role === essence[0] && name === essence[1] && inSameRow ? el : null;
}

const groupRoles = landmarkRoles.union(words('alert article figure form grid group list listitem log menu menubar '
  + 'radiogroup region row status table tablist tabpanel toolbar tree'));
const quote = JSON.stringify;
const MOST_OPTIONS = 30;

/** @type {(el: Element) => string[]} */
function statesOf(el) {
  const states = [];
  if (toggleRoles.has(roleOf(el))) states.push(isChecked(el) ? 'checked' : 'unchecked');
  if (is(el, '[aria-expanded=true], details[open] > summary')) states.push('expanded');
  if (is(el, '[aria-expanded=false], details:not([open]) > summary')) states.push('collapsed');
  for (const [state, selector] of Object.entries({
    selected: '[aria-selected=true], option:checked', pressed: '[aria-pressed=true]', current: '[aria-current]:not([aria-current=false])',
    required: ':required, [aria-required=true]', 'read-only': '[readonly]', 'chooses a file': 'input[type=file]',
  })) if (is(el, selector)) states.push(state);
  if (isPicked(el)) states.push(el.type);
  if (is(el, ':user-invalid')) states.push(`invalid: ${el.validationMessage}`);
  else if (is(el, '[aria-invalid=true]')) states.push('invalid');
  if (isDisabled(el)) states.push('disabled');
  if (el === focused()) states.push('focused');
  return states;
}

/** @type {(el: Element, role: string, ref: string) => string} */
function controlLine(el, role, ref) {
  const name = nameOf(el) || (isField(el) ? '' : textOf(el));
  const value = valueOf(el);
  const states = statesOf(el);
  const options = isDropdown(el) && !isOpen(el) ? optionsOf(el).map((option) => quote(option.label)) : [];
  if (options.length > MOST_OPTIONS) options.splice(MOST_OPTIONS, Infinity, `and ${options.length - MOST_OPTIONS} more`);
  return [
    role, name && quote(name), `[${ref}]`,
    value && (value.length > 1000 ? `holds ${value.length} characters` : `= ${quote(value)}`),
    states.length && `(${states.join(', ')})`, options.length && `options: ${options.join(', ')}`,
  ].filter(Boolean).join(' ');
}

// outline numbers new references from nextRef. If spoken, it gives only what a
// screen reader would, and not what merely looks clickable.
/** @type {(nextRef: number, spoken: boolean) => {lines: OutlineLine[], nextRef: number}} */
function outline(nextRef, spoken) {
  /** @type {OutlineLine[]} */
  const lines = [];
  /** @type {{el: Element, depth: number, text: string} | null} */
  let run = null;
  /** @type {(el: Element, depth: number, text: string) => number} */
  const add = (el, depth, text) => {
    endRun();
    const above = el.getBoundingClientRect().bottom < 0;
    return lines.push({ depth, text, above, frame: isFrame(el) ? hold(el) : 0 });
  };
  const endRun = () => {
    const ended = run;
    run = null;
    if (ended && tidy(ended.text)) add(ended.el, ended.depth, quote(tidy(ended.text)));
  };
  /** @type {(el: Element) => string} */
  const refOf = (el) => {
    if (!refs.has(el)) refs.set(el, `e${nextRef++}`);
    referents.set(/** @type {string} */ (refs.get(el)), { handle: hold(el), essence: essenceOf(el) });
    return /** @type {string} */ (refs.get(el));
  };
  /** @type {(el: Element) => boolean} */
  const looksClickable = (el) => (!spoken && pointsAt(el) && !pointsAt(parentOf(el) ?? el) && el.localName !== 'label')
    || (attr(el, 'tabindex') === '0' && !roleOf(el) && !descendants(el).some(isControl));

  /** @type {(el: Element, depth: number, silent: boolean) => void} */
  const visit = (el, depth, silent) => {
    if (is(el, '[aria-hidden=true], [inert]') || (!spoken && styleOf(el).opacity === '0' && styleOf(el).pointerEvents === 'none')) return;
    const role = isShown(el) ? roleOf(el) : '';
    const start = lines.length;
    let inner = depth;
    if (isLabel(el) && isPresent(el.control)) {
      silent = !is(el.control, '[aria-label], [aria-labelledby]') || nameOf(el.control) === textOf(el);
      if (!spoken && !isShown(el.control)) add(el, depth, controlLine(el.control, roleOf(el.control), refOf(el.control)));
    }
    if (controlRoles.has(role) || (isShown(el) && looksClickable(el))) {
      add(el, inner++, controlLine(el, controlRoles.has(role) ? role : 'clickable', refOf(el)));
      silent = true;
    } else if (isFrame(el) && isSeen(el)) {
      add(el, depth, `frame ${quote(nameOf(el))}`);
    } else if (['heading', 'img', 'progressbar', 'meter'].includes(role) && !silent && (nameOf(el) || valueOf(el))) {
      add(el, inner++, [role, quote(nameOf(el)), valueOf(el)].join(' ').trim());
      silent = true;
    } else if (groupRoles.has(role) && !silent) {
      add(el, inner++, namedByContent.has(role) || !nameOf(el) ? `${role}:` : `${role} ${quote(nameOf(el))}:`);
    }
    const own = lines.length;
    if (!isInline(el)) endRun();
    for (const node of childrenOf(el)) {
      if (isElement(node)) visit(node, inner, silent);
      else if (!silent) (run ??= { el, depth: inner, text: '' }).text += seenWords(node, el, { spoken, wholePage: true });
    }
    if (!silent) (run ??= { el, depth: inner, text: '' }).text += generatedWords(el, '::after');
    if (!isInline(el) || inner > depth) endRun();
    // A group with nothing in it, or an item with one line, needs no line of its own.
    if (own > start && lines[own - 1].text === `${role}:` && lines.length - own <= (role === 'listitem' ? 1 : 0)) {
      lines.splice(own - 1, 1);
      if (lines[own - 1]) lines[own - 1].depth--;
    }
  };
  const top = topModal() ?? queryAll('[aria-modal=true]').findLast((el) => isShown(el) && !isDormant(el)) ?? document.documentElement;
  if (top) visit(top, 0, false);
  endRun();
  return { lines, nextRef };
}
