package fold_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/fold"
)

func TestTextsThatReadTheSame(t *testing.T) {
	for _, pair := range [][2]string{
		{"Total\u00a0: 12,50\u202f€", "Total : 12,50 €"},
		{"Balance:\n40 \t points", "Balance: 40 points"},
		{"Hello, \u2068Robin\u2069!", "Hello, Robin!"},
		{"Be\u00adstä\u200btigt \u200f ok", "Besta\u0308tigt ok"},
		{"You’re “in”", `You're "in"`},
		{"e\u2011mail ✔\ufe0f", "e-mail ✔"},
	} {
		assert.Check(t, fold.Equal(pair[0], pair[1]+" "), pair)
		assert.Check(t, fold.Contains("> "+pair[0], pair[1]), pair)
		assert.Check(t, fold.Contains(pair[1]+".", pair[0]), pair)
	}
}

func TestTextsThatDiffer(t *testing.T) {
	for _, pair := range [][2]string{{"Saved", "saved"}, {"1 2", "12"}, {"Total: 10", "Total: 1\n"}, {"café", "cafe"}, {"any", "\u200b"}, {"x²", "x2"}} {
		assert.Check(t, !fold.Contains(pair[0], pair[1]), pair)
	}
	assert.Check(t, fold.Contains("Total: 1", "Total: 1\n"))
}
