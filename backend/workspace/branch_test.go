package workspace_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"troupe/backend/sandbox"
	"troupe/backend/workspace"
)

// project is a person's repository, and a data folder beside it.
type project struct {
	*testing.T
	root, data string
	box        *sandbox.Sandbox
}

func newProject(t *testing.T) *project {
	t.Parallel()
	p := &project{T: t, root: t.TempDir(), data: t.TempDir()}
	p.box = sandbox.New(sandbox.Config{DataDir: p.data, CacheDir: filepath.Join(p.data, "cache")})
	p.sh(p.root, `git init -q -b main && git config user.name Owner && git config user.email owner@example.invalid
		mkdir sub; echo a > a; echo b > b; echo c > sub/c; echo '*.local' > .gitignore; git add . && git commit -qm Start`)
	return p
}

func (p *project) sh(folder, script string) string {
	p.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = folder
	output, err := command.CombinedOutput()
	require.NoError(p, err, "%s", output)
	return strings.TrimSpace(string(output))
}

func (p *project) cut(folder string) (*workspace.Branch, string) {
	branch, err := workspace.CutBranch(p.Context(), filepath.Join(p.data, "work"), workspace.Open(folder, filepath.Join(p.data, "history"), p.box))
	require.NoError(p, err)
	main, err := branch.Main(p.Context())
	require.NoError(p, err)
	return branch, main.Folder
}

func (p *project) committed(script string) (*workspace.Branch, workspace.Commit) {
	branch, folder := p.cut(p.root)
	p.sh(folder, script)
	commit, err := branch.Commit(p.Context(), "Do the work")
	require.NoError(p, err)
	return branch, commit
}

const everything = `git rev-parse HEAD; git ls-files -s; find . -name .git -prune -o -type f -print | sort | xargs cksum`

func TestAMergeThatWouldLoseAnythingChangesNothing(t *testing.T) {
	for name, c := range map[string][2]string{
		"a changed file":            {"echo mine > a", "uncommitted work in a"},
		"a staged file":             {"echo mine > a; git add a", "uncommitted work in a"},
		"a change that git ignores": {"git update-index --assume-unchanged a; echo mine > a", "uncommitted work in a"},
		"a file to be removed":      {"echo mine > b", "uncommitted work in b"},
		"an untracked file":         {"mkdir new; echo mine > new/file", "uncommitted work in new/file"},
		"an ignored file":           {"echo mine > x.local", "uncommitted work in x.local"},
		"a file where a folder is":  {"echo new >> .git/info/exclude; echo mine > new", "uncommitted work in new"},
		"a folder where a file is":  {"mkdir x.local; echo mine > x.local/y", "uncommitted work in x.local/y"},
		"a conflicting commit":      {"echo mine > a; git commit -qam Mine", "conflicts in a"},
		"no branch":                 {"git checkout -q --detach", "check out the branch"},
		"a filter":                  {"git config filter.x.smudge cat; echo 'a filter=x' > .gitattributes", "git filter x"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			branch, commit := p.committed("echo new > a; rm b; mkdir new; echo new > new/file; echo > .gitignore; echo new > x.local")
			p.sh(p.root, c[0])
			before := p.sh(p.root, everything)
			require.ErrorContains(t, branch.Merge(t.Context()), c[1])
			assert.Equal(t, before, p.sh(p.root, everything))
			assert.Equal(t, commit.SHA, p.sh(p.root, "git rev-parse "+commit.Branch))
		})
	}
}

func TestAMergeJoinsLaterCommitsAndKeepsOtherUncommittedWork(t *testing.T) {
	p := newProject(t)
	branch, _ := p.committed("echo new > a")
	p.sh(p.root, "echo later > b; git commit -qam Later; echo mine > sub/c; touch a")
	require.NoError(t, branch.Merge(t.Context()))
	assert.Equal(t, "new\nlater\nmine\n M sub/c\n4", p.sh(p.root, "cat a b sub/c; git status --porcelain; git rev-list --count HEAD; git fsck --no-dangling"))
}

