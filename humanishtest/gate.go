package humanishtest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
)

// The labels that DescribeLab gives. Every lab has labelAll, its id, and one of the others.
const (
	labelAll    = "humanish"
	labelLive   = "live"
	labelReplay = "replay"
	labelFree   = "free"
	labelDryRun = "dry-run"
)

// operand matches a filter's regular expressions, value sets and labels.
var operand = regexp.MustCompile(`/[^/]*/|\{[^}]*\}|[^&|!,()/{]+`)

func isLive(label string) bool { return strings.EqualFold(strings.TrimSpace(label), labelLive) }

// armed reports whether filter selects a spec because it names the label live:
// with that word made false, the filter would not select it. So "/./", "!slow"
// and "live || !live" arm nothing.
func armed(filter string, labels []string) bool {
	if !slices.ContainsFunc(labels, isLive) || !selects(filter, labels) {
		return false
	}
	without := operand.ReplaceAllStringFunc(filter, func(token string) string {
		if isLive(token) {
			return "(live && !live)"
		}
		return token
	})
	other, err := types.ParseLabelFilter(without)
	return err == nil && !other(labels)
}

func selects(filter string, labels []string) bool {
	matches, err := types.ParseLabelFilter(filter)
	return err == nil && matches(labels)
}

// specIsArmed is armed for the spec that is running. Ginkgo does
// not tell a spec the labels of its suite, so if they are why it was selected,
// it must be armed whichever of the filter's labels those are.
func specIsArmed() bool {
	filter, labels := ginkgo.GinkgoLabelFilter(), ginkgo.CurrentSpecReport().Labels()
	if selects(filter, labels) {
		return armed(filter, labels)
	}
	const most = 10
	guesses := [][]string{labels}
	for _, token := range operand.FindAllString(filter, most) {
		if label := strings.TrimSpace(token); label != "" && label[0] != '/' && !isLive(label) {
			for _, guess := range guesses {
				guesses = append(guesses, append(slices.Clip(guess), label))
			}
		}
	}
	guesses = slices.DeleteFunc(guesses, func(guess []string) bool { return !selects(filter, guess) })
	return len(guesses) > 0 && !slices.ContainsFunc(guesses, func(guess []string) bool { return !armed(filter, guess) })
}
