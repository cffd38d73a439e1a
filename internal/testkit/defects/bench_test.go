package defects_test

import (
	"context"
	"os"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	code := m.Run()
	_ = engine.Shutdown(context.Background())
	os.Exit(code)
}

// BenchmarkExplorer includes the confirming of each signal.
func BenchmarkExplorer(b *testing.B) {
	testenv.Browser(b)
	for _, app := range []defects.App{defects.Library(), defects.Todo(), defects.Transit()} {
		for _, twin := range []string{"planted", "clean"} {
			b.Run(app.Name+"/"+twin, func(b *testing.B) {
				actions := 0
				for b.Loop() {
					run, err := engine.Run(b.Context(), app.Lab(twin == "clean"), engine.Options{Dir: b.TempDir()})
					assert.NilError(b, err)
					assert.Assert(b, run.Participants[0].Coverage.Complete)
					actions += len(run.Participants[0].Steps)
				}
				b.ReportMetric(float64(actions)/b.Elapsed().Seconds(), "actions/s")
			})
		}
	}
}
