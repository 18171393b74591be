package workflow

import (
	"errors"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// requiredKey is the field that a node of this kind cannot do without.
func requiredKey(kind string) string {
	switch kind {
	case "agent", "team":
		return "prompt"
	case "code", "workflow":
		return kind
	case "http":
		return "url"
	case "if", "while":
		return "condition"
	case "switch":
		return "select"
	case "ask", "commit":
		return "message"
	case "remember":
		return "key"
	}
	return ""
}

// IsIDRune reports whether a node's id may hold this character: letters and digits of any script, and _.
func IsIDRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.In(r, unicode.Mn, unicode.Mc)
}

// node reports whether the node's kind is known; nothing more can be said of one that is not.
func (v *validator) node(n *Node, at place) bool {
	if n.ID == "" {
		v.report(at.in("id"), "a node needs an id")
	} else if strings.ContainsFunc(n.ID, func(r rune) bool { return !IsIDRune(r) }) {
		v.report(at.in("id"), "the id %s may hold only letters, digits and _", quoted(n.ID))
	}
	if !slices.Contains(kinds, n.Kind) {
		v.report(at.in("kind"), "%s", kindFault(n.Kind))
		return false
	}
	object := reflect.ValueOf(n).Elem()
	v.fields(object, n.Kind, at)
	if n.Disabled {
		if fault := disablingFault(n); fault != "" {
			v.report(at.in("disabled"), "%s", fault)
		}
		// It may be unfinished, since it does not run.
		return true
	}
	if key := requiredKey(n.Kind); key != "" {
		if isBlank(object.Field(layoutOf(object.Type()).byKey[key][0].index).String()) {
			v.report(at.in(key), "%s is required in %s nodes", key, n.Kind)
		}
	}
	if n.OnError == "continue" && n.Branches() {
		v.report(at.in("onError"), "onError: continue is not allowed on %s nodes: after a failure there is no port to take", n.Kind)
	}
	if n.Isolation != "" && !v.isolated {
		v.report(at.in("isolation"), "a worktree is cut from the run's own branch, so put isolation: worktree at the top of the file too")
	} else if (n.Kind == "commit" || n.Kind == "setup") && !v.isolated {
		v.report(at.in("kind"), "a %s node needs the run to have a branch of its own: put isolation: worktree at the top of the file", n.Kind)
	}
	switch n.Kind {
	case "setup":
		v.checks(n, at)
	case "schedule":
		v.schedule(n, at)
	case "agent", "team":
		v.agent(n, at)
	case "code":
		v.object(at, "env", n.Env)
	case "http":
		v.request(n, at)
	case "switch":
		v.cases(n, at)
	case "loop":
		v.loop(n, at)
	case "while":
		v.rounds(at, "maxRounds", n.MaxRounds)
	case "workflow":
		v.object(at, "with", n.With)
	case "output":
		if n.File != "" {
			if err := CheckFileName(withoutPlaceholders(n.File)); err != nil {
				v.report(at.in("file"), "file %s: %v", quoted(n.File), err)
			}
		}
	}
	return true
}

// disablingFault is set where handing the input on would pass for a decision that nobody made.
func disablingFault(n *Node) string {
	switch {
	case n.Kind == "trigger":
		return "a trigger starts the run, so it cannot be disabled"
	case n.Kind == "schedule":
		return "a schedule cannot be disabled here; turn it off on the Schedules page"
	case n.Kind == "approval":
		return "an approval cannot be disabled: what follows it would run as if approved"
	case n.Branches():
		return "a branch cannot be disabled: there would be no port to take"
	case n.Start == "gate":
		return "a node with start: gate cannot be disabled: the work before it would go on as if it had passed"
	case n.Kind == "note":
		return "a note never runs, so it cannot be disabled"
	}
	return ""
}

func kindFault(kind string) string {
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

// withoutPlaceholders keeps the text that is certain to be there, whatever the placeholders give.
func withoutPlaceholders(text string) string {
	first, last := strings.Index(text, "{{"), strings.LastIndex(text, "}}")
	if first < 0 || last < first {
		return text
	}
	return text[:first] + "x" + text[last+len("}}"):]
}

// CheckFileName accepts a name that means one file within its folder on every system.
func CheckFileName(name string) error {
	const forbidden = `/\:*?"<>|`
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	numbered := len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && '1' <= stem[3] && stem[3] <= '9'
	switch {
	case strings.ContainsAny(name, forbidden) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("use a plain name such as report.md, with no folder and none of " + forbidden)
	case name == "" || strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return errors.New("use a plain name such as report.md, which does not end in a dot or a space")
	case len(name) > 255:
		return errors.New("use a name of at most 255 bytes")
	case numbered || slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, stem):
		return errors.New("use another name; Windows keeps this one for a device")
	}
	return nil
}

