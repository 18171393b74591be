package script

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"troupe/backend/sandbox"
	"troupe/backend/workflow"
)

// Program finds what runs a language, so that a missing one can be reported before a run. TypeScript needs none.
func Program(language string) (string, error) {
	switch Form(language) {
	case "", TypeScript:
		return "", nil
	case Python:
		names := []string{"python3"}
		if runtime.GOOS == "windows" {
			// There python3 is usually a link to the Store, even with Python installed.
			names = []string{"py", "python"}
		}
		for _, name := range names {
			if path, err := sandbox.LookPath(name); err == nil {
				return path, nil
			}
		}
		return "", fmt.Errorf("%s is not on your PATH: install Python 3, or write this node in TypeScript", names[len(names)-1])
	case Shell:
		path, err := sandbox.LookPath(sandbox.ShellProgram())
		if err != nil {
			return "", errors.New("no shell is on your PATH: install bash (on Windows it comes with Git), or write this node in TypeScript")
		}
		return path, nil
	}
	return "", unknownLanguage(language)
}

// runCommand gives what the command wrote to stdout. Its stderr goes to the log, and the end of it into a failure.
func (r *Runtime) runCommand(ctx context.Context, command sandbox.Command, code Code, input []byte) ([]byte, error) {
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output, errorsEnd := &cappedBuffer{overflow: stop}, &sandbox.Tail{}
	command.Env, command.Policy = code.Env, code.Policy
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input), output, io.MultiWriter(errorsEnd, code.Log)
	exit, err := r.sandbox.Run(limited, command)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, errTooLarge
	case err != nil:
		return nil, err
	case exit.Code != 0:
		return output.bytes, &exitError{Exit: exit, stderr: strings.TrimSpace(errorsEnd.Last(2000))}
	}
	for _, note := range exit.Notes {
		_, _ = fmt.Fprintln(code.Log, note)
	}
	return output.bytes, nil
}

type exitError struct {
	sandbox.Exit
	stderr string
}

func (e *exitError) Error() string {
	message := fmt.Sprintf("exited with status %d", e.Code)
	if e.stderr != "" {
		message += ": " + e.stderr
	}
	return e.withNotes(message)
}

func (e *exitError) withNotes(message string) string {
	return strings.Join(append([]string{message}, e.Notes...), "\n")
}

// cappedBuffer holds at most one value.
type cappedBuffer struct {
	bytes    []byte
	overflow context.CancelCauseFunc
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(b.bytes)+len(p) > workflow.MaxValueBytes {
		b.overflow(errTooLarge)
		return 0, errTooLarge
	}
	b.bytes = append(b.bytes, p...)
	return len(p), nil
}
