package service

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"troupe/backend/agent"
	"troupe/backend/llm"
	"troupe/backend/nodes"
	"troupe/backend/workflow"
)

// roleTurn is a reply under way.
type roleTurn struct {
	stop  context.CancelFunc
	mutex sync.Mutex
	text  strings.Builder
}

func (r *roleTurn) show(live agent.Live) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if live.Restart {
		r.text.Reset()
	}
	r.text.WriteString(live.Text)
}

func (r *roleTurn) soFar() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.text.String()
}

// Say gives a role's reply. The role has its persona and model and no tools, and only what it costs is stored.
func (t *Trials) Say(chat RoleChat) (RoleReply, error) {
	role, last := chat.Role, len(chat.Turns)-1
	if last%2 != 0 || strings.TrimSpace(chat.Turns[last]) == "" {
		return RoleReply{}, badField("turns", "Write a message first.")
	}
	role.Name, role.Tools, role.ExtraTools = cmp.Or(strings.TrimSpace(role.Name), "New role"), workflow.NoTools, nil
	if problems := workflow.ValidateRole(role); len(problems) > 0 {
		return RoleReply{}, refuseProblems("The role has a problem.", problems)
	}
	run, err := t.seatsFor(role)
	if err != nil {
		return RoleReply{}, err
	}
	ctx, stop := context.WithCancel(t.life)
	defer stop()
	turn := &roleTurn{stop: stop}
	t.turns.Store(chat.ID, turn)
	defer t.turns.Delete(chat.ID)
	prior := make([]llm.Message, last)
	for i := range prior {
		prior[i] = llm.Message{Author: []llm.Author{llm.User, llm.Assistant}[i%2], Text: chat.Turns[i]}
	}
	said := ""
	text, calls, err := run.Chat(ctx, role, prior, chat.Turns[last], func(live agent.Live) {
		if ctx.Err() == nil {
			turn.show(live)
			said = turn.soFar()
		}
	})
	reply := RoleReply{Text: text, Model: cmp.Or(role.Model, run.Snapshot.DefaultModel), CostUSD: new(0.0)}
	if errors.Is(err, context.Canceled) {
		reply.Text, reply.Stopped, err = said, true, nil
	} else if err != nil {
		err = refuse(Invalid, "%s", sentence(run.Mask.Text(err.Error())))
	}
	for _, call := range calls {
		if reply.Model, reply.Usage = call.Model, reply.Usage.Plus(call.Usage); call.CostUSD == nil {
			reply.CostUSD = nil
		} else if reply.CostUSD != nil {
			*reply.CostUSD += *call.CostUSD
		}
		err = cmp.Or(err, t.db.NoteSpending(call.Role, call.Model, call.Usage, call.CostUSD))
	}
	return reply, err
}

func (t *Trials) seatsFor(role workflow.Role) (*nodes.Run, error) {
	preferences, err := t.preferences()
	if err != nil {
		return nil, err
	}
	doc := &workflow.Document{Roles: []workflow.Role{role}, Nodes: []workflow.Node{nodes.Job{Role: role.Name}.Node("", "")}}
	run, problems, err := t.equip(&workflow.Snapshot{Document: doc, DefaultModel: preferences.DefaultModel}, nodes.Needs(doc))
	if len(problems) > 0 {
		return nil, refuseProblems("The role cannot answer.", problems)
	}
	return run, err
}

// Saying is the reply so far.
func (t *Trials) Saying(id string) string {
	if turn, saying := t.turns.Load(id); saying {
		return turn.(*roleTurn).soFar()
	}
	return ""
}

// Hush stops a reply.
func (t *Trials) Hush(id string) {
	if turn, saying := t.turns.Load(id); saying {
		turn.(*roleTurn).stop()
	}
}
