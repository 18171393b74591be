package store

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gorm.io/gorm"
)

var (
	errNotABackup = errors.New("it is not a Troupe backup")
	errDamaged    = errors.New("its database is damaged")
)

// Unpacked is a backup that has been read whole and found sound.
type Unpacked struct{ folder string }

// Unpack reads a backup into a scratch folder within a data folder, and brings its database to this version's format.
func Unpack(file, dataFolder string) (*Unpacked, error) {
	folder, err := os.MkdirTemp(dataFolder, ".restore-")
	if err != nil {
		return nil, err
	}
	unpacked := &Unpacked{folder}
	if err = extract(file, folder); err == nil {
		err = unpacked.check()
	}
	if err != nil {
		unpacked.Discard()
		return nil, err
	}
	return unpacked, nil
}

// Discard removes the scratch folder.
func (u *Unpacked) Discard() { _ = os.RemoveAll(u.folder) }

func extract(file, folder string) error {
	source, err := os.Open(file)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = source.Close() }()
	zipped, err := gzip.NewReader(source)
	if err != nil {
		return errNotABackup
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	archive := tar.NewReader(zipped)
	for first := true; ; first = false {
		header, err := archive.Next()
		switch {
		case first && (err != nil || header.Name != databaseName || header.Typeflag != tar.TypeReg):
			return errNotABackup
		case errors.Is(err, io.EOF):
			// The checksum is tested only at the very end.
			if _, err = io.Copy(io.Discard, zipped); err == nil {
				return nil
			}
		case err == nil:
			err = extractEntry(root, header, archive)
		}
		if err != nil {
			return fmt.Errorf("it could not be read whole: %w", err)
		}
	}
}

func extractEntry(root *os.Root, header *tar.Header, content io.Reader) error {
	switch header.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(header.Name, 0o700)
	case tar.TypeSymlink:
		// Only a workspace has links; anywhere else one would lead Troupe's own writes astray.
		name := path.Clean(header.Name)
		if !inWorkspace(name) || throughLink(root, name) {
			return errNotABackup
		}
		return root.Symlink(header.Linkname, name)
	}
	file, err := root.OpenFile(header.Name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, header.FileInfo().Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// inWorkspace reports whether a path is within work/NAME or branches/NAME/worktrees/NAME.
func inWorkspace(name string) bool {
	parts := strings.Split(path.Clean(name), "/")
	return len(parts) > 2 && parts[0] == "work" || len(parts) > 4 && parts[0] == branchesFolder && parts[2] == "worktrees"
}

// throughLink reports whether one of a path's folders is a link, so that it leads elsewhere than it says.
func throughLink(root *os.Root, name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := root.Lstat(folder); err != nil || !info.IsDir() {
			return true
		}
	}
	return false
}

func (u *Unpacked) check() error {
	opened, err := Open(u.folder, func(*Store) error { return errNotABackup })
	if IsDamaged(err) {
		return errDamaged
	} else if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = opened.Close() }()
	if opened.checkDatabase() != nil {
		return errDamaged
	}
	return nil
}

// Restore puts the backup in the place of what the store holds, but for the vaults, whose secrets a backup lacks.
// Files are added first and removed last, so that the database names none that is missing at any moment.
func (u *Unpacked) Restore(s *Store, vaults ...Vault) error {
	var spare []string
	for _, folder := range keptFolders {
		extra, err := merge(filepath.Join(u.folder, folder), filepath.Join(s.folder, folder))
		if spare = append(spare, extra...); err != nil {
			return err
		}
	}
	if err := s.writer.Exec("ATTACH ? AS backup", filepath.Join(u.folder, databaseName)).Error; err != nil {
		return err
	}
	err := s.write(func(tx *gorm.DB) error { return s.replaceRows(tx, vaults) })
	if err := errors.Join(err, s.writer.Exec("DETACH backup").Error); err != nil {
		return err
	}
	for _, folder := range spare {
		err = errors.Join(err, os.RemoveAll(folder))
	}
	return errors.Join(err, s.GiveSpaceBack())
}

