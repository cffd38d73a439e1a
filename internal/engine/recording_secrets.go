package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/labs"
)

var notInNames = regexp.MustCompile(`\W`)

// concealerOf returns what keeps a session's undeclared secrets out of its journey.
func (r *run) concealerOf(s *session, values []recording.Value) *recording.Concealer {
	instructions := r.instructions(s)
	c := &recording.Concealer{
		Values: values, Secrets: r.redactor,
		Given: func(password string) bool {
			return s.told || s.actor.Script != nil || quotes(instructions, password)
		},
		Suffix: func(secret string) string {
			if len(r.lab.Roster()) == 1 || quotes(r.lab.Mission, secret) {
				return ""
			}
			return "_" + strings.ToUpper(notInNames.ReplaceAllString(s.ID, "_"))
		},
	}
	if j, _ := r.recorded.Journey(s.ID); r.heals(s) {
		c.Earlier = j.Variables
	}
	return c
}

// quotes reports whether text holds word, and not as a part of another.
func quotes(text, word string) bool {
	return regexp.MustCompile(`(?:^|[^\pL\pN])` + regexp.QuoteMeta(strings.ToValidUTF8(word, "")) + `(?:$|[^\pL\pN])`).MatchString(text)
}

// withGivenPasswords returns the ways again, with no password taken for made up
// in those that do not replay: the app may have known it before. It returns nil
// if there is no such way.
func (r *run) withGivenPasswords(found []recording.Found, broken map[string]string) []recording.Found {
	doubted := func(id string) bool {
		return broken[id] != "" && slices.ContainsFunc(found, func(way recording.Found) bool { return way.Participant == id && len(way.MadeUp) > 0 })
	}
	if !slices.ContainsFunc(r.lab.Roster(), func(p labs.Participant) bool { return doubted(p.ID) }) {
		return nil
	}
	for _, s := range r.sessions {
		s.told = doubted(s.ID)
	}
	return r.findWays()
}

// secretsWith returns the lab's secrets, and those that the ways would need declared.
func (r *run) secretsWith(found []recording.Found) map[string]string {
	secrets := maps.Clone(r.secrets)
	for _, way := range slices.Backward(found) {
		maps.Copy(secrets, way.Given)
	}
	return secrets
}

// makeUpPasswords gives a session new values for the passwords that its journey made up.
func (r *run) makeUpPasswords(s *session, j recording.Journey) {
	for _, name := range slices.Sorted(maps.Keys(j.MadeUp)) {
		if _, declared := r.secrets[name]; declared {
			continue
		}
		s.vars[name] = vars.MakeUp(j.MadeUp[name])
		s.after = append(s.after, func() {
			if !s.reachedGoal() {
				r.bundle.Warn(s.ID + " typed a new password for {{" + name + "}}; if the app must know it already, declare " + name + " in Lab.Secrets")
			}
		})
	}
}

// undeclared returns the secrets that a journey needs and the lab lacks.
func (r *run) undeclared(j recording.Journey) []string {
	return slices.DeleteFunc(slices.Clone(j.Needs), func(name string) bool { _, declared := r.secrets[name]; return declared })
}

// mustDeclare follows "the journey of ID".
func mustDeclare(names []string) string {
	return "holds {{" + strings.Join(names, "}}, {{") + "}} in place of a credential; to replay it, declare " +
		strings.Join(names, ", ") + " in Lab.Secrets (secrets in YAML), with the value or a variable of that name"
}
