package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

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

// StepsByPath is Steps in half the memory.
func (s *Store) StepsByPath(run *Run) (map[string]*Step, error) {
	found, err := s.readSteps(run, s.reader, true)
	byPath := make(map[string]*Step, len(found))
	for _, each := range found {
		byPath[each.Path] = each
	}
	return byPath, err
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

func (s *Store) steps(run *Run, query *gorm.DB, withOutputs bool) (steps []Step, err error) {
	found, err := s.readSteps(run, query, withOutputs)
	steps = slices.Grow(steps, len(found))
	for _, each := range found {
		steps = append(steps, *each)
	}
	return steps, err
}

// readSteps gives pointers: a step is large, and a list of them would be copied often as it grew.
func (s *Store) readSteps(run *Run, query *gorm.DB, withOutputs bool) (found []*Step, err error) {
	query = query.Model(&step{}).Where("run = ?", run.Number).Session(&gorm.Session{})
	// Many steps pass one large value on; they share it in memory as they do on disk.
	outputs := map[string]workflow.Value{}
	err = eachRow(query.Select("graph, node, kind, version, status, record, output"), func(rows *sql.Rows) (err error) {
		each := &Step{}
		found = append(found, each)
		var graph, record string
		if err := rows.Scan(&graph, &each.Node, &each.Kind, &each.Version, (*string)(&each.Status), &record, &each.OutputKey); err != nil {
			return err
		}
		each.Path, each.Output = engine.PathOf(graph, each.Node), outputs[each.OutputKey]
		if !withOutputs {
			each.Preview = preview(each.OutputKey)
		} else if each.Output == nil {
			each.Output, err = s.unpack(run.ID, each.OutputKey)
			outputs[each.OutputKey] = each.Output
		}
		return errors.Join(err, s.unpackInto(run.ID, record, &each.Record))
	})
	if err != nil || len(found) == 0 {
		return nil, err
	}
	spent, err := stepTotals(s.reader.Where("run = ? AND (graph, node) IN (?)", run.Number, query.Select("graph, node")))
	for _, each := range found {
		total := spent[each.Path]
		each.Usage, each.CostUSD = total.Usage, total.CostUSD()
	}
	return found, err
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

func (s *Store) children(run *Run, query *gorm.DB, withItems bool) ([]Child, error) {
	children := []Child{}
	query = query.Model(&child{}).Select("parent, position, status, stamp, spec, item").Where("run = ?", run.Number).Order("parent, position")
	err := eachRow(query, func(rows *sql.Rows) (err error) {
		var each Child
		var row child
		if err := rows.Scan(&each.Parent, &each.Index, (*string)(&each.Status), &row.Stamp, &row.Spec, &row.Item); err != nil {
			return err
		}
		if err := json.Unmarshal([]byte(row.Spec), &each.Child); err != nil {
			return err
		}
		if each.Stamp = uint64(row.Stamp); withItems {
			each.Item, err = s.unpack(run.ID, row.Item)
		} else {
			each.Preview = preview(row.Item)
		}
		children = append(children, each)
		return err
	})
	return children, err
}
