package store

import (
	"database/sql"
	"strings"
	"time"
	"unicode"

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
		holds, plain := matcher(word)
		_, inJSON := matcher(string(quoted[1 : len(quoted)-1]))
		query = query.Where(`(id || ' ' || workflow || ' ' || title || ' ' || ifnull(failure ->> 'message', '')) `+holds+` OR EXISTS (
			SELECT 1 FROM run_values WHERE run = number AND name IN ('inputs', 'output') AND iif(unicode(value) = unicode(?), substr(value, ?), value) `+holds+`)`,
			plain, blobMark, len(blobMark)+blobNameSize+1, inJSON)
	}
	numbers := []int{}
	err := eachRow(query.Select("number").Order("number DESC"), func(rows *sql.Rows) error {
		numbers = append(numbers, 0)
		return rows.Scan(&numbers[len(numbers)-1])
	})
	return numbers, err
}

var likeSigns = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// matcher finds a word in either case. LIKE is the quicker, but knows the cases of ASCII only.
func matcher(word string) (condition, pattern string) {
	if !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII && unicode.SimpleFold(r) != r }) {
		return `LIKE ? ESCAPE '\'`, "%" + likeSigns.Replace(word) + "%"
	}
	var glob strings.Builder
	for _, r := range word {
		if r == '^' {
			glob.WriteRune(r)
			continue
		}
		glob.WriteString("[" + string(r))
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			glob.WriteRune(other)
		}
		glob.WriteString("]")
	}
	return "GLOB ?", "*" + glob.String() + "*"
}

// RunsNumbered reads those of these runs that are still there, newest first.
func (s *Store) RunsNumbered(numbers []int) (runs []Run, err error) {
	err = s.reader.Order("number DESC").Find(&runs, "number IN (SELECT value FROM json_each(?))", string(workflow.ValueOf(numbers))).Error
	s.markOwnerless(runs)
	return runs, err
}
