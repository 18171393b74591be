package store

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// listing is the part of a step's row that the Board picks and sorts by.
type listing struct {
	Role   string
	Reused bool
	At     int64
}

func listingOf(record engine.Record) listing {
	at := cmp.Or(record.EndedAt, record.StartedAt, time.Now())
	return listing{cmp.Or(record.RanWith, &workflow.RanWith{}).Role, record.Reused, at.UnixMilli()}
}

// BoardFilter picks cards. Zero fields do not filter.
type BoardFilter struct {
	Run                       int
	Workspace, Workflow, Role string
}

// BoardPlace is where a step that is a card can be found, and when it last began or ended.
type BoardPlace struct {
	Row int
	At  int64
}

// BoardStep is a step with its run.
type BoardStep struct {
	Step
	BoardPlace
	Run *Run
}

// The planner takes a partial index only for a query that repeats its condition.
func (s *Store) agentSteps() *gorm.DB {
	return s.reader.Table("steps INDEXED BY steps_on_board").Where("kind IN ('agent', 'team')")
}

// inRuns narrows steps in one status to the filter's runs. Across runs each piece of work counts once: in the run
// that did it, or that last took it up. The run of a person's card is shown by that card, and a trial is no work.
func inRuns(query *gorm.DB, filter BoardFilter, status workflow.Status) *gorm.DB {
	query = query.Where("status = ?", status)
	if filter.Workspace != "" || filter.Workflow != "" {
		query = query.Where("+run IN (SELECT number FROM runs WHERE ? IN ('', workspace) AND ? IN ('', workflow))", filter.Workspace, filter.Workflow)
	}
	if filter.Run != 0 {
		return query.Where("run = ?", filter.Run)
	}
	query = query.Where("run NOT IN (SELECT number FROM runs INDEXED BY runs_by_card WHERE card != '')")
	query = query.Where(`run NOT IN (SELECT number FROM runs INDEXED BY runs_on_trial WHERE "trigger" = 'trial')`)
	if status == workflow.Succeeded {
		return query.Where("NOT reused")
	}
	return query.Where("run NOT IN (SELECT number FROM runs WHERE continued_as != '')")
}

// BoardPlaces gives the latest few of the agents' and teams' steps in one status, and counts them all.
func (s *Store) BoardPlaces(filter BoardFilter, status workflow.Status, limit int) (places []BoardPlace, total int, err error) {
	query := inRuns(s.agentSteps(), filter, status)
	if filter.Role != "" {
		query = query.Where("role = ?", filter.Role)
	}
	query = query.Session(&gorm.Session{})
	if err := query.Select("rowid row, at").Order("at DESC").Limit(limit).Find(&places).Error; err != nil || len(places) < limit {
		return places, len(places), err
	}
	err = query.Select("count(*)").Row().Scan(&total)
	return places, total, err
}

// BoardSteps reads the steps in these rows, without their outputs. One that has been deleted meanwhile is left out.
func (s *Store) BoardSteps(rows []int) ([]BoardStep, error) {
	return s.boardSteps(s.reader.Table("steps").Where("rowid IN (SELECT value FROM json_each(?))", string(workflow.ValueOf(rows))))
}

// BoardStep finds the step at a path, if it is a card.
func (s *Store) BoardStep(run *Run, path string) ([]BoardStep, error) {
	graph, node := workflow.SplitPath(path)
	return s.boardSteps(s.reader.Table("steps").Where("run = ? AND graph = ? AND node = ? AND kind IN ('agent', 'team') AND status != 'skipped'", run.Number, graph, node))
}

// OpenTeams lists the teams that may yet start tasks, whatever their roles.
func (s *Store) OpenTeams(filter BoardFilter) (teams []BoardStep, err error) {
	for _, status := range []workflow.Status{workflow.Running, workflow.Waiting, workflow.Interrupted} {
		found, err := s.boardSteps(inRuns(s.reader.Table("steps INDEXED BY steps_of_teams").Where("kind = 'team'"), filter, status))
		if err != nil {
			return nil, err
		}
		teams = append(teams, found...)
	}
	return teams, nil
}

func (s *Store) boardSteps(query *gorm.DB) ([]BoardStep, error) {
	query = query.Session(&gorm.Session{})
	var rows []struct {
		Row  int
		Step step `gorm:"embedded"`
	}
	if err := query.Select("rowid row, *").Find(&rows).Error; err != nil || len(rows) == 0 {
		return nil, err
	}
	var runs []Run
	runsErr := s.reader.Find(&runs, "number IN (?)", query.Select("run")).Error
	spent, err := totals(s.reader.Where("(run, graph, node) IN (?)", query.Select("run, graph, node")), "run, graph, node")
	if err = errors.Join(runsErr, err); err != nil {
		return nil, err
	}
	steps := make([]BoardStep, 0, len(rows))
	for _, found := range rows {
		row := found.Step
		i := slices.IndexFunc(runs, func(run Run) bool { return run.Number == row.Run })
		if i < 0 {
			continue
		}
		each := BoardStep{BoardPlace: BoardPlace{found.Row, row.Listing.At}, Run: &runs[i]}
		if err := s.unpackInto(each.Run.ID, row.Record, &each.Record); err != nil {
			return nil, err
		}
		each.Path, each.Kind = engine.PathOf(row.Graph, row.Node), row.Kind
		var total Total
		if i := slices.IndexFunc(spent, func(t Total) bool { return t.Run == row.Run && t.Graph == row.Graph && t.Node == row.Node }); i >= 0 {
			total = spent[i]
		}
		each.Node, each.Status, each.Preview, each.Usage, each.CostUSD = row.Node, row.Status, preview(row.Output), total.Usage, total.CostUSD()
		steps = append(steps, each)
	}
	return steps, nil
}

// BoardChoices lists the chosen workspaces, the workflows and the roles that cards have.
func (s *Store) BoardChoices() (workspaces, workflows, roles []string, err error) {
	err = errors.Join(
		s.reader.Raw("SELECT workspace FROM runs UNION SELECT workspace FROM cards WHERE workspace != ''").Scan(&workspaces).Error,
		s.reader.Raw("SELECT DISTINCT workflow FROM runs WHERE card = '' ORDER BY workflow COLLATE NOCASE").Scan(&workflows).Error,
		s.reader.Raw("SELECT role FROM (? UNION SELECT role FROM cards) WHERE role != ''", s.agentSteps().Distinct("role")).Scan(&roles).Error)
	return slices.DeleteFunc(workspaces, s.IsWorkFolder), workflows, roles, err
}
