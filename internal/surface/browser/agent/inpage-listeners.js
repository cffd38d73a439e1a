// This runs in the page's own world, where listeners can be seen, with the
// console's functions. It tells reacts.js which elements answer a pointer.
(() => {
  /** @type {Record<string, number>} */
  const kinds = {
    click: 1, dblclick: 1, doubleclick: 1, contextmenu: 1, mousedown: 1, mouseup: 1, pointerdown: 1, pointerup: 1, touchstart: 1, touchend: 1,
    dragstart: 2, drop: 4, dragover: 4, mouseenter: 8, mouseover: 8, pointerenter: 8, pointerover: 8, wheel: 16,
  };
  const MOST_TYPES = 20; // a framework's root listens to everything
  /** @type {(target: EventTarget, detail: number) => void} */
  const tell = (target, detail) => { target.dispatchEvent(new CustomEvent('humanish-reacts', { detail, composed: true })); };
  // jQuery keeps the selectors of delegated handlers on the element that listens for them.
  /** @type {(owner: ParentNode) => void} */
  const tellDelegates = (owner) => {
    for (const [, data] of Object.entries(owner).filter(([key]) => /^jQuery\d+$/.test(key))) {
      for (const { type, selector } of /** @type {{type: string, selector?: string}[]} */ (Object.values(data?.events ?? {}).flat())) {
        try {
          if (selector && kinds[type]) for (const el of owner.querySelectorAll(selector)) tell(el, kinds[type]);
        } catch { /* a selector of jQuery's own */ }
      }
    }
  };
  tell(document, 0);
  for (const owner of [document, document.body]) if (owner) tellDelegates(owner);
  /** @type {(Document | ShadowRoot)[]} */
  const trees = [document];
  for (const tree of trees) {
    for (const el of tree.querySelectorAll(':not(a[href], button, input, select, textarea, option, script, style, html, body)')) {
      if (el.shadowRoot) trees.push(el.shadowRoot);
      const types = Object.keys(getEventListeners(el));
      if (types.length > MOST_TYPES) continue;
      if (types.length) tellDelegates(el);
      // Frameworks that listen at the root keep each element's handlers on it.
      for (const [key, value] of Object.entries(el)) {
        if (typeof value === 'function' || Array.isArray(value)) types.push(key.replace(/^(__|\$\$)/, ''));
        else if (/^__react(Props|EventHandlers)/.test(key)) types.push(...Object.keys(value).filter((name) => /^on/.test(name) && value[name]).map((name) => name.slice(2).toLowerCase()));
      }
      const detail = types.reduce((all, type) => all | kinds[type], 0);
      if (detail) tell(el, detail);
    }
  }
})();
