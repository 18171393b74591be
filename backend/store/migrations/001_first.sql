-- Small named things, as JSON: roles, providers, tool servers, settings and where each key is kept.
CREATE TABLE shelved (
  shelf TEXT NOT NULL,
  name  TEXT NOT NULL,
  data  TEXT NOT NULL,
  PRIMARY KEY (shelf, name)
);

CREATE TABLE workflows (
  id         TEXT PRIMARY KEY,
  name       TEXT NOT NULL UNIQUE,
  revision   INTEGER NOT NULL,
  workspace  TEXT NOT NULL,
  imported   BOOLEAN NOT NULL,
  -- Set from a model's edit until a person has seen what the workflow may do.
  by_model   BOOLEAN NOT NULL DEFAULT FALSE,
  consent    TEXT NOT NULL,
  updated_at DATETIME NOT NULL,
  outline    TEXT NOT NULL,
  document   TEXT NOT NULL
);

CREATE TABLE versions (
  workflow_id TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
  revision    INTEGER NOT NULL,
  at          DATETIME NOT NULL,
  kept_before TEXT NOT NULL DEFAULT '',
  name        TEXT NOT NULL DEFAULT '',
  document    TEXT NOT NULL,
  PRIMARY KEY (workflow_id, revision)
);

-- An output that trials take in place of running a node. No other run reads it.
CREATE TABLE pins (
  workflow_id TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
  node        TEXT NOT NULL,
  given       TEXT NOT NULL,
  PRIMARY KEY (workflow_id, node)
);

-- By name, so that a workflow run from a file remembers too.
CREATE TABLE states (
  workflow TEXT NOT NULL,
  key      TEXT NOT NULL,
  value    TEXT NOT NULL,
  PRIMARY KEY (workflow, key)
);

CREATE TABLE runs (
  number       INTEGER PRIMARY KEY AUTOINCREMENT,
  id           TEXT NOT NULL UNIQUE,
  workflow     TEXT NOT NULL,
  workflow_id  TEXT NOT NULL,
  status       TEXT NOT NULL,
  "trigger"    TEXT NOT NULL,
  resumed_from TEXT NOT NULL,
  continued_as TEXT NOT NULL,
  workspace    TEXT NOT NULL,
  started_at   DATETIME NOT NULL,
  ended_at     DATETIME,
  worked       INTEGER NOT NULL,
  failure      TEXT,
  culprit      TEXT NOT NULL,
  cancel_asked BOOLEAN NOT NULL,
  schedule_id  TEXT NOT NULL,
  key          TEXT NOT NULL,
  card         TEXT NOT NULL DEFAULT '',
  title        TEXT NOT NULL DEFAULT ''
);
CREATE INDEX runs_on_trial ON runs (number) WHERE "trigger" = 'trial';
CREATE INDEX runs_by_workflow ON runs (workflow_id);
CREATE INDEX runs_by_status ON runs (status);
CREATE INDEX runs_by_schedule ON runs (schedule_id) WHERE schedule_id != '';
CREATE UNIQUE INDEX runs_by_key ON runs (schedule_id, key) WHERE key != '';

-- A run's large parts, apart so that lists and status changes never touch them.
CREATE TABLE run_values (
  run   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  name  TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (run, name)
);

CREATE TABLE steps (
  run     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  graph   TEXT NOT NULL,
  node    TEXT NOT NULL,
  kind    TEXT NOT NULL,
  version INTEGER NOT NULL,
  status  TEXT NOT NULL,
  -- What the Board picks and sorts by, since a record may be in a file. at is in Unix milliseconds.
  role    TEXT NOT NULL DEFAULT '',
  reused  BOOLEAN NOT NULL DEFAULT FALSE,
  at      INTEGER NOT NULL DEFAULT 0,
  record  TEXT NOT NULL,
  output  TEXT NOT NULL,
  PRIMARY KEY (run, graph, node)
);

