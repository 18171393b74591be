package workflow

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// IsIDRune reports whether a node's id may hold this character: letters and digits of any script, and _.
func IsIDRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.In(r, unicode.Mn, unicode.Mc)
}

func (v *validator) node(n *Node, at place) {
	if n.ID == "" {
		v.report(at.in("id"), "a node needs an id")
	} else if strings.ContainsFunc(n.ID, func(r rune) bool { return !IsIDRune(r) }) {
		v.report(at.in("id"), "the id %s may hold only letters, digits and _", Quoted(n.ID))
	}
	if !IsKind(n.Kind) {
		v.report(at.in("kind"), "%s", kindFault(n.Kind))
		return
	}
	kind, whole := KindOf(n.Kind), reflect.ValueOf(n).Elem()
	v.fields(whole, at)
	for _, stray := range n.strays[:min(len(n.strays), maxProblems+1-len(v.problems))] {
		if owners := kindsWith(func(l *layout) bool { return l.byName[stray.Key] != nil }); owners != nil {
			v.report(at.in(stray.Key), "%s", misplaced(stray.Key, n.Kind, owners))
		} else {
			v.report(at.in(stray.Key), "unknown key %s%s", Quoted(stray.Key), DidYouMean(stray.Key, slices.Sorted(maps.Keys(kind.layout.byName))))
		}
	}
	if n.Disabled {
		if fault := disablingFault(n); fault != "" {
			v.report(at.in("disabled"), "%s", fault)
		}
		// It may be unfinished, since it does not run.
		return
	}
	if key := kind.Required; key != "" && IsBlank(objectOf(whole).at(kind.layout.byKey[key][0]).String()) {
		v.report(at.in(key), "%s is required in %s nodes", key, n.Kind)
	}
	if n.OnError == "continue" && n.Branches() {
		v.report(at.in("onError"), "onError: continue is not allowed on %s nodes: after a failure there is no port to take", n.Kind)
	}
	if kind.OnBranch && !v.isolated {
		v.report(at.in("kind"), "a %s node needs the run to have a branch of its own: put isolation: worktree at the top of the file", n.Kind)
	}
	if kind.Validate != nil {
		kind.Validate(n, Faults{v, at})
	}
}

// Faults is what a kind reports to, of one node.
type Faults struct {
	v  *validator
	at place
}

// Report notes a fault at a key, which may be a path such as review.role.
func (f Faults) Report(key, format string, args ...any) { f.v.report(f.at.in(key), format, args...) }

// Isolated reports whether the run has a branch of its own.
func (f Faults) Isolated() bool { return f.v.isolated }

// Model reports a model's name that is set but is not provider/model.
func (f Faults) Model(key, model string) { f.v.model(f.at, key, model) }

// Once reports a name that has been seen before, and notes it as seen.
func (f Faults) Once(key string, seen map[string]bool, name, what string) {
	f.v.once(seen, name, f.at.in(key), what)
}

// Mapping reports a value that is set but is not a mapping.
func (f Faults) Mapping(key string, value Value) {
	if typeOf(value) != "" && typeOf(value) != "null" && !strings.HasPrefix(strings.TrimSpace(string(value)), "{") {
		f.Report(key, "%s must be a mapping of names to values, not %s", key, shown(value))
	}
}

// disablingFault is set where handing the input on would pass for a decision that nobody made.
func disablingFault(n *Node) string {
	if why := KindOf(n.Kind).StaysEnabled; why != nil {
		return why(n)
	} else if n.Branches() {
		return "a branch cannot be disabled: there would be no port to take"
	}
	return ""
}

func kindFault(kind string) string {
	kinds := Kinds()
	switch hint := DidYouMean(kind, kinds); {
	case kind == "":
		return "a node needs a kind: " + ListOf(kinds, "or")
	case hint != "":
		return "unknown kind " + Quoted(kind) + hint
	default:
		return "unknown kind " + Quoted(kind) + "; the kinds are " + ListOf(kinds, "and")
	}
}

// IsBlank reports whether text is empty but for spaces.
func IsBlank(text string) bool { return strings.TrimSpace(text) == "" }
