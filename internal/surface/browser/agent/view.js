// The view of a page, as package facts in Go describes it. It reports, and judges nothing.

import { isControl } from './aria.js';
import { responseStatus } from './author.js';
import { comesWithHover, controlFacts, offeredElements } from './controls.js';
import { attr, childrenOf, focused, holds, isElement, isPainted, isShown, lineage, queryAll, roots, styleOf, textOf } from './dom.js';
import { MARK } from './fields.js';
import { isPresent } from './find.js';
import { formsAmong, numbered } from './forms.js';
import { layoutFlaws } from './layout.js';
import { pageLines, toneOf } from './lines.js';
import { backdrop, calledOf, isBehind, openDialog, selectorHint } from './places.js';
import { digest, sketchOf } from './read.js';
import { isSeen, positionOf } from './seen.js';
import { knowLists, listFacts, pageLists, storedText } from './tables.js';
import { BOOKKEEPING, forgetUse, PASSING, tracesOfUse } from './traces.js';
import { changes, scrolls } from './watch.js';

const STATES = ['style', 'src', 'd', 'open', 'data-state', 'data-theme', 'aria-checked', 'aria-selected', 'aria-expanded', 'aria-pressed', 'aria-sort', 'aria-invalid', 'aria-valuenow', 'aria-current', 'aria-label', 'alt', 'fill'];

// isStateAttribute is true also of an attribute of the app's own, on which a style sheet may hang.
/** @type {(el: Element, name: string) => boolean} */
const isStateAttribute = (el, name) => (STATES.includes(name) ? !!attr(el, name)
  : name.startsWith('data-') && /^[a-z]{0,12}$/i.test(attr(el, name)) && !PASSING.test(name) && !BOOKKEEPING.test(name) && name !== MARK);

// stateOfOpener is for a popup, whose buttons may act on the page that opened it.
/** @type {() => string} */
function stateOfOpener() {
  try {
    const page = /** @type {Document | undefined} */ (window.opener?.document);
    return page ? digest(page.body.innerText + [...page.querySelectorAll('input, select, textarea')].map((el) => /** @type {HTMLInputElement} */ (el).value).join()) : '';
  } catch {
    return ''; // it is of another origin
  }
}

// looksOfPage is the same for the same content drawn again, also in another document.
/** @type {() => string} */
function looksOfPage() {
  const { color, backgroundColor, fontSize } = styleOf(document.body ?? document.documentElement);
  /** @type {unknown[]} */
  const parts = [color, backgroundColor, fontSize, !!document.fullscreenElement, stateOfOpener()];
  /** @type {(el: Element) => void} */
  const visit = (el) => {
    const classes = attr(el, 'class'), input = /** @type {HTMLInputElement} */ (el);
    if (toneOf(el) || comesWithHover(el) || (/ripple|wave/i.test(classes) && !isControl(el) && !textOf(el))) return;
    parts.push(el.localName, isPainted(el), classes && classes.split(/\s+/).filter((name) => name && !PASSING.test(name)).join());
    for (const name of Element.prototype.getAttributeNames.call(el)) if (isStateAttribute(el, name)) parts.push(name, attr(el, name));
    if (el.shadowRoot) parts.push(...[...el.shadowRoot.querySelectorAll('style')].map((sheet) => digest(sheet.textContent)));
    if (['input', 'select', 'textarea', 'button', 'progress', 'meter'].includes(el.localName)) parts.push(input.value, input.checked, input.type, input.disabled);
    else if (el.localName === 'canvas') parts.push(sketchOf(/** @type {HTMLCanvasElement} */ (el)));
    for (const node of childrenOf(el)) if (isElement(node)) visit(node);
  };
  visit(document.documentElement);
  return digest(parts.join('\n'));
}

