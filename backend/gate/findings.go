package gate

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"troupe/backend/plaintext"
	"troupe/backend/workflow"
)

// record adds a round, with its verdict, and brings the earlier findings up to date.
func (p *passage) record(round workflow.Round) {
	round.Findings = append([]workflow.Finding{}, round.Findings...)
	round.Checks = append([]workflow.CheckResult{}, round.Checks...)
	if round.Verdict != workflow.VerdictError {
		round.Verdict = workflow.Pass
		if blocks(round.Findings) {
			round.Verdict = workflow.Rework
		}
	}
	found := p.identify(round.Findings)
	reviewed := round.Reviewer != nil && round.Verdict != workflow.VerdictError
	// Advice never goes to the worker, and a fault is not fixed merely because nobody looked.
	p.settleFindings(workflow.Fixed, func(f workflow.Finding) bool {
		return f.Blocks() && (f.Source != workflow.FromReview || reviewed || confirmed(f) && f.Retested != nil && f.Retested.Passed)
	})
	p.Rounds = append(p.Rounds, round)
	for finding := range p.findings() {
		if found[finding.ID] {
			finding.State = workflow.Open
		}
	}
	p.Evidence, p.Judged = nil, true
}

// identify gives each finding the id that the same fault had before, or a new one.
func (p *passage) identify(findings []workflow.Finding) (given map[string]bool) {
	known := map[string]bool{}
	for earlier := range p.findings() {
		known[earlier.ID] = true
	}
	given = map[string]bool{}
	for i := range findings {
		id := ""
		for earlier := range p.findings() {
			if !given[earlier.ID] && sameFault(*earlier, findings[i]) {
				id = earlier.ID
			}
		}
		findings[i].ID = cmp.Or(id, fmt.Sprint("F", len(known)+1))
		known[findings[i].ID], given[findings[i].ID] = true, true
	}
	return given
}

func sameFault(earlier, later workflow.Finding) bool {
	switch {
	case earlier.Source != later.Source:
		return false
	case later.Source != workflow.FromReview:
		return earlier.Criterion == later.Criterion
	default:
		return earlier.ID == later.ID || earlier.Criterion == later.Criterion && earlier.Evidence == later.Evidence
	}
}

func (p *passage) settleFindings(state workflow.FindingState, which func(workflow.Finding) bool) {
	settled := map[string]bool{}
	for _, finding := range p.openFindings() {
		settled[finding.ID] = which(*finding)
	}
	for finding := range p.findings() {
		if settled[finding.ID] {
			finding.State = state
		}
	}
}

func (p *passage) findings() iter.Seq[*workflow.Finding] {
	return func(yield func(*workflow.Finding) bool) {
		for _, round := range p.Rounds {
			for i := range round.Findings {
				if !yield(&round.Findings[i]) {
					return
				}
			}
		}
	}
}

// openFindings gives the latest listing of each fault that is still open.
func (p *passage) openFindings() (open []*workflow.Finding) {
	for finding := range p.findings() {
		if finding.State == workflow.Open {
			open = append(slices.DeleteFunc(open, func(f *workflow.Finding) bool { return f.ID == finding.ID }), finding)
		}
	}
	return open
}

func blocking(findings []workflow.Finding) []workflow.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f workflow.Finding) bool { return !f.Blocks() })
}

// faults names the last round's blocking findings in a line.
func (p *passage) faults() string {
	var faults []string
	for _, finding := range blocking(p.last().Findings) {
		text := finding.Criterion
		if finding.Source != workflow.FromCheck {
			text = cmp.Or(strings.TrimSuffix(strings.TrimSuffix(finding.Evidence, protectedPrompt), conflictPrompt), text)
		}
		faults = append(faults, text)
	}
	return strings.Join(strings.Fields(plaintext.Clip(strings.Join(faults, "; "), 500)), " ")
}
