package nodes

import "troupe/backend/workflow"

// Note is the keys of a note.
type Note struct {
	Text string `json:"text,omitempty" doc:"The note's words."`
}

var noteKind = kind{
	Kind: workflow.Kind{
		Name: "note", Keys: Note{}, NeverRuns: true,
		StaysEnabled: because("a note never runs, so it cannot be disabled"),
		Guide:        "text.",
	},
}
