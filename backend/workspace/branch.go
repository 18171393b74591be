package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"troupe/backend/sandbox"
	"troupe/backend/wholefile"
)

// ErrBranchInUse means that a run, or a person's decision, has the branch just now.
var ErrBranchInUse = errors.New("another run is working on this branch")

// Branch is the work of a run, and of the runs that continue it, apart from the person's checkout.
//
// It has a git directory of Troupe's own, which borrows the repository's history and none of its config or hooks.
// The repository itself is written only to add the finished commit, and when a person decides on that.
type Branch struct {
	folder  string
	history *Workspace
	box     *sandbox.Sandbox
	claim   *flock.Flock
	// deleting counts the removed worktrees that are still in the trash.
	deleting sync.WaitGroup

	// mutex guards the rest. It is held while the main worktree is read or changed.
	mutex sync.Mutex
	state BranchState
	// frozen counts the steps whose work in the main worktree has yet to be judged.
	frozen int
}

// Outcome is what a person has decided about a branch.
type Outcome string

// The outcomes.
const (
	Merged    Outcome = "merged"
	Kept      Outcome = "kept"
	Discarded Outcome = "discarded"
)

// BranchState is all that is known of a Branch. Each change is on disk before it is acted on.
type BranchState struct {
	Repository Repository
	// Base is the commit that it was cut from. Tip is the last record of the main worktree, and Tree its content.
	Base, Tip, Tree string
	// Setup prepares each new worktree.
	Setup     string
	Worktrees map[string]*worktreeState
	// Kept holds, by name, the steps' worktrees that a person has kept.
	Kept map[string]keptWork
	// Content is the main worktree's last snapshot, once that is gone.
	Content string
	// Runs lists the runs that have worked on it, oldest first.
	Runs []string

	Commit  *Commit
	Outcome Outcome
}

// OpenBranch reads the branch in a folder. Its worktrees keep their snapshots in history.
// The error is os.ErrNotExist if there is none.
func OpenBranch(folder string, history *Workspace) (*Branch, error) {
	b := &Branch{folder: folder, history: history, box: history.box}
	return b, b.load()
}

func (b *Branch) load() error {
	data, err := os.ReadFile(filepath.Join(b.folder, "state.json"))
	if err != nil {
		return err
	}
	if b.folder, err = sandbox.RealFolder(b.folder); err != nil {
		return err
	}
	b.state = BranchState{}
	err = json.Unmarshal(data, &b.state)
	b.state.Repository.box = b.box
	return err
}

func (b *Branch) save() error {
	data, err := json.Marshal(b.state)
	if err != nil {
		return err
	}
	return writeWhole(filepath.Join(b.folder, "state.json"), string(data))
}

func writeWhole(name, content string) error { return wholefile.Write(name, []byte(content)) }

// CutBranch starts a branch in a new folder, from the HEAD of the repository that history's folder is in.
func CutBranch(ctx context.Context, folder string, history *Workspace) (*Branch, error) {
	repository, head, err := FindRepository(ctx, history.folder, history.box)
	if err != nil {
		return nil, err
	}
	tree, err := repository.resolve(ctx, head+"^{tree}")
	if err != nil {
		return nil, err
	}
	b := &Branch{folder: folder, history: history, box: history.box}
	b.state = BranchState{Repository: *repository, Base: head, Tip: head, Tree: tree, Worktrees: map[string]*worktreeState{}}
	config := fmt.Sprintf("[core]\nrepositoryformatversion = 1\nbare = false\nfilemode = %[1]t\nsymlinks = %[1]t\nlongpaths = true\n", runtime.GOOS != "windows")
	if len(head) > 40 {
		config += "[extensions]\nobjectformat = sha256\n"
	}
	excluded, _ := os.ReadFile(filepath.Join(repository.Common, "info", "exclude"))
	files := map[string]string{
		"HEAD": head + "\n", "refs/heads/base": head + "\n", "config": config, "info/exclude": neverCommitted + string(excluded),
		"objects/info/alternates": filepath.ToSlash(repository.objects()[0]) + "\n",
	}
	if shallow, err := os.ReadFile(filepath.Join(repository.Common, "shallow")); err == nil {
		files["shallow"] = string(shallow)
	}
	for name, content := range files {
		if err := writeWhole(filepath.Join(b.gitDir(), name), content); err != nil {
			return nil, err
		}
	}
	return b, errors.Join(b.save(), b.load())
}

// Name is that of its folder.
func (b *Branch) Name() string { return filepath.Base(b.folder) }

func (b *Branch) gitDir() string { return filepath.Join(b.folder, "git") }

func (b *Branch) git() git {
	own := ownGit(b.box, b.gitDir())
	own.readable = b.state.Repository.objects()
	return own
}

// State must not be changed.
func (b *Branch) State() BranchState {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.state
}

