package nodes

import (
	"troupe/backend/agent"
	"troupe/backend/workflow"
)

// EarlierWork reads a step of a run that this one continues. It gives nothing once that run has been deleted.
type EarlierWork interface {
	OutputIn(run, path string) (workflow.Value, error)
	ConversationIn(run, path, seat string) ([]agent.Entry, error)
}
