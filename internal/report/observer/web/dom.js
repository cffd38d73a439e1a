// Builds elements. Everything from a run goes in as a text node, never as markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * Makes an element. An attribute whose value is a function is an event listener.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} attributes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children, leaving out the empty ones.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

const ICONS = {
  good: "M5 12.5l4.5 4.5L19 7.5",
  bad: "M7 7l10 10M17 7L7 17",
  warn: "M12 6v7.5M12 17.5v.01",
  quiet: "M7 12h10",
  previous: "M14.5 6l-6 6 6 6",
  next: "M9.5 6l6 6-6 6",
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M9 6v12M15 6v12",
  zoomIn: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM15.5 15.5L20 20M8 10.5h5M10.5 8v5",
  zoomOut: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM15.5 15.5L20 20M8 10.5h5",
  save: "M7 4h10v16l-5-4-5 4z",
  link: "M10 14a4 4 0 0 0 5.6 0l3-3A4 4 0 0 0 13 5.4l-1 1M14 10a4 4 0 0 0-5.6 0l-3 3a4 4 0 0 0 5.6 5.6l1-1",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  keys: "M3 6.5h18v11H3zM7 10.5v.01M12 10.5v.01M17 10.5v.01M8.5 14h7",
  eye: "M2.5 12S6 5.5 12 5.5 21.5 12 21.5 12 18 18.5 12 18.5 2.5 12 2.5 12zM14.5 12a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/**
 * A button that shows only an icon.
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => void} click
 */
export function iconButton(name, label, click) {
  return h("button", { type: "button", class: "tool", "aria-label": label, title: label, click }, icon(name));
}

/**
 * Scrolls box, and nothing around it, until element is in its middle.
 * @param {HTMLElement} box
 * @param {Element | null | undefined} element
 */
export function centre(box, element) {
  if (!element) return;
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  box.scrollBy(
    inner.left + inner.width / 2 - outer.left - outer.width / 2,
    inner.top + Math.min(inner.height, outer.height) / 2 - outer.top - outer.height / 2,
  );
}

/**
 * Shows a short message, and has a screen reader say it.
 * @param {string} text
 */
export function announce(text) {
  document.getElementById("status")?.replaceChildren(h("span", {}, text));
}

/**
 * Copies text, and says whether that worked. A page that is not served securely has only the older way.
 * @param {string} text
 * @param {string} done
 */
export async function copyText(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    announce(done);
  } catch {
    addEventListener("copy", give);
    announce(document.execCommand("copy") ? done : "The browser would not copy it.");
    removeEventListener("copy", give);
  }

  /** @param {ClipboardEvent} event */
  function give(event) {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }
}
