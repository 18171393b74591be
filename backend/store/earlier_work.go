package store

import (
	"errors"

	"troupe/backend/agent"
	"troupe/backend/workflow"
)

// OutputIn is what a step gave in another run, or nil if that has been deleted.
func (j *Journal) OutputIn(id, path string) (workflow.Value, error) {
	run, err := j.store.Run(id)
	if err != nil {
		return nil, unlessGone(err)
	}
	step, err := j.store.Step(run, path)
	if err != nil {
		return nil, unlessGone(err)
	}
	return step.Output, nil
}

// ConversationIn is one of a step's conversations in another run, or nil if that has been deleted.
func (j *Journal) ConversationIn(id, path, seat string) (entries []agent.Entry, err error) {
	run, err := j.store.Run(id)
	if err != nil {
		return nil, unlessGone(err)
	}
	lines, err := j.store.Lines(run, path, 0)
	for _, line := range lines {
		if line.Seat == seat {
			entries = append(entries, line.Entry)
		}
	}
	return entries, err
}

func unlessGone(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
