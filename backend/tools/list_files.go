package tools

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
)

var listFilesTool = builtin{name: "list_files", run: decoded(listFiles), readOnly: true, in: reads}

const maxListed = 1000

func listFiles(ctx context.Context, t *toolset, args struct{ Pattern string }, _ Call) (Result, error) {
	folder, err := t.folder()
	if err != nil {
		return Result{}, err
	}
	found, err := folder.glob(ctx, args.Pattern, "*")
	if err != nil {
		return Result{}, err
	}
	var text strings.Builder
	listed, left := 0, 0
	for _, group := range found {
		for _, entry := range group.entries {
			if listed == maxListed || text.Len() > pageBytes {
				left++
				continue
			}
			listed++
			text.WriteString(path.Join(group.path, entry.Name()))
			if entry.IsDir() {
				text.WriteByte('/')
			}
			text.WriteByte('\n')
		}
	}
	if left > 0 {
		fmt.Fprintf(&text, "[%d more: narrow the pattern]", left)
	}
	return Result{Text: cmp.Or(text.String(), "Nothing matches.")}, nil
}
