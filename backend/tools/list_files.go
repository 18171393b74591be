package tools

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
)

var listFilesTool = builtin{name: "list_files", build: listFiles, in: reads}

const maxListed = 1000

func listFiles(t *toolset) Tool {
	type arguments struct{ Pattern string }
	return define(true, []parameter{required("pattern")}, func(ctx context.Context, args arguments, _ Call) (Result, error) {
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
	})
}
