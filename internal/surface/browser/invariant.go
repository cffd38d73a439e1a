package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

// RunScript implements surface.Checked. The script runs in the page's own world,
// where the app's variables are, whatever its content security policy says.
func (s *Session) RunScript(ctx context.Context, script string) ([]surface.Finding, error) {
	ctx, done := s.begin(ctx)
	defer done()
	result, err := chrome.Call(ctx, s.tab().session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: script, ReturnByValue: new(true), AwaitPromise: new(true), Silent: new(true),
	})
	switch {
	case errors.Is(err, errDialog) || isStale(err):
		return nil, fmt.Errorf("%w: %w", surface.ErrPageLeft, err)
	case err != nil:
		return nil, err
	case result.ExceptionDetails != nil:
		return nil, errors.New("its script threw " + exceptionText(result.ExceptionDetails))
	}
	return findingsIn(result.Result.Value)
}

func findingsIn(value []byte) (found []surface.Finding, err error) {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil || items == nil {
		return nil, fmt.Errorf("its script returned %.80s, and must return a list, which is [] if all is well", cmp.Or(string(value), "nothing"))
	}
	for _, item := range items {
		var f surface.Finding
		if json.Unmarshal(item, &f.Text) != nil && json.Unmarshal(item, &f) != nil || f.Text == "" {
			return nil, fmt.Errorf("its script returned the finding %.80s, which is neither a text nor {text, key} with texts", item)
		}
		found = append(found, surface.Finding{Key: cmp.Or(f.Key, f.Text), Text: f.Text})
	}
	return found, nil
}
