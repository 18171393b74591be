package workspace

import (
	"encoding/gob"
	"errors"
	"os"
)

// The index is stored in pieces of this many files, since gob holds all of a value's bytes at once.
const indexPiece = 1000

// index is the latest snapshot. It spares the next one from reading files that have not changed.
type index struct {
	Commit, Tree string
	Files        map[string]indexed
	unsaved      int
}

type indexed struct {
	Version version
	Size    int64
	Stamp   stamp
}

type indexHead struct {
	Commit, Tree string
	Files        int
}

// loadIndex gives an empty index for one that is missing or damaged, which costs only time.
func (w *Workspace) loadIndex() *index {
	var head indexHead
	file, _ := os.Open(w.indexFile()) // Reading fails too, then.
	defer file.Close()
	decoder := gob.NewDecoder(file)
	err := decoder.Decode(&head)
	files := make(map[string]indexed, min(head.Files, maxFiles))
	for err == nil && len(files) < head.Files {
		err = decoder.Decode(&files)
	}
	if err != nil {
		return &index{Files: map[string]indexed{}}
	}
	return &index{Commit: head.Commit, Tree: head.Tree, Files: files}
}

func (w *Workspace) saveIndex(next *index) error {
	name := w.indexFile()
	file, err := os.OpenFile(name+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	encoder, piece := gob.NewEncoder(file), map[string]indexed{}
	err = encoder.Encode(indexHead{next.Commit, next.Tree, len(next.Files)})
	for path, entry := range next.Files {
		if piece[path] = entry; len(piece) == indexPiece {
			err = errors.Join(err, encoder.Encode(piece))
			clear(piece)
		}
	}
	if err := errors.Join(err, encoder.Encode(piece), file.Close()); err != nil {
		return err
	}
	next.unsaved = 0
	return os.Rename(name+".new", name)
}