CREATE INDEX steps_by_version ON steps (run, version);

CREATE TABLE children (
  run      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  parent   TEXT NOT NULL,
  position INTEGER NOT NULL,
  status   TEXT NOT NULL,
  stamp    INTEGER NOT NULL,
  spec     TEXT NOT NULL,
  item     TEXT NOT NULL,
  PRIMARY KEY (run, parent, position)
);

CREATE TABLE entries (
  id    INTEGER PRIMARY KEY,
  run   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  path  TEXT NOT NULL,
  seat  TEXT NOT NULL,
  entry TEXT NOT NULL
);
CREATE INDEX entries_by_step ON entries (run, path);

-- Rows lie by their step, so that a commit changes one page here. tie only tells a step's calls apart.
CREATE TABLE calls (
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

-- A row lasts until the run has taken its answer, or no longer asks.
CREATE TABLE questions (
  id       TEXT PRIMARY KEY,
  run      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  path     TEXT NOT NULL,
  title    TEXT NOT NULL,
  asked_at DATETIME NOT NULL,
  answer   TEXT,
  question TEXT NOT NULL
);
CREATE INDEX questions_by_run ON questions (run);

-- A team's mail. A resumed run inherits a copy of it.
CREATE TABLE mail (
  run_id    TEXT NOT NULL,
  id        TEXT NOT NULL,
  team      TEXT NOT NULL,
  sender    TEXT NOT NULL,
  recipient TEXT NOT NULL,
  at        INTEGER NOT NULL,
  read      BOOLEAN NOT NULL,
  inherited BOOLEAN NOT NULL DEFAULT false,
  text      TEXT NOT NULL,
  UNIQUE (run_id, id)
);
CREATE INDEX mail_unread ON mail (id) WHERE NOT read;

-- The version of a workflow that its schedules and webhooks run.
CREATE TABLE publications (
  workflow_id TEXT PRIMARY KEY REFERENCES workflows ON DELETE CASCADE,
  digest      TEXT NOT NULL,
  consented   BOOLEAN NOT NULL,
  at          DATETIME NOT NULL,
  snapshot    TEXT NOT NULL
);

-- A schedule or a webhook. Every slot up to cursor has been dealt with; times are Unix seconds.
CREATE TABLE schedules (
  id          TEXT PRIMARY KEY,
  workflow_id TEXT NOT NULL REFERENCES workflows ON DELETE CASCADE,
  node        TEXT NOT NULL,
  webhook     BOOLEAN NOT NULL,
  enabled     BOOLEAN NOT NULL,
  cursor      INTEGER NOT NULL,
  next_at     INTEGER NOT NULL,
  secret_hash TEXT NOT NULL,
  terms       TEXT NOT NULL,
  UNIQUE (workflow_id, node, webhook)
);
CREATE INDEX schedules_by_next ON schedules (next_at) WHERE next_at > 0;
CREATE INDEX schedules_by_cursor ON schedules (cursor) WHERE next_at > 0;

-- What came of a slot, or of count slots in a row from at to until.
CREATE TABLE slots (
  id          INTEGER PRIMARY KEY,
  schedule_id TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
  at          INTEGER NOT NULL,
  until       INTEGER NOT NULL,
  count       INTEGER NOT NULL,
  outcome     TEXT NOT NULL,
  reason      TEXT NOT NULL,
  late        BOOLEAN NOT NULL,
  run_id      TEXT NOT NULL,
  UNIQUE (schedule_id, at)
);
CREATE INDEX slots_by_schedule ON slots (schedule_id);
CREATE INDEX slots_queued ON slots (schedule_id) WHERE outcome = 'queued';

-- The last change to each topic, by which every process follows the others. The newest row is never deleted, so versions only rise.
CREATE TABLE changes (
  version INTEGER PRIMARY KEY,
  topic   TEXT NOT NULL UNIQUE
);

-- A card that a person wrote. state is where they put it, which holds until a run numbered above since works on it.
CREATE TABLE cards (
  id           TEXT PRIMARY KEY,
  state        TEXT NOT NULL,
  since        INTEGER NOT NULL,
  at           INTEGER NOT NULL,
  attempts     INTEGER NOT NULL,
  role         TEXT NOT NULL,
  reviewer     TEXT NOT NULL,
  workspace    TEXT NOT NULL,
  title        TEXT NOT NULL,
  criteria     TEXT NOT NULL,
  instructions TEXT NOT NULL
);

CREATE INDEX runs_by_card ON runs (card) WHERE card != '';
CREATE INDEX runs_continued ON runs (number) WHERE continued_as != '';

-- A finished card stays finished when its run is cleared away.
CREATE TRIGGER cards_outlive_runs BEFORE DELETE ON runs WHEN OLD.card != '' BEGIN
  UPDATE cards SET state = iif(OLD.status = 'succeeded', 'done', 'stopped'), since = OLD.number WHERE id = OLD.card AND since < OLD.number;
END;

CREATE INDEX steps_on_board ON steps (status, at, run, role, reused) WHERE kind IN ('agent', 'team');
CREATE INDEX steps_of_teams ON steps (status, run) WHERE kind = 'team';

-- A conversation with the assistant. request counts what the person has asked of it: each has a budget of its own.
CREATE TABLE chats (
  id         TEXT PRIMARY KEY,
  title      TEXT NOT NULL,
  request    INTEGER NOT NULL,
  updated_at DATETIME NOT NULL
);

CREATE TABLE chat_lines (
  id    INTEGER PRIMARY KEY,
  chat  TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  entry TEXT NOT NULL,
  shown TEXT NOT NULL
);
CREATE INDEX chat_lines_by_chat ON chat_lines (chat);

CREATE TABLE chat_calls (
  chat        TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  request     INTEGER NOT NULL,
  model       TEXT NOT NULL,
  input       INTEGER NOT NULL,
  cache_read  INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  output      INTEGER NOT NULL,
  calls       INTEGER NOT NULL,
  cost_usd    REAL
);
CREATE INDEX chat_calls_by_chat ON chat_calls (chat);

-- A run that a conversation started, and the last stop that it has been told of.
-- Its team is in the runs marked so, and the latest of them holds the team's board.
CREATE TABLE chat_runs (
  run      TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  chat     TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
  request  INTEGER NOT NULL,
  reported TEXT NOT NULL,
  team     BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX chat_runs_by_chat ON chat_runs (chat);
CREATE INDEX chat_runs_open ON chat_runs (reported);

-- A continuation reports to the same conversation, whoever starts it.
CREATE TRIGGER chat_runs_follow AFTER INSERT ON runs WHEN NEW.resumed_from != '' BEGIN
  INSERT OR IGNORE INTO chat_runs SELECT NEW.id, chat, request, 'running', team FROM chat_runs WHERE run = NEW.resumed_from;
END;

CREATE TRIGGER chat_calls_enter_the_ledger AFTER INSERT ON chat_calls BEGIN
  INSERT INTO ledger VALUES (unixepoch() / 900 * 900, '', '', '', NEW.model,
    NEW.input, NEW.cache_read, NEW.cache_write, NEW.output, NEW.calls, ifnull(NEW.cost_usd, 0), NEW.cost_usd IS NULL)
  ON CONFLICT DO UPDATE SET input = input + excluded.input, cache_read = cache_read + excluded.cache_read,
    cache_write = cache_write + excluded.cache_write, output = output + excluded.output, calls = calls + excluded.calls,
    known_usd = known_usd + excluded.known_usd, unpriced = unpriced + excluded.unpriced;
END;

-- A run that has a branch of its own. Once it has ended, places says where its requirements and defects are on the Board.
CREATE TABLE branch_runs (
  run    INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  places TEXT
);
