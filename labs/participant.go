package labs

import (
	"cmp"
	"fmt"
)

// MaxParticipants is the most participants that a lab may declare, and
// MaxSessions the most sessions that Repeat may make of them.
const (
	MaxParticipants = 16
	MaxSessions     = 400
)

// Participant declares someone who takes part. Unset fields take the lab's values.
type Participant struct {
	// ID defaults to lane-01, lane-02 and so on.
	ID string
	// Count makes this a roster group of identical participants, named ID-01,
	// ID-02 and so on.
	Count   int
	Persona Persona
	// Instruction is added to the mission for this participant alone.
	Instruction string
	Actor       Actor

	Device Device
	// Viewport overrides the device's figures with those that it sets.
	Viewport Viewport
	// Limits are restrictions on input and perception that the browser enforces.
	Limits Limits

	// SignIn, if set, replaces the lab's.
	SignIn SignIn
	// Entry is the path at which the participant starts.
	Entry string
	// Target gives this participant a URL subject of its own.
	Target string
	// Host marks the role that opens a public shared world for the others.
	Host bool

	StopWhen Condition
	Dwell    Dwell

	// Tags are free labels that are copied into the evidence.
	Tags map[string]string
}

// Roster returns the participants as they will be seated: groups and Count
// expanded, ids given, and the lab's defaults applied. Repeat is not expanded.
// A roster past MaxParticipants, which Validate refuses, is cut short.
func (l Lab) Roster() []Participant {
	var roster []Participant
	for _, p := range l.declared() {
		count := min(p.Count, MaxParticipants+1)
		p.Count = 0
		if count <= 0 {
			p.ID = cmp.Or(p.ID, fmt.Sprintf("lane-%02d", len(roster)+1))
			roster = append(roster, p)
		}
		for i := range count {
			member := p
			member.ID = fmt.Sprintf("%s-%02d", cmp.Or(p.ID, "lane"), i+1)
			roster = append(roster, member)
		}
	}
	return roster
}

// declared returns the participants with the lab's defaults applied.
func (l Lab) declared() []Participant {
	list := append([]Participant(nil), l.Participants...)
	if len(list) == 0 {
		list = []Participant{{Count: l.Count}}
	}
	for i := range list {
		p := &list[i]
		if p.Actor == nil {
			p.Actor = l.Actor
		}
		if p.Persona.isZero() {
			p.Persona = l.Persona
		}
		if p.SignIn.isZero() {
			p.SignIn = l.SignIn
		}
		if p.StopWhen.IsZero() {
			p.StopWhen = l.StopWhen
		}
		if p.Dwell.For == 0 {
			p.Dwell = l.Dwell
		}
		p.Device = cmp.Or(p.Device, l.Device, Desktop)
	}
	return list
}
