package store

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"gorm.io/gorm"

	"troupe/backend/workflow"
)

// ErrOwned means that a run's lock is held, by its owner or by someone who is merely looking.
var ErrOwned = errors.New("another process has the run")

// Ownership is the right to work on a run. The system takes it back when the process dies.
type Ownership struct {
	lock *flock.Flock
	// folder is shared by all owners, and a restore needs it alone.
	folder *flock.Flock
}

func (s *Store) folderLock() *flock.Flock {
	return flock.New(filepath.Join(s.folder, "locks", "folder"))
}

// Exclude keeps any run from starting until release is called. It fails with ErrOwned if one is going.
func (s *Store) Exclude() (release func(), err error) {
	lock := s.folderLock()
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = ErrOwned
	}
	return func() { _ = lock.Unlock() }, err
}

func (s *Store) lockOf(run *Run) *flock.Flock {
	return flock.New(filepath.Join(s.folder, "locks", run.ID))
}

// Own takes a run's lock, waiting for nothing but a restore. Read the run again afterwards.
func (s *Store) Own(run *Run) (*Ownership, error) {
	owned := &Ownership{s.lockOf(run), s.folderLock()}
	if err := owned.folder.RLock(); err != nil {
		return nil, err
	}
	locked, err := owned.lock.TryLock()
	if !locked {
		_ = owned.folder.Unlock()
		return nil, cmp.Or(err, ErrOwned)
	}
	return owned, nil
}

// Release gives the run up. Only the lock of one that has ended for good may be removed:
// two processes could otherwise each lock a file of that name.
func (o *Ownership) Release(ended bool) {
	_, _ = o.lock.Unlock(), o.folder.Unlock()
	if ended {
		_, _ = os.Remove(o.lock.Path()), os.Remove(o.lock.Path()+standByLock)
	}
}

const standByLock = "-stand-by"

// StandBy says, until done, that this process will take the run up if its owner lets go.
// The run then does not count as interrupted between the two.
func (s *Store) StandBy(run *Run) (done func(), err error) {
	lock := flock.New(s.lockOf(run).Path() + standByLock)
	return func() { _ = lock.Unlock() }, lock.RLock()
}

// hasStandBy is asked in a transaction, so that no two who ask take each other for one.
func (s *Store) hasStandBy(run *Run) bool {
	lock := flock.New(s.lockOf(run).Path()+standByLock, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Unlock() }()
	free, missing := lock.TryLock()
	return !free && missing == nil
}

// Reap marks as interrupted each run that is stored as running and has no owner.
func (s *Store) Reap() error {
	var runs []Run
	if err := s.reader.Select("number", "id").Find(&runs, "status = ?", workflow.Running).Error; err != nil {
		return err
	}
	for i := range runs {
		if ownerless, err := s.reap(&runs[i]); err != nil && !ownerless {
			return err
		}
	}
	return nil
}

// reap takes the lock shared, so that two who look at once do not take each other for the owner.
func (s *Store) reap(run *Run) (ownerless bool, err error) {
	lock := s.lockOf(run)
	if ownerless, err = lock.TryRLock(); !ownerless {
		return false, err
	}
	defer func() { _ = lock.Unlock() }()
	return true, s.write(func(tx *gorm.DB) error {
		if s.hasStandBy(run) {
			return nil
		}
		marked := tx.Model(&Run{}).Where("number = ? AND status = ?", run.Number, workflow.Running).Updates(Run{Status: workflow.Interrupted, EndedAt: new(time.Now().UTC())})
		if marked.RowsAffected == 0 {
			return marked.Error
		}
		return errors.Join(s.interruptSteps(tx, run), announce(tx, RunsTopic))
	})
}

// interruptSteps marks what is stored as running in a run that nothing works on.
func (s *Store) interruptSteps(tx *gorm.DB, run *Run) error {
	version, err := s.nextVersion(tx, run)
	if err != nil {
		return err
	}
	const cutOff = "run = ? AND status = 'running'"
	return errors.Join(
		tx.Model(&step{}).Where(cutOff, run.Number).Updates(step{Status: workflow.Interrupted, Version: version}).Error,
		tx.Model(&child{}).Where(cutOff, run.Number).Update("status", workflow.Interrupted).Error)
}
