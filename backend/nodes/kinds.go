package nodes

import (
	"context"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

type kind struct {
	run    func(context.Context, *work) (engine.Outcome, error)
	traits func(*Run, *workflow.Document, *workflow.Node) engine.Traits
	// reusesItself is set where taking over an earlier success is more than copying its output.
	reusesItself bool
}

var kinds = map[string]kind{
	"trigger":  {run: runTrigger},
	"schedule": {run: runTrigger},
	"agent":    {run: runAgent, traits: agentTraits, reusesItself: true},
	"team":     {run: runTeam, traits: agentTraits, reusesItself: true},
	"code":     {run: runCode, traits: codeTraits},
	"http":     {run: runHTTP, traits: httpTraits},
	"if":       {run: runIf},
	"switch":   {run: runSwitch},
	"loop":     {run: runLoop, reusesItself: true},
	"while":    {run: runWhile, reusesItself: true},
	"workflow": {run: runCall, traits: callTraits, reusesItself: true},
	"approval": {run: runApproval},
	"ask":      {run: runAsk},
	"remember": {run: runRemember},
	"setup":    {run: runSetup},
	"commit":   {run: runCommit},
	"output":   {run: runOutput, reusesItself: true},
}

// Traits tells the engine about a node.
func (r *Run) Traits(doc *workflow.Document, node *workflow.Node) engine.Traits {
	if traits := kinds[node.Kind].traits; traits != nil && !node.Disabled {
		return traits(r, doc, node)
	}
	return engine.Traits{}
}
