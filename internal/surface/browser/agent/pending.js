// Whether the page has anything under way by which it could still answer an
// action. If not, gauge.js need not wait for it. This runs in the page's own
// world, and changes no result.

(() => {
  const SOON = 2000, GRACE = 100; // milliseconds
  const world = /** @type {Record<string, any>} */ (globalThis), now = performance.now.bind(performance);
  /** @type {number[]} */
  let dues = [];
  const intervals = new Set();
  let connected = false; // to something that may speak at any time

  /** @type {(delay: unknown) => void} */
  const expect = (delay) => {
    if (dues.length > 1000) dues = dues.filter((due) => due > now() - GRACE).slice(-500);
    dues.push(now() + (Number(delay) || 0));
  };
  /** @type {(owner: any, names: string[], note: (args: any[], result: unknown) => unknown) => void} */
  const follow = (owner, names, note) => {
    /** @type {<T>(args: any[], result: T) => T} */
    const noted = (args, result) => (note(args, result), result);
    for (const name of names.filter((known) => owner?.[known])) {
      owner[name] = new Proxy(owner[name], {
        apply: (method, self, args) => noted(args, Reflect.apply(method, self, args)),
        construct: (type, args, derived) => noted(args, Reflect.construct(type, args, derived)),
      });
    }
  };

  follow(world, ['setTimeout'], ([, delay]) => expect(delay));
  follow(world, ['requestAnimationFrame', 'requestIdleCallback'], () => expect(0));
  follow(world.Scheduler?.prototype, ['postTask'], ([, options]) => expect(options?.delay));
  follow(world, ['setInterval'], (_, id) => intervals.add(id));
  follow(world, ['clearInterval', 'clearTimeout'], ([id]) => intervals.delete(id));
  follow(IDBDatabase.prototype, ['transaction'], () => expect(SOON));
  follow(world.SubtleCrypto?.prototype, ['deriveBits', 'deriveKey', 'generateKey'], () => expect(SOON));
  follow(world, ['WebSocket', 'EventSource', 'Worker', 'SharedWorker', 'RTCPeerConnection', 'BroadcastChannel'], () => { connected = true; });
  follow(ReadableStream.prototype, ['getReader', 'pipeThrough', 'pipeTo'], () => { connected = true; });

  // The question is an event, and cancelling it says no.
  addEventListener('humanish-pending', (question) => {
    const isDue = dues.some((due) => due > now() - GRACE && due <= now() + SOON);
    if (!connected && !intervals.size && !isDue && !navigator.serviceWorker?.controller) question.preventDefault();
  });
})();
