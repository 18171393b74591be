// Package sandbox starts, confines and ends every child process of Troupe.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// Config tells a Sandbox where Troupe keeps things.
type Config struct {
	// DataDir is hidden from commands. A workspace may lie under it, or contain it.
	DataDir string
	// CacheDir gets a folder for each workspace, in which its toolchains keep what they download and build.
	CacheDir string
	// MemoryBytes is the most that a command and its children may use. Default: half the machine's, at most 8 GB.
	MemoryBytes int64
}

// Policy is what one command may do.
type Policy struct {
	// Workspace is the folder in which the command starts.
	Workspace   string
	ReadOnly    bool
	Network     bool
	SecretFiles bool
	// Consented lets the command run unconfined where there is no confinement. Elsewhere it changes nothing.
	Consented bool
}

// Command is a program to run under a Policy.
type Command struct {
	// Program is a path, or a name for LookPath.
	Program string
	Args    []string
	// Source, unless empty, is put in a private file whose path becomes the last argument.
	Source string
	// Env is added to the allowed variables. Its values appear in no command line.
	Env            map[string]string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Writable lists folders of Troupe's own that this command may also use, even under DataDir.
	Writable []string
	// Readable lists what it may also read.
	Readable []string
	// Plumbing marks a program whose arguments are Troupe's own. It may write .git, and gets no cache of its workspace's.
	Plumbing bool
	Policy
}

// Exit is how a command ended.
type Exit struct {
	// Code is 128 plus the signal's number for a command that was killed.
	Code int
	// Notes say what confinement did to the command, and which setting would change that.
	Notes []string
}

// Status tells whether this machine can confine commands and, if not, what to do about it.
type Status struct {
	Confined bool   `json:"confined"`
	Reason   string `json:"reason,omitempty"`
	Fix      string `json:"fix,omitempty"`
}

// ErrNeedsConsent is Run's refusal to start an unconfined command that no person has agreed to.
var ErrNeedsConsent = errors.New("commands cannot be confined on this machine, so they need your consent")

var errMemory = errors.New("out of memory")

// Sandbox runs commands. It is safe for concurrent use.
type Sandbox struct {
	config   Config
	status   func() Status
	surveyor surveyor
	origins  sync.Map
}

// New does no work until the Sandbox is used.
func New(config Config) *Sandbox {
	return &Sandbox{config: config, status: sync.OnceValue(probe)}
}

// Status is probed once.
func (s *Sandbox) Status() Status { return s.status() }

// Origin is where a worktree comes from.
type Origin struct {
	// Workspace is the folder whose cache the worktree shares, so that each does not download and build afresh.
	Workspace string
	// Readable is what git needs in order to read the worktree's history.
	Readable []string
}

// SetOrigin holds for all commands in a workspace from now on, until it is forgotten.
func (s *Sandbox) SetOrigin(workspace string, origin Origin) {
	s.origins.Store(resolve(workspace), origin)
}

// Shell makes a Command from shell source of any length.
func Shell(source string, policy Policy) Command {
	return Command{Program: ShellProgram(), Source: strings.ReplaceAll(source, "\r\n", "\n") + "\n", Policy: policy}
}

// Run returns when the command exits, and its children end with it. A non-zero exit is no error.
// If the context ends first, the error is the context's.
func (s *Sandbox) Run(ctx context.Context, command Command) (Exit, error) {
	status := s.Status()
	if !status.Confined && !command.Consented {
		return Exit{}, fmt.Errorf("%w. %s %s", ErrNeedsConsent, status.Reason, status.Fix)
	}
	plan, err := s.plan(command, status.Confined)
	if err != nil {
		return Exit{}, err
	}
	launch := runUnconfined
	if status.Confined {
		launch = runConfined
	}
	err = launch(ctx, plan)

	var exit Exit
	if status.Confined {
		exit.Notes = plan.explainRefusals()
	}
	if !command.ReadOnly && !command.Plumbing {
		exit.Notes = append(exit.Notes, s.setAsideNewRepositories(plan)...)
	}
	failed, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return exit, ctx.Err()
	case errors.Is(err, errMemory):
		exit.Code = 137
		exit.Notes = append(exit.Notes, fmt.Sprintf("The command was ended: it used more than %d MB of memory.", plan.memory>>20))
	case exited:
		exit.Code = exitCode(failed.ProcessState)
	default:
		return exit, fmt.Errorf("run %s: %w", command.Program, err)
	}
	return exit, nil
}

func runUnconfined(ctx context.Context, p *plan) error {
	return runOnHost(ctx, p, func(_ string, argv []string) []string { return argv })
}

// runOnHost runs a command that sees the real file system, so its temporary folder is a real one.
func runOnHost(ctx context.Context, p *plan, wrap func(temp string, argv []string) []string) error {
	temp, err := os.MkdirTemp("", "troupe-")
	if err != nil {
		return err
	}
	defer RemoveTree(temp)
	script := temp + "/script"
	if p.Source != "" {
		if err := os.WriteFile(script, []byte(p.Source), 0o600); err != nil {
			return err
		}
	}
	argv := wrap(temp, p.argv(script))
	process := Tethered(ctx, argv[0], argv[1:]...)
	process.Dir, process.Env = p.Workspace, Environ(p.environment(temp))
	process.leavesNoChild = p.Plumbing
	return p.supervise(process)
}
