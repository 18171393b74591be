package nodes

import (
	"context"

	"troupe/backend/engine"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

// kind is all that is particular to one kind of node. It needs a Name, its Keys and run.
type kind struct {
	workflow.Kind
	run    func(context.Context, *work) (engine.Outcome, error)
	traits func(*Run, *workflow.Document, *workflow.Node) engine.Traits
	// sources names the fields that hold code or placeholders, so that they are checked, and follow a change of name.
	sources func(*workflow.Node, rewriter)
	// check finds a fault in a field before any run.
	check func(*workflow.Node) (field string, err error)
	// needs is what must be there before a run starts, and abilities what a person consents to.
	needs     func(*workflow.Document, *workflow.Node, addNeed)
	abilities func(*workflow.Document, *workflow.Node, addAbility)
	// effects are what a trial takes care over.
	effects func(*workflow.Document, *workflow.Node) Effects
	// handsInputOn reports whether the output is the input.
	handsInputOn func(*workflow.Node) bool
	// reusesItself is set where taking over an earlier success is more than copying its output.
	reusesItself bool
	// onlyChildren is set if it does nothing but hand out children.
	onlyChildren bool
}

// kinds holds each kind by its name.
var kinds = map[string]kind{}

// The list's order is that of messages, the schema and the guide for models.
func init() {
	var formats []workflow.Kind
	for _, each := range []kind{
		triggerKind, scheduleKind, agentKind, teamKind, codeKind, httpKind, ifKind, switchKind, loopKind, whileKind,
		approvalKind, askKind, rememberKind, callKind, setupKind, commitKind, outputKind, noteKind,
	} {
		kinds[each.Name], formats = each, append(formats, each.Kind)
	}
	workflow.Define(formats, tools.Extras())
}

func because(reason string) func(*workflow.Node) string {
	return func(*workflow.Node) string { return reason }
}

func always(*workflow.Node) bool { return true }

// Traits tells the engine about a node.
func (r *Run) Traits(doc *workflow.Document, node *workflow.Node) engine.Traits {
	if traits := kinds[node.Kind].traits; traits != nil && !node.Disabled {
		return traits(r, doc, node)
	}
	return engine.Traits{}
}
