package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Merge brings the commit into whatever the person has checked out, and deletes its branch. It changes
// nothing if that would conflict, or touch a file with uncommitted changes; other such files stay as they are.
func (b *Branch) Merge(ctx context.Context) error {
	repository, commit := &b.state.Repository, b.state.Commit
	if commit == nil || !commit.Published {
		return errors.New("the run has made no commit to merge")
	}
	for _, sign := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"} {
		if exists(filepath.Join(repository.GitDir, sign)) {
			return errors.New("nothing was merged: your checkout is in the middle of a merge or a rebase. Finish that first")
		}
	}
	head, err := repository.resolve(ctx, "HEAD^{commit}")
	if err != nil {
		return err
	} else if head == "" || repository.Current(ctx) == "" {
		return errors.New("nothing was merged: check out the branch to merge into first")
	}
	checkout, err := repository.checkout(ctx)
	if err != nil {
		return err
	}
	next, err := b.merged(ctx, head)
	if err == nil && next != head {
		if err = b.send(ctx, checkout, next, head); err == nil {
			err = repository.advance(context.WithoutCancel(ctx), checkout, head, next, "merge "+commit.Branch)
		}
	}
	if err != nil {
		return err
	}
	_ = b.deleteBranch(ctx) // One that the person has taken up stays.
	return b.update(func(state *BranchState) { state.Outcome = Merged })
}

// merged gives a commit that holds both head and the branch's.
func (b *Branch) merged(ctx context.Context, head string) (string, error) {
	repository, commit := &b.state.Repository, b.state.Commit
	shared, err := b.git().ask(ctx, "merge-base", head, commit.SHA)
	switch {
	case isNo(err):
		return "", fmt.Errorf("nothing was merged: %s shares no history with %s", repository.Current(ctx), commit.Branch)
	case err != nil || shared == commit.SHA:
		return head, err
	case shared == head:
		return commit.SHA, nil
	}
	tree, conflicts, err := b.git().merge(ctx, head, commit.SHA)
	if err != nil {
		return "", err
	} else if len(conflicts) > 0 {
		return "", fmt.Errorf("nothing was merged: %s has changed since the run began, and conflicts in %s. To resolve that yourself, run git merge %s",
			repository.Current(ctx), listed(conflicts), commit.Branch)
	}
	return b.git().commit(ctx, repository.author(ctx), tree, "Merge branch '"+commit.Branch+"'", head, commit.SHA)
}

// advance moves the checkout from one commit to a later one.
func (r *Repository) advance(ctx context.Context, checkout git, head, next, reason string) error {
	found, err := r.git().differences(ctx, head, next)
	if err != nil {
		return err
	}
	if err := errors.Join(r.checkUntracked(ctx, checkout, found), checkFilters(ctx, checkout, found)); err != nil {
		return err
	}
	if err := checkout.do(ctx, "update-index", "-q", "--refresh"); err != nil && !isNo(err) {
		return err
	}
	// With two trees, git checks every file before it writes one, and refuses to overwrite a change.
	if err := checkout.do(ctx, "read-tree", "-m", "-u", head, next); err != nil {
		if refusal, ok := errors.AsType[*exitError](err); ok && strings.Contains(refusal.complaint, "Entry '") {
			_, name, _ := strings.Cut(refusal.complaint, "Entry '")
			return inTheWay(name[:max(0, strings.LastIndex(name, "' "))])
		}
		return fmt.Errorf("nothing was merged: %w", err)
	}
	return checkout.do(ctx, "update-ref", "-m", reason, "HEAD", next, head)
}

func inTheWay(names ...string) error {
	return fmt.Errorf("nothing was merged: that would overwrite your uncommitted work in %s. Commit or stash it, then merge again", listed(names))
}

// checkUntracked guards the files that git does not: it overwrites ignored ones without a word.
func (r *Repository) checkUntracked(ctx context.Context, checkout git, found []difference) error {
	tracked, err := checkout.list(ctx, "ls-files", "-z")
	if err != nil {
		return err
	}
	var names []string
	guard := func(name string) {
		if _, known := slices.BinarySearch(tracked, name); !known {
			names = append(names, name)
		}
	}
	for _, file := range found {
		if file.before != (version{}) {
			continue
		}
		// A folder may be where the new file goes, or a file where one of its folders does.
		_ = filepath.WalkDir(filepath.Join(r.Root, file.name), func(full string, entry os.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				name, _ := filepath.Rel(r.Root, full)
				guard(filepath.ToSlash(name))
			}
			return nil
		})
		for folder := path.Dir(file.name); folder != "."; folder = path.Dir(folder) {
			if info, err := os.Lstat(filepath.Join(r.Root, folder)); err == nil && !info.IsDir() {
				guard(folder)
			}
		}
	}
	if len(names) > 0 {
		return inTheWay(slices.Compact(names)...)
	}
	return nil
}

// checkFilters refuses files that only a program from the repository's config could write properly.
func checkFilters(ctx context.Context, checkout git, found []difference) error {
	var names strings.Builder
	for _, file := range found {
		names.WriteString(file.name + "\x00")
	}
	output, err := checkout.given(names.String()).ask(ctx, "check-attr", "-z", "--stdin", "filter")
	for entry := range slices.Chunk(strings.Split(output, "\x00"), 3) {
		if len(entry) == 3 && slices.ContainsFunc(checkout.settings, func(key string) bool { return strings.HasPrefix(key, "filter."+entry[2]+".") }) {
			return fmt.Errorf("nothing was merged: %s goes through the git filter %s, which Troupe does not run. Merge the branch with git", entry[0], entry[2])
		}
	}
	return err
}
