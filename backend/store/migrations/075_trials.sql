ALTER TABLE runs ADD COLUMN title TEXT NOT NULL DEFAULT '';

-- An output that trials take in place of running a node. No other run reads it.
CREATE TABLE pins (
  workflow_id TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
  node        TEXT NOT NULL,
  given       TEXT NOT NULL,
  PRIMARY KEY (workflow_id, node)
);
