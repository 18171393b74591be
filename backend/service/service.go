// Package service is Troupe's typed API. The window, the HTTP server and the command line are thin doors onto it.
//
// Each field of Services has a file of its name, and further files that start with the same word: runs.go, run_start.go.
// The tools files are what the assistant and MCP clients can call. Every run goes through prepare.go (the library and
// the problems), supplies.go (models and secrets), run_start.go (storing it) and runner.go (driving the engine).
package service

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"troupe/backend/library"
	"troupe/backend/nodes"
	"troupe/backend/notify"
	"troupe/backend/sandbox"
	"troupe/backend/script"
	"troupe/backend/store"
	"troupe/backend/tools"
)

// Services is the whole API over one data folder.
type Services struct {
	Roles     *Roles
	Providers *Providers
	Secrets   *Secrets
	Settings  *Settings
	Storage   *Storage
	Workflows *Workflows
	Runs      *Runs
	Inbox     *Inbox
	Schedules *Schedules
	Teams     *Teams
	Board     *Board
	Branches  *Branches
	Deliver   *Deliver
	Trials    *Trials
	Assistant *Assistant
	*core
}

// core is what the services share. It has no exported method, since a door would offer that too.
type core struct {
	home    string
	db      *store.Store
	sandbox *sandbox.Sandbox
	scripts *script.Runtime
	mcp     tools.MCPPool
	events  events
	// followed holds, by run, the last streams read of another process.
	followed sync.Map
	alerts   alerts
	drafts   drafts
	// now is the wall clock by which schedules go.
	now func() time.Time

	// life ends when the services close, which interrupts the runs of this process.
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup

	mutex   sync.Mutex
	active  map[string]*activeRun
	clients map[string]client
	holds   map[string]*nodes.Hold
	// unsaved holds why a run stopped, where the disk would not take even that.
	unsaved map[string]error
}

// New does no work until Open. Without a folder it uses $TROUPE_HOME, or the user's data folder.
func New(home string) *Services {
	c := &core{home: home, active: map[string]*activeRun{}, clients: map[string]client{}, holds: map[string]*nodes.Hold{}, unsaved: map[string]error{}}
	c.now, c.alerts.send = time.Now, notify.Send
	c.life, c.end = context.WithCancel(context.Background())
	s := &Services{&Roles{c}, &Providers{c}, &Secrets{c}, &Settings{c}, &Storage{c}, &Workflows{c}, &Runs{c}, &Inbox{c}, &Schedules{c}, &Teams{c}, &Board{c}, &Branches{c}, &Deliver{c}, &Trials{core: c}, nil, c}
	s.Assistant = &Assistant{core: c, services: s, turns: map[string]*chatTurn{}}
	return s
}

// Open creates or upgrades the data folder.
func (s *Services) Open() (err error) {
	if s.home, err = dataFolder(cmp.Or(s.home, os.Getenv("TROUPE_HOME"))); err != nil {
		return err
	}
	if s.db, err = store.Open(s.home, addBuiltInRoles); err != nil {
		return err
	}
	s.sandbox = sandbox.New(sandbox.Config{DataDir: s.home, CacheDir: s.db.CacheFolder()})
	s.scripts = script.New(s.sandbox)
	return nil
}

func dataFolder(chosen string) (string, error) {
	if chosen != "" {
		return filepath.Abs(chosen)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("there is no home folder to keep Troupe's data in; set TROUPE_HOME")
	}
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Application Support", "Troupe"), nil
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), home), "Troupe"), nil
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "troupe"), nil
}

func addBuiltInRoles(db *store.Store) error {
	for _, role := range library.Roles() {
		if err := roleShelf.Put(db, role.Name, role); err != nil {
			return err
		}
	}
	return nil
}

// Close interrupts the runs of this process, waits until they are recorded so, and closes the folder.
func (s *Services) Close() error {
	s.mutex.Lock()
	s.end()
	s.mutex.Unlock()
	s.workers.Wait()
	if s.db == nil {
		return nil
	}
	s.scripts.Close()
	s.mcp.Close()
	return s.db.Close()
}

// Bound lists the services whose methods the interface may call.
func (s *Services) Bound() []any {
	return []any{s.Roles, s.Providers, s.Secrets, s.Settings, s.Storage, s.Workflows, s.Runs, s.Inbox, s.Schedules, s.Teams, s.Board, s.Branches, s.Deliver, s.Trials, s.Assistant}
}

// Active counts the runs that this process is working on.
func (s *Services) Active() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.active)
}

// Done is closed once this process no longer works on the run.
func (s *Services) Done(run string) <-chan struct{} {
	if active := s.activeRun(run); active != nil {
		return active.done
	}
	done := make(chan struct{})
	close(done)
	return done
}

// inBackground starts work that Close waits for, unless the services have closed.
func (c *core) inBackground(work func()) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.life.Err() == nil {
		c.workers.Go(work)
	}
	return c.life.Err() == nil
}

// listOf maps a list, and gives an empty one, never nil, so that JSON has no null in its place.
func listOf[From, To any](from []From, convert func(From) To) []To {
	list := make([]To, len(from))
	for i, each := range from {
		list[i] = convert(each)
	}
	return list
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
