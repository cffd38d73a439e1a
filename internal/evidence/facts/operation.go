package facts

import (
	"encoding/json"
	"net/url"
	"regexp"
)

// The operations that have no name of their own. GraphQL marks a query as one, and a body that asks for a page has telling keys.
const (
	Query  = "query"
	Paging = "paging"
)

var (
	identifier   = regexp.MustCompile(`^[A-Za-z][A-Za-z_./:-]{1,40}$`)
	graphQLQuery = regexp.MustCompile(`^\s*(query\b|\{\s*\w+\s*[{(])`)
)

// OperationOf names what the body of a POST calls, where one address serves many calls. It gives none of the body's values but that name.
func OperationOf(body []byte) string {
	fields := map[string]any{}
	if json.Unmarshal(body, &fields) != nil {
		form, _ := url.ParseQuery(string(body)) // what is neither has no operation
		for name := range form {
			fields[name] = form.Get(name)
		}
	}
	if text, _ := fields["query"].(string); graphQLQuery.MatchString(text) {
		return Query
	}
	for _, key := range []string{"operationName", "method", "action", "op", "operation", "call", "cmd", "command"} {
		if name, _ := fields[key].(string); identifier.MatchString(name) {
			return name
		}
	}
	for _, key := range []string{"page", "offset", "limit", "pageSize", "page_size", "draw"} {
		if _, ok := fields[key]; ok {
			return Paging
		}
	}
	return ""
}
