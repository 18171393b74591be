package service

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"troupe/backend/store"
	"troupe/backend/workflow"
	"troupe/backend/workspace"
)

// Branches shows the work of runs that have a branch of their own, and takes a person's decision on it.
type Branches struct{ *core }

// Branch is a run's work apart from the person's checkout. The runs that continue one another share it.
type Branch struct {
	// State is working, uncommitted, empty, committed, kept, merged or discarded.
	State string `json:"state"`
	// Repository is the person's folder, and Into the branch that they have checked out there now, if any.
	Repository string `json:"repository"`
	Into       string `json:"into"`
	Base       string `json:"base"`
	// Name, SHA and Message are empty until there is a commit.
	Name    string `json:"name"`
	SHA     string `json:"sha"`
	Message string `json:"message"`
	// Changes is all the work against Base: while the run works, as far as it has been merged or recorded.
	Changes []workspace.Change `json:"changes"`
	// Unmerged is the work of each step that stopped in a worktree of its own.
	Unmerged []workspace.Unmerged `json:"unmerged"`
	// Worktrees are the folders that are still there. Once the run has ended, each holds work that is nowhere else.
	Worktrees []string `json:"worktrees"`
	// Actions lists which of merge, keep and discard are open now. After a merge or a keep, discard removes only Worktrees.
	Actions []string `json:"actions"`
}

// Get gives a run's branch with its diff. It is not-found for a run that has none.
func (b *Branches) Get(runID string) (Branch, error) {
	run, branch, err := b.findBranch(runID)
	if err != nil {
		return Branch{}, err
	}
	live := b.liveRunOn(branch)
	// A run that was killed, or waits, has not recorded its latest work.
	if len(branch.Unsaved()) > 0 && (live == nil || live.Status == workflow.Waiting) && branch.Claim(b.life) == nil {
		_ = branch.Record(b.life) // The last record is shown instead.
		branch.Release()
	}
	state := branch.State()
	view := Branch{
		Repository: state.Repository.Folder, Into: state.Repository.Current(b.life), Base: state.Base,
		Changes: []workspace.Change{}, Unmerged: []workspace.Unmerged{}, Worktrees: orEmpty(branch.Unsaved()),
	}
	if commit := state.Commit; commit != nil && commit.Published {
		view.Name, view.SHA, view.Message = commit.Branch, commit.SHA, commit.Message
	}
	if state.Outcome != workspace.Discarded {
		if view.Changes, err = branch.Changes(b.life); err != nil {
			return Branch{}, err
		}
	}
	if state.Outcome != workspace.Discarded && (live == nil || live.Status == workflow.Waiting) {
		if view.Unmerged, err = branch.Unmerged(b.life); err != nil {
			return Branch{}, err
		}
	}
	view.State, view.Actions = standingOf(view, state, live != nil)
	for _, work := range view.Unmerged {
		err = errors.Join(err, b.maskChanges(run, work.Changes))
	}
	return view, errors.Join(err, b.maskChanges(run, view.Changes))
}

func standingOf(view Branch, state workspace.BranchState, live bool) (standing string, actions []string) {
	actions = []string{}
	if slices.ContainsFunc(view.Unmerged, func(work workspace.Unmerged) bool { return work.Folder != "" }) {
		actions = append(actions, "keep")
	}
	if len(view.Worktrees) > 0 {
		actions = append(actions, "discard")
	}
	committed := view.SHA != "" && state.Commit.Tree == state.Tree
	switch {
	case live:
		return "working", []string{}
	case state.Outcome == workspace.Discarded || committed && state.Outcome == workspace.Merged:
		return string(state.Outcome), actions
	case committed && state.Outcome == workspace.Kept:
		return string(state.Outcome), append([]string{"merge"}, actions...)
	case committed:
		return "committed", []string{"merge", "keep", "discard"}
	case len(view.Changes) > 0:
		return "uncommitted", []string{"keep", "discard"}
	case len(view.Worktrees) > 0:
		return "uncommitted", actions
	case len(view.Unmerged) > 0:
		return string(workspace.Kept), actions
	}
	return "empty", actions
}

// UndecidedBranch is work that waits for a merge, a keep or a discard.
type UndecidedBranch struct {
	Run      string `json:"run"`
	Workflow string `json:"workflow"`
	Title    string `json:"title"`
	// State is committed or uncommitted. Name is empty without a commit.
	State      string `json:"state"`
	Name       string `json:"name"`
	Repository string `json:"repository"`
}

