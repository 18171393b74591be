package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"troupe/backend/wholefile"

	"github.com/zalando/go-keyring"
)

const keyringService = "Troupe"

// Vault is a set of named secrets. The database holds only where each one is:
// in the OS keyring or, without one, in a file that only the user can read.
type Vault Shelf[kept]

type kept struct {
	Name string
	// Slot is the keyring account or the file's name. It is random, so that data folders never share one.
	Slot   string
	InFile bool
}

// HasKeyring reports whether there is a keyring to ask. TROUPE_KEYRING=file says not to.
func HasKeyring() bool {
	if os.Getenv("TROUPE_KEYRING") == "file" {
		return false
	}
	// Asking without a session bus would start one.
	return runtime.GOOS != "linux" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != ""
}

// KeyFolder holds the secrets that are not in the keyring.
func (s *Store) KeyFolder() string { return filepath.Join(s.folder, "keys") }

// Names lists the secrets.
func (v Vault) Names(s *Store) ([]string, error) {
	all, err := Shelf[kept](v).List(s)
	names := make([]string, len(all))
	for i, each := range all {
		names[i] = each.Name
	}
	return names, err
}

// Get reads a secret.
func (v Vault) Get(s *Store, name string) (value string, found bool, err error) {
	place, found, err := Shelf[kept](v).Get(s, name)
	if !found {
		return "", false, err
	}
	if place.InFile {
		content, err := os.ReadFile(filepath.Join(s.KeyFolder(), place.Slot))
		return string(content), err == nil, ignoreMissing(err)
	}
	if value, err = keyring.Get(keyringService, place.Slot); ignoreMissing(err) != nil {
		return "", false, fmt.Errorf("cannot read %s from the system's keyring, which may be locked: %w", name, err)
	}
	return value, err == nil, nil
}

// Set stores a secret, and only then removes the one that it replaces.
func (v Vault) Set(s *Store, name, value string) error {
	old, replaces, err := Shelf[kept](v).Get(s, name)
	if err != nil {
		return err
	}
	place := kept{Name: name, Slot: newID()}
	if place.InFile = !HasKeyring() || keyring.Set(keyringService, place.Slot, value) != nil; place.InFile {
		if err := wholefile.Write(filepath.Join(s.KeyFolder(), place.Slot), []byte(value)); err != nil {
			return err
		}
	}
	if err := Shelf[kept](v).Put(s, name, place); err != nil || !replaces {
		return err
	}
	return s.erase(old)
}

// Delete removes a secret, if it is there.
func (v Vault) Delete(s *Store, name string) error {
	place, found, err := Shelf[kept](v).Get(s, name)
	if !found {
		return err
	}
	if err := s.erase(place); err != nil {
		return err
	}
	return Shelf[kept](v).Delete(s, name)
}

func (s *Store) erase(place kept) error {
	if place.InFile {
		return ignoreMissing(os.Remove(filepath.Join(s.KeyFolder(), place.Slot)))
	}
	return ignoreMissing(keyring.Delete(keyringService, place.Slot))
}

func ignoreMissing(err error) error {
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}
