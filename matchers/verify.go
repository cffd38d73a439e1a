package matchers

import (
	"os"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// VerifyAs holds when the bundle has exactly that grade. It verifies the files
// on disk afresh, whatever Result.Grade says.
func VerifyAs(grade labs.Grade) types.GomegaMatcher {
	return graded("VerifyAs", "verify as ", grade, func(got labs.Grade) bool { return got == grade })
}

// VerifyAtLeast is like [VerifyAs], but also accepts a better grade:
// labs.Blocked < labs.LocalOnly < labs.ShareReady.
func VerifyAtLeast(grade labs.Grade) types.GomegaMatcher {
	return graded("VerifyAtLeast", "verify as at least ", grade, func(got labs.Grade) bool { return got.AtLeast(grade) })
}

func graded(name, claim string, grade labs.Grade, accepts func(labs.Grade) bool) *matcher {
	return &matcher{
		name: name, claim: claim + string(grade), takes: takesDirectory, dry: true,
		misuse: known("a grade", grade, labs.Blocked, labs.LocalOnly, labs.ShareReady),
		judge: func(e evidence) (finding, error) {
			if _, err := os.Stat(e.dir); err != nil {
				return finding{}, err
			}
			report := verify.Run(e.dir)
			if e.run == nil && report.Error != nil && report.Error.Code == verify.CodeNotFound {
				return finding{}, errNoBundle
			}
			f := finding{holds: accepts(report.Grade()), but: "it is " + string(report.Grade())}
			for _, reason := range report.Reasons() {
				f.details = append(f.details, explain.Line(reason))
			}
			return f, nil
		},
	}
}
