package engine

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// Preflight returns what would refuse a live run of lab in the project at dir,
// were it allowed to spend. It tries a local sandbox out, but starts no session and
// writes no bundle.
func Preflight(ctx context.Context, lab labs.Lab, dir string) error {
	if _, planned := lab.Subject.(labs.Synthetic); planned {
		return fmt.Errorf("lab %s only plans a study, and allows dry runs only", lab.ID)
	}
	lab.DryRun = false
	r := newRun(lab, Options{Dir: dir, Armed: true})
	err := r.admit()
	switch lab.Sandbox.(type) {
	case labs.Bubblewrap, labs.Docker:
		err = errors.Join(err, TrySandbox(ctx, lab.Sandbox))
	}
	return r.redactor.Error(err)
}

// TrySandbox makes a sandbox, runs a shell in it and releases it.
func TrySandbox(ctx context.Context, settings labs.Sandbox) error {
	box, err := backendOf(settings).Create(ctx, sandbox.Spec{Mark: "trial", Created: func(string) error { return nil }})
	if err != nil {
		return err
	}
	err = sandbox.Run(ctx, box, sandbox.Cmd{Args: sandbox.Shell("true")})
	return errors.Join(err, box.Release(context.WithoutCancel(ctx)))
}

// TryBrowser has this machine's browser load a page from loopback, and says which one it is.
func TryBrowser(ctx context.Context) (string, error) {
	path, err := browser.Find()
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Ready</p>") })}
	go server.Serve(listener) //nolint:errcheck // it ends with Close
	defer server.Close()

	opened, err := browser.Open(ctx, browser.Options{URL: "http://" + listener.Addr().String(), Frames: true, Report: func(labs.PageEventKind, string) {}})
	if err == nil {
		program, product, passedOver := opened.Browser()
		path = fmt.Sprintf("%s (%s) loads a page", program, product)
		for _, why := range passedOver {
			path += "; passed over " + why.Error()
		}
		_, err = opened.Observe(ctx)
		err = errors.Join(err, opened.Close(context.WithoutCancel(ctx)))
	}
	return path, errors.Join(err, browser.Shutdown(context.WithoutCancel(ctx)))
}