func TestARepositorysHooksAndConfigRunNothing(t *testing.T) {
	p := newProject(t)
	p.sh(p.root, `echo 'b filter=x' > .gitattributes; git add .; git commit -qm Attributes; touch b
		printf '#!/bin/sh\ntouch %s/.git/ran\n' "$PWD" > .git/mark; chmod +x .git/mark
		for hook in reference-transaction post-index-change post-checkout post-merge pre-commit; do cp .git/mark .git/hooks/$hook; done
		for key in core.fsmonitor filter.x.clean filter.x.smudge gpg.program; do git config $key "$PWD/.git/mark"; done
		git config hook.x.command "$PWD/.git/mark"; for event in reference-transaction post-index-change; do git config --add hook.x.event $event; done
		git config commit.gpgSign true; git config filter.x.required true`)
	branch, _ := p.committed("echo new > a")
	require.NoError(t, branch.Merge(t.Context()))
	assert.NoFileExists(t, filepath.Join(p.root, ".git", "ran"))
}

func TestAStepSeesItsHistoryAndCanWriteNoneOfIt(t *testing.T) {
	p := newProject(t)
	if !p.box.Status().Confined {
		t.Skip(p.box.Status().Reason)
	}
	_, folder := p.cut(filepath.Join(p.root, "sub"))
	var output strings.Builder
	command := sandbox.Shell(`git log --format=%s; ls; git branch mine 2>/dev/null || echo refused; cat `+p.root+`/a 2>/dev/null`, sandbox.Policy{Workspace: folder})
	command.Stdout = &output
	_, err := p.box.Run(t.Context(), command)
	require.NoError(t, err)
	assert.Equal(t, "Start\nc\nrefused\n", output.String())
}

func TestOnlyWorktreesWithNothingUnsavedAreRemoved(t *testing.T) {
	p := newProject(t)
	branch, main := p.cut(p.root)
	idle, _ := branch.Worktree(t.Context(), "idle")
	busy, _ := branch.Worktree(t.Context(), "busy")
	p.sh(busy.Folder, "echo work > a")
	p.sh(main, "echo work > b; echo KEY=1 > .env")
	require.NoError(t, branch.Tidy(t.Context()))
	assert.Equal(t, []string{busy.Folder, main}, branch.Unsaved())
	assert.NoDirExists(t, idle.Folder)

	commit, err := branch.Commit(t.Context(), "Change b")
	require.NoError(t, err)
	assert.Equal(t, []string{"b"}, commit.Files)
	require.NoError(t, branch.Tidy(t.Context()))
	assert.Equal(t, []string{busy.Folder}, branch.Unsaved())
}

func TestASecondCommitReplacesTheFirstUnlessItWasTakenUp(t *testing.T) {
	p := newProject(t)
	branch, first := p.committed("echo 1 > a")
	again := func(script string) workspace.Commit {
		require.NoError(t, branch.Tidy(t.Context()))
		main, err := branch.Main(t.Context())
		require.NoError(t, err)
		p.sh(main.Folder, script)
		commit, err := branch.Commit(t.Context(), "Do the work")
		require.NoError(t, err)
		return commit
	}
	assert.Equal(t, first, again(":"))
	second := again("echo 2 > b")
	assert.Equal(t, "a\nb", p.sh(p.root, "git show --format= --name-only "+first.Branch))

	p.sh(p.root, "git checkout -q "+second.Branch)
	require.ErrorContains(t, branch.Discard(t.Context()), "checked out")
	assert.Equal(t, first.Branch+"-2", again("echo 3 > b").Branch)
	assert.Equal(t, second.SHA, p.sh(p.root, "git rev-parse HEAD"))
}

