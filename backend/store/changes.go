package store

import "gorm.io/gorm"

// The topics that changes are announced under, beside each Shelf's name and each RunTopic.
const (
	WorkflowsTopic = "workflows"
	StateTopic     = "state"
	RunsTopic      = "runs"
	InboxTopic     = "inbox"
	SchedulesTopic = "schedules"
)

// RunTopic covers everything in one run.
func RunTopic(id string) string { return "run:" + id }

type change struct {
	Version int
	Topic   string
}

func announce(tx *gorm.DB, topics ...string) error {
	for _, topic := range topics {
		if err := tx.Exec(intoChanges, topic).Error; err != nil {
			return err
		}
	}
	return nil
}

// Version is the number of the last change that any process made to these topics or, given none, to any.
func (s *Store) Version(topics ...string) (version int, err error) {
	query := s.reader.Model(&change{})
	if len(topics) > 0 {
		query = query.Where("topic IN ?", topics)
	}
	err = query.Select("coalesce(max(version), 0)").Row().Scan(&version)
	return version, err
}

// ChangedSince lists the topics changed after a version, and the version to ask from next.
func (s *Store) ChangedSince(version int) (topics []string, next int, err error) {
	var changes []change
	err = s.reader.Where("version > ?", version).Find(&changes).Error
	for _, each := range changes {
		topics, version = append(topics, each.Topic), max(version, each.Version)
	}
	return topics, version, err
}

// Committed tells one watcher, without its having to poll, that this process has written.
func (s *Store) Committed() <-chan struct{} { return s.committed }

// Announce tells every process of a change that was made outside the database.
func (s *Store) Announce(topics ...string) error {
	return s.write(func(*gorm.DB) error { return nil }, topics...)
}
