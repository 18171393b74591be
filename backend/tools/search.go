package tools

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"troupe/backend/sandbox"
)

var searchTool = builtin{name: "search", run: decoded(search), readOnly: true, in: reads}

const maxHits = 200

func search(ctx context.Context, t *toolset, args struct{ Pattern, Path string }, _ Call) (Result, error) {
	pattern, err := compileLinePattern(args.Pattern)
	if err != nil {
		return Result{}, fmt.Errorf("%w; put \\ before a character that is meant as it is", err)
	}
	hits, err := t.find(ctx, args.Path, pattern)
	if err != nil {
		return Result{}, err
	}
	var text strings.Builder
	for i, hit := range hits {
		if i == maxHits || text.Len() > pageBytes {
			text.WriteString("[more: narrow the pattern or the path]")
			break
		}
		text.WriteString(hit + "\n")
	}
	return Result{Text: cmp.Or(text.String(), "Nothing matches.")}, ctx.Err()
}

func (t *toolset) find(ctx context.Context, place string, pattern *linePattern) ([]string, error) {
	if id, ok := strings.CutPrefix(place, outputPrefix); ok {
		file, err := os.OpenInRoot(t.OutputDir, id)
		if err != nil {
			return nil, explain(place, err)
		}
		defer file.Close()
		return pattern.appendHits(ctx, nil, place, bufio.NewReaderSize(file, chunkBytes)), nil
	}
	folder, err := t.folder()
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(place, "*.") {
		place = "**/" + place
	}
	groups, err := folder.glob(ctx, place, "**")
	if err == nil && len(groups) == 0 && place != "" {
		err = fmt.Errorf("no file matches the path %s", place)
	}
	return folder.searchAll(ctx, groups, pattern), err
}

// searchAll takes folders in order and finishes each that it takes, so its first hits are always the same.
func (f *folder) searchAll(ctx context.Context, groups []matches, pattern *linePattern) []string {
	hits := make([][]string, len(groups))
	var next, count atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			reader := bufio.NewReaderSize(nil, chunkBytes)
			for count.Load() <= maxHits {
				i := int(next.Add(1)) - 1
				if i >= len(groups) || ctx.Err() != nil {
					return
				}
				hits[i] = f.searchGroup(ctx, groups[i], pattern, reader)
				count.Add(int64(len(hits[i])))
			}
		})
	}
	workers.Wait()
	return slices.Concat(hits...)
}

func (f *folder) searchGroup(ctx context.Context, group matches, pattern *linePattern, reader *bufio.Reader) (hits []string) {
	root, err := f.enter(filepath.FromSlash(group.path), false)
	if err != nil {
		return nil
	}
	defer root.Close()
	for _, entry := range group.entries {
		if len(hits) > maxHits || ctx.Err() != nil {
			break
		}
		name := path.Join(group.path, entry.Name())
		if !entry.Type().IsRegular() || !f.secretFiles && sandbox.IsSecretFile(filepath.Join(f.path, name)) {
			continue
		}
		if file, info, err := openRegular(root, entry.Name()); err == nil {
			reader.Reset(io.LimitReader(file, info.Size())) // Spares the reads that would only find its end.
			text := reader
			// A decoder's buffers cost more than searching a small file, so only a file that may have a byte-order mark gets one.
			if first, _ := reader.Peek(1); len(first) == 1 && first[0] >= 0xEF {
				text = bufio.NewReaderSize(decodedText(reader), chunkBytes)
			}
			if start, _ := text.Peek(sniffBytes); !isBinary(start) {
				hits = pattern.appendHits(ctx, hits, name, text)
			}
			file.Close()
		}
	}
	return hits
}
