package workflow

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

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

func (v *validator) while(n *Node, at place) { v.rounds(at, "maxRounds", n.MaxRounds) }

func (v *validator) code(n *Node, at place) { v.object(at, "env", n.Env) }

func (v *validator) call(n *Node, at place) { v.object(at, "with", n.With) }

func (v *validator) output(n *Node, at place) {
	if err := CheckFileName(withoutPlaceholders(n.File)); n.File != "" && err != nil {
		v.report(at.in("file"), "file %s: %v", quoted(n.File), err)
	}
}

// withoutPlaceholders keeps the text that is certain to be there, whatever the placeholders give.
func withoutPlaceholders(text string) string {
	first, last := strings.Index(text, "{{"), strings.LastIndex(text, "}}")
	if first < 0 || last < first {
		return text
	}
	return text[:first] + "x" + text[last+len("}}"):]
}
