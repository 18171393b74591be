package workspace

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// keptWork is what a step's worktree held when a person kept it. A resumed step goes on from it.
type keptWork struct {
	Step, Base string
	Commit     Commit
}

// Unmerged is the work of one step that never reached the branch.
type Unmerged struct {
	Step string `json:"step"`
	// Folder is its worktree. Once it has been kept, it is on Branch in the repository instead.
	Folder  string   `json:"folder"`
	Branch  string   `json:"branch"`
	Changes []Change `json:"changes"`
}

// Label says whose the worktree is.
func (t *Worktree) Label(step string) error {
	if t.Step == step {
		return nil
	}
	return t.branch.update(func(*BranchState) { t.Step = step })
}

// record notes what a step's worktree holds beyond what it began with.
func (t *Worktree) record(ctx context.Context) error {
	work := ""
	if t.Filling != "" || exists(t.root) {
		tree, err := t.work(ctx)
		if err != nil {
			return err
		}
		if began, err := t.branch.git().ask(ctx, "rev-parse", t.Base+"^{tree}"); err != nil {
			return err
		} else if began != tree {
			work = tree
		}
	}
	if work == t.Work {
		return nil
	}
	t.Work = work
	return t.branch.save()
}

// stepsWorktrees lists all but the main one.
func (b *Branch) stepsWorktrees() (all []*Worktree) {
	for _, name := range slices.Sorted(maps.Keys(b.state.Worktrees)) {
		if name != mainWorktree {
			all = append(all, b.worktree(name))
		}
	}
	return all
}

// Unmerged gives each step's work as it was last recorded, against what the step began with.
func (b *Branch) Unmerged(ctx context.Context) ([]Unmerged, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	all := []Unmerged{}
	add := func(work Unmerged, base, tree string) (err error) {
		work.Changes, err = b.changes(ctx, base, tree)
		all = append(all, work)
		return err
	}
	for _, t := range b.stepsWorktrees() {
		if t.Work == "" {
			continue
		} else if err := add(Unmerged{Step: t.Step, Folder: t.Folder}, t.Base, t.Work); err != nil {
			return nil, err
		}
	}
	for _, kept := range b.state.Kept {
		if err := add(Unmerged{Step: kept.Step, Branch: kept.Commit.Branch}, kept.Base, kept.Commit.Tree); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(all, func(a, b Unmerged) int { return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Branch, b.Branch)) })
	return all, nil
}

// keepUnmerged gives each step's work a branch of its own, since it has not passed and may clash with the rest.
func (b *Branch) keepUnmerged(ctx context.Context) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, t := range b.stepsWorktrees() {
		commit := Commit{Tree: t.Work, Message: "Unfinished: " + t.Step}
		var err error
		if commit.SHA, err = b.git().commit(ctx, b.state.Repository.author(ctx), commit.Tree, commit.Message, t.Base); err != nil {
			return err
		}
		if err := b.publish(context.WithoutCancel(ctx), &commit); err != nil {
			return err
		}
		if b.state.Kept == nil {
			b.state.Kept = map[string]keptWork{}
		}
		b.state.Kept[t.name] = keptWork{t.Step, t.Base, commit}
		if err := t.remove(); err != nil {
			return err
		}
	}
	return nil
}
