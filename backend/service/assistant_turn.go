package service

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"time"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/llm"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

//go:embed prompts/assistant.md
var assistantPrompt string

const (
	chatRetries  = 2
	chatMaxTurns = 40
)

// chatTurn is the work on one prompt, and the agent's journal while it lasts.
type chatTurn struct {
	*Assistant
	chat    *store.Chat
	entries []agent.Entry
	// asking is the Approval that the conversation waits for, and answer the person's reply to it.
	asking *Approval
	answer *workflow.Answer
	// unsaved waits for Sync. shown goes with the next row, which only a call that runs alone sets.
	unsaved store.ChatChange
	shown   ChatShown
	live    *live
	stop    context.CancelCauseFunc
	done    chan struct{}
}

func (a *Assistant) turnOf(id string) *chatTurn {
	a.turning.Lock()
	defer a.turning.Unlock()
	return a.turns[id]
}

// ownChat waits a little, since a conversation's lock is also held to see whether it has news.
func (a *Assistant) ownChat(id string) (*store.Ownership, error) {
	if _, err := a.findChat(id); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(time.Second); ; {
		owned, err := a.db.OwnChat(id)
		if !errors.Is(err, store.ErrOwned) {
			return owned, err
		}
		if time.Now().After(deadline) || !a.pause(lockPeriod) {
			return nil, refuse(Conflict, "The assistant is still answering in this conversation. Wait, or stop it first.")
		}
	}
}

// begin takes a conversation, lets open add to it and, if that says so, has the model answer in the background.
func (a *Assistant) begin(id string, open func(*chatTurn) (bool, error)) error {
	a.listen()
	owned, err := a.ownChat(id)
	if err != nil {
		return err
	}
	turn := &chatTurn{Assistant: a, live: newLive(), done: make(chan struct{})}
	model, wanted, err := turn.open(id, open)
	if err != nil || !wanted {
		owned.Release(false)
		return err
	}
	ctx, stop := context.WithCancelCause(a.life)
	turn.stop = stop
	a.turning.Lock()
	a.turns[id] = turn
	a.turning.Unlock()
	leave := func() {
		stop(nil)
		a.turning.Lock()
		delete(a.turns, id)
		a.turning.Unlock()
		owned.Release(false)
		close(turn.done)
	}
	if !a.inBackground(func() {
		turn.work(ctx, model)
		leave()
		a.deliver()
	}) {
		leave()
	}
	return nil
}

func (t *chatTurn) open(id string, open func(*chatTurn) (bool, error)) (model agent.Model, wanted bool, err error) {
	if t.chat, err = t.findChat(id); err != nil {
		return model, false, err
	}
	lines, linesErr := t.db.ChatLines(id, 0)
	preferences, preferencesErr := t.preferences()
	if err := errors.Join(linesErr, preferencesErr); err != nil {
		return model, false, err
	}
	t.entries = listOf(lines, func(line store.ChatLine) agent.Entry { return line.Entry })
	if len(lines) > 0 {
		t.asking = shownOf(lines[len(lines)-1]).Approval
	} else {
		t.Append(agent.Entry{Kind: agent.SystemEntry, Message: llm.Message{Text: assistantPrompt}, Model: preferences.DefaultModel})
	}
	if wanted, err = open(t); err != nil || !wanted {
		return model, false, err
	}
	if model, err = t.defaultModel(); err != nil {
		return model, false, err
	}
	return model, true, t.Sync()
}

func (c *core) defaultModel() (agent.Model, error) {
	preferences, err := c.preferences()
	if err != nil {
		return agent.Model{}, err
	}
	name := preferences.DefaultModel
	equipped, problems, err := c.equip(&workflow.Snapshot{DefaultModel: name}, []nodes.Need{{Kind: nodes.NeedsModel}})
	if len(problems) > 0 {
		return agent.Model{}, refuseProblems("The assistant needs the default model.", problems)
	} else if err != nil {
		return agent.Model{}, err
	}
	provider, id, _ := strings.Cut(name, "/")
	return agent.Model{Name: name, ID: id, Client: equipped.Clients[provider]}, nil
}

