-- Model calls, summed by the quarter of an hour, since every zone's day starts on one. at is in Unix seconds.
-- Rows outlive their runs and conversations. Calls made outside a run have no workflow.
CREATE TABLE ledger (
  at          INTEGER NOT NULL,
  workflow_id TEXT NOT NULL,
  workflow    TEXT NOT NULL,
  role        TEXT NOT NULL,
  model       TEXT NOT NULL,
  input       INTEGER NOT NULL,
  cache_read  INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  output      INTEGER NOT NULL,
  calls       INTEGER NOT NULL,
  known_usd   REAL NOT NULL,
  unpriced    INTEGER NOT NULL,
  PRIMARY KEY (at, workflow_id, workflow, role, model)
) WITHOUT ROWID;

CREATE TRIGGER chat_calls_enter_the_ledger AFTER INSERT ON chat_calls BEGIN
  INSERT INTO ledger VALUES (unixepoch() / 900 * 900, '', '', '', NEW.model,
    NEW.input, NEW.cache_read, NEW.cache_write, NEW.output, NEW.calls, ifnull(NEW.cost_usd, 0), NEW.cost_usd IS NULL)
  ON CONFLICT DO UPDATE SET input = input + excluded.input, cache_read = cache_read + excluded.cache_read,
    cache_write = cache_write + excluded.cache_write, output = output + excluded.output, calls = calls + excluded.calls,
    known_usd = known_usd + excluded.known_usd, unpriced = unpriced + excluded.unpriced;
END;

-- What a step's gate said first. It outlives its run. One that is inherited came with the step from an earlier run.
CREATE TABLE first_verdicts (
  run_id      TEXT NOT NULL,
  path        TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  inherited   BOOLEAN NOT NULL,
  at          INTEGER NOT NULL,
  workflow_id TEXT NOT NULL,
  workflow    TEXT NOT NULL,
  role        TEXT NOT NULL,
  model       TEXT NOT NULL,
  passed      BOOLEAN NOT NULL,
  PRIMARY KEY (run_id, path)
) WITHOUT ROWID;
CREATE INDEX first_verdicts_by_time ON first_verdicts (at, workflow_id, workflow, role, model, passed, inherited) WHERE NOT inherited;
