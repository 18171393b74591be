package jsworker

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"troupe/backend/workflow"
)

// child is the parent's handle on one worker process.
type child struct {
	*sender
	command *exec.Cmd
	lastID  atomic.Uint64
	// inboxes maps a job's id to the channel that its messages go to.
	inboxes sync.Map
	// ended closes when the process has gone, and exit says how.
	ended chan struct{}
	exit  error
}

// crash is the end of a child while a job was in it.
type crash struct{ exit error }

func (c *crash) Error() string {
	return fmt.Sprintf("the JavaScript process ended unexpectedly (%v)", c.exit)
}

func startChild() (*child, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The child needs no tether: it exits when its stdin closes, as it does however Troupe ends.
	command := exec.Command(executable, workerArgument)
	in, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	c := &child{sender: newSender(in), command: command, ended: make(chan struct{})}
	go c.deliver(out)
	return c, nil
}

func (c *child) deliver(out io.Reader) {
	for m := range received(out) {
		if inbox, ok := c.inboxes.Load(m.ID); ok {
			// Nobody would take a notice that follows it.
			if m.Kind == doneMessage {
				c.inboxes.Delete(m.ID)
			}
			inbox.(chan *message) <- m
		}
	}
	c.kill()
	c.exit = c.command.Wait()
	close(c.ended)
}

func (c *child) kill() { _ = c.command.Process.Kill() }

func (c *child) hasEnded() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

// run calls stuck, after it has returned, if the job was cancelled and does not stop.
func (c *child) run(ctx context.Context, job *Job, host Host, stuck func()) (workflow.Value, error) {
	id, inbox := c.lastID.Add(1), make(chan *message)
	c.inboxes.Store(id, inbox)
	c.send(&message{ID: id, Kind: startMessage, Job: job})
	limit := time.NewTimer(cmp.Or(job.TimeLimit, math.MaxInt64))
	defer limit.Stop()
	for {
		select {
		case m := <-inbox:
			switch m.Kind {
			case inLineMessage:
				limit.Reset(job.TimeLimit)
			case logMessage:
				_, _ = host.Write(m.Data)
			case readMessage:
				answer := &message{ID: id, Kind: answerMessage}
				var err error
				if answer.Data, err = host.Read(m.Name); err != nil {
					answer.Thrown = &Thrown{Message: err.Error()}
				}
				c.send(answer)
			default:
				if m.Thrown != nil {
					return nil, m.Thrown
				}
				return m.Data, nil
			}
		case <-c.ended:
			return nil, &crash{c.exit}
		case <-limit.C:
			go c.abandon(id, inbox, stuck)
			return nil, ErrOutOfTime
		case <-ctx.Done():
			go c.abandon(id, inbox, stuck)
			return nil, ctx.Err()
		}
	}
}

// abandon goes on emptying the inbox, which would otherwise hold up every other job's messages.
func (c *child) abandon(id uint64, inbox chan *message, stuck func()) {
	go c.send(&message{ID: id, Kind: cancelMessage})
	defer c.inboxes.Delete(id)
	defer time.AfterFunc(stopTime, stuck).Stop()
	for {
		select {
		case m := <-inbox:
			if m.Kind == doneMessage {
				return
			}
		case <-c.ended:
			return
		}
	}
}
