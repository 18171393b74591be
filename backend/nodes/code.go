package nodes

import (
	"context"
	"time"

	"troupe/backend/agent"
	"troupe/backend/engine"
	"troupe/backend/sandbox"
	"troupe/backend/script"
	"troupe/backend/workflow"
)

var codeKind = kind{
	run:    runCode,
	traits: codeTraits,
	sources: func(n *workflow.Node, r rewriter) {
		r.text("code", &n.Code, script.Form(n.Language))
		r.withSecrets().value("env", &n.Env)
	},
	needs: func(_ *workflow.Document, n *workflow.Node, add addNeed) {
		if isCommand(n) {
			add(NeedsLanguage, n.Language, "language")
			add(NeedsCommands, "", "language")
			add(NeedsWorkspace, "", "language")
		}
	},
	abilities: func(_ *workflow.Document, n *workflow.Node, add addAbility) {
		if isCommand(n) {
			add("commands", "Runs %s code in the workspace", n.Language)
		}
		if n.Network {
			add("network", "Runs code that can use the network")
		}
	},
	effects: func(_ *workflow.Document, n *workflow.Node) Effects {
		return Effects{Sends: n.Network, UsesWorkspace: isCommand(n), Writes: isCommand(n)}
	},
}

// isCommand reports whether a code node runs as a program in the workspace.
func isCommand(node *workflow.Node) bool {
	return node.Language == string(script.Python) || node.Language == string(script.Shell)
}

func codeTraits(_ *Run, _ *workflow.Document, node *workflow.Node) engine.Traits {
	if isCommand(node) || node.Network {
		return engine.Traits{Timeout: 10 * time.Minute, Writes: isCommand(node)}
	}
	return engine.Traits{Timeout: 30 * time.Second}
}

func runCode(ctx context.Context, w *work) (engine.Outcome, error) {
	env, err := w.strings(ctx, "env", w.Node.Env)
	if err != nil {
		return fails(err)
	}
	if isCommand(w.Node) {
		release, err := w.holdWorkspace(ctx, false)
		if err != nil {
			return fails(err)
		}
		defer release()
		mixed, _ := w.enter(ctx)
		defer w.exit(mixed)
		defer w.run.change(ctx)()
	}
	if w.Node.Network {
		err = w.actOnce("this code, which uses the network")
	} else if isCommand(w.Node) {
		err = w.Save(true)
	}
	if err != nil {
		return fails(err)
	}
	log := &agent.Clipped{Limit: logBytes}
	masked := w.run.Mask.Writer(log)
	output, err := w.run.Scripts.Run(ctx, script.Code{
		Language: w.Node.Language, Source: w.Node.Code, Env: env, Log: masked,
		Policy: sandbox.Policy{Workspace: w.run.Tools.Workspace, Network: w.Node.Network, Consented: w.run.Tools.Consented},
	}, w.scope)
	masked.Flush()
	if w.Detail.Log = log.String(); err == nil || ctx.Err() == nil {
		w.State = nil
	}
	return gives(output, err)
}

const logBytes = 64 << 10

// strings expands a mapping whose values go out as text, and may hold secrets. A null is left out.
func (w *work) strings(ctx context.Context, field string, mapping workflow.Value) (map[string]string, error) {
	if mapping == nil {
		return nil, nil
	}
	expanded, err := w.run.Scripts.ExpandDeep(ctx, mapping, w.scope.secret())
	texts := map[string]string{}
	for _, member := range workflow.MembersOf(expanded) {
		if string(member.Value) != "null" {
			texts[member.Key] = workflow.TextOf(member.Value)
		}
	}
	return texts, in(field, err)
}
