package nodes

import (
	"cmp"
	"context"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Approval is the keys of an approval node.
type Approval struct {
	Message string `json:"message,omitempty" doc:"What the person is asked."`
}

var approvalKind = kind{
	Kind: workflow.Kind{
		Name: "approval", Keys: Approval{}, Approves: true,
		Ports:        func(*workflow.Node) []string { return []string{workflow.Approved, workflow.Rejected} },
		StaysEnabled: because("an approval cannot be disabled: what follows it would run as if approved"),
		Guide:        "message; ports approved, rejected.",
	},
	run:          runApproval,
	sources:      sourcesIn(func(keys *Approval, r rewriter) { r.template("message", &keys.Message) }),
	handsInputOn: always,
}

func runApproval(ctx context.Context, w *work) (engine.Outcome, error) {
	if w.Answer == nil {
		return fails(w.question(ctx, "approval", workflow.KeysOf[Approval](w.Node).Message, "Go on?", workflow.Approve, workflow.Reject))
	}
	w.Detail.Answer = w.Answer
	if w.Answer.Action == workflow.Approve {
		return engine.Outcome{Output: w.Input, Port: workflow.Approved}, nil
	}
	return engine.Outcome{Output: w.Input, Port: workflow.Rejected}, nil
}

// question asks the node's message about its input.
func (w *work) question(ctx context.Context, topic, template, unworded string, actions ...workflow.Action) error {
	message, err := w.text(ctx, "message", template)
	if err != nil {
		return err
	}
	return &workflow.Question{Topic: topic, Message: cmp.Or(message, w.Title, unworded), Actions: actions, Value: w.Input}
}
