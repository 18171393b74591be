// Package store keeps everything in the data folder: one SQLite database that many processes
// share, files for large values, and the locks by which a process owns a run.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/glebarez/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// ErrNotFound means that there is no such row.
var ErrNotFound = gorm.ErrRecordNotFound

const databaseName = "troupe.db"

// Store is an open data folder.
type Store struct {
	folder string
	// One connection writes, so this process never competes with itself for SQLite's lock.
	reader, writer *gorm.DB
	compiled       map[string]*sql.Stmt
	committed      chan struct{}
}

// Open creates or upgrades the folder's database. first fills a new one, in the transaction that creates it.
func Open(folder string, first func(*Store) error) (*Store, error) {
	if err := os.MkdirAll(filepath.Join(folder, "locks"), 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the data folder: %w", err)
	}
	s := &Store{folder: folder, committed: make(chan struct{}, 1)}
	if err := s.open(first); err != nil {
		if IsDamaged(err) {
			err = fmt.Errorf("it is damaged (%w); troupe restore FILE brings a backup back", err)
		}
		return nil, fmt.Errorf("cannot open %s, which was left as it is: %w", s.databasePath(), errors.Join(err, s.Close()))
	}
	return s, nil
}

func (s *Store) open(first func(*Store) error) (err error) {
	// The folder may be one that others can list, and SQLite gives its side files the database's mode.
	if _, err := os.Stat(s.databasePath()); errors.Is(err, os.ErrNotExist) {
		if file, err := os.OpenFile(s.databasePath(), os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_ = file.Close()
		}
	}
	if s.writer, err = connect(s.databasePath(), 1); err != nil {
		return err
	}
	if err := s.migrate(migrations(), first); err != nil {
		return err
	}
	if err := s.compile(); err != nil {
		return err
	}
	s.reader, err = connect(s.databasePath(), 4)
	return err
}

func connect(path string, connections int) (*gorm.DB, error) {
	options := url.Values{
		// Without it a transaction that reads and then writes fails at once when another process has written.
		"_txlock": {"immediate"},
		// The driver's own format for a time is one that SQLite's functions cannot read.
		"_time_format": {"sqlite"},
		"_pragma": {
			"busy_timeout(60000)", "synchronous(FULL)", "foreign_keys(ON)",
			// On macOS a plain sync lets the drive reorder a checkpoint's writes.
			"checkpoint_fullfsync(ON)",
			// The log is folded in at 4 MB. The system caches the file, so each connection keeps little of it.
			"wal_autocheckpoint(2000)", "journal_size_limit(8388608)", "cache_size(-300)",
		},
	}
	address := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), RawQuery: options.Encode()}
	db, err := gorm.Open(sqlite.Open(address.String()), &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, DisableAutomaticPing: true})
	if err != nil {
		return nil, err
	}
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return db, nil
}

// Close closes the database.
func (s *Store) Close() error {
	var failures []error
	for _, db := range []*gorm.DB{s.reader, s.writer} {
		if db != nil {
			pool, _ := db.DB()
			failures = append(failures, pool.Close())
		}
	}
	return errors.Join(failures...)
}

// Folder is the data folder's path.
func (s *Store) Folder() string { return s.folder }

func (s *Store) databasePath() string { return filepath.Join(s.folder, databaseName) }

// Atomically makes all that change does through the Store that it is given one transaction.
func (s *Store) Atomically(change func(*Store) error) error {
	return s.write(func(tx *gorm.DB) error { return change(s.within(tx)) })
}

// AtOneMoment gives read a Store in which nothing changes. It must use no other, and not linger: the log cannot be folded in meanwhile.
func (s *Store) AtOneMoment(read func(*Store) error) error {
	return s.reader.Transaction(func(tx *gorm.DB) error { return read(s.within(tx)) }, &sql.TxOptions{ReadOnly: true})
}

func (s *Store) within(tx *gorm.DB) *Store {
	return &Store{folder: s.folder, reader: tx, writer: tx, compiled: s.compiled, committed: s.committed}
}

// write commits a change, and notes which topics it touches.
func (s *Store) write(change func(tx *gorm.DB) error, topics ...string) error {
	err := s.writer.Transaction(func(tx *gorm.DB) error {
		if err := change(tx); err != nil {
			return err
		}
		return announce(tx, topics...)
	})
	select {
	case s.committed <- struct{}{}:
	default:
	}
	return err
}
