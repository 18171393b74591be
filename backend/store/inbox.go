package store

import (
	"time"

	"gorm.io/gorm"

	"troupe/backend/engine"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

type question struct {
	ID       string
	Run      int
	Path     string
	Title    string
	AskedAt  time.Time
	Answer   *workflow.Answer `gorm:"serializer:json"`
	Question string
}

// Question is something that waits for a person.
type Question struct {
	engine.Asked
	AskedAt  time.Time
	Run      string
	Workflow string
	Trial    bool
}

// Questions lists the unanswered ones, oldest first. With an id, it gives that one alone.
func (s *Store) Questions(id string) ([]Question, error) {
	var rows []struct {
		ID, Path, Title, Question, RunID, Workflow, Trigger string
		AskedAt                                             time.Time
	}
	err := s.reader.Raw(`SELECT q.id, path, q.title, question, asked_at, r.id run_id, workflow, "trigger"
		FROM questions q JOIN runs r ON r.number = q.run WHERE answer IS NULL AND (q.id = ? OR ? = '') ORDER BY q.rowid`, id, id).Scan(&rows).Error
	if err != nil {
		return nil, err
	}
	questions := make([]Question, len(rows))
	for i, row := range rows {
		questions[i] = Question{engine.Asked{ID: row.ID, Path: row.Path, Title: row.Title}, row.AskedAt, row.RunID, row.Workflow, row.Trigger == TrialTrigger}
		if err := s.unpackInto(row.RunID, row.Question, &questions[i].Question); err != nil {
			return nil, err
		}
	}
	return questions, nil
}

// Answer records the one answer that a question gets, or fails with ErrNotFound. Its run then counts as
// running, so that it shows as interrupted, not as waiting for nothing, if no process lives to act on it.
func (s *Store) Answer(run *Run, id string, answer workflow.Answer) error {
	return s.write(func(tx *gorm.DB) error {
		answered := tx.Model(&question{ID: id}).Where("answer IS NULL").Updates(question{Answer: &answer})
		if answered.Error == nil && answered.RowsAffected == 0 {
			return ErrNotFound
		}
		if answered.Error != nil {
			return answered.Error
		}
		return s.within(tx).Reopen(run)
	}, InboxTopic)
}

// Signals is what others have asked of a run, and it has yet to act on.
type Signals struct {
	Cancel  bool
	Replies []engine.Reply
	// Mail holds the path of the team for each unread mail from the user, by its id.
	Mail map[string]string
}

// Signals reads a run's unread cancel and answers.
func (s *Store) Signals(run *Run) (signals Signals, err error) {
	if err := s.reader.Raw("SELECT cancel_asked FROM runs WHERE number = ?", run.Number).Row().Scan(&signals.Cancel); err != nil {
		return signals, err
	}
	var unread []mail
	if err := s.reader.Select("id", "team").Find(&unread, "run_id = ? AND NOT read AND sender = ?", run.ID, team.User).Error; err != nil {
		return signals, err
	}
	signals.Mail = map[string]string{}
	for _, each := range unread {
		signals.Mail[each.ID] = each.Team
	}
	var rows []question
	err = s.reader.Select("id", "answer").Find(&rows, "run = ? AND answer IS NOT NULL", run.Number).Error
	for _, row := range rows {
		signals.Replies = append(signals.Replies, engine.Reply{ID: row.ID, Answer: *row.Answer})
	}
	return signals, err
}
