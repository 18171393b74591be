// Package jsworker runs compiled JavaScript in QuickJS, in a child process that can be killed.
// One child runs any number of jobs at once. Pool is the parent's side, and Serve the child's.
package jsworker

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"
	"time"

	"troupe/backend/workflow"
)

// Mode is what a job's function is run for.
type Mode string

// The modes.
const (
	// ForValue gives the result as JSON, or nothing for undefined.
	ForValue Mode = "value"
	// ForTruth gives true or false.
	ForTruth Mode = "truth"
	// ForEach gives one line for each of Items, empty for undefined.
	ForEach Mode = "each"
	// ForOutput awaits the result, and gives null for undefined.
	ForOutput Mode = "output"
)

// Job is one call of a function.
type Job struct {
	// Memory is what the script may use, before the allowance for what it reads.
	Memory int64
	// TimeLimit, if set, leaves out the wait in line behind other jobs, all but the last noticePeriod of it.
	TimeLimit time.Duration
	// Bytecode is what Compile gave for a function expression.
	Bytecode []byte
	Mode     Mode
	// Shared lets the job run in the frozen realm. Its function must be strict, and hold no word that NeedsOwnRealm.
	Shared  bool
	Intl    bool
	Network bool
	Env     map[string]string
	Items   []byte
	Known   []Known
}

// Name is something that a script can read: a root such as input, one key of a root such as nodes, or a root's keys.
type Name struct {
	Root, Key string
	Keys      bool
}

// Known is a value sent along with the job.
type Known struct {
	Name  Name
	Value []byte
}

// Host is the parent's side of one job. It is written the job's log, and called only from within Pool.Run.
type Host interface {
	io.Writer
	Read(Name) (workflow.Value, error)
}

// Thrown is the error that ended a script. Line and Column count from 1, and are 0 when unknown.
type Thrown struct {
	Message      string
	Line, Column int
	// MayBeFrozen marks the errors that writing to the shared realm causes.
	MayBeFrozen bool
}

func (t *Thrown) Error() string { return t.Message }

// ErrNeedsOwnRealm means that a Shared job had no effect, and is to be run again in a realm of its own.
var ErrNeedsOwnRealm = errors.New("the script needs a realm of its own")

// ErrOutOfTime means that a job was stopped at its TimeLimit.
var ErrOutOfTime = errors.New("the script took too long")

// TooLarge words the limit on a value.
func TooLarge(what string) string {
	return fmt.Sprintf("%s is larger than the limit of %d MB", what, workflow.MaxValueBytes>>20)
}

type messageKind uint8

const (
	startMessage messageKind = iota
	cancelMessage
	answerMessage

	inLineMessage
	readMessage
	logMessage
	doneMessage
)

type message struct {
	ID     uint64
	Kind   messageKind
	Job    *Job
	Name   Name
	Data   []byte
	Thrown *Thrown
	// Sizes are those of the values, which follow the message as they are: gob would copy each twice.
	Sizes []int
}

func (m *message) values() []*[]byte {
	values := []*[]byte{&m.Data}
	if m.Job != nil {
		values = append(values, &m.Job.Items)
		for i := range m.Job.Known {
			values = append(values, &m.Job.Known[i].Value)
		}
	}
	return values
}

// sender lets many goroutines write to one pipe.
type sender struct {
	mu      sync.Mutex
	pipe    *bufio.Writer
	encoder *gob.Encoder
}

func newSender(pipe io.Writer) *sender {
	buffered := bufio.NewWriter(pipe)
	return &sender{pipe: buffered, encoder: gob.NewEncoder(buffered)}
}

// send ignores a broken pipe: the side that reads learns of it, and ends every job.
func (s *sender) send(m *message) {
	places := m.values()
	values := make([][]byte, len(places))
	for i, place := range places {
		m.Sizes, values[i], *place = append(m.Sizes, len(*place)), *place, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.encoder.Encode(m)
	for i, value := range values {
		_, _ = s.pipe.Write(value)
		*places[i] = value
	}
	_ = s.pipe.Flush()
}

// received gives a pipe's messages until it breaks.
func received(pipe io.Reader) iter.Seq[*message] {
	return func(yield func(*message) bool) {
		// Given a buffered reader, gob reads no further than its message.
		buffered := bufio.NewReader(pipe)
		for decoder := gob.NewDecoder(buffered); ; {
			m := new(message)
			err := decoder.Decode(m)
			for i, place := range m.values() {
				if err == nil && m.Sizes[i] > 0 {
					*place = make([]byte, m.Sizes[i])
					_, err = io.ReadFull(buffered, *place)
				}
			}
			if err != nil || !yield(m) {
				return
			}
		}
	}
}
