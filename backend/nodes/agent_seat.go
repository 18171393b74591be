package nodes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"troupe/backend/agent"
	"troupe/backend/llm"
	"troupe/backend/mask"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

// agent prepares a role, and gives the function that seats it in one of the step's conversations.
func (w *work) agent(ctx context.Context, role workflow.Role) (func(seat string) *agent.Agent, error) {
	run := w.run
	toolset, err := tools.For(ctx, role, w.tools())
	if err != nil {
		return nil, workflow.Fail(workflow.InfrastructureFailure, "%v", err)
	}
	for i, tool := range toolset {
		toolset[i].Run = w.inTurn(tool, role)
	}
	budget, err := w.budget()
	if err != nil {
		return nil, err
	}
	var instructions string
	if role.Tools != workflow.NoTools {
		instructions = tools.Instructions(w.tools().Workspace)
	}
	fresh := w.Fresh && w.earlier == nil
	return func(name string) *agent.Agent {
		seat := &seat{Journal: run.Record.Conversation(w.Path, name, fresh), run: run, path: w.Path, name: name}
		seated := run.agentOf(role, instructions)
		seated.Tools, seated.MaxRetries, seated.Answer = toolset, w.retries(), w.Answer
		seated.Journal, seated.Budget, seated.Live = seat, budget, seat.show
		// Its answer then shares one commit with the start of the next step.
		seated.Unhurried = w.Node.Kind == "agent" && !w.job().gated() && w.job().Isolation == ""
		return seated
	}, nil
}

// agentOf is a role on its models, with nothing to work with yet.
func (r *Run) agentOf(role workflow.Role, instructions string) *agent.Agent {
	seated := &agent.Agent{
		Role: role.Name, Model: r.model(role.Model), Effort: role.Effort, MaxOutputTokens: role.MaxOutputTokens,
		System: agent.SystemPrompt(role.Persona, instructions), Caller: r.ID,
	}
	if role.Fallback != "" {
		seated.Fallback = new(r.model(role.Fallback))
	}
	return seated
}

// inTurn has a tool that touches the workspace wait for any gated writer, and keeps track of one that may change it.
func (w *work) inTurn(tool tools.Tool, role workflow.Role) func(context.Context, tools.Call) (tools.Result, error) {
	if !tool.InWorkspace {
		return tool.Run
	}
	return func(ctx context.Context, call tools.Call) (tools.Result, error) {
		release, err := w.shareWorkspace(ctx)
		if err != nil {
			return tools.Result{}, err
		}
		defer release()
		if !tool.ReadOnly && role.Tools.Writes() && w.own == nil {
			defer w.run.change(ctx)()
		}
		return tool.Run(ctx, call)
	}
}

func (w *work) ranWith(role workflow.Role) workflow.RanWith {
	return workflow.RanWith{
		Role: role.Name, Model: cmp.Or(role.Model, w.run.Snapshot.DefaultModel), Effort: role.Effort,
		MaxOutputTokens: role.MaxOutputTokens, Persona: role.Persona, Tools: role.Tools, Color: role.Color,
	}
}

func (r *Run) model(name string) agent.Model {
	name = cmp.Or(name, r.Snapshot.DefaultModel)
	provider, id, _ := strings.Cut(name, "/")
	return agent.Model{Name: name, ID: id, Client: maskedClient{r.Clients[provider], r.Mask}}
}

// maskedClient keeps from a model any secret that a tool, a check or a diff came across.
type maskedClient struct {
	llm.Client
	mask *mask.Mask
}

func (c maskedClient) Complete(ctx context.Context, request llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	request.System, request.Messages = c.mask.Text(request.System), slices.Clone(request.Messages)
	for i := range request.Messages {
		request.Messages[i].Text = c.mask.Text(request.Messages[i].Text)
	}
	return c.Client.Complete(ctx, request, stream)
}

// seat is one conversation of a step: stored without secrets, and shown live until it is stored.
type seat struct {
	agent.Journal
	run        *Run
	path, name string
}

func (s *seat) show(live agent.Live) {
	live.Output = s.run.Mask.Text(live.Output)
	s.run.Watch(s.path, s.name, live)
}

func (s *seat) Append(entries ...agent.Entry) {
	entries = slices.Clone(entries)
	for i := range entries {
		entry := &entries[i]
		entry.Message.Text, entry.Diff, entry.Result = s.run.Mask.Text(entry.Message.Text), s.run.Mask.Text(entry.Diff), s.run.Mask.Value(entry.Result)
	}
	s.Journal.Append(entries...)
	for _, entry := range entries {
		if author := entry.Message.Author; author == llm.Assistant || author == llm.ToolResult {
			s.show(agent.Live{Restart: true, CallID: entry.Message.CallID})
		}
	}
}
