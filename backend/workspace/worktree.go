package workspace

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"troupe/backend/sandbox"
)

const mainWorktree = "main"

// Worktree is a folder with a branch's files: the main one, which the run's steps share, or one step's own.
type Worktree struct {
	// Folder is where steps work: the worktree's match of the person's workspace.
	Folder  string
	History *Workspace

	*worktreeState
	branch     *Branch
	name, root string
}

type worktreeState struct {
	// Step is whose it is. Work is its content at the last record, unless that was what it began with.
	Step, Work string
	// Base is the commit that the work in it builds on.
	Base string
	// Filling is content that its files are being changed to. Whoever finds it set finishes that.
	Filling string
	// Prepared is the setup command that has succeeded in it.
	Prepared string
	// Litter gives the hash of each file that a setup or a check has made. Unless it changes, it is not part of the work.
	Litter map[string]string
	// Begun is set while a setup or a check runs.
	Begun *aside
	// Conflicts are the files that the last merge left to the worker, after that Turn of work. They start with Marker.
	Conflicts []string
	Turn      int
	Marker    string

	// captured is the tree of the last capture, less that litter, and index the file that it was written from. Git replaces that to change it.
	captured  string
	less      map[string]string
	index     fs.FileInfo
	refreshed bool
	// busy is held while git is at work on its index.
	busy sync.Mutex
}

// worktree has no state if there is none of that name.
func (b *Branch) worktree(name string) *Worktree {
	root := filepath.Join(b.folder, "worktrees", name)
	folder := filepath.Join(root, b.state.Repository.prefix())
	return &Worktree{folder, b.history.copyAt(folder, b.Name()+"-"+name), b.state.Worktrees[name], b, name, root}
}

// History is that of the main worktree, whether or not it is there.
func (b *Branch) History() *Workspace { return b.worktree(mainWorktree).History }

// Main gives the main worktree, and makes it if it is not there.
func (b *Branch) Main(ctx context.Context) (*Worktree, error) { return b.Worktree(ctx, mainWorktree) }

