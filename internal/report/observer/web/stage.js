// Shows a frame with its mark, or a terminal's screen, at some zoom.

import { centre, fill, h } from "./dom.js";
import { frameOf, placeBox, screenOf, stepName } from "./parts.js";

const ZOOMS = [1, 1.5, 2, 3, 4];

/** @param {Run} run @param {Participant} participant */
export function createStage(run, participant) {
  const image = h("img", { load: place, error: () => fill(element, h("p", { class: "muted" }, "This frame is missing from the bundle.")) });
  const marker = h("span", { class: "marker", role: "img", hidden: true });
  const box = h("span", { class: "box", role: "img", "aria-label": "What the signal is about", hidden: true });
  const borrowed = h("p", { class: "borrowed", hidden: true });
  const sheet = h("div", { class: "sheet" }, image, marker, box, borrowed);
  const element = h("div", { class: "stage", role: "group", "aria-label": `What ${participant.id} saw` });
  let zoom = 0;
  /** @type {Picture} */
  let shown = {};

  const mark = () => [box, marker].find((e) => !e.hidden);

  // Marks are in pixels of the frame as it was captured. A blurred frame is
  // stored smaller, and then the participant has the size that it had.
  function place() {
    const size = { width: participant.width || image.naturalWidth, height: participant.height || image.naturalHeight };
    if (!image.complete || !image.naturalWidth) return;
    sheet.style.setProperty("--ratio", String(image.naturalWidth / image.naturalHeight));
    const { point } = shown;
    [marker.hidden, box.hidden] = [!point, !shown.box];
    if (shown.box) placeBox(box, shown.box, size);
    if (point) {
      marker.style.left = `${(100 * point.x) / size.width}%`;
      marker.style.top = `${(100 * point.y) / size.height}%`;
      marker.setAttribute("aria-label", `${shown.focus ? "Focus" : "Action"} at ${point.x}, ${point.y}`);
    }
    centre(element, mark());
  }

  /** @param {Picture} picture @param {string} alt @param {string} remark */
  function draw(picture, alt, remark) {
    const src = frameOf(run, picture) ?? "";
    shown = picture;
    marker.classList.toggle("focus", Boolean(picture.focus));
    fill(borrowed, remark).hidden = !remark;
    image.alt = alt;
    if (image.getAttribute("src") !== src) image.src = src;
    if (!sheet.isConnected) fill(element, sheet);
    place();
  }

  return {
    element,

    /** A step without a frame borrows an earlier one of its address, and says so. @param {number} number @param {Picture} [instead] */
    show(number, instead) {
      const steps = participant.steps ?? [], step = steps[number - 1];
      const screen = screenOf(participant, step);
      const like = step.address ? steps.slice(0, number).findLastIndex((other) => other.frame && other.address === step.address) : -1;
      marker.hidden = box.hidden = true;
      if (instead?.frame || step.frame) draw(instead?.frame ? instead : step, `The screen at: ${step.title}`, "");
      else if (screen !== undefined) fill(element, h("pre", { class: "screen" }, screen));
      else if (like >= 0) draw({ frame: steps[like].frame }, "An earlier screen", `No frame of this step. This is its page at ${stepName(participant, like + 1)}.`);
      else fill(element, h("p", { class: "muted" }, "No frame was saved of this step."));
    },

    /** Zooms in or out by some levels, around the mark, and returns the factor. @param {number} levels */
    zoomBy(levels) {
      zoom = Math.max(0, Math.min(ZOOMS.length - 1, zoom + levels));
      element.style.setProperty("--zoom", String(ZOOMS[zoom]));
      element.classList.toggle("zoomed", zoom > 0);
      // With the focus on a zoomed frame, the arrow keys pan it.
      element.tabIndex = zoom > 0 ? 0 : -1;
      centre(element, mark() ?? sheet);
      return ZOOMS[zoom];
    },
  };
}
