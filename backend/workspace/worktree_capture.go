package workspace

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// stage brings the index up to date. By itself, git add would store anew each file that is
// as young as the index, which in a new worktree is most of them.
func (t *Worktree) stage(ctx context.Context) error {
	names, err := t.git().list(ctx, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
	if err != nil || len(names) == 0 {
		return err
	}
	slices.Sort(names)
	if t.git().given(strings.Join(names, "\x00")+"\x00").do(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin") == nil {
		return nil
	}
	// That refuses a few changes, such as a folder that has become a link.
	return t.git().do(ctx, "add", "--all")
}

// capture stores the work as it is on disk, and names it.
func (t *Worktree) capture(ctx context.Context) (tree string, err error) {
	if err := t.fill(ctx); err != nil {
		return "", err
	}
	litter := t.Litter
	err = t.apart(func() (err error) {
		defer func() { tree = t.captured }()
		ctx, index := context.WithoutCancel(ctx), filepath.Join(t.gitDir(), "index")
		// Git reads again, at each look, every file that is of the same second as its index. Only the main worktree has many looks.
		if info, err := os.Stat(index); err == nil && t.name == mainWorktree && !t.refreshed && time.Now().Unix() > info.ModTime().Unix() {
			t.refreshed, _ = true, t.git().do(ctx, "update-index", "-q", "--refresh")
		}
		if err := t.stage(ctx); err != nil {
			return err
		}
		if now, err := os.Stat(index); err == nil && t.captured != "" && maps.Equal(litter, t.less) && os.SameFile(now, t.index) && now.ModTime().Equal(t.index.ModTime()) {
			return nil
		}
		t.captured, err = t.writeTree(ctx, litter)
		t.index, _ = os.Stat(index)
		t.less = litter
		return err
	})
	return tree, err
}

func (t *Worktree) writeTree(ctx context.Context, litter map[string]string) (string, error) {
	if len(litter) > 0 {
		versions, err := t.staged(ctx)
		if err != nil {
			return "", err
		}
		var names strings.Builder
		for name, hash := range litter {
			if versions[name].Hash == hash {
				names.WriteString(name + "\x00")
			}
		}
		if err := t.git().given(names.String()).do(ctx, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	return t.git().ask(ctx, "write-tree")
}

func (t *Worktree) staged(ctx context.Context) (map[string]version, error) {
	entries, err := t.git().list(ctx, "ls-files", "--stage", "-z")
	versions := make(map[string]version, len(entries))
	for _, entry := range entries {
		about, name, _ := strings.Cut(entry, "\t")
		words := strings.Fields(about)
		versions[name] = version{words[0], words[1]}
	}
	return versions, err
}
