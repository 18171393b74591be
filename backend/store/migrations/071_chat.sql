-- A conversation's team is in the runs marked so, and the latest of them holds its board.
ALTER TABLE chats DROP COLUMN team;
ALTER TABLE chat_runs ADD COLUMN team BOOLEAN NOT NULL DEFAULT FALSE;

DROP TRIGGER chat_runs_follow;
-- A continuation reports to the same conversation, whoever starts it.
CREATE TRIGGER chat_runs_follow AFTER INSERT ON runs WHEN NEW.resumed_from != '' BEGIN
  INSERT OR IGNORE INTO chat_runs SELECT NEW.id, chat, request, 'running', team FROM chat_runs WHERE run = NEW.resumed_from;
END;

CREATE INDEX mail_unread ON mail (id) WHERE NOT read;
