package analysis

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// ResultSchema returns the JSON Schema of a Result, in the strict form that
// structured output needs.
func ResultSchema() map[string]any { return schemaOf(reflect.TypeFor[Result](), nil) }

func schemaOf(t reflect.Type, enum []string) map[string]any {
	switch t.Kind() {
	case reflect.Slice:
		return map[string]any{"type": "array", "items": schemaOf(t.Elem(), nil)}
	case reflect.Pointer:
		return map[string]any{"type": []string{"string", "null"}}
	case reflect.Struct:
		properties, required := map[string]any{}, []string{}
		for _, f := range reflect.VisibleFields(t) {
			if name := f.Tag.Get("json"); name != "" {
				properties[name], required = schemaOf(f.Type, strings.Fields(f.Tag.Get("enum"))), append(required, name)
			}
		}
		return map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	}
	if len(enum) > 0 {
		return map[string]any{"type": "string", "enum": enum}
	}
	return map[string]any{"type": "string"}
}

// eachString calls visit with every string in v, and the field that holds it.
func eachString(v reflect.Value, field reflect.StructField, visit func(reflect.Value, reflect.StructField)) {
	switch v.Kind() {
	case reflect.String:
		visit(v, field)
	case reflect.Pointer:
		eachString(v.Elem(), field, visit)
	case reflect.Slice:
		for i := range v.Len() {
			eachString(v.Index(i), field, visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			eachString(v.Field(i), v.Type().Field(i), visit)
		}
	}
}

// Rewrite replaces every string in r by what f makes of it.
func (r *Result) Rewrite(f func(string) string) {
	eachString(reflect.ValueOf(r), reflect.StructField{}, func(v reflect.Value, _ reflect.StructField) { v.SetString(f(v.String())) })
}

func (r *Result) checkEnums() (err error) {
	eachString(reflect.ValueOf(r), reflect.StructField{}, func(v reflect.Value, f reflect.StructField) {
		if enum := strings.Fields(f.Tag.Get("enum")); len(enum) > 0 && !slices.Contains(enum, v.String()) {
			err = fmt.Errorf("%.40q is no %s", v.String(), f.Tag.Get("json"))
		}
	})
	return err
}
