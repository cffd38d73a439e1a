package engine_test

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/labtest"
	mock "github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/labs"
)

// biller is the model's side of a random run. It keeps its own books, in
// millionths of a dollar, and each action names the reply that asked for it.
type biller struct {
	seed   uint64
	faulty bool

	mu           sync.Mutex
	billed, lost int64
	bySession    map[string]int64
	replies      map[string]bill
	// acted sums the replies whose actions were performed, and worstSession is
	// the most that a session had been billed when it acted.
	acted, worstSession int64
}

type bill struct{ cost, sessionSoFar int64 }

func (b *biller) reply(r mock.Request) mock.Reply {
	who := fnv.New64()
	who.Write([]byte(r.Instructions))
	random := rand.New(rand.NewPCG(b.seed, who.Sum64()+uint64(r.Turn)))
	for range random.IntN(50) {
		runtime.Gosched()
	}
	id := fmt.Sprint(r.Session, r.Turn)
	reply := mock.Use("type", "text", id)
	reply.Calls = append(reply.Calls, reply.Calls...)
	lost := false
	switch roll := random.IntN(100); {
	case roll < 10 || r.Turn > 8:
		reply = mock.Done()
	case roll < 13:
		return mock.Fail(400, "invalid_prompt", "refused")
	case roll < 14:
		return mock.Fail(429, "rate_limit_exceeded", "slow down")
	case roll < 22 && b.faulty:
		lost = true
	case roll < 30 && b.faulty:
		reply.NoUsage = true
		return reply
	}
	// In hundreds of tokens, the mock's rates give whole millionths.
	fresh, cached := random.Int64N(int64(len(r.Body))/200), random.Int64N(int64(len(r.Body))/400)
	written, output := random.Int64N(int64(len(r.Body))/400), random.Int64N(r.MaxOutput/100+1)
	fresh++ // no request is empty
	reply.Usage = &labs.Usage{Input: 100 * (fresh + cached + written), CachedInput: 100 * cached, CacheWriteInput: 100 * written, Output: 100 * output}
	cost := 500*fresh + 50*cached + 625*written + 3000*output

	b.mu.Lock()
	defer b.mu.Unlock()
	if lost { // the worst of services bills for what it never delivers
		b.lost += cost
		b.bySession[r.Session] += cost
		return []mock.Reply{{Drop: true}, mock.Fail(503, "server_is_overloaded", "")}[random.IntN(2)]
	}
	b.billed += cost
	b.bySession[r.Session] += cost
	b.replies[id] = bill{cost, b.bySession[r.Session]}
	return reply
}

func (b *biller) act(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.acted += b.replies[id].cost
	b.worstSession = max(b.worstSession, b.replies[id].sessionSoFar)
	delete(b.replies, id)
}

func (b *biller) lab(random *rand.Rand, api mock.API) labs.Lab {
	lab := labtest.Counter(api.Actor(2000))
	lab.Rates = mock.Rates()
	lab.Executor = func(_ context.Context, w *labs.World) (labs.Executor, error) {
		executor := labtest.CounterOf(w)
		executor.OnExecute = func(_ context.Context, a labs.Action) error {
			b.act(a.Text)
			runtime.Gosched()
			return nil
		}
		return executor, nil
	}
	for i := range []int{1, 3, 16, 16}[random.IntN(4)] {
		lab.Participants = append(lab.Participants, labs.Participant{Instruction: fmt.Sprint("You are number ", i)})
	}
	lab.Analysis.Off, lab.Caps.Reserve = true, b.seed%2 == 0
	if random.IntN(3) > 0 {
		lab.Caps.Total = labs.MicroUSD(random.Int64N(100_000 * int64(1+len(lab.Participants))))
	}
	if random.IntN(2) == 0 {
		lab.Caps.PerParticipant = labs.MicroUSD(random.Int64N(300_000))
	}
	return lab
}

func TestCapsHoldUnderRandomUsageFailuresAndInterleavings(t *testing.T) {
	t.Setenv(budget.EnvBudget, "1000")
	dir := t.TempDir()
	var inBundles int64
	seen := map[string]int{}
	for seed := range uint64(36) {
		random := rand.New(rand.NewPCG(seed, 0))
		b := &biller{seed: seed, faulty: seed%3 == 0, bySession: map[string]int64{}, replies: map[string]bill{}}
		server, lab := mock.Start(t, b.reply), b.lab(random, mock.APIs()[seed/6%3])
		result, _ := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Armed: true, Bounds: impatient})
		server.Close()
		about := fmt.Sprintf("seed %d, caps %+v", seed, lab.Caps)
		within := func(amount int64, limit labs.Money, what string) {
			t.Helper()
			assert.Assert(t, !limit.Known() || amount <= limit.Micros(), "%s: %s is %s", about, what, labs.MicroUSD(amount))
		}

		assert.Equal(t, result.Grade, labs.ShareReady, about)
		assert.Equal(t, result.Cost.Estimate.Micros(), b.billed, about)
		within(b.acted, lab.Caps.Total, "the cost of the replies that were acted on")
		within(b.worstSession, lab.Caps.PerParticipant, "a session's spend when it acted")
		for _, p := range result.Participants {
			seen[fmt.Sprint(p.Cause, " ", lab.Caps.Reserve)]++
			if lab.Caps.Reserve {
				within(p.Cost.Estimate.Micros(), lab.Caps.PerParticipant, "a session's spend")
				within(b.billed+b.lost, lab.Caps.Total, "the lab's spend")
			}
		}
		for _, spent := range b.bySession {
			if lab.Caps.Reserve {
				within(spent, lab.Caps.PerParticipant, "a session's spend, with what was lost")
			}
		}
		inBundles += result.Cost.Estimate.Micros()
	}
	standing, err := budget.OpenProject(filepath.Join(dir, ".humanish")).Standing()
	assert.NilError(t, err)
	assert.Equal(t, standing.Spent, labs.MicroUSD(inBundles))
	for _, cause := range []labs.StopCause{labs.CauseSpendLimit, labs.CauseStudySpendLimit, labs.CauseUsageUnreported} {
		assert.Assert(t, seen[string(cause)+" true"] > 0 && seen[string(cause)+" false"] > 0, "the seeds must reach %s: %v", cause, seen)
	}
}

func TestNoWorldStartsOnceTheProjectBudgetIsUsedUp(t *testing.T) {
	turn := labtest.Raise()
	turn.Usage = &labs.Usage{Input: 1000, Output: 100} // $0.008
	for limit, second := range map[string]string{"0.008": "is refused", "0.01": "crosses it"} {
		t.Setenv(budget.EnvBudget, limit)
		lab := countToOne()
		lab.Actor, lab.Repeat = labtest.Paid(labtest.Turns(turn)), 3
		result, err := conduct(t, lab)
		assert.NilError(t, err, "the second request %s", second)
		assert.DeepEqual(t, fates(result), []string{"lane-01.r1 passed", "lane-01.r2 incomplete study_spend_limit", "lane-01.r3 blocked study_spend_limit"})
		assert.Assert(t, result.Participants[2].Skipped)
	}
}
