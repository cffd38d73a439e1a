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

// A click on one item of a generated list is recorded by its coordinates, written
// to a file and read back, and replayed on the list after it has changed.
func TestAReplayActsOnItsItemOrFails(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	var shown []slide
	var still []bool
	for n := range *listCases {
		r := rand.New(rand.NewPCG(*listSeed, uint64(n)))
		l := newList(r)
		chosen := &l.items[r.IntN(len(l.items))]
		if l.onlySome {
			chosen.status = l.statuses[0]
		}
		recorded := *chosen
		shown = append(shown, slide{l.html(r), recorded.serial, 0.1 + 0.8*r.Float64()})
		still = append(still, l.change(r, recorded))
		shown = append(shown, slide{HTML: l.html(r)})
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

	there, found, file := 0, 0, tempRecording(t)
	for n := range *listCases {
		before, after := shown[2*n], shown[2*n+1]
		place, err := titleAfter(labs.Press("Shift"))
		assert.NilError(t, err)
		click := clickAt(0, 0)
		_, err = fmt.Sscan(place, &click.X, &click.Y)
		assert.NilError(t, err)
		click, err = session.Identify(t.Context(), click)
		assert.NilError(t, err)
		click = throughFile(t, file, click)

		_, err = titleAfter(labs.Press("Shift"))
		assert.NilError(t, err)
		click.Wait = time.Nanosecond
		clicked, err := titleAfter(click)
		_, refused := errors.AsType[*labs.ActionError](err)
		assert.Assert(t, err == nil || refused, "case %d: %v", n, err)
		story := fmt.Sprintf("case %d: %#v\nrecorded on item %d of %s\nreplayed on %s", n, click.Target, before.Item, before.HTML, after.HTML)
		assert.Check(t, refused || clicked == fmt.Sprint("item ", before.Item), "it acted on %s in %s", clicked, story)
		if still[n] {
			if there++; !refused {
				found++
			} else {
				t.Logf("missed in %s", story)
			}
		}
	}
	t.Logf("of %d cases, the item was still there in %d, and was found in %d", *listCases, there, found)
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