func TestABranchThatAnyWorktreeHasIsNotDiscarded(t *testing.T) {
	for _, format := range []string{"--ref-format=reftable", "--object-format=sha256", "--object-format=sha1"} {
		t.Run(format, func(t *testing.T) {
			p := newProject(t)
			p.root = t.TempDir()
			if err := exec.Command("git", "init", "-q", "-b", "trunk", format, p.root).Run(); err != nil {
				t.Skip("this git has no such format")
			}
			p.sh(p.root, "git -c user.name=Owner -c user.email=owner@example.invalid commit -q --allow-empty -m Start")
			branch, commit := p.committed("echo new > a")
			repository := branch.State().Repository
			assert.Equal(t, "trunk", repository.Current(t.Context()))
			p.sh(p.root, "git worktree add -q "+filepath.Join(t.TempDir(), "other")+" "+commit.Branch)
			require.ErrorContains(t, branch.Discard(t.Context()), "checked out")
		})
	}
}

func TestABranchCanBeCutInAShallowCloneAndInALinkedWorktree(t *testing.T) {
	for name, script := range map[string]string{
		"shallow": `git commit -q --allow-empty -m Second; git clone -q --depth 1 "file://$PWD" "$TO"`,
		"linked":  `git worktree add -q "$TO"`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			other := filepath.Join(t.TempDir(), "other")
			p.sh(p.root, "TO="+other+"; "+script)
			p.root = other
			branch, _ := p.committed("echo new > a")
			require.NoError(t, branch.Merge(t.Context()))
			assert.Equal(t, "new", p.sh(other, "cat a; git status --porcelain"))
		})
	}
}

func TestAFolderWithoutACommitSaysSoUntilItHasOne(t *testing.T) {
	p := newProject(t)
	empty, untracked := t.TempDir(), filepath.Join(p.root, "untracked")
	p.sh(empty, "git init -q")
	require.NoError(t, os.Mkdir(untracked, 0o700))
	for folder, reason := range map[string]error{empty: workspace.ErrNoCommit, untracked: workspace.ErrNoRepository, t.TempDir(): workspace.ErrNoRepository} {
		_, _, err := workspace.FindRepository(t.Context(), folder, p.box)
		require.ErrorIs(t, err, reason)
		require.NoError(t, workspace.MakeRepository(t.Context(), folder, p.box))
		assert.Equal(t, "First commit", p.sh(folder, "git log --format=%s"))
	}
}

func TestEveryShapeOfChangeReachesTheCommit(t *testing.T) {
	for script, changes := range map[string]string{
		"echo z > a":                         "M a",
		"chmod +x a; rm b":                   "M a D b",
		"rm a; mkdir a; echo x > a/x":        "D a A a/x",
		"rm -r sub; echo x > sub":            "A sub D sub/c",
		"mv sub moved; ln -s moved sub":      "A moved/c A sub D sub/c",
		"echo x > ':(x)*'; echo x > x.local": "A :(x)*",
	} {
		t.Run(script, func(t *testing.T) {
			p := newProject(t)
			_, commit := p.committed(script)
			assert.Equal(t, strings.Fields(changes), strings.Fields(p.sh(p.root, "git show --format= --no-renames --name-status "+commit.SHA)))
		})
	}
}

func TestWhatACrashCutShortStaysOutOfTheCommit(t *testing.T) {
	p := newProject(t)
	branch, folder := p.cut(p.root)
	p.sh(folder, "echo work > b")
	main, err := branch.Main(p.Context())
	require.NoError(t, err)
	_, err = main.Aside(p.Context(), true)
	require.NoError(t, err)
	p.sh(folder, "echo half > installed; echo half >> a")
	beside, err := branch.Worktree(p.Context(), "beside")
	require.NoError(t, err)
	assert.Equal(t, "a\nb\nsub\nwork", p.sh(beside.Folder, "ls; cat b"))

	revived, err := workspace.OpenBranch(filepath.Join(p.data, "work"), workspace.Open(p.root, filepath.Join(p.data, "history"), p.box))
	require.NoError(t, err)
	require.NoError(t, revived.Claim(p.Context()))
	defer revived.Release()
	commit, err := revived.Commit(p.Context(), "Do the work")
	require.NoError(t, err)
	assert.Equal(t, []string{"b"}, commit.Files)
}

