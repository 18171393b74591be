package nodes

import (
	"cmp"
	"context"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var approvalKind = kind{
	run:          runApproval,
	sources:      func(n *workflow.Node, r rewriter) { r.template("message", &n.Message) },
	handsInputOn: always,
}

func runApproval(ctx context.Context, w *work) (engine.Outcome, error) {
	if w.Answer == nil {
		return fails(w.question(ctx, "approval", "Go on?", workflow.Approve, workflow.Reject))
	}
	w.Detail.Answer = w.Answer
	if w.Answer.Action == workflow.Approve {
		return engine.Outcome{Output: w.Input, Port: workflow.Approved}, nil
	}
	return engine.Outcome{Output: w.Input, Port: workflow.Rejected}, nil
}

// question asks the node's message about its input.
func (w *work) question(ctx context.Context, topic, unworded string, actions ...workflow.Action) error {
	message, err := w.text(ctx, "message", w.Node.Message)
	if err != nil {
		return err
	}
	return &workflow.Question{Topic: topic, Message: cmp.Or(message, w.Title, unworded), Actions: actions, Value: w.Input}
}
