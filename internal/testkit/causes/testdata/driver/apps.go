package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/cschleiden/go-workflows/backend"
	"github.com/cschleiden/go-workflows/backend/history"
	"github.com/cschleiden/go-workflows/backend/payload"
	"github.com/cschleiden/go-workflows/core"
	"github.com/cschleiden/go-workflows/diag"
	"github.com/google/pprof/driver"
	"github.com/zitadel/oidc/v3/example/server/exampleop"
	"github.com/zitadel/oidc/v3/example/server/storage"

	"github.com/humanishtest/humanish/labs"
)

// pprof reads its flags once, so the worlds of a process share one handler.
func pprof(_ context.Context, w *labs.World) (http.Handler, error) {
	slog.SetDefault(w.Logger)
	return startPprof()
}

var startPprof = sync.OnceValues(func() (http.Handler, error) {
	os.Args = []string{"pprof", "-http=127.0.0.1:0", "-no_browser", "-symbolize=none", "internal/report/testdata/sample.cpu"}
	mux := http.NewServeMux()
	return mux, driver.PProf(&driver.Options{UI: console{}, HTTPServer: func(args *driver.HTTPServerArgs) error {
		for path, handler := range args.Handlers {
			if path == "/" {
				path = "/{$}"
			}
			mux.Handle(path, handler)
		}
		return nil
	}})
})

type console struct{}

func (console) ReadLine(string) (string, error)     { return "", io.EOF }
func (console) Print(...any)                        {}
func (console) PrintErr(args ...any)                { slog.Error(fmt.Sprint(args...)) }
func (console) IsTerminal() bool                    { return false }
func (console) WantBrowser() bool                   { return false }
func (console) SetAutoComplete(func(string) string) {}

// oidc has one device that waits for its code, ABCD.
func oidc(ctx context.Context, w *labs.World) (http.Handler, error) {
	storage.RegisterClients(storage.DeviceClient("television", "unused"))
	store := storage.NewStorage(storage.NewUserStore(w.URL))
	err := store.StoreDeviceAuthorization(ctx, "television", "device", "ABCD", time.Now().Add(time.Hour), []string{"openid"})
	return exampleop.SetupServer(w.URL+"/", store, w.Logger, false), err
}

func workflows(context.Context, *labs.World) (http.Handler, error) {
	var s store
	for i := range 25 {
		instance := core.NewWorkflowInstance(fmt.Sprint("order-", 100+i), "first")
		s.instances = append(s.instances, &diag.WorkflowInstanceRef{Instance: instance, CreatedAt: began, Queue: "orders"})
	}
	return diag.NewServeMux(s), nil
}

var began = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// store stands for the database of go-workflows.
type store struct {
	backend.Backend
	instances []*diag.WorkflowInstanceRef
}

func (s store) index(id string) int {
	return slices.IndexFunc(s.instances, func(r *diag.WorkflowInstanceRef) bool { return r.Instance.InstanceID == id })
}

func (s store) GetWorkflowInstance(_ context.Context, instance *core.WorkflowInstance) (*diag.WorkflowInstanceRef, error) {
	if i := s.index(instance.InstanceID); i >= 0 {
		return s.instances[i], nil
	}
	return nil, backend.ErrInstanceNotFound
}

func (s store) GetWorkflowInstances(_ context.Context, after, _ string, count int) ([]*diag.WorkflowInstanceRef, error) {
	rest := s.instances[s.index(after)+1:]
	return rest[:min(count, len(rest))], nil
}

func (s store) GetWorkflowTree(ctx context.Context, instance *core.WorkflowInstance) (*diag.WorkflowInstanceTree, error) {
	return diag.NewInstanceTreeBuilder(s).BuildWorkflowInstanceTree(ctx, instance)
}

func (store) GetWorkflowInstanceHistory(context.Context, *core.WorkflowInstance, *int64) ([]*history.Event, error) {
	started := &history.ExecutionStartedAttributes{Name: "Ship", Inputs: []payload.Payload{[]byte(`"mug"`)}}
	return []*history.Event{history.NewHistoryEvent(1, began, history.EventType_WorkflowExecutionStarted, started)}, nil
}
