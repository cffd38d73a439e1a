// What an element has that can be looked for in the app's source.

/** @type {(el: Element) => {tag: string, attributes: Record<string, string>, text: string}} */
export function markupOf(el) {
  const label = /** @type {HTMLInputElement} */ (el).labels?.[0];
  const isField = el.matches('input, select, textarea');
  return {
    tag: el.localName,
    attributes: Object.fromEntries([...el.attributes].map((a) => [a.name, a.value])),
    text: (isField ? label?.firstChild?.textContent : el.textContent)?.trim() ?? '',
  };
}
