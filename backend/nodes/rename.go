package nodes

import (
	"maps"
	"slices"
	"strings"

	"troupe/backend/script"
	"troupe/backend/workflow"
)

// Rename gives a node another id, and updates what refers to it.
func Rename(doc *workflow.Document, from, to string) { RenameAll(doc, map[string]string{from: to}) }

// RenameAll does the same for many nodes in one pass. No new id may be one of the old.
func RenameAll(doc *workflow.Document, ids map[string]string) { renameIn(doc.Nodes, ids) }

func renameIn(graph []workflow.Node, ids map[string]string) {
	keys := inputKeys(graph)
	for i := range graph {
		node := &graph[i]
		rewriteSources(node, func(each source) string {
			text := each.text
			for _, read := range script.References(text, each.form) {
				switch to, renamed := ids[read.Key]; {
				case !renamed:
				case read.Name != "input":
					text = script.Rename(text, each.form, read.Key, to)
				case keys[node][read.Key] && !each.seesResult:
					text = script.RenameInput(text, each.form, read.Key, to)
				}
			}
			return text
		})
		for i, dependency := range node.DependsOn {
			id, _, _ := strings.Cut(dependency, ".")
			if to, renamed := ids[id]; renamed {
				node.DependsOn[i] = to + dependency[len(id):]
			}
		}
		if to, renamed := ids[node.ID]; renamed {
			node.ID = to
		}
		if len(node.Body) > 0 {
			renameIn(node.Body, ids)
		}
	}
}

func handsInputOn(node *workflow.Node) bool {
	hands := kinds[node.Kind].handsInputOn
	return node.Disabled || hands != nil && hands(node)
}

func joins(plan *workflow.Plan, needs []workflow.Edge) bool {
	return len(needs) > 1 && plan.Combine(needs, func(workflow.Edge) workflow.Value { return workflow.Null })[0] == '{'
}

// inputKeys gives the ids that are keys of each node's input: at joins, and wherever that is passed on unchanged.
func inputKeys(graph []workflow.Node) map[*workflow.Node]map[string]bool {
	plan := workflow.NewPlan(graph)
	keys := map[*workflow.Node]map[string]bool{}
	for _, i := range plan.Order() {
		own, keyed := map[string]bool{}, joins(plan, plan.Needs[i])
		for _, edge := range plan.Needs[i] {
			if before := plan.Nodes[edge.From]; keyed {
				own[before.ID] = true
			} else if handsInputOn(before) {
				maps.Copy(own, keys[before])
			}
		}
		keys[plan.Nodes[i]] = own
	}
	return keys
}

// RenameInput gives one of the workflow's inputs another name, and updates what reads it.
func RenameInput(doc *workflow.Document, from, to string) {
	given := givenInputs(doc.Nodes)
	for node := range workflow.Walk(doc.Nodes) {
		rewriteSources(node, func(each source) string {
			text := script.RenameRunInput(each.text, each.form, from, to)
			if given[node] && !each.seesResult {
				text = script.RenameInput(text, each.form, from, to)
			}
			return text
		})
	}
	for i := range doc.Inputs {
		if doc.Inputs[i].Name == from {
			doc.Inputs[i].Name = to
		}
	}
}

// givenInputs finds the nodes whose input is the run's inputs: the first ones, and what they pass it on to unchanged.
func givenInputs(graph []workflow.Node) map[*workflow.Node]bool {
	plan := workflow.NewPlan(graph)
	given := map[*workflow.Node]bool{}
	for _, i := range plan.Order() {
		needs := plan.Needs[i]
		given[plan.Nodes[i]] = !joins(plan, needs) && !slices.ContainsFunc(needs, func(edge workflow.Edge) bool {
			before := plan.Nodes[edge.From]
			starts := before.IsTrigger() && TextOfTrigger(before) == ""
			return !given[before] || !starts && !handsInputOn(before)
		})
	}
	return given
}

// InputsRead lists the workflow's inputs that its nodes read. A use of inputs as a whole reads them all.
func InputsRead(doc *workflow.Document) []workflow.Input {
	given, read := givenInputs(doc.Nodes), map[string]bool{}
	for node := range workflow.Walk(doc.Nodes) {
		eachSource(node, func(each source) {
			for _, use := range script.References(each.text, each.form) {
				if use.Name == "inputs" || use.Name == "input" && use.Key != "" && given[node] {
					read[use.Key] = true
				}
			}
		})
	}
	return slices.DeleteFunc(slices.Clone(doc.Inputs), func(input workflow.Input) bool { return !read[input.Name] && !read[""] })
}
