package replay_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// mutation changes the shop from outside.
type mutation func(http.Handler) http.Handler

// edit rewrites the shop's responses, by pairs of a pattern and its replacement.
func edit(pairs ...string) mutation {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			response := httptest.NewRecorder()
			next.ServeHTTP(response, r)
			body := response.Body.String()
			for pair := range slices.Chunk(pairs, 2) {
				body = regexp.MustCompile("(?s)"+pair[0]).ReplaceAllString(body, pair[1])
			}
			maps.Copy(w.Header(), response.Header())
			w.Header().Del("Content-Length")
			w.WriteHeader(response.Code)
			fmt.Fprint(w, body)
		})
	}
}

// onLoad runs a script in every page of the shop, in which all(selector) lists elements.
func onLoad(script string) mutation {
	return edit("</body>", "<script>const all = s => [...document.querySelectorAll(s)];"+script+"</script></body>")
}

func style(css string) mutation { return edit("</head>", "<style>"+css+"</style></head>") }

// handle answers a route, such as "POST /checkout", instead of the shop.
func handle(route string, answer func(w http.ResponseWriter, r *http.Request, shop http.Handler)) mutation {
	return func(next http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", next)
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) { answer(w, r, next) })
		return mux
	}
}

var savesNothing = handle("POST /checkout", func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.WriteHeader(http.StatusInternalServerError)
	fmt.Fprint(w, "<!doctype html><h1>Order confirmed</h1>")
})

const stored = "the shop has an order for the blue mug"

func shopLab(t *testing.T, actor labs.Actor) labs.Lab {
	return mutated(labs.Lab{
		ID: "checkout", Actor: actor, Mission: "Buy the blue mug.", Recording: tempRecording(t), Analysis: labs.Analysis{Off: true},
		Participants: []labs.Participant{{Viewport: labs.Viewport{Width: 800, Height: 700}}},
		StopWhen:     labs.TextIncludes("Order confirmed"),
		Tasks: []labs.Task{{ID: "order", Goal: "Order it.", Success: labs.WorldSatisfies(stored, func(_ context.Context, w *labs.World) (bool, error) {
			return w.Value.(*shop.Shop).Sold("Blue mug"), nil
		})}},
	}, edit())
}

func mutated(lab labs.Lab, change mutation) labs.Lab {
	lab.Subject = labs.App(func(_ context.Context, w *labs.World) (http.Handler, error) {
		s := shop.New()
		w.Value = s
		return change(s), nil
	})
	return lab
}

// recordByCoordinates buys the blue mug as a model that sees pixels would. The
// pages tell it, in their titles, where the controls are.
func recordByCoordinates(t *testing.T) labs.Lab {
	controls := []string{"#blue-mug button", `a[href="/checkout"]`, "#name", "#address", ".actions button"}
	then := map[int][]labs.Action{2: {labs.Type("Test Shopper")}, 3: {labs.Type("1 Example Street"), labs.Select(labs.Field("Delivery"), "Express")}}
	lab := shopLab(t, labs.Rule(func(_ context.Context, req labs.Request) (labs.Turn, error) {
		var x, y int
		_, err := fmt.Sscan(strings.Split(req.Observation.Title, ",")[req.Turn-1], &x, &y)
		return labs.Turn{Actions: append([]labs.Action{clickAt(x, y)}, then[req.Turn-1]...)}, err
	}))
	reach(t, mutated(lab, onLoad("document.title = '"+strings.Join(controls, ",")+`'.split(',').map(s => {
		const box = all(s)[0]?.getBoundingClientRect();
		return box ? [box.x + box.width/2, box.y + box.height/2].map(Math.round).join(' ') : '-'})`)), labs.ModeLive)
	return lab
}

