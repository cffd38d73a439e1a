package labs

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/base/suggest"
	"github.com/humanishtest/humanish/internal/base/vars"
)

// A finding is one problem or warning about a field of a lab. Its format names
// other fields in braces, so that it can be worded for Go or for YAML.
type finding struct {
	field  string
	format string
	args   []any
	// fromGo marks what a loaded lab may still be given by Go code.
	fromGo bool
}

// checker collects the findings about one lab.
type checker struct {
	lab                Lab
	problems, warnings []finding
}

var (
	fieldInBraces = regexp.MustCompile(`\{[A-Z][\w.]*\}`)
	tokenPattern  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)
	slugPattern   = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,39}$`)
	envPattern    = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// maxProblems is how many problems one error lists.
const maxProblems = 30

func (l Lab) describe(f finding) string {
	name, place := func(field string) string { return field }, ""
	if l.yaml != nil {
		name, place = l.yaml.key, l.yaml.file.At(l.yaml.key(f.field))
	}
	format := fieldInBraces.ReplaceAllStringFunc(f.format, func(field string) string { return name(strings.Trim(field, "{}")) })
	return place + name(f.field) + " " + fmt.Sprintf(format, f.args...)
}

func (l Lab) invalid(problems []finding) error {
	lines := make([]string, len(problems))
	for i, p := range problems {
		lines[i] = l.describe(p)
	}
	if tokenPattern.MatchString(l.ID) {
		return listProblems("lab "+l.ID, lines)
	}
	return listProblems("the lab", lines)
}

func listProblems(what string, lines []string) error {
	lines = slices.Compact(lines)
	switch {
	case len(lines) == 0:
		return nil
	case len(lines) > maxProblems:
		lines = append(lines[:maxProblems], fmt.Sprintf("and %d more", len(lines)-maxProblems))
	}
	return errors.New(what + " is not valid:\n  " + strings.Join(lines, "\n  "))
}

func (c *checker) refuse(field, format string, args ...any) {
	c.problems = append(c.problems, finding{field: field, format: format, args: args})
}

func (c *checker) refuseIf(bad bool, field, format string, args ...any) {
	if bad {
		c.refuse(field, format, args...)
	}
}

func (c *checker) needFromGo(field, format string, args ...any) {
	c.problems = append(c.problems, finding{field: field, format: format, args: args, fromGo: true})
}

func (c *checker) warnIf(unused bool, field, format string, args ...any) {
	if unused {
		c.warnings = append(c.warnings, finding{field: field, format: format, args: args})
	}
}

func (c *checker) required(field, value, advice string) {
	c.refuseIf(blank(value), field, "is missing; "+advice)
}

func (c *checker) token(field, value string, longest int) {
	switch {
	case value == "":
		c.refuse(field, "is missing; give a short name such as checkout")
	case len(value) > longest:
		c.refuse(field, "is too long; shorten it to %d characters", longest)
	case !tokenPattern.MatchString(value):
		c.refuse(field, `%q must start with a letter or digit, and hold only ASCII letters, digits, "_", "." and "-"`, value)
	}
}

func (c *checker) slug(field, value string) {
	c.refuseIf(!slugPattern.MatchString(value), field, `%q must be 1 to 40 lower-case letters, digits and "-", as in load-users`, value)
}

// envName never repeats the value, which may be a secret typed in the wrong place.
func (c *checker) envName(field, name string) {
	c.refuseIf(!envPattern.MatchString(name), field, "must be the name of a variable, such as DATABASE_URL, and never its value")
}

// unique ignores case, as the file systems that hold the evidence may.
func (c *checker) unique(field, value string, seen map[string]bool) {
	key := strings.ToLower(value)
	c.refuseIf(value != "" && seen[key], field, "%q is used twice; give each a name of its own", value)
	seen[key] = true
}

// oneOf accepts the empty string, which stands for the default.
func (c *checker) oneOf(field, value string, allowed ...string) {
	if value != "" && !slices.Contains(allowed, value) {
		c.refuse(field, "cannot be %q; %s", value, suggest.Advice(value, allowed))
	}
}

// between accepts zero, which stands for the default.
func (c *checker) between(field string, value, low, high int) {
	c.refuseIf(value != 0 && (value < low || value > high), field, "is %d; it must be from %d to %d", value, low, high)
}

func (c *checker) notNegative(field string, value int64) {
	c.refuseIf(value < 0, field, "is %d; it cannot be negative", value)
}

func (c *checker) duration(field string, d time.Duration) {
	c.refuseIf(d < 0, field, "is %s; it cannot be negative", d)
	c.refuseIf(d > 0 && d < time.Millisecond, field, "is %s; give it a unit, as in %d * time.Second", d, int64(d))
}

func (c *checker) money(field string, m Money) {
	c.refuseIf(m.Micros() < 0 || m.Micros() > USD(1e9).Micros(), field, "must be an amount from $0 to a billion")
}

// address returns nil for what it refuses. It repeats no address that may hold a password.
func (c *checker) address(field, address string, schemes ...string) *url.URL {
	u, err := url.Parse(address)
	switch {
	case err == nil && u.User != nil, (err != nil || u.Host == "") && strings.Contains(address, "@"):
		c.refuse(field, "holds a user name or password, which would end up in the evidence; remove it")
	case err != nil || u.Hostname() == "" || !slices.Contains(schemes, u.Scheme):
		c.refuse(field, "%q is not a whole address; write one such as %s://127.0.0.1:3000", address, schemes[0])
	default:
		return u
	}
	return nil
}

// target checks an address to which participants may be sent.
func (c *checker) target(field, address string, schemes ...string) *url.URL {
	u := c.address(field, address, schemes...)
	if u != nil && !isLoopback(u) && !c.lab.AllowPublicTargets {
		c.refuse(field, "%s is not on loopback; if the site is yours to study, set {AllowPublicTargets}", u.Host)
	}
	return u
}

func (c *checker) path(field, path string) {
	c.refuseIf(path != "" && !isPath(path), field, "%q must be a path of the subject that starts with one slash, such as /sign-in", path)
}

// isPath reports whether a browser would keep path on the origin that it is resolved against.
func isPath(path string) bool {
	_, err := url.Parse(path)
	return err == nil && strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") && !strings.Contains(path, `\`)
}

func isLoopback(u *url.URL) bool { return loopback.Host(u.Hostname()) }

func isPublic(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && !isLoopback(u)
}

// isServiceKey reports whether a variable holds a key that the harness itself spends with.
func isServiceKey(name string) bool { return slices.Contains(vars.ServiceKeys(), name) }

func blank(s string) bool { return strings.TrimSpace(s) == "" }
