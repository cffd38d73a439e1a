package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/labs"
)

// MaxReply is the most bytes that are read of a reply.
const MaxReply = 32 << 20

// ErrNoKey is wrapped by a refusal to go without a key.
var ErrNoKey = errors.New("is not set")

// API describes a wire format and its vendor's service.
type API struct {
	// Name is what people call it, and Route its path below a base URL.
	Name, Vendor, Route string
	// Hosted is the vendor's base URL.
	Hosted string
	// KeyEnv and BaseURLEnv are the variables that the vendor's SDKs read.
	KeyEnv, BaseURLEnv string
	// KeyHeader carries the key, after KeyPrefix.
	KeyHeader, KeyPrefix string
	// New returns its client.
	New func(*Server) Client
}

// Access is what a lab says of its server. The zero value is the vendor's own
// service, or the one that the vendor's variables name.
type Access struct {
	BaseURL, KeyEnv string
	Free            bool
	// Headers may hold {{NAME}}, for one of Secrets or an environment variable.
	Headers map[string]string
	Secrets []labs.Secret
}

// Service is an API, and the way to a server that has it.
type Service struct {
	API
	Access
}

// Connect returns a client. It makes no request.
func (v Service) Connect() (Client, error) {
	server, err := v.Server()
	if err != nil {
		return nil, err
	}
	return v.New(server), nil
}

// Server is where a Client sends its requests.
type Server struct {
	// URL is that of the route, with the base URL's query.
	URL    *url.URL
	Header http.Header
	// Secrets are the values in Header that nothing may show.
	Secrets []string
	// Free is set if it costs nothing, and so is likely a small model.
	Free bool

	api API
	// key says where the key came from, for advice.
	key string
}

func (v Service) address() string {
	return cmp.Or(strings.TrimSpace(v.BaseURL), strings.TrimSpace(os.Getenv(v.BaseURLEnv)), v.Hosted)
}

// Host returns the name of the server's host, or "" if its address is malformed.
func (v Service) Host() string {
	u, err := url.Parse(v.address())
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// IsHosted reports whether v is the vendor's own service.
func (v Service) IsHosted() bool {
	hosted, _ := url.Parse(v.Hosted)
	return strings.HasSuffix("."+v.Host(), "."+hosted.Hostname())
}

// Server resolves the address, the key and the headers. It makes no request.
func (v Service) Server() (*Server, error) {
	api, a := v.API, v.Access
	u, err := url.Parse(v.address())
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("the model server's address (BaseURL or %s) must be an http or https URL, such as http://127.0.0.1:8080/v1", api.BaseURLEnv)
	}
	if a.Free && v.IsHosted() {
		return nil, errors.New("a model that is declared Free needs the BaseURL of a server that costs nothing")
	}
	// People paste the whole address of the route, or add /v1 where it has its own.
	base := strings.TrimRight(u.Path, "/")
	for route := api.Route; route != ""; route = route[:strings.LastIndex(route, "/")] {
		if short, found := strings.CutSuffix(base, route); found {
			base = short
			break
		}
	}
	u.Path, u.RawPath, u.Fragment = base+api.Route, "", ""

	s := &Server{URL: u, Header: http.Header{}, Free: a.Free, api: api}
	if err := s.addHeaders(a); err != nil {
		return nil, err
	}
	if a.KeyEnv == "" && (a.Free || s.key != "") {
		return s, nil
	}
	s.key = cmp.Or(a.KeyEnv, api.KeyEnv)
	key := strings.TrimSpace(os.Getenv(s.key))
	if key == "" {
		return nil, fmt.Errorf("%s %w; set it, or give the actor the BaseURL of a local server and declare it Free", s.key, ErrNoKey)
	}
	if s.hide(key); s.Header.Get(api.KeyHeader) == "" {
		s.Header.Set(api.KeyHeader, api.KeyPrefix+key)
	}
	return s, nil
}

func (s *Server) addHeaders(a Access) error {
	for _, name := range slices.Sorted(maps.Keys(a.Headers)) {
		value, err := vars.Expand(strings.TrimSpace(a.Headers[name]), func(variable string) (string, bool, error) {
			value := os.Getenv(variable)
			if i := slices.IndexFunc(a.Secrets, func(s labs.Secret) bool { return s.Name == variable }); i >= 0 {
				value = cmp.Or(a.Secrets[i].Value, value)
			}
			if value = strings.TrimSpace(value); value == "" {
				return "", false, fmt.Errorf("%s %w; the model's %s header needs it", variable, ErrNoKey, name)
			}
			s.hide(value)
			return value, true, nil
		})
		if err != nil {
			return err
		}
		if strings.ContainsAny(value, "\r\n\x00") {
			return fmt.Errorf("the value of the model's %s header must be one line", name)
		}
		s.Header.Set(name, value)
		if slices.Contains([]string{"authorization", "api-key", "x-api-key"}, strings.ToLower(name)) {
			s.key = "the " + name + " header"
			s.hide(value[strings.LastIndex(value, " ")+1:])
		}
	}
	return nil
}

// hide passes over a short value: local servers take any word for a key, and a
// word must not vanish from pages.
func (s *Server) hide(value string) {
	if len(value) >= 8 {
		s.Secrets = append(s.Secrets, value)
	}
}

// HTTPClient returns a client that follows no redirect, which would carry the
// key and the evidence to an address that the lab did not name.
func HTTPClient() *http.Client {
	return &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// Post sends body as JSON, with the server's headers over those given, and
// decodes a successful reply into out.
func (s *Server) Post(ctx context.Context, model string, header http.Header, body, out any) *Failure {
	data, err := json.Marshal(body)
	if err != nil {
		return Unsent(err)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL.String(), bytes.NewReader(data))
	if err != nil {
		return Unsent(err)
	}
	req.Header.Set("Content-Type", "application/json")
	maps.Copy(req.Header, header)
	maps.Copy(req.Header, s.Header)
	res, err := HTTPClient().Do(req)
	if err != nil {
		return s.Unanswered(err)
	}
	defer res.Body.Close()
	data, err = io.ReadAll(http.MaxBytesReader(nil, res.Body, MaxReply))
	switch {
	case res.StatusCode >= 300:
		return s.Rejected(res.StatusCode, res.Header, data, model)
	case err != nil:
		return s.Unanswered(err)
	}
	if said := rejectionOf(data); said.inError {
		// A gateway that has sent its status line can report a failure only in the body.
		f := s.Rejected(cmp.Or(said.status(), http.StatusBadGateway), res.Header, data, model)
		f.Unbilled = false
		return f
	}
	if json.Unmarshal(data, out) != nil {
		return s.Unreadable()
	}
	return nil
}
