package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"troupe/backend/agent"
	"troupe/backend/llm"
	"troupe/backend/plaintext"
	"troupe/backend/workflow"
)

const maxDiffBytes = 100 << 10

// review adds a reviewer's findings to a round in which nothing else blocks.
func (p *passage) review(ctx context.Context, round workflow.Round, output workflow.Value) (workflow.Round, error) {
	if p.Evidence == nil && p.Workspace != nil {
		p.Evidence = new(round)
		if err := p.save(); err != nil {
			return round, err
		}
	}
	p.show(Reviewing)
	reviewer := *p.Reviewer(len(p.Rounds))
	material, err := p.material(ctx, round, output, reviewer.Model)
	if err != nil {
		return round, err
	}
	round.Reviewer = new(p.ReviewerRanWith)
	reviewer.OnModel = func(name string) { round.Reviewer.Model = name }
	reviewer.Submit = p.verdictSubmit(func() (string, error) { return withToolResults(material, reviewer.Journal) })

	answer, err := p.askInTime(ctx, &reviewer, plaintext.Paragraphs(material, reviewPrompt))
	if failure, ok := errors.AsType[*workflow.Failure](err); ok && failure.Kind == workflow.WorkFailure {
		round.Verdict, round.Summary = workflow.VerdictError, failure.Message
		return round, nil
	}
	if err != nil {
		return round, err
	}
	var given verdict
	if err := json.Unmarshal(answer, &given); err != nil {
		return round, trouble(ctx, "the recorded verdict could not be read", err)
	}
	round.Summary, round.Findings = given.Summary, given.Findings
	if !blocks(round.Findings) {
		return p.refresh(ctx, round)
	}
	for i, finding := range round.Findings {
		if round.Findings[i].Detected, err = p.detect(ctx, finding); err != nil {
			return round, err
		}
	}
	return round, nil
}

func (p *passage) askInTime(ctx context.Context, reviewer *agent.Agent, prompt string) (workflow.Value, error) {
	if p.ReviewTimeout == 0 {
		return reviewer.Ask(ctx, 0, prompt)
	}
	limited, cancel := context.WithTimeout(ctx, p.ReviewTimeout)
	defer cancel()
	answer, err := reviewer.Ask(limited, 0, prompt)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = workflow.Fail(workflow.TimeoutFailure, "The reviewer %s did not finish within its timeout of %s.", reviewer.Role, p.ReviewTimeout)
	}
	return answer, err
}

// material is what a reviewer judges. What stays the same from round to round comes first, for providers' caches.
func (p *passage) material(ctx context.Context, round workflow.Round, output workflow.Value, model agent.Model) (string, error) {
	var diff string
	if round.After != p.Baseline.Snapshot && p.Baseline.Snapshot != "" {
		var err error
		if diff, err = p.Workspace.Diff(ctx, p.Baseline.Snapshot, round.After); err != nil {
			return "", trouble(ctx, "the workspace's changes could not be listed", err)
		}
		// A byte for each token of a small context is about a quarter of it.
		diff = plaintext.Clip(p.Mask.Text(diff), min(maxDiffBytes, cmp.Or(model.Client.Describe(ctx, model.ID).ContextTokens, maxDiffBytes)))
	}
	changes := labelled("Changes to the workspace:", fenced(strings.TrimSuffix(diff, "\n")))
	if diff == "" && round.After != "" && p.Baseline.Snapshot != "" {
		changes = "The workspace is unchanged."
	}

	var criteria, checks, notes []string
	for _, criterion := range p.Criteria {
		criteria = append(criteria, "- "+criterion)
	}
	for _, check := range round.Checks {
		checks = append(checks, "$ "+check.Run+"\n"+describeRun(check, briefOutputBytes))
	}
	for _, earlier := range p.Rounds {
		notes = append(notes, earlier.Note)
	}
	var open []workflow.Finding
	for _, finding := range p.openFindings() {
		if finding.Source == workflow.FromReview && finding.Blocks() {
			open = append(open, *finding)
		}
	}
	return plaintext.Paragraphs(
		labelled("The task:", fenced(p.Task)),
		labelled("Criteria:", strings.Join(criteria, "\n")),
		labelled(notePrompt, plaintext.Paragraphs(notes...)),
		labelled("The work:", fenced(workflow.TextOf(output))),
		changes,
		labelled("Checks that Troupe ran:", plaintext.Paragraphs(checks...)),
		labelled(earlierFindingsPrompt, fenced(listFindings(open))),
	), nil
}

func withToolResults(material string, journal agent.Journal) (string, error) {
	entries, err := journal.Entries()
	texts := []string{material}
	for _, entry := range entries {
		if entry.Message.Author == llm.ToolResult {
			texts = append(texts, entry.Message.Text)
		}
	}
	return plaintext.Paragraphs(texts...), err
}
