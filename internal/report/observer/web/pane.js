// One participant's steps, one at a time: the stage, its caption and its controls.

import { announce, copyText, fill, h, icon, iconButton } from "./dom.js";
import { count, dotted, duration, notes, picturedSteps, stepName, tag } from "./parts.js";
import { clampStep } from "./route.js";
import { isSaved, toggleSaved } from "./saved.js";
import { createStage } from "./stage.js";

/** How long a step is shown while playing. */
const STEP_MS = 1200;

/**
 * @param {Run} run
 * @param {Participant} participant who has at least one step
 * @param {(step: number) => void} request asks the view to go to a step
 * @param {{saved?: () => void, playing?: () => void}} [on] is told when a moment is saved or removed, and when playing begins
 */
export function createPane(run, participant, request, on = {}) {
  const steps = participant.steps ?? [];
  const visual = steps.some((step) => step.frame || step.screen) || Boolean(participant.signals?.some((signal) => signal.after));
  const stage = createStage(run, participant);
  let current = 1;
  let timer = 0;

  const caption = h("div", { class: "caption", "aria-live": "polite" });
  const sides = h("div", { class: "choices sides", role: "group", "aria-label": "The signal's frames" });
  const slider = h("input", { type: "range", min: 1, max: steps.length, "aria-label": "Step", input: () => request(slider.valueAsNumber) });
  const play = iconButton("play", "Play", togglePlay);
  const save = iconButton("save", "Save this moment", toggleMoment);
  const zoom = (/** @type {number} */ levels) => visual && announce(`Zoom ${stage.zoomBy(levels) * 100}%`);
  const controls = h("div", { class: "controls" },
    iconButton("previous", "Previous step", () => request(current - 1)),
    play,
    iconButton("next", "Next step", () => request(current + 1)),
    slider,
    visual && [iconButton("zoomOut", "Zoom out", () => zoom(-1)), iconButton("zoomIn", "Zoom in", () => zoom(1))],
    save,
    iconButton("link", "Copy a link to this step", copyLink));

  const moment = () => ({ id: participant.id, step: current });

  /** @param {boolean} playing */
  function setPlaying(playing) {
    clearInterval(timer);
    if (playing) on.playing?.();
    timer = playing ? setInterval(advance, STEP_MS) : 0;
    play.title = play.ariaLabel = playing ? "Pause" : "Play";
    fill(play, icon(playing ? "pause" : "play"));
  }

  function advance() {
    if (current < steps.length) request(picturedSteps(participant).find((number) => number > current) ?? steps.length);
    else setPlaying(false);
  }

  function togglePlay() {
    if (!timer && current === steps.length) request(1);
    setPlaying(!timer);
  }

  function toggleMoment() {
    toggleSaved(run, moment());
    save.ariaPressed = String(isSaved(run, moment()));
    announce(save.ariaPressed === "true" ? `Saved ${stepName(participant, current)}` : `Removed ${stepName(participant, current)}`);
    on.saved?.();
  }

  function copyLink() {
    copyText(location.href.replace("?follow#", "#"), "Link copied");
  }

  /** @param {string} name @param {Picture} picture @param {boolean} pressed */
  function side(name, picture, pressed) {
    const click = () => {
      stage.show(current, picture);
      for (const other of sides.children) other.ariaPressed = String(other === button);
    };
    const button = h("button", { type: "button", "aria-pressed": String(pressed), click }, name);
    return button;
  }

  /** A script that failed has more steps than were taken. @param {Step} step */
  function position(step) {
    if (step.number) return `Step ${step.number} of ${participant.actions}${participant.opening < steps.length ? " taken" : ""}`;
    if (step.start) return "Before the first step";
    return current < steps.length ? "Between steps" : `After ${count(participant.actions, "step")}`;
  }

  return {
    element: h("div", { class: "pane" }, visual && stage.element, sides, controls, caption),
    visual,
    step: () => current,
    stop: () => setPlaying(false),

    /** @param {number} number @param {Signal} [signal] one of that step, whose frames then take the stage */
    show(number, signal) {
      current = clampStep(participant, number);
      const step = steps[current - 1];
      if (visual) stage.show(current, signal?.after ?? signal?.before);
      fill(sides, signal?.before && signal.after && [side("Before", signal.before, false), side("After", signal.after, true)]).hidden = !sides.firstChild;
      slider.valueAsNumber = current;
      slider.ariaValueText = `${position(step)}: ${step.title}`;
      save.ariaPressed = String(isSaved(run, moment()));
      fill(caption,
        h("p", { class: "eyebrow" }, dotted(position(step), step.turn && `turn ${step.turn}`, step.ms && `at ${duration(step.ms)}`), tag(step.origin)),
        h("h2", {}, step.title),
        step.address && h("p", { class: "muted" }, "Taken on ", h("span", { class: "address" }, step.address)),
        notes({ ...step, notes: step.notes?.filter((note) => !signal || note.kind !== "signal" || note.text?.toLowerCase() === signal.title.toLowerCase()) }));
    },

    /** @type {Record<string, () => void>} */
    keys: {
      ArrowLeft: () => request(current - 1),
      ArrowRight: () => request(current + 1),
      Home: () => request(-Infinity),
      End: () => request(Infinity),
      p: togglePlay,
      s: toggleMoment,
      c: copyLink,
      "+": () => zoom(1),
      "=": () => zoom(1),
      "-": () => zoom(-1),
      0: () => zoom(-Infinity),
    },
  };
}
