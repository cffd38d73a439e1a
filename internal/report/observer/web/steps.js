// The two ways to pick a step: a filmstrip and a list.

import { centre, fill, h } from "./dom.js";
import { frameOf, hasTrouble, notes, picturedSteps, tag, thumbnail } from "./parts.js";
import { linkTo } from "./route.js";
import { savedMoments } from "./saved.js";
import { signalsAt } from "./signals.js";

/** How many steps are in the document at once, however long the session. */
const PAGE = 200;

/** @param {Participant} participant @param {Step} step @param {number} index */
const shortName = (participant, step, index) => step.number ?? (step.start ? "start" : index === participant.steps?.length ? "last" : "wait");

/**
 * A scrolling list of links to steps, of which only the current one is a tab stop.
 * @param {Run} run
 * @param {Participant} participant
 * @param {(step: number) => void} request
 * @param {{name: string, kind: string, numbers: number[], draw: (step: Step, number: number) => import("./dom.js").Child[]}} style
 */
function createPicker(run, participant, request, { name, kind, numbers, draw }) {
  const steps = participant.steps ?? [];
  const element = h("ol", { class: kind, "aria-label": name });
  /** @type {HTMLAnchorElement[]} */
  let links = [];
  let first = -1;

  /** @param {Step} step @param {number} number */
  function link(step, number) {
    const click = (/** @type {Event} */ event) => {
      if (event instanceof MouseEvent && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
      event.preventDefault();
      request(number);
    };
    const href = linkTo("play", { id: participant.id, step: number });
    return h("a", { href, click, class: hasTrouble(step) ? "trouble" : undefined }, draw(step, number));
  }

  /** @param {string} text @param {number} number */
  const more = (text, number) => h("li", {}, h("button", { type: "button", class: "more", click: () => request(number) }, text));

  return {
    element,
    /** @param {number} current */
    show(current) {
      const focused = element.contains(document.activeElement);
      const nearest = Math.max(0, numbers.findLastIndex((number) => number <= current));
      const start = Math.floor(nearest / PAGE) * PAGE;
      if (start !== first) {
        first = start;
        links = numbers.slice(first, first + PAGE).map((number) => link(steps[number - 1], number));
        fill(element,
          first > 0 && more("Earlier steps", numbers[first - 1]),
          links.map((a) => h("li", {}, a)),
          first + PAGE < numbers.length && more("Later steps", numbers[first + PAGE]));
      }
      const saved = new Set(savedMoments(run).filter((m) => m.id === participant.id).map((m) => m.step));
      links.forEach((a, i) => {
        a.ariaCurrent = numbers[first + i] === current ? "step" : null;
        a.tabIndex = first + i === nearest ? 0 : -1;
        a.classList.toggle("saved", saved.has(numbers[first + i]));
      });
      const active = links[nearest - first];
      if (focused) active.focus({ preventScroll: true });
      centre(element, active);
    },
  };
}

/** @param {Run} run @param {Participant} participant @param {(step: number) => void} request */
export function createFilmstrip(run, participant, request) {
  return createPicker(run, participant, request, {
    name: "Filmstrip",
    kind: "film",
    numbers: picturedSteps(participant),
    draw(step, index) {
      const frame = frameOf(run, signalsAt(participant, index)[0]?.after ?? step);
      return [frame && thumbnail(frame), h("span", {}, h("span", { class: "unseen" }, step.number ? "Frame of step " : "Frame: "), shortName(participant, step, index))];
    },
  });
}

/** @param {Run} run @param {Participant} participant @param {(step: number) => void} request */
export function createStepList(run, participant, request) {
  return createPicker(run, participant, request, {
    name: "Steps",
    kind: "steps",
    numbers: (participant.steps ?? []).map((_, i) => i + 1),
    draw: (step, index) => [
      h("span", { class: "number" }, shortName(participant, step, index)),
      h("div", {}, h("p", { class: "title" }, step.title, " ", tag(step.origin)), notes(step)),
    ],
  });
}
