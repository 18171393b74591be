package store

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"gorm.io/gorm"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations are in the order of their numbers. A released one is never edited.
func migrations() []string {
	files, _ := migrationFiles.ReadDir("migrations")
	scripts := make([]string, len(files))
	for i, file := range files {
		script, _ := migrationFiles.ReadFile("migrations/" + file.Name())
		scripts[i] = string(script)
	}
	return scripts
}

func (s *Store) migrate(scripts []string, first func(*Store) error) error {
	if version, err := s.formatVersion(len(scripts)); err != nil || version == len(scripts) {
		return err
	}
	lock := flock.New(filepath.Join(s.folder, "locks", "migration"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	// Another process may have done it meanwhile.
	version, err := s.formatVersion(len(scripts))
	if err != nil || version == len(scripts) {
		return err
	}
	if err := s.prepareToMigrate(version); err != nil {
		return err
	}
	return s.writer.Transaction(func(tx *gorm.DB) error {
		for i, script := range scripts[version:] {
			if err := tx.Exec(script).Error; err != nil {
				return fmt.Errorf("migration %d: %w", version+i+1, err)
			}
		}
		if version == 0 {
			if err := first(s.within(tx)); err != nil {
				return err
			}
		}
		return tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(scripts))).Error
	})
}

func (s *Store) formatVersion(newest int) (version int, err error) {
	if err := s.writer.Raw("PRAGMA user_version").Row().Scan(&version); err != nil {
		return 0, err
	}
	if version > newest {
		return 0, fmt.Errorf("a newer Troupe wrote it (format %d; this one reads up to %d), so update Troupe", version, newest)
	}
	return version, nil
}

// IsDamaged reports whether an error says that the database file is corrupt, or none at all.
func IsDamaged(err error) bool {
	const corrupt, notADatabase = 11, 26
	var coded interface{ Code() int }
	return errors.As(err, &coded) && (coded.Code()&0xff == corrupt || coded.Code() == notADatabase)
}

func (s *Store) prepareToMigrate(version int) error {
	if version > 0 {
		backup := fmt.Sprintf("%s.before-format-%d", s.databasePath(), version+1)
		if err := os.Remove(backup); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return copyDatabase(s.writer, backup)
	}
	var tables int
	if err := s.writer.Raw("SELECT count(*) FROM sqlite_schema").Row().Scan(&tables); err != nil {
		return err
	}
	if tables > 0 {
		return errors.New("it is another program's database")
	}
	// A step's commit changes a little of a dozen pages, and each is written whole.
	return s.writer.Exec("PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL").Error
}

func copyDatabase(db *gorm.DB, to string) error {
	// SQLite fills an empty file, which keeps its mode.
	if err := os.WriteFile(to, nil, 0o600); err != nil {
		return err
	}
	return db.Exec("VACUUM INTO ?", to).Error
}
