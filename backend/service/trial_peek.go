package service

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"troupe/backend/engine"
	"troupe/backend/nodes"
	"troupe/backend/store"
	"troupe/backend/trial"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

// peek brings the engine to one node with the outputs that those before it have, and runs none of them.
type peek struct {
	*Trials
	bench  *bench
	target string
	run    *nodes.Run
	// leads holds the nodes on the way: true for the target and the loops around it, false for those before them.
	leads map[string]bool
	// uses holds the top-level ones whose values matter.
	uses map[string]bool

	mutex   sync.Mutex
	missing []string
	failure error
}

func (t *Trials) peekAt(id, node string) (*peek, error) {
	b, err := t.bench(id, cmp.Or(node, "?"), nil)
	if err != nil {
		return nil, err
	}
	return t.peekOn(b, node)
}

func (t *Trials) peekOn(b *bench, node string) (_ *peek, err error) {
	p := &peek{Trials: t, bench: b, target: node, leads: map[string]bool{}, uses: b.Uses(node), missing: []string{}}
	for _, before := range nodes.Ancestors(b.ready.snapshot.Document, node) {
		p.leads[before] = false
	}
	for part := range strings.SplitSeq(trial.FirstRounds(b.ready.snapshot.Document.Nodes)[node], "/") {
		p.leads[workflow.TopOf(part)] = true
	}
	if p.run, _, err = t.equip(b.ready.snapshot, nil); err != nil {
		return nil, err
	}
	p.run.Record, p.run.Hold = record{t.db.Journal(&store.Run{}, nil), t.db}, nodes.NewHold("")
	p.run.Tools.Workspace, _ = t.workspaceFor(b) // Without one, there is no AGENTS.md to show.
	return p, nil
}

// visit calls look with the target's step. It fails if the walk does not get there.
func (p *peek) visit(look func(context.Context, *engine.Step) error) error {
	ctx, cancel := context.WithTimeout(p.life, time.Minute)
	defer cancel()
	reached := false
	skipped := trial.Walk(ctx, p.bench.ready.snapshot, p.bench.inputs, p.bench.Trigger, func(ctx context.Context, step *engine.Step) engine.Outcome {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		var outcome engine.Outcome
		switch around, leads := p.leads[step.Node.ID]; {
		case !leads || reached:
			return trial.Stop()
		case step.Node.ID == p.target:
			reached, p.failure = true, look(ctx, step)
			return trial.Stop()
		case around:
			outcome = p.run.Run(ctx, step)
			outcome.Children = outcome.Children[:min(len(outcome.Children), 1)]
			for i := range outcome.Children {
				outcome.Children[i].After = nil
			}
		default:
			outcome = p.outcomeOf(step)
		}
		p.failure = cmp.Or(p.failure, outcome.Err)
		return outcome
	})
	slices.Sort(p.missing)
	switch {
	case p.failure != nil:
		return refuse(Invalid, "%s", sentence(p.failure.Error()))
	case !reached:
		return refuse(Invalid, "%s", cmp.Or(skipped[p.target], "A run would not get to this node with the outputs that there are."))
	}
	return nil
}

func (p *peek) outcomeOf(step *engine.Step) engine.Outcome {
	node, standing := step.Node, p.bench.Standings[step.Node.ID]
	if step.Path == node.ID && !p.uses[node.ID] && !node.Branches() {
		return engine.Outcome{Output: workflow.Null}
	}
	value, port, err := p.valueOf(standing)
	switch {
	case err != nil:
		return engine.Outcome{Err: err}
	case standing.Pin != nil:
	case node.IsTrigger():
		return p.run.Run(p.life, step)
	case node.Disabled || node.Branches():
		value = step.Input
	case value == nil:
		p.missing, value = append(p.missing, node.ID), workflow.ValueOf("‹"+node.ID+"›")
	case workflow.KindOf(standing.Last.Kind).CallsModels:
		// Its verdicts can be read as steps.ID.
		if kept, err := p.stepBehind(standing.Last); err == nil {
			step.Detail = keptDetail(kept.Detail, standing.Last.Origin)
			step.Detail.RanWith = nil
		}
	}
	if node.Branches() {
		port = p.portOnTheWay(node, port)
	}
	return engine.Outcome{Output: value, Port: port}
}

