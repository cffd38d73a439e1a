package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

func TestEveryVerbHasHelpAndARowInTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "command.md"))
	assert.NilError(t, err)
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		assert.Check(t, regexp.MustCompile(`^[A-Z].{5,70}[^.]$`).MatchString(cmd.Short), cmd.CommandPath())
		humanish(t, t.TempDir(), append(strings.Fields(cmd.CommandPath())[1:], "--help")...).exits(0, "Usage:", "--json")
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	for _, verb := range new(app).root().Commands() {
		check(verb)
		assert.Check(t, regexp.MustCompile("(?m)^\\| [^|]*`"+verb.Name()+"[ `]").Match(manual), "docs/command.md lacks %s", verb.Name())
	}
}
