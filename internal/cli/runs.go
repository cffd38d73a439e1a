package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/stats"
	"github.com/humanishtest/humanish/labs"
)

// runFilter holds the flags that select runs.
type runFilter struct{ lab, since string }

func filterFlags(cmd *cobra.Command) *runFilter {
	var f runFilter
	cmd.Flags().StringVar(&f.lab, "lab", "", "only the runs of the lab with this `id`")
	cmd.Flags().StringVar(&f.since, "since", "", "only the runs from this `time` on: a UTC day such as 2026-12-01, or an age such as 7d or 12h")
	return &f
}

func (a *app) listRuns(f *runFilter) ([]stats.Run, []stats.Unreadable, error) {
	p, err := a.project()
	if err != nil {
		return nil, nil, err
	}
	filter := stats.Filter{Lab: f.lab}
	if f.since != "" {
		if filter.Since, err = pastTime(f.since); err != nil {
			return nil, nil, withCode("HUMANISH_STATS_INVALID_SINCE", fmt.Errorf("--since: %w", err))
		}
	}
	runs, unreadable, err := stats.List(p.Runs(), filter)
	for _, u := range unreadable {
		a.warn(u.RunID + " is left out: " + u.Reason)
	}
	return runs, unreadable, err
}

// pastTime reads a day, a moment or an age.
func pastTime(text string) (time.Time, error) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	if count, isDays := strings.CutSuffix(text, "d"); isDays {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			return time.Now().AddDate(0, 0, -int(days)), nil
		}
	} else if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return time.Now().Add(-age), nil
	}
	return time.Time{}, errors.New(strconv.Quote(text) + " is neither a day such as 2026-12-01 nor an age such as 7d or 12h")
}

func (a *app) runsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "runs", Short: "List the runs, newest first"}
	filter := filterFlags(cmd)
	limit := cmd.Flags().Uint("limit", 0, "list at most this `number` of runs (default: all)")
	cmd.RunE = func(*cobra.Command, []string) error {
		runs, unreadable, err := a.listRuns(filter)
		if err != nil {
			return err
		}
		if *limit > 0 {
			runs = runs[:min(*limit, uint(len(runs)))]
		}
		listing := map[string]any{"schema": "humanish.runs-result.v1", "ok": true, "runs": runs, "unreadable": unreadable}
		return a.print(listing, func(w io.Writer) { printRuns(w, runs) })
	}
	return cmd
}

const noRuns = "There are no such runs. go test or humanish run makes one."

func printRuns(w io.Writer, runs []stats.Run) {
	if len(runs) == 0 {
		fmt.Fprintln(w, noRuns)
		return
	}
	rows := [][]string{{"RUN", "MODE", "VERDICT", "COST", "OUTCOMES"}}
	for _, r := range runs {
		spent := words.WithAnalyses(r.Cost, r.AnalysisCost)
		mode, verdict, cost := string(r.Mode), r.Standing, words.Cost(labs.Cost{Estimate: spent.Estimate, Complete: spent.Complete})
		if r.Healed {
			mode += ", healed"
		}
		if r.Verdict == labs.VerdictPlanned {
			verdict = "-"
		}
		if r.Mode == labs.ModeDryRun {
			cost = "-"
		}
		rows = append(rows, []string{r.RunID, mode, verdict, cost, r.Summary})
	}
	table(w, rows...)
}

func (a *app) statsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Sum pass rates, durations and estimated spend over runs",
		Long: `Sum pass rates, durations and estimated spend over runs, for each lab and day.

Replays, reruns, healed sessions and dry runs are never counted as samples.`,
	}
	filter := filterFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		runs, unreadable, err := a.listRuns(filter)
		if err != nil {
			return err
		}
		s := stats.Of(runs, unreadable)
		return a.print(s, func(w io.Writer) { printStats(w, s) })
	}
	return cmd
}

func printStats(w io.Writer, s stats.Stats) {
	t := s.Totals
	if t.Runs == 0 {
		fmt.Fprintln(w, noRuns)
		return
	}
	spend := func(c stats.Counts) string {
		return words.Cost(labs.Cost{Estimate: c.Spend, Complete: c.Unpriced == 0})
	}
	fmt.Fprintf(w, "Runs: %d (%d live, %d replayed, %d dry; %d running, %d interrupted)\n", t.Runs, t.Live, t.Replay, t.DryRun, t.Running, t.Interrupted)
	fmt.Fprintf(w, "Reached the goal: %d/%d\nRecorded goal completions: %d/%d\nEstimated spend: %s\n\n",
		t.Reached, t.Participants.Total, t.Participants.Completed, t.Participants.Total, spend(t.Counts))
	rows := [][]string{{"LAB", "LIVE", "REPLAY", "DRY", "PASSED", "REACHED GOAL", "MEDIAN TIME", "MEDIAN COST", "SPEND"}}
	for _, lab := range s.Labs {
		took, cost := "-", "-"
		if lab.MedianDurationMs != nil {
			took = milliseconds(int64(*lab.MedianDurationMs))
		}
		if lab.MedianCost.Known() {
			cost = lab.MedianCost.String()
		}
		rows = append(rows, []string{
			lab.Lab, strconv.Itoa(lab.Live), strconv.Itoa(lab.Replay), strconv.Itoa(lab.DryRun), stats.Fraction{Count: lab.Passed, Of: lab.Judged}.String(),
			stats.Fraction{Count: lab.Reached, Of: lab.Participants.Total}.String(), took, cost, spend(lab.Counts),
		})
	}
	table(w, rows...)
	fmt.Fprintln(w)
	rows = [][]string{{"DAY", "RUNS", "LIVE", "SPEND"}}
	for _, day := range s.Days {
		rows = append(rows, []string{day.Day, strconv.Itoa(day.Runs), strconv.Itoa(day.Live), spend(day.Counts)})
	}
	table(w, rows...)
	fmt.Fprintf(w, "\n%s\n", s.Note)
}

func milliseconds(ms int64) string {
	d := time.Duration(ms) * time.Millisecond
	if d > time.Second {
		d = d.Round(100 * time.Millisecond)
	}
	return d.String()
}
