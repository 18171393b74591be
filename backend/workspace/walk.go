package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"troupe/backend/workspace/ignore"
)

var errTooLarge = errors.New("the workspace holds more than 500,000 files or 8 GB: choose a smaller folder, or name what agents will not change in a .gitignore")

// memory is what one process has learnt of a folder. With it, a look at the folder costs one stat a file.
type memory struct {
	sync.Mutex
	index *index
	// listings holds the last walk of each sieve, which left out these private paths.
	listings map[string]*listing
	private  []string
}

// sieve says what a walk is after.
type sieve struct {
	// key is the same for sieves that take the same.
	key   string
	takes func(name string, entry fs.DirEntry) bool
	// asGit obeys .gitignore files, takes a nested repository as one file, and stops at maxFiles.
	asGit bool
}

// listing is what a sieve takes from one folder.
type listing struct {
	name    string
	stamp   stamp
	files   []found
	folders []*listing
	// ignoreText is its .gitignore, and rules are all that are in force in it.
	hasIgnore  bool
	ignoreText string
	rules      ignore.Rules
}

// found is a file as the last walk saw it.
type found struct {
	name  string
	gone  bool
	kind  fs.FileMode
	size  int64
	stamp stamp
	// print is its fingerprint, until it changes.
	print string
	// in is an index that is known to have it, until it changes.
	in *index
}

type walker struct {
	*files
	sieve
	now     time.Time
	count   atomic.Int64
	workers errgroup.Group
}

// walk finds what a sieve takes. The caller holds the memory's lock for as long as it uses that.
func (f *files) walk(ctx context.Context, known *memory, by sieve) ([]*found, error) {
	if !slices.Equal(known.private, f.private) {
		known.private = f.private
		clear(known.listings)
	}
	top := known.listings[by.key]
	if top == nil {
		if top = (&listing{name: "."}); len(known.listings) >= 4 {
			clear(known.listings)
		}
		known.listings[by.key] = top
	}
	w := &walker{files: f, sieve: by, now: time.Now()}
	w.workers.SetLimit(runtime.GOMAXPROCS(0))
	w.workers.Go(func() error { return w.visit(ctx, top, ignore.Defaults()) })
	if err := w.workers.Wait(); err != nil {
		delete(known.listings, by.key)
		return nil, err
	}
	return top.appendFiles(make([]*found, 0, w.count.Load())), nil
}

func (l *listing) appendFiles(all []*found) []*found {
	for i := range l.files {
		if !l.files[i].gone {
			all = append(all, &l.files[i])
		}
	}
	for _, folder := range l.folders {
		all = folder.appendFiles(all)
	}
	return all
}

func (w *walker) visit(ctx context.Context, at *listing, outer ignore.Rules) error {
	if err := w.look(at, outer); err != nil {
		return err
	}
	for _, folder := range at.folders {
		if !w.workers.TryGo(func() error { return w.visit(ctx, folder, at.rules) }) {
			if err := w.visit(ctx, folder, at.rules); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// look brings one folder's listing, and the stamps of its files, up to date.
func (w *walker) look(at *listing, outer ignore.Rules) error {
	inside := lookInto(w.full(at.name))
	defer inside.close()
	_, seen, _ := inside.at(".") // A failure gives the zero stamp, and the listing says why.
	if now := seen.settled(w.now); !now.exact() || !now.same(at.stamp) || at.hasIgnore && w.ignoreText(at.name) != at.ignoreText {
		if err := w.list(at, outer); err != nil {
			return err
		}
		at.stamp = now
	}
	if w.count.Add(int64(len(at.files))) > maxFiles && w.asGit {
		return errTooLarge
	}
	for i := range at.files {
		file, name := &at.files[i], path.Base(at.files[i].name)
		if file.name == at.name {
			name = "." // A nested repository stands for itself.
		}
		kind, seen, err := inside.at(name)
		if now := seen.settled(w.now); err != nil || !now.same(file.stamp) {
			*file = found{name: file.name, gone: err != nil, kind: kind, size: seen.Size, stamp: now}
		}
	}
	return nil
}

func (w *walker) ignoreText(folder string) string {
	_, text, _ := w.content(path.Join(folder, ignore.File))
	return string(text)
}

// list reads a folder's names afresh, and keeps what is known of those that are still there.
func (w *walker) list(at *listing, outer ignore.Rules) error {
	entries, err := os.ReadDir(w.full(at.name))
	if err != nil && (at.name == "." || !errors.Is(err, fs.ErrPermission) && !missing(err)) {
		return err
	}
	before := *at
	*at = listing{name: at.name, rules: outer}
	for _, entry := range entries {
		switch {
		case !w.asGit:
		case entry.Name() == ".git" && at.name != ".":
			at.files = []found{{name: at.name}}
			return nil
		case entry.Name() == ignore.File && entry.Type().IsRegular():
			at.hasIgnore, at.ignoreText = true, w.ignoreText(at.name)
			at.rules = outer.With(at.name, at.ignoreText)
		}
	}
	if at.ignoreText != before.ignoreText {
		before.folders = nil
	}
	for _, entry := range entries {
		name := path.Join(at.name, entry.Name())
		switch {
		// A .gitignore is kept even if it names itself, so that nothing is hidden unseen.
		case w.offLimits(name) || !w.takes(name, entry) || w.asGit && entry.Name() != ignore.File && at.rules.Match(name, entry.IsDir()):
		case entry.IsDir():
			at.folders = append(at.folders, named(before.folders, &listing{name: name}, func(each *listing) string { return each.name }))
		default:
			// A snapshot takes nearly all, and appending would leave a third of the list unused.
			if w.asGit && at.files == nil {
				at.files = make([]found, 0, len(entries))
			}
			at.files = append(at.files, named(before.files, found{name: name}, func(each found) string { return each.name }))
		}
	}
	return nil
}

// named gives the one among the sorted that has the name of fresh, or else fresh.
func named[T any](sorted []T, fresh T, nameOf func(T) string) T {
	if i, known := slices.BinarySearchFunc(sorted, nameOf(fresh), func(each T, name string) int { return strings.Compare(nameOf(each), name) }); known {
		return sorted[i]
	}
	return fresh
}

// eachAtOnce reads files on every core.
func eachAtOnce(ctx context.Context, all []*found, read func(int, *found) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(len(all), runtime.GOMAXPROCS(0)) {
		workers.Go(func() (err error) {
			for i := next.Add(1) - 1; i < int64(len(all)) && err == nil; i = next.Add(1) - 1 {
				err = errors.Join(read(int(i), all[i]), ctx.Err())
			}
			return err
		})
	}
	return workers.Wait()
}
