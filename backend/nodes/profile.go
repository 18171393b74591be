package nodes

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"

	"troupe/backend/script"
	"troupe/backend/workflow"
)

// Profile sums a node up, with its body and the workflows that it calls.
type Profile struct {
	// Definition is a digest of all in it that decides its output.
	Definition string
	// References are what its expressions read.
	References []script.Reference
	Effects
}

// Effects are what running a node may do beyond giving an output.
type Effects struct {
	// Pays is set if it calls a model, and Sends if it has a request or code with the network.
	Pays, Sends, Commits  bool
	UsesWorkspace, Writes bool
}

func (e Effects) with(other Effects) Effects {
	return Effects{e.Pays || other.Pays, e.Sends || other.Sends, e.Commits || other.Commits, e.UsesWorkspace || other.UsesWorkspace, e.Writes || other.Writes}
}

// ProfileOf describes a node of a snapshot's own document, which may be a draft.
func ProfileOf(snapshot *workflow.Snapshot, node *workflow.Node) Profile {
	p := profiler{run: &Run{Snapshot: snapshot}, digest: sha256.New(), called: map[string]bool{}}
	p.describe(snapshot.Document, node)
	p.Definition = hex.EncodeToString(p.digest.Sum(nil)[:16])
	return p.Profile
}

type profiler struct {
	Profile
	run    *Run
	digest hash.Hash
	called map[string]bool
}

func (p *profiler) add(parts ...any) { p.digest.Write(workflow.ValueOf(parts)) }

func (p *profiler) describe(doc *workflow.Document, node *workflow.Node) {
	bare := *node
	bare.ID, bare.DependsOn, bare.Title, bare.Position, bare.Body, bare.Timeout = "", nil, "", nil, nil, ""
	if node.IsTrigger() {
		bare = workflow.Node{Kind: "trigger", Keys: Trigger{Text: TextOfTrigger(node)}}
	}
	if p.add(bare); node.Disabled {
		return
	}
	if doc == p.run.Snapshot.Document {
		eachSource(node, func(each source) { p.References = append(p.References, script.References(each.text, each.form)...) })
	}
	if effects := kinds[node.Kind].effects; effects != nil {
		p.Effects = p.with(effects(doc, node))
	}
	if node.CallsModels() {
		p.add(agentTraits(p.run, doc, node).Identity)
	}
	p.graph(doc, node.Body)
	if callee := p.run.Snapshot.Callee(Callee(node)); callee != nil && !p.called[callee.Name] {
		p.called[callee.Name] = true
		p.add(callee.Inputs)
		p.graph(callee, callee.Nodes)
	}
}

func (p *profiler) graph(doc *workflow.Document, graph []workflow.Node) {
	for i := range graph {
		node := &graph[i]
		if node.IsNote() {
			continue
		}
		p.add(node.ID, node.DependsOn, len(node.Body))
		if given, found := p.run.Snapshot.GivenTo(doc, node); found {
			p.add(given.Output, given.Port)
		} else {
			p.describe(doc, node)
		}
	}
}