// Worktree gives the worktree of that name. One that is not there is cut from the work so far.
func (b *Branch) Worktree(ctx context.Context, name string) (*Worktree, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	t := b.worktree(name)
	fresh := t.worktreeState == nil || t.Filling == "" && !exists(t.root)
	if fresh {
		if err := t.cut(ctx); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(t.fill(ctx), t.relink()); err != nil {
		return nil, err
	}
	repository := &b.state.Repository
	if fresh && exists(t.History.indexFile()) {
		// At worst, a failure has the first snapshot read every file.
		_ = t.apart(func() error {
			versions, err := t.staged(ctx)
			prefix := repository.prefix()
			return errors.Join(err, t.History.trust(ctx, func(name string) version { return versions[path.Join(prefix, name)] }))
		})
	}
	b.box.SetOrigin(t.Folder, sandbox.Origin{Workspace: repository.Folder, Readable: append(repository.objects(), b.gitDir(), t.root)})
	return t, nil
}

func (t *Worktree) cut(ctx context.Context) error {
	b := t.branch
	// The main worktree's HEAD stays at the base, so that git diff HEAD shows all the work.
	base := b.state.Base
	if t.name != mainWorktree {
		if err := b.checkpoint(ctx); err != nil {
			return err
		}
		base = b.state.Tip
	}
	for _, like := range []*Workspace{b.History(), b.history.spare(), b.history} {
		if t.History.startFrom(like) {
			break
		}
	}
	sandbox.RemoveTree(t.root)
	sandbox.RemoveTree(t.gitDir())
	t.worktreeState = &worktreeState{Base: base, Filling: b.state.Tree}
	if kept, was := b.state.Kept[t.name]; was {
		t.Base, t.Filling = kept.Base, kept.Commit.Tree
		delete(b.state.Kept, t.name)
	}
	b.state.Worktrees[t.name] = t.worktreeState
	return b.save()
}

func (t *Worktree) gitDir() string { return filepath.Join(t.branch.gitDir(), "worktrees", t.name) }

func (t *Worktree) git() git {
	own := t.branch.git()
	own.dir, own.tree, own.writable = t.gitDir(), t.root, []string{t.branch.gitDir()}
	return own
}

// relink points the worktree and its git directory at each other. A restore can have moved them.
func (t *Worktree) relink() error {
	link := filepath.Join(t.root, ".git")
	if filepath.Clean(pathNamedIn(link)) == t.gitDir() {
		return nil
	}
	if err := writeWhole(filepath.Join(t.gitDir(), "gitdir"), filepath.ToSlash(link)+"\n"); err != nil {
		return err
	}
	return writeWhole(link, "gitdir: "+filepath.ToSlash(t.gitDir())+"\n")
}

// fill brings the files in line with the saved state, if they are not.
func (t *Worktree) fill(ctx context.Context) error {
	if t.Filling == "" {
		return nil
	}
	err := errors.Join(
		t.relink(),
		writeWhole(filepath.Join(t.gitDir(), "commondir"), "../..\n"),
		writeWhole(filepath.Join(t.gitDir(), "HEAD"), t.Base+"\n"))
	if err != nil {
		return err
	}
	// Ending git midway would leave the index locked.
	checkout, wanted := t.git(), t.Filling
	checkout.settings = append(checkout.settings, "checkout.workers", "0")
	if err := t.apart(func() error { return checkout.do(context.WithoutCancel(ctx), "read-tree", "--reset", "-u", wanted) }); err != nil {
		return err
	}
	t.Filling = ""
	return errors.Join(os.MkdirAll(t.Folder, 0o700), t.branch.save())
}

// apart lets go of the branch's mutex for slow work in a step's own worktree, so that several can go on at once.
func (t *Worktree) apart(work func() error) error {
	if t.name != mainWorktree {
		t.branch.mutex.Unlock()
		defer t.branch.mutex.Lock()
	}
	t.busy.Lock()
	defer t.busy.Unlock()
	return work()
}

// Unprepared gives the branch's setup command, unless it has succeeded in this worktree.
func (t *Worktree) Unprepared() string {
	if setup := t.branch.State().Setup; setup != t.Prepared {
		return setup
	}
	return ""
}

// MarkPrepared records that a setup command has succeeded here. Later worktrees need it too.
func (t *Worktree) MarkPrepared(setup string) error {
	return t.branch.update(func(state *BranchState) { state.Setup, t.Prepared = setup, setup })
}

// CatchUp merges the main worktree's work into this one's, after a turn of work here. It gives the files
// in conflict, and goes on giving them until a later turn has taken the markers out.
func (t *Worktree) CatchUp(ctx context.Context, turn int) (conflicts []string, err error) {
	b := t.branch
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if conflicts = t.unresolved(turn); len(conflicts) > 0 {
		return conflicts, nil
	}
	if err := b.checkpoint(ctx); err != nil || t.Base == b.state.Tip {
		return nil, err
	}
	tree, err := t.capture(ctx)
	if err != nil {
		return nil, err
	}
	ours, err := b.git().commit(ctx, troupe, tree, "One step's work", t.Base)
	if err != nil {
		return nil, err
	}
	if tree, conflicts, err = b.git().merge(ctx, ours, b.state.Tip); err != nil {
		return nil, err
	}
	t.Base, t.Filling, t.Conflicts, t.Turn, t.Marker = b.state.Tip, tree, conflicts, turn, "<<<<<<< "+ours
	if err := b.save(); err != nil {
		return nil, err
	}
	return t.unresolved(turn), t.fill(ctx)
}

// unresolved names files from Folder.
func (t *Worktree) unresolved(turn int) (names []string) {
	root, err := os.OpenRoot(t.root)
	if err != nil {
		return t.Conflicts
	}
	defer root.Close()
	disk := &files{Root: root}
	for _, name := range t.Conflicts {
		_, text, _ := disk.content(name)
		if turn == t.Turn || bytes.Contains(text, []byte(t.Marker)) || bytes.Contains(text, []byte(">>>>>>> "+t.Base)) {
			names = append(names, strings.TrimPrefix(name, t.branch.state.Repository.prefix()+"/"))
		}
	}
	return names
}

// Land makes this worktree's content the main one's. Nothing may have changed that since CatchUp.
func (t *Worktree) Land(ctx context.Context) error {
	b := t.branch
	b.mutex.Lock()
	defer b.mutex.Unlock()
	tree, err := t.capture(ctx)
	if err != nil || tree == b.state.Tree {
		return err
	}
	tip, err := b.git().commit(ctx, troupe, tree, "One step's work", b.state.Tip)
	if err != nil {
		return err
	}
	main := b.worktree(mainWorktree)
	b.state.Tip, b.state.Tree, main.Filling, t.Base = tip, tree, tree, tip
	if err := b.save(); err != nil {
		return err
	}
	return main.fill(ctx)
}
