// Package openaiapi sends requests to a Responses API, and tells the failures
// that are known to have cost nothing from those that may have been billed.
package openaiapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/labs"
)

// The variables that the vendor's SDKs read.
const (
	EnvKey     = "OPENAI_API_KEY"
	EnvBaseURL = "OPENAI_BASE_URL"
)

const (
	hostedURL = "https://api.openai.com/v1"
	retries   = 3
	firstWait = 200 * time.Millisecond
	maxWait   = 2 * time.Minute
	maxReply  = 32 << 20
)

// ErrNoKey is wrapped by New's refusal to go without a key.
var ErrNoKey = errors.New(EnvKey + " is not set")

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	service responses.ResponseService
	host    string
	key     string
}

// New returns a client for baseURL, or else OPENAI_BASE_URL, or else OpenAI.
// A free server is sent no credentials. New makes no request.
func New(baseURL string, free bool) (*Client, error) {
	base := cmp.Or(strings.TrimSpace(baseURL), strings.TrimSpace(os.Getenv(EnvBaseURL)), hostedURL)
	u, err := url.Parse(base)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("the model server's address (BaseURL or %s) must be an http or https URL, such as http://127.0.0.1:8080/v1", EnvBaseURL)
	}
	c := &Client{host: u.Host}
	options := []option.RequestOption{option.WithBaseURL(base), option.WithMaxRetries(0)}
	if free && base == hostedURL {
		return nil, errors.New("a model that is declared Free needs the BaseURL of a server that costs nothing")
	}
	if !free {
		if c.key = strings.TrimSpace(os.Getenv(EnvKey)); c.key == "" {
			return nil, fmt.Errorf("%w; set it, or give the actor the BaseURL of a local server and declare it Free", ErrNoKey)
		}
		options = append(options, option.WithAPIKey(c.key))
		if id := os.Getenv("OPENAI_ORG_ID"); id != "" {
			options = append(options, option.WithOrganization(id))
		}
		if id := os.Getenv("OPENAI_PROJECT_ID"); id != "" {
			options = append(options, option.WithProject(id))
		}
	}
	c.service = responses.NewResponseService(options...)
	return c, nil
}

// Retry says which failed requests are sent again.
type Retry int

// The retry policies.
const (
	// RetryNever sends a request once.
	RetryNever Retry = iota
	// RetryUnbilled resends only what is known to have cost nothing.
	RetryUnbilled
	// RetryAll also resends after failures that may have been billed.
	RetryAll
)

// Send makes a request. Lost counts the attempts before the last that may have
// been billed. If the last is known not to have been, err is an
// *actor.UnbilledError; if the server answered it, err wraps a *Failure.
func (c *Client) Send(ctx context.Context, params responses.ResponseNewParams, retry Retry) (reply *responses.Response, lost int, err error) {
	for attempt := 0; ; attempt++ {
		if err := ctx.Err(); err != nil {
			return nil, lost, &actor.UnbilledError{Err: err}
		}
		reply, f := c.attempt(ctx, params)
		if f == nil {
			return reply, lost, nil
		}
		again := f.passing && attempt < retries && (retry == RetryAll || retry == RetryUnbilled && f.unbilled)
		switch {
		case again && pause(ctx, max(f.after, firstWait<<attempt)):
			if !f.unbilled {
				lost++
			}
		case f.unbilled:
			return nil, lost, &actor.UnbilledError{Err: f}
		default:
			return nil, lost, f
		}
	}
}

