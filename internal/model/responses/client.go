// Package responses is the model.Client for OpenAI's Responses API.
package responses

import (
	"context"
	"io"
	"maps"
	"net/http"
	"os"
	"sync/atomic"

	"github.com/openai/openai-go/v3/option"
	api "github.com/openai/openai-go/v3/responses"

	"github.com/humanishtest/humanish/internal/model"
)

// Service returns the Responses API at the server that access leads to.
func Service(access model.Access) model.Service {
	return model.Service{Access: access, API: model.API{
		Name: "Responses", Vendor: "OpenAI", Route: "/responses", Hosted: "https://api.openai.com/v1",
		KeyEnv: "OPENAI_API_KEY", BaseURLEnv: "OPENAI_BASE_URL", KeyHeader: "Authorization", KeyPrefix: "Bearer ",
		New: newClient,
	}}
}

type client struct {
	service  api.ResponseService
	server   *model.Server
	optional model.Optional
	// explicit is set once a model that needs cache breakpoints has answered. The
	// name of an Azure deployment does not tell.
	explicit atomic.Bool
}

func newClient(server *model.Server) model.Client {
	options := []option.RequestOption{
		option.WithBaseURL(server.URL.Scheme + "://" + server.URL.Host), option.WithMaxRetries(0), option.WithHTTPClient(model.HTTPClient()),
	}
	if id := os.Getenv("OPENAI_ORG_ID"); id != "" && !server.Free {
		options = append(options, option.WithOrganization(id))
	}
	if id := os.Getenv("OPENAI_PROJECT_ID"); id != "" && !server.Free {
		options = append(options, option.WithProject(id))
	}
	return &client{service: api.NewResponseService(options...), server: server}
}

func (c *client) Try(ctx context.Context, req model.Request) (*model.Reply, *model.Failure) {
	return c.optional.Try(func(use func(string) bool) (*model.Reply, *model.Failure) {
		return c.post(ctx, paramsOf(req, c.server.Free, c.explicit.Load() || explicitCache.MatchString(req.Model), use))
	})
}

func (c *client) post(ctx context.Context, params api.ResponseNewParams) (*model.Reply, *model.Failure) {
	var rejected *model.Failure
	res, err := c.service.New(ctx, params, option.WithMiddleware(func(r *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		r.URL = new(*c.server.URL)
		maps.Copy(r.Header, c.server.Header)
		raw, err := next(r)
		if err != nil {
			return nil, err
		}
		if raw.Body = http.MaxBytesReader(nil, raw.Body, model.MaxReply); raw.StatusCode < 300 {
			return raw, nil
		}
		defer raw.Body.Close()
		body, _ := io.ReadAll(raw.Body) // the status is reason enough
		rejected = c.server.Rejected(raw.StatusCode, raw.Header, body, params.Model)
		return nil, rejected
	}))
	switch {
	case rejected != nil:
		rejected.NoStore = rejected.Refuses("previous_response")
		return nil, rejected
	case err != nil:
		return nil, c.server.Unanswered(err)
	case res == nil:
		return nil, c.server.Unreadable()
	}
	blank := !res.JSON.Output.Valid() && res.Status == ""
	status := map[api.ResponseErrorCode]int{
		"server_error": http.StatusInternalServerError, "server_is_overloaded": http.StatusServiceUnavailable,
		"rate_limit_exceeded": http.StatusServiceUnavailable, "slow_down": http.StatusServiceUnavailable,
	}[res.Error.Code]
	if status != 0 && model.Reported(usageOf(res)) == nil || blank && res.Error.Message != "" {
		// It failed on the way, and so may succeed if it is sent again.
		return nil, c.server.Rejected(max(status, http.StatusInternalServerError), nil, []byte(res.RawJSON()), params.Model)
	}
	if blank {
		return nil, c.server.Unreadable()
	}
	if explicitCache.MatchString(res.Model) {
		c.explicit.Store(true)
	}
	return replyOf(res), nil
}
