package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"troupe/backend/edit"
	"troupe/backend/nodes"
	"troupe/backend/plaintext"
	"troupe/backend/store"
	"troupe/backend/team"
	"troupe/backend/workflow"
)

const (
	// MCP calls wait this long for a run: briefly to hand its id over, and well within clients' minute to follow it.
	startPatience   = 10 * time.Second
	followPatience  = 25 * time.Second
	mostRunsListed  = 15
	stepOutputBytes = 40_000
)

func (c *caller) runWorkflow(given struct {
	WorkflowID, Workspace string
	Input                 workflow.Value
	Route                 modelRoute
}) (string, error) {
	stored, err := findWorkflow(c.db, given.WorkflowID)
	if err := cmp.Or(err, c.complete(&given.Route)); err != nil {
		return "", err
	}
	for node := range workflow.Walk(stored.Document.Nodes) {
		nodes.EditJob(node, func(job *nodes.Job) { given.Route.apply(&job.Model, &job.Effort, &job.MaxOutputTokens) })
	}
	typed, err := inputsOf(stored.Document, given.Input)
	if err != nil {
		return "", err
	}
	l, err := c.launchingOf(stored, typed, given.Workspace)
	if err != nil {
		return "", err
	}
	l.title = "Run " + stored.Name
	return c.launchRun(l)
}

// launchingOf prepares a new run of a workflow, which need not be in the library.
func (c *caller) launchingOf(stored *store.Workflow, typed map[string]string, workspace string) (l launching, err error) {
	if l.ready, err = c.prepare(stored.Document); err != nil {
		return l, err
	}
	doc := l.ready.snapshot.Document
	inputs, problems := readInputs(doc, typed)
	l.stored, l.given, l.ready.problems = stored, givenOf(inputs), append(l.ready.problems, problems...)
	l.run = &store.Run{Workflow: doc.Name, WorkflowID: stored.ID, Trigger: "manual"}
	l.order = &store.Order{Snapshot: l.ready.snapshot, Inputs: inputs, Limits: doc.Limits.Over(l.ready.budget)}
	l.run.Workspace, err = c.checkWorkspace(cmp.Or(workspace, stored.Workspace))
	return l, err
}

func (c *caller) deliver(given struct{ Requirement, Workspace, Tier string }) (string, error) {
	request := DeliverRequest{Request: given.Requirement, Folder: given.Workspace, Tier: given.Tier}
	next, err := c.Deliver.resolve(request)
	if err != nil {
		return "", err
	}
	l, err := c.launchingOf(next.stored, next.start.Inputs, next.start.Workspace)
	if err != nil {
		return "", err
	}
	l.title = "Start " + next.stored.Document.Name + " on a branch of its own"
	return c.launchRun(l)
}

func givenOf(inputs workflow.Value) string {
	var lines []string
	for _, member := range workflow.MembersOf(inputs) {
		if text := workflow.TextOf(member.Value); text != "" {
			lines = append(lines, member.Key+": "+text)
		}
	}
	return strings.Join(lines, "\n")
}

// inputsOf reads an object of inputs by name, or the value of the workflow's one input.
func inputsOf(doc *workflow.Document, input workflow.Value) (map[string]string, error) {
	text, typed := workflow.TextOf(input), map[string]string{}
	members := workflow.MembersOf(workflow.Value(text))
	declared := slices.DeleteFunc(slices.Clone(members), func(member workflow.Member) bool { return !edit.HasInput(doc, member.Key) })
	switch {
	case text == "" || text == "{}" || string(input) == "null":
	case len(declared) > 0 && (len(declared) == len(members) || len(doc.Inputs) > 1):
		for _, member := range members {
			typed[member.Key] = workflow.TextOf(member.Value)
		}
	case len(doc.Inputs) == 1:
		typed[doc.Inputs[0].Name] = text
	case len(doc.Inputs) == 0:
		return nil, refuse(Invalid, "%s takes no input.", doc.Name)
	default:
		names := listOf(doc.Inputs, func(each workflow.Input) string { return each.Name })
		return nil, refuse(Invalid, "Give input as a JSON object with the keys %s.", strings.Join(names, ", "))
	}
	return typed, nil
}

func (c *caller) continueRun(given struct {
	RunID, From string
	Latest      bool
}) (string, error) {
	earlier, owned, err := c.ownIdle(given.RunID)
	if err != nil {
		return "", err
	}
	defer owned.Release(false)
	if led, err := c.isLed(earlier.ID); err != nil {
		return "", err
	} else if led {
		return "", refuse(Conflict, "That is a conversation's team, which team_assign wakes.")
	}
	// Continuing a run closes its questions.
	if earlier.Status == workflow.Waiting {
		return "", refuse(Conflict, "The run waits for the user, and only they can answer, in the Inbox.")
	}
	next, err := c.resumption(earlier, ResumeRequest{Run: given.RunID, From: given.From, Latest: given.Latest})
	if err != nil {
		return "", err
	}
	return c.launchRun(launching{resumption: *next, title: "Continue " + earlier.Workflow, given: givenOf(next.order.Inputs)})
}

func (c *caller) cancelRun(given struct{ RunID string }) (string, error) {
	if err := c.Runs.Cancel(given.RunID); err != nil {
		return "", err
	}
	return c.describeRun(given.RunID)
}

func (c *caller) getRun(given struct{ RunID, Step string }) (string, error) {
	switch {
	case given.RunID == "":
		runs, err := c.Runs.List(RunQuery{Limit: mostRunsListed})
		return cmp.Or(strings.Join(listOf(runs, func(run RunSummary) string {
			return fmt.Sprintf("%s %s: %s, started %s", run.ID, run.Workflow, run.Status, run.StartedAt.Local().Format("2006-01-02 15:04"))
		}), "\n"), "There are no runs yet."), err
	case given.Step != "":
		step, stepErr := c.Runs.Step(given.RunID, given.Step)
		tell, err := c.discretion(given.RunID)
		return plaintext.Paragraphs(describeStep(step.Step, tell), tell(workflow.TextOf(step.Output), stepOutputBytes)), cmp.Or(stepErr, err)
	case c.chat == nil:
		return c.followRun(given.RunID, followPatience)
	}
	return c.describeRun(given.RunID)
}

// followRun gives a run a while to end, since an MCP client gets no report. Mail from its team ends the wait.
func (c *caller) followRun(id string, patience time.Duration) (string, error) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && c.ctx.Err() == nil && c.life.Err() == nil; {
		done := c.Done(id)
		if run, err := c.findRun(id); err != nil || run.Status != workflow.Running || len(c.guestMail(id)) > 0 {
			break
		}
		if c.activeRun(id) == nil {
			done = nil
			_ = c.db.Reap() // The next look tries again.
		}
		select {
		case <-done:
		case <-time.After(watchPeriod):
		}
	}
	report, err := c.describeRun(id)
	if err != nil {
		return "", err
	}
	mail := c.guestMail(id)
	return plaintext.Paragraphs(append(listOf(mail, team.Mail.Envelope), report)...),
		c.db.Post(&store.Run{ID: id}, ledTeam).MarkRead(listOf(mail, func(each team.Mail) string { return each.ID })...)
}
