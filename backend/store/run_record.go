package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/team"
	"troupe/backend/wholefile"
	"troupe/backend/workflow"
)

const (
	notesName  = "notes"
	undoneName = "undone"
)

// Step reads one of the run's steps as it is recorded so far.
func (j *Journal) Step(path string) (engine.Record, error) {
	if err := j.Sync(); err != nil {
		return engine.Record{}, err
	}
	step, err := j.store.Step(j.run, path)
	if err != nil {
		return engine.Record{}, err
	}
	return step.Record, nil
}

// SpentAt adds up a step's calls in this run and in those that it continues. The price is nil if any is unknown.
func (j *Journal) SpentAt(path string) (workflow.Usage, *float64, error) {
	const line = `WITH RECURSIVE line(number, resumed_from) AS (SELECT number, resumed_from FROM runs WHERE number = ?
		UNION SELECT runs.number, runs.resumed_from FROM runs JOIN line ON runs.id = line.resumed_from) SELECT number FROM line`
	graph, node := workflow.SplitPath(path)
	all, err := totals(j.store.reader.Where("run IN ("+line+") AND graph = ? AND node = ?", j.run.Number, graph, node), "graph, node")
	if len(all) == 0 {
		return workflow.Usage{}, new(0.0), err
	}
	return all[0].Usage, all[0].CostUSD(), nil
}

// SpentUnder adds up the calls of the steps within one, and the prices that are known.
func (j *Journal) SpentUnder(path string) (workflow.Usage, float64, error) {
	all, err := totals(under(j.store.reader, path).Where("run = ?", j.run.Number), "run")
	if len(all) == 0 {
		return workflow.Usage{}, 0, err
	}
	return all[0].Usage, all[0].KnownUSD, nil
}

// Post opens the mail of the run's team at a path.
func (j *Journal) Post(path string) team.Post { return j.store.Post(j.run, path) }

// SaveNotes replaces the run's notes.
func (j *Journal) SaveNotes(notes workflow.Value) error {
	return j.store.write(func(tx *gorm.DB) error { return j.store.putValue(tx, j.run, notesName, notes) })
}

// SaveFile keeps a file with the run. If the name is taken it is numbered, so that no file replaces another.
func (j *Journal) SaveFile(name string, content []byte) (string, error) {
	j.saving.Lock()
	defer j.saving.Unlock()
	if j.copies == nil {
		j.copies = map[string]int{}
	}
	extension := filepath.Ext(name)
	for {
		free := name
		if j.copies[name]++; j.copies[name] > 1 {
			free = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), j.copies[name], extension)
		}
		path := j.store.SavedFile(j.run, free)
		if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
			return path, wholefile.Write(path, content)
		} else if err != nil {
			return "", err
		}
	}
}

// SavedFile is where a file that the run saved is now, given its name or the path that it once had.
func (s *Store) SavedFile(run *Run, name string) string {
	return filepath.Join(s.RunFolder(run.ID), "files", filepath.Base(name))
}

// Undone lists the steps whose changes to the workspace a person has taken back.
func (s *Store) Undone(run *Run) (paths []string, err error) {
	value, err := s.value(run, undoneName)
	if value == nil {
		return nil, err
	}
	err = json.Unmarshal(value, &paths)
	return paths, err
}

// MarkUndone adds a step to Undone.
func (s *Store) MarkUndone(run *Run, path string) error {
	return s.write(func(tx *gorm.DB) error {
		paths, err := s.within(tx).Undone(run)
		if err != nil {
			return err
		}
		return s.putValue(tx, run, undoneName, workflow.ValueOf(append(paths, path)))
	}, RunTopic(run.ID))
}
