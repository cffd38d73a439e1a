package engine_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// ownScreen starts an X server, and makes it this test's display.
func ownScreen(t *testing.T) {
	t.Helper()
	number, sink, err := os.Pipe()
	assert.NilError(t, err)
	defer number.Close()
	cmd := exec.Command(testenv.Program(t, "Xvfb"), "-displayfd", "3", "-screen", "0", "1280x900x24", "-nolisten", "tcp")
	cmd.ExtraFiles = []*os.File{sink}
	screen, err := proc.Start(cmd)
	assert.NilError(t, err)
	t.Cleanup(func() {
		assert.Check(t, engine.Shutdown(context.Background()))
		assert.Check(t, screen.Stop(context.Background()))
	})
	assert.NilError(t, sink.Close())
	display, err := bufio.NewReader(number).ReadString('\n')
	assert.NilError(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(display))
}

func TestAPersonResumesAPauseAndClosesAFailure(t *testing.T) {
	testenv.Slow(t, "a visible browser")
	t.Setenv("HUMANISH_BROWSER", testenv.Program(t, "chromium", "google-chrome"))
	ownScreen(t)

	// The page stands in for the person: it presses the button, and notes its label.
	page := servingHTML(`<button onclick="this.after(' Went')">Go</button><script>setInterval(() => {
		const button = document.querySelector('html > [popover]')?.shadowRoot.querySelector('button');
		if (!button || button.disabled) return;
		const { right, bottom } = button.getBoundingClientRect();
		button.click();
		button.disabled = true;
		document.body.append((right < 400 && bottom < 300 ? ' Pressed ' : ' A small window hides ') + button.textContent);
	}, 50)</script>`)
	printed, sink := io.Pipe()
	run := engine.Start(t.Context(), labs.Lab{
		ID: "watched", Subject: page, Browser: labs.Browser{Visible: true, HoldOnFailure: true, SlowMotion: time.Second},
		Actor: labs.Script(labs.Pause(), brieflyUntil(labs.TextIncludes("Pressed Resume")), labs.Click(labs.Button("Go")), brieflyUntil(labs.TextIncludes("Wend"))),
	}, engine.Options{Dir: t.TempDir(), Debug: sink})
	go func() {
		<-run.Done()
		sink.Close()
	}()
	output, _ := io.ReadAll(printed)
	result, err := run.Wait()
	assert.NilError(t, err)
	p := result.Participants[0]
	assert.Assert(t, is.Contains(p.Detail, "step 4 of 4"))
	assert.Assert(t, p.EndedAt.Sub(p.StartedAt) >= time.Second)
	assert.Assert(t, is.Regexp(`(?s)paused; press Resume.*missed the goal; press Close.*the nearest text is .*Went`, string(output)))
}
