package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"troupe/backend/sandbox"
	"troupe/backend/workflow"
)

var shellTool = builtin{name: "shell", run: decoded(shell), in: workflow.Preset.RunsCommands}

const (
	defaultCommandSeconds = 600
	maxCommandSeconds     = 24 * 3600
	progressInterval      = 200 * time.Millisecond
)

type shellArguments struct {
	Command string
	Seconds int
}

func shell(ctx context.Context, t *toolset, args shellArguments, call Call) (Result, error) {
	seconds := cmp.Or(min(max(args.Seconds, 0), maxCommandSeconds), defaultCommandSeconds)
	limited, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer cancel()
	command := sandbox.Shell(args.Command, sandbox.Policy{
		Workspace: t.Workspace, ReadOnly: !t.role.Tools.Writes(),
		Network: t.role.Network, SecretFiles: t.role.SecretFiles, Consented: t.Consented,
	})
	out := &output{folder: t.OutputDir}
	masked := t.Mask.Writer(out)
	command.Stdout, command.Stderr = masked, masked
	stop := showProgress(out, call.Progress)
	exit, err := t.Sandbox.Run(limited, command)
	stop()
	masked.Flush()
	text := out.finish()
	switch {
	case err != nil && (ctx.Err() != nil || limited.Err() == nil):
		return Result{}, err
	case err != nil:
		exit.Notes = append(exit.Notes, fmt.Sprintf("ended after %d seconds; the argument `seconds` allows more", seconds))
	case exit.Code != 0 || text == "":
		exit.Notes = append([]string{fmt.Sprint("exit code ", exit.Code)}, exit.Notes...)
	}
	for _, note := range exit.Notes[:min(len(exit.Notes), 20)] {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += "[" + firstBytes(note, 1000) + "]"
	}
	return Result{Text: text}, nil
}

// showProgress never calls show after stop has returned.
func showProgress(out *output, show func(string)) (stop func()) {
	if show == nil {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		for shown := 0; ; {
			select {
			case <-done:
				return
			case <-time.After(progressInterval):
				if text, size := out.latest(); size > shown {
					shown = size
					show(text)
				}
			}
		}
	}()
	return func() { done <- struct{}{} }
}
