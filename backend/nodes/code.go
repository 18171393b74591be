package nodes

import (
	"context"
	"time"

	"troupe/backend/engine"
	"troupe/backend/plaintext"
	"troupe/backend/sandbox"
	"troupe/backend/script"
	"troupe/backend/workflow"
)

// Code is the keys of a code node.
type Code struct {
	Language string         `json:"language,omitempty" enum:"typescript python shell" doc:"Default: typescript."`
	Code     string         `json:"code,omitempty" doc:"A function body that returns the output, or a shell script that prints it."`
	Env      workflow.Value `json:"env,omitempty" ts_type:"Record<string, unknown>" doc:"Environment variables."`
	Network  bool           `json:"network,omitempty" doc:"Lets the code use the network."`
}

var codeKind = kind{
	Kind: workflow.Kind{
		Name: "code", Keys: Code{}, Required: "code",
		Validate: func(n *workflow.Node, faults workflow.Faults) { faults.Mapping("env", codeOf(n).Env) },
		Guide:    "language (typescript (default), python, shell), code (a function body that returns the output; shell runs in the workspace, with input on stdin), env, network.",
	},
	run:    runCode,
	traits: codeTraits,
	sources: sourcesIn(func(keys *Code, r rewriter) {
		r.text("code", &keys.Code, script.Form(keys.Language))
		r.withSecrets().value("env", &keys.Env)
	}),
	needs: func(_ *workflow.Document, n *workflow.Node, add addNeed) {
		if isCommand(n) {
			add(NeedsLanguage, codeOf(n).Language, "language")
			add(NeedsCommands, "", "language")
			add(NeedsWorkspace, "", "language")
		}
	},
	abilities: func(_ *workflow.Document, n *workflow.Node, add addAbility) {
		if isCommand(n) {
			add("commands", "Runs %s code in the workspace", codeOf(n).Language)
		}
		if codeOf(n).Network {
			add("network", "Runs code that can use the network")
		}
	},
	effects: func(_ *workflow.Document, n *workflow.Node) Effects {
		return Effects{Sends: codeOf(n).Network, UsesWorkspace: isCommand(n), Writes: isCommand(n)}
	},
}

func codeOf(node *workflow.Node) Code { return workflow.KeysOf[Code](node) }

// isCommand reports whether a code node runs as a program in the workspace.
func isCommand(node *workflow.Node) bool {
	language := script.Form(codeOf(node).Language)
	return language == script.Python || language == script.Shell
}

func codeTraits(_ *Run, _ *workflow.Document, node *workflow.Node) engine.Traits {
	if isCommand(node) || codeOf(node).Network {
		return engine.Traits{Timeout: 10 * time.Minute, Writes: isCommand(node)}
	}
	return engine.Traits{Timeout: 30 * time.Second}
}

func runCode(ctx context.Context, w *work) (engine.Outcome, error) {
	keys := codeOf(w.Node)
	env, err := w.strings(ctx, "env", keys.Env)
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
	if keys.Network {
		err = w.actOnce("this code, which uses the network")
	} else if isCommand(w.Node) {
		err = w.Save(true)
	}
	if err != nil {
		return fails(err)
	}
	log := &plaintext.Clipped{Limit: logBytes}
	masked := w.run.Mask.Writer(log)
	output, err := w.run.Scripts.Run(ctx, script.Code{
		Language: keys.Language, Source: keys.Code, Env: env, Log: masked,
		Policy: sandbox.Policy{Workspace: w.run.Tools.Workspace, Network: keys.Network, Consented: w.run.Tools.Consented},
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
