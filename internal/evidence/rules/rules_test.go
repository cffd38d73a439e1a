package rules_test

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/golden"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/labs"
)

// The files of testdata are explorers' sessions in apps of the corpus, and excerpts of those in real apps. To renew one, run
// HUMANISH_TEST_FACTS=dir make test-signals APP=name, and gzip the file of its first world.
func session(t *testing.T, path string) (records []*facts.Record) {
	t.Helper()
	file, err := os.Open(path)
	assert.NilError(t, err)
	defer file.Close()
	lines, err := gzip.NewReader(file)
	assert.NilError(t, err)
	for decoder := json.NewDecoder(lines); decoder.More(); {
		records = append(records, &facts.Record{})
		assert.NilError(t, decoder.Decode(records[len(records)-1]))
	}
	facts.Link(records)
	return records
}

// held returns the signals of a session that would be reported with no fresh world to confirm them.
func held(records []*facts.Record, opts rules.Options) (signals []labs.Signal) {
	judge := rules.New(opts)
	for _, r := range records {
		judge.Add(r)
	}
	for _, f := range judge.Findings() {
		if !f.Inferred || f.Times > 1 && !f.Early {
			signals = append(signals, f.Signal)
		}
	}
	return signals
}

func stored(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", pattern, "*.jsonl.gz"))
	assert.Assert(t, err == nil && len(paths) > 0)
	return paths
}

func options(path string) rules.Options {
	return rules.Options{Explores: true, Keyboard: strings.Contains(path, "admin")}
}

func TestEachKindIsFoundInStoredRecords(t *testing.T) {
	var found strings.Builder
	for _, path := range stored(t, "defective") {
		for _, s := range held(session(t, path), options(path)) {
			fmt.Fprintf(&found, "%s: %s\n", strings.TrimSuffix(filepath.Base(path), ".jsonl.gz"), s)
		}
	}
	golden.Assert(t, found.String(), "found.txt")
	for _, kind := range slices.DeleteFunc(labs.SignalKinds(), func(kind labs.SignalKind) bool { return kind == labs.SignalCustom }) {
		assert.Check(t, cmp.Contains(found.String(), ": "+string(kind)+" on "))
	}
}

func TestNothingIsFoundInSoundApps(t *testing.T) {
	for _, path := range stored(t, "sound") {
		assert.Check(t, cmp.Len(held(session(t, path), options(path)), 0), path)
	}
}

// In the first, a form chooses another row than the one that opened it. In the second, a column of related
// items is sorted by their ids, and an option is changed in its row after it was saved. In the third, a link
// unfolds a section, and a search field stands in a bar that looks like a list. In the fourth, a choice asks for
// a page by POST, and users are added on the page that edits another. Then a row is ticked while another's
// editor is open, a link opens a folder by POST, and a search is emptied while dates beside it filter.
// Last, a bar of tools goes when its search is emptied, Back leaves a section unfolded, a tab and a choice of
// view ask for a part of the page by POST, and a box in a form is ticked after a question. In the component
// libraries, a new row is on a later page, the number of a page is typed, and the open tab is pressed.
// The last two have a view with words of praise in it, and a new user who pushes another off the page.
func TestNoComparisonFailsInExcerptsOfRealApps(t *testing.T) {
	for _, name := range []string{
		"form-chooses-row", "django-orders", "gitea-search", "dokuwiki-users", "dokuwiki-export", "dokuwiki-media", "dates-beside-search",
		"gitea-emptied-search", "swagger-section", "dokuwiki-tab", "dokuwiki-view-choice", "pocketbase-question",
		"mui-next-page", "ag-grid-page-number", "antd-tab", "dokuwiki-diff", "dokuwiki-add-by-enter",
	} {
		path := "testdata/" + name + ".jsonl.gz"
		judge := rules.New(rules.Options{})
		for _, r := range session(t, path) {
			for _, f := range judge.Add(r) {
				assert.Check(t, !f.Inferred, f.Text)
			}
		}
	}
}

func TestARefusalThatIsSaidAgainIsNoSilence(t *testing.T) {
	assert.Check(t, cmp.Len(textsOf(labs.SignalSilentFailure, session(t, "testdata/gitea-second-toast.jsonl.gz")...), 0))
}

// Scripts and models act in orders that the explorer never does, and stop anywhere. An app can crash after any of them.
func TestActionsInAnyOrderCanBeJudged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range stored(t, "defective") {
		records := session(t, path)
		for range *shuffles {
			var mixed []*facts.Record
			for len(mixed) < 24 {
				from := random.IntN(len(records))
				for _, r := range records[from:min(len(records), from+1+random.IntN(6))] {
					mixed = append(mixed, new(*r))
					mixed[len(mixed)-1].Step, mixed[len(mixed)-1].Crashed = len(mixed)-1, random.IntN(12) == 0
				}
			}
			for _, s := range held(mixed, rules.Options{Explores: random.IntN(2) == 0}) {
				assert.Check(t, !strings.Contains(s.Text, "%!") || strings.Contains(s.Got, "%!"), s)
			}
		}
	}
}

var shuffles = flag.Int("shuffles", 8, "how many orders of each stored session are judged")

func TestOnlyAnExplorersTypingIsQuoted(t *testing.T) {
	for _, path := range stored(t, "defective") {
		records := session(t, path)
		said := fmt.Sprintf("%#v", held(records, rules.Options{}))
		for _, r := range records {
			if typed := r.Action.Value; r.Action.Do == labs.ActionFill && strings.Contains(strings.TrimSpace(typed), " ") && len(typed) > 11 && typed[0] < 'a' && isMadeUp(records, typed) {
				assert.Check(t, !strings.Contains(said, typed[:11]), "%s quotes %q", path, typed)
			}
		}
	}
}

// isMadeUp reports whether a text was not on the first page.
func isMadeUp(records []*facts.Record, text string) bool { return !records[0].After.Shows(text[:11]) }

func TestAnExplorerWaitsForARouteToBeDrawn(t *testing.T) {
	for heading, waits := range map[string]bool{"Posts": true, "Edit post": false} {
		link := facts.Control{Handle: 1, Role: "link", Name: "Edit", Href: "http://app.test/#/posts/2"}
		list := &facts.View{URL: "http://app.test/#/posts", Lines: []facts.Line{{Text: "Posts"}}, Controls: []facts.Control{link}}
		judge := rules.New(rules.Options{Explores: true, Limit: time.Minute})
		judge.Add(&facts.Record{Before: list, After: list})
		press := &facts.Record{Step: 1, Action: labs.SignalStep{Do: labs.ActionClick}, Control: &link, Before: list, After: &facts.View{URL: link.Href, Looks: "pressed", Lines: []facts.Line{{Text: heading}}}}
		assert.Check(t, cmp.Equal(judge.Patience(press) > 10*time.Second, waits), heading)
	}
}
