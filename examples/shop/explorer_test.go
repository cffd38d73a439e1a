package shop_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

// An explorer needs no script and no key. With a nil body, the spec fails on any signal.
var _ = humanishtest.DescribeLab(labs.Lab{
	ID:      "explore",
	Subject: labs.Handler(func() http.Handler { return shop.New() }),
	Actor:   labs.Explorer{},
}, nil)

// The same lab on a variant with planted defects. The suite's summary lists them.
var _ = humanishtest.DescribeLab(labs.Lab{
	ID:      "explore-rushed",
	Subject: labs.Handler(func() http.Handler { return shop.New(shop.Rushed()) }),
	Actor:   labs.Explorer{},
}, func(run *labs.Result) {
	It("finds the five defects, and nothing else", func() {
		Expect(run).To(HaveSignal(labs.SignalNotSaved, "Delivery"))
		Expect(run).To(HaveSignal(labs.SignalDeadControl, "Save for later"))
		Expect(run).To(HaveSignal(labs.SignalBrokenLink, "/returns"))
		Expect(run).To(HaveSignal(labs.SignalLostInput, "Address"))
		Expect(run).To(HaveSignal(labs.SignalBrokenText, "NaN"))
		Expect(run.Signals).To(HaveLen(5))
		Expect(run.Summary).To(Equal("1/1 finished exploring"))
	})
})
