package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
)

// MaxAccounts is the most sessions of which each must have an account. A reply
// has no room for more.
const MaxAccounts = 48

// Check reports the first way in which r is not borne out by what the model was
// shown: a citation that does not resolve, a quote that is not exact, a claim
// without evidence of its kind, or a participant or finding that does not exist.
func (r *Result) Check(in Input) error {
	c := checker{evidence: map[string]Evidence{}, streams: in.Coverage.Included}
	for _, e := range in.Evidence {
		c.evidence[e.ID] = e
	}
	if strings.TrimSpace(r.Summary) == "" {
		return errors.New("it has no summary")
	}
	if err := r.checkEnums(); err != nil {
		return err
	}
	var reviewed, findings []string
	for _, p := range r.Participants {
		if err := c.participant(p); err != nil {
			return fmt.Errorf("its account of %.40q %w", p.StreamID, err)
		}
		reviewed = append(reviewed, p.StreamID)
	}
	stranger := slices.ContainsFunc(reviewed, func(id string) bool { return !slices.Contains(c.streams, id) })
	distinct := len(slices.Compact(slices.Sorted(slices.Values(reviewed))))
	if stranger || distinct < len(reviewed) || distinct < len(c.streams) && len(c.streams) <= MaxAccounts {
		return errors.New("it does not give exactly one account of each participant")
	}
	for _, f := range r.Findings {
		if f.ID == "" || f.Title == "" || slices.Contains(findings, f.ID) {
			return errors.New("a finding lacks a title, or an id of its own")
		}
		if err := c.finding(f); err != nil {
			return fmt.Errorf("finding %.40q %w", f.ID, err)
		}
		findings = append(findings, f.ID)
	}
	for i, concern := range r.ConcernReviews {
		if _, err := c.observation(concern.Observation); err != nil {
			return fmt.Errorf("concern %d %w", i+1, err)
		}
		if id := concern.FindingID; id != nil && !slices.Contains(findings, *id) || id == nil && concern.Disposition == "finding" {
			return fmt.Errorf("concern %d names no finding that exists", i+1)
		}
	}
	return nil
}

type checker struct {
	evidence map[string]Evidence
	streams  []string
}

func (c checker) resolve(ids ...string) ([]Evidence, error) {
	cited := make([]Evidence, len(ids))
	for i, id := range ids {
		var ok bool
		if cited[i], ok = c.evidence[id]; !ok {
			return nil, fmt.Errorf("cites %.40q, which is not in the evidence", id)
		}
	}
	return cited, nil
}

func (c checker) participant(p ParticipantReview) error {
	ids := slices.Clone(p.EvidenceIDs)
	for _, quote := range p.Feedback {
		ids = append(ids, quote.EvidenceID)
	}
	cited, err := c.resolve(ids...)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(cited, func(e Evidence) bool { return e.StreamID != p.StreamID }) {
		return errors.New("cites another participant's evidence")
	}
	for _, quote := range p.Feedback {
		if e := c.evidence[quote.EvidenceID]; !e.QuoteEligible || strings.TrimSpace(quote.Text) == "" || !strings.Contains(e.Text, quote.Text) {
			return fmt.Errorf("quotes words that the participant did not say in %s", e.ID)
		}
	}
	return nil
}

func (c checker) finding(f Finding) error {
	if len(f.Observations) == 0 || len(f.Affected) == 0 {
		return errors.New("has no observation, or affects nobody")
	}
	var cited []Evidence
	for _, o := range f.Observations {
		more, err := c.observation(o)
		if err != nil {
			return err
		}
		cited = append(cited, more...)
	}
	for _, id := range f.Exposed {
		if !slices.Contains(c.streams, id) {
			return fmt.Errorf("names %.40q, who did not take part", id)
		}
	}
	for i, id := range f.Affected {
		if !slices.Contains(f.Exposed, id) || slices.Contains(f.Affected[:i], id) {
			return fmt.Errorf("counts %.40q as affected twice, or without being exposed", id)
		}
		if !slices.ContainsFunc(cited, func(e Evidence) bool { return e.StreamID == id }) {
			return fmt.Errorf("cites nothing of %.40q, whom it is said to affect", id)
		}
	}
	return nil
}

func (c checker) observation(o Observation) ([]Evidence, error) {
	cited, err := c.resolve(o.EvidenceIDs...)
	if err == nil && !slices.ContainsFunc(cited, func(e Evidence) bool { return supports(e, o.Basis) }) {
		err = fmt.Errorf("makes a claim on the basis %q without citing evidence of that kind", o.Basis)
	}
	return cited, err
}

func supports(e Evidence, basis string) bool {
	switch basis {
	case "visual":
		return e.Capture != "" || e.Screen
	case "action":
		return e.Source == sourceSignal || slices.Contains([]bundle.Kind{bundle.KindAction, bundle.KindCommand, bundle.KindToolCall, bundle.KindFileChange}, e.Kind)
	case "participant_statement":
		return e.Kind == bundle.KindMessage || e.Kind == bundle.KindReasoning
	}
	return true
}

// Check reports why a record that was read from disk cannot be trusted. The
// bundle's seal does not cover it, so its evidence is compared with the traces.
func (r *Record) Check(b *bundle.Bundle, runSHA256 string) error {
	if r.Schema != Schema || r.RunID != b.RunID || r.SourceRunSHA256 != runSHA256 {
		return errors.New("it was made from other evidence")
	}
	if (r.Result != nil) != (r.Status == Complete || r.Status == Partial) {
		return errors.New("its status contradicts its result")
	}
	if r.Result == nil {
		return nil
	}
	recorded, reported := map[[2]string]Evidence{}, map[Evidence]bool{}
	for i := range b.Streams {
		s := &b.Streams[i]
		for j := 0; s.Actor != nil && j < len(s.Actor.Items); j++ {
			item := &s.Actor.Items[j]
			e := evidenceOf(s, item)
			if item.Frame != nil {
				e.Capture = item.Frame.Path
			}
			recorded[[2]string{s.ID, item.ID}] = e
		}
		if s.Actor != nil {
			for _, e := range reports(s) {
				reported[e] = true
			}
		}
	}
	for _, e := range r.Evidence {
		was, ok := recorded[[2]string{e.StreamID, e.EventID}]
		if e.Source != "" {
			was = e
			was.ID = ""
			ok = reported[was]
		}
		if !ok || was.Text != e.Text || was.Kind != e.Kind || was.QuoteEligible != e.QuoteEligible || was.Screen != e.Screen ||
			e.Capture != "" && e.Capture != was.Capture {
			return fmt.Errorf("its evidence %.40q is not in the trace", e.ID)
		}
	}
	return r.Result.Check(r.Input)
}
