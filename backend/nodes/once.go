package nodes

import (
	"errors"

	"troupe/backend/plaintext"
	"troupe/backend/workflow"
)

// underWay is the State of a step from just before it acts on the outside world until it knows what came of that.
var underWay = workflow.Value(`"under way"`)

// lostOutcome holds whatever has been edited since: a longer timeout does not make a second payment safe.
func (r *Run) lostOutcome(path string) bool { return string(r.Unfinished[path]) == string(underWay) }

// actOnce records that the step is about to do something that must not happen twice unasked.
// If it may have happened already, a person decides. The caller clears State once the outcome is known.
func (w *work) actOnce(what string) error {
	switch {
	case w.Answer != nil && w.Answer.Action == workflow.Reject:
		return errors.New(plaintext.Paragraphs("A person chose not to repeat "+what+", whose outcome was lost.", w.Answer.Note))
	case w.Answer == nil && (w.State != nil || w.run.lostOutcome(w.Path)):
		w.State = underWay
		return &workflow.Question{
			Topic:   "unknown-outcome",
			Message: "The outcome of " + what + " was lost, so it may or may not have taken effect. Do it again?",
			Actions: []workflow.Action{workflow.Retry, workflow.Reject},
			Value:   w.Input,
		}
	}
	w.State = underWay
	return w.Save(true)
}
