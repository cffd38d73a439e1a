package model

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

var testAPI = API{Name: "Messages", Route: "/v1/messages", Hosted: "https://api.vendor.example", KeyEnv: "TEST_KEY", BaseURLEnv: "TEST_URL", KeyHeader: "X-Api-Key"}

func serverAt(t *testing.T, a Access) *Server {
	t.Helper()
	t.Setenv("TEST_KEY", " the-vendors-key\n")
	s, err := Service{testAPI, a}.Server()
	assert.NilError(t, err)
	return s
}

func TestABaseURLAsPeoplePasteIt(t *testing.T) {
	for base, want := range map[string]string{
		"http://h":                         "http://h/v1/messages",
		" http://h/v1/ ":                   "http://h/v1/messages",
		"http://h/claude/v1/messages?v=1":  "http://h/claude/v1/messages?v=1",
		"http://h/messages?a=%2F&b=2#part": "http://h/messages/v1/messages?a=%2F&b=2",
	} {
		assert.Equal(t, serverAt(t, Access{BaseURL: base}).URL.String(), want)
	}
}

func TestWhichKeyIsSent(t *testing.T) {
	t.Setenv("OTHER", "another-key")
	for want, a := range map[string]Access{"the-vendors-key": {}, "": {Free: true}, "another-key": {Free: true, KeyEnv: "OTHER"}} {
		a.BaseURL = "http://h"
		assert.Equal(t, serverAt(t, a).Header.Get("X-Api-Key"), want)
	}
	s := serverAt(t, Access{BaseURL: "http://h", Headers: map[string]string{"authorization": "Bearer written-in-place"}})
	assert.DeepEqual(t, s.Header, http.Header{"Authorization": {"Bearer written-in-place"}})
	assert.DeepEqual(t, s.Secrets, []string{"written-in-place"})
}

func TestErrorsKeepTheServicesReason(t *testing.T) {
	s := serverAt(t, Access{BaseURL: "http://h"})
	for body, want := range map[string]string{
		`{"error":{"message":"no\n way","code":400,"param":null}}`: "no way)",
		`{"error":"as text"}`:                                  "as text)",
		`{"detail":"in detail"}`:                               "in detail)",
		`{"detail":[{"msg":"field required"}]}`:                "field required",
		`[{"error":{"message":"in a list"}}]`:                  "in a list)",
		`{"object":"error","message":"at the top","code":400}`: "at the top)",
		`{"error":{"code":"only_a_code"}}`:                     "only_a_code)",
		"plain the-vendors-key":                                "plain [REDACTED_SECRET])",
		"<html>a proxy's page":                                 "Bad Request)",
	} {
		assert.Check(t, is.Contains(s.Rejected(400, nil, []byte(body), "m").Error(), want))
	}
}

func TestAKeyIsNotSentOnToWhereAServerRedirects(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	moved := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer moved.Close()
	f := serverAt(t, Access{BaseURL: moved.URL}).Post(t.Context(), "m", nil, 1, new(any))
	assert.ErrorContains(t, f, "redirects")
	assert.Assert(t, f.Unbilled)
}

func TestAnErrorInASuccessfulReplyMayHaveBeenBilled(t *testing.T) {
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"error":{"code":429,"message":"upstream is busy"}}`))
	}))
	defer gateway.Close()
	f := serverAt(t, Access{BaseURL: gateway.URL}).Post(t.Context(), "m", nil, 1, new(any))
	assert.ErrorContains(t, f, "upstream is busy")
	assert.Assert(t, f.overloaded && !f.Unbilled)
}

func TestBackoff(t *testing.T) {
	s := serverAt(t, Access{BaseURL: "http://h"})
	waits := func(err error) (list []time.Duration, sum time.Duration) {
		var b Backoff
		for wait, ok := b.Next(err); ok; wait, ok = b.Next(err) {
			list, sum = append(list, wait), sum+wait
		}
		return list, sum
	}
	first, sum := waits(s.Rejected(503, nil, nil, "m"))
	second, _ := waits(s.Rejected(529, nil, nil, "m"))
	assert.Equal(t, sum, Patience)
	assert.Assert(t, len(first) <= 10 && first[0] != second[0], "%v and %v must be few, and differ", first, second)

	told, sum := waits(s.Rejected(429, http.Header{"Retry-After": {"50"}}, nil, "m"))
	assert.Assert(t, len(told) == 2 && min(told[0], told[1]) >= 50*time.Second && sum <= Patience, "%v", told)
	for want, err := range map[int]error{3: s.Rejected(502, nil, nil, "m"), 0: errors.Join(context.Canceled, s.Rejected(400, nil, nil, "m"))} {
		got, _ := waits(err)
		assert.Equal(t, len(got), want)
	}
}