func TestAFileThatMayBeAnotherWritersIsNoLitter(t *testing.T) {
	p := newProject(t)
	branch, folder := p.cut(p.root)
	main, err := branch.Main(p.Context())
	require.NoError(t, err)
	for name, alone := range map[string]bool{"litter": true, "theirs": false} {
		end, err := main.AsideIf(p.Context(), func() bool { return alone })
		require.NoError(t, err)
		p.sh(folder, "touch "+name)
		require.NoError(t, end())
	}
	commit, err := branch.Commit(p.Context(), "Do the work")
	require.NoError(t, err)
	assert.Equal(t, []string{"theirs"}, commit.Files)
}

func TestKeepingBringsBackADeletedBranch(t *testing.T) {
	p := newProject(t)
	branch, commit := p.committed("echo work > a")
	p.sh(p.root, "git branch -qD "+commit.Branch+"; git gc -q --prune=now")
	require.NoError(t, branch.Keep(p.Context(), "Unfinished"))
	assert.Equal(t, "work", p.sh(p.root, "git show "+commit.Branch+":a"))
}

func TestWorkAfterAMergeBuildsOnIt(t *testing.T) {
	p := newProject(t)
	branch, _ := p.committed("echo first > a")
	require.NoError(t, branch.Merge(p.Context()))
	main, err := branch.Main(p.Context())
	require.NoError(t, err)
	for _, word := range []string{"second", "third"} {
		p.sh(main.Folder, "echo "+word+" > a")
		_, err = branch.Commit(p.Context(), "Go on")
		require.NoError(t, err)
	}
	require.NoError(t, branch.Merge(p.Context()))
	assert.Equal(t, "third\nGo on\nDo the work\nStart", p.sh(p.root, "cat a; git log --format=%s"))
}

func TestGitWorksInAWorktreeThatHasMoved(t *testing.T) {
	p := newProject(t)
	_, folder := p.cut(p.root)
	p.sh(folder, "echo work > a")
	p.sh(p.data, "mv work moved")
	branch, err := workspace.OpenBranch(filepath.Join(p.data, "moved"), workspace.Open(p.root, filepath.Join(p.data, "history"), p.box))
	require.NoError(t, err)
	main, err := branch.Main(p.Context())
	require.NoError(t, err)
	assert.Equal(t, "a", p.sh(main.Folder, "git diff --name-only HEAD"))
}

func TestANewWorktreesSnapshotHoldsWhatGitWrote(t *testing.T) {
	p := newProject(t)
	branch, folder := p.cut(p.root)
	p.sh(folder, `echo 'b eol=crlf' > .gitattributes; echo changed > b`)
	shared, err := branch.History().Snapshot(p.Context())
	require.NoError(p, err)
	own, err := branch.Worktree(p.Context(), "own")
	require.NoError(p, err)
	written, err := own.History.Snapshot(p.Context())
	require.NoError(p, err)
	diff, err := own.History.Diff(p.Context(), shared, written)
	require.NoError(p, err)
	assert.Contains(t, diff, "+changed\r\n")
}

func TestWorkThatAnUnconfinedAgentStagedIsCommitted(t *testing.T) {
	p := newProject(t)
	branch, folder := p.cut(p.root)
	require.NoError(p, branch.Record(p.Context()))
	p.sh(folder, "echo changed > a; git add a")
	commit, err := branch.Commit(p.Context(), "Change a")
	require.NoError(p, err)
	assert.Equal(t, []string{"a"}, commit.Files)
}

func TestABranchIsNamedInTheLanguageOfItsMessage(t *testing.T) {
	p := newProject(t)
	branch, folder := p.cut(p.root)
	p.sh(folder, "echo changed > a")
	commit, err := branch.Commit(p.Context(), "导出：支持 CSV")
	require.NoError(p, err)
	assert.Equal(t, "troupe/导出-支持-csv-work", commit.Branch)
	assert.Equal(t, commit.SHA, p.sh(p.root, "git rev-parse "+commit.Branch))
}
