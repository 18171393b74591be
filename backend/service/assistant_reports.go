package service

import (
	"errors"
	"slices"

	"troupe/backend/agent"
	"troupe/backend/llm"
	"troupe/backend/plaintext"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// listen has runs and teams report back from now on, whichever process they end in. Nothing calls a model meanwhile.
func (a *Assistant) listen() {
	a.listening.Do(func() {
		moved := make(chan struct{}, 1)
		moved <- struct{}{}
		a.services.Subscribe(func(batch Batch) {
			if slices.Contains(batch.Topics, store.RunsTopic) || slices.Contains(batch.Topics, store.MailTopic) {
				select {
				case moved <- struct{}{}:
				default:
				}
			}
		})
		a.inBackground(func() {
			for {
				select {
				case <-a.life.Done():
					return
				case <-moved:
					a.deliver()
				}
			}
		})
	})
}

// deliver wakes each conversation that has news and nothing unfinished. The others get theirs with their next prompt.
func (a *Assistant) deliver() {
	// What fails here is tried again when the next run moves, or the person writes.
	news, _ := a.db.ChatNews()
	mail, _ := a.db.ChatMail()
	chats := append(listOf(news, func(run store.ChatRun) string { return run.Chat }), listOf(mail, func(each store.ChatMail) string { return each.Chat })...)
	slices.Sort(chats)
	for _, chat := range slices.Compact(chats) {
		if a.turnOf(chat) == nil && a.life.Err() == nil {
			_ = a.begin(chat, func(turn *chatTurn) (bool, error) {
				if turn.reviveTeam(); agent.StandingOf(turn.entries).Open {
					return false, nil
				}
				err := turn.prompt("", "")
				return len(turn.unsaved.Reported)+len(turn.unsaved.Read) > 0, err
			})
		}
	}
}

// reviveTeam sets a team that was cut off going again, on what its request has left.
// If that takes a person's yes, or fails, the conversation is told of the interruption instead.
func (t *chatTurn) reviveTeam() {
	news, _ := t.db.ChatNews()
	crew, _ := t.db.ChatTeam(t.chat.ID)
	if slices.ContainsFunc(news, func(run store.ChatRun) bool { return run.Run == crew && run.Status == workflow.Interrupted }) {
		_, _ = (&caller{Services: t.services, ctx: t.life, chat: t.chat}).assign(assignment{})
	}
}

// prompt adds what the person said, if anything, and the mail and reports that are due. Each is stored with its mark, so it is given once.
func (t *chatTurn) prompt(said, surroundings string) error {
	news, newsErr := t.db.ChatNews()
	mail, mailErr := t.db.ChatMail()
	if err := errors.Join(newsErr, mailErr); err != nil {
		return err
	}
	t.shown = ChatShown{Said: said}
	notes := []string{surroundings}
	for _, each := range mail {
		if each.Chat == t.chat.ID {
			notes, t.unsaved.Read, t.shown.Letters = append(notes, each.Envelope()), append(t.unsaved.Read, each), append(t.shown.Letters, each.Mail)
		}
	}
	for _, run := range news {
		if run.Chat == t.chat.ID {
			report, err := t.services.describeRun(run.Run)
			if err != nil {
				return err
			}
			notes = append(notes, report)
			t.unsaved.Reported, t.shown.Reports = append(t.unsaved.Reported, run), append(t.shown.Reports, ChatReport{run.Run, run.Status})
		}
	}
	// A run's words must not pass for the person's.
	text := plaintext.Paragraphs(plaintext.Tagged("troupe", plaintext.Paragraphs(notes...)), said)
	t.Append(agent.Entry{Kind: agent.MessageEntry, Message: llm.Message{Author: llm.User, Text: text}, Prompt: true})
	return nil
}
