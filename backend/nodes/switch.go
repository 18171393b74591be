package nodes

import (
	"context"
	"slices"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Switch is the keys of a switch node.
type Switch struct {
	Select string   `json:"select,omitempty" doc:"A JavaScript expression that gives the case to take."`
	Cases  []string `json:"cases,omitempty" doc:"A port for each, beside default."`
}

var switchKind = kind{
	Kind: workflow.Kind{
		Name: "switch", Keys: Switch{}, Required: "select", Validate: validateSwitch,
		Ports: func(n *workflow.Node) []string {
			return append(slices.Clip(workflow.KeysOf[Switch](n).Cases), "default")
		},
		Guide: "select, cases; depend on ID.CASE or ID.default.",
	},
	run:          runSwitch,
	sources:      sourcesIn(func(keys *Switch, r rewriter) { r.expression("select", &keys.Select) }),
	handsInputOn: always,
}

func validateSwitch(node *workflow.Node, faults workflow.Faults) {
	cases, seen := workflow.KeysOf[Switch](node).Cases, map[string]bool{}
	if len(cases) == 0 {
		faults.Report("cases", "a switch needs cases, as in cases: [red, green]")
	}
	for _, name := range cases {
		switch name {
		case "":
			faults.Report("cases", "a case cannot be empty")
		case "default":
			faults.Report("cases", "default is the port for whatever matches no case; leave it out of cases")
		default:
			faults.Once("cases", seen, name, "the case")
		}
	}
}

func runSwitch(ctx context.Context, w *work) (engine.Outcome, error) {
	keys := workflow.KeysOf[Switch](w.Node)
	selected, err := w.run.Scripts.Eval(ctx, keys.Select, w.scope)
	if err != nil {
		return fails(in("select", err))
	}
	port := workflow.TextOf(selected)
	if !slices.Contains(keys.Cases, port) {
		port = "default"
	}
	return engine.Outcome{Output: w.Input, Port: port}, nil
}
