// Package wholefile writes files that only the user can read, and that are whole or as they were whenever the process dies.
package wholefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Write makes the folder too.
func Write(path string, content []byte) error {
	return Stream(path, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
}

// Stream is Write for content too large to hold.
func Stream(path string, write func(io.Writer) error) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, ".partial-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	// Makes the new name durable, where a folder can be synced.
	if opened, err := os.Open(folder); err == nil {
		_, _ = opened.Sync(), opened.Close()
	}
	return nil
}
