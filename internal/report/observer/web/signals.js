// A signal with all that is needed to report it: its facts, its frames and its steps.

import { copyText, h } from "./dom.js";
import { factList, frameOf, placeBox, stepName } from "./parts.js";

/** The size of a close-up, in pixels of this page. */
const CLOSE_UP = { width: 240, height: 120, scale: 0.7 };

/** The signals that followed a step, the gravest first. @param {Participant} p @param {number} step */
export function signalsAt(p, step) {
  return (p.signals ?? []).filter((signal) => signal.step === step);
}

/** @param {Signal} signal @returns {Fact[]} */
const factsOf = (signal) => [{ name: "Page", value: signal.page }, ...(signal.facts ?? [])];

/** @param {Signal} signal */
export function signalFacts(signal) {
  return h("div", { class: "measures" }, factList(factsOf(signal)));
}

/** A whole frame, with its mark. @param {Run} run @param {Participant} p @param {Picture} picture @param {string} alt */
function markedFrame(run, p, picture, alt) {
  const size = p.width && p.height ? { width: p.width, height: p.height } : undefined;
  const { box, point } = picture;
  return h("span", { class: "framed", style: size && `--ratio:${size.width / size.height}` },
    h("img", { loading: "lazy", decoding: "async", alt, src: frameOf(run, picture) }),
    size && box && placeBox(h("span", { class: "box" }), box, size),
    size && point && h("span", { class: "marker", style: `left:${(100 * point.x) / size.width}%;top:${(100 * point.y) / size.height}%` }));
}

/** The part of a signal's frame around its mark, large enough to read. @param {Run} run @param {Participant} p @param {Signal} signal */
export function closeUp(run, p, { before, after }) {
  const picture = after?.box ? after : before;
  if (!picture?.box || !p.width || !p.height) return undefined;
  const { box } = picture;
  const scale = Math.max(CLOSE_UP.width / p.width, Math.min(CLOSE_UP.scale, (0.9 * CLOSE_UP.width) / box.width));
  /** @param {number} from @param {number} length @param {number} whole @param {number} room */
  const shift = (from, length, whole, room) =>
    Math.max(0, Math.min((from + Math.min(length, (0.9 * room) / scale) / 2) * scale - room / 2, whole * scale - room));
  const frame = markedFrame(run, p, picture, "");
  frame.style.cssText = `width:${p.width * scale}px;translate:${-shift(box.x, box.width, p.width, CLOSE_UP.width)}px ${-shift(box.y, box.height, p.height, CLOSE_UP.height)}px`;
  return h("div", { class: "close-up", style: `width:${CLOSE_UP.width}px;height:${CLOSE_UP.height}px` }, frame);
}

/** @param {Run} run @param {Participant} p @param {Signal} signal */
export function beforeAndAfter(run, p, { before, after }) {
  /** @param {string} name @param {Picture | undefined} picture */
  const side = (name, picture) => picture && h("figure", {}, h("figcaption", {}, name), markedFrame(run, p, picture, `The screen ${name.toLowerCase()}`));
  return (before || after) && h("div", { class: "pair" }, side("Before", before), side("After", after));
}

/** The log and the steps, with buttons that copy them. @param {Run} run @param {Participant} p @param {Signal} signal */
export function signalGrounds(run, p, signal) {
  const { log, script } = signal;
  /** @param {string} name @param {() => string} text */
  const copier = (name, text) => h("button", { type: "button", class: "button", click: () => copyText(text(), `Copied the ${name}`) }, `Copy the ${name}`);
  return [
    log && h("h4", {}, "The app's log"), log && h("pre", { class: "code" }, log.join("\n")),
    script && h("h4", {}, `Steps in ${signal.language} (${signal.confirmation})`), script && h("pre", { class: "code" }, script),
    h("p", { class: "buttons" }, script && copier("steps", () => script), copier("report", () => reportOf(run, p, signal))),
  ];
}

/** Markdown for an issue. All that came from the app is in code blocks, so it stays text. @param {Run} run @param {Participant} p @param {Signal} signal */
function reportOf(run, p, signal) {
  /** @param {string} title @param {string | undefined} text */
  const block = (title, text) => (text ? `${title}\n\n${text.split(/\r\n?|\n/).map((line) => `    ${line}\n`).join("")}\n` : "");
  const facts = [...factsOf(signal), { name: "Run", value: `${run.runId}, ${[p.id, p.device, stepName(p, signal.step)].filter(Boolean).join(", ")}` }];
  return block(`Signal: ${signal.kind}`, [signal.title, "", ...facts.map((f) => `${f.name}: ${f.value}`)].join("\n"))
    + block(`Steps (${signal.confirmation}):`, signal.script) + block("The app's log:", signal.log?.join("\n"));
}

/**
 * The player's account of the signal that its frame shows.
 * @param {Run} run @param {Participant} p @param {Signal} signal @param {(other: Signal) => void} choose
 */
export function signalCard(run, p, signal, choose) {
  const all = signalsAt(p, signal.step);
  const menu = h("select", { "aria-label": "Signal", change: () => choose(all[menu.selectedIndex]) },
    all.map((other, i) => h("option", { selected: other === signal }, `${i + 1} of ${all.length}: ${other.title}`)));
  return [all.length > 1 && menu, h("p", { class: "eyebrow" }, `Signal · ${signal.kind}`), h("h2", {}, signal.title), signalFacts(signal), ...signalGrounds(run, p, signal)];
}
