// Package humanishtest runs labs as Ginkgo specs, or in plain Go tests.
//
// [DescribeLab] declares a lab that is known while the spec tree is built, so
// that it can be labelled and previewed. [Run] and [Start] take one that is
// known only at run time.
//
// A free lab runs in every go test. A paid lab spends only in a spec labelled
// "live", under a label filter that names that label:
//
//	go test -ginkgo.label-filter=live
//
// A plain test opts in to the same with [Live].
// No key or environment variable arms spending. Otherwise a paid lab is
// validated, previewed and skipped, and its recording is replayed.
//
// Importing the package adds a BeforeEach, which keeps unarmed labs from
// starting, and a report with the suite's outcomes and estimated spend.
package humanishtest
