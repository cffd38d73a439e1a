package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle/ledgers"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// A product reports what it bills by appending JSON lines to the file that
// envCosts names.
const (
	envCosts     = "HUMANISH_COSTS"
	costsFile    = "/tmp/humanish-costs.ndjson"
	maxCostsFile = 1 << 20
)

// costs are the lines of a session's ledger so far.
type costs struct {
	// reported only ever grows, so emptying the file takes nothing back.
	reported map[string]ledgers.Line
	// model is the estimate for the model's replies, in millionths of a dollar.
	model        int64
	modelUnknown bool
}

func (c *costs) lines() map[string]ledgers.Line {
	lines := maps.Clone(c.reported)
	if !c.modelUnknown {
		lines[ledgers.Provider] = ledgers.Line{USD: labs.MicroUSD(c.model), Source: ledgers.SourceTokens}
	}
	return lines
}

// refresh reads what the product has reported.
func (c *costs) refresh(ctx context.Context, box sandbox.Box) error {
	var report bytes.Buffer
	read := fmt.Sprintf("[ ! -f %[1]s ] || head -c %d %[1]s", costsFile, maxCostsFile+1)
	if err := sandbox.Run(ctx, box, sandbox.Cmd{Args: sandbox.Shell(read), Stdout: &report}); err != nil {
		return fmt.Errorf("reading %s: %w", envCosts, err)
	}
	if report.Len() > maxCostsFile {
		return fmt.Errorf("%s is larger than %d MiB, so the caps cannot be enforced", envCosts, maxCostsFile>>20)
	}
	totals, err := sumReport(report.Bytes())
	for category, total := range totals {
		known := c.reported[category]
		if !known.USD.Known() || total.USD.Micros() > known.USD.Micros() {
			known.USD = total.USD
		}
		if known.Count == nil || total.Count != nil && *total.Count > *known.Count {
			known.Count = total.Count
		}
		known.Source = ledgers.SourceReported
		c.reported[category] = known
	}
	return err
}

func sumReport(report []byte) (map[string]ledgers.Line, error) {
	totals, number := map[string]ledgers.Line{}, 0
	for text := range bytes.Lines(bytes.TrimPrefix(report, []byte("\ufeff"))) {
		if number++; len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		charge := struct {
			Line string
			USD  labs.Money
			Jobs *int32
		}{Line: "product"}
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		if decoder.Decode(&charge) != nil || decoder.More() || charge.USD.Micros() < 0 || charge.Jobs != nil && *charge.Jobs < 0 ||
			charge.Line == ledgers.Provider || !slices.Contains(ledgers.Categories(), charge.Line) {
			return totals, fmt.Errorf(`line %d of %s is not like {"line": "product", "usd": 0.25, "jobs": 1}, so the caps cannot be enforced`, number, envCosts)
		}
		total := totals[charge.Line]
		total.USD = budget.Total(budget.Exactly(total.USD), budget.Exactly(charge.USD)).Estimate
		if charge.Jobs != nil {
			if total.Count == nil {
				total.Count = new(int)
			}
			*total.Count += int(*charge.Jobs)
		}
		totals[charge.Line] = total
	}
	return totals, nil
}
