package service

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

const changeAndCommit = `isolation: worktree
nodes:
  - {id: change, kind: agent, role: developer, prompt: Change it., review: {role: reviewer}, maxRework: 0}
  - {id: commit, kind: commit, dependsOn: [change], message: Change it}`

// repositoryDesk has a developer who writes b.txt, and a reviewer who finds what it is given.
func repositoryDesk(t *testing.T, findings ...workflow.Finding) *desk {
	d := newDesk(t)
	d.write("a.txt", "a\n")
	require.NoError(t, d.Branches.MakeRepository(d.folder))
	d.model.Script(func(r llmtest.Request) llmtest.Reply {
		switch {
		case slices.Contains(r.Tools, "submit_verdict"):
			return llmtest.Verdict("pass", findings...)
		case len(r.ToolResults) == 0:
			return llmtest.Call("write_file", llmtest.Args{"path": "b.txt", "content": "b\n"})
		}
		return llmtest.Say("done")
	})
	return d
}

func TestARunWithUnsavedWorkOutlivesDeletionAndPruning(t *testing.T) {
	d := repositoryDesk(t, llmtest.Finding("P1", "It is wrong"))
	run := d.run(d.add("Change", changeAndCommit))
	refusedAs(t, Conflict, "still working", errorOf(d.Branches.Discard(run.ID)))
	defects := d.cardsOfKind("defect", BoardQuery{Workspace: must(d.checkWorkspace(d.folder))})
	require.Len(t, defects, 1)
	assert.Equal(t, []string{CardWaiting, "It is wrong"}, []string{defects[0].State, defects[0].Instructions})

	d.answer(workflow.Reject, "")
	refusedAs(t, Conflict, "in no commit", d.Runs.Delete(run.ID))
	assert.Empty(t, must(d.expiredAt(time.Now().AddDate(1, 0, 0))))
	worktree := must(d.Branches.Get(run.ID)).Worktrees[0]
	assert.FileExists(t, filepath.Join(worktree, "b.txt"))

	require.NoError(t, d.Runs.Undo(run.ID, "change"))
	assert.Empty(t, must(d.Branches.Get(run.ID)).Changes)
	must(d.Branches.Discard(run.ID))
	assert.Len(t, d.cardsOfKind("defect", BoardQuery{Role: "developer"}), 1)
	assert.Empty(t, d.cardsOfKind("defect", BoardQuery{Role: "writer"}))
	assert.Len(t, must(d.expiredAt(time.Now().AddDate(1, 0, 0))), 1)
	require.NoError(t, d.Runs.Delete(run.ID))
	assert.Empty(t, d.cardsOfKind("defect", BoardQuery{}))
	assert.Empty(t, must(os.ReadDir(d.branchFolder(""))))
}

func (d *desk) cardsOfKind(kind string, query BoardQuery) (cards []BoardCard) {
	for _, column := range must(d.Board.List(query)) {
		cards = append(cards, slices.DeleteFunc(column.Cards, func(card BoardCard) bool { return card.Kind != kind })...)
	}
	return cards
}

func (d *desk) expiredAt(moment time.Time) ([]string, error) {
	later := &core{home: d.home, db: d.db, sandbox: d.sandbox, now: func() time.Time { return moment }}
	return later.expired(Retention{Days: 1})
}

func TestAFinishedBranchCanBeRunAgainAndStillHasOneCommit(t *testing.T) {
	d := repositoryDesk(t)
	first := d.run(d.add("Change", changeAndCommit))
	before := must(d.Branches.Get(first.ID))
	change := stepOf(first, "change")
	assert.Equal(t, "b.txt", must(d.Runs.Changes(first.ID, change.Before, change.After))[0].Path)

	again := ResumeRequest{Run: first.ID, From: "commit"}
	assert.Equal(t, "reuse", must(d.Runs.PlanResume(again)).Steps[0].Plan)
	second := d.resume(again)
	assert.Equal(t, workflow.Succeeded, second.Status)
	assert.Equal(t, before, must(d.Branches.Get(second.ID)))
	assert.NoFileExists(t, filepath.Join(d.folder, "b.txt"))

	require.NoError(t, d.Runs.Delete(first.ID))
	assert.Equal(t, "merged", must(d.Branches.Merge(second.ID)).State)
	assert.FileExists(t, filepath.Join(d.folder, "b.txt"))
}

func TestAWorkflowOnABranchIsNeverCalledIntoTheCheckout(t *testing.T) {
	d := repositoryDesk(t)
	d.add("Change", changeAndCommit)
	caller := d.add("Caller", "nodes: [{id: call, kind: workflow, workflow: Change}]")
	refusedAs(t, Invalid, "Caller needs isolation", errorOf(d.Runs.Start(StartRequest{Workflow: caller, Workspace: d.folder, Accept: true})))
	refusedAs(t, Invalid, "Choose a repository", errorOf(d.Runs.Start(StartRequest{Workflow: "Change", Accept: true})))
}

