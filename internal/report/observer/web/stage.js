// Shows what a participant saw at a step, with its action marked, at some zoom.

import { centre, fill, h } from "./dom.js";
import { frameOf, screenOf } from "./parts.js";

const ZOOMS = [1, 1.5, 2, 3, 4];

/** @param {Run} run @param {Participant} participant */
export function createStage(run, participant) {
  const image = h("img", { load: place, error: () => fill(element, h("p", { class: "muted" }, "This frame is missing from the bundle.")) });
  const marker = h("span", { class: "marker", role: "img", hidden: true });
  const sheet = h("div", { class: "sheet" }, image, marker);
  const element = h("div", { class: "stage", role: "group", "aria-label": `What ${participant.id} saw` });
  let zoom = 0;
  /** @type {Step["point"]} */
  let point;

  // Points are in pixels of the frame as it was captured. A blurred frame is
  // stored smaller, and then the participant has the size that it had.
  function place() {
    const width = participant.width || image.naturalWidth;
    const height = participant.height || image.naturalHeight;
    if (!image.complete || !image.naturalWidth) return;
    sheet.style.setProperty("--ratio", String(image.naturalWidth / image.naturalHeight));
    marker.hidden = !point;
    if (!point) return;
    marker.style.left = `${(100 * point.x) / width}%`;
    marker.style.top = `${(100 * point.y) / height}%`;
    marker.setAttribute("aria-label", `${marker.classList.contains("focus") ? "Focus" : "Action"} at ${point.x}, ${point.y}`);
    centre(element, marker);
  }

  return {
    element,

    /** @param {Step} step */
    show(step) {
      const frame = frameOf(run, step);
      const screen = screenOf(participant, step);
      point = step.point;
      marker.hidden = true;
      marker.classList.toggle("focus", Boolean(step.focus));
      if (frame) {
        image.alt = `The screen at: ${step.title}`;
        if (image.getAttribute("src") !== frame) image.src = frame;
        if (!sheet.isConnected) fill(element, sheet);
        place();
      } else if (screen !== undefined) {
        fill(element, h("pre", { class: "screen" }, screen));
      } else {
        fill(element, h("p", { class: "muted" }, "No frame was saved of this step."));
      }
    },

    /** Zooms in or out by some levels, around the action, and returns the factor. @param {number} levels */
    zoomBy(levels) {
      zoom = Math.max(0, Math.min(ZOOMS.length - 1, zoom + levels));
      element.style.setProperty("--zoom", String(ZOOMS[zoom]));
      element.classList.toggle("zoomed", zoom > 0);
      // With the focus on a zoomed frame, the arrow keys pan it.
      element.tabIndex = zoom > 0 ? 0 : -1;
      centre(element, point && !marker.hidden ? marker : sheet);
      return ZOOMS[zoom];
    },
  };
}
