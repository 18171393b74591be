package nodes

import (
	"cmp"
	"context"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Trigger is the keys of a trigger node.
type Trigger struct {
	Text    string `json:"text,omitempty" doc:"The output, in place of the run's inputs."`
	Webhook bool   `json:"webhook,omitempty" doc:"Marks the trigger as a webhook's."`
}

var triggerKind = kind{
	Kind: workflow.Kind{
		Name: "trigger", Keys: Trigger{}, Starts: true,
		StaysEnabled: because("a trigger starts the run, so it cannot be disabled"),
		Guide:        "text, webhook. Optional.",
	},
	run:     runTrigger,
	sources: sourcesIn(func(keys *Trigger, r rewriter) { r.template("text", &keys.Text) }),
}

// TextOfTrigger is what a trigger or a schedule gives in place of the run's inputs.
func TextOfTrigger(node *workflow.Node) string {
	return cmp.Or(workflow.KeysOf[Trigger](node).Text, workflow.KeysOf[Schedule](node).Text)
}

// IsWebhook reports whether the node is a webhook's trigger.
func IsWebhook(node *workflow.Node) bool { return workflow.KeysOf[Trigger](node).Webhook }

func runTrigger(ctx context.Context, w *work) (engine.Outcome, error) {
	template := TextOfTrigger(w.Node)
	if template == "" {
		return gives(w.Scope.Inputs(), nil)
	}
	text, err := w.run.Scripts.Expand(ctx, template, w.scope)
	return gives(text, in("text", err))
}
