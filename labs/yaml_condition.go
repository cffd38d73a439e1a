package labs

import "github.com/humanishtest/humanish/internal/base/labfile"

// clauses returns a condition for each key of in that is written under key.
func (b *builder) clauses(key string, in labfile.Clauses) []Condition {
	parts := b.written(key, map[string]Condition{
		"urlIncludes": URLIncludes(in.URLIncludes), "urlPathEquals": URLPathEquals(in.URLPathEquals),
		"textIncludes": TextIncludes(in.TextIncludes), "messageIncludes": MessageIncludes(in.MessageIncludes),
		"appStatePathEquals": StateEquals(in.AppStatePathEquals.Path, in.AppStatePathEquals.Equals), "exitedWith": ExitedWith(in.ExitedWith),
	}, "urlIncludes", "urlPathEquals", "textIncludes", "messageIncludes", "appStatePathEquals", "exitedWith")
	return append(parts, b.pageClauses(key, in.PageClauses)...)
}

func (b *builder) pageClauses(key string, in labfile.PageClauses) []Condition {
	return b.written(key, map[string]Condition{
		"urlMatches": URLMatches(in.URLMatches), "textMatches": TextMatches(in.TextMatches),
		"visible": Visible(targetOf(in.Visible)), "gone": Gone(targetOf(in.Gone)),
		"hasValue": HasValue(targetOf(in.HasValue.Target), in.HasValue.Equals),
		"hasState": HasState(targetOf(in.HasState.Target), in.HasState.Is),
		"hasCount": HasCount(targetOf(in.HasCount.Target), in.HasCount.Equals),
	}, "urlMatches", "textMatches", "visible", "gone", "hasValue", "hasState", "hasCount")
}

// negated returns a condition for each clause under not: none of them may hold.
func (b *builder) negated(key string, in labfile.Clauses) []Condition {
	parts := b.clauses(key+".not", in)
	b.refuseIf(len(parts) == 0 && b.file.Has(key+".not"), key+".not", "checks nothing; give it a condition, such as textIncludes: Error")
	for i := range parts {
		parts[i] = Not(parts[i])
	}
	return parts
}

// written returns, in order, the conditions whose keys the file has.
func (b *builder) written(key string, conditions map[string]Condition, order ...string) []Condition {
	var parts []Condition
	for _, name := range order {
		if c := conditions[name]; b.file.Has(key + "." + name) {
			b.refuseIf(c.problem != "", key+"."+name, "cannot be checked: %s", c.problem)
			parts = append(parts, c)
		}
	}
	return parts
}
