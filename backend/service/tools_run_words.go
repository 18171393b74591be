package service

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/plaintext"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// This is how a model is told of a run.

const (
	mostStepsListed = 30
	reportedBytes   = 16_000
)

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
