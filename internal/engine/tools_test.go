package engine_test

import (
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestEveryPointerToolWorksAndReplays(t *testing.T) {
	testenv.Browser(t)
	const page = `<!doctype html><canvas id=pad style="position:fixed;left:500px;top:0"></canvas>
		<button id=file>report.pdf</button><table><tr><td>Ada<td>Edit<tr><td>Bo<td>Edit</table>
		<section id=strip aria-label=Weeks style="width:200px;overflow:auto"><p style="width:900px">Weeks</section><p>Read the terms of sale first</p><p id=log>Did:</p><script>
		const did = what => log.append(' ' + what);
		file.ondblclick = () => did('open');
		file.oncontextmenu = () => { did('menu'); return false };
		file.onclick = e => e.shiftKey && did('range');
		onclick = e => e.target.matches('td') && did(e.target.previousSibling.textContent);
		strip.onscrollend = () => did('week ' + strip.scrollLeft);
		pad.onclick = e => did('dot ' + e.offsetX);
		</script>`
	server := mock.Start(t, func(r mock.Request) mock.Reply {
		file := r.Ref("report.pdf")
		steps := []mock.Reply{
			mock.Use("click_text", "text", "Made up"),
			mock.Use("click_text", "text", "terms of sale"),
			mock.Use("double_click", "ref", file),
			mock.Use("right_click", "ref", file),
			mock.Use("click", "ref", file, "hold", "Shift"),
			mock.Use("click_text", "text", "Edit", "within", "Bo"),
			mock.Use("scroll", "ref", r.Ref(`region "Weeks"`), "direction", "right", "pixels", "120"),
			mock.Use("click_at", "x", "540", "y", "30"),
		}
		if r.Closing() {
			return mock.Report("Done.")
		}
		if r.Turn > len(steps) {
			return mock.Use("finish", "outcome", "not_reached", "message", r.Last)
		}
		return steps[r.Turn-1]
	})
	lab := labs.Lab{
		ID: "tools", Mission: "Use everything.", Actor: labs.OpenAI{Mode: labs.OpenAITools, Frames: true},
		Subject: labs.Handler(func() http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
		}),
		StopWhen:     labs.TextIncludes("Did: open menu range Bo week 120 dot 40"),
		Participants: []labs.Participant{{Viewport: labs.Viewport{Width: 800, Height: 400}}},
		Recording:    filepath.Join(t.TempDir(), "journey.json"), SkipReplayCheck: true, Analysis: labs.Analysis{Off: true},
	}
	for _, mode := range []labs.Mode{labs.ModeLive, labs.ModeReplay} {
		requests := server.Count()
		result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Mode: mode, Armed: mode == labs.ModeLive})
		assert.NilError(t, err)
		p := result.Participants[0]
		assert.Assert(t, p.ReachedGoal(), "%s: %s\n%s\n%+v", mode, p.Detail, p.Message, p.Steps)
		if mode == labs.ModeLive {
			assert.Equal(t, p.Steps[0].Blame, labs.BlameHarness, "text that a model made up is no fault of the app's")
			assert.Equal(t, p.Steps[1].Blame, labs.BlameHarness)
			assert.Assert(t, strings.Contains(p.Steps[1].Failure, "is only part of a longer text"), p.Steps[1].Failure)
		}
		assert.Equal(t, server.Count() > requests, mode == labs.ModeLive)
	}
}
