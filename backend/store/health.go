package store

import (
	"fmt"
	"os"
)

func (s *Store) checkDatabase() error {
	var verdict string
	if err := s.reader.Raw("PRAGMA quick_check(1)").Row().Scan(&verdict); err != nil {
		return fmt.Errorf("the database cannot be read: %w", err)
	} else if verdict != "ok" {
		return fmt.Errorf("the database is damaged (%s); troupe restore FILE brings a backup back", verdict)
	}
	return nil
}

// Check reads the whole database for damage, and tries a write to the folder.
func (s *Store) Check() error {
	if err := s.checkDatabase(); err != nil {
		return err
	}
	probe, err := os.CreateTemp(s.folder, "check-")
	if err != nil {
		return err
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	_, err = probe.WriteString("room")
	return err
}
