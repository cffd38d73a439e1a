// Effects that leave no trace on the page, such as a sound or the print dialog.
// Only the page's own world sees them, so this script runs there. It
// changes no result, and tells traces.js by an event.

(() => {
  const dispatch = dispatchEvent.bind(window), Told = Event;
  const tell = () => dispatch(new Told('humanish-outside'));
  const world = /** @type {Record<string, any>} */ (globalThis);

  for (const [owner, ...methods] of [
    [world, 'print', 'showOpenFilePicker', 'showSaveFilePicker', 'showDirectoryPicker'],
    [Document.prototype, 'execCommand'],
    [Navigator.prototype, 'share', 'vibrate', 'setAppBadge', 'clearAppBadge', 'requestMIDIAccess'],
    [Element.prototype, 'requestFullscreen', 'requestPointerLock'],
    [HTMLVideoElement.prototype, 'requestPictureInPicture'],
    [HTMLInputElement.prototype, 'showPicker'],
    [HTMLMediaElement.prototype, 'play'],
    [world.AudioScheduledSourceNode?.prototype, 'start'],
    [world.AudioBufferSourceNode?.prototype, 'start'],
    [world.SpeechSynthesis?.prototype, 'speak'],
    [world.Geolocation?.prototype, 'getCurrentPosition', 'watchPosition'],
    [world.MediaDevices?.prototype, 'getUserMedia', 'getDisplayMedia'],
    [world.CredentialsContainer?.prototype, 'create', 'get'],
    [world.Notification, 'requestPermission'],
    [world.WakeLock?.prototype, 'request'],
    [world.PushManager?.prototype, 'subscribe'],
    [world.PaymentRequest?.prototype, 'show'],
    [world.EyeDropper?.prototype, 'open'],
    [world.ScreenOrientation?.prototype, 'lock'],
    [world.StorageManager?.prototype, 'persist'],
    ...['Bluetooth', 'USB', 'HID', 'Serial'].map((kind) => [world[kind]?.prototype, 'requestDevice', 'requestPort']),
    // What these draw cannot be read back. A frame begins so.
    ...['WebGLRenderingContext', 'WebGL2RenderingContext'].map((kind) => [world[kind]?.prototype, 'clear']),
  ]) {
    for (const name of methods.filter((method) => owner?.[method])) {
      owner[name] = new Proxy(owner[name], { apply: (method, self, args) => (tell(), Reflect.apply(method, self, args)) });
    }
  }

  // A page that looks for the share sheet, which this browser may lack, would have opened it on a phone.
  /** @type {(name: string | symbol) => unknown} */
  const sought = (name) => (name === 'share' || name === 'canShare') && tell();
  Object.setPrototypeOf(Navigator.prototype, new Proxy({}, {
    get: (base, name, self) => (sought(name), Reflect.get(base, name, self)),
    has: (base, name) => (sought(name), Reflect.has(base, name)),
  }));
})();
