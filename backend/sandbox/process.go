package sandbox

import (
	"context"
	"os"
	"os/exec"
	"time"
)

// A child that outlives a process may hold its output open, so that is given up this long after the exit.
const heldOutputPatience = 2 * time.Second

// Process is an unconfined child that ends, with its own children, when its context ends, when it
// exits, or when Troupe dies in any way. Set the Cmd's fields, but start it only with Start or Run.
type Process struct {
	*exec.Cmd
	ctx    context.Context
	tether tether
	// leavesNoChild lets its output be read to the end, for as long as its context lives.
	leavesNoChild bool
}

// Tethered finds the program with LookPath. The child gets Troupe's environment, with that same PATH.
func Tethered(ctx context.Context, program string, args ...string) *Process {
	path, err := LookPath(program)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Err = err
	cmd.Env = append(os.Environ(), "PATH="+joinPath(searchPath()))
	return &Process{Cmd: cmd, ctx: ctx}
}

// Start must be followed by Wait.
func (p *Process) Start() error {
	if p.Err != nil {
		return p.Err
	}
	p.Cancel = p.Kill
	if !p.leavesNoChild {
		p.WaitDelay = heldOutputPatience
	}
	return p.start()
}

// Wait returns when the process has exited, and ends whatever it left running.
func (p *Process) Wait() error {
	defer p.release()
	if p.leavesNoChild {
		// Cmd stops watching the context at the exit, and would wait for ever if there were a child after all.
		defer context.AfterFunc(p.ctx, func() { _ = p.Kill() })()
	}
	return p.Cmd.Wait()
}

// Run starts the process and waits for it.
func (p *Process) Run() error {
	if err := p.Start(); err != nil {
		return err
	}
	return p.Wait()
}
