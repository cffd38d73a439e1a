package facts_test

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/facts"
)

func TestTheOperationOfABody(t *testing.T) {
	for body, want := range map[string]string{
		`{"operationName": "Board", "query": "query Board { cards { id } }"}`: facts.Query,
		`{"query": "{ cards { id } }"}`:                                       facts.Query,
		`{"operationName": "Add", "query": "mutation Add { add }"}`:           "Add",
		`{"jsonrpc": "2.0", "method": "cards.list"}`:                          "cards.list",
		`action=save_card&title=Maple+grove`:                                  "save_card",
		`draw=2&start=10&length=10`:                                           facts.Paging,
		`{"query": "Maple grove"}`:                                            "",
		`{"action": "Call the plumber"}`:                                      "",
		`{"command": "sk-4f9a0c71"}`:                                          "",
		`null`:                                                                "",
		`[1, 2]`:                                                              "",
	} {
		assert.Check(t, cmp.Equal(facts.OperationOf([]byte(body)), want), body)
	}
}
