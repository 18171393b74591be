package workspace

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"troupe/backend/sandbox"
)

const (
	maxFiles      = 500_000
	maxTotalBytes = 8 << 30
	// The stored index may lag by this many files, which the next process reads again.
	maxUnsaved = 200
)

var snapshotSieve = sieve{asGit: true, takes: func(_ string, entry fs.DirEntry) bool { return entry.Type()&^(fs.ModeSymlink|fs.ModeDir) == 0 }}

// Snapshot records the content and names it by a hash: the same content always gets the same name.
// Ignored files, secret files and the content of nested repositories are left out.
func (w *Workspace) Snapshot(ctx context.Context) (string, error) {
	lock, err := w.lock(ctx)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	disk, err := w.open()
	if err != nil {
		return "", err
	}
	defer disk.Close()
	known := w.memory()
	known.Lock()
	defer known.Unlock()
	// Without its file, the history that the index speaks of may be gone too.
	if known.index == nil || !exists(w.indexFile()) {
		known.index = w.loadIndex()
	}
	last := known.index
	all, err := disk.walk(ctx, known, snapshotSieve)
	if err != nil {
		return "", err
	}
	unread, removed, err := disk.compare(last, all)
	if err != nil {
		return "", err
	}
	if err := w.record(ctx, disk, last, unread, removed); err != nil {
		return "", err
	}
	if last.unsaved > maxUnsaved || !exists(w.indexFile()) {
		err = w.saveIndex(last)
	}
	return last.Tree, err
}

// compare gives the files that may differ from the last snapshot, and the names that only that has.
func (f *files) compare(last *index, all []*found) (unread []*found, removed []string, err error) {
	var total int64
	remaining := 0
	all = slices.DeleteFunc(all, func(file *found) bool {
		had := file.in == last
		if !had {
			var known indexed
			if known, had = last.Files[file.name]; known.Stamp.same(file.stamp) {
				file.in = last
			} else if !file.kind.IsDir() && sandbox.IsSecretFile(f.full(file.name)) {
				return true
			} else {
				unread = append(unread, file)
			}
		}
		if had {
			remaining++
		}
		if file.size <= maxFileBytes {
			total += file.size
		}
		return false
	})
	if total > maxTotalBytes {
		return nil, nil, errTooLarge
	}
	if remaining < len(last.Files) {
		gone := maps.Clone(last.Files)
		for _, file := range all {
			delete(gone, file.name)
		}
		removed = slices.Collect(maps.Keys(gone))
	}
	return unread, removed, nil
}

// record stores what has changed, and only then brings the index up to date.
func (w *Workspace) record(ctx context.Context, disk *files, last *index, unread []*found, removed []string) error {
	commit := &commit{ctx: ctx, workspace: w, parent: last.Commit}
	defer commit.abandon()
	// Removals go first, since a folder may have taken a file's name.
	for _, name := range removed {
		commit.put(name, "", nil)
	}
	var turn sync.Mutex
	read := make([]indexed, len(unread))
	err := eachAtOnce(ctx, unread, func(i int, file *found) (err error) {
		mode, content := plainFile, []byte(nestedRepository)
		if !file.kind.IsDir() {
			if mode, content, err = disk.content(file.name); err != nil {
				return err
			}
		}
		entry := indexed{versionOf(mode, content), int64(len(content)), file.stamp}
		if mode == "" {
			entry.Stamp = stamp{} // It can come back with the same one, if its folder was moved.
		}
		turn.Lock()
		defer turn.Unlock()
		if read[i] = entry; entry.Version != last.Files[file.name].Version {
			commit.put(file.name, mode, content)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if commit.begun() || last.Tree == "" {
		id, tree, err := commit.finish()
		if err != nil {
			return err
		}
		last.Commit, last.Tree = id, tree
	}
	for _, name := range removed {
		delete(last.Files, name)
	}
	for i, file := range unread {
		last.Files[file.name] = read[i]
	}
	last.unsaved += len(removed) + len(read)
	return nil
}

// trust is for a folder that git has just filled with these versions. It spares the first snapshot from reading
// those that the index knows. A file that git has converted on the way has another size, and is read.
func (w *Workspace) trust(ctx context.Context, written func(name string) version) error {
	disk, err := w.open()
	if err != nil {
		return err
	}
	defer disk.Close()
	known := w.memory()
	known.Lock()
	defer known.Unlock()
	known.index = w.loadIndex()
	all, err := disk.walk(ctx, known, snapshotSieve)
	for _, file := range all {
		if last, had := known.index.Files[file.name]; had && last.Version == written(file.name) && last.Size == file.size {
			last.Stamp = file.stamp
			known.index.Files[file.name] = last
			known.index.unsaved++
		}
	}
	return err
}

// commit streams changes to git fast-import, which starts only when there is one.
type commit struct {
	ctx       context.Context
	workspace *Workspace
	parent    string
	pipe      *io.PipeWriter
	stream    *bufio.Writer
	answer    strings.Builder
	done      chan struct{}
	err       error
}

func (c *commit) begun() bool { return c.stream != nil }

func (c *commit) begin() {
	if c.begun() {
		return
	}
	input, pipe := io.Pipe()
	c.pipe, c.stream, c.done = pipe, bufio.NewWriterSize(pipe, 64<<10), make(chan struct{})
	go func() {
		defer close(c.done)
		defer input.Close()
		history := c.workspace.git()
		history.stdin, history.readOnly = input, false
		c.err = history.pipe(c.ctx, &c.answer, "fast-import", "--quiet", "--done", "--depth=0")
	}()
	// A reference of its own keeps each snapshot, whatever becomes of the index. No two are alike, so neither are their packs.
	fmt.Fprintf(c.stream, "commit refs/snapshots/%s\nmark :1\ncommitter %[1]s <> %d +0000\ndata 0\n", rand.Text(), time.Now().Unix())
	if c.parent != "" {
		fmt.Fprintf(c.stream, "from %s\n", c.parent)
	}
}

var pathEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// put removes the path if the mode is empty. A failure to write shows in finish.
func (c *commit) put(name, mode string, content []byte) {
	c.begin()
	if mode == "" {
		fmt.Fprintf(c.stream, "D \"%s\"\n", pathEscapes.Replace(name))
	} else {
		fmt.Fprintf(c.stream, "M %s inline \"%s\"\ndata %d\n", mode, pathEscapes.Replace(name), len(content))
		_, _ = c.stream.Write(content)
		_ = c.stream.WriteByte('\n')
	}
}

func (c *commit) finish() (commit, tree string, err error) {
	c.begin()
	fmt.Fprint(c.stream, "\nget-mark :1\nls :1 \"\"\ndone\n")
	_ = c.stream.Flush() // Git's own error says more.
	c.abandon()
	if c.err != nil {
		return "", "", c.err
	}
	words := strings.Fields(c.answer.String())
	if len(words) < 4 || !slices.Equal(words[1:3], []string{"040000", "tree"}) {
		return "", "", fmt.Errorf("git fast-import answered %q", c.answer.String())
	}
	return words[0], words[3], nil
}

// abandon ends the stream. Git records nothing from one that lacks its last line.
func (c *commit) abandon() {
	if c.begun() {
		c.pipe.Close()
		<-c.done
	}
}
