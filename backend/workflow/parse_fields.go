package workflow

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// decoder fills a document from a file's elements, as the struct tags direct.
type decoder struct {
	lines    Lines
	problems problemList
	nodes    int
}

func (d *decoder) report(e *element, at place, format string, args ...any) {
	d.problems.add(at, int(e.line), fmt.Sprintf(format, args...))
	d.lines.reported[at] = true
}

// members lists a mapping's entries, reporting and leaving out any whose key came before.
func (d *decoder) members(e *element, at place) []*element {
	members := make([]*element, 0, len(e.items))
	first := map[string]int32{}
	for i := range e.items {
		item := &e.items[i]
		if line, repeated := first[item.key]; repeated {
			d.problems.add(at.in(item.key), int(item.line), fmt.Sprintf("the key %s is repeated; it is first on line %d", Quoted(item.key), line))
			continue
		}
		first[item.key] = item.line
		members = append(members, item)
	}
	return members
}

func (d *decoder) object(e *element, into reflect.Value, at place) {
	kind := ""
	if into.Type() == reflect.TypeFor[Node]() {
		d.nodes++
		kind = e.textAt("kind")
		if id := e.textAt("id"); id != "" {
			at = place{node: id}
			d.lines.nodes[id] = append(d.lines.nodes[id], e)
		}
	}
	blank, finish := blankObject(into, kind)
	defer finish()
	for _, member := range d.members(e, at) {
		f := fieldFor(member, blank.byKey[member.key])
		if f == nil {
			d.stray(member, blank, kind, at)
			continue
		}
		target := blank.at(f)
		if member.shape == nullShape && (!isValue(f.typ) || member.text == "") || !d.value(member, target, f.key, at.in(f.key)) {
			continue
		}
		fault := ""
		if !target.IsZero() {
			fault = f.faultIn(target)
		} else if target.CanInt() && f.optional && f.key != "minTests" {
			fault = f.key + " must be at least 1; leave it out for the default"
		}
		if fault != "" {
			d.report(member, at.in(f.key), "%s", fault)
			target.SetZero()
		}
	}
}

// fieldFor chooses among the fields that share a key by the value's form.
func fieldFor(member *element, namesakes []*field) *field {
	var found *field
	for _, f := range namesakes {
		if !f.entryKey && (!f.placeholder || member.shape == textShape && isPlaceholder(member.text)) {
			found = f
		}
	}
	return found
}

// stray reports a key that its mapping does not take.
func (d *decoder) stray(member *element, of object, kind string, at place) {
	var keys, owners []string
	for _, f := range of.fields {
		if !f.placeholder && !f.entryKey {
			keys = append(keys, f.key)
		}
	}
	typ := of.value.Type()
	isNode := typ == reflect.TypeFor[Node]()
	if isNode {
		owners = kindsWith(func(l *layout) bool { return l.byKey[member.key] != nil })
	}
	switch {
	case typ == reflect.TypeFor[Document]() && (member.key == "$schema" || strings.HasPrefix(member.key, "x-")):
	case isNode && !IsKind(kind) && (kind != "" || owners != nil):
		// The kind is what is wrong, and Validate says so.
	case owners != nil:
		d.report(member, at.in(member.key), "%s", misplaced(member.key, kind, owners))
	case len(d.problems) <= maxProblems:
		hint := "; the keys here are " + strings.Join(keys, ", ")
		if meant := closest(member.key, keys); meant != "" {
			hint = "; did you mean " + meant + "?"
			d.lines.reported[at.in(meant)] = true
		}
		d.report(member, at.in(member.key), "unknown key %s%s", Quoted(member.key), hint)
	}
}

// value reports whether it could read e. Messages call it name.
func (d *decoder) value(e *element, into reflect.Value, name string, at place) bool {
	if isValue(into.Type()) || e.shape == faultShape {
		if !d.sound(e, name, at) {
			return false
		}
		into.SetBytes(e.appendJSON(nil))
		return true
	}
	wanted := ""
	switch into.Kind() {
	case reflect.Pointer:
		target := reflect.New(into.Type().Elem())
		if !d.value(e, target.Elem(), name, at) {
			return false
		}
		into.Set(target)
	case reflect.Slice:
		wanted = d.list(e, into, name, at)
	case reflect.Struct:
		wanted = d.structure(e, into, at)
	default:
		wanted = setScalar(e, into, name)
	}
	if wanted != "" {
		hint := ""
		if into.Kind() == reflect.String {
			hint = `; put it in quotes if it holds ": " or starts with a bracket`
		}
		d.report(e, at, "%s must be %s, not %s%s", name, wanted, e.described(), hint)
	}
	return wanted == ""
}

