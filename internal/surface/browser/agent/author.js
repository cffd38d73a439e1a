// What the author of a lab asks of a page: conditions on targets, and debugging aids.

// controlsOf gives the value and states of those elements that can be seen. It
// is null for a document in which the absence of an element proves nothing.
/** @type {(list: Handle[] | null) => {value: string, states: string[]}[] | null} */
function controlsOf(list) {
  if (document.readyState === 'loading' || location.protocol === 'chrome-error:') return null;
  const found = /** @type {Element[]} */ ((list ?? []).map(held).filter(Boolean));
  return found.filter((el) => !isTransparent(el) || toggleRoles.has(roleOf(el)) || is(el, 'input[type=file]')).map((el) => {
    const control = closest(el, isControl) ?? el.closest('label')?.control ?? el;
    const states = statesOf(control).map((state) => state.replace(/:.*/s, ''));
    return { value: valueOf(control), states: states.includes('disabled') ? states : ['enabled', ...states] };
  });
}
