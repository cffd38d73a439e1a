package yamlfile

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/humanishtest/humanish/internal/base/suggest"
)

// numberPattern is a decimal number. A leading zero does not make it octal.
const numberPattern = `^[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?$`

var decimal = regexp.MustCompile(numberPattern)

// setScalar reads a value by the type that is wanted, not by how it is quoted,
// so "5" is a number and 007 is text where those are expected.
func setScalar(n *yaml.Node, v reflect.Value, tag reflect.StructTag) error {
	text := strings.TrimSpace(n.Value)
	switch {
	case v.Kind() == reflect.Interface:
		return setAny(n, v)
	case v.Kind() == reflect.String && is(tag, "verbatim"):
		v.SetString(n.Value)
	case v.Kind() == reflect.String:
		if words := strings.Fields(tag.Get("oneof")); len(words) > 0 && !slices.Contains(words, text) {
			return fmt.Errorf("cannot be %.60q; %s", text, suggest.Advice(text, words))
		}
		v.SetString(text)
	case text == "":
		return errors.New("has no value; give it one or remove it")
	case v.Kind() == reflect.Bool:
		on := slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(text))
		if !on && !slices.Contains([]string{"false", "no", "off"}, strings.ToLower(text)) {
			return fmt.Errorf("cannot be %.60q; write true or false", text)
		}
		v.SetBool(on)
	case v.Kind() == reflect.Struct:
		return setDate(text, v)
	default:
		return setNumber(text, v, tag)
	}
	return nil
}

func setAny(n *yaml.Node, v reflect.Value) error {
	var value any = n.Value
	if tag := n.ShortTag(); tag == "!!null" {
		return nil
	} else if tag == "!!bool" || tag == "!!int" || tag == "!!float" {
		if err := n.Decode(&value); err != nil || value == nil {
			return fmt.Errorf("cannot be %.60q; write text, a number, true, false or null", n.Value)
		}
	}
	v.Set(reflect.ValueOf(value))
	return nil
}

func setDate(text string, v reflect.Value) error {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if day, err := time.Parse(layout, text); err == nil {
			v.Set(reflect.ValueOf(day))
			return nil
		}
	}
	return fmt.Errorf("cannot be %.60q; write a date as year-month-day, such as 2026-09-30", text)
}

func setNumber(text string, v reflect.Value, tag reflect.StructTag) error {
	number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	low, high := bounds(v.Kind(), tag)
	switch malformed := err != nil || !decimal.MatchString(text); {
	case v.CanInt() && (malformed || number != math.Trunc(number)):
		return fmt.Errorf("cannot be %.60q; write a whole number in digits alone, with no unit or separator", text)
	case malformed:
		return fmt.Errorf("cannot be %.60q; write a number such as 1.50, with a point, and with no unit or currency sign", text)
	case number < low:
		return fmt.Errorf("is %.60s; it must be at least %s", text, strconv.FormatFloat(low, 'f', -1, 64))
	case number > high:
		return fmt.Errorf("is %.60s; it must be at most %s", text, strconv.FormatFloat(high, 'f', -1, 64))
	case v.CanInt():
		v.SetInt(int64(number))
	default:
		v.SetFloat(number)
	}
	return nil
}

// bounds keeps every number small enough for arithmetic on it not to overflow.
func bounds(kind reflect.Kind, tag reflect.StructTag) (low, high float64) {
	switch low, high = 1, 1e9; kind {
	case reflect.Int64:
		high = 1e12
	case reflect.Float64:
		low = 0
	}
	if n, err := strconv.ParseFloat(tag.Get("min"), 64); err == nil {
		low = n
	}
	if n, err := strconv.ParseFloat(tag.Get("max"), 64); err == nil {
		high = n
	}
	return low, high
}
