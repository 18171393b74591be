-- A run that has a branch of its own. Once it has ended, places says where its requirements and defects are on the Board.
CREATE TABLE branch_runs (
  run    INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  places TEXT
);

CREATE INDEX runs_on_trial ON runs (number) WHERE "trigger" = 'trial';
