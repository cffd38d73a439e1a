// How far each explorer got.

import { h } from "./dom.js";
import { bullets, count, panel } from "./parts.js";
import { linkTo } from "./route.js";

/** How many views or forms are listed before the rest are asked for. */
const LISTED = 6;

/** @param {Run} run */
export function coveragePanel(run) {
  return run.coverage && panel("What was covered", ...run.coverage.map((c) =>
    h("div", { class: "covered" },
      run.participants.length > 1 && h("h3", {}, c.id),
      h("p", {}, c.summary),
      h("div", { class: "bar", "aria-hidden": "true" }, h("i", { style: `width:${(100 * c.tried) / Math.max(1, c.controls)}%` })),
      formsOf(c),
      viewsOf(c),
      c.untried && h("details", { "data-key": `${c.id} untried` }, h("summary", {}, `Not tried (${Math.max(c.untried.length, c.controls - c.tried)})`), bullets(c.untried)))));
}

/** What lies behind a form that was never accepted was not explored. Forms that said the same share an entry, the rarest first. @param {Coverage} c */
function formsOf({ id, forms, refused }) {
  if (!refused) return forms > 0 && h("p", {}, `Every form was accepted (${forms}).`);
  /** @param {{name: string, view: string}} form */
  const named = (form) => h("p", {}, form.name, " ", h("small", {}, form.view));
  const items = [...Map.groupBy(refused, (form) => form.said)].sort((a, b) => a[1].length - b[1].length).map(([said, alike]) =>
    h("li", {},
      alike.length > 2 ? h("details", { "data-key": `${id} ${said}` }, h("summary", {}, count(alike.length, "form")), alike.map(named)) : alike.map(named),
      said && h("blockquote", {}, said)));
  return [h("h4", {}, `Never accepted: ${refused.length} of ${count(forms, "form")}`), ...shortList(items, "refused", id)];
}

/** @param {Coverage} c */
function viewsOf({ id, views }) {
  return views && [
    h("h4", {}, `Views reached (${views.length})`),
    ...shortList(views.map(({ address, step }) => h("li", {}, step ? h("a", { href: linkTo("play", { id, step }) }, address) : address)), "views", id),
  ];
}

/** @param {HTMLElement[]} items @param {string} kind @param {string} id */
function shortList(items, kind, id) {
  const rest = items.slice(LISTED);
  return [
    h("ul", { class: kind }, items.slice(0, LISTED)),
    rest.length > 0 && h("details", { "data-key": `${id} ${kind}` }, h("summary", {}, `${rest.length} more`), h("ul", { class: kind }, rest)),
  ];
}
