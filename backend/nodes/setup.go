package nodes

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"troupe/backend/engine"
	"troupe/backend/gate"
	"troupe/backend/plaintext"
	"troupe/backend/sandbox"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

// Setup is the keys of a setup node.
type Setup struct {
	Checks     []workflow.Check `json:"checks,omitempty" doc:"Commands that Troupe runs to prove the work."`
	ChecksFrom string           `json:"checksFrom,omitempty" file:"checks,placeholder"`
	Command    string           `json:"command,omitempty" doc:"Prepares each new worktree, with the network. You approve it once for a repository."`
}

// A setup's checks are read as an agent's are.
func (keys Setup) job() Job { return Job{Checks: keys.Checks, ChecksFrom: keys.ChecksFrom} }

var setupKind = kind{
	Kind: workflow.Kind{
		Name: "setup", Keys: Setup{}, Validate: validateChecks, OnBranch: true,
		Guide: "command (installs dependencies), checks. Needs `isolation: worktree` at the top, which gives the run a git branch of its own.",
	},
	run: runSetup,
	sources: sourcesIn(func(keys *Setup, r rewriter) {
		r.template("checks", &keys.ChecksFrom)
		r.template("command", &keys.Command)
	}),
	needs: func(_ *workflow.Document, _ *workflow.Node, add addNeed) {
		add(NeedsCommands, "", "command")
	},
	abilities: func(_ *workflow.Document, n *workflow.Node, add addAbility) {
		checkAbilities(n, add)
		if workflow.KeysOf[Setup](n).Command != "" {
			add("network", "Runs a setup command with the network, once you have approved it")
		}
	},
	effects: func(*workflow.Document, *workflow.Node) Effects { return Effects{UsesWorkspace: true, Writes: true} },
}

const (
	setupTimeout   = 30 * time.Minute
	complaintBytes = 2 << 10
	// The topics of a setup node's questions.
	setupTopic       = "setup"
	environmentTopic = "environment"
)

// runSetup prepares the run's worktree, has each later one prepared in the same way, and tries the checks before any work.
func runSetup(ctx context.Context, w *work) (engine.Outcome, error) {
	if answer := w.Answer; answer != nil {
		w.Detail.Answer = answer
		if answer.Action == workflow.Reject {
			return fails(errors.New(plaintext.Paragraphs("A person chose not to go on with this setup.", answer.Note)))
		} else if answer.Action == workflow.Approve && answer.Topic == environmentTopic {
			w.Detail.Overridden = true
			return gives(surveyed(w.Detail.Rounds[0]), nil)
		}
	}
	command, err := w.approvedSetup(ctx)
	if err != nil {
		return fails(err)
	}
	held, err := w.terms(ctx, &agentState{})
	if err != nil {
		return fails(err)
	}
	release, err := w.holdWorkspace(ctx, true)
	if err != nil {
		return fails(err)
	}
	defer release()
	defer w.run.change(ctx)()
	main := w.run.Branch.main
	if w.Detail.Log, err = w.run.prepare(ctx, main, command); err != nil {
		return fails(err)
	}
	end, err := main.Aside(ctx, true)
	if err != nil {
		return fails(cannot("record the worktree", err))
	}
	round, err := (&gate.Gate{Checks: held.Checks, Sandbox: w.run.Tools.Sandbox, CheckPolicy: w.policy(workflow.Role{}), Mask: w.run.Mask}).Survey(ctx)
	if err := errors.Join(err, cannot("record the worktree", end())); err != nil {
		return fails(err)
	}
	if w.Detail.Rounds = []workflow.Round{round}; round.Verdict == workflow.Pass {
		return gives(surveyed(round), nil)
	}
	return fails(&workflow.Question{
		Topic: environmentTopic, Actions: []workflow.Action{workflow.Approve, workflow.Retry, workflow.Reject}, Findings: round.Findings,
		Message: fmt.Sprintf("Before any work, a check fails without passing a single test, so something may be missing in %s. "+
			"Go on if the work is meant to mend that.", main.Folder),
	})
}

// surveyed is a setup node's output.
func surveyed(round workflow.Round) workflow.Value {
	checks := make([]map[string]any, len(round.Checks))
	for i, check := range round.Checks {
		checks[i] = map[string]any{"run": check.Run, "passed": check.Passed, "tests": check.Tests}
	}
	return workflow.ValueOf(checks)
}

// approvedSetup gives the node's command, once a person has agreed to those very words for this repository.
func (w *work) approvedSetup(ctx context.Context) (string, error) {
	command, err := w.text(ctx, "command", workflow.KeysOf[Setup](w.Node).Command)
	if command = strings.TrimSpace(command); err != nil || command == "" {
		return "", err
	}
	// A placeholder may give another command now than when the person was asked.
	asked := workflow.ValueOf(command)
	if w.Answer != nil && w.Answer.Topic == setupTopic && string(w.State) == string(asked) {
		return command, cannot("store the approval", w.run.Branch.Approve(command))
	}
	if approved, err := w.run.Branch.Approved(command); approved || err != nil {
		return command, cannot("read the approvals", err)
	}
	w.State = asked
	return "", &workflow.Question{
		Topic: setupTopic, Actions: []workflow.Action{workflow.Approve, workflow.Reject}, Value: asked,
		Message: "Run this command, with the network, to prepare each new worktree of " + w.run.Branch.State().Repository.Folder + "? You are asked once.",
	}
}

// prepare runs a setup command, if there is one, and gives what it printed. Nothing that it does counts as work.
func (r *Run) prepare(ctx context.Context, tree *workspace.Worktree, setup string) (log string, err error) {
	if setup == "" {
		return "", nil
	}
	end, err := tree.Aside(ctx, true)
	if err != nil {
		return "", cannot("record the worktree", err)
	}
	limited, cancel := context.WithTimeout(ctx, setupTimeout)
	defer cancel()
	output := &plaintext.Clipped{Limit: logBytes}
	command := sandbox.Shell(setup, sandbox.Policy{Workspace: tree.Folder, Network: true, Consented: r.Tools.Consented})
	command.Stdout, command.Stderr = output, output
	exit, err := r.Tools.Sandbox.Run(limited, command)
	log = r.Mask.Text(plaintext.Paragraphs(output.String(), strings.Join(exit.Notes, "\n")))
	switch err = errors.Join(err, end()); {
	case ctx.Err() != nil:
		return log, ctx.Err()
	case err != nil:
		return log, cannot("run the setup command", err)
	case exit.Code != 0:
		return log, workflow.Fail(workflow.InfrastructureFailure, "The setup command %q exited with %d:\n%s", setup, exit.Code, plaintext.Clip(log, complaintBytes))
	}
	return log, cannot("record the setup", tree.MarkPrepared(setup))
}
