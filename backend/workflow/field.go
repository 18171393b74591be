package workflow

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// field is a struct's field as its tags describe it.
type field struct {
	index []int
	// name is what the API calls it, and key what a file does.
	name, key   string
	typ         reflect.Type
	enum        []string
	doc         string
	optional    bool
	entryKey    bool
	placeholder bool
	// ofKind is set if it lies in a node's Keys.
	ofKind bool
}

// layout is the fields of a struct or of a kind of node: in order, by their names and by their keys.
type layout struct {
	fields []field
	byName map[string]*field
	byKey  map[string][]*field
}

func tagged(typ reflect.Type) (fields []field) {
	for _, each := range reflect.VisibleFields(typ) {
		name, option, _ := strings.Cut(each.Tag.Get("json"), ",")
		key, form, _ := strings.Cut(each.Tag.Get("file"), ",")
		if name != "" && name != "-" {
			fields = append(fields, field{
				index: each.Index, name: name, key: cmp.Or(key, name), typ: each.Type, doc: each.Tag.Get("doc"), enum: strings.Fields(each.Tag.Get("enum")),
				optional: option == "omitempty", entryKey: form == "key", placeholder: form == "placeholder",
			})
		}
	}
	return fields
}

func newLayout(fields []field) *layout {
	l := &layout{fields, map[string]*field{}, map[string][]*field{}}
	for i, f := range fields {
		l.byName[f.name], l.byKey[f.key] = &fields[i], append(l.byKey[f.key], &fields[i])
	}
	return l
}

var layouts sync.Map

func layoutOf(typ reflect.Type) *layout {
	known, ok := layouts.Load(typ)
	if !ok {
		known, _ = layouts.LoadOrStore(typ, newLayout(tagged(typ)))
	}
	return known.(*layout)
}

func fieldsOf(typ reflect.Type) []field { return layoutOf(typ).fields }

// object is a struct with its layout. A node is one object, though it is held as two structs.
type object struct {
	*layout
	value, keys reflect.Value
	strays      []Member
}

func objectOf(value reflect.Value) object {
	if value.Type() != reflect.TypeFor[Node]() {
		return object{layout: layoutOf(value.Type()), value: value}
	}
	node := value.Addr().Interface().(*Node)
	return object{KindOf(node.Kind).layout, value, reflect.ValueOf(node.keys()), node.strays}
}

// blankObject is an object to fill in. A node has its kind's keys only after finish.
func blankObject(value reflect.Value, kindName string) (blank object, finish func()) {
	node, isNode := value.Addr().Interface().(*Node)
	if !isNode {
		return objectOf(value), func() {}
	}
	kind := KindOf(kindName)
	keys := reflect.New(reflect.TypeOf(kind.Keys)).Elem()
	return object{layout: kind.layout, value: value, keys: keys}, func() { node.Keys = keys.Interface() }
}

func (o object) at(f *field) reflect.Value {
	if f.ofKind {
		return o.keys.FieldByIndex(f.index)
	}
	return o.value.FieldByIndex(f.index)
}

// entryKeyOf finds the field that names an entry, for the lists that a file writes as mappings.
func entryKeyOf(item reflect.Type) (index int, ok bool) {
	if item.Kind() != reflect.Struct {
		return 0, false
	}
	for _, f := range fieldsOf(item) {
		if f.entryKey {
			return f.index[0], true
		}
	}
	return 0, false
}

func isValue(typ reflect.Type) bool { return typ == reflect.TypeFor[Value]() }

func misplaced(key, kind string, owners []string) string {
	return fmt.Sprintf("%s is a field of %s nodes, not of %s nodes", key, ListOf(owners, "and"), kind)
}

// faultIn says what the field's tags and type forbid in a value that is set, or nothing.
func (f *field) faultIn(value reflect.Value) string {
	value = reflect.Indirect(value)
	switch {
	case len(f.enum) > 0 && !slices.Contains(f.enum, value.String()):
		return fmt.Sprintf("%s must be %s, not %s", f.key, ListOf(f.enum, "or"), Quoted(value.String()))
	case f.typ == reflect.TypeFor[Duration]():
		if span, err := time.ParseDuration(value.String()); err != nil || span <= 0 {
			return fmt.Sprintf("%s must be a span of time above zero with its unit, such as 500ms, 90s, 30m or 2h, not %s", f.key, Quoted(value.String()))
		}
	case f.placeholder && !isPlaceholder(value.String()):
		return fmt.Sprintf("%s must be written out, or be exactly one {{ placeholder }}, not %s", f.key, Quoted(value.String()))
	case f.optional && (value.CanInt() && value.Int() < 0 || value.CanFloat() && value.Float() < 0):
		return f.key + " cannot be negative"
	}
	return ""
}

func isPlaceholder(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}")
}
