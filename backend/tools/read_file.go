package tools

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

var readFileTool = builtin{name: "read_file", run: decoded(readFile), readOnly: true, in: reads}

const (
	pageLines   = 2000
	maxPDFBytes = 64 << 20
)

// page is a place in a text. Offset is a line, from 1; Column is a count of bytes to skip in it.
type page struct{ Offset, Limit, Column int }

type readFileArguments struct {
	Path string
	page
}

func readFile(ctx context.Context, t *toolset, args readFileArguments, _ Call) (Result, error) {
	if id, ok := strings.CutPrefix(args.Path, outputPrefix); ok {
		file, err := os.OpenInRoot(t.OutputDir, id)
		if err != nil {
			return Result{}, explain(args.Path, err)
		}
		defer file.Close()
		return args.read(ctx, file)
	}
	result, err := t.read(ctx, args.Path, args.page)
	return result, explain(args.Path, err)
}

func (t *toolset) read(ctx context.Context, name string, at page) (Result, error) {
	folder, err := t.folder()
	if err != nil {
		return Result{}, err
	}
	path, err := folder.locate(name)
	if err != nil {
		return Result{}, err
	}
	file, _, err := folder.open(path)
	if err != nil {
		return Result{}, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return Result{}, err
	}
	if len(start) <= maxFileBytes {
		t.seen.remember(path, start)
	}
	switch kind := http.DetectContentType(start); {
	case isImage(kind):
		return imageResult(kind, start)
	case kind == "application/pdf":
		text, err := t.pdfText(ctx, io.MultiReader(bytes.NewReader(start), file))
		if err != nil {
			return Result{}, err
		}
		return at.read(ctx, strings.NewReader(text))
	default:
		text := bufio.NewReaderSize(decodedText(io.MultiReader(bytes.NewReader(start), file)), sniffBytes)
		if start, _ := text.Peek(sniffBytes); isBinary(start) {
			return Result{}, fmt.Errorf("%s is not text, an image or a PDF (%s)", name, kind)
		}
		return at.read(ctx, text)
	}
}

// read gives one page in bounded memory, and says how to get the next.
func (p page) read(ctx context.Context, source io.Reader) (Result, error) {
	reader := bufio.NewReaderSize(source, 2*pageBytes)
	first, column := max(p.Offset, 1), max(p.Column, 0)
	for line := 1; line < first; {
		switch _, err := reader.ReadSlice('\n'); {
		case err == nil:
			line++
		case errors.Is(err, io.EOF):
			return Result{}, fmt.Errorf("offset %d is past the end, which is at line %d", first, line)
		case !errors.Is(err, bufio.ErrBufferFull):
			return Result{}, err
		}
		if line%4096 == 0 && ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
	}
	_, _ = reader.Discard(column) // Peek reports the same.
	ahead, err := reader.Peek(pageBytes + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return Result{}, err
	}
	text := firstBytes(string(ahead), pageBytes)
	end, lines := 0, 0
	for lines < cmp.Or(max(p.Limit, 0), pageLines) && end < len(text) {
		if length := strings.IndexByte(text[end:], '\n') + 1; length > 0 {
			end, lines = end+length, lines+1
		} else if len(text) == len(ahead) {
			end = len(text)
		} else {
			break
		}
	}
	switch {
	case end == len(ahead):
		return Result{Text: cmp.Or(text, "[empty]")}, nil
	case lines == 0:
		return Result{Text: fmt.Sprintf("%s\n[the line goes on: offset=%d, column=%d]", text, first, column+len(text))}, nil
	default:
		return Result{Text: fmt.Sprintf("%s[more: offset=%d]", text[:end], first+lines)}, nil
	}
}
