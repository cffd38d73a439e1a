package browser

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

// clip is the content of a participant's clipboard, by media type. The
// browser's own is shared by all participants, and with whoever is watching.
type clip map[string]string

// ownClipboard has navigator.clipboard talk to agent/clipboard.js.
const ownClipboard = `if (globalThis.Clipboard) {
  const write = async (content) => { dispatchEvent(new CustomEvent('humanish-write', {detail: JSON.stringify(content)})); };
  const read = () => new Promise((resolve) => {
    addEventListener('humanish-clip', (event) => resolve(JSON.parse(event.detail)), {once: true});
    dispatchEvent(new Event('humanish-read'));
  });
  Object.assign(Clipboard.prototype, {
    writeText: (text) => write({'text/plain': String(text)}),
    readText: async () => (await read())['text/plain'] ?? '',
    async write([item]) {
      const content = {};
      for (const type of item?.types ?? []) if (type.startsWith('text/')) content[type] = await (await item.getType(type)).text();
      return write(content);
    },
    async read() {
      const content = await read();
      return Object.keys(content).length ? [new ClipboardItem(content)] : [];
    },
  });
}`

// followClipboard takes the messages of agent/clipboard.js. The caller holds mu.
func (s *Session) followClipboard(session chrome.Session, e chrome.Event) {
	chrome.On(e, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		if e.Type != runtime.ConsoleAPICalledTypeDebug || len(e.Args) != 2 {
			return
		}
		for w := range maps.Values(s.worlds) {
			if w.session != session || w.id != e.ExecutionContextID {
				continue
			}
			switch valueText(e.Args[0]) {
			case "humanish: copied":
				var text string
				var content clip
				if json.Unmarshal(e.Args[1].Value, &text) == nil && json.Unmarshal([]byte(text), &content) == nil {
					s.clipboard = content
				}
			case "humanish: clipboard wanted":
				content := s.clipboard
				s.spawn(func() { _, _ = ask[any](s.life, &frame{world: w}, "setClip", content) })
			}
		}
	})
}

// preparePaste gives the participant's clipboard to the frame that has the focus.
func (s *Session) preparePaste(ctx context.Context) error {
	el, err := s.focus(ctx)
	if err == nil {
		_, err = ask[any](ctx, el.frame, "setClip", locked(s, func() clip { return s.clipboard }))
	}
	return err
}
