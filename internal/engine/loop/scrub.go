package loop

import (
	"encoding/json"
	"slices"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/labs"
)

// withoutSecrets returns o with placeholders where the subject echoed a secret.
func (s *session) withoutSecrets(o labs.Observation) labs.Observation {
	o.Notices, o.Written, o.Passed = slices.Clone(o.Notices), "", nil
	texts := []*string{&o.StateSignature, &o.URL, &o.Title, &o.Text, &o.Outline}
	for i := range o.Notices {
		texts = append(texts, &o.Notices[i])
	}
	for _, text := range texts {
		*text = s.Redactor.Placeholders(*text)
	}
	if o.AppState != nil {
		o.AppState = scrubState(s.Redactor, o.AppState)
	}
	return o
}

// scrubState leaves a state that holds no secret as it is, with its Go types.
// One that JSON cannot hold cannot be searched, so it is withheld.
func scrubState(r *redact.Redactor, state map[string]any) map[string]any {
	encoded, err := json.Marshal(state)
	if err == nil && !r.Holds(string(encoded)) {
		return state
	}
	var plain map[string]any
	if err != nil || json.Unmarshal(encoded, &plain) != nil {
		return map[string]any{}
	}
	return scrubValue(r, plain).(map[string]any)
}

func scrubValue(r *redact.Redactor, value any) any {
	switch v := value.(type) {
	case string:
		return r.Placeholders(v)
	case []any:
		for i := range v {
			v[i] = scrubValue(r, v[i])
		}
	case map[string]any:
		clean := make(map[string]any, len(v))
		for key, member := range v {
			clean[r.Placeholders(key)] = scrubValue(r, member)
		}
		return clean
	case float64: // a PIN, say
		if digits, _ := json.Marshal(v); r.Holds(string(digits)) {
			return r.Placeholders(string(digits))
		}
	}
	return value
}
