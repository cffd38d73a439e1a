// Where a control is in a screenshot, so that the evidence can mark it there.

import { contentBox, inView, probe } from './aim.js';
import { elementAt, lineage } from './dom.js';
import { describe } from './find.js';
import { subjectOf } from './identify.js';
import { hasTransparentFace } from './seen.js';
import { scene } from './still.js';

// sighting gives a point at which el can be seen now, if there is one. It scrolls nothing.
/** @type {(el: Element | null, offset: Point | null) => {point?: Point, scene: string, moving?: boolean}} */
export function sighting(el, offset) {
  if (!el || hasTransparentFace(el)) return { scene: scene() };
  const moving = lineage(el).some((a) => a.getAnimations().some(({ playState }) => playState === 'running'));
  return { point: probe(el, { offset }).point, scene: scene(), moving };
}

// sightingThrough carries a point in a frame out to this page, if it can be seen there.
/** @type {(frame: Element | null, inner: Point) => Point | null} */
export function sightingThrough(frame, inner) {
  if (!frame) return null;
  const { x, y, scale } = contentBox(frame);
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  return inView(point) && elementAt(point.x, point.y) === frame ? point : null;
}

// caption names what a person means by pointing at el. Blank space has no name.
/** @type {(el: Element | null) => Target} */
export function caption(el) {
  const subject = el && subjectOf(el);
  return subject ? describe(subject) : {};
}
