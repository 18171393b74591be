package store

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"troupe/backend/wholefile"
)

// keptFolders are those that a backup holds beside the database.
var keptFolders = []string{"runs", "work", branchesFolder, "history"}

const branchesFolder = "branches"

// BackupFolder holds the backups that a restore makes of what it replaces.
func (s *Store) BackupFolder() string { return filepath.Join(s.folder, "backups") }

// Size adds up the data folder's files. One that vanishes or cannot be read counts as empty.
func (s *Store) Size() (bytes int64) {
	_ = filepath.WalkDir(s.folder, func(_ string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}

// Backup writes a whole archive that only the user can read, or none. Runs may go on meanwhile:
// the database is copied first, and a file that it names is never changed.
func (s *Store) Backup(path string) (err error) {
	scratch, err := os.MkdirTemp(s.folder, ".backup-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := copyDatabase(s.reader, filepath.Join(scratch, databaseName)); err != nil {
		return err
	}
	return wholefile.Stream(path, func(file io.Writer) error {
		zipped, _ := gzip.NewWriterLevel(file, gzip.BestSpeed)
		archive := tar.NewWriter(zipped)
		err := addTree(archive, scratch, databaseName)
		for _, folder := range keptFolders {
			err = errors.Join(err, addTree(archive, s.folder, folder))
		}
		return errors.Join(err, archive.Close(), zipped.Close())
	})
}

func addTree(archive *tar.Writer, folder, name string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return fs.WalkDir(recordsFirst{root.FS()}, name, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = addEntry(archive, root, path, entry)
		}
		return ignoreMissing(err)
	})
}

// recordsFirst lists a branch's state, and its worktrees' indexes, before the git objects that they name.
// Those are only ever added to, so none is missing from the copy of a branch that is in use.
type recordsFirst struct{ fs.FS }

func (r recordsFirst) ReadDir(folder string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(r.FS, folder)
	for pattern, record := range map[string]string{branchesFolder + "/*": "state.json", branchesFolder + "/*/git": "worktrees"} {
		if matches, _ := path.Match(pattern, folder); !matches {
			continue
		}
		if i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == record }); i > 0 {
			entries[0], entries[i] = entries[i], entries[0]
		}
	}
	return entries, err
}

func addEntry(archive *tar.Writer, root *os.Root, path string, entry fs.DirEntry) error {
	header := &tar.Header{Name: path, Mode: 0o700, Typeflag: tar.TypeDir}
	var err error
	switch {
	case entry.IsDir():
		return archive.WriteHeader(header)
	case entry.Type() == fs.ModeSymlink:
		header.Typeflag = tar.TypeSymlink
		if header.Linkname, err = root.Readlink(path); err != nil {
			return err
		}
		return archive.WriteHeader(header)
	case !entry.Type().IsRegular():
		return nil
	}
	file, err := root.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	header.Typeflag, header.Mode, header.Size, header.ModTime = tar.TypeReg, int64(info.Mode().Perm()), info.Size(), info.ModTime()
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = io.CopyN(archive, file, header.Size)
	return err
}