func TestHarmlessChangesReplay(t *testing.T) {
	testenv.Thorough(t)
	testenv.Browser(t)
	t.Parallel()
	lab := recordByCoordinates(t)
	together(t, map[string]mutation{
		"restyled":          style(".products{grid-template-columns:1fr 1fr;direction:rtl} body{font:20px serif} button,.button{border-radius:0;background:teal}"),
		"no styles":         edit(`<link rel="stylesheet".*?>`, "<style>svg{width:80px}</style>"),
		"in capitals":       style("button,.button,h2,label{text-transform:uppercase}"),
		"wrapped":           edit("<form(.*?)</form>", "<div><div><form${1}</form></div></div>", "<button>(.*?)</button>", "<button><span>${1}</span></button>", "<h2>(.*?)</h2>", "<div><h2><b>${1}</b></h2></div>"),
		"other elements":    edit("<(/?)ul", "<${1}section", "<(/?)li\\b", "<${1}article", "<(/?)h2", "<${1}h3", "<button>(.*?)</button>", `<input type="submit" class="button" value="${1}">`),
		"reordered":         onLoad("all('.card').reverse().forEach(c => c.parentNode.append(c)); all('.field').reverse().forEach(f => all('.actions')[0].before(f))"),
		"a banner":          edit("<main>", `<main><aside style="padding:40px">This week: the <a href="/">Blue mug</a>! <button>Dismiss</button></aside>`),
		"below the fold":    style("h1{margin-bottom:1500px}"),
		"a sticky header":   style("header{position:sticky;top:0;z-index:1;height:200px;background:#fff} h1{margin-bottom:600px}"),
		"new ids":           edit(` (id|for)="`, ` ${1}="v2-`, ` class="`, ` class="v2 `),
		"new prices":        edit(`\$14`, "$$16", "350 ml", "400 ml"),
		"a similar product": onLoad("all('#red-mug').forEach(c => { c.querySelector('h2').textContent = 'Blue mug, large' })"),
		"fewer products":    onLoad("all('.card:not(#blue-mug)').forEach(c => c.remove())"),
		"a new heading":     edit("Mugs and more", "Our pottery", "<h1>Checkout", "<h1>Nearly there"),
		"buttons come late": onLoad("all('button,.button').forEach(b => { const p = b.parentNode; b.remove(); setTimeout(() => p.append(b), 800) })"),
		"a passing spinner": onLoad("document.body.insertAdjacentHTML('beforeend', '<div id=wait style=position:fixed;inset:0>Loading</div>'); setTimeout(() => wait.remove(), 800)"),
		"slower": func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				time.Sleep(400 * time.Millisecond)
				next.ServeHTTP(w, r)
			})
		},
	}, func(t *testing.T, change mutation) { reach(t, mutated(lab, change), labs.ModeReplay) })
}

