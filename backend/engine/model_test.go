package engine_test

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"troupe/backend/workflow"
)

// model works out what a graph must do from the rules of order and data alone: one node
// after another, with no scheduler and none of workflow.Plan.
type model struct {
	dice   dice
	called map[string][]workflow.Node
	steps  map[string]expected
	// clashes lists the dependencies that were held to exclude each other, and were both live.
	clashes []string
}

type expected struct {
	status        workflow.Status
	port          string
	input, output value
	// optional marks a round that may or may not have started before another one failed.
	optional bool
}

// dice decides all that the nodes' own work would, by path.
type dice uint64

func (d dice) roll(about string) uint64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, uint64(d), about, ".")
	return hash.Sum64() >> 20
}

func (d dice) fails(n *workflow.Node, path string) bool {
	return keysOf(n).Code == "flaky" && d.roll(path)%2 == 0
}

func (d dice) port(n *workflow.Node, path string) string {
	if ports := portsOf(n); ports != nil {
		return ports[d.roll("port"+path)%uint64(len(ports))]
	}
	return ""
}

func (d dice) output(n *workflow.Node, path string, input value) value {
	if n.Kind == "code" {
		return workflow.ValueOf(d.roll(path + string(input)))
	}
	return input
}

func portsOf(n *workflow.Node) []string {
	return map[string][]string{"if": {"true", "false"}, "approval": {"approved", "rejected"}, "switch": {"x", "y", "default"}}[n.Kind]
}

type link struct {
	from *workflow.Node
	port string
}

// shape is a graph whose nodes each come after their dependencies.
type shape []workflow.Node

func (g shape) links(n *workflow.Node) (links []link) {
	for _, name := range n.DependsOn {
		id, port, _ := strings.Cut(name, ".")
		from := &g[slices.IndexFunc(g, func(n workflow.Node) bool { return n.ID == id })]
		if from.Kind == "approval" && port == "" {
			port = "approved"
		}
		links = append(links, link{from, port})
	}
	return links
}

func (g shape) downstream(n *workflow.Node, of link) bool {
	return slices.ContainsFunc(g.links(n), func(l link) bool { return l == of || g.downstream(l.from, of) })
}

// skipped holds the three ways in which a node does not run, given which links are live and which approvals refused.
func (g shape) skipped(n *workflow.Node, live func(link) bool, rejected func(*workflow.Node) bool) bool {
	links := g.links(n)
	if len(links) > 0 && !slices.ContainsFunc(links, live) {
		return true
	}
	for _, guard := range links {
		if guard.port != "" && !live(guard) && !slices.ContainsFunc(links, func(l link) bool { return live(l) && g.exclude(l, guard) }) {
			return true
		}
	}
	for i := range g {
		if ok := &g[i]; rejected(ok) && g.downstream(n, link{ok, "approved"}) && !g.downstream(n, link{ok, "rejected"}) {
			return true
		}
	}
	return false
}

// serves reports whether a link can be live once that port has been taken.
func (g shape) serves(taken, l link) bool {
	if l.from == taken.from && l.port != "" && l.port != taken.port {
		return false
	}
	return !g.downstreamOfAnyPort(l.from, taken.from) || !g.skipped(l.from,
		func(other link) bool { return g.serves(taken, other) },
		func(ok *workflow.Node) bool { return taken == link{ok, "rejected"} })
}

func (g shape) downstreamOfAnyPort(n, branching *workflow.Node) bool {
	return slices.ContainsFunc(portsOf(branching), func(port string) bool { return g.downstream(n, link{branching, port}) })
}

func (g shape) exclude(x, y link) bool {
	if x.from == y.from {
		return x.port != y.port
	}
	for i := range g {
		var onlyX, onlyY, both bool
		for _, port := range portsOf(&g[i]) {
			forX, forY := g.serves(link{&g[i], port}, x), g.serves(link{&g[i], port}, y)
			onlyX, onlyY, both = onlyX || forX && !forY, onlyY || forY && !forX, both || forX && forY
		}
		if onlyX && onlyY && !both {
			return true
		}
	}
	return false
}

// graph gives a graph's result, or nil if it failed.
func (m *model) graph(g shape, prefix string, start value, optional bool) value {
	of := func(n *workflow.Node) expected { return m.steps[prefix+n.ID] }
	stops := func(l link) bool {
		return of(l.from).status == workflow.Blocked || of(l.from).status == workflow.Failed && l.from.OnError != "continue"
	}
	live := func(l link) bool {
		return of(l.from).status != workflow.Skipped && (l.port == "" || l.port == of(l.from).port)
	}
	combine := func(links []link) value {
		var members []workflow.Member
		exclusive := true
		for i, l := range links {
			if live(l) {
				members = append(members, workflow.Member{Key: l.from.ID, Value: of(l.from).output})
			}
			for _, other := range links[:i] {
				if !g.exclude(l, other) {
					exclusive = false
				} else if live(l) && live(other) {
					m.clashes = append(m.clashes, l.from.ID+" and "+other.from.ID)
				}
			}
		}
		if len(members) == 0 {
			return workflow.Null
		} else if exclusive {
			return members[0].Value
		}
		return workflow.ObjectOf(members)
	}

	var all, outputs, ends []link
	for i := range g {
		n, step := &g[i], expected{input: start, output: workflow.Null, optional: optional}
		switch links := g.links(n); {
		case slices.ContainsFunc(links, stops):
			step.status = workflow.Blocked
		case g.skipped(n, live, func(ok *workflow.Node) bool { return of(ok).port == "rejected" }):
			step.status = workflow.Skipped
		default:
			if len(links) > 0 {
				step.input = combine(links)
			}
			step.status = workflow.Failed
			if output := m.work(n, prefix+n.ID, step.input, optional); output != nil {
				step.status, step.output, step.port = workflow.Succeeded, output, m.dice.port(n, prefix+n.ID)
			}
		}
		m.steps[prefix+n.ID] = step
		all = append(all, link{from: n})
		ends = append(slices.DeleteFunc(ends, func(end link) bool {
			return slices.ContainsFunc(g.links(n), func(l link) bool { return l.from == end.from })
		}), link{from: n})
		if n.Kind == "output" {
			outputs = append(outputs, link{from: n})
		}
	}
	switch {
	case slices.ContainsFunc(all, stops):
		return nil
	case outputs != nil:
		return combine(outputs)
	}
	return combine(ends)
}

func (m *model) work(n *workflow.Node, path string, input value, optional bool) value {
	switch {
	case n.Kind == "workflow":
		return m.graph(m.called[keysOf(n).Workflow], path+"/", input, optional)
	case n.Kind == "while":
		for i := 0; i < keysOf(n).MaxRounds && input != nil; i++ {
			input = m.graph(n.Body, fmt.Sprintf("%s[%d]/", path, i), input, optional)
		}
		return input
	case n.Kind == "loop":
		var results []value
		failed := false
		for i := 0; i < *keysOf(n).Count && (!failed || keysOf(n).Concurrency > 1); i++ {
			results = append(results, m.graph(n.Body, fmt.Sprintf("%s[%d]/", path, i), workflow.ValueOf(i), optional || failed))
			failed = failed || results[i] == nil
		}
		if failed {
			return nil
		}
		return workflow.ArrayOf(results)
	case m.dice.fails(n, path):
		return nil
	}
	return m.dice.output(n, path, input)
}
