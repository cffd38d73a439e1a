package labs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/humanishtest/humanish/internal/base/labfile"
	"github.com/humanishtest/humanish/internal/base/yamlfile"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
)

var yamlFormats = []struct {
	name string
	t    reflect.Type
}{
	{"lab", reflect.TypeFor[labfile.Document]()}, {"persona", reflect.TypeFor[labfile.Persona]()}, {"scenario", reflect.TypeFor[labfile.Scenario]()},
}

func docsFile(name string) string { return filepath.Join(testenv.Root(), "docs", name) }

// Run with -update to write the published files again.
func TestThePublishedSchemasAndKeysAreTheLoaders(t *testing.T) {
	var keys strings.Builder
	keys.WriteString("# YAML keys\n\nEvery key of a lab, a persona and a scenario; [yaml.md](yaml.md) says how they fit together. A key in bold is required\n" +
		"wherever the block around it is given. This page is written from the loader by `go test ./labs -run Published -update`.\n")
	reference := yamlfile.Reference{}
	for _, format := range yamlFormats {
		schema, err := json.MarshalIndent(yamlfile.Schema(format.t, "humanish "+format.name), "", "  ")
		assert.NilError(t, err)
		golden.Assert(t, string(schema)+"\n", docsFile(format.name+".schema.json"))
		fmt.Fprintf(&keys, "\n## A %s\n\n%s", format.name, reference.Table(format.t))
	}
	golden.Assert(t, keys.String(), docsFile("yaml-keys.md"))
}

// schemaAccepts judges YAML as an editor would.
func schemaAccepts(t *testing.T, format string, content []byte) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(docsFile(format + ".schema.json"))
	assert.NilError(t, err)
	var value any
	assert.NilError(t, yaml.Unmarshal(content, &value))
	asJSON, err := json.Marshal(value)
	assert.NilError(t, err)
	value, err = jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
	assert.NilError(t, err)
	return schema.Validate(value)
}

func assertSchemasAccept(t *testing.T, project string) {
	t.Helper()
	for _, format := range yamlFormats {
		paths, err := filepath.Glob(filepath.Join(project, "humanish", format.name+"s", "*"))
		assert.Assert(t, err == nil && len(paths) > 0)
		for _, path := range paths {
			content, err := os.ReadFile(path)
			assert.NilError(t, err)
			assert.NilError(t, schemaAccepts(t, format.name, content), path)
		}
	}
}

func TestTheSchemasAcceptOurFiles(t *testing.T)       { assertSchemasAccept(t, "testdata") }
func TestTheSchemasAcceptHumanishsFiles(t *testing.T) { assertSchemasAccept(t, testenv.Peer(t)) }

func TestTheSchemaAndTheLoaderAgree(t *testing.T) {
	const lab = "schema: humanish.lab.v2\nid: a\nsubject: {source: app-url, appUrl: 'http://localhost:1'}\nactors:\n- type: openai-tools\n"
	for addition, valid := range map[string]bool{
		"  count: '2'": true, "  count: 17": false, "  count: 0": false, "  count: many": false, "  count: 1.5": false,
		"  lanes: [{device: wide}]": true, "  lanes: [{device: huge}]": false, "  lanes: [{persnoa: a}]": false,
		"  tasks: [{id: a, goal: b}]": true, "  tasks: [{id: a}]": false,
		"review: {analysis: false}": true, "review: {analysis: {maxCostUsd: 2}}": true, "review: {analysis: {}}": false,
		"secrets: A, B": true, "x-note: [1]": true, "note: 1": false, "execution: []": false, "execution: {caps: {maxUsd: -1}}": false,
	} {
		path := filepath.Join(t.TempDir(), "lab.yaml")
		assert.NilError(t, os.WriteFile(path, []byte(lab+addition), 0o600))
		_, err := Load(path)
		assert.Check(t, (err == nil) == valid, "the loader, on %q: %v", addition, err)
		err = schemaAccepts(t, "lab", []byte(lab+addition))
		assert.Check(t, (err == nil) == valid, "the schema, on %q: %v", addition, err)
	}
}
