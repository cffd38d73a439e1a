// A browser has one clipboard for all of its contexts, so each participant's is
// kept by the harness, which is told of every copy and supplies every paste.

import { focused, is } from './dom.js';
import { offerPaste } from './typing.js';

/** @type {Clip} */
let clip = {};
/** @type {(content: Clip) => void} */
const copied = (content) => console.debug('humanish: copied', JSON.stringify(content));

/** @type {() => string} */
function selectedText() {
  const el = focused();
  if (!el || !is(el, 'input, textarea') || el.selectionStart === null) return String(getSelection());
  return is(el, '[type=password]') ? '' : el.value.slice(el.selectionStart, el.selectionEnd ?? 0);
}

// What the page puts on the clipboard can be read only while its event is under
// way, so a listener is added after the page's own at each step of the path.
/** @type {(event: ClipboardEvent) => void} */
function onCopy(event) {
  if (!event.isTrusted) return;
  if (selectedText()) copied({ 'text/plain': selectedText() });
  const done = new AbortController();
  const collect = () => {
    const data = event.clipboardData;
    if (event.defaultPrevented && data?.types.length) copied(Object.fromEntries(data.types.map((type) => [type, data.getData(type)])));
  };
  for (const node of event.composedPath()) node.addEventListener(event.type, collect, { signal: done.signal });
  setTimeout(() => done.abort());
}

/** @type {(event: ClipboardEvent) => void} */
function onPaste(event) {
  const text = clip['text/plain'] ?? '';
  if (!event.isTrusted || (text && event.clipboardData?.getData('text/plain') === text)) return;
  event.stopImmediatePropagation();
  event.preventDefault();
  if (Object.keys(clip).length && !offerPaste(clip, event.composedPath()[0]) && text) document.execCommand('insertText', false, text);
}

/** @type {() => void} */
export function keepClipboard() {
  addEventListener('copy', onCopy, true);
  addEventListener('cut', onCopy, true);
  addEventListener('paste', onPaste, true);
  // These come from navigator.clipboard, as clipboard.go replaces it.
  addEventListener('humanish-write', (event) => copied(JSON.parse(/** @type {CustomEvent} */ (event).detail)));
  addEventListener('humanish-read', () => console.debug('humanish: clipboard wanted', ''));
}

/** @type {(content: Clip | null) => void} */
export function setClip(content) {
  clip = content ?? {};
  dispatchEvent(new CustomEvent('humanish-clip', { detail: JSON.stringify(clip) }));
}
