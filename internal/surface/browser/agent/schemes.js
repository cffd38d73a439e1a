// A mailto: or tel: address would start a program of this machine, and file: or
// chrome: is blocked without a word. Both are stopped here, and the harness told.

/** @type {(event: Event, address: string) => void} */
function keepToTheWeb(event, address) {
  const scheme = URL.parse(address)?.protocol;
  if (!scheme || event.defaultPrevented || ['http:', 'https:', 'about:', 'blob:', 'data:', 'javascript:'].includes(scheme)) return;
  event.preventDefault();
  console.debug('humanish: refused scheme', scheme.slice(0, -1));
}

/** @type {() => void} */
export function refuseOtherSchemes() {
  globalThis.navigation?.addEventListener('navigate', (event) => keepToTheWeb(event, event.destination.url));
  addEventListener('click', (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (link) keepToTheWeb(event, link.href);
  });
}
