package redact_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/redact"
)

// assertMasks takes texts in which «…» marks what must be masked.
func assertMasks(t *testing.T, r *redact.Redactor, texts ...string) {
	t.Helper()
	for _, marked := range texts {
		text, want := strings.NewReplacer("«", "", "»", "").Replace(marked), ""
		for part := range strings.SplitSeq(marked, "«") {
			if _, rest, masked := strings.Cut(part, "»"); masked {
				part = redact.MaskSecret + rest
			}
			want += part
		}
		assert.Check(t, r.Text(text) == want, "%s became %s", text, r.Text(text))
		assert.Check(t, r.Text(want) == want && r.Placeholders(text) == text, text)
	}
}

func TestCredentialsInAddresses(t *testing.T) {
	assertMasks(t, redact.New(),
		"http://h/lab?token=«9f86d081884c»&tab=2", "/cb#access_token=«abcdefghij»&expires_in=3600", `GET /in?user%5Bpassword%5D=«x» failed`,
		"/a?x=1&amp;apiKey=«AbCdEfGh».", "/p;jsessionid=«A1B2C3D4E5F6»", "/in?next=%2Fa%3Ftoken%3D«abc123def»%26b%3D1", "https://«a1b2c3d4e5f6g7»@git.test/x",
		"/cb?code=«4f9a1c77e2b04d6a91c3»&state=1", "/f?X-Amz-Signature=«0a1b2c3d4e5f»",
		// These are no credentials.
		"/?code=DE&key=due_date&sort=name", "/?pageToken=Cg0a1b2c3d4e", "/?token=undefined", "/?token={{TOKEN}}", "/?token=ETH", "/?bypass=cache",
		"/commit?id=9f86d081884c7d659a2feaa0c55ad015", "ssh://deployer@host/x", "Set token=off",
	)
}

func TestLearntSecretsDoNotShredText(t *testing.T) {
	r := redact.New()
	for _, typed := range []string{"a", "admin", "1234", "password", "swordfish", "hunter2", "Tr0ub4dor 77"} {
		r.Password(typed, "User\nPassword")
	}
	r.Prose("Sign in with the password: S3same-street. Then open the password manager.")
	r.Plain("u7k2m9x4qp")
	for name, value := range map[string]string{
		"sid": "abc-def-ghi", "x": "f3a9c2e1b7d4", "theme": "dark", "tz": "Europe/Berlin", "user": "u7k2m9x4qp", "last": "/orders/a1b2c3d4e5", "seen": "2026-03-31",
	} {
		r.Cookie(name, value, false)
	}
	assertMasks(t, r,
		`click link "admin" in a row of 1234`, "The password is «admin», and the PIN: «1234».", "/in?u=ada&p=«admin»", "/?section=administration",
		`field "Your password"`, "Use «swordfish» or «hunter2», not swordfishes or hunter22", "q=«Tr0ub4dor+77» and «TR0UB4DOR-77»", "«S3same-street» in the manager",
		"sid=«abc-def-ghi»; x=«f3a9c2e1b7d4»; theme=dark; tz=Europe/Berlin; user=u7k2m9x4qp; last=/orders/a1b2c3d4e5; seen=2026-03-31",
	)
}

func TestACommonPasswordIsMaskedWhereItWasGivenAway(t *testing.T) {
	r := redact.New()
	r.Prose("Sign in as ada with admin. Then open the admin page, or write to admin@example.test.")
	r.Prose("Sign in as guest with the password guest.")
	r.Prose("4711 unlocks it. Buy a mug for 12.")
	r.Password("root", "", "Let me try 'root' here.")
	for _, typed := range []string{"admin", "guest", "4711", "a", "12"} {
		r.Password(typed, "")
	}
	assertMasks(t, r,
		"Sign in as ada with «admin». Then open the admin page, or write to admin@example.test.", "Sign in as guest with the password «guest».",
		"«4711» unlocks it. Buy a mug for 12.", "Let me try '«root»' here.",
		`I typed "«admin»" into the password field`, "Kennwort: «4711»", `{"password":"«guest»"}`,
		`click link "admin"`, "Order 4711 is at the root", "Signed in as guest",
	)
	named := func(f redact.Found) string { return "{{" + f.Name + "}}" }
	assert.Equal(t, r.Short("/in?p=admin&pwd=xy&token=a1b2c3d4e5&tab=administer", named), "/in?p={{PASSWORD}}&pwd={{PWD}}&token=a1b2c3d4e5&tab=administer")
}

func TestWhatAsksForASecret(t *testing.T) {
	for label, want := range map[string]bool{
		"Password": true, "input[type=password]": true, "newPassword": true, "#user_pwd": true, "Your PIN": true, "API token": true, "Passwort": true,
		"Shipping": false, "Passenger": false, "Token name": false, "Secretary": false,
	} {
		assert.Check(t, redact.NamesSecret(label) == want, label)
	}
	for screen, want := range map[string]bool{
		"Hello\r\n[sudo] password for ada: **": true, "Enter API key>\n": true, "Password: \nName: ": false, "Password changed": false, "": false,
	} {
		assert.Check(t, redact.PromptsForSecret(screen) == want, screen)
	}
}