func (v *validator) object(at place, key string, value Value) {
	if typeOf(value) != "" && typeOf(value) != "null" && !strings.HasPrefix(strings.TrimSpace(string(value)), "{") {
		v.report(at.in(key), "%s must be a mapping of names to values, not %s", key, shown(value))
	}
}

func (v *validator) schedule(n *Node, at place) {
	switch {
	case n.Cron == "" && n.At == "":
		v.report(at.in("cron"), "a schedule needs cron (to repeat) or at (to fire once)")
	case n.Cron != "" && n.At != "":
		v.report(at.in("at"), "a schedule takes cron or at, not both")
	case n.Cron != "":
		if _, err := ParseCron(n.Cron); err != nil {
			v.report(at.in("cron"), "%v", err)
		}
	default:
		if _, err := time.Parse(time.RFC3339, n.At); err != nil {
			v.report(at.in("at"), "at must be a date and time with its offset, such as 2030-01-31T09:00:00+01:00, not %s", quoted(n.At))
		}
	}
	if _, err := LoadZone(n.Zone); err != nil {
		v.report(at.in("zone"), "%v", err)
	}
}

func (v *validator) agent(n *Node, at place) {
	v.model(at, "model", n.Model)
	v.model(at, "memberModel", n.MemberModel)
	if n.MaxDepth > MaxDepth {
		v.report(at.in("maxDepth"), "maxDepth is past the limit of %d", MaxDepth)
	}
	v.object(at, "schema", n.Schema)
	for _, glob := range n.Protect {
		if isBlank(glob) || !doublestar.ValidatePattern(glob) {
			v.report(at.in("protect"), "protect takes globs such as **/*_test.go, not %s", quoted(glob))
		}
	}
	v.checks(n, at)
	if n.Review != nil && isBlank(n.Review.Role) {
		v.report(at.in("review.role"), "a review needs role, the reviewer")
	}
	if n.Start == "gate" && !n.Gated() {
		v.report(at.in("start"), "start: gate needs checks, protect or review")
	}
}

func (v *validator) checks(n *Node, at place) {
	for i, check := range n.Checks {
		if isBlank(check.Run) {
			v.report(at.in("checks."+strconv.Itoa(i)+".run"), "a check needs run, the command")
		}
	}
}

func (v *validator) request(n *Node, at place) {
	v.object(at, "headers", n.Headers)
	methods := []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
	if n.Method != "" && !slices.Contains(methods, strings.ToUpper(n.Method)) {
		v.report(at.in("method"), "method must be %s, not %s", listOf(methods, "or"), quoted(n.Method))
	}
	if isBlank(n.URL) || strings.Contains(n.URL, "{{") {
		return
	}
	if address, err := url.Parse(strings.TrimSpace(n.URL)); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		v.report(at.in("url"), "url must be an address that starts with https:// or http://, not %s", quoted(n.URL))
	}
}

func (v *validator) cases(n *Node, at place) {
	at = at.in("cases")
	if len(n.Cases) == 0 {
		v.report(at, "a switch needs cases, as in cases: [red, green]")
	}
	seen := map[string]bool{}
	for _, name := range n.Cases {
		switch name {
		case "":
			v.report(at, "a case cannot be empty")
		case "default":
			v.report(at, "default is the port for whatever matches no case; leave it out of cases")
		default:
			v.once(seen, name, at, "the case")
		}
	}
}

func (v *validator) loop(n *Node, at place) {
	switch {
	case isBlank(n.Items) && n.Count == nil:
		v.report(at.in("items"), "a loop needs items (an expression that gives an array) or count")
	case n.Items != "" && n.Count != nil:
		v.report(at.in("count"), "a loop takes items or count, not both")
	case n.Count != nil:
		v.rounds(at, "count", *n.Count)
	}
}

func (v *validator) rounds(at place, key string, rounds int) {
	if rounds > MaxRounds {
		v.report(at.in(key), "%s is past the limit of %d rounds", key, MaxRounds)
	}
}
