package terminal

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
)

func TestWhatAPromptDoesNotEchoIsNoticed(t *testing.T) {
	s := script(t, `printf 'User: '; read u; stty -echo; printf 'Kennwort: '; read p; stty echo; printf '\nToken name: '; read n; echo Done; read end`)
	for _, c := range []struct {
		prompt, typed, next string
		concealed           []string
	}{
		{"User:", "ada", "Kennwort:", nil},
		{"Kennwort:", "hunter-two", "Token name:", []string{"hunter-two"}},
		{"Token name:", "deploy", "Done", nil},
	} {
		s.record(shows(c.prompt), labs.Type(c.typed+"\n"), shows(c.next))
		assert.DeepEqual(t, s.Concealed(), c.concealed)
	}
}
