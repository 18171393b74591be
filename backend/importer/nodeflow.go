package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"troupe/backend/nodes"
	"troupe/backend/script"
	"troupe/backend/workflow"
)

// flowNode is a node of a dsh-node-flow file.
type flowNode struct {
	foreignID string
	// id is the one that its first copy has in Troupe.
	id       string
	kind     string
	data     map[string]gjson.Result
	position gjson.Result
	wires    []wire
	copies   int
}

// wire leaves a node by a handle.
type wire struct {
	handle string
	to     *flowNode
}

func (n *flowNode) text(key string) string { return n.data[key].String() }

func (n *flowNode) String() string { return called(n.id, n.foreignID, n.text("label")) }

func (n *flowNode) starts() bool {
	return n.kind == "trigger" || n.kind == "schedule" || n.kind == "listen"
}

func (n *flowNode) loops() bool { return n.kind == "loop" || n.kind == "while" }

func (n *flowNode) runs() bool {
	return n.loops() || slices.Contains([]string{"agent", "code", "if", "switch", "output"}, n.kind)
}

// flowImport converts one file. Every value stays a string, as it was there.
type flowImport struct {
	nodes    []*flowNode
	ids      names
	warnings []string
	warned   map[string]bool
	// input is the expression for a node's input, in which a tolerated failure's null is an empty string.
	input string
	// open holds the nodes on the path that is being followed.
	open map[*flowNode]bool
	// These bound the work, since a node is copied into each loop that reaches it.
	size, steps, exits int
	err                error
}

func readNodeFlow(root gjson.Result, fileName string) (*Import, error) {
	if version := root.Get("version"); version.Exists() && version.String() != "1" {
		return nil, fmt.Errorf("this dsh-node-flow file has version %.20s, and Troupe reads version 1", version.Raw)
	}
	f := &flowImport{ids: names{}, warned: map[string]bool{}, input: "input", open: map[*flowNode]bool{}}
	if err := f.load(root); err != nil {
		return nil, err
	}
	graph := f.graph(f.starts(), nil, 0)
	if f.err != nil {
		return nil, f.err
	}
	graph = append(graph, f.notes()...)
	f.place(graph)
	f.warnOfTools()
	doc := &workflow.Document{
		Troupe: workflow.FormatVersion, Name: nameOf(root.Get("name").String(), fileName, "Imported workflow"),
		Description: root.Get("description").String(), Nodes: graph,
	}
	if problems := workflow.Validate(doc); len(problems) > 0 {
		return nil, &Refusal{problems}
	}
	return &Import{Workflows: []*workflow.Document{doc}, Warnings: f.warnings}, nil
}

func (f *flowImport) warn(n *flowNode, format string, args ...any) {
	warning := fmt.Sprintf("node %s: %s", n, fmt.Sprintf(format, args...))
	if !f.warned[warning] {
		f.warned[warning] = true
		f.warnings = append(f.warnings, warning)
	}
}

func (f *flowImport) load(root gjson.Result) error {
	if root.Get("nodes.#").Int() > workflow.MaxNodes {
		return errTooLarge
	}
	byID := map[string]*flowNode{}
	for i, entry := range root.Get("nodes").Array() {
		n := &flowNode{foreignID: entry.Get("id").String(), data: entry.Get("data").Map(), position: entry.Get("position")}
		if n.kind = n.text("kind"); n.foreignID == "" || n.kind == "" {
			return fmt.Errorf("node number %d has no id or no data.kind, so this is not a dsh-node-flow export", i+1)
		}
		if byID[n.foreignID] != nil {
			return fmt.Errorf("the id %s is used by more than one node", nameOf(n.foreignID))
		}
		if n.text("onError") == "continue" {
			f.input = `(input ?? "")`
		}
		delete(n.data, "lastRun")
		n.id, byID[n.foreignID] = f.ids.id(n.foreignID), n
		f.nodes = append(f.nodes, n)
	}
	if !slices.ContainsFunc(f.nodes, func(n *flowNode) bool { return n.runs() || n.starts() }) {
		return errors.New("the workflow has no nodes to run")
	}
	seen := map[[3]string]bool{}
	for _, edge := range root.Get("edges").Array() {
		source, handle, target := edge.Get("source").String(), edge.Get("sourceHandle").String(), edge.Get("target").String()
		from, to := byID[source], byID[target]
		if from == nil || to == nil {
			continue
		}
		if key := [3]string{source, from.exit(handle), target}; !seen[key] {
			seen[key] = true
			from.wires = append(from.wires, wire{key[1], to})
		}
	}
	return nil
}

