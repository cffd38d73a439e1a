package engine

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestEveryDriverAgreesWithLabPaid(t *testing.T) {
	tried := map[string]bool{}
	for _, a := range []labs.Actor{
		labs.Script(), labs.Rule(nil), labs.Custom{}, labs.Custom{Free: true},
		labs.OpenAI{}, labs.OpenAI{Free: true}, labs.OpenAI{Mode: labs.OpenAITools},
		labs.Anthropic{}, labs.Anthropic{Free: true}, labs.Chat{}, labs.Chat{Free: true},
		labs.LocalAgent{}, labs.LocalAgent{Program: "claude"}, labs.CodexExec{}, labs.Explorer{},
	} {
		lab := labs.Lab{Actor: a}
		driver, err := driverOf(a, lab)
		assert.NilError(t, err)
		assert.Equal(t, !driver.Describe().Free, lab.Paid(), "%#v", a)
		tried[reflect.TypeOf(a).Name()] = true
	}

	files, err := filepath.Glob(filepath.Join(testenv.Root(), "labs", "*.go"))
	assert.NilError(t, err)
	declared := map[string]bool{}
	for _, file := range files {
		source, err := os.ReadFile(file)
		assert.NilError(t, err)
		for _, m := range regexp.MustCompile(`(\w+)\) paid\(\) bool`).FindAllSubmatch(source, -1) {
			declared[string(m[1])] = true
		}
	}
	assert.DeepEqual(t, tried, declared)
}

func TestAnUnknownActorIsRefused(t *testing.T) {
	type embedding struct{ labs.OpenAI }
	for _, a := range []labs.Actor{&labs.OpenAI{}, embedding{}} {
		_, err := driverOf(a, labs.Lab{})
		assert.ErrorContains(t, err, "is unknown")
	}
}
