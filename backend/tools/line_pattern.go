package tools

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	maxHitBytes = 240
	// A line longer than this is searched in pieces.
	chunkBytes = 1 << 20
)

// linePattern matches single lines, as grep does.
type linePattern struct {
	*regexp.Regexp
	// Every match holds one of these. Looking for them is many times faster than the expression.
	clues [][]byte
	// folds is set if case is ignored anywhere. The clues are then in capitals, and so must the text be.
	folds bool
}

func compileLinePattern(source string) (*linePattern, error) {
	compiled, err := regexp.Compile(source)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	pattern := &linePattern{compiled, cluesOf(tree), foldsCase(tree)}
	for i, clue := range pattern.clues {
		pattern.clues[i] = pattern.asSought(clue)
	}
	return pattern, nil
}

func foldsCase(tree *syntax.Regexp) bool {
	return tree.Flags&syntax.FoldCase != 0 || slices.ContainsFunc(tree.Sub, foldsCase)
}

func (p *linePattern) asSought(text []byte) []byte {
	if !p.folds {
		return text
	}
	const kelvin = '\u212A' // It folds to K, and is a capital already.
	if text = bytes.ToUpper(text); bytes.ContainsRune(text, kelvin) {
		return bytes.ReplaceAll(text, []byte(string(kelvin)), []byte("K"))
	}
	return text
}

// hasTwoCapitals is true of a few letters, such as å, whose cases asSought does not make the same.
func hasTwoCapitals(letter rune) bool {
	for other := unicode.SimpleFold(letter); other != letter && letter >= utf8.RuneSelf; other = unicode.SimpleFold(other) {
		if unicode.ToUpper(other) != unicode.ToUpper(letter) {
			return true
		}
	}
	return false
}

// cluesOf gives nothing where a match need hold no particular text.
func cluesOf(tree *syntax.Regexp) (clues [][]byte) {
	switch tree.Op {
	case syntax.OpLiteral:
		// U+FFFD also matches a broken byte.
		if !slices.Contains(tree.Rune, utf8.RuneError) && (!foldsCase(tree) || !slices.ContainsFunc(tree.Rune, hasTwoCapitals)) {
			return [][]byte{[]byte(string(tree.Rune))}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return cluesOf(tree.Sub[0])
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if found := cluesOf(part); shortest(found) > shortest(clues) {
				clues = found
			}
		}
	case syntax.OpAlternate:
		for _, part := range tree.Sub {
			found := cluesOf(part)
			if found == nil {
				return nil
			}
			clues = append(clues, found...)
		}
	default:
	}
	return clues
}

func shortest(clues [][]byte) int {
	if clues == nil {
		return 0
	}
	return len(slices.MinFunc(clues, func(a, b []byte) int { return len(a) - len(b) }))
}

// appendHits stops once there are more hits than can be shown.
func (p *linePattern) appendHits(ctx context.Context, hits []string, name string, reader *bufio.Reader) []string {
	for number := 1; len(hits) <= maxHits && ctx.Err() == nil; {
		chunk, end := reader.Peek(chunkBytes)
		if whole := bytes.LastIndexByte(chunk, '\n') + 1; end == nil && whole > 0 {
			chunk = chunk[:whole]
		}
		hits = p.appendFromChunk(hits, name, chunk, number)
		if end != nil {
			break
		}
		number += bytes.Count(chunk, []byte("\n"))
		_, _ = reader.Discard(len(chunk))
	}
	return hits
}

func (p *linePattern) appendFromChunk(hits []string, name string, chunk []byte, number int) []string {
	sought := p.asSought(chunk)
	if !p.mayMatch(sought) {
		return hits
	}
	for line := range bytes.Lines(chunk) {
		var soughtLine []byte
		if soughtLine, sought, _ = bytes.Cut(sought, []byte("\n")); len(hits) <= maxHits && p.mayMatch(soughtLine) {
			line = bytes.TrimRight(line, "\r\n")
			if match := p.FindIndex(line); match != nil {
				hits = append(hits, fmt.Sprintf("%s:%d:%s", name, number, around(line, match[0])))
			}
		}
		number++
	}
	return hits
}

func (p *linePattern) mayMatch(text []byte) bool {
	return p.clues == nil || slices.ContainsFunc(p.clues, func(clue []byte) bool { return bytes.Contains(text, clue) })
}

func around(line []byte, at int) []byte {
	if len(line) <= maxHitBytes {
		return line
	}
	from := max(0, at-maxHitBytes/3)
	return fmt.Appendf(nil, "…%s…", bytes.ToValidUTF8(line[from:min(len(line), from+maxHitBytes)], nil))
}