// Claim keeps all others from changing the branch until Release. Only its holder may change it.
func (b *Branch) Claim(ctx context.Context) error {
	// A run that has just ended may still be tidying up.
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	b.claim = flock.New(filepath.Join(b.folder, "lock"))
	if claimed, _ := b.claim.TryLockContext(ctx, 10*time.Millisecond); !claimed {
		return ErrBranchInUse
	}
	sandbox.RemoveTree(b.trash())
	// Git leaves this behind when it is killed.
	worktrees, _ := os.ReadDir(filepath.Join(b.gitDir(), "worktrees"))
	for _, worktree := range worktrees {
		_ = os.Remove(filepath.Join(b.gitDir(), "worktrees", worktree.Name(), "index.lock"))
	}
	if err := b.load(); err != nil {
		b.Release()
		return err
	}
	for name, state := range b.state.Worktrees {
		if state.Begun != nil {
			// A crash cut it short. At worst, a failure leaves its files in the diff that the person reads.
			_ = b.worktree(name).endAside(ctx)
		}
	}
	return nil
}

// Release ends a Claim.
func (b *Branch) Release() {
	b.deleting.Wait()
	_ = b.claim.Unlock()
}

// update changes the state and saves it.
func (b *Branch) update(change func(*BranchState)) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	change(&b.state)
	return b.save()
}

// Join records that a run works on the branch.
func (b *Branch) Join(run string) error {
	if slices.Contains(b.State().Runs, run) {
		return nil
	}
	return b.update(func(state *BranchState) { state.Runs = append(state.Runs, run) })
}

// Leave records that a run has been deleted. With the last one the branch's folder goes; its commit stays in the repository.
func (b *Branch) Leave(run string) error {
	err := b.update(func(state *BranchState) {
		state.Runs = slices.DeleteFunc(state.Runs, func(id string) bool { return id == run })
	})
	if err == nil && len(b.state.Runs) == 0 {
		b.removeWorktrees()
		sandbox.RemoveTree(b.folder)
	}
	return err
}

// checkpoint records the main worktree as the tip, if that is there and holds no unjudged work.
func (b *Branch) checkpoint(ctx context.Context) error {
	if !b.HasMain() || b.frozen > 0 {
		return nil
	}
	tree, err := b.worktree(mainWorktree).work(ctx)
	if err != nil || tree == b.state.Tree {
		return err
	}
	tip, err := b.git().commit(ctx, troupe, tree, "Work so far", b.state.Tip)
	if err != nil {
		return err
	}
	b.state.Tip, b.state.Tree = tip, tree
	return b.save()
}

// Record brings Changes and Unmerged up to date with the worktrees.
func (b *Branch) Record(ctx context.Context) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	err := b.checkpoint(ctx)
	for _, t := range b.stepsWorktrees() {
		err = errors.Join(err, t.record(ctx))
	}
	return err
}

// HasMain reports whether the main worktree is there.
func (b *Branch) HasMain() bool {
	main := b.worktree(mainWorktree)
	return main.worktreeState != nil && exists(main.root)
}

// Freeze keeps what happens in the main worktree from now on out of new worktrees, until thaw.
func (b *Branch) Freeze(ctx context.Context) (thaw func(), err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err := b.checkpoint(ctx); err != nil {
		return nil, err
	}
	b.frozen++
	return func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.frozen--
	}, nil
}

// Unsaved lists the folders of the worktrees that are still there. After Tidy, each holds work that is nowhere else.
func (b *Branch) Unsaved() (folders []string) {
	for name := range b.State().Worktrees {
		folders = append(folders, b.worktree(name).Folder)
	}
	slices.Sort(folders)
	return folders
}

// Tidy removes each worktree that holds nothing but what it began with, or what has been committed.
func (b *Branch) Tidy(ctx context.Context) error {
	defer b.deleting.Wait()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, t := range b.stepsWorktrees() {
		if err := t.removeIfUnchanged(ctx); err != nil {
			return err
		}
	}
	main := b.worktree(mainWorktree)
	if main.worktreeState == nil {
		return nil
	} else if !exists(main.root) {
		return main.remove()
	}
	if err := b.checkpoint(ctx); err != nil {
		return err
	}
	saved, err := b.savedTree(ctx)
	if err != nil || saved != b.state.Tree {
		return err
	}
	if b.state.Content, err = main.History.Snapshot(ctx); err != nil {
		return err
	}
	return main.remove()
}

// savedTree is the content that the repository has of the branch.
func (b *Branch) savedTree(ctx context.Context) (string, error) {
	if commit := b.state.Commit; commit != nil && commit.Published {
		return commit.Tree, nil
	}
	return b.git().ask(ctx, "rev-parse", b.state.Base+"^{tree}")
}

// Content names the main worktree's content as a snapshot does, also once that is gone.
func (b *Branch) Content(ctx context.Context) (string, error) {
	if b.HasMain() {
		return b.History().Snapshot(ctx)
	}
	return b.state.Content, nil
}

// Changes compares the work, as it was last recorded, with the commit that the branch was cut from.
func (b *Branch) Changes(ctx context.Context) ([]Change, error) {
	state := b.State()
	return b.changes(ctx, state.Base, state.Tree)
}

func (b *Branch) changes(ctx context.Context, before, after string) ([]Change, error) {
	found, err := b.git().differences(ctx, before, after)
	if err != nil || len(found) == 0 {
		return []Change{}, err
	}
	return b.git().changes(ctx, found, nil, before, after)
}

// slug makes a few words of a message's first line fit for a branch's name.
func slug(message string) string {
	subject, _, _ := strings.Cut(strings.ToLower(message), "\n")
	words := strings.FieldsFunc(subject, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.Join(words[:min(len(words), 6)], "-")
	if name == "" {
		return "work"
	}
	return strings.ToValidUTF8(name[:min(len(name), 60)], "")
}
