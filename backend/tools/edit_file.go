package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"troupe/backend/workflow"
)

var editFileTool = builtin{name: "edit_file", run: decoded(editFile), in: workflow.Preset.Writes}

func editFile(_ context.Context, t *toolset, args struct{ Path, Old, New string }, _ Call) (Result, error) {
	diff, err := t.change(args.Path, false, func(content string) (string, error) { return replaceOnce(content, args.Old, args.New) })
	if err != nil {
		return Result{}, err
	}
	return Result{Text: "Edited.", Diff: diff}, nil
}

// replaceOnce matches whatever the line ends are, writes those of the place it changes, and keeps every other byte.
func replaceOnce(content, old, replacement string) (string, error) {
	plain, old := withLF(content), withLF(old)
	at := strings.Index(plain, old)
	switch {
	case old == "":
		return "", errors.New("old is empty: give the text to replace, or use write_file")
	case strings.Contains(content, "\x00"):
		return "", errors.New("the file is binary or UTF-16, which edit_file cannot change")
	case at < 0:
		return "", errors.New("old was not found: read the file and copy the text exactly, indentation included")
	case strings.Contains(plain[at+1:], old):
		return "", fmt.Errorf("old matches %d places: include more of the lines around it", max(2, strings.Count(plain, old)))
	}
	start := skipPlain(content, at)
	end := start + skipPlain(content[start:], len(old))
	replacement = withLF(replacement)
	if endsInCRLF(content, start) {
		replacement = strings.ReplaceAll(replacement, "\n", "\r\n")
	}
	return content[:start] + replacement + content[end:], nil
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// skipPlain gives the offset in text of an offset in withLF(text).
func skipPlain(text string, count int) (offset int) {
	for range count {
		if strings.HasPrefix(text[offset:], "\r\n") {
			offset++
		}
		offset++
	}
	return offset
}

// endsInCRLF judges the line at an offset or, if that has no end, the line before it.
func endsInCRLF(text string, offset int) bool {
	end := strings.LastIndexByte(text, '\n')
	if next := strings.IndexByte(text[offset:], '\n'); next >= 0 {
		end = offset + next
	}
	return end > 0 && text[end-1] == '\r'
}
