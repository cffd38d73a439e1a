package engine_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

func TestAServerThatCountsNoInputHasReportedNoUsage(t *testing.T) {
	for _, usage := range []labs.Usage{{}, {Output: 7}} {
		server := mock.Start(t, func(mock.Request) mock.Reply {
			reply := mock.Use("type", "text", "more")
			reply.Usage = &usage
			return reply
		})
		lab := labtest.Counter(labs.OpenAI{Mode: labs.OpenAITools})
		lab.Analysis.Off, lab.Caps.Total = true, labs.USD(1)
		result, _ := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Armed: true})
		assert.Equal(t, result.Participants[0].Cause, labs.CauseUsageUnreported)
		assert.Equal(t, len(server.Requests()), 1)
		assert.Assert(t, !result.Cost.Complete)
	}
}
