package service

import (
	"cmp"
	"errors"
	"slices"

	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

// Teams shows and steers the teams in runs. A team is named by its run and its step's path.
type Teams struct{ *core }

// Team is a team as it stands.
type Team struct {
	Status workflow.Status `json:"status"`
	// Members starts with the captain.
	Members []TeamMember `json:"members"`
	Tasks   []TeamTask   `json:"tasks"`
	Mail    []team.Mail  `json:"mail"`
	// Usage and CostUSD are the captain's and all its tasks' in this run; for a conversation's team, its members' in all its runs.
	Usage   workflow.Usage `json:"usage"`
	CostUSD *float64       `json:"costUsd"`
	// Roles names those that members and reviewers can be made from.
	Roles []string `json:"roles"`
	// Earlier names, by path, the run of each attempt that is not in this one.
	Earlier map[string]string `json:"earlier"`
	// Led is set if the captain is a conversation, Chat names it unless it is an MCP client's, and Disbanded says that it has been deleted.
	Led       bool   `json:"led"`
	Chat      string `json:"chat,omitempty"`
	Disbanded bool   `json:"disbanded"`
}

// TeamMember is a member and what it is doing.
type TeamMember struct {
	team.Member
	Color string          `json:"color,omitempty"`
	Tools workflow.Preset `json:"tools"`
	// Status is running, idle (it has worked, and can be woken with that context) or ready (it has yet to work).
	Status string `json:"status"`
	// Step is the path of its current work, or else of its last.
	Step    string         `json:"step,omitempty"`
	Unread  int            `json:"unread"`
	Usage   workflow.Usage `json:"usage"`
	CostUSD *float64       `json:"costUsd"`
}

// TeamTask is a task and its attempts.
type TeamTask struct {
	team.Task
	// Status is proposed, waiting, ready, blocked, running, done, failed or cancelled; stopped, if it was running when the team stopped.
	Status   string        `json:"status"`
	Attempts []TeamAttempt `json:"attempts"`
}

// TeamAttempt is one member's go at a task.
type TeamAttempt struct {
	Number  int    `json:"number"`
	Member  string `json:"member"`
	Revoked bool   `json:"revoked"`
	// Card is its step, unless that never started or its run has been deleted.
	Card *Card `json:"card,omitempty"`
}

// foundTeam is a team's step with its board and its rules.
type foundTeam struct {
	run   *store.Run
	step  *store.Step
	doc   *workflow.Document
	node  *workflow.Node
	board *team.Board
	rules team.Rules
}

func (c *core) findTeam(id, path string) (*foundTeam, error) {
	run, err := c.findRun(id)
	if err != nil {
		return nil, err
	}
	step, err := c.db.Step(run, path)
	if err != nil || step.Kind != "team" {
		return nil, notFound(err, "No team has started at %s in this run.", path)
	}
	snapshot, snapshotErr := c.db.Snapshot(run)
	have, suppliesErr := c.supplies("")
	if err := errors.Join(snapshotErr, suppliesErr); err != nil {
		return nil, err
	}
	at, err := c.locate(run, snapshot, path)
	if err != nil {
		return nil, err
	}
	model := cmp.Or(step.RanWith, &workflow.RanWith{}).Model
	board := nodes.BoardOf(step.State)
	rules := nodes.RulesOf(at.doc, at.node, model, func(provider string) bool { return have.model(provider+"/") == nil })
	return &foundTeam{run, step, at.doc, at.node, board, rules.Seated(board.Seat)}, nil
}

// Get gives a team's members, tasks, mail and cost.
func (t *Teams) Get(run, path string) (Team, error) {
	found, err := t.findTeam(run, path)
	if err != nil {
		return Team{}, err
	}
	steps, paid, stepsErr := t.stepsOf(found)
	mail, mailErr := t.db.Post(found.run, path).All()
	view := Team{Status: found.step.Status, Mail: mail, Roles: listOf(found.rules.Roles, func(role workflow.Role) string { return role.Name })}
	view.Usage, view.CostUSD = sumOf(paid, func(string) bool { return true })
	view.Earlier, view.Led = map[string]string{}, nodes.LedFromOutside(found.node)
	for _, attempt := range found.board.Attempts {
		if attempt.Run != "" {
			view.Earlier[attempt.Path(path)] = attempt.Run
		}
	}
	if seat := found.board.Seat; seat != nil {
		view.Chat, view.Disbanded = seat.Chat, t.isDisbanded(seat)
	}
	captain := team.Member{Name: team.Captain, Role: found.rules.Captain.Name, Model: found.rules.Captain.Model, Effort: found.rules.Captain.Effort}
	view.Members = listOf(append([]team.Member{captain}, found.board.Members...), func(member team.Member) TeamMember {
		return found.memberOf(member, paid, mail)
	})
	blocked := found.board.Blocked()
	view.Tasks = listOf(found.board.Tasks, func(task team.Task) TeamTask { return found.taskOf(task, steps, blocked) })
	return view, errors.Join(stepsErr, mailErr)
}

// stepsOf gives the steps of a team's tasks, this run's first, and the steps whose cost is the team's.
func (c *core) stepsOf(found *foundTeam) (steps, paid []store.Step, err error) {
	steps, err = c.db.StepsUnder(found.run, found.step.Path)
	paid = append(slices.Clone(steps), *found.step)
	led := nodes.LedFromOutside(found.node)
	if err != nil || !led && !slices.ContainsFunc(found.board.Attempts, func(attempt team.Attempt) bool { return attempt.Run != "" }) {
		return steps, paid, err
	}
	line, err := c.lineOf(found.run.ResumedFrom)
	for i := 0; i < len(line) && err == nil; i++ {
		var earlier []store.Step
		earlier, err = c.db.StepsUnder(&line[i], found.step.Path)
		if steps = append(steps, earlier...); led {
			paid = append(paid, earlier...)
		}
	}
	return steps, paid, err
}

func sumOf(steps []store.Step, counts func(path string) bool) (workflow.Usage, *float64) {
	var sum store.Total
	for _, step := range steps {
		switch {
		case !counts(step.Path):
			continue
		case step.CostUSD == nil:
			sum.Unpriced++
		default:
			sum.KnownUSD += *step.CostUSD
		}
		sum.Usage = sum.Usage.Plus(step.Usage)
	}
	return sum.Usage, sum.CostUSD()
}

func (f *foundTeam) memberOf(member team.Member, paid []store.Step, mail []team.Mail) TeamMember {
	role, view := f.rules.RoleOf(member), TeamMember{Member: member, Status: "ready"}
	var paths []string
	if member.Name == team.Captain {
		role, view.Status, view.Step, paths = f.rules.Captain, "idle", f.step.Path, nil
		if nodes.LedFromOutside(f.node) {
			view.Step = ""
		}
		if f.board.Pending != "" && f.step.Status == workflow.Running {
			view.Status = "running"
		}
	}
	for _, attempt := range f.board.Attempts {
		if attempt.Member == member.Name {
			paths = append(paths, attempt.Path(f.step.Path))
			if view.Status != "running" {
				view.Status, view.Step = "idle", attempt.Path(f.step.Path)
			}
			if attempt.Live && f.step.Status == workflow.Running {
				view.Status = "running"
			}
		}
	}
	view.Color, view.Tools = role.Color, role.Tools
	view.Unread = len(slices.DeleteFunc(slices.Clone(mail), func(each team.Mail) bool { return each.Read || each.To != member.Name }))
	view.Usage, view.CostUSD = sumOf(paid, func(path string) bool {
		return path == f.step.Path && member.Name == team.Captain || slices.ContainsFunc(paths, func(own string) bool {
			return path == own || workflow.IsUnder(path, own)
		})
	})
	return view
}

func (f *foundTeam) taskOf(task team.Task, steps []store.Step, blocked []string) TeamTask {
	view := TeamTask{Task: task, Status: string(task.State), Attempts: []TeamAttempt{}}
	switch {
	case task.State == team.Running && f.step.Status != workflow.Running && f.step.Status != workflow.Waiting:
		view.Status = "stopped"
	case task.State != team.Open:
	case task.Proposed:
		view.Status = "proposed"
	case slices.Contains(blocked, task.ID):
		view.Status = "blocked"
	case f.board.Ready(&task):
		view.Status = "ready"
	default:
		view.Status = "waiting"
	}
	for _, attempt := range f.board.Attempts {
		if attempt.Task == task.ID {
			each := TeamAttempt{Number: attempt.Number, Member: attempt.Member, Revoked: attempt.Revoked}
			if i := slices.IndexFunc(steps, func(step store.Step) bool { return step.Path == attempt.Path(f.step.Path) }); i >= 0 {
				each.Card = new(cardOf(steps[i]))
			}
			view.Attempts = append(view.Attempts, each)
		}
	}
	return view
}

// Send mails a member or the captain of a team that is still at work. A conversation's is woken if it rests.
func (t *Teams) Send(run, path, to, text string) error {
	found, err := t.findTeam(run, path)
	if err != nil {
		return err
	}
	if nodes.LedFromOutside(found.node) {
		return t.writeToLed(found.run.ID, to, text)
	}
	if found.step.Status.Settled() || found.run.ContinuedAs != "" {
		return refuse(Conflict, "This team has finished. Wake it with a follow-up.")
	}
	return sendAsUser(found.board, t.db.Post(found.run, path), to, text)
}

func sendAsUser(board *team.Board, post team.Post, to, text string) error {
	if err := board.Send(post, team.Mail{From: team.User, To: to, Text: text}); err != nil {
		return badField("text", "%s", sentence(err.Error()))
	}
	return nil
}

// ClearMail drops one recipient's unread mail or, given no name, everyone's.
func (t *Teams) ClearMail(run, path, to string) error {
	found, err := t.findTeam(run, path)
	if err != nil {
		return err
	}
	return t.db.Post(found.run, path).Clear(to)
}

// FollowUp wakes a finished team, with its members and their contexts, in a run that continues this one. It gives that run's id.
func (t *Teams) FollowUp(run, path, to, text string) (string, error) {
	found, err := t.findTeam(run, path)
	if err != nil {
		return "", err
	}
	if found.board.Briefs == 0 {
		return "", refuse(Conflict, "This team's captain was never called, so there is nobody to wake.")
	}
	finished, err := t.db.StepsOf(found.run, workflow.Succeeded, "team")
	if err != nil {
		return "", err
	}
	// An empty order tells a team that it is only woken, and is to try no failed task again. The teams around this one must reach it.
	woken := append(listOf(finished, func(step store.Step) string { return step.Path }), path)
	woken = slices.DeleteFunc(woken, func(each string) bool { return workflow.IsUnder(path, each) })
	return (&Runs{t.core}).Resume(ResumeRequest{Run: run, followUp: func(db *store.Store, next *store.Run) error {
		for _, each := range woken {
			if err := db.Post(next, each).Send(team.Order{}.Mail()); err != nil {
				return err
			}
		}
		return sendAsUser(found.board, db.Post(next, path), cmp.Or(to, team.Captain), text)
	}})
}

// ApprovePlan answers an inbox item of the topic "plan" with the plan as a person has edited it, and gives the run's id.
func (t *Teams) ApprovePlan(id string, plan team.Plan) (string, error) {
	question, err := t.findQuestion(id)
	if err != nil {
		return "", err
	}
	if question.Topic != team.PlanTopic {
		return "", refuse(Invalid, "That is not a team's plan.")
	}
	found, err := t.findTeam(question.Run, question.Path)
	if err != nil {
		return "", err
	}
	if err := found.board.Approve(found.rules, plan); err != nil {
		return "", refuse(Invalid, "%s", sentence(err.Error()))
	}
	return t.answer(question, workflow.Answer{Topic: team.PlanTopic, Action: workflow.Approve, Value: workflow.ValueOf(plan)})
}
