package workspace

import (
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"troupe/backend/sandbox"
)

const (
	maxFileBytes = 20 << 20
	// notKept begins the text that stands in a snapshot for something of which it has no copy.
	notKept          = "Troupe keeps no copy of this: "
	nestedRepository = notKept + "it is a repository of its own.\n"
)

// Git's modes.
const (
	plainFile  = "100644"
	executable = "100755"
	link       = "120000"
)

// version is what a path holds. The zero value is nothing.
type version struct{ Mode, Hash string }

func versionOf(mode string, content []byte) version {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return version{mode, fmt.Sprintf("%x", hash.Sum(nil))}
}

// files is the workspace on disk. Its names are paths from the workspace, with forward slashes.
type files struct {
	*os.Root
	private sandbox.Private
}

func (w *Workspace) open() (*files, error) {
	folder, err := sandbox.RealFolder(w.folder)
	if err != nil {
		return nil, err
	}
	private, err := w.box.Private(folder)
	if err != nil {
		return nil, err
	}
	if history, err := sandbox.RealFolder(w.history); err == nil {
		private = append(private, history)
	}
	root, err := os.OpenRoot(folder)
	return &files{root, private.Under(folder)}, err
}

func (f *files) full(name string) string {
	return strings.TrimSuffix(f.Name(), string(filepath.Separator)) + string(filepath.Separator) + filepath.FromSlash(name)
}

func (f *files) offLimits(name string) bool {
	return sandbox.IsGit(path.Base(name)) || len(f.private) > 0 && f.private.Covers(f.full(name))
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// content gives a path as a snapshot holds it. The mode is empty if no file or link is there.
func (f *files) content(name string) (mode string, content []byte, err error) {
	info, err := f.Lstat(name)
	switch {
	case missing(err):
		return "", nil, nil
	case err != nil:
		return "", nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := f.Readlink(name)
		return link, []byte(target), err
	case !info.Mode().IsRegular():
		return "", nil, nil
	}
	if mode = plainFile; info.Mode()&0o100 != 0 {
		mode = executable
	}
	standIn := func(reason string) []byte {
		return fmt.Appendf(nil, "%s%s (%d bytes, changed %s).\n", notKept, reason, info.Size(), info.ModTime().UTC())
	}
	if info.Size() > maxFileBytes {
		return mode, standIn("it is larger than 20 MB"), nil
	}
	file, err := f.openFile(name)
	if missing(err) {
		return "", nil, nil
	} else if err != nil {
		return mode, standIn("it cannot be read"), nil
	}
	defer file.Close()
	content = make([]byte, info.Size())
	size, err := io.ReadFull(file, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // It has just become shorter.
	}
	return mode, content[:size], err
}

// openFile does not block, in case the file has just become a pipe.
func (f *files) openFile(name string) (*os.File, error) {
	return f.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func isStandIn(content []byte) bool {
	return len(content) < 200 && strings.HasPrefix(string(content), notKept)
}