// turnsRound is false of the few degrees by which an icon shakes or swings.
/** @type {(frame: ComputedKeyframe) => boolean} */
function turnsRound({ rotate, transform }) {
  const angles = `${rotate} ${`${transform}`.match(/rotate\w*\([^)]*/g)}`.match(/[\d.]+(deg|turn|rad)/g) ?? [];
  return angles.some((angle) => CSSNumericValue.parse(angle).to('deg').value >= 180);
}

/** @type {() => number} */
function countSpinners() {
  const turning = roots().flatMap((root) => root.getAnimations()).flatMap(({ effect, playState }) => {
    const target = effect instanceof KeyframeEffect && playState === 'running' && effect.getComputedTiming().endTime === Infinity && effect.target;
    return target && (/spin|load|skelet|busy/i.test(attr(target, 'class')) || effect.getKeyframes().some(turnsRound)) ? [target] : [];
  });
  return new Set([...turning, ...queryAll('[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), .spinner')].filter(isSeen)).size;
}

// underWay asks inpage-pending.js what could still change the page.
/** @type {() => object} */
function underWay() {
  let answer = {};
  /** @type {(event: Event) => void} */
  const hear = (event) => { answer = JSON.parse(/** @type {CustomEvent} */ (event).detail); };
  addEventListener('humanish-pending-answer', hear, true);
  dispatchEvent(new Event('humanish-pending'));
  removeEventListener('humanish-pending-answer', hear, true);
  return answer;
}

/** @type {(controls: Element[]) => string} */
function dialogName(controls) {
  const dialog = openDialog(), front = !dialog && backdrop() && controls.some(isBehind) && controls.find((el) => !isBehind(el));
  if (!front) return dialog ? calledOf(dialog) : '';
  return `panel (${selectorHint(lineage(front).findLast((a) => positionOf(a) === 'fixed') ?? front)})`;
}

// pageState is different whenever the view may be.
/** @type {() => string} */
const pageState = () => `${performance.timeOrigin} ${location.href} ${changes - scrolls} ${stateOfOpener()} `
  + digest(/** @type {HTMLInputElement[]} */ (queryAll('input, select, textarea')).map((el) => [el.value, el.checked]).join());

// viewOfPage is JSON, which crosses to the harness faster than objects do. It has
// only what is under way if the page's state is still ask.state.
/** @type {(ask: ViewRequest) => string} */
export function viewOfPage(ask) {
  const brief = { state: pageState(), frames: window.length, traces: tracesOfUse(), ...underWay() };
  if (ask.begin) forgetUse();
  if (brief.state === ask.state) return JSON.stringify({ ...brief, same: true });
  const page = { ...brief, document: performance.timeOrigin, url: location.href, title: document.title, status: responseStatus() };
  if (!document.body) return JSON.stringify(page);
  knowLists(ask.lists ?? []);
  const controls = offeredElements(ask.wanted ?? []), { forms, numbers } = formsAmong(controls);
  const focus = focused(), dialog = openDialog(), anchor = decodeURIComponent(location.hash.slice(1).replace(/%(?![\da-f]{2})|%[89a-f]./gi, ''));
  return JSON.stringify({
    ...page, forms, looks: looksOfPage(), lines: pageLines(), lists: pageLists().map(listFacts), controls: numbered(controls.map((el) => controlFacts(el, numbers))),
    dialog: dialogName(controls), spinners: countSpinners(), storage: storedText() && digest(storedText()), width: document.documentElement.clientWidth,
    popup: !!window.opener, anchored: !!anchor && (anchor === 'top' || !!document.getElementById(anchor) || document.getElementsByName(anchor).length > 0),
    focused: !!focus && isPresent(focus), focusInDialog: !!dialog && (holds(dialog, focus) || (!!focus && holds(focus, dialog))), modal: !!dialog,
    layout: ask.layout ? layoutFlaws() : [],
    images: /** @type {HTMLImageElement[]} */ (queryAll('img')).filter((img) => img.complete && !img.naturalWidth && img.currentSrc && isShown(img)).map((img) => img.currentSrc),
  }, (_, value) => (value === '' || value === false || value === 0 ? undefined : value));
}
