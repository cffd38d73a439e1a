// This runs in the page's own world. It tells watch.js of each short timer and each
// request for a frame, and changes nothing about them.
(() => {
  const announce = dispatchEvent.bind(window), Announcement = CustomEvent;
  window.setTimeout = new Proxy(setTimeout, {
    apply(set, self, args) {
      if (typeof args[1] === 'number' && args[1] > 16 && args[1] <= 1000) announce(new Announcement('humanish-timer', { detail: args[1] }));
      return Reflect.apply(set, self, args);
    },
  });
  window.requestAnimationFrame = new Proxy(requestAnimationFrame, {
    apply(request, self, args) {
      announce(new Announcement('humanish-frame'));
      return Reflect.apply(request, self, args);
    },
  });
})();
