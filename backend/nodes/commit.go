package nodes

import (
	"context"
	"errors"
	"strings"

	"troupe/backend/engine"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

// Commit is the keys of a commit node.
type Commit struct {
	Message string `json:"message,omitempty" doc:"The commit's message."`
}

var commitKind = kind{
	Kind: workflow.Kind{
		Name: "commit", Keys: Commit{}, Required: "message", OnBranch: true,
		Guide: "message. Needs `isolation: worktree` at the top.",
	},
	run:     runCommit,
	sources: sourcesIn(func(keys *Commit, r rewriter) { r.template("message", &keys.Message) }),
	abilities: func(_ *workflow.Document, _ *workflow.Node, add addAbility) {
		add("files", "Adds a branch with one commit to the repository")
	},
	effects: func(*workflow.Document, *workflow.Node) Effects { return Effects{Commits: true} },
}

// runCommit makes the run's one commit. After a crash, doing it again finds the same one.
func runCommit(ctx context.Context, w *work) (engine.Outcome, error) {
	message, err := w.text(ctx, "message", workflow.KeysOf[Commit](w.Node).Message)
	if err != nil {
		return fails(err)
	} else if strings.TrimSpace(message) == "" {
		return fails(errors.New("message: a commit needs one, and this is empty"))
	}
	release, err := w.holdWorkspace(ctx, true)
	if err != nil {
		return fails(err)
	}
	defer release()
	if err := w.Save(true); err != nil {
		return fails(err)
	}
	commit, err := w.run.Branch.Commit(ctx, w.run.Mask.Text(message))
	if errors.Is(err, workspace.ErrNothingToCommit) {
		return fails(err)
	}
	return gives(workflow.ValueOf(map[string]any{"branch": commit.Branch, "sha": commit.SHA, "files": commit.Files}), cannot("make the commit", err))
}
