// Package workspace records a folder's content, compares the records, takes changes back, and gives a run a branch.
//
// For a record, Troupe reads the folder itself and hands git only bytes, in a git directory of its own. So
// nothing that a workspace holds (config, hooks, attributes, other repositories) can make git run or convert anything.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"troupe/backend/sandbox"
)

// Workspace is a folder and its history. Any number of values, goroutines and processes may share one history.
type Workspace struct {
	folder, history string
	// indexName tells this folder's index from those of others that share the history.
	indexName string
	box       *sandbox.Sandbox
	// memories holds a *memory by indexName, for this value and its copies.
	memories *sync.Map
}

// Open does no work until the Workspace is used. historyDir is a private folder for this workspace alone.
func Open(folder, historyDir string, box *sandbox.Sandbox) *Workspace {
	return &Workspace{folder: folder, history: historyDir, indexName: firstIndex, box: box, memories: &sync.Map{}}
}

const firstIndex = "troupe-index"

// copyAt is another folder with much the same content. Their snapshots can be compared.
func (w *Workspace) copyAt(folder, name string) *Workspace {
	return &Workspace{folder: folder, history: w.history, indexName: firstIndex + "-" + name, box: w.box, memories: w.memories}
}

func (w *Workspace) memory() *memory {
	known, _ := w.memories.LoadOrStore(w.indexName, &memory{listings: map[string]*listing{}})
	return known.(*memory)
}

// startFrom copies another folder's index, so that the first snapshot stores no file again that the two share.
func (w *Workspace) startFrom(other *Workspace) bool {
	index, err := os.ReadFile(other.indexFile())
	w.memories.Delete(w.indexName)
	return err == nil && os.WriteFile(w.indexFile(), index, 0o600) == nil
}

// retire is for a folder that is gone. Its index becomes the spare one, for the next copy to start from.
func (w *Workspace) retire() {
	w.memories.Delete(w.indexName)
	_ = os.Rename(w.indexFile(), w.spare().indexFile())
	_ = os.Remove(w.lockFile())
}

func (w *Workspace) spare() *Workspace { return w.copyAt("", "spare") }

func (w *Workspace) lockFile() string { return filepath.Join(w.history, w.indexName+".lock") }

// Attach keeps a large record about the workspace with its history, and names it by its content.
func (w *Workspace) Attach(record []byte) (string, error) {
	name := versionOf(plainFile, record).Hash
	if file := filepath.Join(w.history, "records", name); !exists(file) {
		return name, writeWhole(file, string(record))
	}
	return name, nil
}

// Attached reads what Attach has kept.
func (w *Workspace) Attached(name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(w.history, "records", filepath.Base(name)))
}

func (w *Workspace) indexFile() string { return filepath.Join(w.gitDir(), w.indexName) }

func (w *Workspace) gitDir() string { return filepath.Join(w.history, "git") }

// lock makes the history if need be, and keeps other snapshots and undos of this folder waiting.
func (w *Workspace) lock(ctx context.Context) (io.Closer, error) {
	for _, name := range []string{"objects", "refs"} {
		if err := os.MkdirAll(filepath.Join(w.gitDir(), name), 0o700); err != nil {
			return nil, fmt.Errorf("make the workspace's history: %w", err)
		}
	}
	lock := flock.New(w.lockFile())
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock the workspace's history: %w", err)
	}
	head := filepath.Join(w.gitDir(), "HEAD")
	if info, err := os.Stat(head); err != nil || info.Size() == 0 {
		if err := writeWhole(head, "ref: refs/heads/none\n"); err != nil {
			return nil, errors.Join(err, lock.Close())
		}
	}
	return lock, nil
}

// git reads the history.
func (w *Workspace) git() git {
	history := ownGit(w.box, w.gitDir())
	history.readOnly, history.settings = true, append(history.settings, "core.bare", "true", "core.protectNTFS", "false")
	return history
}
