package workflow

import (
	"fmt"
	"strconv"
	"strings"
)

// maxProblems keeps the answer to a hopeless file quick and readable.
const maxProblems = 1000

// place is where a problem lies: a node, or the document, and a dotted path of keys within it.
type place struct{ node, field string }

func (p place) in(key string) place {
	if p.field != "" {
		key = p.field + "." + key
	}
	return place{p.node, key}
}

// subject starts a message with whatever the node's id and the key at fault leave unsaid.
func (p place) subject() string {
	if dot := strings.LastIndexByte(p.field, '.'); dot > 0 {
		return "in " + p.field[:dot] + ": "
	}
	return ""
}

type problemList []Problem

func (l *problemList) add(at place, line int, message string) {
	switch {
	case len(*l) < maxProblems:
		*l = append(*l, Problem{Node: at.node, Field: at.field, Line: line, Message: at.subject() + message})
	case len(*l) == maxProblems:
		*l = append(*l, Problem{Message: fmt.Sprintf("there are more than %d problems; mend these to see the rest", maxProblems)})
	}
}

// Quoted is a user's text as a message shows it.
func Quoted(text string) string {
	if short := fmt.Sprintf("%.80s", text); short != text {
		text = short + "…"
	}
	return strconv.Quote(text)
}

// ListOf joins words as a sentence would, and counts those past the first few.
func ListOf(words []string, conjunction string) string {
	const most = 20
	switch last := len(words) - 1; {
	case last < 1:
		return strings.Join(words, "")
	case last >= most:
		return fmt.Sprintf("%s %s %d more", strings.Join(words[:most], ", "), conjunction, len(words)-most)
	default:
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
}

// DidYouMean is "; did you mean X?" for the known name that a slip of the hand would turn into
// this one, and empty when none is that close.
func DidYouMean(name string, known []string) string {
	if match := closest(name, known); match != "" {
		return "; did you mean " + match + "?"
	}
	return ""
}

func closest(name string, known []string) string {
	if len(name) > 64 {
		return ""
	}
	typed := []rune(strings.ToLower(name))
	best, bound := "", min(len(typed)/3, 2)+1
	for _, candidate := range known {
		if len(candidate) > len(name)+8 {
			continue
		}
		if distance := editDistance(typed, []rune(strings.ToLower(candidate))); distance < bound {
			best, bound = candidate, distance
		}
	}
	return best
}

// editDistance counts a swap of neighbours as one edit.
func editDistance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
