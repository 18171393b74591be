package gate

import (
	"slices"

	"troupe/backend/workflow"
)

// Assurance says what stands behind a step's work.
type Assurance string

// The assurances. Stale means that the checks passed on content that has since changed.
const (
	ChecksPassed Assurance = "checks passed"
	ReviewedOnly Assurance = "reviewed only"
	Overridden   Assurance = "overridden"
	Stale        Assurance = "stale"
	Unchecked    Assurance = "unchecked"
)

// AssuranceOf judges a step by its record. Hash names the workspace's content now; empty, it is not compared.
func AssuranceOf(rounds []workflow.Round, overridden bool, hash string) Assurance {
	if overridden {
		return Overridden
	}
	if len(rounds) == 0 {
		return Unchecked
	}
	switch last := rounds[len(rounds)-1]; {
	case last.Verdict != workflow.Pass:
		return Unchecked
	case hash != "" && slices.ContainsFunc(last.Checks, func(check workflow.CheckResult) bool { return check.Hash != "" && check.Hash != hash }):
		return Stale
	case len(last.Checks) > 0:
		return ChecksPassed
	case last.Reviewer != nil:
		return ReviewedOnly
	default:
		return Unchecked
	}
}

// Repeats reports whether one step's last round has passed all the commands of another's, none with fewer tests.
func Repeats(later, earlier []workflow.Round) bool {
	return !slices.ContainsFunc(earlier[len(earlier)-1].Checks, func(old workflow.CheckResult) bool {
		return !isOfAnswer(old) && !slices.ContainsFunc(later[len(later)-1].Checks, func(check workflow.CheckResult) bool {
			return check.Run == old.Run && check.Passed && check.Tests >= old.Tests
		})
	})
}
