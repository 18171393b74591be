package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"troupe/backend/sandbox"
)

const deleters = 16

// Close removes the worktree, unless it holds work that has not landed.
func (t *Worktree) Close(ctx context.Context) error {
	t.branch.mutex.Lock()
	defer t.branch.mutex.Unlock()
	return t.removeIfUnchanged(ctx)
}

func (t *Worktree) removeIfUnchanged(ctx context.Context) error {
	if err := t.record(ctx); err != nil || t.Work != "" {
		return err
	}
	return t.remove()
}

// remove forgets the worktree first: one that is half deleted must never be taken for work.
func (t *Worktree) remove() error {
	delete(t.branch.state.Worktrees, t.name)
	if err := t.branch.save(); err != nil {
		return err
	}
	t.branch.box.Forget(t.Folder)
	t.History.retire()
	sandbox.RemoveTree(t.gitDir())
	// Deleting a large tree takes seconds, for which no step should wait.
	trash := filepath.Join(t.branch.trash(), rand.Text())
	if errors.Join(os.MkdirAll(t.branch.trash(), 0o700), os.Rename(t.root, trash)) != nil {
		sandbox.RemoveTree(t.root)
	}
	t.branch.deleting.Go(func() { deleteTree(trash) })
	return nil
}

func (b *Branch) trash() string { return filepath.Join(b.folder, "trash") }

// deleteTree works on many folders at once, since it mostly waits for the disk.
func deleteTree(root string) {
	var workers errgroup.Group
	workers.SetLimit(deleters)
	var visit func(folder string)
	visit = func(folder string) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			if !entry.IsDir() {
				_ = os.Remove(name)
			} else if !workers.TryGo(func() error { visit(name); return nil }) {
				visit(name)
			}
		}
		_ = os.Remove(folder)
	}
	visit(root)
	_ = workers.Wait()
	sandbox.RemoveTree(root)
}

func (b *Branch) removeWorktrees() {
	for _, name := range slices.Collect(maps.Keys(b.state.Worktrees)) {
		_ = b.worktree(name).remove() // The caller's own save reports a disk that takes nothing.
	}
	b.deleting.Wait()
}
