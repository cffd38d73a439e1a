// A model's findings, each with links to the steps that it cites.

import { h } from "./dom.js";
import { badge, bullets, panel } from "./parts.js";
import { linkTo } from "./route.js";

/** @param {Analysis} analysis */
export function findingsPanel(analysis) {
  return panel("Findings",
    h("p", {}, analysis.summary),
    h("small", {}, analysis.note),
    analysis.findings && h("ol", { class: "findings" }, analysis.findings.map(findingItem)),
    analysis.limitations && h("details", {}, h("summary", {}, "Limits of this analysis"), bullets(analysis.limitations)));
}

/** @param {Finding} finding */
function findingItem(finding) {
  return h("li", {},
    h("div", { class: "row" }, h("h3", {}, finding.title), badge(finding.impact)),
    h("small", {}, finding.reach),
    h("p", {}, finding.summary),
    finding.claims && h("ul", { class: "bullets" }, finding.claims.map((claim) =>
      h("li", {}, claim.text, " ", h("small", {}, `(${claim.basis})`), claim.cites?.map((moment) =>
        h("a", { class: "cite", href: linkTo("play", moment) }, `${moment.id}, step ${moment.step}`))))),
    finding.nextStep && h("p", {}, h("b", {}, "Next: "), finding.nextStep));
}
