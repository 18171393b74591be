package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"troupe/backend/wholefile"
	"troupe/backend/workflow"
)

const (
	// A value longer than this goes to a file named by its content, and its column holds
	// blobMark, that name and the start of the value. No JSON starts with the mark.
	inlineBytes  = 64 << 10
	blobMark     = "@"
	blobNameSize = 2 * sha256.Size
	previewBytes = 400
	hugeBytes    = 8 << 20
)

// RunFolder holds a run's private files.
func (s *Store) RunFolder(id string) string { return filepath.Join(s.folder, "runs", id) }

// WorkFolder is the workspace of a run that was given none.
func (s *Store) WorkFolder(id string) string { return filepath.Join(s.folder, "work", id) }

// CacheFolder holds what toolchains download and build for each workspace.
func (s *Store) CacheFolder() string { return filepath.Join(s.folder, "cache") }

// HistoryFolder holds the snapshots of a workspace.
func (s *Store) HistoryFolder(workspace string) string {
	return filepath.Join(s.folder, "history", s.workspaceName(workspace))
}

// HoldFile is the lock by which processes share a workspace.
func (s *Store) HoldFile(workspace string) string {
	return filepath.Join(s.folder, "locks", "workspace-"+s.workspaceName(workspace))
}

// workspaceName does not depend on where the data folder is, so that a backup can be restored elsewhere.
func (s *Store) workspaceName(workspace string) string {
	if s.IsWorkFolder(workspace) {
		return filepath.Base(workspace)
	}
	return shortHash(workspace)
}

func shortHash(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:12])
}

// pack gives the text that stands for a value in a column.
func (s *Store) pack(run string, value workflow.Value) (string, error) {
	if len(value) <= inlineBytes {
		return string(value), nil
	}
	sum := sha256.Sum256(value)
	name := hex.EncodeToString(sum[:])
	path := filepath.Join(s.RunFolder(run), "values", name)
	_, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		err = wholefile.Write(path, value)
	}
	return blobMark + name + strings.ToValidUTF8(string(value[:previewBytes]), ""), err
}

func (s *Store) unpack(run, column string) (workflow.Value, error) {
	if column == "" {
		return nil, nil
	}
	path, isBlob := s.fileOf(run, column)
	if !isBlob {
		return workflow.Value(column), nil
	}
	if info, err := os.Stat(path); err == nil && info.Size() > hugeBytes {
		runtime.GC() // So that it takes the place of the last such value, and not a place beside it.
	}
	value, err := os.ReadFile(path)
	if err != nil {
		return nil, missingValue(run, err)
	}
	return value, nil
}

func (s *Store) fileOf(run, column string) (path string, isBlob bool) {
	name, isBlob := strings.CutPrefix(column, blobMark)
	if !isBlob {
		return "", false
	}
	return filepath.Join(s.RunFolder(run), "values", name[:blobNameSize]), true
}

func missingValue(run string, cause error) error {
	return fmt.Errorf("a value of run %s is missing from the data folder: %w", run, cause)
}

// CheckStepValues fails if a file is missing that one of a run's steps keeps its record or output in.
func (s *Store) CheckStepValues(run *Run) error {
	query := s.reader.Model(&step{}).Select("record, output").Where("run = ? AND unicode(?) IN (unicode(record), unicode(output))", run.Number, blobMark)
	return eachRow(query, func(rows *sql.Rows) error {
		var columns [2]string
		err := rows.Scan(&columns[0], &columns[1])
		for _, column := range columns {
			if path, isBlob := s.fileOf(run.ID, column); isBlob {
				if _, err := os.Stat(path); err != nil {
					return missingValue(run.ID, err)
				}
			}
		}
		return err
	})
}

func (s *Store) unpackInto(run, column string, into any) error {
	value, err := s.unpack(run, column)
	if err != nil {
		return err
	}
	return json.Unmarshal(value, into)
}

// preview is the start of a column's value, as text.
func preview(column string) string {
	if rest, isBlob := strings.CutPrefix(column, blobMark); isBlob {
		column = rest[blobNameSize:]
	} else if len(column) <= previewBytes {
		return workflow.TextOf(workflow.Value(column))
	}
	column = strings.ToValidUTF8(column[:min(len(column), previewBytes)], "")
	if column[0] == '"' {
		// The cut may have split an escape, which is at most six bytes long.
		for cut := range 7 {
			if closed := column[:len(column)-cut] + `"`; json.Valid([]byte(closed)) {
				return workflow.TextOf(workflow.Value(closed)) + "…"
			}
		}
	}
	return column + "…"
}
