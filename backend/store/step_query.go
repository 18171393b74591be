package store

import (
	"database/sql"
	"encoding/json"

	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Step is a stored step, with its usage.
type Step struct {
	engine.Record
	Node    string
	Version int
	// Preview is the start of the output.
	Preview string
	// OutputKey is the same for two steps exactly when their outputs are.
	OutputKey string
}

// Steps lists all of a run's steps, with their outputs.
func (s *Store) Steps(run *Run) ([]Step, error) {
	return s.steps(run, s.reader, true)
}

// EveryGraph stands for all of a run's graphs.
const EveryGraph = "*"

// StepsIn lists the steps of one graph that changed after a version, without their outputs.
func (s *Store) StepsIn(run *Run, graph string, since int) ([]Step, error) {
	query := s.reader.Where("version > ?", since)
	if graph != EveryGraph {
		query = query.Where("graph = ?", graph)
	}
	return s.steps(run, query, false)
}

// StepsOf lists the steps in one status, of these kinds or with none named of any, without their outputs.
func (s *Store) StepsOf(run *Run, status workflow.Status, kinds ...string) ([]Step, error) {
	query := s.reader.Where("status = ?", status)
	if len(kinds) > 0 {
		query = query.Where("kind IN ?", kinds)
	}
	return s.steps(run, query, false)
}

// StepsUnder lists the steps at any depth within one step, without their outputs.
func (s *Store) StepsUnder(run *Run, path string) ([]Step, error) {
	return s.steps(run, under(s.reader, path), false)
}

func under(db *gorm.DB, path string) *gorm.DB {
	return db.Where("graph = ? OR substr(graph, 1, length(?) + 1) IN (?, ?)", path, path, path+"/", path+"[")
}

// LastStepOf finds the path of the latest step of a node in the workflow itself, or none.
func (s *Store) LastStepOf(run *Run, node string) (string, error) {
	var rows []step
	err := s.reader.Select("graph").Order("version DESC").Limit(1).
		Find(&rows, "run = ? AND node = ? AND (graph = '' OR graph LIKE '%]')", run.Number, node).Error
	if len(rows) == 0 {
		return "", err
	}
	return engine.PathOf(rows[0].Graph, node), nil
}

// Step finds one step, with its output.
func (s *Store) Step(run *Run, path string) (*Step, error) {
	graph, node := workflow.SplitPath(path)
	found, err := s.steps(run, s.reader.Where("graph = ? AND node = ?", graph, node), true)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, ErrNotFound
	}
	return &found[0], nil
}

func (s *Store) steps(run *Run, query *gorm.DB, withOutputs bool) ([]Step, error) {
	var rows []step
	query = query.Model(&step{}).Where("run = ?", run.Number).Session(&gorm.Session{})
	err := eachRow(query.Select("node, version, status, record, output"), func(found *sql.Rows) error {
		var row step
		err := found.Scan(&row.Node, &row.Version, (*string)(&row.Status), &row.Record, &row.Output)
		rows = append(rows, row)
		return err
	})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	spent, err := stepTotals(s.reader.Where("run = ? AND (graph, node) IN (?)", run.Number, query.Select("graph, node")))
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(rows))
	// Many steps pass one large value on; they share it in memory as they do on disk.
	outputs := map[string]workflow.Value{}
	for i, row := range rows {
		each := &steps[i]
		if err := s.unpackInto(run.ID, row.Record, &each.Record); err != nil {
			return nil, err
		}
		total := spent[each.Path]
		each.Node, each.Version, each.Status, each.Output = row.Node, row.Version, row.Status, outputs[row.Output]
		each.Usage, each.CostUSD, each.OutputKey = total.Usage, total.CostUSD(), row.Output
		if !withOutputs {
			each.Preview = preview(row.Output)
		} else if each.Output == nil {
			if each.Output, err = s.unpack(run.ID, row.Output); err != nil {
				return nil, err
			}
			outputs[row.Output] = each.Output
		}
	}
	return steps, nil
}

// History reads all that the engine needs to carry a run on.
func (s *Store) History(run *Run) (engine.History, error) {
	history := engine.History{Steps: map[string]engine.Record{}, Children: map[string][]engine.ChildRecord{}}
	steps, err := s.Steps(run)
	if err != nil {
		return history, err
	}
	for _, each := range steps {
		history.Steps[each.Path] = each.Record
	}
	children, err := s.children(run, s.reader, true)
	for _, each := range children {
		history.Children[each.Parent] = append(history.Children[each.Parent], each.ChildRecord)
	}
	return history, err
}

// Child is a stored child.
type Child struct {
	engine.ChildRecord
	// Preview is the start of its item.
	Preview string
}

// Children pages through a step's children, without their items. With a status, it gives only those in it.
func (s *Store) Children(run *Run, path string, status workflow.Status, offset, limit int) ([]Child, error) {
	return s.children(run, s.reader.Where("parent = ?", path).Where(&child{Status: status}).Offset(offset).Limit(limit), false)
}

// Child finds one of a step's children, with its item.
func (s *Store) Child(run *Run, path string, index int) (*Child, error) {
	found, err := s.children(run, s.reader.Where("parent = ? AND position = ?", path, index), true)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, ErrNotFound
	}
	return &found[0], nil
}

func (s *Store) children(run *Run, query *gorm.DB, withItems bool) (children []Child, err error) {
	var rows []child
	if err := query.Order("parent, position").Find(&rows, "run = ?", run.Number).Error; err != nil {
		return nil, err
	}
	children = make([]Child, len(rows))
	for i, row := range rows {
		each := &children[i]
		each.Parent, each.Index, each.Status, each.Stamp = row.Parent, row.Position, row.Status, uint64(row.Stamp)
		if err := json.Unmarshal([]byte(row.Spec), &each.Child); err != nil {
			return nil, err
		}
		if !withItems {
			each.Preview = preview(row.Item)
		} else if each.Item, err = s.unpack(run.ID, row.Item); err != nil {
			return nil, err
		}
	}
	return children, nil
}
