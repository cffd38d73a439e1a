package replay_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

var (
	listCases = flag.Int("lists", 40, "how many generated lists TestAReplayActsOnItsItemOrFails tries")
	listSeed  = flag.Uint64("lists.seed", 1, "their seed")
)

// slides shows the next of its lists at each key, so that no case loads a page.
// Its title says where to point at the recorded item, and then which was clicked.
const slides = `<style>body>style{display:none!important} body>#stage{width:auto;height:auto} li{width:auto;height:auto} li button{position:static;width:auto;height:auto}
table{border-collapse:collapse} p,h3{margin:0} .card{display:inline-block;border:1px solid;margin:4px} .entry{display:flex;gap:1em} [role=row]>*{display:inline-block;width:9em}
</style><div id=stage></div><script>
const slides = %s;
onkeydown = () => {
	const {HTML, Item, Across} = slides.shift();
	stage.innerHTML = HTML;
	const box = stage.querySelector('[data-item="' + Item + '"]')?.getBoundingClientRect();
	document.title = box ? Math.round(box.left + Across * box.width) + ' ' + Math.round(box.top + box.height / 2) : '';
};
onclick = (event) => {
	event.preventDefault();
	document.title = 'item ' + event.target.closest('[data-item]')?.dataset.item;
};
</script>`

type slide struct {
	HTML   string
	Item   int
	Across float64
}

// trial is a click that is recorded on one list, and replayed on another.
type trial struct {
	name          string
	before, after slide
}

// replayEach records each click by its coordinates, writes it to a file, reads it back
// and replays it. None may reach another item. It says which reached their own.
func replayEach(t *testing.T, trials []trial) (hits []bool) {
	t.Helper()
	var shown []slide
	for _, c := range trials {
		shown = append(shown, c.before, c.after)
	}
	script, err := json.Marshal(shown)
	assert.NilError(t, err)
	server := httptest.NewServer(&site{pages: map[string]string{"/": fmt.Sprintf(slides, script)}})
	defer server.Close()
	session, err := browser.Open(t.Context(), browser.Options{URL: server.URL, Viewport: labs.Viewport{Width: 1000, Height: 1100}})
	assert.NilError(t, err)
	defer func() { assert.Check(t, session.Close(context.Background())) }()
	titleAfter := func(a labs.Action) (string, error) {
		if err := session.Execute(t.Context(), a); err != nil {
			return "", err
		}
		seen, err := session.Peek(t.Context())
		return seen.Title, err
	}

	file := tempRecording(t)
	for _, c := range trials {
		place, err := titleAfter(labs.Press("Shift"))
		assert.NilError(t, err)
		click := clickAt(0, 0)
		_, err = fmt.Sscan(place, &click.X, &click.Y)
		assert.NilError(t, err)
		click, err = session.Identify(t.Context(), click)
		assert.NilError(t, err)
		click = throughFile(t, file, click)

		assert.NilError(t, session.Execute(t.Context(), labs.Press("Shift")))
		click.Wait = time.Nanosecond
		clicked, err := titleAfter(click)
		_, refused := errors.AsType[*labs.ActionError](err)
		assert.Assert(t, err == nil || refused, "%s: %v", c.name, err)
		assert.Check(t, refused || clicked == fmt.Sprint("item ", c.before.Item), "%s: %#v\nrecorded on item %d of %s\nacted on %s of %s",
			c.name, click.Target, c.before.Item, c.before.HTML, clicked, c.after.HTML)
		hits = append(hits, !refused)
	}
	return hits
}

func TestAReplayActsOnItsItemOrFails(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	var trials []trial
	var still []bool
	cases := *listCases
	if testenv.Brief() {
		cases = min(cases, 12)
	}
	for n := range cases {
		r := rand.New(rand.NewPCG(*listSeed, uint64(n)))
		l := newList(r)
		chosen := &l.items[r.IntN(len(l.items))]
		if l.onlySome {
			chosen.status = l.statuses[0]
		}
		recorded := *chosen
		before := slide{l.html(r), recorded.serial, 0.1 + 0.8*r.Float64()}
		still = append(still, l.change(r, recorded) && l.identifies())
		trials = append(trials, trial{fmt.Sprint("case ", n), before, slide{HTML: l.html(r)}})
	}

	there, found := 0, 0
	for n, hit := range replayEach(t, trials) {
		if !still[n] {
			continue
		}
		if there++; hit {
			found++
		} else {
			t.Logf("case %d missed item %d of %s", n, trials[n].before.Item, trials[n].after.HTML)
		}
	}
	t.Logf("of %d cases, the item had an identity and was still there in %d, and was found in %d", *listCases, there, found)
	assert.Assert(t, there > 0 && found*10 >= there*9, "found in %d of %d", found, there)
}

func throughFile(t *testing.T, path string, a labs.Action) labs.Action {
	t.Helper()
	steps, _, err := recording.Steps([]recording.Performed{{Action: a}}, nil, nil)
	assert.NilError(t, err)
	assert.NilError(t, recording.Write(path, recording.File{Journeys: []recording.Journey{{Steps: steps}}}))
	f, err := recording.Read(path)
	assert.NilError(t, err)
	return f.Journeys[0].Steps[0].Action()
}
