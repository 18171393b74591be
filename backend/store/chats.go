package store

import (
	"errors"
	"os"
	"time"

	"gorm.io/gorm"

	"troupe/backend/agent"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// ChatsTopic covers every conversation with the assistant.
const ChatsTopic = "chats"

// Chat is a conversation with the assistant.
type Chat struct {
	ID    string
	Title string
	// Request counts what the person has asked of it.
	Request   int
	UpdatedAt time.Time `gorm:"autoUpdateTime:false"`
}

// ChatLine is one row of a conversation. Shown is what people see of it beside what the model does.
type ChatLine struct {
	ID    int `gorm:"->"`
	Chat  string
	Entry agent.Entry    `gorm:"serializer:json"`
	Shown workflow.Value `gorm:"serializer:json"`
}

// ChatRun is a run that a conversation started, with its status now.
type ChatRun struct {
	Run, Chat string
	Status    workflow.Status
	// Mark tells one stop from the next: the status, and the questions that wait.
	Mark string
}

// ChatMail is mail that waits for a conversation, as the captain of the team in that run.
type ChatMail struct {
	Chat, Run string
	team.Mail `gorm:"embedded"`
}

// ChatChange is what one commit adds to a conversation.
type ChatChange struct {
	Lines []ChatLine
	Calls []agent.Call
	// Reported are the runs that these lines tell of.
	Reported []ChatRun
	// Read is the mail that they hold.
	Read []ChatMail
}

type chatCall struct {
	Chat    string
	Request int
	Model   string
	Usage   workflow.Usage `gorm:"embedded"`
	CostUSD *float64
}

// CreateChat adds an empty conversation.
func (s *Store) CreateChat(title string) (*Chat, error) {
	chat := &Chat{ID: newID(), Title: title, UpdatedAt: time.Now().UTC()}
	return chat, s.write(func(tx *gorm.DB) error { return tx.Create(chat).Error }, ChatsTopic)
}

// Chats lists the conversations, last changed first.
func (s *Store) Chats() (all []Chat, err error) {
	err = s.reader.Order("updated_at DESC").Find(&all).Error
	return all, err
}

// Chat finds a conversation.
func (s *Store) Chat(id string) (*Chat, error) {
	var chat Chat
	return &chat, s.reader.Take(&chat, "id = ?", id).Error
}

// OwnChat takes the right to add to a conversation, without waiting.
func (s *Store) OwnChat(id string) (*Ownership, error) { return s.Own(chatLock(id)) }

func chatLock(id string) *Run { return &Run{ID: "chat-" + id} }

// DeleteChat removes a conversation that the caller owns. Its runs stay.
func (s *Store) DeleteChat(id string) error {
	err := s.write(func(tx *gorm.DB) error { return tx.Delete(&Chat{ID: id}).Error }, ChatsTopic)
	if err == nil {
		_ = os.Remove(s.lockOf(chatLock(id)).Path())
	}
	return err
}

// ChatLines lists a conversation's rows after one.
func (s *Store) ChatLines(id string, after int) (lines []ChatLine, err error) {
	err = s.reader.Order("id").Find(&lines, "chat = ? AND id > ?", id, after).Error
	return lines, err
}

// AddToChat commits a change, with the conversation's Request. An empty one only tells watchers to look again.
func (s *Store) AddToChat(chat *Chat, change ChatChange) error {
	return s.write(func(tx *gorm.DB) error {
		err := tx.Model(chat).Updates(Chat{Request: chat.Request, UpdatedAt: time.Now().UTC()}).Error
		for _, line := range change.Lines {
			if line.Chat = chat.ID; line.Shown == nil {
				line.Shown = workflow.Value("{}")
			}
			err = errors.Join(err, tx.Create(&line).Error)
		}
		for _, call := range change.Calls {
			err = errors.Join(err, tx.Create(&chatCall{chat.ID, chat.Request, call.Model, call.Usage, call.CostUSD}).Error)
		}
		for _, run := range change.Reported {
			err = errors.Join(err, tx.Exec("UPDATE chat_runs SET reported = ? WHERE run = ?", run.Mark, run.Run).Error)
		}
		for _, read := range change.Read {
			err = errors.Join(err, s.within(tx).Post(&Run{ID: read.Run}, "").MarkRead(read.ID))
		}
		return err
	}, ChatsTopic)
}

// AddChatRun notes that a conversation starts a run. Call it in the transaction that creates the run.
func (s *Store) AddChatRun(chat *Chat, run string, ofTeam bool) error {
	return s.write(func(tx *gorm.DB) error {
		return tx.Exec("INSERT OR REPLACE INTO chat_runs VALUES (?, ?, ?, ?, ?)", run, chat.ID, chat.Request, workflow.Running, ofTeam).Error
	})
}

// ChatRuns lists the runs that a conversation started for one request or, given 0, for any.
func (s *Store) ChatRuns(id string, request int) (runs []Run, err error) {
	err = s.reader.Order("number").Find(&runs, "id IN (SELECT run FROM chat_runs WHERE chat = ? AND ? IN (0, request))", id, request).Error
	return runs, err
}

// ChatNews lists the runs that have come to a stop which their conversation has not been told of.
// That leaves out a team that has been woken since, or that went to rest with nothing to say.
func (s *Store) ChatNews() (news []ChatRun, err error) {
	err = s.reader.Raw(`SELECT run, chat, status,
			concat(status, (SELECT group_concat(q.id) FROM questions q WHERE q.run = number AND answer IS NULL AND status = 'waiting')) mark
		FROM chat_runs JOIN runs ON runs.id = run
		WHERE (reported IN ('running', 'interrupted') OR reported GLOB 'waiting*') AND status != 'running' AND mark != reported
			AND NOT (team AND (status = 'interrupted' AND continued_as != '' OR
				EXISTS (SELECT 1 FROM run_values v WHERE v.run = number AND name = 'output' AND value = '""')))
		ORDER BY number`).Scan(&news).Error
	return news, err
}

// ChatTeam names the latest run of a conversation's team, if it has one.
func (s *Store) ChatTeam(id string) (run string, err error) {
	err = s.reader.Raw("SELECT run FROM chat_runs JOIN runs ON runs.id = run WHERE chat = ? AND team ORDER BY number DESC LIMIT 1", id).Scan(&run).Error
	return run, err
}

// ChatMail lists the unread mail of all conversations, oldest first.
func (s *Store) ChatMail() (unread []ChatMail, err error) {
	err = s.reader.Raw(`SELECT chat, run, mail.id, sender "from", recipient "to", text
		FROM mail INDEXED BY mail_unread JOIN chat_runs ON run = run_id JOIN runs ON runs.id = run_id
		WHERE NOT read AND recipient = ? AND chat_runs.team AND continued_as = '' ORDER BY inherited DESC, mail.rowid`, team.Captain).Scan(&unread).Error
	return unread, err
}

// ChatTotal adds up a conversation's own model calls, for one request or, given 0, for all.
func (s *Store) ChatTotal(id string, request int) (Total, error) {
	all, err := sumCalls(s.reader.Table("chat_calls").Where("chat = ? AND ? IN (0, request)", id, request), "chat")
	if len(all) == 0 {
		return Total{}, err
	}
	return all[0], err
}

// MarkByModel notes that a model has changed what these workflows do.
func (s *Store) MarkByModel(names ...string) error {
	return s.write(func(tx *gorm.DB) error {
		return tx.Model(&Workflow{}).Where("name IN ?", names).Update("by_model", true).Error
	}, WorkflowsTopic)
}

// IsOfChatTeam reports whether a run holds work of a conversation's team.
func (s *Store) IsOfChatTeam(run *Run) (holds bool) {
	_ = s.reader.Raw("SELECT team FROM chat_runs WHERE run = ?", run.ID).Row().Scan(&holds) // Most runs have no row.
	return holds
}
