package service

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"troupe/backend/library"
	"troupe/backend/nodes"
	"troupe/backend/schedule"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// consent refuses what a person has yet to agree to, records what they agree to now,
// and reports whether commands may run unconfined.
func (c *core) consent(ready *prepared, stored *store.Workflow, accept bool) (consented bool, err error) {
	digest := stored.Consent
	if reason := c.unconfined(ready); reason != "" {
		if digest, consented = digestOf(ready.snapshot), true; digest != stored.Consent && !accept {
			return false, refuseProblems("This workflow runs commands, and they cannot be confined on this machine. That takes your consent.",
				[]workflow.Problem{{Message: reason, Fix: "consent"}})
		}
	}
	for _, imported := range unseen(ready, stored) {
		if !accept {
			return false, refuse(Conflict, "%s was imported, or changed by a model. Look at what it may do, and accept that, before its first run.", imported.Name)
		}
		if err := c.db.AcceptWorkflow(imported.ID, ""); err != nil {
			return false, err
		}
	}
	if stored.ID != "" && digest != stored.Consent {
		err = c.db.AcceptWorkflow(stored.ID, digest)
	}
	return consented, err
}

// actsOf lists what a run can do beyond reading its workspace and talking to its models.
func actsOf(snapshot *workflow.Snapshot) []Ability {
	return slices.DeleteFunc(abilitiesOf(snapshot.Documents()...), func(each Ability) bool { return each.Kind == "schedule" })
}

// unseen lists the workflows in a run, imported or changed by a model, that no person has yet been shown the abilities of.
// A file is run by a command that a person or their script typed, with no dialog to show them in.
func unseen(ready *prepared, stored *store.Workflow) []*store.Workflow {
	if stored.ID == "" {
		return nil
	}
	return slices.DeleteFunc(append(slices.Clone(ready.called), stored), func(each *store.Workflow) bool {
		return !each.Imported && (!each.ByModel || len(actsOf(ready.snapshot)) == 0)
	})
}

// unconfined says why the workflow's commands cannot be confined here, if it has any and they cannot.
func (c *core) unconfined(ready *prepared) string {
	if !has(ready.needs, nodes.NeedsCommands) || c.sandbox.Status().Confined {
		return ""
	}
	status := c.sandbox.Status()
	return strings.TrimSpace(sentence(status.Reason) + " " + status.Fix)
}

// digestOf names what a workflow does: not where its nodes are placed, what its notes say, or when it is due.
func digestOf(snapshot *workflow.Snapshot) string {
	hash := sha256.New()
	for _, doc := range snapshot.Documents() {
		hash.Write(workflow.ValueOf([]any{doc.Inputs, listOf(doc.Roles, library.InEnglish), doc.Limits, doc.MaxRetries, doc.Isolation}))
		for node := range workflow.Walk(doc.Nodes) {
			bare := *node
			bare.Position, bare.Body = nil, nil
			nodes.SetRule(&bare, schedule.Rule{})
			if !node.IsNote() {
				hash.Write(workflow.ValueOf([]any{bare, len(node.Body)}))
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// versionOf also covers the default model, where the workflow uses it.
func versionOf(snapshot *workflow.Snapshot) string {
	if slices.ContainsFunc(needsOf(snapshot), func(need nodes.Need) bool { return need.Kind == nodes.NeedsModel && need.Name == "" }) {
		return digestOf(snapshot) + " " + snapshot.DefaultModel
	}
	return digestOf(snapshot)
}
