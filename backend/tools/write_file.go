package tools

import (
	"context"

	"troupe/backend/workflow"
)

var writeFileTool = builtin{name: "write_file", build: writeFile, in: workflow.Preset.Writes}

func writeFile(t *toolset) Tool {
	type arguments struct{ Path, Content string }
	return define(false, []parameter{required("path"), required("content")}, func(_ context.Context, args arguments, _ Call) (Result, error) {
		diff, err := t.change(args.Path, true, func(string) (string, error) { return args.Content, nil })
		if err != nil {
			return Result{}, err
		}
		return Result{Text: "Written.", Diff: diff}, nil
	})
}
