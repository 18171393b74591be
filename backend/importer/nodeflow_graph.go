package importer

import (
	"fmt"
	"slices"
	"strings"

	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// flowStep is a node's copy in one graph: the top level, or a loop's body.
type flowStep struct {
	source *flowNode
	id     string
	// from lists the wires into it, in the order in which dsh-node-flow followed them.
	from []outlet
	body []workflow.Node
	// feeds is set once a wire leads on from it.
	feeds bool
	// last is the node that carries its value on: itself, or the one added after a loop.
	last string
}

// outlet is a step, or a port of one.
type outlet struct {
	step *flowStep
	port string
}

func (o outlet) dependency() string {
	if o.port == "" {
		return o.step.last
	}
	return o.step.last + "." + o.port
}

// flowGraph is what a depth-first walk reaches, which is how dsh-node-flow ran a graph.
type flowGraph struct {
	*flowImport
	// loop is nil at the top level.
	loop  *flowNode
	depth int
	order []*flowStep
	known map[*flowNode]*flowStep
	// ends are where a path stops.
	ends []outlet
	// forks is set if an exit leads to several nodes. If none does, one path runs, even where Troupe's rules cannot tell.
	forks bool
	plan  *workflow.Plan
	out   []workflow.Node
}

func (f *flowImport) graph(starts []*flowNode, loop *flowNode, depth int) []workflow.Node {
	if depth > workflow.MaxDepth {
		f.err = fmt.Errorf("node %s: loops are nested past the limit of %d levels", loop, workflow.MaxDepth)
	}
	g := &flowGraph{flowImport: f, loop: loop, depth: depth, known: map[*flowNode]*flowStep{}}
	for _, start := range starts {
		if g.known[start] == nil && f.err == nil {
			g.visit(&flowStep{source: start})
		}
	}
	if f.err != nil {
		return nil
	}
	g.analyse()
	oneEnd := g.exclusive(g.ends)
	chooses := !oneEnd && (loop != nil || !g.forks)
	for _, step := range g.order {
		g.convert(step, !step.feeds && !chooses)
	}
	switch {
	case len(g.order) == 0:
		g.add("round", workflow.Node{Kind: "output", Title: "Pass it on"})
	case chooses:
		g.choose("result", "Take the last result", g.ends, -1)
	default:
		g.addOutputs(oneEnd)
	}
	return g.out
}

func (g *flowGraph) spend(steps, bytes int) {
	g.steps, g.size = g.steps+steps, g.size+bytes
	if g.steps > workflow.MaxNodes || g.size > workflow.MaxFileBytes {
		g.err = errTooLarge
	}
}

func (g *flowGraph) visit(step *flowStep) {
	n := step.source
	step.id = n.id
	if n.copies++; n.copies > 1 {
		step.id = g.ids.id(n.id)
		g.warn(n, "it is reached from both inside and outside a loop, so there is now a copy for each")
	}
	g.spend(1, len(n.contents())+len(n.wires))
	step.last, g.known[n], g.order = step.id, step, append(g.order, step)
	g.open[n] = true
	defer delete(g.open, n)
	targets := g.targetsByExit(n)
	if n.loops() {
		step.body = g.graph(slices.DeleteFunc(targets["iterate"], g.stopsAt), n, g.depth+1)
		if n.kind == "loop" || n.data["collect"].Bool() {
			step.last = g.ids.id(step.id + "_done")
		}
	}
	ports := n.ports()
	if g.exits += len(ports); g.exits > 4*workflow.MaxNodes {
		g.err = errTooLarge
		return
	}
	for _, port := range ports {
		next := targets[port]
		if n.kind == "switch" && next == nil {
			next = targets["default"]
		}
		g.follow(outlet{step, port}, next)
	}
}

func (g *flowGraph) targetsByExit(n *flowNode) map[string][]*flowNode {
	targets := map[string][]*flowNode{}
	for _, w := range n.wires {
		targets[w.handle] = append(targets[w.handle], w.to)
		if len(targets[w.handle]) == 2 && (w.handle != "" || n.loops()) {
			g.warn(n, "only the first wire from each of its exits was followed; here all are")
		}
	}
	return targets
}

// stopsAt is true of a node that did nothing when a wire reached it.
func (g *flowGraph) stopsAt(n *flowNode) bool { return g.open[n] || !n.runs() }

func (g *flowGraph) follow(from outlet, targets []*flowNode) {
	ended := len(targets) == 0
	g.forks = g.forks || len(targets) > 1
	for _, to := range targets {
		if g.spend(0, len(from.dependency())); g.err != nil {
			return
		}
		switch next := g.known[to]; {
		case g.stopsAt(to):
			ended = to == g.loop || len(targets) == 1 || ended
			if to.runs() && to != g.loop {
				g.warn(from.step.source, "its wire back to %s never ran that node again, and is left out; to repeat steps, use a while", to)
			}
		case next != nil:
			from.step.feeds, next.from, ended = true, append(next.from, from), false
		default:
			from.step.feeds, ended = true, false
			g.visit(&flowStep{source: to, from: []outlet{from}})
		}
	}
	if ended || !from.step.feeds {
		g.ends = append(g.ends, from)
	}
}

// ports lists a node's exits. One that does not branch has a single exit, with no name.
func (n *flowNode) ports() []string {
	switch n.kind {
	case "if":
		return []string{"true", "false"}
	case "switch":
		return append(n.cases(), "default")
	}
	return []string{""}
}

func (n *flowNode) cases() []string {
	var cases []string
	seen := map[string]bool{"": true, "default": true}
	for name := range strings.SplitSeq(n.text("cases"), ",") {
		if name = strings.TrimSpace(name); !seen[name] {
			seen[name], cases = true, append(cases, name)
		}
	}
	if cases == nil {
		return []string{"none"} // A switch needs a case. With no wire of its own, this one follows the default.
	}
	return cases
}

// analyse puts a node behind each port, because a port that is named directly would also be a guard.
func (g *flowGraph) analyse() {
	var skeleton []workflow.Node
	for _, step := range g.order {
		node := workflow.Node{ID: step.last}
		for _, from := range step.from {
			node.DependsOn = append(node.DependsOn, from.standIn())
		}
		if ports := step.source.ports(); len(ports) > 1 {
			if node.Kind = step.source.kind; node.Kind == "switch" {
				node.Keys = nodes.Switch{Cases: ports[:len(ports)-1]}
			}
			for _, port := range ports {
				exit := outlet{step, port}
				skeleton = append(skeleton, workflow.Node{ID: exit.standIn(), DependsOn: []string{exit.dependency()}})
			}
		}
		skeleton = append(skeleton, node)
	}
	g.plan = workflow.NewPlan(skeleton)
}

func (o outlet) standIn() string {
	if o.port == "" {
		return o.step.last
	}
	return fmt.Sprintf("%s %x", o.step.last, o.port)
}

// exclusive reports whether at most one of the outlets can carry a value in a run.
func (g *flowGraph) exclusive(outlets []outlet) bool {
	edges := make([]workflow.Edge, len(outlets))
	for i, o := range outlets {
		edges[i].From, _ = g.plan.Index(o.standIn())
		if slices.ContainsFunc(edges[:i], func(other workflow.Edge) bool { return !g.plan.Exclusive(edges[i], other) }) {
			return false
		}
	}
	return true
}

// dependencies gives a step one string as its input, however many wires lead to it.
func (g *flowGraph) dependencies(step *flowStep) []string {
	n := step.source
	exclusive := g.exclusive(step.from)
	if !exclusive && g.forks {
		g.warn(n, "it has several inputs and ran as soon as the first arrived; here it takes the same one, but waits for the others too")
	}
	// A loop that collects nothing passes on its input, which is read from the one node before it.
	if exclusive && (len(step.from) < 2 || n.kind != "loop" || n.data["collect"].Bool()) {
		var dependencies []string
		for _, from := range step.from {
			dependencies = append(dependencies, from.dependency())
		}
		return dependencies
	}
	return []string{g.choose(step.id+"_input", "Take the first input", step.from, 0)}
}

// choose adds a node that gives one of the values that arrive: the first at 0, the last at -1.
func (g *flowGraph) choose(id, title string, outlets []outlet, at int) string {
	var dependencies []string
	for _, from := range outlets {
		dependency := from.dependency()
		if from.port != "" {
			dependency = g.add(from.step.id+"_"+from.port, workflow.Node{
				Kind: "code", Title: "Pass it on", DependsOn: []string{dependency}, Keys: nodes.Code{Code: "return input"},
			})
		}
		dependencies = append(dependencies, dependency)
	}
	return g.add(id, workflow.Node{
		Kind: "code", Title: title, DependsOn: dependencies,
		Keys: nodes.Code{Code: fmt.Sprintf(`return (input instanceof Object ? Object.values(input).at(%d) : input) ?? ""`, at)},
	})
}

func (g *flowGraph) add(id string, node workflow.Node) string {
	node.ID = g.ids.id(id)
	g.out = append(g.out, node)
	return node.ID
}

// addOutputs makes each end count towards the graph's result.
func (g *flowGraph) addOutputs(oneEnd bool) {
	if !oneEnd {
		for _, end := range g.ends {
			g.warn(end.step.source, "it is one of several ends; the run's result was the last of them, and now holds each under its id")
		}
	}
	isOutput := func(end outlet) bool { return end.step.source.kind == "output" && !end.step.feeds }
	isPlain := func(end outlet) bool {
		return end.port == "" && !end.step.feeds && !isOutput(end) && g.input == "input"
	}
	if !slices.ContainsFunc(g.ends, func(end outlet) bool { return !isPlain(end) }) {
		return
	}
	for _, end := range g.ends {
		if !isOutput(end) {
			g.add(end.step.id+"_end", workflow.Node{
				Kind: "output", Title: "Ends here", DependsOn: []string{end.dependency()}, Keys: nodes.Output{Value: workflow.ValueOf("{{ " + g.input + " }}")},
			})
		}
	}
}
