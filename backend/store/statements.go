package store

import (
	"database/sql"
	"iter"

	"gorm.io/gorm"
)

// A chain of agents waits for one commit a step, so a journal's statements are written out, compiled once, and go
// straight to the driver. Each index or trigger on their tables adds to every step.
const (
	intoChanges = "REPLACE INTO changes (topic) VALUES (?)"
	intoSteps   = `INSERT INTO steps (version, run, graph, node, kind, status, role, reused, at, record, output) VALUES (?,?,?,?,?,?,?,?,?,?,?)
		ON CONFLICT DO UPDATE SET version = excluded.version, status = excluded.status, role = excluded.role,
			reused = excluded.reused, at = excluded.at, record = excluded.record, output = excluded.output`
	intoChildren = `INSERT INTO children (run, parent, position, status, stamp, spec, item) VALUES (?,?,?,?,?,?,?)
		ON CONFLICT DO UPDATE SET status = excluded.status`
	intoEntries   = "INSERT INTO entries (run, path, seat, entry) VALUES (?,?,?,?)"
	intoCalls     = "INSERT INTO calls (run, graph, node, at, role, model, input, cache_read, cache_write, output, calls, cost_usd) VALUES (?,?,?,?,?,?,?,?,?,?,?,?)"
	intoQuestions = "INSERT INTO questions (id, run, path, title, asked_at, question) VALUES (?,?,?,?,?,?)"
	intoLedger    = `INSERT INTO ledger VALUES (?,?,?,?,?,?,?,?,?,?,?,?)
		ON CONFLICT DO UPDATE SET input = input + excluded.input, cache_read = cache_read + excluded.cache_read,
			cache_write = cache_write + excluded.cache_write, output = output + excluded.output, calls = calls + excluded.calls,
			known_usd = known_usd + excluded.known_usd, unpriced = unpriced + excluded.unpriced`
)

// compile cannot wait for a statement's first use, since a transaction then holds the one connection that writes.
func (s *Store) compile() error {
	pool, err := s.writer.DB()
	if err != nil {
		return err
	}
	s.compiled = map[string]*sql.Stmt{}
	for _, statement := range []string{intoChanges, intoSteps, intoChildren, intoEntries, intoCalls, intoQuestions, intoLedger} {
		if s.compiled[statement], err = pool.Prepare(statement); err != nil {
			return err
		}
	}
	return nil
}

// insert runs a compiled statement for each row, and gives the last one's result.
func (s *Store) insert(tx *gorm.DB, statement string, rows iter.Seq[[]any]) (result sql.Result, err error) {
	var compiled *sql.Stmt
	for row := range rows {
		if compiled == nil {
			compiled = tx.Statement.ConnPool.(*sql.Tx).Stmt(s.compiled[statement])
		}
		if result, err = compiled.Exec(row...); err != nil {
			break
		}
	}
	return result, err
}
