//go:build unix

package terminal

import (
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

func TestTheEchoOfInputIsNotTheProgramsText(t *testing.T) {
	// on waits for a line that may be an echo.
	on := func(line string) labs.Action {
		return labs.WaitFor(labs.Target{Role: screenRole, Name: "…", Text: line})
	}
	for name, c := range map[string]struct {
		program string
		steps   []labs.Action
		want    string
	}{
		"a command":         {"", []labs.Action{shows("$"), labs.Type("false && echo Deployed; echo $?\n"), shows("1 $")}, "$ 1 $"},
		"its output":        {"", []labs.Action{shows("$"), labs.Type("echo Deployed\n"), shows("Deployed $")}, "$ Deployed $"},
		"a line that wraps": {"", []labs.Action{shows("$"), labs.Type(": " + strings.Repeat("Déployé 世界 ", 6) + "; echo $?\n"), shows("0 $")}, "$ 0 $"},
		"a line that was edited": {"", []labs.Action{
			shows("$"), labs.Type(": Deplox"), on("$ : Deplox"), labs.Press("Backspace"), on("$ : Deplo"), labs.Press("y"), on("$ : Deploy"), labs.Type("ed; echo $?\n"), shows("0 $"),
		}, "$ 0 $"},
		"a line from the history":   {"", []labs.Action{shows("$"), labs.Type("echo $((6*7))\n"), shows("42 $"), labs.Press("Up"), labs.Press("Enter"), shows("42 $ echo $((6*7)) 42 $")}, "$ 42 $ 42 $"},
		"a word that was completed": {`printf '$ '; stty -echo; read line; printf 'cat file.txt && echo Deployed\nend'; cat`, []labs.Action{shows("$"), labs.Type("cat fi\t && echo Deployed\n"), shows("end")}, "$ end"},
		"an answer":                 {`printf 'Name? '; read name; echo "Hello, $name."; cat`, []labs.Action{shows("Name?"), labs.Type("Ada\n"), shows("Hello, Ada.")}, "Name? Hello, Ada."},
		"no prompt":                 {`echo Ready; cat`, []labs.Action{shows("Ready"), labs.Type("Ada\n"), shows("Ada")}, "Ready Ada"},
		"no echo":                   {`stty -echo; printf 'Word: '; read word; printf '\n%s\n' $word; cat`, []labs.Action{shows("Word:"), labs.Type("Ada\n"), shows("Ada")}, "Word: Ada"},
		"a key that is a command":   {`stty raw -echo; printf '\033[?1049hjam\r'; head -c 1 >/dev/null; printf '\nend'; cat`, []labs.Action{shows("jam"), labs.Press("j"), shows("end")}, "jam end"},
		"a field without a cursor": {
			`printf '\033[?1049h\033[?25l> '; read task; printf '> %s\nend' "$task"; cat`, []labs.Action{shows(">"), labs.Type("Buy milk\n"), shows("end")}, "> > Buy milk end",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			opts := Options{Columns: 40}
			if c.program != "" {
				opts.Args = sandbox.Shell(c.program)
			}
			s := open(t, opts)
			s.do(c.steps...)
			assert.Equal(t, squeeze(s.WithoutEcho(s.see().Text)), c.want, s.see().Text)
		})
	}
}

func TestAWaitIsNotMetByItsOwnTyping(t *testing.T) {
	s := script(t, `printf 'Say: '; read line; echo No.; cat`)
	s.do(shows("Say:"), labs.Type("Deployed\n"), shows("No."))
	wait := shows("Deployed")
	wait.Wait = time.Nanosecond
	s.refuses(wait, `"Deployed" is on the screen only where it was typed`)
}

// A shell draws again, after its prompt, what was typed while a command ran.
func TestALineTypedAheadIsAnEchoBothTimes(t *testing.T) {
	s := script(t, `printf '$ '; read first; read second; printf '$ %s\nend' "$second"; cat`)
	s.do(shows("$"), labs.Type("make\necho Deployed\n"), shows("end"))
	assert.Equal(t, squeeze(s.WithoutEcho(s.see().Text)), "$ $ end", s.see().Text)
}
