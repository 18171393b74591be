package tools

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"troupe/backend/sandbox"
	"troupe/backend/workspace/ignore"
)

// matches is the entries of one folder that a glob matched. Its path has forward slashes.
type matches struct {
	path    string
	entries []fs.DirEntry
}

type walker struct {
	*folder
	glob string
	// start is walked to, and through, even if .gitignore names it.
	start string
	found []matches
}

// glob finds what a pattern matches, folder by folder in a fixed order, less what .gitignore names.
// A pattern that names a folder is joined with within.
func (f *folder) glob(ctx context.Context, pattern, within string) ([]matches, error) {
	pattern, err := f.relative(pattern)
	if err != nil {
		return nil, err
	}
	pattern = filepath.ToSlash(pattern)
	start, rest := doublestar.SplitPattern(pattern)
	if info, err := os.Stat(filepath.Join(f.path, pattern)); err == nil {
		start, rest = pattern, ""
		if info.IsDir() {
			rest = within
		}
	}
	if !doublestar.ValidatePattern(rest) {
		return nil, doublestar.ErrBadPattern
	}
	if start, err = f.locate(start); err != nil {
		return nil, err
	}
	start = filepath.ToSlash(start)
	w := &walker{folder: f, start: start, glob: path.Join(escapeGlob(start, `\*?[]{}`), rest)}
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	w.walk(ctx, root, ".", ignore.Defaults())
	return w.found, ctx.Err()
}

func (w *walker) walk(ctx context.Context, root *os.Root, at string, rules ignore.Rules) {
	entries := entriesOf(root)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ignore.File }) {
		text, _, _ := readRegular(root, ignore.File)
		rules = rules.With(at, string(text))
	}
	here := matches{path: at}
	var folders []string
	for _, entry := range entries {
		name := path.Join(at, entry.Name())
		leadsToStart := strings.HasPrefix(w.start+"/", name+"/")
		belowStart := w.start == "." || strings.HasPrefix(name, w.start+"/")
		if !leadsToStart && (!belowStart || rules.Match(name, entry.IsDir())) || sandbox.IsGit(entry.Name()) ||
			len(w.private) > 0 && w.private.Covers(filepath.Join(w.path, name)) {
			continue
		}
		if doublestar.MatchUnvalidated(w.glob, name) {
			here.entries = append(here.entries, entry)
		}
		if entry.IsDir() && (strings.Contains(w.glob, "**") || strings.Count(name, "/") < strings.Count(w.glob, "/")) {
			folders = append(folders, entry.Name())
		}
	}
	if len(here.entries) > 0 {
		w.found = append(w.found, here)
	}
	for _, name := range folders {
		if ctx.Err() != nil {
			return
		}
		if child, err := descend(root, name); err == nil {
			w.walk(ctx, child, path.Join(at, name), rules)
			child.Close()
		}
	}
}

// entriesOf opens the folder by its name, and makes sure that it is the same. Listing it through the Root would stat every entry.
func entriesOf(root *os.Root) []fs.DirEntry {
	// The final dot fails for anything but a folder, so a pipe cannot block it.
	folder, err := os.Open(root.Name() + string(filepath.Separator) + ".")
	if err != nil {
		return nil
	}
	defer folder.Close()
	opened, _ := folder.Stat()
	if wanted, _ := root.Stat("."); !os.SameFile(opened, wanted) {
		return nil
	}
	entries, _ := folder.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

func escapeGlob(text, special string) string {
	var escaped strings.Builder
	for i := range len(text) {
		if strings.IndexByte(special, text[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}
