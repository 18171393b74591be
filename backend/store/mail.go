package store

import (
	"cmp"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"troupe/backend/team"
)

// MailTopic covers the arrival of mail in any team.
const MailTopic = "mail"

type mail struct {
	RunID, Team, ID   string
	Sender, Recipient string
	At                int64
	Read              bool
	Text              string
}

func (mail) TableName() string { return "mail" }

// Post is the mail of one team in one run.
type Post struct {
	store     *Store
	run, team string
}

// Post opens the mail of the team at a path.
func (s *Store) Post(run *Run, path string) Post { return Post{s, run.ID, path} }

func (p Post) own(db *gorm.DB) *gorm.DB { return db.Where("run_id = ? AND team = ?", p.run, p.team) }

// Send returns once the mail is on disk.
func (p Post) Send(sent team.Mail) error {
	return p.store.write(func(tx *gorm.DB) error {
		return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&mail{p.run, p.team, cmp.Or(sent.ID, newID()), sent.From, sent.To, time.Now().UnixMilli(), false, sent.Text}).Error
	}, RunTopic(p.run), MailTopic)
}

// MarkRead also marks the copies that other runs have of this mail.
func (p Post) MarkRead(ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	return p.store.write(func(tx *gorm.DB) error {
		return tx.Model(&mail{}).Where("NOT read AND id IN ?", ids).Update("read", true).Error
	}, RunTopic(p.run))
}

// Unread lists the mail that no conversation holds yet, oldest first.
func (p Post) Unread() ([]team.Mail, error) { return p.list(p.store.reader.Where("NOT read")) }

// All lists all the mail but orders, oldest first.
func (p Post) All() ([]team.Mail, error) {
	return p.list(p.store.reader.Where("recipient != ?", team.Itself))
}

func (p Post) list(query *gorm.DB) ([]team.Mail, error) {
	var rows []mail
	err := p.own(query).Order("inherited DESC, rowid").Find(&rows).Error
	all := make([]team.Mail, len(rows))
	for i, row := range rows {
		all[i] = team.Mail{ID: row.ID, From: row.Sender, To: row.Recipient, Text: row.Text, At: time.UnixMilli(row.At).UTC(), Read: row.Read}
	}
	return all, err
}

// Clear drops one recipient's unread mail or, given no name, everyone's.
func (p Post) Clear(recipient string) error {
	return p.store.write(func(tx *gorm.DB) error {
		return p.own(tx).Delete(&mail{}, "NOT read AND recipient != ? AND ? IN ('', recipient)", team.Itself, recipient).Error
	}, RunTopic(p.run))
}

// inherit gives the team the mail that it had in an earlier run, read or not, but for the orders that it has carried out.
func (p Post) inherit(earlierRun string) error {
	if had, err := (Post{p.store, earlierRun, p.team}).list(p.store.reader.Limit(1)); len(had) == 0 {
		return err
	}
	return p.store.write(func(tx *gorm.DB) error {
		return tx.Exec(`INSERT OR REPLACE INTO mail (run_id, team, id, sender, recipient, at, read, inherited, text)
			SELECT ?, team, id, sender, recipient, at, read, true, text FROM mail
			WHERE run_id = ? AND team = ? AND NOT (read AND recipient = ?) ORDER BY inherited DESC, rowid`, p.run, earlierRun, p.team, team.Itself).Error
	}, MailTopic)
}

// carryMail hands a run the user's unread mail, and orders, from the one that it continues, whose team may never have started.
func carryMail(tx *gorm.DB, run *Run) error {
	if run.ResumedFrom == "" {
		return nil
	}
	return tx.Exec(`INSERT INTO mail (run_id, team, id, sender, recipient, at, read, text)
		SELECT ?, team, id, sender, recipient, at, read, text FROM mail WHERE run_id = ? AND sender = ? AND NOT read ORDER BY inherited DESC, rowid`, run.ID, run.ResumedFrom, team.User).Error
}
