package nodes

import (
	"cmp"
	"slices"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/llm"
	"troupe/backend/plaintext"
	"troupe/backend/team"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

// assignment is the item of a task's graph. Its texts reach the node through placeholders, so what a model wrote is never expanded.
type assignment struct {
	Title   string `json:"title"`
	Prompt  string `json:"prompt"`
	Team    string `json:"team"`
	Member  string `json:"member"`
	Attempt int    `json:"attempt"`
	// Lease is the path of the team under whose hold it works, if any.
	Lease string `json:"lease,omitempty"`
	// It starts from the conversation of the step at From, if any: from all of it, or from that many Rows.
	From string `json:"from,omitempty"`
	Rows int    `json:"rows,omitempty"`
}

// dispatch hands the engine a graph of one node for each task that can start.
func (c *crew) dispatch() (engine.Outcome, error) {
	var children []engine.Child
	for _, attempt := range c.team.Dispatch(c.Children) {
		given, err := c.assign(attempt)
		if err != nil {
			return fails(err)
		}
		// The lock keeps a member to one task in a resumed run too, which is given all their attempts at once.
		children = append(children, engine.Child{
			Suffix: attempt.Suffix(), Item: c.run.Mask.Value(workflow.ValueOf(given)), Document: c.graphFor(attempt), Locks: []string{attempt.Member},
		})
	}
	return c.outcomeWith(children), nil
}

// outcomeWith asks for another call after the first children, since nothing could wake the team before it had any.
func (c *crew) outcomeWith(children []engine.Child) engine.Outcome {
	return engine.Outcome{Children: children, Concurrency: team.MaxTasks, Again: c.Children == 0 && len(children) > 0}
}

func (c *crew) assign(attempt team.Attempt) (assignment, error) {
	task := c.team.Task(attempt.Task)
	given := assignment{Title: task.Title, Prompt: task.Instructions, Team: c.Path, Member: attempt.Member, Attempt: attempt.Number, Lease: c.leasePath()}
	if task.Title != task.ID && !task.FollowUp {
		given.Prompt = plaintext.Paragraphs(task.Title, task.Instructions)
	}
	for _, id := range task.DependsOn {
		report, err := c.team.Account(id)
		if given.Prompt = plaintext.Paragraphs(given.Prompt, report); err != nil {
			return given, err
		}
	}
	if member := c.team.Member(attempt.Member); member == nil || member.Fork > 0 {
		given.From, given.Rows = c.Path, cmp.Or(member, &team.Member{}).Fork
	}
	for _, before := range c.team.Attempts {
		if task.KeepContext && before.Member == attempt.Member && !before.Live {
			given.From, given.Rows = before.Path(c.Path), 0
		}
	}
	return given, nil
}

func (c *crew) graphFor(attempt team.Attempt) *workflow.Document {
	rules, role := c.team.Rules, c.team.Rules.Captain
	member := c.team.Member(attempt.Member)
	if member != nil {
		role = rules.RoleOf(*member)
	}
	doc := &workflow.Document{Name: c.Document.Name, MaxRetries: c.Document.MaxRetries}
	own, job := teamOf(c.Node), JobFor(doc, rules, role, *c.team.Task(attempt.Task))
	job.Prompt, job.MaxRetries, job.MaxTurns = "{{ item.prompt }}", own.MaxRetries, own.MaxTurns
	// A task that runs out of rework goes back to the captain, who can decide what a person otherwise would.
	job.OnExhausted = "fail"
	node := job.Node(attempt.Task, "{{ item.title }}")
	if own.MaxDepth > 1 && member != nil {
		own.Job, own.MaxDepth, own.MemberTools = job, own.MaxDepth-1, role.Tools
		node.Kind, node.Keys = "team", own
		for _, offered := range rules.Roles {
			addRole(doc, rules.Capped(offered))
		}
	}
	doc.Nodes = []workflow.Node{node}
	return doc
}

// JobFor is a task as an agent's job, but for its prompt. It adds the roles that this uses to a document.
func JobFor(doc *workflow.Document, rules team.Rules, role workflow.Role, task team.Task) Job {
	job := Job{Role: role.Name, Model: role.Model, Effort: role.Effort}
	// Members of one role, and a reviewer of it, may each have a model of their own.
	if offered, known := rules.Role(role.Name); known {
		role.Model, role.Effort = offered.Model, offered.Effort
	}
	if role.Name != "" {
		addRole(doc, role)
	}
	for _, command := range task.Checks {
		job.Checks = append(job.Checks, workflow.Check{Run: command})
	}
	if reviewer, known := rules.Role(task.Reviewer); known {
		job.Review = &Review{Role: reviewer.Name, Criteria: task.Criteria}
		reviewer.Model = cmp.Or(reviewer.Model, rules.Captain.Model)
		addRole(doc, rules.Capped(reviewer))
	}
	return job
}

func addRole(doc *workflow.Document, role workflow.Role) {
	if _, held := doc.Role(role.Name); !held {
		doc.Roles = append(doc.Roles, role)
	}
}

// assignment is nil unless the step is a team's task.
func (w *work) assignment() *assignment { return decoded[*assignment](w.Scope.Given()) }

// enlist makes the worker of a task a member of its team: with its mailbox, and the context that it starts from.
func (w *work) enlist(worker *agent.Agent, given *assignment) {
	worker.System = plaintext.Paragraphs(worker.System, team.MemberBriefing(given.Member))
	if given.From != "" {
		worker.Prior = func() ([]llm.Message, error) {
			rows, err := w.priorRows(given)
			return agent.Recall(rows[:min(len(rows), cmp.Or(given.Rows, len(rows)))]), err
		}
	}
	// The captain's mail goes to its own conversation, also while it does a task.
	if given.Member == team.Captain {
		return
	}
	post := w.run.post(given.Team)
	worker.Mailboxes = append(worker.Mailboxes, team.Mailbox(post, given.Member))
	send := team.SendTool(post, given.Member, func() (*team.Board, error) {
		step, err := w.run.Record.Step(given.Team)
		return BoardOf(step.State), err
	})
	send.Dispensable = true
	worker.Tools = append(slices.Clip(worker.Tools), send)
}

// priorRows asks the board where the member's last conversation is, since the team may have gone on in another run.
// An attempt that was stopped before it began has none, so the one before it counts.
func (w *work) priorRows(given *assignment) (rows []agent.Entry, err error) {
	if given.From == given.Team {
		return w.run.Record.Conversation(given.Team, "worker", false).Entries()
	}
	step, err := w.run.Record.Step(given.Team)
	attempts := BoardOf(step.State).Attempts
	last := slices.IndexFunc(attempts, func(attempt team.Attempt) bool { return attempt.Path(given.Team) == given.From })
	for i := last; i >= 0 && len(rows) == 0 && err == nil; i-- {
		switch attempt := attempts[i]; {
		case attempt.Member != given.Member:
		case attempt.Run != "":
			rows, err = w.run.Record.ConversationIn(attempt.Run, attempt.Path(given.Team), "worker")
		default:
			rows, err = w.run.Record.Conversation(attempt.Path(given.Team), "worker", false).Entries()
		}
	}
	return rows, err
}

func withoutMail(all []tools.Tool) []tools.Tool {
	return slices.DeleteFunc(slices.Clone(all), func(tool tools.Tool) bool { return tool.Name == "send_message" })
}

// post keeps secrets out of a team's mail, and wakes the team when there is some.
type post struct {
	team.Post
	run  *Run
	path string
}

func (r *Run) post(path string) team.Post { return post{r.Record.Post(path), r, path} }

func (p post) Send(mail team.Mail) error {
	mail.Text = p.run.Mask.Text(mail.Text)
	defer p.run.Wake(p.path)
	return p.Post.Send(mail)
}