// pause waits, and reports whether there is time left for another attempt.
func pause(ctx context.Context, d time.Duration) bool {
	if deadline, ok := ctx.Deadline(); d > maxWait || ok && time.Until(deadline) < d {
		return false
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (c *Client) attempt(ctx context.Context, params responses.ResponseNewParams) (*responses.Response, *Failure) {
	var raw *http.Response
	reply, err := c.service.New(ctx, params, option.WithMiddleware(func(r *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		res, err := next(r)
		if raw = res; err == nil {
			res.Body = http.MaxBytesReader(nil, res.Body, maxReply)
		}
		return res, err
	}))
	if err == nil && (reply == nil || !reply.JSON.Output.Valid() && reply.Status == "") {
		err = errors.New("its reply is not a Responses API object")
	}
	if err == nil {
		return reply, nil
	}
	f := c.classify(err, raw, params.Model)
	if c.key != "" {
		f.text = strings.ReplaceAll(f.text, c.key, "[REDACTED_SECRET]")
	}
	return nil, f
}

// Failure is a request that got no usable reply. Its message says what to do.
type Failure struct {
	// Status is the HTTP status, or 0. Code, Type and Param are the service's.
	Status            int
	Code, Type, Param string

	text     string
	cause    error
	unbilled bool
	passing  bool // another attempt may succeed
	after    time.Duration
}

func (f *Failure) Error() string { return f.text }
func (f *Failure) Unwrap() error { return f.cause }

func (c *Client) classify(err error, raw *http.Response, model string) *Failure {
	if raw == nil || raw.StatusCode < 400 {
		var op *net.OpError
		if errors.As(err, &op) && (op.Op == "dial" || op.Op == "proxyconnect") {
			return &Failure{
				cause: op, unbilled: true, passing: true,
				text: fmt.Sprintf("the model server at %s cannot be reached (%v); check that it is running, and BaseURL or %s", c.host, op.Err, EnvBaseURL),
			}
		}
		var withURL *url.Error // an address can hold a password
		if errors.As(err, &withURL) {
			err = withURL.Err
		}
		return &Failure{cause: err, passing: true, text: fmt.Sprintf("the request to the model server at %s failed: %v", c.host, err)}
	}
	f := &Failure{Status: raw.StatusCode, after: retryAfter(raw.Header)}
	said := http.StatusText(f.Status)
	if api := (*responses.Error)(nil); errors.As(err, &api) {
		f.Code, f.Type, f.Param, said = api.Code, api.Type, api.Param, cmp.Or(api.Message, said)
	}
	quota := f.Code == "insufficient_quota" || f.Type == "insufficient_quota"
	uncertain := f.Status >= 500 || f.Status == http.StatusRequestTimeout || f.Status == http.StatusConflict
	f.unbilled, f.passing = !uncertain, uncertain || f.Status == http.StatusTooManyRequests && !quota
	f.text = fmt.Sprintf("%s (%s answered %d: %.400s)", f.advice(model, quota), c.host, f.Status, said)
	return f
}

func (f *Failure) advice(model string, quota bool) string {
	switch {
	case quota:
		return "the account's quota is exhausted; add credit or raise its usage limit, then run again"
	case f.Status == http.StatusUnauthorized:
		return "the key was refused; set " + EnvKey + " to a valid key for this server"
	case f.Code == "model_not_found" || f.Status == http.StatusNotFound:
		return fmt.Sprintf("the model %q was not found; check its name, that the key's project may use it, and that the server's address ends in /v1", model)
	case f.Status == http.StatusForbidden:
		return fmt.Sprintf("the key may not use the model %q; check the permissions of %s and its project", model, EnvKey)
	case f.Status == http.StatusTooManyRequests && f.after > 0:
		return fmt.Sprintf("the rate limit was reached and the server asks to wait %s; lower the lab's Concurrency or run again later", f.after.Round(time.Millisecond))
	case f.Status == http.StatusTooManyRequests:
		return "the rate limit was reached; lower the lab's Concurrency or run again later"
	case f.unbilled:
		return "the model server refused the request"
	}
	return "the model server failed"
}

func retryAfter(h http.Header) time.Duration {
	for _, unit := range [][2]string{{"Retry-After-Ms", "ms"}, {"Retry-After", "s"}} {
		if _, err := strconv.ParseFloat(h.Get(unit[0]), 64); err == nil {
			d, _ := time.ParseDuration(h.Get(unit[0]) + unit[1])
			return d
		}
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	return 0
}

// Usage returns a reply's usage, or nil if it is missing or partial.
func Usage(reply *responses.Response) *labs.Usage {
	u := reply.Usage
	for _, raw := range []string{u.JSON.InputTokens.Raw(), u.JSON.OutputTokens.Raw()} {
		if _, err := strconv.ParseUint(raw, 10, 63); err != nil {
			return nil
		}
	}
	return &labs.Usage{
		Input: u.InputTokens, Output: u.OutputTokens,
		CachedInput: u.InputTokensDetails.CachedTokens, CacheWriteInput: u.InputTokensDetails.CacheWriteTokens,
	}
}
