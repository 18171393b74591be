package gate

import (
	_ "embed"
	"fmt"
	"strings"

	"troupe/backend/plaintext"
	"troupe/backend/workflow"
)

var (
	//go:embed prompts/submit_verdict.md
	submitVerdictPrompt string
	//go:embed prompts/detect.md
	detectPrompt string
	//go:embed prompts/pass_when.md
	passWhenPrompt string
	//go:embed prompts/no_verdict.md
	noVerdictPrompt string
	//go:embed prompts/review.md
	reviewPrompt string
	//go:embed prompts/earlier_findings.md
	earlierFindingsPrompt string
	//go:embed prompts/rework.md
	reworkPrompt string
	//go:embed prompts/note.md
	notePrompt string
	//go:embed prompts/protected.md
	protectedPrompt string
)

// reworkMessage gives the worker a round's blocking findings, word for word.
func reworkMessage(round workflow.Round) string {
	return plaintext.Paragraphs(reworkPrompt, listFindings(blocking(round.Findings)), labelled(notePrompt, round.Note))
}

func listFindings(findings []workflow.Finding) string {
	var listed []string
	for _, finding := range findings {
		text := fmt.Sprintf("%s (%s) %s\n%s", finding.ID, finding.Severity, finding.Criterion, finding.Evidence)
		if finding.Detect != "" {
			text += "\nDetect with: " + finding.Detect
		}
		if finding.PassWhen != "" {
			text += "\nPasses when: " + finding.PassWhen
		}
		if run := finding.Retested; run != nil || finding.Detected != nil {
			if run == nil {
				run = finding.Detected
			}
			text += "\nTroupe ran it. " + describeRun(*run, briefOutputBytes)
		}
		listed = append(listed, text)
	}
	return plaintext.Paragraphs(listed...)
}

// describeRun tells how a command ended, with the head and tail of its output.
func describeRun(result workflow.CheckResult, outputBytes int) string {
	text := fmt.Sprintf("Exit code %d.", result.ExitCode)
	if result.TimedOut {
		text = "It was ended at its timeout."
	}
	if result.Tests+result.FailedTests+result.MinTests > 0 {
		text += fmt.Sprintf(" Tests: %d passed, %d failed.", result.Tests, result.FailedTests)
	}
	if result.Tests < result.MinTests {
		text += fmt.Sprintf(" At least %d must pass, and be reported in the output.", result.MinTests)
	}
	if output := strings.TrimSpace(result.Output); output != "" {
		text += "\n" + fenced(plaintext.Clip(output, outputBytes))
	}
	return text
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + "\n" + text
}

// fenced gives nothing for no text, so that its label is left out too.
func fenced(text string) string {
	if text == "" {
		return ""
	}
	return plaintext.Fenced("", text)
}
