// Package textdiff shows people how two texts or values differ, by line and by word, at a bounded size.
package textdiff

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"troupe/backend/workflow"
)

const (
	diffContext     = 2
	mostDiffLines   = 2000
	mostPieceBytes  = 4000
	mostDiffBytes   = 1 << 20
	mostWordedBytes = 20_000
)

// Diff is the lines that differ between two texts, with a few around them.
type Diff struct {
	Lines []Line `json:"lines"`
	// Cut is set when there are more differences than are given.
	Cut  bool `json:"cut,omitempty"`
	size int
}

// Line is a line that is the same, removed or added, or a gap of lines that are the same.
type Line struct {
	Kind string `json:"kind"`
	// Pieces make up the line. Every second one is words that the other side lacks.
	Pieces []string `json:"pieces"`
}

// OfValues compares strings as text, and other values as indented JSON.
func OfValues(a, b workflow.Value) Diff {
	if bytes.Equal(a, b) {
		return Diff{}
	}
	before, after := readable(a), readable(b)
	if before == after {
		// The text "1" and the number 1.
		before, after = string(a), string(b)
	}
	return OfTexts(before, after)
}

func readable(value workflow.Value) string {
	var indented bytes.Buffer
	if bytes.HasPrefix(value, []byte(`"`)) || json.Indent(&indented, value, "", "  ") != nil {
		return workflow.TextOf(value)
	}
	return indented.String()
}

// OfTexts has no lines for texts that are the same.
func OfTexts(a, b string) (diff Diff) {
	linesOf := func(text string) []string {
		if text == "" {
			return nil
		}
		return strings.Split(text, "\n")
	}
	before, after, at := linesOf(a), linesOf(b), 0
	for _, change := range lcs.DiffLines(before, after) {
		diff.addSame(before[at:change.Start], at > 0 || len(diff.Lines) > 0, true)
		removed, added := before[change.Start:change.End], after[change.ReplStart:change.ReplEnd]
		// Lines are taken to have been rewritten in order.
		for i, line := range removed {
			diff.addChanged("removed", line, added, i)
		}
		for i, line := range added {
			diff.addChanged("added", line, removed, i)
		}
		at = change.End
	}
	if len(diff.Lines) > 0 {
		diff.addSame(before[at:], true, false)
	}
	return diff
}

func (d *Diff) full() bool {
	d.Cut = len(d.Lines) >= mostDiffLines || d.size >= mostDiffBytes
	return d.Cut
}

func (d *Diff) add(kind string, pieces ...string) {
	for i, piece := range pieces {
		if len(piece) > mostPieceBytes {
			pieces[i] = strings.ToValidUTF8(piece[:mostPieceBytes/2]+" … "+piece[len(piece)-mostPieceBytes/2:], "")
		}
		d.size += len(pieces[i])
	}
	d.Lines = append(d.Lines, Line{kind, pieces})
}

func (d *Diff) addSame(lines []string, afterChange, beforeChange bool) {
	for i, line := range lines {
		if near := afterChange && i < diffContext || beforeChange && len(lines)-i <= diffContext; d.Cut {
			return
		} else if near {
			d.add("same", line)
		} else if len(d.Lines) == 0 || d.Lines[len(d.Lines)-1].Kind != "gap" {
			d.add("gap", "")
		}
	}
}

func (d *Diff) addChanged(kind, line string, others []string, i int) {
	if d.full() {
		return
	}
	if i >= len(others) {
		d.add(kind, line)
		return
	}
	d.add(kind, piecesOf(line, others[i])...)
}

// Chinese has no spaces, so each of its characters is a word.
var wordOrSign = regexp.MustCompile(`[\p{Latin}\p{Cyrillic}\p{Greek}\d]+|(?s:.)`)

// piecesOf parts a line into what another has too and what it lacks, by turns.
func piecesOf(line, other string) []string {
	if len(line)+len(other) > mostWordedBytes {
		return aroundTheMiddle(line, other)
	}
	words, at, pieces := wordOrSign.FindAllString(line, -1), 0, []string{}
	for _, change := range lcs.DiffLines(words, wordOrSign.FindAllString(other, -1)) {
		if change.Start < change.End {
			pieces = append(pieces, strings.Join(words[at:change.Start], ""), strings.Join(words[change.Start:change.End], ""))
			at = change.End
		}
	}
	return append(pieces, strings.Join(words[at:], ""))
}

// aroundTheMiddle marks all of a huge line between the start and the end that it shares with another.
func aroundTheMiddle(line, other string) []string {
	shorter, start, end := min(len(line), len(other)), 0, 0
	for start < shorter && line[start] == other[start] {
		start++
	}
	for end < shorter-start && line[len(line)-1-end] == other[len(other)-1-end] {
		end++
	}
	for start > 0 && start < len(line) && !utf8.RuneStart(line[start]) {
		start--
	}
	for end > 0 && !utf8.RuneStart(line[len(line)-end]) {
		end--
	}
	return []string{line[:start], line[start : len(line)-end], line[len(line)-end:]}
}
