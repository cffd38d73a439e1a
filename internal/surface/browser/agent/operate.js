// The part of the API with which the harness operates controls.

import { setClip } from './clipboard.js';
import { held, hold } from './dom.js';
import { editorAt } from './editors.js';
import { factsOf, pick, restyle } from './fields.js';
import { highlight, listing, offerOf, rememberClosed } from './lists.js';
import { bearing, controlOf } from './roving.js';
import { after, editorHolds, gripOf, handedOver, keepsUp, lostKeys, meterOf, pasteInEditor, segmentsOf, typingRoom } from './typing.js';

/** @type {<A extends unknown[], T>(method: (el: Element, ...args: A) => T) => (handle: Handle, ...args: A) => T | null} */
const onHeld = (method) => (handle, ...args) => {
  const el = held(handle);
  return el && method(el, ...args);
};

export const operating = {
  facts: onHeld(factsOf),
  pick: onHeld((el, /** @type {string} */ value) => pick(/** @type {HTMLInputElement} */ (el), value)),
  restyle: onHeld(restyle),
  rememberClosed,
  listing: onHeld(listing),
  highlight: onHeld(highlight),
  offer: onHeld(offerOf),
  bearing: onHeld(bearing),
  segments: onHeld((el) => segmentsOf(el).map(meterOf)),
  meter: onHeld((el) => meterOf(controlOf(el))),
  grip: onHeld(gripOf),
  typingRoom,
  handedOver,
  keepsUp,
  lostKeys,
  editorAt: onHeld((el) => hold(editorAt(el) ?? el)),
  editorHolds,
  pasteInEditor,
  after,
  setClip,
};
