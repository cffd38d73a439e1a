package yamlfile

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// Schema returns the JSON Schema (draft 7) of the files that Read decodes into
// a value of type t. Each struct type is defined once.
func Schema(t reflect.Type, title string) map[string]any {
	s := schemas{definitions: map[string]any{}}
	root := s.object(t)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = title
	root["patternProperties"] = map[string]any{"^x-": map[string]any{}}
	if len(s.definitions) > 0 {
		root["definitions"] = s.definitions
	}
	return root
}

type schemas struct {
	definitions map[string]any
}

func (s schemas) of(t reflect.Type, tag reflect.StructTag) map[string]any {
	switch t {
	case reflect.TypeFor[Ignored]():
		return map[string]any{}
	case reflect.TypeFor[time.Time]():
		return map[string]any{"type": "string", "pattern": `^\d{4}-\d{2}-\d{2}`}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return s.of(t.Elem(), tag)
	case reflect.Slice:
		if is(tag, "commas") {
			return map[string]any{"type": []string{"array", "string"}, "items": s.of(t.Elem(), tag)}
		}
		return map[string]any{"type": "array", "items": s.of(t.Elem(), tag)}
	case reflect.Map:
		return map[string]any{"type": "object", "additionalProperties": s.of(t.Elem(), tag)}
	case reflect.Struct:
		s.definitions[t.Name()] = s.object(t)
		return map[string]any{"allOf": []any{map[string]any{"$ref": "#/definitions/" + t.Name()}}}
	}
	return scalarSchema(t.Kind(), tag)
}

func (s schemas) object(t reflect.Type) map[string]any {
	properties := map[string]any{}
	object := map[string]any{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for _, field := range fieldsOf(t) {
		property := s.of(field.Type, field.Tag)
		property["description"] = describe(field.Tag)
		properties[field.Tag.Get("yaml")] = property
		if is(field.Tag, "required") {
			required = append(required, field.Tag.Get("yaml"))
			object["required"] = required
		}
	}
	if field, ok := shorthandOf(t); ok {
		return map[string]any{"anyOf": []any{s.of(field.Type, field.Tag), object}}
	}
	return object
}

func scalarSchema(kind reflect.Kind, tag reflect.StructTag) map[string]any {
	switch words := strings.Fields(tag.Get("oneof")); {
	case len(words) > 0:
		return map[string]any{"enum": words}
	case kind == reflect.Interface:
		return map[string]any{"type": []string{"string", "number", "boolean", "null"}}
	case kind == reflect.String:
		return map[string]any{"type": []string{"string", "number", "boolean"}}
	case kind == reflect.Bool:
		return map[string]any{"enum": []any{true, false, "true", "false"}}
	}
	name := "integer"
	if kind == reflect.Float64 {
		name = "number"
	}
	low, high := bounds(kind, tag)
	return map[string]any{"type": []string{name, "string"}, "pattern": numberPattern, "minimum": low, "maximum": high}
}

// Reference writes Markdown tables of keys. It remembers the blocks that it has
// described, and refers back to one that it meets again.
type Reference map[reflect.Type]string

// Table lists the keys of t, a struct type.
func (r Reference) Table(t reflect.Type) string {
	return "| Key | Value | Meaning |\n| --- | --- | --- |\n" + r.rows(t, "")
}

func (r Reference) rows(t reflect.Type, above string) string {
	var rows strings.Builder
	for _, field := range fieldsOf(t) {
		key := join(above, field.Tag.Get("yaml"))
		block, suffix, value := shapeOf(field.Type)
		name, below := "`"+key+"`", ""
		if is(field.Tag, "required") {
			name = "**" + name + "**"
		}
		if r[block] != "" {
			value = "as `" + r[block] + "`"
		} else if block != nil {
			r[block] = key
			below = r.rows(block, key+suffix)
		}
		fmt.Fprintf(&rows, "| %s | %s | %s |\n%s", name, value, describe(field.Tag), below)
	}
	return rows.String()
}

// shapeOf names a type for people. For blocks it also gives their struct type,
// and what stands between their key and the keys within.
func shapeOf(t reflect.Type) (block reflect.Type, suffix, name string) {
	switch {
	case t == reflect.TypeFor[Ignored]():
		return nil, "", "anything"
	case t == reflect.TypeFor[time.Time]():
		return nil, "", "date"
	case t.Kind() == reflect.Pointer:
		return shapeOf(t.Elem())
	case t.Kind() == reflect.Slice:
		block, _, _ = shapeOf(t.Elem())
		return block, "[]", "list"
	case t.Kind() == reflect.Map:
		block, _, _ = shapeOf(t.Elem())
		return block, ".NAME", "mapping"
	case t.Kind() == reflect.Struct:
		return t, "", "block"
	}
	names := map[reflect.Kind]string{reflect.String: "text", reflect.Bool: "true or false", reflect.Float64: "number", reflect.Interface: "single value"}
	return nil, "", cmp.Or(names[t.Kind()], "whole number")
}
