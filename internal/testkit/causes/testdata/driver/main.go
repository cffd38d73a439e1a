// Command driver runs one lab against one of the apps, in its own process, and
// prints the signals. It is run in the app's directory, which is then the module.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
)

// plan is the one argument. Without steps, an explorer takes their place.
type plan struct {
	App, Entry string
	Steps      []labs.SignalStep
}

// test goes on after a failure, since a panic of the app is one.
type test struct{}

func (test) Helper()                           {}
func (test) Cleanup(func())                    {}
func (test) Logf(string, ...any)               {}
func (test) Fatalf(format string, args ...any) { log.Printf(format, args...) }
func (test) Skipf(format string, args ...any)  { log.Fatalf(format, args...) }

func main() {
	var p plan
	if err := json.Unmarshal([]byte(os.Args[1]), &p); err != nil {
		log.Fatal(err)
	}
	lab := labs.Lab{
		ID: p.App, Mission: "Use the app.", Actor: labs.Explorer{Disposable: true, MaxActions: 30},
		Subject:      map[string]labs.App{"pprof": pprof, "oidc": oidc, "workflows": workflows}[p.App],
		Participants: []labs.Participant{{ID: "user", Entry: p.Entry}},
		KeepFrames:   labs.FramesLastAndFailed,
	}
	if p.Steps != nil {
		var steps []labs.Action
		for _, step := range p.Steps {
			steps = append(steps, step.Action())
		}
		lab.Actor = labs.Script(steps...)
	}
	result := humanishtest.Run(context.Background(), test{}, lab)
	data, _ := json.Marshal(result)
	fmt.Println(string(data))
}
