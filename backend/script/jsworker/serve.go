package jsworker

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const workerArgument = "--javascript-worker"

// ServeIfWorker never returns in a process that a Pool started.
func ServeIfWorker() {
	if len(os.Args) != 2 || os.Args[1] != workerArgument {
		return
	}
	// Ctrl-C is the parent's to handle. The child ends when its pipe closes.
	signal.Ignore(os.Interrupt)
	// A goroutine blocked in read keeps its thread, and each job would wait for another thread to wake.
	_ = syscall.SetNonblock(syscall.Stdin, true)
	serve(os.NewFile(uintptr(syscall.Stdin), "stdin"), os.Stdout)
	os.Exit(0)
}

// patience is how long one job may hold the shared realm before those behind it get their own.
const patience = 10 * time.Millisecond

// noticePeriod is how often the parent hears that a job with a time limit is still in line.
const noticePeriod = time.Second

type server struct {
	*sender
	tasks sync.Map
	// lane leads to the one goroutine that runs jobs in the shared realm.
	lane    chan *task
	takenAt atomic.Pointer[time.Time]
	// first is held by the job at the head of the queue.
	first sync.Mutex
}

func serve(in io.Reader, out io.Writer) {
	s := &server{sender: newSender(out), lane: make(chan *task)}
	go s.runLane()
	go s.giveNotice()
	for m := range received(in) {
		if m.Kind == startMessage {
			s.start(newTask(m.ID, m.Job, s.sender))
		} else if found, ok := s.tasks.Load(m.ID); ok {
			if t := found.(*task); m.Kind == cancelMessage {
				t.cancel()
			} else {
				t.answers <- m
			}
		}
	}
}

func (s *server) start(t *task) {
	s.tasks.Store(t.id, t)
	if !t.job.Shared {
		go s.runAlone(t)
		return
	}
	select {
	case s.lane <- t:
	default:
		go s.queue(t)
	}
}

// queue lets jobs overtake one by one, unless they are slow too: all at once, a crowd would starve the lane that it waits for.
func (s *server) queue(t *task) {
	t.inLine.Store(true)
	s.first.Lock()
	t.inLine.Store(false)
	letNext := sync.OnceFunc(s.first.Unlock)
	defer letNext()
	for {
		if takenAt := s.takenAt.Load(); takenAt != nil && time.Since(*takenAt) > patience {
			time.AfterFunc(patience, letNext)
			s.runAlone(t)
			return
		}
		select {
		case s.lane <- t:
			return
		case <-time.After(patience):
		}
	}
}

func (s *server) giveNotice() {
	for range time.Tick(noticePeriod) {
		for _, found := range s.tasks.Range {
			if t := found.(*task); t.inLine.Load() && t.job.TimeLimit > 0 {
				s.send(&message{ID: t.id, Kind: inLineMessage})
			}
		}
	}
}

func (s *server) runLane() {
	for {
		shared, err := newRealm(true)
		if err != nil {
			panic(err) // It is built from Troupe's own code alone. The parent reports the crash.
		}
		for !shared.spoiled {
			t := <-s.lane
			s.takenAt.Store(new(time.Now()))
			output, thrown := shared.run(t)
			s.takenAt.Store(nil)
			s.finish(t, output, thrown)
		}
		shared.close()
	}
}

func (s *server) runAlone(t *task) {
	own, err := newRealm(false)
	if err != nil {
		s.finish(t, nil, thrownOf(err))
		return
	}
	defer own.close()
	output, thrown := own.run(t)
	s.finish(t, output, thrown)
}

func (s *server) finish(t *task, output []byte, thrown *Thrown) {
	t.cancel()
	s.tasks.Delete(t.id)
	s.send(&message{ID: t.id, Kind: doneMessage, Data: output, Thrown: thrown})
}

// task is a job in the child.
type task struct {
	id     uint64
	job    *Job
	ctx    context.Context
	cancel context.CancelFunc
	parent *sender
	inLine atomic.Bool
	// answers has room for the one question that a script can have open.
	answers chan *message
	events

	settled bool
	output  []byte
	thrown  *Thrown
}

func newTask(id uint64, job *Job, parent *sender) *task {
	ctx, cancel := context.WithCancel(context.Background())
	return &task{id: id, job: job, ctx: ctx, cancel: cancel, parent: parent, answers: make(chan *message, 1)}
}

func (t *task) read(name Name) ([]byte, error) {
	for _, known := range t.job.Known {
		if known.Name == name {
			return known.Value, nil
		}
	}
	if err := t.ctx.Err(); err != nil {
		return nil, err
	}
	t.parent.send(&message{ID: t.id, Kind: readMessage, Name: name})
	select {
	case answer := <-t.answers:
		if answer.Thrown != nil {
			return nil, answer.Thrown
		}
		return answer.Data, nil
	case <-t.ctx.Done():
		return nil, t.ctx.Err()
	}
}

// settle keeps the first outcome, unless an error follows it.
func (t *task) settle(output []byte, thrown *Thrown) {
	if t.thrown == nil {
		t.settled, t.output, t.thrown = true, output, thrown
	}
}
