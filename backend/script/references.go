package script

import (
	"slices"
	"strings"
)

// Form is the way in which a text holds code. A code node's language converts to it: Form(node.Language).
type Form string

// The forms. The empty one is TypeScript, the default language. Shell scripts see no names.
const (
	Expression Form = "expression"
	Template   Form = "template"
	TypeScript Form = "typescript"
	Python     Form = "python"
	Shell      Form = "shell"
)

// Reference is a use of a name that Troupe gives to scripts.
type Reference struct {
	// Name is input, inputs, state, item, index, deps, nodes, steps or secrets.
	Name string
	// Key is the member read. It is empty when the name is used whole or the key is computed.
	Key string
}

// The names that Scope.Value gives, and those that Scope.Member gives one key at a time.
var (
	valueNames  = []string{"input", "inputs", "state", "item", "index", "deps"}
	memberNames = []string{"nodes", "steps", "secrets"}
)

func isGivenName(t token) bool { return t.is(valueNames...) || t.is(memberNames...) }

// spelling is how a use writes its key.
type spelling uint8

const (
	afterDot  spelling = iota // nodes.a
	inQuotes                  // nodes["a"]
	asKey                     // const {a: x} = nodes
	shorthand                 // const {a} = nodes
)

// use is a Reference and its place in the source.
type use struct {
	Reference
	spelling       spelling
	name, key, dot token
}

// References lists what source reads, once each, in order. A variable of the script's own that
// has one of the names is no reference.
func References(source string, form Form) []Reference {
	return distinct(usesIn(source, form))
}

func distinct(uses []use) []Reference {
	var references []Reference
	seen := map[Reference]bool{}
	for _, u := range uses {
		if !seen[u.Reference] {
			seen[u.Reference] = true
			references = append(references, u.Reference)
		}
	}
	return references
}

func usesIn(source string, form Form) []use {
	switch form {
	case Shell:
		return nil
	case Python:
		list := scanPython(source).tokens
		return list.uses(pythonShadows(source, list))
	case Template:
		var uses []use
		parts, _ := splitTemplate(source)
		for _, part := range parts {
			if !part.placeholder {
				continue
			}
			for _, u := range usesIn(part.text, Expression) {
				u.name.start += part.start
				u.key.start += part.start
				u.dot.start += part.start
				uses = append(uses, u)
			}
		}
		return uses
	default:
		list := scanJavaScript(source).tokens
		return list.uses(javaScriptShadows(list))
	}
}

func (list tokens) uses(hidden shadows) []use {
	var uses []use
	for i, t := range list {
		if isGivenName(t) && !list.at(i-1).is(".", "?.") && !hidden.covers(t.text, i) {
			for _, u := range list.keysRead(i) {
				u.Name, u.name = t.text, t
				if u.Key = u.key.text; u.spelling == inQuotes {
					u.Key = u.key.unquoted()
				}
				uses = append(uses, u)
			}
		}
	}
	return uses
}

// keysRead finds the keys that are read from the name at i. An empty use stands for the whole.
func (list tokens) keysRead(i int) []use {
	next := i + 1
	switch {
	case list.at(next).is("!"):
		next++
	case list.at(next).is("as") && list.at(i-1).is("("):
		next = list.closer(i-1) + 1
	}
	dot := list.at(next)
	if dot.is(".", "?.") {
		next++
		key := list.at(next)
		switch {
		case key.kind == wordToken && !list.at(next+1).is("("):
			return []use{{spelling: afterDot, key: key, dot: dot}}
		case key.is("get", "hasOwnProperty") && list.isKey(next+2) && list.at(next+3).is(")", ","):
			return []use{{spelling: inQuotes, key: list[next+2]}}
		}
	}
	switch {
	case list.at(next).is("[") && list.isKey(next+1) && list.at(next+2).is("]"):
		return []use{{spelling: inQuotes, key: list[next+1]}}
	case dot.is(".", "?.", "["):
	case list.at(i-1).is("in") && list.isKey(i-2):
		return []use{{}, {spelling: inQuotes, key: list[i-2]}}
	case list.at(i-1).is("in") && list.at(i-2).is("not") && list.isKey(i-3):
		return []use{{}, {spelling: inQuotes, key: list[i-3]}}
	case list.at(i-1).is("=") && list.at(i-2).is("}"):
		return list.keysOfPattern(list[i-2].mate)
	case list.at(i-1).is("=") && list.at(i-3).is(":") && list.at(i-4).is("}"):
		return list.keysOfPattern(list[i-4].mate)
	}
	return []use{{}}
}

