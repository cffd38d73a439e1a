// How far each explorer got.

import { h } from "./dom.js";
import { bullets, count, panel } from "./parts.js";
import { linkTo } from "./route.js";

/** How many views are listed before the rest are asked for. */
const FIRST_VIEWS = 8;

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

/** What lies behind a form that was never accepted was not explored. @param {Coverage} c */
function formsOf({ forms, refused }) {
  if (!refused) return forms > 0 && h("p", {}, `Every form was accepted (${forms}).`);
  return [
    h("h4", {}, `Never accepted: ${refused.length} of ${count(forms, "form")}`),
    h("ul", { class: "refused" }, refused.map((form) =>
      h("li", {}, form.name, " ", h("small", {}, form.view), form.said && h("blockquote", {}, form.said)))),
  ];
}

/** @param {Coverage} c */
function viewsOf({ id, views }) {
  const items = (views ?? []).map(({ address, step }) => h("li", {}, step ? h("a", { href: linkTo("play", { id, step }) }, address) : address));
  const rest = items.splice(FIRST_VIEWS);
  return views && [
    h("h4", {}, `Views reached (${views.length})`),
    h("ul", { class: "views" }, items),
    rest.length > 0 && h("details", { "data-key": `${id} views` }, h("summary", {}, `${count(rest.length, "more view")}`), h("ul", { class: "views" }, rest)),
  ];
}
