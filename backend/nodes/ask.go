package nodes

import (
	"context"
	"errors"

	"troupe/backend/engine"
	"troupe/backend/plaintext"
	"troupe/backend/workflow"
)

// Ask is the keys of an ask node.
type Ask struct {
	Message string `json:"message,omitempty" doc:"What the person is asked."`
}

var askKind = kind{
	Kind: workflow.Kind{
		Name: "ask", Keys: Ask{}, Required: "message",
		Guide: "message; gives the user's reply.",
	},
	run:     runAsk,
	sources: sourcesIn(func(keys *Ask, r rewriter) { r.template("message", &keys.Message) }),
}

func runAsk(ctx context.Context, w *work) (engine.Outcome, error) {
	if w.Answer == nil {
		return fails(w.question(ctx, "question", workflow.KeysOf[Ask](w.Node).Message, "What is your answer?", workflow.Reply, workflow.Reject))
	}
	w.Detail.Answer = w.Answer
	if w.Answer.Action == workflow.Reject {
		return fails(errors.New(plaintext.Paragraphs("A person declined to answer.", w.Answer.Note)))
	}
	return gives(workflow.ValueOf(w.Answer.Note), nil)
}
