//go:build ourpages

package observer_test

import (
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/report/observer"
	"github.com/humanishtest/humanish/internal/report/serve"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestTheExplorerFindsNothingOnOurPages(t *testing.T) {
	testenv.Browser(t)
	server, err := serve.Start(t.Context(), serve.Options{Project: project.Project{Store: filepath.Join(observer.Analysed(t).Dir, "..", "..")}})
	assert.NilError(t, err)
	defer server.Close()
	for _, who := range []labs.Participant{{ID: "desktop"}, {ID: "phone", Device: labs.Mobile}, {ID: "keyboard", Limits: labs.Limits{KeyboardOnly: true}}} {
		t.Run(who.ID, func(t *testing.T) {
			result, err := engine.Run(t.Context(), labs.Lab{
				ID: "our-pages", Subject: labs.URL(server.URL), Actor: labs.Explorer{Disposable: true}, Participants: []labs.Participant{who},
			}, engine.Options{Dir: t.TempDir()})
			assert.NilError(t, err)
			p := result.Participants[0]
			assert.Assert(t, p.Completed() && p.SignalsMeasured, p.Detail)
			t.Log(signals.Covered(*p.Coverage), p.Coverage.Pages, p.Coverage.Untried)
			assert.Check(t, p.Coverage.Complete && p.Coverage.Tried >= 30)
			for _, s := range p.Signals {
				planted := s.Kind == labs.SignalBrokenText && strings.Contains(s.Text, "<b>bold</b>") // the study's own, rightly shown as text
				assert.Check(t, planted, "%s\n%s", s, s.Reproduce)
			}
		})
	}
}
