package nodes

import (
	"fmt"
	"sync"

	"troupe/backend/script"
	"troupe/backend/workflow"
)

// Check finds the faults in a document's code, placeholders and schemas, without running any.
func Check(doc *workflow.Document) (problems []workflow.Problem) {
	enabled := map[*workflow.Node]bool{}
	for node := range workflow.Enabled(doc.Nodes) {
		enabled[node] = true
	}
	visitWithAncestry(doc.Nodes, nil, func(node *workflow.Node, follows func(string) bool) {
		if !enabled[node] {
			return
		}
		report := func(field string, err error) {
			if err != nil {
				problems = append(problems, workflow.Problem{Node: node.ID, Field: field, Message: in(field, err).Error()})
			}
		}
		eachSource(node, func(each source) { report(each.field, each.fault(node.ID, follows)) })
		if check := kinds[node.Kind].check; check != nil {
			report(check(node))
		}
	})
	return problems
}

func (s source) fault(owner string, follows func(string) bool) (err error) {
	switch s.form {
	case script.Template:
		err = script.CheckTemplate(s.text)
	case script.Expression:
		err = script.CheckExpression(s.text)
	default:
		err = script.CheckCode(string(s.form), s.text)
	}
	if err != nil {
		return err
	}
	for _, used := range script.References(s.text, s.form) {
		switch {
		case used.Name == "secrets" && !s.takesSecrets:
			return errSecretsMisplaced
		case (used.Name == "nodes" || used.Name == "steps") && used.Key != "" && !follows(used.Key):
			return fmt.Errorf("%s.%s cannot be read here: %s is not among the nodes that %s depends on", used.Name, used.Key, used.Key, owner)
		}
	}
	return nil
}

// visitWithAncestry visits each node with a test for the ids that its expressions may read.
func visitWithAncestry(graph []workflow.Node, outer func(string) bool, visit func(node *workflow.Node, follows func(string) bool)) {
	planOf := sync.OnceValue(func() *workflow.Plan { return workflow.NewPlan(graph) })
	for i := range graph {
		node := &graph[i]
		follows := func(id string) bool {
			ancestor, known := planOf().Index(id)
			own, placed := planOf().Index(node.ID)
			return known && placed && planOf().Precedes(ancestor, own) || outer != nil && outer(id)
		}
		visit(node, follows)
		if len(node.Body) > 0 {
			visitWithAncestry(node.Body, follows, visit)
		}
	}
}

// Ancestors lists the ids that a node's expressions may read.
func Ancestors(doc *workflow.Document, id string) (ids []string) {
	visitWithAncestry(doc.Nodes, nil, func(node *workflow.Node, follows func(string) bool) {
		if node.ID != id {
			return
		}
		for other := range workflow.Walk(doc.Nodes) {
			if follows(other.ID) {
				ids = append(ids, other.ID)
			}
		}
	})
	return ids
}