func TestEachRepositoryRemembersWhoDelivers(t *testing.T) {
	d := repositoryDesk(t)
	own := must(d.Workflows.Create("Ours", "deliver"))
	d.add("Change", changeAndCommit)
	options := must(d.Deliver.Options(d.folder))
	assert.Equal(t, []string{"deliver", own.ID, "role:developer"}, listOf(options.Choices, func(each DeliverChoice) string { return each.ID }))
	assert.Equal(t, "deliver", options.Chosen)

	run := d.finish(must(d.Deliver.Start(DeliverRequest{Request: "Add b", Folder: d.folder, Choice: "role:developer", Accept: true})))
	assert.Equal(t, "Add b", must(d.Branches.Get(run.ID)).Message)
	assert.Equal(t, "role:developer", must(d.Deliver.Options("")).Chosen)
	elsewhere := must(d.Deliver.Options(t.TempDir()))
	assert.Equal(t, "deliver", elsewhere.Chosen)
	assert.Contains(t, elsewhere.Offer, "Troupe can make it one")
	refusedAs(t, Invalid, "not huge", errorOf(d.Deliver.Start(DeliverRequest{Request: "Add b", Folder: d.folder, Tier: "huge"})))
}

func TestAModelDeliversOnlyAfterAYes(t *testing.T) {
	d := repositoryDesk(t)
	if !d.sandbox.Status().Confined {
		t.Skip(d.sandbox.Status().Reason)
	}
	d.model.Script(llmtest.InTurn(llmtest.Refuse(400, "Not today")))
	tool := d.Tools()[slices.IndexFunc(d.Tools(), func(each Tool) bool { return each.Name == "team_deliver" })]
	given := workflow.ValueOf(map[string]string{"requirement": "Add b", "workspace": d.folder})
	var approval *Approval
	require.ErrorAs(t, errorOf(d.CallTool(t.Context(), tool, given, "")), &approval)
	assert.Empty(t, must(d.Runs.List(RunQuery{})))

	assert.Contains(t, must(d.CallTool(t.Context(), tool, given, approval.Key)), "Not today")
	assert.Contains(t, d.model.Requests()[0].Text, "Add b")
}

func TestABackupHoldsUndecidedWork(t *testing.T) {
	from, to := repositoryDesk(t, llmtest.Finding("P1", "It is wrong")), newDesk(t)
	run := from.run(from.add("Change", changeAndCommit))
	worktree := must(from.Branches.Get(run.ID)).Worktrees[0]
	require.NoError(t, os.Symlink("b.txt", filepath.Join(worktree, "link")))
	backup := must(from.Storage.Backup(t.TempDir()))
	changed := func(d *desk) []string {
		return listOf(must(d.Branches.Get(run.ID)).Changes, func(change workspace.Change) string { return change.Path })
	}

	require.NoError(t, os.WriteFile(filepath.Join(worktree, "later.txt"), nil, 0o600))
	replaced := must(from.Storage.Restore(backup))
	assert.Equal(t, []string{"b.txt", "link"}, changed(from))
	must(from.Storage.Restore(replaced))
	assert.Equal(t, []string{"b.txt", "later.txt", "link"}, changed(from))

	must(to.Storage.Restore(backup))
	require.NoError(t, os.RemoveAll(from.branchFolder("")))
	assert.Equal(t, workflow.Succeeded, to.answer(workflow.Approve, "").Status)
	must(to.Branches.Merge(run.ID))
	assert.Equal(t, "b\n", string(must(os.ReadFile(filepath.Join(from.folder, "link")))))
}

func TestEachCriterionHasACard(t *testing.T) {
	d := repositoryDesk(t)
	run := d.run(d.add("Judged", `isolation: worktree
nodes:
  - {id: stated, kind: code, code: "return {criteria: ['AC1: It adds', 'AC2: It halves']}"}
  - {id: wait, kind: approval, dependsOn: [stated], message: Go on}
  - id: judged
    kind: code
    dependsOn: [wait]
    code: "return input.criteria.map((criterion, i) => ({criterion, conclusion: i ? 'not met' : 'met', evidence: 'Ran it'}))"`))
	states := func() []string {
		return listOf(d.cardsOfKind("requirement", BoardQuery{}), func(card BoardCard) string { return card.Title + " " + card.State })
	}
	assert.Equal(t, []string{"AC1: It adds todo", "AC2: It halves todo"}, states())
	d.answer(workflow.Approve, "")
	assert.Equal(t, []string{"AC1: It adds done", "AC2: It halves stopped"}, states())
	must(d.Branches.Discard(run.ID))
	assert.Equal(t, []string{"AC1: It adds done", "AC2: It halves stopped"}, states())
	unmet := must(d.Board.Get(run.ID + "/#AC2"))
	assert.Equal(t, []string{"not met", "Ran it"}, []string{unmet.Conclusion, unmet.Instructions})
}

func TestATrialsCriteriaAreCardsOnlyOfItsOwnRun(t *testing.T) {
	d := repositoryDesk(t)
	id := d.own("Stated", "isolation: worktree\nnodes: [{id: stated, kind: code, code: \"return {criteria: ['AC1: It adds']}\"}]")
	trial := d.try(id, "only", "stated")
	assert.Len(t, d.cardsOfKind("requirement", BoardQuery{Run: trial.ID}), 1)
	assert.Empty(t, d.cardsOfKind("requirement", BoardQuery{}))
}
