-- Rows lie by their step, so that a commit changes one page here. tie only tells a step's calls apart.
CREATE TABLE calls_by_their_step (
  run         INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  graph       TEXT NOT NULL,
  node        TEXT NOT NULL,
  tie         INTEGER NOT NULL DEFAULT (random()),
  at          INTEGER NOT NULL,
  role        TEXT NOT NULL,
  model       TEXT NOT NULL,
  input       INTEGER NOT NULL,
  cache_read  INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  output      INTEGER NOT NULL,
  calls       INTEGER NOT NULL,
  cost_usd    REAL,
  PRIMARY KEY (run, graph, node, tie)
) WITHOUT ROWID;
INSERT INTO calls_by_their_step SELECT run, graph, node, rowid, at, role, model, input, cache_read, cache_write, output, calls, cost_usd FROM calls;
DROP TABLE calls;
ALTER TABLE calls_by_their_step RENAME TO calls;

-- The last change to each topic, by which every process follows the others. The newest row is never deleted, so versions only rise.
CREATE TABLE last_changes (
  version INTEGER PRIMARY KEY,
  topic   TEXT NOT NULL UNIQUE
);
INSERT INTO last_changes SELECT * FROM changes;
DROP TABLE changes;
ALTER TABLE last_changes RENAME TO changes;
