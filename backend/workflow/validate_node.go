package workflow

import (
	"reflect"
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
		v.report(at.in("id"), "the id %s may hold only letters, digits and _", quoted(n.ID))
	}
	if !IsKind(n.Kind) {
		v.report(at.in("kind"), "%s", kindFault(n.Kind))
		return
	}
	kind, object := kindOf(n.Kind), reflect.ValueOf(n).Elem()
	v.fields(object, n.Kind, at)
	if n.Disabled {
		if fault := disablingFault(n); fault != "" {
			v.report(at.in("disabled"), "%s", fault)
		}
		// It may be unfinished, since it does not run.
		return
	}
	if key := kind.required; key != "" {
		if isBlank(object.Field(layoutOf(object.Type()).byKey[key][0].index).String()) {
			v.report(at.in(key), "%s is required in %s nodes", key, n.Kind)
		}
	}
	if n.OnError == "continue" && n.Branches() {
		v.report(at.in("onError"), "onError: continue is not allowed on %s nodes: after a failure there is no port to take", n.Kind)
	}
	if n.Isolation != "" && !v.isolated {
		v.report(at.in("isolation"), "a worktree is cut from the run's own branch, so put isolation: worktree at the top of the file too")
	} else if kind.onBranch && !v.isolated {
		v.report(at.in("kind"), "a %s node needs the run to have a branch of its own: put isolation: worktree at the top of the file", n.Kind)
	}
	if kind.validate != nil {
		kind.validate(v, n, at)
	}
}

// disablingFault is set where handing the input on would pass for a decision that nobody made.
func disablingFault(n *Node) string {
	switch reason := kindOf(n.Kind).staysEnabled; {
	case reason != "":
		return reason
	case n.Branches():
		return "a branch cannot be disabled: there would be no port to take"
	case n.Start == "gate":
		return "a node with start: gate cannot be disabled: the work before it would go on as if it had passed"
	}
	return ""
}

func kindFault(kind string) string {
	kinds := Kinds()
	switch hint := DidYouMean(kind, kinds); {
	case kind == "":
		return "a node needs a kind: " + listOf(kinds, "or")
	case hint != "":
		return "unknown kind " + quoted(kind) + hint
	default:
		return "unknown kind " + quoted(kind) + "; the kinds are " + listOf(kinds, "and")
	}
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
