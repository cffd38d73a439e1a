package defects_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

func TestOneSignalFindsOneDefect(t *testing.T) {
	kinds := []labs.SignalKind{labs.SignalWrongList}
	known := []defects.Defect{{Kinds: kinds, Page: "^/list"}, {Kinds: kinds, Names: "price"}}
	sorted := labs.Signal{Kind: labs.SignalWrongList, Page: "/list", Key: "Price"}
	paged := labs.Signal{Kind: labs.SignalWrongList, Page: "/list", Key: "Next"}
	otherKind := labs.Signal{Kind: labs.SignalStuck, Page: "/list", Key: "Price"}
	otherPage := labs.Signal{Kind: labs.SignalWrongList, Page: "/cart"}

	found, invented := defects.Score(known, []labs.Signal{sorted, otherKind, otherPage})
	assert.DeepEqual(t, found, []*labs.Signal{&sorted, nil})
	assert.DeepEqual(t, invented, []labs.Signal{otherKind, otherPage})

	found, invented = defects.Score(known, []labs.Signal{sorted, paged, paged})
	assert.DeepEqual(t, found, []*labs.Signal{&paged, &sorted})
	assert.Equal(t, len(invented), 0)
}
