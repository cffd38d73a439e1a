// What the last input began that is still under way: a timer, a poll, a message to
// a socket or a worker. This runs in the page's own world, and changes no result.

(() => {
  const LONGEST = 6000, STORAGE = 300; // milliseconds
  const world = /** @type {Record<string, any>} */ (globalThis), now = performance.now.bind(performance);
  const dispatch = dispatchEvent.bind(window), Answer = CustomEvent, { stringify } = JSON;
  /** @type {Map<unknown, {due: number, input: number}>} */
  const timers = new Map();
  /** @type {Map<unknown, number>} */
  const intervals = new Map(); // the input that began each
  let input = 0; // counts inputs; the load is the first
  let cause = -1; // the input behind the timer that is running, if one is
  let spokeAt = -1, listening = false, soonUntil = 0;

  for (const type of ['pointerdown', 'keydown', 'input', 'popstate']) addEventListener(type, () => { input++; }, true);

  /** @type {(owner: any, names: string[], around: (call: (args: any[]) => any, args: any[]) => unknown) => void} */
  const wrap = (owner, names, around) => {
    for (const name of names.filter((known) => owner?.[known])) {
      owner[name] = new Proxy(owner[name], {
        apply: (method, self, args) => around((given) => Reflect.apply(method, self, given), args),
        construct: (type, args, derived) => /** @type {object} */ (around((given) => Reflect.construct(type, given, derived), args)),
      });
    }
  };
  /** @type {(owner: any, names: string[], note: () => void) => void} */
  const follow = (owner, names, note) => wrap(owner, names, (call, args) => (note(), call(args)));
  // A timer that a timer sets has the same cause, so a page's own clock never counts as an answer.
  /** @type {(callback: unknown, by: number, first: () => void) => unknown} */
  const causedBy = (callback, by, first) => (typeof callback !== 'function' ? callback : /** @this {unknown} */ function run(/** @type {unknown[]} */ ...args) {
    first();
    cause = by;
    try {
      return callback.apply(this, args);
    } finally {
      cause = -1;
    }
  });

  wrap(world, ['setTimeout'], (call, [callback, delay, ...rest]) => {
    const by = cause < 0 ? input : cause, id = call([causedBy(callback, by, () => timers.delete(id)), delay, ...rest]);
    if (!(delay > LONGEST) && typeof callback === 'function') timers.set(id, { due: now() + (Number(delay) || 0), input: by });
    return id;
  });
  wrap(world, ['setInterval'], (call, [callback, delay, ...rest]) => {
    const by = cause < 0 ? input : cause, id = call([causedBy(callback, by, () => {}), delay, ...rest]);
    if (!(delay > LONGEST)) intervals.set(id, by);
    return id;
  });
  wrap(world, ['clearTimeout', 'clearInterval'], (call, args) => (timers.delete(args[0]), intervals.delete(args[0]), call(args)));
  follow(IDBDatabase.prototype, ['transaction'], () => { soonUntil = now() + STORAGE; });
  follow(world.SubtleCrypto?.prototype, ['deriveBits', 'deriveKey', 'generateKey'], () => { spokeAt = input; });
  follow(WebSocket.prototype, ['send'], () => { spokeAt = cause < 0 ? input : spokeAt; });
  follow(Worker.prototype, ['postMessage'], () => { spokeAt = cause < 0 ? input : spokeAt; });
  follow(world, ['WebSocket', 'EventSource', 'SharedWorker', 'RTCPeerConnection'], () => { [listening, spokeAt] = [true, input]; });

  addEventListener('humanish-pending', () => {
    const dues = [...timers.values()].filter((timer) => timer.input === input).map(({ due }) => due), began = [...intervals.values()];
    if (soonUntil > now()) dues.push(soonUntil);
    dispatch(new Answer('humanish-pending-answer', { detail: stringify({
      due: dues.length ? Math.max(1, Math.ceil(Math.min(...dues) - now())) : 0,
      awaiting: input > 0 && (spokeAt === input || began.includes(input)),
      live: listening || began.length > 0 || timers.size > dues.length,
    }) }));
  }, true);
})();
