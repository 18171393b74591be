package gate

import (
	"context"
	"strings"

	"troupe/backend/plaintext"
	"troupe/backend/workflow"
)

// faultsCheck names, among a round's checks, the one of the answer itself. It has no hash, since no file bears on it.
const faultsCheck = "faults"

// lookAtAnswer adds a finding for each fault in the worker's answer.
func (p *passage) lookAtAnswer(ctx context.Context, round workflow.Round, output workflow.Value) (workflow.Round, error) {
	if p.Faults == nil || p.Evidence != nil {
		return round, nil
	}
	faults, err := p.Faults(ctx, output)
	faults = faults[:min(len(faults), maxListedFiles)]
	for i := range faults {
		faults[i] = plaintext.Clip(p.Mask.Text(faults[i]), briefOutputBytes)
		round.Findings = append(round.Findings, workflow.Finding{Source: workflow.FromCheck, Severity: "P1", Criterion: faults[i]})
	}
	round.Checks = append(round.Checks, workflow.CheckResult{Run: faultsCheck, Passed: len(faults) == 0, ExitCode: min(len(faults), 1), Output: strings.Join(faults, "\n")})
	return round, err
}

// rechecked gives a round's results with those of the commands renewed. What was found of the answer stands.
func rechecked(old, commands []workflow.CheckResult) []workflow.CheckResult {
	if last := len(old) - 1; last >= 0 && isOfAnswer(old[last]) {
		return append(commands, old[last])
	}
	return commands
}

func isOfAnswer(check workflow.CheckResult) bool { return check.Hash == "" && check.Run == faultsCheck }
