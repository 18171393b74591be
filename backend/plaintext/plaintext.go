// Package plaintext joins, cuts and quotes text for models and people.
package plaintext

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Paragraphs joins the texts that are not empty.
func Paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), "\n\n")
}

// ContainsAny reports whether a text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Fenced quotes a text as a block of Markdown, with more backticks than it has in a row, so that it cannot close the block.
func Fenced(language, text string) string {
	longest := 2
	for ticks := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(ticks))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + text + "\n" + fence
}

var closingTag = regexp.MustCompile(`</\s*\w+`)

// Tagged quotes a text in a tag, such as mail from="ann", that it cannot close. What follows could else pass for someone else's words.
func Tagged(tag, text string) string {
	name, _, _ := strings.Cut(tag, " ")
	text = closingTag.ReplaceAllStringFunc(text, func(closing string) string {
		if strings.EqualFold(strings.TrimSpace(closing[len("</"):]), name) {
			return `<\` + closing[len("<"):]
		}
		return closing
	})
	return "<" + tag + ">\n" + text + "\n</" + name + ">"
}

// Clip keeps the head and tail of a text that is longer than limit bytes, and says how much is missing.
func Clip(text string, limit int) string {
	const noteBytes = 40
	if len(text) <= max(limit, noteBytes) {
		return text
	}
	half := max(limit-noteBytes, 0) / 2
	return withGap(text[:half], text[len(text)-half:], len(text))
}

func withGap(head, tail string, size int) string {
	head, tail = strings.ToValidUTF8(head, ""), strings.ToValidUTF8(tail, "")
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", head, size-len(head)-len(tail), tail)
}

// Clipped is a writer, for any number of goroutines, that keeps Limit bytes: the first half and the last.
type Clipped struct {
	Limit int

	mutex      sync.Mutex
	head, tail []byte
	size       int
}

func (c *Clipped) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	half := c.Limit / 2
	c.size += len(data)
	split := min(len(data), half-len(c.head))
	c.head, c.tail = append(c.head, data[:split]...), append(c.tail, data[split:]...)
	// Trimming only at twice the size keeps small writes cheap.
	if len(c.tail) > c.Limit {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-half:]...)
	}
	return len(data), nil
}

// String is valid text, and says how much is missing.
func (c *Clipped) String() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	tail := c.tail[max(len(c.tail)-c.Limit/2, 0):]
	if len(c.head)+len(tail) == c.size {
		return strings.ToValidUTF8(string(c.head)+string(tail), "\uFFFD")
	}
	return withGap(string(c.head), string(tail), c.size)
}
