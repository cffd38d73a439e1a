package yamlfile

import (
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

// Reference writes Markdown tables of keys. It remembers the blocks and the embedded
// groups of keys that it has described, and refers back to one that it meets again.
type Reference map[reflect.Type]string

// Table lists the keys of t, a struct type.
func (r Reference) Table(t reflect.Type) string {
	return "| Key | Meaning |\n| --- | --- |\n" + r.rows(t, "")
}

func (r Reference) rows(t reflect.Type, above string) string {
	var rows strings.Builder
	for field := range t.Fields() {
		switch {
		case is(field.Tag, "shorthand"): // it has no key
		case !field.Anonymous:
			rows.WriteString(r.row(field, above))
		case r[field.Type] != "":
			fmt.Fprintf(&rows, "| `%s` | Keys %s. |\n", join(above, "…"), r[field.Type])
		default:
			keys := fieldsOf(field.Type)
			r[field.Type] = fmt.Sprintf("`%s` to `%s` of `%s`", keys[0].Tag.Get("yaml"), keys[len(keys)-1].Tag.Get("yaml"), above)
			rows.WriteString(r.rows(field.Type, above))
		}
	}
	return rows.String()
}

// row describes one key, and then those within it.
func (r Reference) row(field reflect.StructField, above string) string {
	key := join(above, field.Tag.Get("yaml"))
	block, suffix, shape := shapeOf(field.Type)
	name, meaning, below := "`"+key+"`", describe(field.Tag), ""
	if is(field.Tag, "required") {
		name = "**" + name + "**"
	}
	if shape != "" {
		name += " (" + shape + ")"
	}
	if r[block] != "" {
		meaning += " Keys " + r[block] + "."
	} else if block != nil {
		r[block] = "as in `" + key + "`"
		below = r.rows(block, key+suffix)
	}
	return fmt.Sprintf("| %s | %s |\n%s", name, meaning, below)
}

// shapeOf names a type for people, unless it is text or a block. For blocks it gives
// their struct type, and what stands between their key and the keys within.
func shapeOf(t reflect.Type) (block reflect.Type, suffix, name string) {
	switch {
	case t == reflect.TypeFor[Ignored]():
		return nil, "", ""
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
		return t, "", ""
	}
	names := map[reflect.Kind]string{reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer", reflect.Float64: "number", reflect.Interface: "scalar"}
	return nil, "", names[t.Kind()]
}
