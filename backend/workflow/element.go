package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Lists and mappings within each other are bounded in one value, and in a file, which has room
// for such a value within MaxDepth loops.
const (
	maxValueNesting = 64
	maxNesting      = 128
)

type shape uint8

const (
	nullShape shape = iota
	boolShape
	numberShape
	textShape
	listShape
	mappingShape
	// faultShape is YAML that parses, but not as its writer meant. Its text says how to mend it.
	faultShape
)

// element is a piece of a file, whether YAML or JSON. A scalar keeps its text as it was typed.
type element struct {
	key   string // within a mapping
	text  string
	items []element
	line  int32
	shape shape
	bare  bool // a YAML scalar without quotes
}

func (e *element) scalar() bool { return e.shape < listShape }

func (e *element) depth() (deepest int) {
	if e.scalar() {
		return 0
	}
	for i := range e.items {
		deepest = max(deepest, e.items[i].depth())
	}
	return deepest + 1
}

func (e *element) member(key string) *element {
	if e.shape == mappingShape {
		for i := range e.items {
			if e.items[i].key == key {
				return &e.items[i]
			}
		}
	}
	return nil
}

func (e *element) textAt(key string) string {
	if member := e.member(key); member != nil && member.scalar() && member.shape != nullShape {
		return member.text
	}
	return ""
}

func (e *element) described() string {
	switch e.shape {
	case listShape:
		return "a list"
	case mappingShape:
		return "a mapping"
	case faultShape:
		return "text that needs quotes"
	default:
		return Quoted(e.text)
	}
}

func (e *element) appendJSON(out Value) Value {
	switch e.shape {
	case boolShape:
		return append(out, strings.ToLower(e.text)...)
	case numberShape:
		if whole, fraction, _ := strings.Cut(e.text, "."); whole == "" || whole == "-" {
			return append(out, whole+"0."+fraction...)
		}
		return append(out, e.text...)
	case textShape:
		return appendQuoted(out, e.text)
	case listShape, mappingShape:
		brackets := "[]"
		if e.shape == mappingShape {
			brackets = "{}"
		}
		out = append(out, brackets[0])
		for i := range e.items {
			if i > 0 {
				out = append(out, ',')
			}
			if e.shape == mappingShape {
				out = append(appendQuoted(out, e.items[i].key), ':')
			}
			out = e.items[i].appendJSON(out)
		}
		return append(out, brackets[1])
	default:
		return append(out, Null...)
	}
}

func appendQuoted(out Value, text string) Value {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(out, ValueOf(text)...)
	}
	return append(append(append(out, '"'), text...), '"')
}

// jsonReader turns valid JSON into elements.
type jsonReader struct {
	source  string
	offset  int
	line    int32
	pending []element // The items of every open list and mapping, so that each is allocated once.
	values  int
	problem *Problem
}

func readJSON(source string) (element, *Problem) {
	reader := jsonReader{source: source, line: 1}
	root := gjson.Parse(source)
	return reader.read(root, root.Index, 0), reader.problem
}

func (r *jsonReader) read(value gjson.Result, start, depth int) element {
	if start > r.offset {
		r.line += int32(strings.Count(r.source[r.offset:start], "\n"))
		r.offset = start
	}
	e := element{line: r.line, text: value.Raw}
	switch value.Type {
	case gjson.Null:
	case gjson.True, gjson.False:
		e.shape = boolShape
	case gjson.Number:
		e.shape = numberShape
	case gjson.String:
		e.shape, e.text = textShape, value.Str
	case gjson.JSON:
		e.shape, e.text = listShape, ""
		if value.IsObject() {
			e.shape = mappingShape
		}
		if depth == maxNesting {
			r.problem = nestedTooDeeply(int(r.line))
			break
		}
		first := len(r.pending)
		value.ForEach(func(key, member gjson.Result) bool {
			start := member.Index
			if e.shape == mappingShape {
				start = key.Index
			}
			item := r.read(member, start, depth+1)
			item.key = key.Str
			if r.values++; r.values > MaxFileValues {
				r.problem = tooManyValues()
			}
			if len(r.pending) == cap(r.pending) {
				r.pending = slices.Grow(r.pending, len(r.pending)) // Doubling copies a long list less often than append would.
			}
			r.pending = append(r.pending, item)
			return r.problem == nil
		})
		e.items = append(e.items, r.pending[first:]...)
		r.pending = r.pending[:first]
	}
	return e
}

func tooManyValues() *Problem {
	return &Problem{Message: fmt.Sprintf("the file holds more than the limit of %d values; keep data of this size in the workspace", MaxFileValues)}
}

func nestedTooDeeply(line int) *Problem {
	return &Problem{Line: line, Message: fmt.Sprintf("lists and mappings are nested more than %d deep", maxNesting)}
}
