package workflow

import (
	"slices"
	"strconv"
	"strings"
)

// graphIndex looks up the nodes of one graph, and the ports of those that have some.
type graphIndex struct {
	nodes []Node
	byID  map[string]int
	ports map[string]bool
}

func (v *validator) graph(nodes []Node, at place, depth int) {
	if depth > MaxDepth {
		v.report(at, "loops are nested past the limit of %d levels", MaxDepth)
		return
	}
	if !slices.ContainsFunc(nodes, func(n Node) bool { return !n.IsNote() }) {
		if depth == 0 {
			v.report(at, "the workflow has no nodes to run; add one")
		} else {
			v.report(at, "the body is empty; put at least one node in the loop")
		}
	}
	index := graphIndex{nodes: nodes, byID: make(map[string]int, len(nodes)), ports: map[string]bool{}}
	for i := range slices.Backward(nodes) {
		index.byID[nodes[i].ID] = i
		for _, port := range nodes[i].Ports() {
			index.ports[nodes[i].ID+"."+port] = true
		}
	}
	waitsFor := make([][]int, len(nodes))
	for i := range nodes {
		n, nodeAt := &nodes[i], place{node: nodes[i].ID}
		if n.ID == "" {
			nodeAt = at.in(strconv.Itoa(i))
		}
		v.node(n, nodeAt)
		if n.IsTrigger() {
			v.starter(n, nodeAt, depth)
		}
		waitsFor[i] = v.dependencies(n, nodeAt.in("dependsOn"), index)
		if KindOf(n.Kind).HasBody && !n.Disabled {
			v.graph(n.Body, nodeAt.in("body"), depth+1)
		}
	}
	v.cycles(nodes, waitsFor)
}

func (v *validator) starter(n *Node, at place, depth int) {
	if depth > 0 {
		v.report(at.in("kind"), "a %s starts the run, so it cannot be inside a loop", n.Kind)
	}
	if len(n.DependsOn) > 0 {
		v.report(at.in("dependsOn"), "a %s starts the run, so it cannot depend on anything", n.Kind)
	}
}

// dependencies returns the positions of the nodes that n waits for.
func (v *validator) dependencies(n *Node, at place, index graphIndex) []int {
	var found []int
	seen := map[string]bool{}
	for _, dependency := range n.DependsOn {
		v.once(seen, dependency, at, "the dependency")
		id, port, named := strings.Cut(dependency, ".")
		i, ok := index.byID[id]
		if !ok || id == "" {
			v.missing(n, id, at, index)
			continue
		}
		found = append(found, i)
		switch source := &index.nodes[i]; {
		case len(v.problems) > maxProblems || !IsKind(source.Kind):
		case source.IsNote():
			v.report(at, "depends on %s, a note, which never runs", id)
		case named && !source.Branches():
			v.report(at, "depends on %s, but %s has no ports; write %s", Quoted(dependency), id, id)
		case named && !index.ports[dependency]:
			v.report(at, "depends on %s, but %s has no port %s; its ports are %s", Quoted(dependency), id, Quoted(port), ListOf(source.Ports(), "and"))
		case !named && source.Branches() && !source.IsApproval():
			v.report(at, "depends on %s without naming a port (%s); write it as in %s.%s", id, ListOf(source.Ports(), "or"), id, source.Ports()[0])
		}
	}
	return found
}

func (v *validator) missing(n *Node, id string, at place, index graphIndex) {
	// Looking for a near name reads the whole graph, so only the first few problems get one.
	const mostHints = 20
	owner, elsewhere := v.owners[id]
	switch {
	case elsewhere && owner == "" && id != "":
		v.report(at, "depends on %s, which is outside its loop; make the loop depend on it, and read it as nodes.%s", id, id)
	case elsewhere && id != "":
		v.report(at, "depends on %s, which is in the body of %s; dependsOn names nodes of the same graph", id, owner)
	case strings.Contains(id, ","):
		v.report(at, "depends on %s, which is no node; write several as a list: [%s]", Quoted(id), id)
	default:
		var ids []string
		for i := 0; i < len(index.nodes) && len(v.problems) < mostHints; i++ {
			if other := index.nodes[i].ID; other != n.ID {
				ids = append(ids, other)
			}
		}
		v.report(at, "depends on %s, but no node has that id%s", Quoted(id), DidYouMean(id, ids))
	}
}

// cycles reports cycles that share no node, so that the messages stay in proportion to the graph.
func (v *validator) cycles(nodes []Node, waitsFor [][]int) {
	const done = -1
	level := make([]int, len(nodes)) // From 1 while a node is on the path.
	var path []string
	reportedUpTo := 0
	var visit func(i int)
	visit = func(i int) {
		path = append(path, nodes[i].ID)
		level[i] = len(path)
		for _, next := range waitsFor[i] {
			if level[next] == 0 {
				visit(next)
			} else if level[next] > reportedUpTo {
				v.report(place{nodes[next].ID, "dependsOn"}, "a cycle: %s depends on %s; to repeat steps, put them in a loop or a while",
					strings.Join(path[level[next]-1:], " depends on "), nodes[next].ID)
				reportedUpTo = len(path)
			}
		}
		level[i], path = done, path[:len(path)-1]
		reportedUpTo = min(reportedUpTo, len(path))
	}
	for i := range nodes {
		if level[i] == 0 {
			visit(i)
		}
	}
}
