package engine

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

// shortestCredential keeps a value such as "dark" or "admin" from vanishing from pages.
const shortestCredential = 8

// signIn puts a session's cookies, storage and headers into opts, with their
// values, which the redactor learns.
func (r *run) signIn(ctx context.Context, s *session, opts *browser.Options) (err error) {
	ctx, cancel := context.WithTimeout(ctx, surface.DefaultWait)
	defer cancel()
	hide := func(name, value string) {
		if len(value) >= shortestCredential && name != "URL" && name != "UNIQUE" {
			r.redactor.Add(name, value)
		}
	}
	fill := func(what, text string, learn func(name, value string)) string {
		value, failed := vars.Expand(text, func(name string) (string, bool, error) {
			value, ok, err := r.variables(s)(ctx, name)
			learn(name, value)
			return value, ok, err
		})
		if left := vars.Unexpanded(text, value); failed == nil && len(left) > 0 {
			failed = vars.Unknown(left[0])
		}
		if failed != nil { // not wrapped: an ActionError would say that the session can go on
			err = cmp.Or(err, errors.New(what+": "+failed.Error()))
		} else if value == text {
			learn("", value)
		}
		return value
	}
	expand := func(what, text string) string { return fill(what, text, hide) }
	expandName := func(what, text string) string { return fill(what, text, func(_, _ string) {}) }

	in := s.SignIn
	opts.Settings.Cookies = slices.Concat(r.lab.Browser.Cookies, in.Cookies)
	for i, cookie := range opts.Settings.Cookies {
		own := *cookie
		own.Name = expandName("a cookie's name", own.Name)
		own.Domain, own.Path = expandName("a cookie's domain", own.Domain), expandName("a cookie's path", own.Path)
		own.Value = expand("the cookie "+own.Name, own.Value)
		opts.Settings.Cookies[i] = &own
	}
	opts.Storage, opts.Headers = map[string]string{}, map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(in.LocalStorage)) {
		opts.Storage[expandName("a local storage key", key)] = expand("the local storage item "+key, in.LocalStorage[key])
	}
	for _, name := range slices.Sorted(maps.Keys(in.Headers)) {
		value := strings.TrimSpace(expand("the header "+name, in.Headers[name]))
		if strings.ContainsAny(value, "\r\n\x00") {
			err = cmp.Or(err, fmt.Errorf("the header %s must be one line", name))
		}
		if _, token, ok := strings.Cut(in.Headers[name], " "); ok && strings.EqualFold(name, "Authorization") && !strings.Contains(token, "{{") {
			hide("", token)
		}
		opts.Headers[http.CanonicalHeaderKey(name)] = value
	}
	if in.Username+in.Password != "" {
		password := expand("the password", in.Password)
		token := base64.StdEncoding.EncodeToString([]byte(expandName("the user name", in.Username) + ":" + password))
		r.redactor.Add("", token)
		if err == nil && !r.redactor.Holds(password) {
			r.redactor.Add("", password)
		}
		opts.Headers["Authorization"] = "Basic " + token
	}
	return err
}

// signInSteps are those of SignIn, and then the way back to the participant's own entry.
func (s *session) signInSteps() []labs.Action {
	if len(s.SignIn.Steps) == 0 || s.Entry == "" {
		return s.SignIn.Steps
	}
	return append(slices.Clip(s.SignIn.Steps), labs.Visit(s.entry))
}
