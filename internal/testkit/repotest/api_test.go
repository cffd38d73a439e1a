package repotest

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"
)

// Rewrite the listing with -update. A line may change or go if the docs never
// offered it, or if users gain and docs/upgrading.md gives the step.
func TestThePublicAPIIsAsListed(t *testing.T) {
	imports := compiled(t, token.NewFileSet())
	var lines []string
	for _, name := range public {
		pkg, err := imports.Import(module + name)
		assert.NilError(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				lines = append(lines, describe(object)...)
			}
		}
	}
	slices.Sort(lines)
	golden.Assert(t, strings.Join(lines, "\n")+"\n", "api.txt")
}

func describe(object types.Object) (lines []string) {
	name := object.Pkg().Name() + "." + object.Name()
	spell := func(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, spell(object.Type()), object.Val())}
	case *types.Func, *types.Var:
		return []string{name + " " + spell(object.Type())}
	}

	kind, receiver := spell(object.Type().Underlying()), types.Type(types.NewPointer(object.Type()))
	switch t := object.Type().Underlying().(type) {
	case *types.Struct:
		kind = "struct"
		if types.Comparable(t) {
			kind = "struct, comparable"
		}
		for i := range t.NumFields() {
			if field := t.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s", name, field.Name(), spell(field.Type()), t.Tag(i))))
			}
		}
	case *types.Interface:
		receiver = object.Type()
		if slices.ContainsFunc(slices.Collect(t.Methods()), func(m *types.Func) bool { return !m.Exported() }) {
			kind = "interface, sealed"
		}
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if m := method.Obj().(*types.Func); m.Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s (%s) %s", name, m.Name(), spell(m.Signature().Recv().Type()), spell(m.Type())))
		}
	}
	return append(lines, name+" type "+kind)
}