// isKey reports whether the token at i is a string whose text is its value.
func (list tokens) isKey(i int) bool {
	t := list.at(i)
	return t.kind == stringToken && len(t.text) > 2 && !strings.ContainsAny(t.unquoted(), `\"'`)
}

// keysOfPattern reads the destructuring pattern that opens at brace.
func (list tokens) keysOfPattern(brace int) []use {
	if brace < 0 {
		return []use{{}}
	}
	var uses []use
	for i := brace + 1; i < list.closer(brace); i++ {
		t := list[i]
		switch {
		case i > brace+1 && !list[i-1].is(","):
		case list.isKey(i):
			uses = append(uses, use{spelling: inQuotes, key: t})
		case list.at(i + 1).is(":"):
			uses = append(uses, use{spelling: asKey, key: t})
		case t.kind == wordToken:
			uses = append(uses, use{spelling: shorthand, key: t})
		default:
			uses = append(uses, use{})
		}
		if t.opens() {
			i = list.closer(i)
		}
	}
	return uses
}

// Rename makes each reference to the node oldID one to newID, and changes nothing else.
func Rename(source string, form Form, oldID, newID string) string {
	return rename(source, form, oldID, newID, "nodes", "steps")
}

// RenameInput does the same for input.oldID, in a node whose input is keyed by node id or is the run's inputs.
func RenameInput(source string, form Form, oldID, newID string) string {
	return rename(source, form, oldID, newID, "input")
}

// RenameRunInput makes each reference to the run's input oldName one to newName.
func RenameRunInput(source string, form Form, oldName, newName string) string {
	return rename(source, form, oldName, newName, "inputs")
}

// ReadFromNodes makes each read of input.id one of nodes.id.
func ReadFromNodes(source string, form Form, id string) string {
	text := []byte(source)
	for _, u := range usesIn(source, form) {
		if u.Name == "input" && u.Key == id {
			copy(text[u.name.start:], "nodes") // The names are of one length.
		}
	}
	return string(text)
}

func rename(source string, form Form, oldID, newID string, names ...string) string {
	if oldID == "" || oldID == newID || !strings.Contains(source, oldID) {
		return source
	}
	uses := slices.DeleteFunc(usesIn(source, form), func(u use) bool {
		return u.Key != oldID || !slices.Contains(names, u.Name)
	})
	slices.SortFunc(uses, func(a, b use) int { return a.key.start - b.key.start })
	var out strings.Builder
	done := 0
	for _, u := range uses {
		if from, to, text := u.respelled(newID, isIdentifier(newID, form)); from >= done {
			out.WriteString(source[done:from])
			out.WriteString(text)
			done = to
		}
	}
	return out.String() + source[done:]
}

// respelled gives the text that makes the use one of id, and the span that it replaces.
func (u use) respelled(id string, identifier bool) (from, to int, text string) {
	from, to = u.key.start, u.key.end()
	if u.spelling == inQuotes {
		return from + 1, to - 1, id
	}
	if !identifier {
		id = string(u.key.quote) + id + string(u.key.quote)
	}
	switch {
	case u.spelling == shorthand:
		return from, to, id + ": " + u.Key
	case u.spelling == asKey || identifier:
		return from, to, id
	case u.dot.is("?."):
		return from, to, "[" + id + "]"
	}
	return u.dot.start, to, "[" + id + "]"
}

const pythonKeywords = " False None True and as assert async await break class continue def del elif else except" +
	" finally for from global if import in is lambda nonlocal not or pass raise return try while with yield "

// isIdentifier reports whether id can follow a dot.
func isIdentifier(id string, form Form) bool {
	list := scanJavaScript(id).tokens
	return len(list) == 1 && list[0].kind == wordToken && (form != Python || !strings.Contains(pythonKeywords, " "+id+" "))
}