// work ends with an answer, a question for the person, or a row that says why there is neither.
func (t *chatTurn) work(ctx context.Context, model agent.Model) {
	err := t.ask(ctx, model)
	if _, asks := errors.AsType[*workflow.Question](err); err == nil || asks {
		return
	}
	why := err.Error()
	switch {
	case errors.Is(err, context.Canceled):
		why = "Stopped."
	case errors.Is(err, context.DeadlineExceeded) || workflow.FailureOf(err).Kind == workflow.BudgetFailure:
		why = "This request, with its runs, has used up the budget in Settings. Continue gives it another."
	case t.entries[len(t.entries)-1].Kind == agent.StopEntry && t.entries[len(t.entries)-1].Message.Text == why:
		return
	}
	t.shown = ChatShown{}
	t.Append(agent.Entry{Kind: agent.StopEntry, Message: llm.Message{Text: why}})
	_ = t.Sync() // Without this row, the answer still shows as unfinished.
}

func (t *chatTurn) ask(ctx context.Context, model agent.Model) error {
	preferences, preferencesErr := t.preferences()
	_, spent, err := t.spentOn(t.chat)
	if err := errors.Join(preferencesErr, err); err != nil {
		return err
	}
	if able := model.Client.Describe(ctx, model.ID).Tools; able != nil && !*able {
		return errors.New(model.Name + " cannot call tools. Choose another default model in Settings.")
	}
	ctx, cancel := context.WithTimeout(ctx, preferences.Budget.Time.Span())
	defer cancel()
	speaker := &agent.Agent{
		Role: "assistant", Model: model, Tools: listOf(toolbox(), t.offer), MaxTurns: chatMaxTurns, MaxRetries: chatRetries,
		Caller: "chat " + t.chat.ID, Journal: t, Answer: t.answer, Budget: engine.NewBudget(preferences.Budget, spent),
		Live: func(news agent.Live) { t.live.add("", "", news) },
	}
	_, err = speaker.Ask(ctx, agent.StandingOf(t.entries).Prompts-1, "")
	return err
}

// offer turns a tool's Approval into a question, which ends the turn until the person answers.
func (t *chatTurn) offer(tool Tool) tools.Tool {
	return tools.Tool{Tool: tool.Tool, ReadOnly: tool.ReadOnly, Run: func(ctx context.Context, call tools.Call) (tools.Result, error) {
		c := &caller{Services: t.services, ctx: ctx, chat: t.chat}
		if call.Answer != nil && call.Answer.Action != workflow.Approve {
			return tools.Result{}, errors.New("The user said no. Do not look for another way to do it.")
		} else if call.Answer != nil {
			c.approved = call.Answer.Note
		}
		text, err := c.call(tool, call.Arguments)
		if approval, asks := errors.AsType[*Approval](err); asks {
			t.shown.Approval = approval
			return tools.Result{}, &workflow.Question{Message: approval.Error()}
		}
		if err == nil && !tool.ReadOnly {
			t.shown.Link = &c.link
		}
		return tools.Result{Text: text}, err
	}}
}

func (t *chatTurn) Entries() ([]agent.Entry, error) { return slices.Clone(t.entries), nil }

func (t *chatTurn) Append(entries ...agent.Entry) {
	for _, entry := range entries {
		t.entries = append(t.entries, entry)
		t.unsaved.Lines = append(t.unsaved.Lines, store.ChatLine{Entry: entry, Shown: workflow.ValueOf(t.shown)})
		t.shown = ChatShown{}
	}
}

func (t *chatTurn) Spent(call agent.Call) { t.unsaved.Calls = append(t.unsaved.Calls, call) }

func (t *chatTurn) Sync() error {
	t.live.add("", "", agent.Live{Restart: true})
	err := t.db.AddToChat(t.chat, t.unsaved)
	if err == nil {
		t.unsaved = store.ChatChange{}
	}
	return err
}
