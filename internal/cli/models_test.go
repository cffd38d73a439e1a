package cli

import (
	"fmt"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
)

func TestEveryKindOfModelIsPreviewedAndRecordedOnATerminal(t *testing.T) {
	t.Setenv("CI", "")
	for kind, model := range map[string]string{"openai-tools": "gpt-6-luna", "anthropic-tools": "claude-haiku-5-5", "chat-tools": "gemini-3.8-flash"} {
		t.Run(kind, func(t *testing.T) {
			server := mockmodel.Start(t, mockmodel.Sequence(mockmodel.Use("type", "text", "open\n")))
			dir := doorLab(t, fmt.Sprintf("    type: %s\n    model: %s\n    mission: Get in.\n    headers: {X-Team: '{{TEAM}}'}\nrecording: door.json\n", kind, model))
			t.Setenv("HUMANISH_BROWSER", filepath.Join(dir, "absent"))
			humanish(t, dir, "doctor").exits(2, "lab door", "TEAM is not set")
			t.Setenv("TEAM", "the-night-shift")
			humanish(t, dir, "doctor").exits(2, "has what it needs to ask its model at 127.0.0.1")
			humanish(t, dir, "run", "door", "--dry-run").exits(0, model, "ceiling")
			assert.Equal(t, server.Count(), 0)

			humanish(t, dir, "run", "door", "--live").exits(0, "(paid)")
			humanish(t, dir, "run", "door").exits(0, "ok  the replay of lab front-door")
			assert.Equal(t, server.Count(), 3, "a turn, the closing report and the analysis")
		})
	}
}
