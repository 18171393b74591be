package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"troupe/backend/agent"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

const (
	maxMessageBytes = 200 << 10
	titleRunes      = 60
)

// Assistant holds the conversations in which a model builds and runs workflows for a person.
type Assistant struct {
	*core
	services  *Services
	listening sync.Once
	// turning guards turns, which has the conversations that this process is answering in.
	turning sync.Mutex
	turns   map[string]*chatTurn
	// guest is the MCP client that this process serves, if it is troupe mcp.
	guest guest
}

// ChatSummary is a conversation as lists show it.
type ChatSummary struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	UpdatedAt time.Time `json:"updatedAt" ts_type:"string"`
}

// Chat is a conversation from some row on.
type Chat struct {
	Lines []ChatLine `json:"lines"`
	// Working is set while the model answers, and Streams holds what it has written so far.
	Working bool     `json:"working"`
	Streams []Stream `json:"streams"`
	// Usage and CostUSD are the conversation's own, without its runs'.
	Usage   workflow.Usage `json:"usage"`
	CostUSD *float64       `json:"costUsd"`
	// Team is the latest run of the team that it captains, if any.
	Team string `json:"team,omitempty"`
}

// ChatLine is one stored row of a conversation, with what people are shown of it.
type ChatLine struct {
	Line
	ChatShown
}

// ChatShown is what people see of a row in place of, or beside, what the model does.
type ChatShown struct {
	// Said is the person's own part of a prompt, and Letters and Reports the rest.
	Said    string       `json:"said,omitempty"`
	Reports []ChatReport `json:"reports,omitempty"`
	Letters []team.Mail  `json:"letters,omitempty"`
	Link    *Link        `json:"link,omitempty"`
	// Approval is what a question asks.
	Approval *Approval `json:"approval,omitempty"`
}

// ChatReport is a run's status when its conversation was told of it.
type ChatReport struct {
	Run    string          `json:"run"`
	Status workflow.Status `json:"status"`
}

// ChatMessage is what a person writes. Without Chat it starts a conversation.
type ChatMessage struct {
	Chat string `json:"chat,omitempty"`
	Text string `json:"text"`
	// Workflow and Run are what they have open.
	Workflow string `json:"workflow,omitempty"`
	Run      string `json:"run,omitempty"`
}

// List gives the conversations, last changed first.
func (a *Assistant) List() ([]ChatSummary, error) {
	chats, err := a.db.Chats()
	return listOf(chats, func(chat store.Chat) ChatSummary { return ChatSummary{chat.ID, chat.Title, chat.UpdatedAt} }), err
}

func (a *Assistant) findChat(id string) (*store.Chat, error) {
	chat, err := a.db.Chat(id)
	if err != nil {
		return nil, notFound(err, "This conversation has been deleted.")
	}
	return chat, nil
}

// Get gives a conversation's rows after one, and what is being written now.
func (a *Assistant) Get(id string, after int) (Chat, error) {
	if _, err := a.findChat(id); err != nil {
		return Chat{}, err
	}
	a.listen()
	chat := Chat{Lines: []ChatLine{}, Streams: []Stream{}}
	turn := a.turnOf(id)
	if turn != nil {
		chat.Working, chat.Streams = true, turn.live.of("")
	}
	lines, linesErr := a.db.ChatLines(id, after)
	for _, line := range lines {
		if line.Entry.Message.Native = nil; !line.Entry.Restated {
			chat.Lines = append(chat.Lines, ChatLine{Line{Entry: line.Entry, ID: line.ID}, shownOf(line)})
		}
	}
	total, totalErr := a.db.ChatTotal(id, 0)
	crew, err := a.db.ChatTeam(id)
	chat.Usage, chat.CostUSD, chat.Team = total.Usage, total.CostUSD(), crew
	return chat, errors.Join(linesErr, totalErr, err)
}

func shownOf(line store.ChatLine) (shown ChatShown) {
	_ = json.Unmarshal(line.Shown, &shown) // It was stored from this type.
	return shown
}

// Send adds a person's message, sets the model answering, and gives the conversation's id.
// Whatever was left unfinished or unanswered before it is given up.
func (a *Assistant) Send(message ChatMessage) (string, error) {
	if message.Text = strings.TrimSpace(message.Text); message.Text == "" {
		return "", badField("text", "Write a message first.")
	} else if len(message.Text) > maxMessageBytes {
		return "", badField("text", "A message holds at most %d KB.", maxMessageBytes>>10)
	}
	if message.Chat == "" {
		if _, err := a.defaultModel(); err != nil {
			return "", err
		}
		chat, err := a.db.CreateChat(fmt.Sprintf("%.*s", titleRunes, strings.Join(strings.Fields(message.Text), " ")))
		if err != nil {
			return "", err
		}
		message.Chat = chat.ID
	}
	return message.Chat, a.begin(message.Chat, func(turn *chatTurn) (bool, error) {
		turn.chat.Request++
		turn.Append(agent.StandingOf(turn.entries).Closing()...)
		return true, turn.prompt(message.Text, a.surroundings(message))
	})
}

// surroundings says what "this workflow" and "tomorrow" mean.
func (a *Assistant) surroundings(message ChatMessage) string {
	text := "Now: " + a.now().Format("Monday 2006-01-02 15:04 -07:00") + "."
	if stored, err := a.db.Workflow(message.Workflow); err == nil {
		text += fmt.Sprintf(" Open on the canvas: %q (id %s, %d nodes).", stored.Name, stored.ID, stored.Outline.Nodes)
	}
	if run, err := a.db.Run(message.Run); err == nil {
		text += " Open: the run " + run.ID + "."
	}
	return text
}

// Answer is a person's yes or no to the Approval with that key.
func (a *Assistant) Answer(id, key string, yes bool) error {
	return a.begin(id, func(turn *chatTurn) (bool, error) {
		if turn.asking == nil || turn.asking.Key != key {
			return false, refuse(Conflict, "That has been answered already.")
		}
		turn.answer = &workflow.Answer{Action: workflow.Reject}
		if yes {
			turn.answer = &workflow.Answer{Action: workflow.Approve, Note: key}
		}
		return true, nil
	})
}

// Retry goes on with an answer that was stopped, cut off or failed, on a new budget.
func (a *Assistant) Retry(id string) error {
	return a.begin(id, func(turn *chatTurn) (bool, error) {
		turn.chat.Request++
		return agent.StandingOf(turn.entries).Open, nil
	})
}

// Stop ends the answer in progress. The runs that the conversation started go on.
func (a *Assistant) Stop(id string) {
	if turn := a.turnOf(id); turn != nil {
		turn.stop(context.Canceled)
		<-turn.done
	}
}

// Delete removes a conversation, and ends its team. Its runs' records stay.
func (a *Assistant) Delete(id string) error {
	a.Stop(id)
	owned, err := a.ownChat(id)
	if err != nil {
		return err
	}
	defer owned.Release(false)
	crew, err := a.db.ChatTeam(id)
	if crew != "" {
		err = a.services.Runs.Cancel(crew)
	}
	if err != nil {
		return err
	}
	return a.db.DeleteChat(id)
}
