package redact_test

import (
	"math/rand/v2"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
)

func TestNoDisguiseHidesASecret(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		secret, r := labtest.NewSecret(random), redact.New()
		r.Add("KEY", secret.Value)
		text := "before " + secret.Disguise(random) + ".txt after"
		assert.Assert(t, secret.Leak(text) != "" && r.Holds(text), "%q", text)
		for _, got := range []string{r.Text(text), r.Placeholders(text), string(r.JSON(asJSON(text))), r.Clip(text, random.IntN(len(text)))} {
			assert.Equal(t, secret.Leak(got), "", "seed %d: %q became %q", seed, text, got)
		}
	}
}

func TestWhatIsTakenForASecret(t *testing.T) {
	for _, c := range []struct{ name, secret, text, want string }{
		{"PW", "Zq7xKw/vR:9mTp!", "Copy ZQ7XKW/VR:9MTP! key-Zq7xKw_vR_9mTp.txt", "Copy {{PW}} key-{{PW}}.txt"},
		{"PW", "4242424242424242", "4242 4242 4242 4242", "{{PW}}"},
		{"PW", "Straße-9", "STRASSE-9", "{{PW}}"},
		{"PW", "first7line\nsecond8line", "- first7line\n- item SECOND8LINE", "- [REDACTED_SECRET]\n- item [REDACTED_SECRET]"},
		{"PW", "hunter", "HUNTER HEADHUNTERS", "{{PW}} HEADHUNTERS"},
		{"PW", "password", "Password: password", "Password: {{PW}}"},
		{"PW", "admin!", "/admin admin!", "/admin {{PW}}"},
		{"USER", "jane.doe", "Jane Doe JANE.DOE jane_doe", "Jane Doe {{USER}} {{USER}}"},
		{"PW", "correct horse", "Correct Horse", "{{PW}}"},
		{"PIN", "1234", "12:34 1234", "12:34 {{PIN}}"},
		{"", "acme-storefront", "Acme Storefront", "Acme Storefront"},
		{"", "tok-9f8e7d6c", "TOK_9F8E7D6C", "[REDACTED_SECRET]"},
	} {
		r := redact.New()
		r.Add(c.name, c.secret)
		assert.Equal(t, r.Placeholders(c.text), c.want)
		assert.Equal(t, r.Placeholders(c.want), c.want)
	}
}
