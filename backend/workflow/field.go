package workflow

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// field is a struct's field as its tags describe it.
type field struct {
	index       int
	key         string
	typ         reflect.Type
	kinds       []string
	enum        []string
	doc         string
	optional    bool
	entryKey    bool
	placeholder bool
}

// layout is a struct's fields, in order and by their keys in a file.
type layout struct {
	fields []field
	byKey  map[string][]*field
}

var layouts sync.Map

func fieldsOf(typ reflect.Type) []field { return layoutOf(typ).fields }

func layoutOf(typ reflect.Type) *layout {
	if known, ok := layouts.Load(typ); ok {
		return known.(*layout)
	}
	fields, byKey := make([]field, typ.NumField()), map[string][]*field{}
	for i := range fields {
		tag := typ.Field(i).Tag
		key, option, _ := strings.Cut(tag.Get("json"), ",")
		fileKey, form, _ := strings.Cut(tag.Get("file"), ",")
		if fileKey != "" {
			key = fileKey
		}
		fields[i] = field{
			index: i, key: key, typ: typ.Field(i).Type, doc: tag.Get("doc"),
			kinds: strings.Fields(tag.Get("kinds")), enum: strings.Fields(tag.Get("enum")),
			optional: option == "omitempty", entryKey: form == "key", placeholder: form == "placeholder",
		}
		byKey[key] = append(byKey[key], &fields[i])
	}
	known := &layout{fields, byKey}
	layouts.Store(typ, known)
	return known
}

// entryKeyOf finds the field that names an entry, for the lists that a file writes as mappings.
func entryKeyOf(item reflect.Type) (index int, ok bool) {
	if item.Kind() != reflect.Struct {
		return 0, false
	}
	index = slices.IndexFunc(fieldsOf(item), func(f field) bool { return f.entryKey })
	return index, index >= 0
}

func isValue(typ reflect.Type) bool { return typ == reflect.TypeFor[Value]() }

func (f *field) takes(kind string) bool { return len(f.kinds) == 0 || slices.Contains(f.kinds, kind) }

func misplaced(key, kind string, owners []string) string {
	return fmt.Sprintf("%s is a field of %s nodes, not of %s nodes", key, listOf(owners, "and"), kind)
}

// faultIn says what the field's tags and type forbid in a value that is set, or nothing.
func (f *field) faultIn(value reflect.Value) string {
	value = reflect.Indirect(value)
	switch {
	case len(f.enum) > 0 && !slices.Contains(f.enum, value.String()):
		return fmt.Sprintf("%s must be %s, not %s", f.key, listOf(f.enum, "or"), quoted(value.String()))
	case f.typ == reflect.TypeFor[Duration]():
		if span, err := time.ParseDuration(value.String()); err != nil || span <= 0 {
			return fmt.Sprintf("%s must be a span of time above zero with its unit, such as 500ms, 90s, 30m or 2h, not %s", f.key, quoted(value.String()))
		}
	case f.placeholder && !isPlaceholder(value.String()):
		return fmt.Sprintf("%s must be written out, or be exactly one {{ placeholder }}, not %s", f.key, quoted(value.String()))
	case f.optional && (value.CanInt() && value.Int() < 0 || value.CanFloat() && value.Float() < 0):
		return f.key + " cannot be negative"
	}
	return ""
}

func isPlaceholder(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}")
}