// Undecided lists such branches by the last run on each, newest first.
func (b *Branches) Undecided() ([]UndecidedBranch, error) {
	if err := b.db.Reap(); err != nil {
		return nil, err
	}
	runs, err := b.db.BranchRuns(store.BoardFilter{})
	all := []UndecidedBranch{}
	for _, each := range runs {
		branch, err := b.branchOf(&each.Run)
		if err != nil {
			return nil, err
		} else if branch == nil || isLive(&each.Run) {
			continue
		}
		state := branch.State()
		waiting := UndecidedBranch{each.ID, each.Workflow, each.Title, "uncommitted", "", state.Repository.Folder}
		if commit := state.Commit; commit != nil && commit.Published && commit.Tree == state.Tree && state.Outcome == "" {
			waiting.State, waiting.Name = "committed", commit.Branch
		}
		if waiting.Name != "" || len(state.Worktrees) > 0 {
			all = append(all, waiting)
		}
	}
	return all, err
}

// Merge brings the run's commit into the branch that the person has checked out. It changes nothing
// where that would conflict, or touch a file with uncommitted changes.
func (b *Branches) Merge(runID string) (Branch, error) {
	return b.decide(runID, func(_ *store.Run, branch *workspace.Branch) error { return branch.Merge(b.life) })
}

// Keep leaves the commit on its branch in the repository. Work that has no commit gets one, marked as unfinished,
// and so does what each step left in a worktree of its own, on a further branch.
func (b *Branches) Keep(runID string) (Branch, error) {
	return b.decide(runID, func(run *store.Run, branch *workspace.Branch) error {
		return branch.Keep(b.life, "Unfinished: "+cmp.Or(run.Title, run.Workflow))
	})
}

// Discard deletes the worktrees and, unless it has been kept or merged, the branch. The run can then not be continued.
func (b *Branches) Discard(runID string) (Branch, error) {
	return b.decide(runID, func(_ *store.Run, branch *workspace.Branch) error { return branch.Discard(b.life) })
}

func (b *Branches) decide(runID string, act func(*store.Run, *workspace.Branch) error) (Branch, error) {
	run, branch, err := b.findBranch(runID)
	if err != nil {
		return Branch{}, err
	}
	err = b.withIdleBranch(branch, func() error { return act(run, branch) })
	if err != nil {
		return Branch{}, err
	}
	return b.Get(runID)
}

// withIdleBranch changes a branch that no run is using.
func (c *core) withIdleBranch(branch *workspace.Branch, change func() error) error {
	if live := c.liveRunOn(branch); live != nil {
		return refuse(Conflict, "The run %s is still working on this branch. Let it end, or stop it first.", live.ID)
	}
	err := branch.Claim(c.life)
	if err != nil {
		return refuse(Conflict, "%s", sentence(err.Error()))
	}
	defer branch.Release()
	if branch.State().Outcome == workspace.Discarded {
		return refuse(Conflict, "This work has been discarded.")
	}
	if err := change(); err != nil {
		return refuse(Conflict, "%s", sentence(err.Error()))
	}
	return c.db.Announce(append(listOf(branch.State().Runs, store.RunTopic), store.RunsTopic)...)
}

// Offer says why no branch can be cut in a folder, and what MakeRepository would do about it. It is empty if one can.
func (b *Branches) Offer(folder string) (string, error) {
	folder, err := b.chosenFolder(folder)
	if err != nil {
		return "", err
	}
	return b.offerFor(folder)
}

func (c *core) offerFor(folder string) (string, error) {
	const files = " of its files, but for ignored ones, .env files and private keys."
	switch _, _, err := workspace.FindRepository(c.life, folder, c.sandbox); {
	case errors.Is(err, workspace.ErrNoRepository):
		return sentence(err.Error()) + " Troupe can make it one, with a first commit" + files, nil
	case errors.Is(err, workspace.ErrNoCommit):
		return sentence(err.Error()) + " Troupe can make a first commit" + files, nil
	default:
		return "", err
	}
}

// MakeRepository takes up an Offer. It does nothing in a repository that has a commit.
func (b *Branches) MakeRepository(folder string) error {
	folder, err := b.chosenFolder(folder)
	if err != nil {
		return err
	}
	return workspace.MakeRepository(b.life, folder, b.sandbox)
}

func (c *core) chosenFolder(folder string) (string, error) {
	if strings.TrimSpace(folder) == "" {
		return "", badField("workspace", "Choose the folder of a git repository to work in.")
	}
	return c.checkWorkspace(folder)
}
