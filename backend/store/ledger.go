package store

import (
	"cmp"
	"database/sql"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// LedgerEntry is what one role spent on one model for one workflow at about one time, or how its work first fared.
type LedgerEntry struct {
	// At is in Unix seconds.
	At int64
	// Workflow is empty for calls made outside a run. Those of the assistant have no Role either.
	WorkflowID, Workflow, Role, Model string
	Usage                             workflow.Usage
	KnownUSD                          float64
	Unpriced                          int
	// Judged counts the steps that got their first verdict, and Passed those for which it was a pass.
	Judged, Passed int
}

// Ledger hands over each entry from one moment up to another. It knows runs that have been deleted, too.
func (s *Store) Ledger(from, until time.Time, take func(LedgerEntry)) error {
	const spent = `SELECT at, workflow_id, workflow, role, model, input, cache_read, cache_write, output, calls, known_usd, unpriced
		FROM ledger WHERE at >= ? AND at < ?`
	const judged = `SELECT at, workflow_id, workflow, role, model, count(*), sum(passed)
		FROM first_verdicts WHERE at >= ? AND at < ? AND NOT inherited GROUP BY at, workflow_id, workflow, role, model`
	return errors.Join(
		eachRow(s.reader.Raw(spent, from.Unix(), until.Unix()), func(rows *sql.Rows) error {
			var e LedgerEntry
			u := &e.Usage
			err := rows.Scan(&e.At, &e.WorkflowID, &e.Workflow, &e.Role, &e.Model, &u.Input, &u.CacheRead, &u.CacheWrite, &u.Output, &u.Calls, &e.KnownUSD, &e.Unpriced)
			take(e)
			return err
		}),
		eachRow(s.reader.Raw(judged, from.Unix(), until.Unix()), func(rows *sql.Rows) error {
			var e LedgerEntry
			err := rows.Scan(&e.At, &e.WorkflowID, &e.Workflow, &e.Role, &e.Model, &e.Judged, &e.Passed)
			take(e)
			return err
		}))
}

// WorkflowNames gives each stored workflow's present name, by its id.
func (s *Store) WorkflowNames() (map[string]string, error) {
	names := map[string]string{}
	return names, eachRow(s.reader.Raw("SELECT id, name FROM workflows"), func(rows *sql.Rows) error {
		var id, name string
		err := rows.Scan(&id, &name)
		names[id] = name
		return err
	})
}

func eachRow(query *gorm.DB, read func(*sql.Rows) error) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := read(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// NoteSpending enters a call that belongs to no run and to no conversation with the assistant.
func (s *Store) NoteSpending(role, model string, usage workflow.Usage, costUSD *float64) error {
	spent := call{At: time.Now().Unix(), Role: role, Model: model, Usage: usage, CostUSD: costUSD}
	return s.write(func(tx *gorm.DB) error {
		_, err := s.insert(tx, intoLedger, slices.Values(ledgerRows(&Run{}, []call{spent})))
		return err
	})
}

// ledgerRows enter calls by the quarter of an hour.
func ledgerRows(run *Run, calls []call) [][]any {
	return rowsOf(calls, func(c call) []any {
		u, known := c.Usage, cmp.Or(c.CostUSD, new(0.0))
		return []any{c.At / 900 * 900, run.WorkflowID, run.Workflow, c.Role, c.Model, u.Input, u.CacheRead, u.CacheWrite, u.Output, u.Calls, *known, c.CostUSD == nil}
	})
}

// FirstVerdict is what a gate first decided about a step's work, or empty. A round that broke down decided nothing.
func FirstVerdict(rounds []workflow.Round) workflow.Verdict {
	i := slices.IndexFunc(rounds, func(round workflow.Round) bool {
		return round.Verdict == workflow.Pass || round.Verdict == workflow.Rework
	})
	if i < 0 {
		return ""
	}
	return rounds[i].Verdict
}

// noteFirstVerdicts counts each piece of work once: a continuation that takes a step up, or reuses it, inherits its verdict.
// Trials are left out.
func noteFirstVerdicts(tx *gorm.DB, run *Run, records []engine.Record) error {
	const note = `WITH RECURSIVE earlier (id) AS (SELECT ?1 UNION SELECT resumed_from FROM runs JOIN earlier USING (id))
		INSERT OR IGNORE INTO first_verdicts VALUES (?2, ?3, ?4,
			?5 OR ?1 != '' AND EXISTS (SELECT 1 FROM first_verdicts WHERE run_id IN earlier AND path = ?3 AND fingerprint = ?4)
				AND ?3 IS NOT (SELECT value ->> 'From' FROM run_values WHERE run = ?6 AND name = 'terms' AND json_valid(value)),
			unixepoch() / 900 * 900, ?7, ?8, ?9, ?10, ?11)`
	for i := range records {
		record := &records[i]
		verdict := FirstVerdict(record.Rounds)
		if verdict == "" || record.RanWith == nil || run.IsTrial() {
			continue
		}
		// GORM does not know numbered parameters.
		_, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, note, run.ResumedFrom, run.ID, record.Path, record.Fingerprint, record.Reused,
			run.Number, run.WorkflowID, run.Workflow, record.RanWith.Role, record.RanWith.Model, verdict == workflow.Pass)
		if err != nil {
			return err
		}
	}
	return nil
}
