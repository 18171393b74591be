package nodes

import (
	"cmp"
	"context"
	"errors"

	"troupe/backend/engine"
	"troupe/backend/gate"
	"troupe/backend/plaintext"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// runTeam is called to start a team, and again whenever one of its tasks ends, mail comes or a person answers.
func runTeam(ctx context.Context, w *work) (outcome engine.Outcome, err error) {
	state, err := w.takeUp()
	if err != nil {
		return fails(err)
	}
	if state.Team = cmp.Or(state.Team, &team.Board{}); w.Answer != nil {
		state.Team.Asked = nil
	}
	if err := w.joinLease(ctx); err != nil {
		return fails(err)
	}
	leave, err := w.isolateTeam(ctx, &state)
	if err != nil {
		return fails(err)
	}
	defer func() { leave(outcome.Output != nil) }()
	crew := &crew{work: w, state: &state}
	orders, err := crew.obey()
	if err != nil {
		return fails(err)
	}
	if w.earlier != nil {
		state.Anew = false
		if children := crew.replay(len(orders) > 0); len(children) > 0 {
			w.keepAgentState(state)
			return crew.outcomeWith(children), nil
		}
	}
	if err := cmp.Or(w.hearOfTasks(state.Team), crew.fileOrders(orders)); err != nil {
		return fails(err)
	}
	output, err := crew.lead(ctx)
	state.Team.Asked, _ = errors.AsType[*workflow.Question](err)
	if errors.Is(err, team.ErrBusy) || state.Team.Asked != nil {
		return crew.goOn(ctx)
	}
	w.Detail.Phase = ""
	w.endChanges(ctx)
	if w.keepAgentState(state); err != nil {
		return fails(err)
	}
	outcome.Output, outcome.Anew = output, state.Anew
	outcome.Reused = !state.Anew && w.Earlier != nil && w.Earlier.Status == workflow.Succeeded
	return outcome, nil
}

// goOn starts the tasks that can start, also while the team waits for a person.
func (c *crew) goOn(ctx context.Context) (engine.Outcome, error) {
	outcome, err := c.dispatch()
	if err != nil {
		// The attempts that were just started are recorded with their children, or not at all.
		return fails(err)
	}
	if asked := c.team.Asked; asked != nil {
		if err = new(*asked); !c.team.Busy() {
			c.Detail.Phase = ""
			c.endChanges(ctx)
		}
	}
	c.keepAgentState(*c.state)
	return outcome, err
}

// hearOfTasks fails the team on a spent budget, which no captain can work round. That task stays open, for a resume.
func (w *work) hearOfTasks(board *team.Board) error {
	for _, ended := range w.Settled {
		if ended.Failure != nil && ended.Failure.Kind == workflow.BudgetFailure {
			return failureOf(ended)
		}
		board.End(ended.Index, ended.Result, ended.Stamp, ended.Failure)
	}
	// A worker that was revoked before a crash, or before it started, has no end to report.
	if w.Results != nil {
		for _, attempt := range board.Revoked() {
			board.End(attempt.Child, nil, 0, nil)
		}
	}
	board.StopRevoked(w.Supersede)
	return nil
}

// crew is one call of a team's step.
type crew struct {
	*work
	team  *team.Team
	state *agentState
}

func (c *crew) lead(ctx context.Context) (workflow.Value, error) {
	if LedFromOutside(c.Node) {
		return c.serve()
	}
	passage, err := c.assemble(ctx)
	if err != nil {
		return nil, err
	}
	if c.team.Asked != nil {
		return nil, c.team.Asked
	}
	if c.team.Briefs > 0 {
		if err := c.team.Settle(ctx); err != nil {
			return nil, err
		}
	}
	for {
		output, err := c.pass(ctx, passage)
		if err != nil || c.team.Briefs == 0 {
			return output, err
		}
		// Mail may have come while the work was judged.
		prompts := c.team.Prompts
		if err := c.team.Settle(ctx); err != nil || c.team.Prompts == prompts {
			return output, err
		}
	}
}

func (c *crew) pass(ctx context.Context, passage *gate.Gate) (workflow.Value, error) {
	if c.team.Briefs > 0 && c.state.Passed() && !c.run.disturbedSince(*c.state) && c.own == nil {
		return c.team.Ask(ctx, c.team.Briefs-1, "")
	}
	if c.state.Disturbances = c.run.Notes.Disturbances; c.job().gated() && writes(c.Document, c.Node) {
		release, err := c.holdWorkspace(ctx, false)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	return passage.Run(ctx, c.state.State)
}

func (c *crew) rules() team.Rules {
	return RulesOf(c.Document, c.Node, orDefault(c.Detail.RanWith, workflow.RanWith{}).Model, func(provider string) bool { return c.run.Clients[provider] != nil }).Seated(c.state.Team.Seat)
}

// muster gives the team without its captain.
func (c *crew) muster() *team.Team {
	return &team.Team{
		Board: c.state.Team, Post: c.run.post(c.Path), Answer: c.Answer, Stop: c.Supersede, Rules: c.rules(), Report: c.report,
		Save: func() error {
			c.keepAgentState(*c.state)
			return c.Save(false)
		},
	}
}

func (c *crew) report(attempt team.Attempt) (string, error) {
	if attempt.Run == "" {
		step, err := c.run.Record.Step(attempt.Path(c.Path))
		return workflow.TextOf(step.Output), cannot("read a task's report", err)
	}
	output, err := c.run.Record.OutputIn(attempt.Run, attempt.Path(c.Path))
	return cmp.Or(workflow.TextOf(output), "(Its run has been deleted.)"), cannot("read a task's report", err)
}

// assemble seats the captain, and gives the gate whose worker is the whole team.
func (c *crew) assemble(ctx context.Context) (*gate.Gate, error) {
	passage, captain, err := c.gate(ctx, c.state)
	if err != nil {
		return nil, err
	}
	role, _ := workerOf(c.Document, c.Node)
	if err := c.beginChanges(ctx); err != nil {
		return nil, err
	}
	if c.Detail.RanWith == nil {
		if err := c.beginWork(*c.state); err != nil {
			return nil, err
		}
	}
	c.team = c.muster()
	c.team.Captain = captain
	c.team.Waking = func(ctx context.Context) (func(), error) {
		// Whatever was judged, the captain is about to say something else.
		c.state.Anew, c.state.State = true, c.state.Unjudged()
		if !role.Tools.Writes() {
			return func() {}, nil
		}
		return c.holdWorkspace(ctx, false)
	}
	onModel := captain.OnModel
	captain.OnModel = func(model string) {
		onModel(model)
		c.team.Rules.Captain.Model = model
	}
	// Its own send_message takes the place of the one that it has as a member of a team above.
	captain.Tools = append(withoutMail(captain.Tools), c.team.Tools()...)
	captain.System = plaintext.Paragraphs(captain.System, c.team.Rules.Briefing())
	captain.Mailboxes = append(captain.Mailboxes, team.Mailbox(c.team.Post, team.Captain))
	passage.Worker = c.team
	return passage, nil
}
