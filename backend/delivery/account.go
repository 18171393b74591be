package delivery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/plaintext"
	"troupe/backend/report"
	"troupe/backend/store"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

const (
	// AccountFile is the name under which a run saves its Account.
	AccountFile  = "not-delivered.md"
	accountBytes = 2 << 10
)

// Account says why a delivery has failed or was cancelled. No node can, since those after a failure do not run.
// total is that of the run and of those that it continues.
func Account(run *store.Run, status workflow.Status, steps []store.Step, total store.Total, branch *workspace.Branch) string {
	slices.SortStableFunc(steps, func(a, b store.Step) int { return a.StartedAt.Compare(b.StartedAt) })
	headline := "**Not delivered**: the run failed"
	if status == workflow.Cancelled {
		headline = "**Not delivered**: the run was cancelled"
	}
	if commit := branch.State().Commit; commit != nil && commit.Published {
		headline += fmt.Sprintf(". The last commit that it made is %.10s, on `%s`.", commit.SHA, commit.Branch)
	} else {
		headline += ", and nothing is committed."
	}
	var unmet []string
	for _, each := range Requirements(steps) {
		if each.Conclusion != "met" {
			unmet = append(unmet, fmt.Sprintf("- %s (%s)", report.Line(each.Criterion), cmp.Or(each.Conclusion, "not judged")))
		}
	}
	return plaintext.Paragraphs("# "+report.Line(run.Workflow), headline,
		section("Why", "\n\n", reasonsIn(steps)),
		section("Criteria that are not shown to be met", "\n", unmet),
		section("Stages", "\n", stagesIn(steps)),
		"Spent, with the runs that this one continues: "+cmp.Or(report.Spent(total.Usage, total.CostUSD()), "nothing")+".",
		section("Next steps", "\n", nextSteps(run.ID, branch.Unsaved()))) + "\n"
}

func section(title, between string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "## " + title + "\n\n" + strings.Join(lines, between)
}

// reasonsIn gives each failure as a block of code, so that what a model or a check wrote stays text.
func reasonsIn(steps []store.Step) (reasons []string) {
	for _, step := range steps {
		if step.Status != workflow.Failed || step.Error == nil || step.Children > 0 && step.Kind != "team" {
			continue
		}
		words := []string{cmp.Or(step.Title, step.Path) + ": " + step.Error.Message}
		if len(step.Rounds) > 0 {
			for _, finding := range step.Rounds[len(step.Rounds)-1].Findings {
				if finding.Blocks() {
					words = append(words, fmt.Sprintf("%s %s\n%s", finding.Severity, finding.Criterion, plaintext.Clip(finding.Evidence, accountBytes)))
				}
			}
		}
		reasons = append(reasons, "    "+strings.ReplaceAll(report.Printable(plaintext.Paragraphs(words...)), "\n", "\n    "))
	}
	return reasons
}

func stagesIn(steps []store.Step) (rows []string) {
	for _, step := range steps {
		if step.RanWith == nil {
			continue
		}
		outcome := string(step.Status)
		if step.Reused {
			outcome += " in an earlier run"
		}
		title := strings.ReplaceAll(report.Line(cmp.Or(step.Title, step.Path)), "|", `\|`)
		rows = append(rows, fmt.Sprintf("| %s | %s | %s |", title, outcome, report.Spent(step.Usage, step.CostUSD)))
	}
	if len(rows) == 0 {
		return nil
	}
	return append([]string{"| Stage | Outcome | Spent in this run |", "|---|---|---|"}, rows...)
}

func nextSteps(run string, worktrees []string) []string {
	next := []string{"- Resume the run to go on from where it stopped: `troupe resume " + run + "`."}
	if len(worktrees) > 0 {
		next = append(next, "- Or read the work so far, then keep or discard it: `troupe branch show "+run+"`.")
	}
	for _, folder := range worktrees {
		next = append(next, "- Work that is in no commit is in `"+folder+"`.")
	}
	return next
}
