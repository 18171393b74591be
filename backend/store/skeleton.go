package store

import "encoding/json"

// Skeleton is the little of a node that says where its steps go.
type Skeleton struct {
	ID, Kind, Workflow string
	Body               []Skeleton
}

// Skeletons gives the nodes of a run's workflow, and by name those of each that it calls.
func (s *Store) Skeletons(run *Run) (own []Skeleton, called map[string][]Skeleton, err error) {
	value, err := s.value(run, "snapshot")
	if err != nil {
		return nil, nil, err
	}
	type document struct {
		Name  string
		Nodes []Skeleton
	}
	var snapshot struct {
		Document document
		Called   []document
	}
	called, err = map[string][]Skeleton{}, json.Unmarshal(value, &snapshot)
	for _, each := range snapshot.Called {
		called[each.Name] = each.Nodes
	}
	return snapshot.Document.Nodes, called, err
}
