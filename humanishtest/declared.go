package humanishtest

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/labs"
)

type location = types.CodeLocation

// callSite returns the user's line, past every function marked as a helper.
func callSite() location {
	ginkgo.GinkgoHelper()
	return types.NewCodeLocation(0)
}

// failAt fails the spec at the line that declared the lab. That line is not on
// the stack, where ginkgo.Fail looks, and Ginkgo has no call that takes a
// location. So its failer, which keeps the first failure, is told directly.
func failAt(ctx ginkgo.SpecContext, here location, message string) {
	field := reflect.ValueOf(ctx)
	for _, name := range []string{"suite", "failer"} {
		if field = reflect.Indirect(field); field.Kind() == reflect.Struct {
			field = field.FieldByName(name)
		}
	}
	if field.Kind() == reflect.Pointer && !field.IsNil() {
		if failer, ok := reflect.NewAt(field.Type().Elem(), field.UnsafePointer()).Interface().(interface{ Fail(string, location) }); ok {
			failer.Fail(message, here)
		}
	}
	// This ends the spec, and words the failure for a Ginkgo that is built otherwise.
	ginkgo.Fail(fmt.Sprintf("%s\n\nThe lab is declared at %s", message, here), 1)
}

// declaration is one container that DescribeLab made.
type declaration struct {
	lab     labs.Lab
	kind    string
	path    []string // the texts of its containers, its own last
	invalid error
}

// declarations mirrors Ginkgo's spec tree, which is global too. A dry run
// executes no spec, so this is all that a preview has to go on.
var declarations struct {
	sync.Mutex
	list []*declaration
}

func declare(lab labs.Lab, kind string) *declaration {
	tree := ginkgo.CurrentTreeConstructionNodeReport()
	d := &declaration{lab: lab, kind: kind, path: tree.ContainerHierarchyTexts}
	if tree.ContainerHierarchyLocations[0].FileName == "" {
		d.path = d.path[1:] // the tree's root, which a spec's report leaves out
	}
	proj, err := project.Find("")
	if err == nil {
		_, err = engine.Check(lab, proj)
	}
	d.invalid = err

	declarations.Lock()
	defer declarations.Unlock()
	for _, other := range declarations.list {
		if slices.Equal(other.path, d.path) {
			d.invalid = fmt.Errorf("lab %s is declared twice in one container; give each its own ID", lab.ID)
			other.invalid = d.invalid
		}
	}
	declarations.list = append(declarations.list, d)
	return d
}

func (d *declaration) holds(spec types.SpecReport) bool {
	return len(spec.ContainerHierarchyTexts) >= len(d.path) &&
		slices.Equal(spec.ContainerHierarchyTexts[:len(d.path)], d.path)
}

// declarationOf returns the innermost lab around a spec, or nil.
func declarationOf(spec types.SpecReport) *declaration {
	declarations.Lock()
	defer declarations.Unlock()
	for _, d := range slices.Backward(declarations.list) {
		if d.holds(spec) {
			return d
		}
	}
	return nil
}

// takeDeclarations empties the list, since PreviewSpecs builds the tree again.
func takeDeclarations() []*declaration {
	declarations.Lock()
	defer declarations.Unlock()
	list := declarations.list
	declarations.list = nil
	return list
}
