package nodes

import (
	"context"
	"errors"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var askKind = kind{
	run:     runAsk,
	sources: func(n *workflow.Node, r rewriter) { r.template("message", &n.Message) },
}

func runAsk(ctx context.Context, w *work) (engine.Outcome, error) {
	if w.Answer == nil {
		return fails(w.question(ctx, "question", "What is your answer?", workflow.Reply, workflow.Reject))
	}
	w.Detail.Answer = w.Answer
	if w.Answer.Action == workflow.Reject {
		return fails(errors.New(agent.Paragraphs("A person declined to answer.", w.Answer.Note)))
	}
	return gives(workflow.ValueOf(w.Answer.Note), nil)
}