func TestBreakingChangesFail(t *testing.T) {
	testenv.Thorough(t)
	testenv.Browser(t)
	t.Parallel()
	lab := recordByCoordinates(t)
	const (
		add      = `recorded step 1 of 8 (click button "Add to cart" in "Blue mug"`
		checkOut = `recorded step 2 of 8 (click link "Check out"`
		place    = `recorded step 8 of 8 (click button "Place order"`
		played   = "every recorded step was replayed, but this did not hold again: "
	)
	type breakage struct {
		change mutation
		says   []string
	}
	together(t, map[string]breakage{
		"the button is gone":         {edit("<button>Place order</button>", ""), []string{place, "Back to cart", "record again: go test"}},
		"the button is renamed":      {edit("Place order", "Pay now"), []string{place, `button "Pay now"`}},
		"the button is disabled":     {edit("<button>Place", "<button disabled>Place"), []string{place, "disabled"}},
		"the button does nothing":    {edit("<button>Place", `<button type="button">Place`), []string{played + `text includes "Order confirmed"`}},
		"the control is covered":     {edit("<h1>Your cart", `<div style="position:fixed;inset:0">Join our newsletter</div><h1>Your cart`), []string{checkOut, "cover", "Join our newsletter"}},
		"the product is gone":        {onLoad("all('#blue-mug').forEach(c => c.remove())"), []string{add, "Red mug"}},
		"one look-alike is left":     {onLoad("all('#blue-mug form, .card:not(#blue-mug, #red-mug)').forEach(c => c.remove())"), []string{add, "Red mug"}},
		"a similar one replaces it":  {edit("Blue mug", "Blue mug, large"), []string{add, "Blue mug, large"}},
		"the product is there twice": {edit("Red mug", "Blue mug"), []string{add, "2 "}},
		"the option is gone":         {edit("<option>Express</option>", ""), []string{"recorded step 7 of 8 (select", "Express", "Standard"}},
		"a new required field":       {edit(" novalidate>", `><label>Phone <input required></label>`), []string{played}},
		"the wrong item is ordered":  {edit(`value="blue-mug"`, `value="red-mug"`), []string{"stopWhen matched", "but this did not hold again: " + stored}},
		"a 500 behind a success":     {savesNothing, []string{"stopWhen matched", "but this did not hold again: " + stored}},
		"the checkout page is down": {
			handle("GET /checkout", func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				http.Error(w, "Sorry.", http.StatusBadGateway)
			}),
			[]string{`recorded step 3 of 8 (click textbox "Name"`},
		},
		"every page confirms": {edit("<main>", "<main><p>Order confirmed</p>"), []string{"before the first recorded step"}},
	}, func(t *testing.T, b breakage) { diverge(t, mutated(lab, b.change), b.says...) })
}

// shopper is a model in tools mode that reads the outline for its next step.
func shopper(r mockmodel.Request) mockmodel.Reply {
	if r.Closing() {
		return mockmodel.Report("I bought it.")
	}
	for _, control := range [][]string{{`link "Check out"`}, {`link "Go to checkout"`}, {"Red mug", "Blue mug", "Add to cart"}} {
		if ref := r.Ref(control...); ref != "" {
			return mockmodel.Use("click", "ref", ref)
		}
	}
	fill := func(field, text string) mockmodel.Call {
		return mockmodel.Use("fill", "ref", r.Ref(`textbox "`+field), "text", text).Calls[0]
	}
	return mockmodel.Reply{Calls: []mockmodel.Call{
		fill("Name", "Test Shopper"), fill("Address", "1 Example Street"), mockmodel.Use("click", "ref", r.Ref("Place order")).Calls[0],
	}}
}

func TestAPaidRunBecomesAFreeTest(t *testing.T) {
	testenv.Browser(t)
	model := mockmodel.Start(t, shopper)
	lab := shopLab(t, labs.OpenAI{Model: "gpt-5.6-sol", Mode: labs.OpenAITools})
	lab.Caps = labs.Caps{PerParticipant: labs.USD(1)}
	reach(t, lab, labs.ModeLive)
	assert.Equal(t, read(t, lab).RecordedBy, "openai-tools (a server that is not OpenAI's, asked for gpt-5.6-sol)")

	// Healing pays only from where the page changed.
	renamed := edit(">Check out<", ">Go to checkout<")
	lab = mutated(lab, renamed)
	lab.Heal = true
	before := model.Count()
	healed := reach(t, lab, labs.ModeLive).Participants[0]
	assert.DeepEqual(t, replayed(healed), []bool{true, true, false, false, false, false})
	assert.Equal(t, model.Count()-before, 3, "two turns and the closing report")
	assertHas(t, contents(lab), "Go to checkout")

	before = model.Count()
	reach(t, lab, labs.ModeLive)
	t.Setenv("OPENAI_API_KEY", "")
	reach(t, lab, labs.ModeReplay)
	broken := diverge(t, mutated(lab, func(h http.Handler) http.Handler { return renamed(savesNothing(h)) }), stored)
	assert.Assert(t, slices.ContainsFunc(broken.Events, func(e labs.PageEvent) bool { return e.Kind == labs.EventServerError }))
	assert.Equal(t, model.Count(), before)
}