// portOnTheWay is the one last taken if that leads to the target, and otherwise one that does.
func (p *peek) portOnTheWay(branch *workflow.Node, last string) string {
	for _, port := range append([]string{last}, branch.Ports()...) {
		for id := range p.leads {
			wires := p.bench.Standings[id].Node.DependsOn
			if port != "" && slices.Contains(wires, branch.ID+"."+port) || port == workflow.Approved && slices.Contains(wires, branch.ID) {
				return port
			}
		}
	}
	return last
}

// Values gives a node's input as a trial would have it now, and its output.
func (t *Trials) Values(id, node string) (NodeValues, error) {
	p, err := t.peekAt(id, node)
	if err != nil {
		return NodeValues{}, err
	}
	var values NodeValues
	// A node that cannot be reached still has its output to show.
	_ = p.visit(func(_ context.Context, step *engine.Step) error {
		values.Input = step.Input
		return nil
	})
	values.Missing = p.missing
	if values.Output, _, err = t.valueOf(p.bench.Standings[node]); values.Output == nil {
		return values, err
	}
	if values.JSON = values.Output[0] != '"'; !values.JSON {
		values.Text = workflow.TextOf(values.Output)
		return values, nil
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, values.Output, "", "  ")
	values.Text = indented.String()
	return values, err
}

// Prompt gives the first request of a node's agent, as a trial of that node alone would send it.
func (t *Trials) Prompt(id, node string) (Prompt, error) {
	p, err := t.peekAt(id, node)
	if err != nil {
		return Prompt{}, err
	}
	if standing := p.bench.Standings[node]; !standing.Node.CallsModels() {
		return Prompt{}, refuse(Invalid, "Only an agent or a team has a prompt.")
	}
	if i := slices.IndexFunc(p.bench.ready.problems, func(each workflow.Problem) bool { return each.Node == node && each.Fix != "models" }); i >= 0 {
		return Prompt{}, refuseProblems("The node has a problem.", p.bench.ready.problems[i:i+1])
	}
	// No model is called, but a secret or a key that a run would hide is hidden here too.
	hiding, _, err := t.equip(p.bench.ready.snapshot, p.bench.ready.needs)
	if err != nil {
		return Prompt{}, err
	}
	p.run.Mask = hiding.Mask
	// A captain that can write records its workspace as it is seated, which must leave nothing behind.
	scratch, err := os.MkdirTemp("", "troupe-preview-")
	if err == nil {
		defer func() { _ = os.RemoveAll(scratch) }()
		err = os.Mkdir(filepath.Join(scratch, "work"), 0o700)
	}
	if err != nil {
		return Prompt{}, err
	}
	p.run.History = workspace.Open(filepath.Join(scratch, "work"), filepath.Join(scratch, "history"), t.sandbox)
	p.run.Tools.Workspace = cmp.Or(p.run.Tools.Workspace, filepath.Join(scratch, "work"))
	var seen nodes.Preview
	err = p.visit(func(ctx context.Context, step *engine.Step) (err error) {
		if seen, err = p.run.Preview(ctx, step); err != nil && len(p.missing) > 0 {
			return errors.Join(err, refuse(Invalid, "These have no output yet: %s.", strings.Join(p.missing, ", ")))
		}
		return err
	})
	if err != nil {
		return Prompt{}, err
	}
	prompt := Prompt{RanWith: seen.RanWith, System: seen.System, Message: seen.Messages[0].Text, Tools: []PromptTool{}, Tokens: seen.Tokens, Missing: p.missing}
	for _, tool := range seen.Tools {
		prompt.Tools = append(prompt.Tools, PromptTool{tool.Name, tool.Description, tool.Parameters})
	}
	return prompt, nil
}
