// What the style sheets say of states and parts that cannot be measured: the
// pointer's hover, and generated text. A sheet from another origin tells nothing.

import { roots } from './dom.js';
import { isSelector } from './find.js';
import { memo } from './memo.js';

/** @type {WeakMap<CSSStyleSheet, SheetFacts>} */
const sheetFacts = new WeakMap();

const HOVER = /(?<!\\):hover\b/g;
const GENERATED = /(?<!\\)::?(before|after)\b/g;

/** @type {(sheet: CSSStyleSheet) => SheetFacts} */
function factsOfSheet(sheet) {
  /** @type {SheetFacts} */
  const facts = { size: 0, generating: [], revealed: [], uncovered: [], hovered: [], pointing: [] };
  /** @type {(rules: CSSRuleList, outer: string) => void} */
  const scan = (rules, outer) => {
    for (const rule of /** @type {Iterable<Partial<CSSStyleRule & CSSImportRule>>} */ (rules)) {
      const selector = rule.selectorText?.replaceAll('&', () => `:is(${outer.replace(GENERATED, '') || ':root'})`) ?? outer;
      const { style } = rule;
      if (style && selector.search(GENERATED) >= 0) {
        if (/[\p{L}\p{N}\p{Sc}]/u.test(style.content.replace(/^(none|normal)$/, ''))) {
          facts.generating.push(selector.replace(/(^|[\s>+~,])(?=::?(before|after)\b)/g, '$1*').replace(GENERATED, ''));
        }
      } else if (style && selector.includes(':hover')) {
        if (style.cursor === 'pointer') facts.pointing.push(selector.replace(HOVER, ':is(*)'));
        if (Number(style.opacity) > 0 || style.opacity.endsWith('%')) facts.revealed.push(selector.replace(HOVER, ':is(*)'));
        if ((style.display && style.display !== 'none') || style.visibility === 'visible') {
          facts.uncovered.push(selector.replace(HOVER, ':is(*)'));
          facts.hovered.push(...[...selector.matchAll(/(?:^|,)([^,()]+?):hover[\s>+~]/g)].map(([, host]) => host));
        }
      }
      const inner = rule.cssRules ?? (rule.styleSheet && rulesOf(rule.styleSheet));
      if (inner?.length) scan(inner, selector);
    }
  };
  const rules = rulesOf(sheet), known = sheetFacts.get(sheet);
  if (!rules || known?.size === rules.length) return known ?? facts;
  facts.size = rules.length;
  scan(rules, '');
  sheetFacts.set(sheet, facts);
  return facts;
}

/** @type {(sheet: CSSStyleSheet) => CSSRuleList | undefined} */
export function rulesOf(sheet) {
  try {
    return sheet.cssRules;
  } catch {
    return undefined;
  }
}

/** @type {(root: Root) => CSSStyleSheet[]} */
export const sheetsOf = (root) => [...root.styleSheets, ...root.adoptedStyleSheets];

// styledAs are the elements that rules of one kind apply to.
/** @type {(kind: Exclude<keyof SheetFacts, 'size'>) => Set<Element>} */
export const styledAs = memo((kind) => new Set(roots().flatMap((root) => {
  const selectors = sheetsOf(root).flatMap((sheet) => factsOfSheet(sheet)[kind]);
  const any = `:is(${selectors.join()})`; // which passes over a selector that it cannot read
  return selectors.length && isSelector(any) ? [...root.querySelectorAll(any)] : [];
})));

/** @type {() => Set<Element>} */
export const generators = () => styledAs('generating');
