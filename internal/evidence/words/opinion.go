package words

import (
	"cmp"
	"fmt"

	"github.com/humanishtest/humanish/labs"
)

// Opinion words what a model said of a task, so that nobody takes it for a measure.
func Opinion(o labs.TaskOpinion) string {
	return fmt.Sprintf("a model's opinion of %s: ease %d of 7 (7 is very easy); expected: %s", cmp.Or(o.Task, "the mission"), o.Ease, o.Expected)
}
