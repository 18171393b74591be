package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"troupe/backend/sandbox"
)

// ErrNothingToCommit means that the work is the same as what it started from.
var ErrNothingToCommit = errors.New("no file has changed, so there is nothing to commit")

// Commit is a branch's one commit.
type Commit struct {
	// Branch is its name in the person's repository, where it is once Published.
	Branch    string
	Published bool
	SHA, Tree string
	// Parent is the branch's base or, once a person has merged an earlier commit of it, that one.
	Parent  string
	Message string
	Files   []string
	// Replaces is the commit that an earlier run of the same work left on Branch.
	Replaces string
}

// Commit puts all the work into one commit on a new branch of the repository. Doing it again replaces that commit,
// unless a person has taken it up; then the new one gets a branch of its own.
func (b *Branch) Commit(ctx context.Context, message string) (Commit, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err := b.checkpoint(ctx); err != nil {
		return Commit{}, err
	}
	message = strings.TrimSpace(message)
	if last := b.state.Commit; last == nil || last.Tree != b.state.Tree || last.Message != message {
		next, err := b.newCommit(ctx, message)
		if err != nil {
			return Commit{}, err
		}
		b.state.Commit, b.state.Outcome = next, ""
		if err := b.save(); err != nil {
			return Commit{}, err
		}
	}
	err := b.publish(context.WithoutCancel(ctx), b.state.Commit)
	return *b.state.Commit, err
}

func (b *Branch) newCommit(ctx context.Context, message string) (*Commit, error) {
	repository, next := &b.state.Repository, &Commit{Tree: b.state.Tree, Parent: b.state.Base, Message: message}
	if last := b.state.Commit; last != nil && b.state.Outcome == Merged {
		next.Parent = last.SHA
	} else if last != nil {
		next.Parent = last.Parent
	}
	found, err := b.git().differences(ctx, next.Parent, next.Tree)
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, ErrNothingToCommit
	}
	for _, file := range found {
		next.Files = append(next.Files, file.name)
	}
	if last := b.state.Commit; last != nil && b.state.Outcome == "" {
		next.Branch, next.Replaces = last.Branch, last.SHA
	}
	next.SHA, err = b.git().commit(ctx, repository.author(ctx), next.Tree, message, next.Parent)
	return next, err
}

func (b *Branch) publish(ctx context.Context, commit *Commit) error {
	repository := &b.state.Repository
	if commit.Published {
		// The branch may have been deleted since: by hand, or before a restore.
		if now, err := repository.resolve(ctx, "refs/heads/"+commit.Branch); err != nil || now != "" || b.state.Outcome == Merged {
			return err
		}
	}
	writer, err := repository.writer(ctx)
	if err != nil {
		return err
	}
	if err := b.send(ctx, writer, commit.SHA, b.state.Base); err != nil {
		return err
	}
	name := "troupe/" + slug(commit.Message) + "-" + b.Name()
	// Git cannot keep troupe/NAME beside a branch named troupe.
	if taken, _ := repository.resolve(ctx, "refs/heads/troupe"); taken != "" {
		name = strings.Replace(name, "/", "-", 1)
	}
	for number := 1; ; number++ {
		if commit.Branch == "" {
			commit.Branch = strings.TrimSuffix(fmt.Sprint(name, "-", number), "-1")
		}
		now, err := repository.resolve(ctx, "refs/heads/"+commit.Branch)
		if err != nil {
			return err
		}
		if now == "" || now == commit.SHA || now == commit.Replaces && !repository.checkedOut(ctx, commit.Branch) {
			if err := writer.do(ctx, "update-ref", "refs/heads/"+commit.Branch, commit.SHA, now); err != nil {
				return err
			}
			commit.Published = true
			return b.save()
		}
		commit.Branch = ""
	}
}

// send copies to the repository what a commit has beyond one that is there.
func (b *Branch) send(ctx context.Context, writer git, commit, known string) error {
	return b.git().given(commit+"\n^"+known+"\n").read(ctx, func(pack io.Reader) error {
		writer.stdin = pack
		return writer.do(ctx, "unpack-objects", "-q")
	}, "pack-objects", "--revs", "--stdout", "-q")
}

// Keep leaves the commit on its branch for the person to use. Work that has no commit gets one, with that message.
func (b *Branch) Keep(ctx context.Context, message string) error {
	if err := b.Tidy(ctx); err != nil {
		return err
	}
	defer b.deleting.Wait()
	if err := b.keepUnmerged(ctx); err != nil {
		return err
	}
	if last := b.state.Commit; last != nil && last.Tree == b.state.Tree {
		if message = last.Message; b.state.Outcome == Merged {
			return nil
		}
	}
	if _, err := b.Commit(ctx, message); err != nil && (!errors.Is(err, ErrNothingToCommit) || len(b.state.Kept) == 0) {
		return err
	}
	return errors.Join(b.update(func(state *BranchState) { state.Outcome = Kept }), b.Tidy(ctx))
}

// Discard deletes the worktrees with whatever they hold and, unless it was merged or kept, the commit's branch.
func (b *Branch) Discard(ctx context.Context) error {
	if b.state.Outcome != "" {
		b.removeWorktrees()
		tip := cmp.Or(b.state.Commit, &Commit{SHA: b.state.Base}).SHA
		tree, err := b.git().ask(ctx, "rev-parse", tip+"^{tree}")
		if err != nil {
			return err
		}
		return b.update(func(state *BranchState) { state.Tip, state.Tree = tip, tree })
	}
	if err := b.deleteBranch(ctx); err != nil {
		return err
	}
	b.removeWorktrees()
	err := b.update(func(state *BranchState) { state.Outcome = Discarded })
	if err == nil {
		sandbox.RemoveTree(b.gitDir())
	}
	return err
}

// deleteBranch refuses one that the person has made their own.
func (b *Branch) deleteBranch(ctx context.Context) error {
	repository, commit := &b.state.Repository, b.state.Commit
	if commit == nil || commit.Branch == "" || !exists(repository.GitDir) {
		return nil
	}
	now, err := repository.resolve(ctx, "refs/heads/"+commit.Branch)
	switch {
	case err != nil || now == "":
		return err
	case now != commit.SHA:
		return fmt.Errorf("the branch %s has commits that are not Troupe's, so nothing was discarded", commit.Branch)
	case repository.checkedOut(ctx, commit.Branch):
		return fmt.Errorf("the branch %s is checked out, so nothing was discarded", commit.Branch)
	}
	writer, err := repository.writer(ctx)
	if err != nil {
		return err
	}
	return writer.do(ctx, "update-ref", "-d", "refs/heads/"+commit.Branch, now)
}
