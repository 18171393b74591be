package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"troupe/backend/workflow"
)

const (
	// maxText bounds each value of a step. The run's own inputs and output are always whole.
	maxText = 64 << 10
	// maxUnfolded is the most steps that a run can have for its agents' to start open.
	maxUnfolded = 20
)

type outline struct {
	Run
	page page
}

func (o outline) write() {
	o.page.section(heading{title: Name(o.Workflow, o.Trigger), badges: []string{string(o.Status)}}, func() {
		o.summary()
		if inputs := workflow.MembersOf(o.Inputs); len(inputs) > 0 {
			o.page.section(heading{title: "Inputs"}, func() {
				for _, input := range inputs {
					o.page.text(input.Key, Value(input.Value))
				}
			})
		}
		if present(o.Output) {
			o.page.section(heading{title: "Output"}, func() { o.page.text("", Value(o.Output)) })
		}
		if len(o.Roles) > 0 {
			o.page.section(heading{title: "Usage"}, o.usage)
		}
		o.page.section(heading{title: "Steps"}, func() {
			for _, step := range o.Steps {
				o.step(step)
			}
		})
	})
}

func (o outline) summary() {
	statuses, assurances := map[string]int{}, map[string]int{}
	for _, step := range o.Steps {
		statuses[string(step.Status)]++
		if step.Assurance != "" {
			assurances[step.Assurance]++
		}
	}
	o.page.facts(
		"Run", o.ID,
		"Continues", o.ResumedFrom,
		"Started", o.StartedAt.Format("2 January 2006, 15:04:05 -07:00"),
		"Trigger", o.Trigger,
		"Took", Took(o.StartedAt, o.EndedAt),
		"Steps", tally(statuses),
		"Agents' work", tally(assurances),
		"Spent", Spent(o.Usage, o.CostUSD),
		"Workspace", o.Workspace,
		"Saved", strings.Join(o.Files, ", "),
	)
	o.failure(o.Error)
}

func tally(counts map[string]int) string {
	var parts []string
	for _, word := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, word+": "+number(counts[word]))
	}
	return strings.Join(parts, ", ")
}

func (o outline) usage() {
	rows := [][]string{{"Role", "Model", "Calls", "Input", "Cache read", "Cache write", "Output", "Cost"}}
	for _, role := range append(slices.Clone(o.Roles), RoleUsage{Role: "Total", Usage: o.Usage, CostUSD: o.CostUSD}) {
		u := role.Usage
		rows = append(rows, []string{
			cmp.Or(role.Role, "No role"), role.Model,
			number(u.Calls), number(u.Input), number(u.CacheRead), number(u.CacheWrite), number(u.Output), Cost(role.CostUSD),
		})
	}
	o.page.table(rows)
}

func (o outline) step(step workflow.Step) {
	head := heading{title: step.Path, badges: []string{string(step.Status), step.Assurance}, aside: Took(step.StartedAt, step.EndedAt)}
	if step.Title != "" {
		head.title += ": " + step.Title
	}
	if word := InPlaceOfWork(step, o.Trigger); word != "" {
		head.badges = append(head.badges, word)
	}
	head.folded = step.Error == nil && step.Status != workflow.Waiting && (step.Assurance == "" || len(o.Steps) > maxUnfolded)
	o.page.section(head, func() {
		o.page.facts("Kind", step.Kind, "Kept from run", step.KeptFrom, "Why", step.Why, "Port taken", step.Port, "Ran with", ranWith(step.RanWith),
			"Spent", Spent(step.Usage, step.CostUSD), "Saved", step.File)
		if step.RanWith != nil {
			o.text("Persona", step.RanWith.Persona)
		}
		if step.Answer != nil {
			o.text("A person answered", strings.TrimSuffix(string(step.Answer.Action)+": "+step.Answer.Note, ": "))
		}
		o.failure(step.Error)
		o.text("Log", step.Log)
		if present(step.Output) {
			o.text("Output", Value(step.Output))
		}
		for i, round := range step.Rounds {
			o.page.section(heading{title: fmt.Sprint("Round ", i+1), badges: []string{string(round.Verdict)}}, func() { o.round(round) })
		}
		// A single round's diff is the step's.
		if len(step.Rounds) != 1 || step.Rounds[0].Before != step.Before || step.Rounds[0].After != step.After {
			o.changes("All changes", step.Before, step.After, len(step.Rounds) > 0)
		}
	})
}

