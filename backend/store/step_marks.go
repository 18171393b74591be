package store

import (
	"database/sql"
	"time"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Mark is the little that a timeline needs of a step, and is far quicker to read than a Step.
type Mark struct {
	Graph, Node, Kind, Role  string          `json:"-"`
	Status                   workflow.Status `json:"-"`
	Title, Phase             string
	Reused, Pinned, Disabled bool
	StartedAt, EndedAt       time.Time
	Children                 int
	Rounds                   []struct {
		Verdict  workflow.Verdict
		Reviewer *struct{ Role string }
	}
	Task *struct{ Reviewer string }
}

// Path is the step's.
func (m *Mark) Path() string { return engine.PathOf(m.Graph, m.Node) }

// Marks lists a run's steps of these kinds, or with none named of any, by their graphs.
func (s *Store) Marks(run *Run, kinds ...string) (map[string][]*Mark, error) {
	query := s.reader.Table("steps").Select("graph, node, kind, role, status, record").Where("run = ?", run.Number)
	if len(kinds) > 0 {
		query = query.Where("kind IN ?", kinds)
	}
	marks := map[string][]*Mark{}
	return marks, eachRow(query, func(rows *sql.Rows) error {
		var mark Mark
		var record string
		if err := rows.Scan(&mark.Graph, &mark.Node, &mark.Kind, &mark.Role, &mark.Status, &record); err != nil {
			return err
		}
		marks[mark.Graph] = append(marks[mark.Graph], &mark)
		return s.unpackInto(run.ID, record, &mark)
	})
}

// FirstSteps lists the first few steps of one graph to have come to rest, without reading the others.
func (s *Store) FirstSteps(run *Run, graph string, limit int) ([]Step, error) {
	const first = "SELECT node FROM steps INDEXED BY steps_by_version WHERE run = ? AND graph = ? ORDER BY version, rowid LIMIT ?"
	return s.steps(run, s.reader.Where("graph = ? AND node IN ("+first+")", graph, run.Number, graph, limit), false)
}
