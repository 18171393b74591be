package store

import (
	"database/sql"
	"database/sql/driver"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"modernc.org/sqlite"

	"troupe/backend/workflow"
)

// RunSearch picks runs. Zero fields do not filter.
type RunSearch struct {
	// Words must each be in a run's id, workflow, title, failure, inputs or output.
	Words      []string
	WorkflowID string
	Status     workflow.Status
	Trigger    string
	NotTrigger string
	// The run began at From or later, and before Until.
	From, Until time.Time
}

// FindRuns gives the Numbers of the runs that match, newest first.
func (s *Store) FindRuns(search RunSearch) ([]int, error) {
	if err := s.Reap(); err != nil {
		return nil, err
	}
	query := s.reader.Model(&Run{}).Where(&Run{WorkflowID: search.WorkflowID, Status: search.Status, Trigger: search.Trigger})
	if search.NotTrigger != "" {
		query = query.Not(&Run{Trigger: search.NotTrigger})
	}
	if !search.From.IsZero() {
		query = query.Where("started_at >= ?", search.From.UTC())
	}
	if !search.Until.IsZero() {
		query = query.Where("started_at < ?", search.Until.UTC())
	}
	for _, word := range search.Words {
		quoted := workflow.ValueOf(word)
		query = query.Where(holdsWord, word, blobMark, len(blobMark)+blobNameSize+1, string(quoted[1:len(quoted)-1]))
	}
	numbers := []int{}
	err := eachRow(query.Select("number").Order("number DESC"), func(rows *sql.Rows) error {
		numbers = append(numbers, 0)
		return rows.Scan(&numbers[len(numbers)-1])
	})
	return numbers, err
}

const holdsWord = `holds(id || ' ' || workflow || ' ' || title || ' ' || ifnull(failure ->> 'message', ''), ?) OR EXISTS (
	SELECT 1 FROM run_values WHERE run = number AND name IN ('inputs', 'output')
	AND holds(iif(unicode(value) = unicode(?), substr(value, ?), value), ?))`

// SQLite's own LIKE knows the cases of ASCII only.
func init() {
	sqlite.MustRegisterFunction("holds", &sqlite.FunctionImpl{
		NArgs: 2, Deterministic: true, VolatileArgs: true,
		Scalar: func(_ *sqlite.FunctionContext, arguments []driver.Value) (driver.Value, error) {
			text, _ := arguments[0].(string)
			word, _ := arguments[1].(string)
			return holdsInAnyCase(text, word), nil
		},
	})
}

func holdsInAnyCase(text, word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	for letter := first; ; {
		for rest := text; ; rest = rest[1:] {
			at := strings.IndexRune(rest, letter)
			if at < 0 || len(rest)-at < len(word) {
				break
			}
			if rest = rest[at:]; strings.EqualFold(rest[:len(word)], word) {
				return true
			}
		}
		if letter = unicode.SimpleFold(letter); letter == first {
			return false
		}
	}
}

// RunsNumbered reads those of these runs that are still there, newest first.
func (s *Store) RunsNumbered(numbers []int) (runs []Run, err error) {
	err = s.reader.Order("number DESC").Find(&runs, "number IN (SELECT value FROM json_each(?))", string(workflow.ValueOf(numbers))).Error
	s.markOwnerless(runs)
	return runs, err
}
