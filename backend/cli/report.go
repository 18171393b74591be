package cli

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"troupe/backend/report"
	"troupe/backend/service"
	"troupe/backend/workflow"
)

// maxRows is how many steps a report for people lists.
const maxRows = 40

func (a *app) printReport(id string) (workflow.Status, error) {
	run, steps, err := a.ReportInParts(id, a.json)
	if err != nil {
		return "", err
	}
	if status := run.Status; a.json {
		return status, a.out.reportJSON(run, steps)
	}
	shown, stepsErr := notable(steps)
	waiting, inboxErr := a.Inbox.List()
	if err := errors.Join(stepsErr, inboxErr); err != nil {
		return "", err
	}
	a.out.report(run, shown, slices.DeleteFunc(waiting, func(item service.InboxItem) bool { return item.Run != run.ID }))
	return run.Status, a.out.flush()
}

func (s *screen) headline(run service.RunSummary) {
	took := report.Took(run.StartedAt, run.EndedAt)
	if took != "" {
		took = "· " + took
	}
	s.line(marks[run.Status], bold.of(report.Name(run.Workflow, run.StartedBy())), statusWord(run.Status), dim.of(took), dim.of("· run "+run.ID))
}

func (s *screen) report(run service.RunDetail, shown selection, waiting []service.InboxItem) {
	s.headline(run.RunSummary)
	s.line()
	s.steps(shown, run.StartedBy())
	if run.Error != nil && run.FailedStep == "" {
		s.line()
		s.paragraph("", red, run.Error.Message)
	}
	if output := report.Value(run.Output); output != "" && string(run.Output) != "null" {
		s.line()
		s.line(bold.of("Output"))
		s.paragraph("", plain, output)
	}
	for _, item := range waiting[:min(len(waiting), maxRows)] {
		s.line()
		s.line(marks[workflow.Waiting], bold.of(item.Step), plain.of("waits for you"))
		s.question(item)
	}
	s.footer(run, shown.changed)
}

func (s *screen) footer(run service.RunDetail, changed bool) {
	var rows [][]span
	add := func(label string, value span) {
		if value.text != "" {
			rows = append(rows, []span{dim.of(label), value})
		}
	}
	add("Spent", plain.of(report.Spent(run.Usage, run.CostUSD)))
	for _, file := range run.Files {
		add("Saved", plain.of(file))
	}
	if changed {
		add("Workspace", plain.of(run.Workspace))
	}
	if run.ResumedFrom != nil {
		add("Continues", plain.of(*run.ResumedFrom))
	}
	add("Continued as", plain.of(run.ContinuedAs))
	switch {
	case run.Status == workflow.Running:
		add("Still running", plain.of("in another process"))
	case run.ContinuedAs == "" && run.Status != workflow.Succeeded && run.Status != workflow.Waiting:
		add("To continue", cyan.of("troupe resume "+run.ID))
	}
	if len(rows) > 0 {
		s.line()
		s.table("", rows, nil)
	}
}

func (s *screen) steps(shown selection, trigger string) {
	steps := shown.steps
	var rows [][]span
	for _, step := range steps {
		who := step.Kind
		if step.RanWith != nil {
			who = strings.TrimPrefix(step.RanWith.Role+" on "+step.RanWith.Model, " on ")
		}
		rows = append(rows, []span{
			marks[step.Status], plain.of(step.Path), dim.of(who), dim.of(report.Took(step.StartedAt, step.EndedAt)), remark(step, trigger),
		})
	}
	s.table("  ", rows, func(row int) {
		step := steps[row]
		if step.Error != nil {
			s.paragraph("      ", red, excerpt(step.Error.Message, 12))
		}
		if len(step.Rounds) > 0 && step.Status != workflow.Waiting {
			s.round(step.Rounds[len(step.Rounds)-1])
		}
	})
	if rest := shown.total - len(steps); rest > 0 {
		s.paragraph("  ", dim, "and "+report.Count(rest, "more step")+"; --json lists them all")
	}
}

// selection is what a report for people shows of a run's steps.
type selection struct {
	steps []workflow.Step
	// total counts them all, and changed means that one changed the workspace.
	total   int
	changed bool
}

// notable picks, in their order, the steps most worth a row: those in trouble, then the outermost.
func notable(all iter.Seq2[workflow.Step, error]) (shown selection, err error) {
	inTrouble := func(step workflow.Step) bool {
		return marks[step.Status].style != dim && step.Status != workflow.Succeeded
	}
	troubled, outermost := 0, 0
	var first []workflow.Step
	for step, err := range all {
		if err != nil {
			return shown, err
		}
		shown.changed = shown.changed || step.Before != step.After
		if shown.total++; shown.total <= maxRows {
			first = append(first, step)
		}
		if inTrouble(step) && troubled < maxRows {
			shown.steps, troubled = append(shown.steps, step), troubled+1
		} else if !inTrouble(step) && !strings.Contains(step.Path, "/") && outermost < maxRows {
			shown.steps, outermost = append(shown.steps, step), outermost+1
		}
	}
	room := maxRows - troubled
	shown.steps = slices.DeleteFunc(shown.steps, func(step workflow.Step) bool {
		if inTrouble(step) {
			return false
		}
		room--
		return room < 0
	})
	if shown.total <= maxRows {
		shown.steps = first
	}
	return shown, nil
}

// remark is what is worth knowing of a step beside its mark.
func remark(step workflow.Step, trigger string) span {
	if step.Status != workflow.Succeeded {
		word := statusWord(step.Status)
		if step.Why != "" && (step.Status == workflow.Skipped || step.Status == workflow.Blocked) {
			word.text += ": " + step.Why
		}
		return word
	}
	var parts []string
	if step.Port != "" {
		parts = append(parts, "took "+step.Port)
	}
	if step.Assurance != "" {
		parts = append(parts, step.Assurance)
	}
	if len(step.Rounds) > 1 {
		parts = append(parts, fmt.Sprint("round ", len(step.Rounds)))
	}
	if word := report.InPlaceOfWork(step, trigger); word != "" {
		parts = append(parts, word)
	}
	return plain.of(strings.Join(parts, ", "))
}

func (s *screen) round(round workflow.Round) {
	var rows [][]span
	for _, check := range round.Checks {
		mark := marks[workflow.Failed]
		if check.Passed {
			mark = marks[workflow.Succeeded]
		}
		rows = append(rows, []span{mark, plain.of(excerpt(check.Run, 1)), dim.of(report.Outcome(check))})
	}
	s.table("      ", rows, nil)
	s.findings("      ", round.Findings)
}

func (s *screen) findings(indent string, findings []workflow.Finding) {
	for _, finding := range findings {
		tone := dim
		if finding.Blocks() {
			tone = yellow
		}
		s.raw(indent)
		s.line(tone.of(finding.Severity), plain.of(finding.Criterion))
		s.paragraph(indent+"   ", dim, excerpt(finding.Evidence, 6))
	}
}