func ranWith(with *workflow.RanWith) string {
	if with == nil {
		return ""
	}
	text := with.Model
	if with.Role != "" {
		text = with.Role + " on " + text
	}
	if with.Effort != "" {
		text += ", effort " + with.Effort
	}
	if with.MaxOutputTokens > 0 {
		text += ", at most " + Count(with.MaxOutputTokens, "output token")
	}
	if with.Tools != "" {
		text += ", tools: " + string(with.Tools)
	}
	return text
}

func (o outline) round(round workflow.Round) {
	o.page.facts("Reviewer", ranWith(round.Reviewer))
	o.text("Summary", round.Summary)
	o.text("A person's note", round.Note)
	for _, check := range round.Checks {
		o.check("Check", &check)
	}
	for _, finding := range round.Findings {
		head := heading{title: strings.TrimSpace("Finding "+finding.ID) + ": " + finding.Criterion, badges: []string{finding.Severity, string(finding.State)}}
		o.page.section(head, func() {
			o.text("", finding.Evidence)
			o.page.facts("Found by", string(finding.Source), "Detect with", finding.Detect, "Passes when", finding.PassWhen)
			o.check("Detection", finding.Detected)
			o.check("After the rework", finding.Retested)
		})
	}
	o.changes("Changes", round.Before, round.After, false)
}

func (o outline) check(label string, check *workflow.CheckResult) {
	if check == nil {
		return
	}
	badge := "failed"
	if check.Passed {
		badge = "passed"
	}
	command, _, long := strings.Cut(strings.TrimSpace(check.Run), "\n")
	head := heading{title: label + ": " + command, badges: []string{badge}, aside: Outcome(*check), folded: check.Passed}
	o.page.section(head, func() {
		o.page.facts("Took", duration(time.Duration(check.DurationMs)*time.Millisecond), "Content hash", check.Hash)
		if long {
			o.text("Command", check.Run)
		}
		o.text("", check.Output)
	})
}

func (o outline) changes(title, before, after string, folded bool) {
	if o.Changes == nil || before == "" || after == "" || before == after {
		return
	}
	changes, err := o.Changes(before, after)
	if err != nil {
		o.text(title+" cannot be shown", err.Error())
		return
	}
	o.page.section(heading{title: title, aside: Count(len(changes), "file"), folded: folded}, func() {
		for _, change := range changes {
			extent := fmt.Sprintf("%s, +%d −%d", change.Status, change.Added, change.Removed)
			if change.Binary {
				extent = change.Status + ", binary"
			} else if change.Truncated {
				extent += ", too long to show in full"
			}
			o.page.facts(change.Path, extent)
			if _, hunks, found := strings.Cut(change.Patch, "\n@@"); found {
				o.page.diff("@@" + hunks)
			}
		}
	})
}

func (o outline) failure(failure *workflow.Failure) {
	if failure != nil {
		o.text("Error ("+string(failure.Kind)+")", failure.Message)
	}
}

// text keeps both ends of a long text, since a command's verdict comes last.
func (o outline) text(label, text string) {
	if over := len(text) - maxText; over > 0 {
		cut := "\n[" + humanize.Bytes(uint64(over)) + " left out]\n"
		text = strings.ToValidUTF8(text[:maxText/2]+cut+text[len(text)-maxText/2:], "")
	}
	if strings.TrimSpace(text) != "" {
		o.page.text(label, text)
	}
}

func present(value workflow.Value) bool { return len(value) > 0 && string(value) != "null" }
