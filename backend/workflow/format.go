package workflow

import (
	"bytes"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// inlineWidth is the most that a list or mapping may take on one line.
const inlineWidth = 72

// Format writes a document as YAML that Parse reads back unchanged. The same document always gives
// the same bytes, and a small change touches few lines.
func Format(doc *Document) []byte {
	var out yamlWriter
	root := elementOf(reflect.ValueOf(doc))
	out.block(&root, 0, false)
	return out.Bytes()
}

func elementOf(value reflect.Value) element {
	value = reflect.Indirect(value)
	if isValue(value.Type()) {
		e, _ := readJSON(string(value.Bytes()))
		return e
	}
	switch value.Kind() {
	case reflect.String:
		return element{shape: textShape, text: value.String()}
	case reflect.Struct:
		e, object := element{shape: mappingShape}, objectOf(value)
		add := func(key string, member reflect.Value) {
			e.items = append(e.items, elementOf(member))
			e.items[len(e.items)-1].key = key
		}
		for i, f := range object.fields {
			if member := object.at(&object.fields[i]); !f.entryKey && (!f.optional || isSet(member)) {
				add(f.key, member)
			}
		}
		for _, stray := range object.strays {
			add(stray.Key, reflect.ValueOf(stray.Value))
		}
		return e
	case reflect.Slice:
		e := element{shape: listShape, items: make([]element, value.Len())}
		nameIndex, keyed := entryKeyOf(value.Type().Elem())
		if keyed {
			e.shape = mappingShape
		}
		for i := range e.items {
			e.items[i] = elementOf(value.Index(i))
			if keyed {
				e.items[i].key = value.Index(i).Field(nameIndex).String()
			}
		}
		return e
	default:
		return element{shape: numberShape, text: string(ValueOf(value.Interface()))}
	}
}

type yamlWriter struct{ bytes.Buffer }

func (w *yamlWriter) indent(columns int) { w.WriteString(strings.Repeat(" ", columns)) }

// block writes a list or mapping an entry a line. After a dash, the first line is begun already.
func (w *yamlWriter) block(e *element, columns int, begun bool) {
	// YAML allows a key without "? " before it only this many characters.
	const longestKey = 1000
	for i := range e.items {
		item := &e.items[i]
		if i > 0 || !begun {
			w.indent(columns)
		}
		if e.shape == listShape {
			w.WriteByte('-')
		} else if key := scalarText(item.key, false); len(key) > longestKey {
			w.WriteString("? " + key + "\n" + strings.Repeat(" ", columns) + ":")
		} else {
			w.WriteString(key + ":")
		}
		w.entry(item, columns+2, e.shape == listShape)
	}
}

func (w *yamlWriter) entry(e *element, columns int, afterDash bool) {
	switch line, fits := inline(e); {
	case e.shape == textShape && suitsBlock(e.text):
		w.blockText(e.text, columns)
	case e.shape == textShape:
		w.WriteString(" " + scalarText(e.text, false) + "\n")
	case e.scalar():
		w.WriteString(" " + e.text + "\n")
	case fits:
		w.WriteString(" " + line + "\n")
	case afterDash:
		w.WriteByte(' ')
		w.block(e, columns, true)
	default:
		w.WriteByte('\n')
		w.block(e, columns, false)
	}
}

// inline puts a short list of scalars, or a short mapping of numbers, on one line.
func inline(e *element) (line string, fits bool) {
	if e.scalar() {
		return "", false
	}
	var parts []string
	width := 0
	for _, item := range e.items {
		if !item.scalar() || item.shape == textShape && (e.shape == mappingShape || strings.Contains(item.text, "\n")) {
			return "", false
		}
		part := item.text
		if item.shape == textShape {
			part = scalarText(part, true)
		}
		if e.shape == mappingShape {
			part = scalarText(item.key, true) + ": " + part
		}
		if width += utf8.RuneCountInString(part) + len(", "); width > inlineWidth {
			return "", false
		}
		parts = append(parts, part)
	}
	if e.shape == mappingShape {
		return "{" + strings.Join(parts, ", ") + "}", true
	}
	return "[" + strings.Join(parts, ", ") + "]", true
}

// needsEscape is true of what YAML forbids, or an editor would change or hide. Joiners and
// direction marks are part of how some scripts and emoji are written, and stay.
func needsEscape(r rune) bool {
	return !unicode.IsGraphic(r) && (r < '\u200c' || r > '\u200f')
}

func suitsBlock(text string) bool {
	return strings.Contains(text, "\n") && strings.TrimSpace(text) != "" &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && needsEscape(r) })
}

func (w *yamlWriter) blockText(text string, columns int) {
	w.WriteString(" |")
	if strings.IndexAny(text, " \t\n") == 0 {
		w.WriteByte('2')
	}
	if !strings.HasSuffix(text, "\n") {
		w.WriteByte('-')
	} else if strings.HasSuffix(text, "\n\n") {
		w.WriteByte('+')
	}
	w.WriteByte('\n')
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		if line != "" {
			w.indent(columns)
		}
		w.WriteString(line + "\n")
	}
}

// scalarText quotes whatever any YAML reader, old or new, could take for something other than text.
func scalarText(text string, inFlow bool) string {
	if strings.ContainsFunc(text, needsEscape) {
		return strconv.Quote(text)
	}
	first, _ := utf8.DecodeRuneInString(text)
	_, isTruth := truthOf(text)
	starts := unicode.IsLetter(first) || strings.ContainsRune("_/($", first) || isDuration(text)
	switch {
	case starts && !isTruth && bareShape(text) == textShape && !strings.HasSuffix(text, " ") && !strings.HasSuffix(text, ":") &&
		!slices.ContainsFunc([]string{": ", " #"}, func(mark string) bool { return strings.Contains(text, mark) }) &&
		(!inFlow || !strings.ContainsAny(text, ",[]{}:?")):
		return text
	case strings.ContainsAny(text, `"\`):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	default:
		return `"` + text + `"`
	}
}

func isDuration(text string) bool {
	return text != "" && '1' <= text[0] && text[0] <= '9' && Duration(text).Span() > 0
}
