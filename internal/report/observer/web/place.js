// Where the reader is on the page, so that drawing it again does not move them.

/** @typedef {{y: number, focus: string, twin: number, open: Set<string | undefined>, lists: Map<string | null, number[]>}} Place */

/** @param {Element | null} e */
const identityOf = (e) => `${e?.tagName} ${e?.getAttribute("aria-label") ?? e?.textContent}`;

/** @param {HTMLElement} root @param {string} identity */
const controlsLike = (root, identity) => [...root.querySelectorAll("a, button, input, select, summary")].filter((e) => identityOf(e) === identity);

/** @param {HTMLElement} root @returns {Place} */
export function notePlace(root) {
  const focus = identityOf(document.activeElement);
  return {
    y: scrollY,
    focus,
    twin: controlsLike(root, focus).findIndex((e) => e === document.activeElement),
    open: new Set([...root.querySelectorAll("details")].filter((d) => d.open).map((d) => d.dataset.key)),
    lists: new Map([...root.querySelectorAll(".steps, .film")].filter((list) => !showsNewest(list)).map((list) => [list.ariaLabel, [list.scrollLeft, list.scrollTop]])),
  };
}

/** A list that shows the newest step, which is the current one, goes on showing it. @param {Element} list */
function showsNewest(list) {
  const step = list.querySelector("li:last-child [aria-current]")?.getBoundingClientRect();
  const box = list.getBoundingClientRect();
  return step && step.top < box.bottom && step.left < box.right;
}

/** @param {HTMLElement} root @param {Place} place @returns {boolean} whether the focus could be given back */
export function restorePlace(root, place) {
  for (const details of root.querySelectorAll("details")) details.open = place.open.has(details.dataset.key);
  for (const list of root.querySelectorAll(".steps, .film")) {
    const [left, top] = place.lists.get(list.ariaLabel) ?? [list.scrollLeft, list.scrollTop];
    list.scrollTo(left, top);
  }
  scrollTo(0, place.y);
  const twin = controlsLike(root, place.focus)[place.twin];
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  return Boolean(twin);
}
