package engine_test

import (
	"slices"

	"troupe/backend/workflow"
)

// keys serves every kind of these tests. A node holds them by pointer, so that a test can change them in place.
type keys struct {
	Code, Role, Workflow   string
	Writes                 bool
	Count                  *int
	Concurrency, MaxRounds int
	Cases                  []string
}

func keysOf(n *workflow.Node) *keys { return workflow.KeysOf[*keys](n) }

func init() {
	ports := func(names ...string) func(*workflow.Node) []string {
		return func(n *workflow.Node) []string { return slices.Concat(keysOf(n).Cases, names) }
	}
	kinds := []workflow.Kind{
		{Name: "trigger", Starts: true}, {Name: "schedule", Starts: true}, {Name: "code"}, {Name: "workflow"},
		{Name: "if", Ports: ports("true", "false")}, {Name: "switch", Ports: ports("default")},
		{Name: "approval", Approves: true, Ports: ports(workflow.Approved, workflow.Rejected)},
		{Name: "loop", HasBody: true}, {Name: "while", HasBody: true}, {Name: "output", GivesResult: true}, {Name: "note", NeverRuns: true},
	}
	for i := range kinds {
		kinds[i].Keys = keys{}
	}
	workflow.Define(kinds, nil)
}
