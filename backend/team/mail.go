package team

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"troupe/backend/agent"
	"troupe/backend/llm"
	"troupe/backend/plaintext"
	"troupe/backend/tools"
)

const (
	longestMail = 16 << 10
	mostUnread  = 100
)

// Mail is one message within a team.
type Mail struct {
	ID   string    `json:"id"`
	From string    `json:"from"`
	To   string    `json:"to"`
	Text string    `json:"text"`
	At   time.Time `json:"at" ts_type:"string"`
	Read bool      `json:"read"`
}

// Envelope is the mail as a model reads it.
func (m Mail) Envelope() string {
	if m.From == Itself {
		return m.Text
	}
	return plaintext.Tagged(fmt.Sprintf("mail from=%q", m.From), m.Text)
}

// Post keeps one team's mail. A mail is read from the moment that a stored conversation holds it.
type Post interface {
	// Send gives a mail an id if it has none, and does nothing for an id that it has had.
	Send(mail Mail) error
	// Unread lists the unread mail, oldest first.
	Unread() ([]Mail, error)
	// MarkRead is for mail that no conversation of the run is given.
	MarkRead(ids ...string) error
}

// Send checks a mail against the team as it is, and posts it.
func (b *Board) Send(post Post, mail Mail) error {
	unread, err := post.Unread()
	switch {
	case err != nil || slices.ContainsFunc(unread, func(sent Mail) bool { return sent.ID == mail.ID }):
		return err
	case len(unread) >= mostUnread:
		return fmt.Errorf("the team has %d unread messages, which is its limit", mostUnread)
	}
	if err := b.checkMail(mail); err != nil {
		return err
	}
	return post.Send(mail)
}

func (b *Board) checkMail(mail Mail) error {
	switch {
	case mail.To == "" || mail.To == mail.From:
		return errors.New("mail needs someone else to go to")
	case strings.TrimSpace(mail.Text) == "" || len(mail.Text) > longestMail:
		return fmt.Errorf("mail needs a text, of at most %d KB", longestMail>>10)
	case len(b.Tasks) >= MaxTasks && b.Member(mail.To) != nil && b.WorkOf(mail.To) == nil:
		return errFull // Waking a member takes one.
	}
	return b.checkAssignee(mail.To)
}

// Mailbox gives an agent its unread mail, as rows for its conversation.
func Mailbox(post Post, name string) func() ([]agent.Entry, error) {
	return func() (entries []agent.Entry, err error) {
		unread, err := post.Unread()
		for _, mail := range unread {
			if mail.To == name {
				entries = append(entries, agent.Entry{Kind: agent.MessageEntry, Mail: mail.ID, Message: llm.Message{Author: llm.User, Text: mail.Envelope()}})
			}
		}
		return entries, err
	}
}

// SendTool lets an agent write to the others. board gives the team as it is at the time.
func SendTool(post Post, from string, board func() (*Board, error)) tools.Tool {
	type arguments struct{ To, Text string }
	return define("send_message", func(ctx context.Context, key string, args arguments) (string, error) {
		now, err := board()
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			err = now.Send(post, Mail{ID: key, From: from, To: args.To, Text: args.Text})
		}
		return "Sent.", err
	})
}
