package service

import (
	"cmp"
	"errors"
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
	mostStepsListed = 30
	mostRunsListed  = 15
	reportedBytes   = 16_000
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

// discretion gives the function through which a run's own words pass on their way to a model.
// A mask hides a secret as it is usually written, and a step may have written it any other way.
func (s *Services) discretion(id string) (tell func(text string, limit int) string, err error) {
	uses, err := s.usedSecrets(id)
	withheld := uses || err != nil
	return func(text string, limit int) string {
		if withheld && text != "" {
			return "[withheld, since the run uses secrets; the user can read it in Runs]"
		}
		return plaintext.Clip(text, limit)
	}, err
}

// usedSecrets also looks at the runs that this one continues, since it has their folder.
func (s *Services) usedSecrets(id string) (bool, error) {
	run, err := s.findRun(id)
	for err == nil {
		var snapshot *workflow.Snapshot
		if snapshot, err = s.db.Snapshot(run); err != nil {
			break
		}
		if uses := slices.ContainsFunc(actsOf(snapshot), isSecret); uses || run.ResumedFrom == "" {
			return uses, nil
		}
		if run, err = s.db.Run(run.ResumedFrom); errors.Is(err, store.ErrNotFound) {
			return false, nil
		}
	}
	return false, err
}

// describeRun gives a run's status, steps, tokens and output, and what to do next.
func (s *Services) describeRun(id string) (string, error) {
	report, total, err := s.briefReport(id)
	if err != nil {
		return "", err
	}
	tell, err := s.discretion(id)
	questions, questionsErr := s.db.Questions("")
	cost := "cost unknown"
	if report.CostUSD != nil {
		cost = fmt.Sprintf("$%.4f", *report.CostUSD)
	}
	lines := []string{fmt.Sprintf("Run %s (%s): %s. %d tokens, %d model calls, %s.",
		id, report.Workflow, report.Status, report.Usage.Tokens(), report.Usage.Calls, cost)}
	lines = append(lines, describeSteps(report.Steps, total, tell)...)
	if report.Error != nil && report.FailedStep == "" {
		lines = append(lines, "Error: "+tell(report.Error.Message, 600))
	}
	for _, question := range questions {
		if question.Run == id {
			lines = append(lines, fmt.Sprintf("%s asks the user: %s", question.Path, tell(question.Message, 600)))
		}
	}
	led, ledErr := s.isLed(id)
	lines = append(lines, "Next: "+nextFor(report.RunSummary, led))
	if output := workflow.TextOf(report.Output); output != "" && output != "null" {
		lines = append(lines, "Output:", tell(output, reportedBytes))
	}
	return strings.Join(lines, "\n"), errors.Join(err, questionsErr, ledErr)
}

// briefReport counts a run's steps and, if they are too many to list, reads only those that need attention.
func (s *Services) briefReport(id string) (report Report, total int, err error) {
	run, err := s.findRun(id)
	if err != nil {
		return report, 0, err
	}
	if total, err = s.db.CountSteps(run); err == nil && total <= mostStepsListed {
		report, err = s.Runs.Report(id)
		return report, len(report.Steps), err
	}
	for i := 0; i < len(needAttention) && err == nil; i++ {
		var steps []store.Step
		steps, err = s.db.StepsOf(run, needAttention[i])
		report.Steps = append(report.Steps, listOf(steps, func(step store.Step) workflow.Step { return step.Step })...)
	}
	if err == nil {
		report.RunDetail, err = s.Runs.Get(id)
	}
	return report, total, err
}

var needAttention = []workflow.Status{workflow.Failed, workflow.Waiting, workflow.Running}

// describeSteps leaves out of a long list the steps that need no attention.
func describeSteps(steps []workflow.Step, total int, tell func(string, int) string) (lines []string) {
	for _, step := range steps {
		if len(lines) < mostStepsListed && (total <= mostStepsListed || slices.Contains(needAttention, step.Status)) {
			lines = append(lines, "- "+describeStep(step, tell))
		}
	}
	if len(lines) < total {
		lines = append(lines, fmt.Sprintf("- %d more steps", total-len(lines)))
	}
	return lines
}

func describeStep(step workflow.Step, tell func(string, int) string) string {
	text := step.Path + ": " + string(step.Status)
	if rounds := len(step.Rounds); rounds > 0 {
		text += fmt.Sprintf(", verdict %s in round %d", step.Rounds[rounds-1].Verdict, rounds)
	}
	if step.Error != nil {
		text += fmt.Sprintf(" (%s: %s)", step.Error.Kind, tell(step.Error.Message, 600))
	}
	return text
}

func nextFor(run RunSummary, ofTeam bool) string {
	switch {
	case run.ContinuedAs != "":
		return "it was continued as the run " + run.ContinuedAs + "."
	case run.Status == workflow.Running:
		return "it is still going; team_get_run follows it."
	case run.Status == workflow.Waiting:
		return "only the user can answer, in Troupe's Inbox."
	case ofTeam && run.Status == workflow.Interrupted:
		return "its work was cut off; team_assign with no arguments sets it going again."
	case ofTeam:
		return "the team rests, at no cost, until team_assign wakes it."
	case run.Status == workflow.Succeeded:
		return "nothing; it is done."
	case run.Error != nil && run.Error.Kind == workflow.BudgetFailure:
		return "only the user can raise its budget, with Continue on the run's page."
	case run.Status == workflow.Failed:
		return "mend the cause; team_continue_run then reuses what succeeded."
	}
	return "team_continue_run goes on from where it stopped, if the user wants that."
}
