package store

import (
	"gorm.io/gorm"

	"troupe/backend/workflow"
)

// CardPlace is what it takes to put a requirement or a defect in its column. At is in Unix milliseconds.
type CardPlace struct {
	ID, State, Role string
	At              int64
}

// BranchRun is a run that has a branch of its own. Places is nil until PlaceCards.
type BranchRun struct {
	Run    `gorm:"embedded"`
	Places []CardPlace `gorm:"serializer:json"`
}

// MarkOnBranch records that a run has a branch of its own.
func (s *Store) MarkOnBranch(run *Run) error {
	return s.write(func(tx *gorm.DB) error { return tx.Exec("REPLACE INTO branch_runs VALUES (?, NULL)", run.Number).Error })
}

// PlaceCards is for a run that has ended.
func (s *Store) PlaceCards(run *Run, places []CardPlace) error {
	return s.write(func(tx *gorm.DB) error {
		return tx.Exec("UPDATE branch_runs SET places = ? WHERE run = ?", string(workflow.ValueOf(places)), run.Number).Error
	})
}

// BranchRuns lists the filter's run or else the last run on each branch, newest first.
func (s *Store) BranchRuns(filter BoardFilter) (runs []BranchRun, err error) {
	query := s.reader.Table("branch_runs").Select("runs.*, places").Joins("CROSS JOIN runs ON number = run").
		Where("? IN ('', workspace) AND ? IN ('', workflow)", filter.Workspace, filter.Workflow)
	if filter.Run != 0 {
		query = query.Where("run = ?", filter.Run)
	} else {
		query = query.Where("continued_as = ''")
	}
	err = query.Order("run DESC").Find(&runs).Error
	return runs, err
}