// sound reports the faults and repeated keys at any depth of a free-form value.
func (d *decoder) sound(e *element, name string, at place) bool {
	if e.shape == faultShape {
		d.report(e, at, "%s %s", name, e.text)
		return false
	}
	ok := e.shape != mappingShape || len(d.members(e, at)) == len(e.items)
	for i := range e.items {
		ok = d.sound(&e.items[i], name, at) && ok
	}
	return ok
}

// structure, list and setScalar return what was wanted, if e is something else.
func (d *decoder) structure(e *element, into reflect.Value, at place) (wanted string) {
	check, isCheck := into.Addr().Interface().(*Check)
	switch {
	case e.shape == mappingShape:
		d.object(e, into, at)
	case isCheck && e.scalar():
		check.Run = e.text
	default:
		return "a mapping, as in " + sketch(into.Type())
	}
	return ""
}

func (d *decoder) list(e *element, into reflect.Value, name string, at place) (wanted string) {
	itemType := into.Type().Elem()
	if nameIndex, keyed := entryKeyOf(itemType); keyed {
		if e.shape != mappingShape {
			return "a mapping by name, as in {NAME: " + sketch(itemType) + "}"
		}
		for _, member := range d.members(e, at) {
			entry := reflect.New(itemType).Elem()
			entry.Field(nameIndex).SetString(member.key)
			if member.shape != nullShape {
				d.value(member, entry, member.key, at.in(member.key))
			}
			into.Set(reflect.Append(into, entry))
		}
		return ""
	}
	items := e.items
	if e.shape != listShape {
		if itemType == reflect.TypeFor[Node]() {
			return `a list, each node starting with "- id:"`
		}
		items = []element{*e}
	}
	if itemType == reflect.TypeFor[Node]() && d.nodes+len(items) > MaxNodes {
		d.nodes += len(items)
		return ""
	}
	into.Grow(len(items))
	itemName := "each entry of " + name
	for i := range items {
		itemAt := at
		if itemType.Kind() == reflect.Struct {
			itemAt = at.in(strconv.Itoa(i))
		}
		last := into.Len()
		into.SetLen(last + 1)
		if !d.value(&items[i], into.Index(last), itemName, itemAt) {
			into.SetLen(last)
			d.lines.reported[at] = true
		}
	}
	return ""
}

func sketch(typ reflect.Type) string {
	var parts []string
	for _, f := range fieldsOf(typ) {
		if !f.entryKey && len(parts) < 3 && !f.placeholder {
			parts = append(parts, f.key+": …")
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func setScalar(e *element, into reflect.Value, name string) (wanted string) {
	switch into.Kind() {
	case reflect.Bool:
		truth, ok := truthOf(e.text)
		if !ok {
			return "true or false"
		}
		into.SetBool(truth)
	case reflect.Int:
		number, ok := numberOf(e.text)
		if !ok || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
			return "a whole number"
		}
		into.SetInt(int64(number))
	case reflect.Float64:
		number, ok := numberOf(e.text)
		if !ok {
			return "a number"
		}
		into.SetFloat(number)
	default:
		switch {
		case e.scalar():
			into.SetString(e.text)
		case name == "items" && e.shape == listShape && e.literal():
			into.SetString(string(e.appendJSON(nil)))
		case name == "items":
			return `a JavaScript expression, as in "['a', 'b']"`
		default:
			return "text"
		}
	}
	return ""
}

// literal reports whether e means the same as data and as JavaScript: a bare word could be either.
func (e *element) literal() bool {
	return e.shape != faultShape && (e.shape != textShape || !e.bare) &&
		!slices.ContainsFunc(e.items, func(item element) bool { return !item.literal() })
}

func truthOf(text string) (truth, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func numberOf(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}