// SetAside moves a damaged database, and the files that it names, to a new folder among the backups, and gives that folder.
func SetAside(dataFolder string) (string, error) {
	backups := (&Store{folder: dataFolder}).BackupFolder()
	if err := os.MkdirAll(backups, 0o700); err != nil {
		return "", err
	}
	aside, err := os.MkdirTemp(backups, "damaged-")
	for _, name := range append([]string{databaseName + "-wal", databaseName + "-shm", databaseName}, keptFolders...) {
		if err == nil {
			err = ignoreMissing(os.Rename(filepath.Join(dataFolder, name), filepath.Join(aside, name)))
		}
	}
	return aside, err
}

// merge moves in the files that are not there yet, and lists the folders that the backup does not have.
// A branch is replaced whole, since a later file left in its worktree would pass for work.
func merge(from, to string) (spare []string, err error) {
	present, _ := os.ReadDir(to)
	for _, entry := range present {
		if _, err := os.Lstat(filepath.Join(from, entry.Name())); errors.Is(err, os.ErrNotExist) {
			spare = append(spare, filepath.Join(to, entry.Name()))
		}
	}
	return spare, filepath.WalkDir(from, func(source string, entry fs.DirEntry, err error) error {
		if err != nil {
			return ignoreMissing(err)
		}
		target := filepath.Join(to, source[len(from):])
		there, err := os.Lstat(target)
		isBranch := filepath.Base(to) == branchesFolder && source != from
		if err == nil && there.IsDir() && entry.IsDir() && !isBranch {
			return nil
		}
		if err := errors.Join(os.RemoveAll(target), os.Rename(source, target)); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}

func (s *Store) replaceRows(tx *gorm.DB, vaults []Vault) error {
	var tables, topics []string
	var workspaces []Run
	var triggers []struct{ Name, SQL string }
	// An empty list would read as NULL, which matches no row either way.
	spared := append([]Vault{""}, vaults...)
	err := errors.Join(
		tx.Exec("PRAGMA defer_foreign_keys = ON").Error,
		tx.Raw("SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT IN ('changes', 'shelved', 'sqlite_sequence')").Scan(&tables).Error,
		tx.Raw("SELECT name, sql FROM main.sqlite_schema WHERE type = 'trigger'").Scan(&triggers).Error,
		tx.Raw("SELECT topic FROM main.changes UNION SELECT topic FROM backup.changes WHERE topic NOT LIKE 'run:%'").Scan(&topics).Error,
		tx.Exec("DELETE FROM main.shelved WHERE shelf NOT IN ?", spared).Error,
		tx.Exec("INSERT INTO main.shelved SELECT * FROM backup.shelved WHERE shelf NOT IN ?", spared).Error)
	// The backup already holds what its triggers made of its rows.
	for _, trigger := range triggers {
		err = errors.Join(err, tx.Exec(fmt.Sprintf("DROP TRIGGER main.%q", trigger.Name)).Error)
	}
	for _, statement := range []string{"DELETE FROM main.%[1]q", "INSERT INTO main.%[1]q SELECT * FROM backup.%[1]q"} {
		for _, table := range tables {
			err = errors.Join(err, tx.Exec(fmt.Sprintf(statement, table)).Error)
		}
	}
	for _, trigger := range triggers {
		err = errors.Join(err, tx.Exec(trigger.SQL).Error)
	}
	// Versions count this database's changes, and a run's own folder is in this data folder now.
	err = errors.Join(err, tx.Exec("UPDATE main.steps SET version = 1").Error, tx.Distinct("workspace").Find(&workspaces).Error)
	for _, run := range workspaces {
		moved := s.WorkFolder(filepath.Base(run.Workspace))
		if _, missing := os.Stat(moved); missing == nil && filepath.Base(filepath.Dir(run.Workspace)) == "work" {
			err = errors.Join(err, tx.Exec("UPDATE main.runs SET workspace = ? WHERE workspace = ?", moved, run.Workspace).Error)
		}
	}
	return errors.Join(err, announce(tx, topics...))
}
