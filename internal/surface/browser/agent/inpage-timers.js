// This runs in the page's own world. It tells watch.js of each short timer, and
// changes nothing about it.
(() => {
  const announce = dispatchEvent.bind(window), Announcement = CustomEvent;
  window.setTimeout = new Proxy(setTimeout, {
    apply(set, self, args) {
      if (typeof args[1] === 'number' && args[1] > 16 && args[1] <= 1000) announce(new Announcement('humanish-timer', { detail: args[1] }));
      return Reflect.apply(set, self, args);
    },
  });
})();
