// One participant's steps, one at a time: the stage, its caption and its controls.

import { announce, fill, h, icon, iconButton } from "./dom.js";
import { count, dotted, duration, notes, stepName, tag } from "./parts.js";
import { clampStep } from "./route.js";
import { isSaved, toggleSaved } from "./saved.js";
import { createStage } from "./stage.js";

/** How long a step is shown while playing. */
const STEP_MS = 1200;

/**
 * @param {Run} run
 * @param {Participant} participant who has at least one step
 * @param {(step: number) => void} request asks the view to go to a step
 * @param {() => void} [saved] is told when a moment is saved or removed
 */
export function createPane(run, participant, request, saved) {
  const steps = participant.steps ?? [];
  const visual = steps.some((step) => step.frame || step.screen);
  const stage = createStage(run, participant);
  let current = 1;
  let timer = 0;

  const caption = h("div", { class: "caption", "aria-live": "polite" });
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
    timer = playing ? setInterval(() => (current < steps.length ? request(current + 1) : setPlaying(false)), STEP_MS) : 0;
    play.title = play.ariaLabel = playing ? "Pause" : "Play";
    fill(play, icon(playing ? "pause" : "play"));
  }

  function togglePlay() {
    if (!timer && current === steps.length) request(1);
    setPlaying(!timer);
  }

  function toggleMoment() {
    toggleSaved(run, moment());
    save.ariaPressed = String(isSaved(run, moment()));
    announce(save.ariaPressed === "true" ? `Saved ${stepName(participant, current)}` : `Removed ${stepName(participant, current)}`);
    saved?.();
  }

  async function copyLink() {
    const link = location.href.replace("?follow#", "#");
    try {
      await navigator.clipboard.writeText(link);
      announce("Link copied");
    } catch {
      announce("The browser would not copy. The address bar has the link.");
    }
  }

  /** A script that failed has more steps than were taken. @param {Step} step */
  function position(step) {
    if (step.number) return `Step ${step.number} of ${participant.actions}${participant.opening < steps.length ? " taken" : ""}`;
    return current < steps.length ? "Between steps" : `After ${count(participant.actions, "step")}`;
  }

  return {
    element: h("div", { class: "pane" }, visual && stage.element, controls, caption),
    visual,
    step: () => current,
    stop: () => setPlaying(false),

    /** @param {number} number */
    show(number) {
      current = clampStep(participant, number);
      const step = steps[current - 1];
      if (visual) stage.show(step);
      slider.valueAsNumber = current;
      slider.ariaValueText = `${position(step)}: ${step.title}`;
      save.ariaPressed = String(isSaved(run, moment()));
      fill(caption,
        h("p", { class: "eyebrow" }, dotted(position(step), step.turn && `turn ${step.turn}`, step.ms && `at ${duration(step.ms)}`), tag(step.origin)),
        h("h2", {}, step.title),
        notes(step));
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
