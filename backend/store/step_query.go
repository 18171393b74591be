package store

import (
	"database/sql"
	"encoding/json"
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

// StepsAt finds the steps at these paths, without their outputs or previews.
func (s *Store) StepsAt(run *Run, paths []string) (map[string]*Step, error) {
	keys := make([][2]string, len(paths))
	for i, path := range paths {
		keys[i][0], keys[i][1] = workflow.SplitPath(path)
	}
	found := make(map[string]*Step, len(paths))
	query := s.reader.Where("(graph, node) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))", string(workflow.ValueOf(keys)))
	return found, s.eachStep(run, query, func(each *Step) error {
		found[each.Path] = each
		return nil
	})
}

// OutputOf reads the output of a step that was listed without it.
func (s *Store) OutputOf(run *Run, step *Step) (workflow.Value, error) {
	return s.unpack(run.ID, step.OutputKey)
}

// EachGraph names those of a run's graphs that hold a step.
func (s *Store) EachGraph(run *Run, take func(graph string)) error {
	return eachRow(s.reader.Model(&step{}).Distinct("graph").Where("run = ?", run.Number), func(rows *sql.Rows) error {
		var graph string
		err := rows.Scan(&graph)
		take(graph)
		return err
	})
}

// TeamSteps lists the steps of a run's teams, without their outputs.
func (s *Store) TeamSteps(run *Run) ([]Step, error) {
	// The index of teams starts with the status.
	const statuses = "'pending', 'running', 'waiting', 'succeeded', 'failed', 'cancelled', 'interrupted'"
	return s.steps(run, s.reader.Table("steps INDEXED BY steps_of_teams").Where("kind = 'team' AND status IN ("+statuses+")"), false)
}

// EveryGraph stands for all of a run's graphs.
const EveryGraph = "*"

// StepsIn lists the steps of one graph that changed after a version, without their outputs.
func (s *Store) StepsIn(run *Run, graph string, since int) ([]Step, error) {
	return s.steps(run, s.changedIn(graph, since), false)
}

// EachStepIn is StepsIn for a caller that keeps little of each. take must not use the Store.
func (s *Store) EachStepIn(run *Run, graph string, since int, take func(*Step)) error {
	return s.eachStep(run, s.changedIn(graph, since), func(each *Step) error {
		each.Preview = preview(each.OutputKey)
		take(each)
		return nil
	})
}

func (s *Store) changedIn(graph string, since int) *gorm.DB {
	query := s.reader.Where("version > ?", since)
	if graph != EveryGraph {
		query = query.Where("graph = ?", graph)
	}
	return query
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
	// Many steps pass one large value on; they share it in memory as they do on disk.
	outputs := map[string]workflow.Value{}
	err = s.eachStep(run, query, func(each *Step) (err error) {
		if found = append(found, each); !withOutputs {
			each.Preview = preview(each.OutputKey)
		} else if each.Output = outputs[each.OutputKey]; each.Output == nil {
			each.Output, err = s.OutputOf(run, each)
			outputs[each.OutputKey] = each.Output
		}
		return err
	})
	return found, err
}

// eachStep reads steps and what they spent in one statement, so that the two agree while the run goes on.
func (s *Store) eachStep(run *Run, query *gorm.DB, take func(*Step) error) error {
	query = query.Model(&step{}).Where("run = ?", run.Number).Session(&gorm.Session{})
	const joined = `SELECT graph, node, kind, version, status, record, step.output, ifnull(input, 0), ifnull(cache_read, 0),
		ifnull(cache_write, 0), ifnull(spent.output, 0), ifnull(calls, 0), ifnull(known_usd, 0.0), ifnull(unpriced, 0)
		FROM (?) step LEFT JOIN (?) spent USING (graph, node)`
	// The first test spares a run that called no model a second search for its steps.
	calls := s.reader.Table("calls").Where("EXISTS (SELECT 1 FROM calls WHERE run = ?)", run.Number).
		Where("run = ? AND (graph, node) IN (?)", run.Number, query.Select("graph, node"))
	return eachRow(s.reader.Raw(joined, query.Select("*"), summed(calls, "graph, node")), func(rows *sql.Rows) error {
		var each Step
		var graph, record string
		var spent Total
		used := &spent.Usage
		if err := rows.Scan(&graph, &each.Node, &each.Kind, &each.Version, (*string)(&each.Status), &record, &each.OutputKey,
			&used.Input, &used.CacheRead, &used.CacheWrite, &used.Output, &used.Calls, &spent.KnownUSD, &spent.Unpriced); err != nil {
			return err
		}
		if err := s.unpackInto(run.ID, record, &each.Record); err != nil {
			return err
		}
		each.Path, each.Usage, each.CostUSD = engine.PathOf(graph, each.Node), spent.Usage, spent.CostUSD()
		return take(&each)
	})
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
