// What surrounds every view: the top bar, the banners and the list of keys.

import { firstComparison } from "./compare.js";
import { h, icon, iconButton } from "./dom.js";
import { sign } from "./parts.js";
import { linkTo } from "./route.js";
import { toggleTheme } from "./saved.js";

/** @param {Run} run @param {string} view the current one @param {string} home the overview's address */
export function topBar(run, view, home) {
  const [first, second] = run.participants.map((p) => ({ id: p.id, step: 1 }));
  /** @param {string} name @param {string} text @param {string} href */
  const tab = (name, text, href) => h("a", { href, "aria-current": name === view && "page" }, text);
  return h("header", { class: "top" },
    h("span", { class: "brand" }, icon("eye"), h("span", {}, "humanish ", h("b", {}, "Observer"))),
    h("nav", { "aria-label": "Views" },
      run.library && h("a", { href: run.library }, "Runs"),
      tab("", "Overview", home),
      first && tab("play", "Player", linkTo("play", first)),
      second && tab("compare", "Compare", firstComparison(run))),
    iconButton("keys", "Keyboard shortcuts", showKeys),
    iconButton("theme", "Switch between light and dark", toggleTheme));
}

/** @param {Label[]} labels */
export function banners(labels) {
  return labels.map((label) =>
    h("p", { class: `banner ${label.tone}`, role: "note" }, sign(label.tone), h("span", {}, h("b", {}, label.text), " ", label.note)));
}

const SHORTCUTS = [
  ["← →", "Previous and next step"],
  ["Home End", "First and last step"],
  ["N", "Next signal"],
  ["P", "Play or pause"],
  ["+ − 0", "Zoom in, zoom out, fit"],
  ["S", "Save this moment"],
  ["C", "Copy a link to this step"],
  ["Esc", "Back to the overview"],
  ["?", "This list"],
];

export function showKeys() {
  const dialog = h("dialog", { "aria-label": "Keyboard shortcuts", close: () => dialog.remove() },
    h("div", { class: "row" }, h("h2", {}, "Keyboard shortcuts"), iconButton("bad", "Close", () => dialog.close())),
    h("dl", { class: "facts" }, SHORTCUTS.flatMap(([keys, what]) =>
      [h("dt", {}, keys.split(" ").map((key) => h("kbd", {}, key))), h("dd", {}, what)])));
  document.body.appendChild(dialog).showModal();
}
