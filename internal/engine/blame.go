package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/world/applog"
	"github.com/humanishtest/humanish/internal/world/locate"
	"github.com/humanishtest/humanish/internal/world/subject"
)

// blameApp fails the run if the app of a world panicked or ended. A panic that
// several requests or worlds met is one fault.
func (r *run) blameApp(ctx context.Context, w *subject.World) {
	for _, request := range w.Log.Panics() {
		places := r.module().Served(request)
		at := explain.Places(locate.Likeliest(locate.First(2, places.Panic), places.Handler))
		if _, known := r.panics.LoadOrStore(at+innermost(request.Panicked), true); known {
			continue
		}
		err := fmt.Errorf("%sserving %s: %s", words.Panicked, request, explain.Line(strings.Join(strings.Fields(r.evident(request.Panic)), " ")))
		if at == "" {
			at = "in " + innermost(request.Panicked)
		}
		r.fail(fmt.Errorf("%w\n  %s", err, at))
	}
	if err := w.Health(); err != nil && ctx.Err() == nil {
		r.fail(err)
	}
}

// innermost names the function that panicked, for an app whose source is not in the module.
func innermost(stack applog.Stack) string {
	for _, f := range stack.Frames() {
		if !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "internal/") {
			return fmt.Sprintf("%s, line %d", f.Function, f.Line)
		}
	}
	return "the runtime"
}

// evident makes what the app wrote fit for evidence, with the module's paths relative.
func (r *run) evident(text string) string {
	return r.redactor.Text(r.module().Shorten(r.redactor.Secrets(strings.ToValidUTF8(text, "\uFFFD"))))
}
