// Package responses is the model.Client for OpenAI's Responses API.
package responses

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/openai/openai-go/v3/option"
	api "github.com/openai/openai-go/v3/responses"

	"github.com/humanishtest/humanish/internal/model"
)

// The variables that the vendor's SDKs read.
const (
	EnvKey     = "OPENAI_API_KEY"
	EnvBaseURL = "OPENAI_BASE_URL"
)

const (
	hostedURL = "https://api.openai.com/v1"
	maxReply  = 32 << 20
)

// Client talks to one server.
type Client struct {
	service api.ResponseService
	server  model.Server

	mu    sync.Mutex
	lacks features
}

// features are the optional parts of a request.
type features struct{ summary, encrypted, tier bool }

func address(baseURL string) string {
	return cmp.Or(strings.TrimSpace(baseURL), strings.TrimSpace(os.Getenv(EnvBaseURL)), hostedURL)
}

// Hosted reports whether New(baseURL) talks to OpenAI's own service.
func Hosted(baseURL string) bool {
	u, err := url.Parse(address(baseURL))
	return err == nil && strings.HasSuffix("."+u.Hostname(), ".api.openai.com")
}

// New returns a client for baseURL, or else OPENAI_BASE_URL, or else OpenAI.
// A free server is sent no credentials. New makes no request.
func New(baseURL string, free bool) (model.Client, error) {
	base := address(baseURL)
	u, err := url.Parse(base)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("the model server's address (BaseURL or %s) must be an http or https URL, such as http://127.0.0.1:8080/v1", EnvBaseURL)
	}
	c := &Client{server: model.Server{Host: u.Host, KeyEnv: EnvKey, BaseURLEnv: EnvBaseURL}, lacks: features{tier: free}}
	options := []option.RequestOption{option.WithBaseURL(base), option.WithMaxRetries(0)}
	if free && base == hostedURL {
		return nil, errors.New("a model that is declared Free needs the BaseURL of a server that costs nothing")
	}
	if !free {
		if c.server.Key = strings.TrimSpace(os.Getenv(EnvKey)); c.server.Key == "" {
			return nil, fmt.Errorf("%s %w; set it, or give the actor the BaseURL of a local server and declare it Free", EnvKey, model.ErrNoKey)
		}
		options = append(options, option.WithAPIKey(c.server.Key))
		if id := os.Getenv("OPENAI_ORG_ID"); id != "" {
			options = append(options, option.WithOrganization(id))
		}
		if id := os.Getenv("OPENAI_PROJECT_ID"); id != "" {
			options = append(options, option.WithProject(id))
		}
	}
	c.service = api.NewResponseService(options...)
	return c, nil
}

// Try implements model.Client. If the server refuses an optional feature, which
// costs nothing, the request is sent without it, as later ones are.
func (c *Client) Try(ctx context.Context, req model.Request) (*model.Reply, *model.Failure) {
	for {
		c.mu.Lock()
		lacks := c.lacks
		c.mu.Unlock()
		reply, raw, err := c.post(ctx, paramsOf(req, lacks))
		switch {
		case err == nil:
			return replyOf(reply), nil
		case raw == nil || raw.StatusCode < 400:
			return nil, c.server.Unanswered(err)
		}
		said, _ := errors.AsType[*api.Error](err)
		said = cmp.Or(said, &api.Error{})
		invalid := raw.StatusCode == http.StatusBadRequest
		if invalid && c.drop(said.Param, req) != lacks {
			continue
		}
		f := c.server.Rejected(raw, req.Model, model.Rejection{
			Message: said.Message, Quota: said.Code == "insufficient_quota" || said.Type == "insufficient_quota", NoModel: said.Code == "model_not_found",
		})
		f.TooLong = invalid && (said.Code == "context_length_exceeded" || said.Type == "exceed_context_size_error")
		f.NoStore = invalid && (said.Param == "previous_response_id" || said.Code == "previous_response_not_found")
		return nil, f
	}
}

// drop gives up the feature that a refused parameter belongs to, if any.
func (c *Client) drop(param string, req model.Request) features {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case param == "reasoning.summary" || strings.HasPrefix(param, "reasoning") && req.Effort == "":
		c.lacks.summary = true
	case param == "include":
		c.lacks.encrypted = true
	case param == "service_tier":
		c.lacks.tier = true
	}
	return c.lacks
}

func (c *Client) post(ctx context.Context, params api.ResponseNewParams) (reply *api.Response, raw *http.Response, err error) {
	reply, err = c.service.New(ctx, params, option.WithMiddleware(func(r *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		res, err := next(r)
		if raw = res; err == nil {
			res.Body = http.MaxBytesReader(nil, res.Body, maxReply)
		}
		return res, err
	}))
	if err == nil && (reply == nil || !reply.JSON.Output.Valid() && reply.Status == "") {
		err = errors.New("its reply is not a Responses API object")
	}
	return reply, raw, err
}