// exit is what a wire's handle means on this kind of node.
func (n *flowNode) exit(handle string) string {
	switch {
	case n.kind == "if":
		return cmp.Or(handle, "true")
	case n.kind == "switch", n.loops() && handle != "done":
		return handle
	}
	return ""
}

// starts lists where a run begins, with the nodes that a person can fire first.
func (f *flowImport) starts() []*flowNode {
	var starts, listeners []*flowNode
	for _, n := range f.nodes {
		if n.kind == "listen" {
			listeners = append(listeners, n)
		} else if n.starts() {
			starts = append(starts, n)
		}
	}
	if len(starts) > 1 {
		for _, n := range starts {
			f.warn(n, "every trigger fired in each run; here a run fires one, and a run by hand fires the first")
		}
	}
	if starts = append(starts, listeners...); len(starts) > 0 {
		return starts
	}
	return []*flowNode{f.addTrigger()}
}

// addTrigger gives an empty string to the nodes that nothing leads to.
func (f *flowImport) addTrigger() *flowNode {
	fed := map[*flowNode]bool{}
	for _, n := range f.nodes {
		for _, w := range n.wires {
			fed[w.to] = true
		}
	}
	trigger := &flowNode{id: f.ids.id("start"), kind: "trigger"}
	for _, n := range f.nodes {
		if n.runs() && !fed[n] {
			trigger.wires = append(trigger.wires, wire{to: n})
		}
	}
	if trigger.wires == nil {
		trigger.wires = []wire{{to: f.nodes[slices.IndexFunc(f.nodes, (*flowNode).runs)]}}
	}
	f.warn(trigger.wires[0].to, "without a trigger every node ran, in the file's order; here the run starts at this one and follows the wires")
	return trigger
}

// notes keeps what does not run, so that nothing a person wrote is lost.
func (f *flowImport) notes() []workflow.Node {
	var notes []workflow.Node
	for _, n := range f.nodes {
		note := workflow.Node{ID: n.id, Kind: "note", Title: script.Literal(n.text("label")), Keys: nodes.Note{Text: n.contents()}}
		switch {
		case n.kind == "note":
			note.Keys = nodes.Note{Text: n.text("notes")}
		case n.kind == "listen":
			f.warn(n, "Troupe has no listen nodes; it is now a trigger that sends an empty string, and a note keeps its code")
			note.ID = f.ids.id(n.id + "_code")
		case n.copies > 0:
			continue
		case n.runs():
			f.warn(n, "no trigger leads to it, so it is kept as a note")
		default:
			f.warn(n, "Troupe does not know the kind %q, so it is kept as a note", nameOf(n.kind))
		}
		notes = append(notes, note)
	}
	return notes
}

func (n *flowNode) contents() string {
	var fields []string
	for key, value := range n.data {
		if key != "label" && value.String() != "" {
			fields = append(fields, key+": "+value.String())
		}
	}
	slices.Sort(fields)
	return strings.Join(fields, "\n")
}

// place keeps the author's layout, spread out for Troupe's larger cards, unless the graph had to change shape.
func (f *flowImport) place(graph []workflow.Node) {
	const wider, taller, farthest = 1.75, 1.25, 1e9
	positions := map[string]*workflow.Position{}
	for _, n := range f.nodes {
		x, y := n.position.Get("x").Num, n.position.Get("y").Num
		if n.position.IsObject() && !n.loops() && max(x, -x, y, -y) < farthest {
			positions[n.id] = &workflow.Position{X: float64(int(x * wider)), Y: float64(int(y * taller))}
		}
	}
	if !slices.ContainsFunc(graph, func(n workflow.Node) bool { return positions[n.ID] == nil }) {
		for i := range graph {
			graph[i].Position = positions[graph[i].ID]
		}
	}
}

func (f *flowImport) warnOfTools() {
	for _, n := range f.nodes {
		if n.kind == "agent" && n.copies > 0 {
			f.warn(n, "it could use the host's tools; here it has none until you give it a role")
		}
	}
}
