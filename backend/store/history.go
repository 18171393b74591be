package store

import (
	"errors"

	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// History reads a run's whole record.
func (s *Store) History(run *Run) (engine.History, error) {
	steps, stepsErr := s.records(run, s.reader)
	children, childrenErr := s.children(run, s.reader, true)
	return engine.History{Steps: steps, Children: byParent(children)}, errors.Join(stepsErr, childrenErr)
}

// OpenHistory reads what the engine needs to carry a run on, and leaves the steps of past rounds until it asks for them.
func (s *Store) OpenHistory(run *Run) (engine.History, error) {
	children, childrenErr := s.children(run, s.reader, true)
	// A parent sorts before the steps within it, so its own graph has been decided by then.
	graphs, open := []string{""}, map[string]bool{"": true}
	for _, each := range children {
		if around, _ := workflow.SplitPath(each.Parent); open[around] && !each.Past() && each.Status != workflow.Pending {
			graph := each.Parent + each.Suffix
			graphs, open[graph] = append(graphs, graph), true
		}
	}
	steps, stepsErr := s.records(run, s.reader.Where("graph IN (SELECT value FROM json_each(?))", string(workflow.ValueOf(graphs))))
	return engine.History{Steps: steps, Children: byParent(children), Under: func(path string) (map[string]engine.Record, error) {
		return s.records(run, under(s.reader, path))
	}}, errors.Join(stepsErr, childrenErr)
}

func (s *Store) records(run *Run, query *gorm.DB) (map[string]engine.Record, error) {
	steps, err := s.readSteps(run, query, true)
	records := make(map[string]engine.Record, len(steps))
	for _, each := range steps {
		records[each.Path] = each.Record
	}
	return records, err
}

func byParent(children []Child) map[string][]engine.ChildRecord {
	records := map[string][]engine.ChildRecord{}
	for _, each := range children {
		records[each.Parent] = append(records[each.Parent], each.ChildRecord)
	}
	return records
}
