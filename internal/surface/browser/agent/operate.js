// The part of the API with which the harness operates controls.

/** @type {<A extends unknown[], T>(method: (el: Element, ...args: A) => T) => (handle: Handle, ...args: A) => T | null} */
const onHeld = (method) => (handle, ...args) => {
  const el = held(handle);
  return el && method(el, ...args);
};

const operating = {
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
  lostKeys,
  editorHolds,
  pasteInEditor,
  after,
  setClip,
};
