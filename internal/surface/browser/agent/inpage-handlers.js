// This runs in the page's own world, with the console's functions. It gives a
// function that returns the app's functions which answer a use of its element.
((/** @type {(target: EventTarget) => Record<string, any[]>} */ listenersOf) => /** @this {Element} */ function () {
  const MOST_TYPES = 20; // a framework's root listens to everything
  /** @type {(owner: any, type: string) => unknown[]} */
  const keptOn = (owner, type) => Object.entries(owner).flatMap(([key, /** @type {any} */ kept]) => {
    if (key === `__${type}` || key === `$$${type}`) return [kept].flat(); // Svelte, Solid
    if (/^__react(Props|EventHandlers)/.test(key)) return Object.keys(kept).filter((name) => name.toLowerCase() === `on${type}`).map((name) => kept[name]);
    if (!/^jQuery\d+$/.test(key)) return [];
    return (kept?.events?.[type] ?? []).filter((/** @type {any} */ h) => (h.selector ? this.closest(h.selector) : owner === this)).map((/** @type {any} */ h) => h.handler);
  });
  // An attribute such as onclick="save()" stands for the function that it calls.
  /** @type {(owner: Element, type: string) => unknown[]} */
  const namedBy = (owner, type) => {
    const name = /^\s*(?:return\s+)?([\w$]+)\(/.exec(owner.getAttribute(`on${type}`) ?? '')?.[1];
    return name ? [Reflect.get(window, name)] : [];
  };
  /** @type {(owner: Element, type: string) => unknown[]} */
  const addedTo = (owner, type) => {
    const all = listenersOf(owner);
    // Vue listens with a function of its own, which has the app's as its value.
    return Object.keys(all).length > MOST_TYPES ? [] : (all[type] ?? []).flatMap(({ listener }) => listener.value ?? listener.handleEvent ?? listener);
  };
  /** @type {(owner: Element, types: string[]) => unknown[]} */
  const on = (owner, types) => types.flatMap((type) => [...namedBy(owner, type), ...keptOn(owner, type), ...addedTo(owner, type)]);

  const control = /** @type {HTMLButtonElement} */ (this);
  const isField = control.matches('input:not([type=submit], [type=button]), select, textarea');
  let found = on(this, isField ? ['change', 'input', 'keydown', 'keyup', 'click'] : ['click', 'mousedown', 'pointerdown']);
  if (control.form && (isField || control.type === 'submit')) found.push(...on(control.form, ['submit']));
  for (let up = this.parentElement; up && up !== document.body && !found.length; up = up.parentElement) found = on(up, [isField ? 'change' : 'click']);
  if (!found.length) found = [document.body, document].flatMap((owner) => keptOn(owner, 'click'));
  return found.filter((handler) => typeof handler === 'function').slice(0, 6);
})(getEventListeners);
