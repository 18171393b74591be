package tools

import (
	"context"

	"troupe/backend/workflow"
)

var writeFileTool = builtin{name: "write_file", run: decoded(writeFile), in: workflow.Preset.Writes}

func writeFile(_ context.Context, t *toolset, args struct{ Path, Content string }, _ Call) (Result, error) {
	diff, err := t.change(args.Path, true, func(string) (string, error) { return args.Content, nil })
	if err != nil {
		return Result{}, err
	}
	return Result{Text: "Written.", Diff: diff}, nil
}
