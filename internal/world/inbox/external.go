package inbox

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	// externalPoll is the pause between looks while a participant waits for mail.
	externalPoll = 250 * time.Millisecond
	// externalTimeout bounds one request to an external catch.
	externalTimeout = 15 * time.Second
	// maxDeliveryLine allows for JSON's escapes, of six bytes at most.
	maxDeliveryLine = 6*maxMessageBytes + 4096
)

// external is a catch that runs elsewhere, whose deliveries are copied here.
type external struct {
	base, token string
	client      *http.Client

	mu      sync.Mutex
	seen    int   // how many deliveries were there at the last look
	failure error // of the last look
}

// dialExternal makes sure that base is a catch that we may read, and notes
// what it already holds, which belongs to earlier runs.
func dialExternal(ctx context.Context, base, token string) (*external, error) {
	e := &external{base: strings.TrimRight(base, "/"), token: token, client: &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment},
		Timeout:       externalTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	err := e.checkHealth(ctx)
	if err == nil {
		err = e.pull(ctx, nil)
	}
	if err != nil {
		e.close()
		return nil, fmt.Errorf("the external mail catch at %s cannot be used: %w", e.base, err)
	}
	return e, nil
}

// checkHealth sends no token, since the server is not yet known to be a catch.
func (e *external) checkHealth(ctx context.Context) error {
	body, err := e.get(ctx, "/health", "")
	if err != nil {
		return err
	}
	defer body.Close()
	var answer health
	if json.NewDecoder(io.LimitReader(body, 4096)).Decode(&answer) != nil || answer != (health{true, serviceName}) {
		return fmt.Errorf("GET /health does not name the service %q; start one with `humanish catch`", serviceName)
	}
	return nil
}

// pull adds the deliveries that are new since the last look to s, unless s is nil.
func (e *external) pull(ctx context.Context, s *store) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	err := e.copyNew(ctx, s)
	if ctx.Err() == nil {
		e.failure = err
	}
	return err
}

func (e *external) copyNew(ctx context.Context, s *store) error {
	body, err := e.get(ctx, "/deliveries", e.token)
	if err != nil {
		return err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxDeliveryLine)
	count := 0
	for lines.Scan() {
		if len(lines.Bytes()) == 0 {
			continue
		}
		if count++; count <= e.seen {
			continue
		}
		var d delivery
		if err := json.Unmarshal(lines.Bytes(), &d); err != nil {
			return fmt.Errorf("line %d of GET /deliveries: %w", count, err)
		}
		e.seen = count
		if s != nil {
			_, _ = s.add(d) // the store counts what it refuses
		}
	}
	if lines.Err() == nil && count < e.seen {
		// The catch was restarted, so all that it holds is new.
		e.seen = 0
		return e.copyNew(ctx, s)
	}
	return lines.Err()
}

func (e *external) get(ctx context.Context, path, token string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.base+path, nil)
	if err != nil {
		return nil, err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := e.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	_ = response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized {
		return nil, errors.New("it refuses our token; Mail.ExternalTokenEnv names the variable that holds it")
	}
	return nil, fmt.Errorf("GET %s answered %s", path, response.Status)
}

func (e *external) lastFailure() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.failure
}

func (e *external) close() { e.client.CloseIdleConnections() }
