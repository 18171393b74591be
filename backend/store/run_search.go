package store

import (
	"database/sql"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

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
		either := s.reader
		for _, spelling := range spellingsOf(word) {
			quoted := workflow.ValueOf(spelling)
			either = either.Or(holdsWord, containing(spelling), blobMark, len(blobMark)+blobNameSize+1, containing(string(quoted[1:len(quoted)-1])))
		}
		query = query.Where(either)
	}
	numbers := []int{}
	err := eachRow(query.Select("number").Order("number DESC"), func(rows *sql.Rows) error {
		numbers = append(numbers, 0)
		return rows.Scan(&numbers[len(numbers)-1])
	})
	return numbers, err
}

var likeSigns = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

func containing(text string) string { return "%" + likeSigns.Replace(text) + "%" }

const holdsWord = `(id || ' ' || workflow || ' ' || title || ' ' || ifnull(failure ->> 'message', '')) LIKE ? ESCAPE '\' OR EXISTS (
	SELECT 1 FROM run_values WHERE run = number AND name IN ('inputs', 'output')
	AND iif(unicode(value) = unicode(?), substr(value, ?), value) LIKE ? ESCAPE '\')`

// spellingsOf makes up for LIKE, which knows the cases of ASCII only: été is also looked for as Été and ÉTÉ.
func spellingsOf(word string) []string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII && unicode.SimpleFold(r) != r }) {
		return []string{word}
	}
	lower := strings.ToLower(word)
	first := max(0, strings.IndexFunc(lower, unicode.IsLetter))
	letter, size := utf8.DecodeRuneInString(lower[first:])
	spellings := []string{word, lower, strings.ToUpper(word), lower[:first] + string(unicode.ToTitle(letter)) + lower[first+size:]}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

// RunsNumbered reads those of these runs that are still there, newest first.
func (s *Store) RunsNumbered(numbers []int) (runs []Run, err error) {
	err = s.reader.Order("number DESC").Find(&runs, "number IN (SELECT value FROM json_each(?))", string(workflow.ValueOf(numbers))).Error
	s.markOwnerless(runs)
	return runs, err
}
