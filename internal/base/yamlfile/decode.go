package yamlfile

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/humanishtest/humanish/internal/base/suggest"
)

func is(tag reflect.StructTag, trait string) bool {
	return slices.Contains(strings.Fields(tag.Get("is")), trait)
}

// fieldsOf lists a struct's keyed fields, with those of the structs that it embeds.
func fieldsOf(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Tag.Get("yaml") == "" })
}

func shorthandOf(t reflect.Type) (reflect.StructField, bool) {
	for _, field := range reflect.VisibleFields(t) {
		if is(field.Tag, "shorthand") {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

func (f *File) decode(n *yaml.Node, v reflect.Value, key string, tag reflect.StructTag) {
	line := n.Line
	n = resolve(n)
	switch t := v.Type(); {
	case t == reflect.TypeFor[Ignored]():
	case f.refuseCut(n, t, key, tag):
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		f.decode(n, v.Elem(), key, tag)
	case t.Kind() == reflect.Slice:
		f.list(n, v, key, tag)
	case t.Kind() == reflect.Map:
		f.dictionary(n, v, key, tag)
	case t.Kind() == reflect.Struct && t != reflect.TypeFor[time.Time]():
		f.object(n, v, key)
	case n.Kind != yaml.ScalarNode:
		f.refuse(line, "%s must be a single value; quote text that starts with { or [, or that holds \": \"", key)
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!"):
		f.refuse(line, "%s starts with !, which YAML takes for a tag; quote it", key)
	default:
		if err := setScalar(n, v, tag); err != nil {
			f.refuse(line, "%s %v", key, err)
		}
	}
}

func (f *File) list(n *yaml.Node, v reflect.Value, key string, tag reflect.StructTag) {
	items := n.Content
	switch {
	case n.Kind == yaml.ScalarNode && is(tag, "commas"):
		for part := range strings.SplitSeq(n.Value, ",") {
			if strings.TrimSpace(part) != "" {
				items = append(items, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: part, Line: n.Line})
			}
		}
	case n.Kind != yaml.SequenceNode:
		f.refuse(n.Line, `%s must be a list; start each entry with "- "`, key)
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		at := fmt.Sprintf("%s[%d]", key, i)
		f.lines[at] = item.Line
		if isNull(resolve(item)) {
			f.refuse(item.Line, "%s is empty; fill it in, in quotes if it starts with #, or remove it", at)
			continue
		}
		f.decode(item, v.Index(i), at, tag)
	}
}

func (f *File) dictionary(n *yaml.Node, v reflect.Value, key string, tag reflect.StructTag) {
	v.Set(reflect.MakeMap(v.Type()))
	for _, e := range f.entries(n, key) {
		at, value := key+"."+e.name, reflect.New(v.Type().Elem()).Elem()
		f.lines[at] = e.line
		if isNull(resolve(e.value)) {
			f.refuse(e.line, `%s has no value; give it one, in quotes if it starts with #, or "" for empty text`, at)
			continue
		}
		f.decode(e.value, value, at, tag)
		v.SetMapIndex(reflect.ValueOf(e.name), value)
	}
}

func (f *File) object(n *yaml.Node, v reflect.Value, key string) {
	if field, ok := shorthandOf(v.Type()); ok && n.Kind == yaml.ScalarNode {
		f.decode(n, v.FieldByIndex(field.Index), key, field.Tag)
		return
	}
	fields := fieldsOf(v.Type())
	misspelt := map[string]bool{}
	for _, e := range f.entries(n, key) {
		i := slices.IndexFunc(fields, func(field reflect.StructField) bool { return field.Tag.Get("yaml") == e.name })
		switch {
		case key == "" && strings.HasPrefix(e.name, "x-"): // a place for anchors
		case i < 0:
			misspelt[f.unknown(e, key, fields)] = true
		case is(fields[i].Tag, "filled") && isBlank(resolve(e.value)):
			f.refuse(e.line, "%s has no value; give it one, in quotes if it starts with #, or remove it", join(key, e.name))
		case isNull(resolve(e.value)) && absentIfEmpty(fields[i].Type):
			f.refuseCut(e.value, fields[i].Type, join(key, e.name), fields[i].Tag)
		default:
			f.lines[join(key, e.name)] = e.line
			f.decode(e.value, v.FieldByIndex(fields[i].Index), join(key, e.name), fields[i].Tag)
		}
	}
	for _, field := range fields {
		name := field.Tag.Get("yaml")
		if is(field.Tag, "required") && n.Kind == yaml.MappingNode && !f.Has(join(key, name)) && !misspelt[name] {
			f.refuse(cmp.Or(f.lines[key], n.Line), "%s is missing. %s", join(key, name), describe(field.Tag))
		}
	}
}

// absentIfEmpty reports whether a key without a value counts as left out. A
// number or a switch does not, or a blank cap would be no cap.
func absentIfEmpty(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return slices.Contains([]reflect.Kind{reflect.String, reflect.Slice, reflect.Map, reflect.Struct}, t.Kind())
}

// maxAdvised bounds the search for what was meant, so that a large file of
// another kind is refused at once.
const maxAdvised = 50

// unknown refuses a key, and returns the one that was probably meant.
func (f *File) unknown(e entry, key string, fields []reflect.StructField) string {
	if len(f.problems) >= maxAdvised {
		f.refuse(e.line, "%s has no key %.60q", cmp.Or(key, "the file"), e.name)
		return ""
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Tag.Get("yaml")
	}
	near, advice := suggest.Nearest(e.name, names), suggest.Advice(e.name, names)
	if home := homeOf(e.name, f.root); home != "" {
		if advice = "it belongs at " + home; near != "" {
			advice = fmt.Sprintf("did you mean %q, or %s?", near, home)
		}
	}
	f.refuse(e.line, "%s has no key %.60q; %s", cmp.Or(key, "the file"), e.name, advice)
	return near
}

// homeOf returns the path of the least nested key with that name, or "".
func homeOf(name string, root reflect.Type) string {
	type place struct {
		key string
		t   reflect.Type
	}
	for queue := []place{{"", root}}; len(queue) > 0; queue = queue[1:] {
		switch p := queue[0]; p.t.Kind() {
		case reflect.Pointer:
			queue = append(queue, place{p.key, p.t.Elem()})
		case reflect.Slice:
			queue = append(queue, place{p.key + "[]", p.t.Elem()})
		case reflect.Struct:
			for _, field := range fieldsOf(p.t) {
				if field.Tag.Get("yaml") == name {
					return join(p.key, name)
				}
				queue = append(queue, place{join(p.key, field.Tag.Get("yaml")), field.Type})
			}
		}
	}
	return ""
}

type entry struct {
	name  string
	line  int
	value *yaml.Node
}

// entries returns a mapping's own entries, then those that it merges in and does not override.
func (f *File) entries(n *yaml.Node, key string) []entry {
	if n.Kind != yaml.MappingNode {
		f.refuse(n.Line, `%s must be a mapping, of lines such as "key: value"`, cmp.Or(key, "the file"))
		return nil
	}
	var own, merged []entry
	seen := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		name, value := resolve(pair[0]), resolve(pair[1])
		switch {
		case name.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			for _, source := range value.Content {
				merged = append(merged, f.entries(resolve(source), join(key, "<<"))...)
			}
		case name.ShortTag() == "!!merge":
			merged = append(merged, f.entries(value, join(key, "<<"))...)
		case seen[name.Value] > 0:
			f.refuse(pair[0].Line, "%s is also given on line %d; keep one", join(key, name.Value), seen[name.Value])
		default:
			seen[name.Value] = pair[0].Line
			own = append(own, entry{name.Value, pair[0].Line, pair[1]})
		}
	}
	for _, e := range merged {
		if seen[e.name] == 0 {
			seen[e.name] = e.line
			own = append(own, e)
		}
	}
	return own
}

func join(key, name string) string {
	if key == "" {
		return name
	}
	return key + "." + name
}

// describe gives a field's description, with the words that it allows.
func describe(tag reflect.StructTag) string {
	words := strings.Fields(tag.Get("oneof"))
	switch len(words) {
	case 0:
		return tag.Get("doc")
	case 1:
		return strings.TrimSpace(tag.Get("doc") + " Must be " + words[0] + ".")
	}
	return strings.TrimSpace(tag.Get("doc") + " One of " + strings.Join(words, ", ") + ".")
}
