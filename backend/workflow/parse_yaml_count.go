package workflow

import "strings"

// valuesAtLeast counts the entries of lists and mappings without parsing, and misses some rather than take text for them.
// The YAML library cannot be stopped midway, and needs 270 bytes for each.
func valuesAtLeast(source string) int {
	var counter valueCounter
	// A block of text opens after a line of one indentation, and keeps at least to that of its own first line.
	opened, text := -1, len(source)
	for line := range strings.Lines(source) {
		rest := strings.TrimLeft(line, " ")
		indent := len(line) - len(rest)
		if rest = strings.TrimSpace(rest); rest == "" {
			continue
		}
		if opened >= 0 && indent > opened {
			text = indent
		}
		if opened = -1; indent < text {
			if text = len(source); counter.line(rest) {
				opened = indent
			}
		}
	}
	return counter.values
}

type valueCounter struct {
	values, brackets int
	// quote is the mark that has opened a quoted text, and plain is set within a text that has none.
	quote byte
	plain bool
}

// line reports whether a block of text follows.
func (c *valueCounter) line(line string) bool {
	c.plain = false
	for i := 0; i < len(line); i++ {
		spaced := i+1 == len(line) || line[i+1] == ' '
		switch mark := line[i]; {
		case c.quote == '"' && mark == '\\':
			i++
		case c.quote != 0:
			if mark == c.quote {
				c.quote = 0
			}
		case mark == '#' && (i == 0 || line[i-1] == ' '):
			return false
		case c.brackets == 0 && spaced && (mark == ':' || !c.plain && (mark == '-' || mark == '?')), c.brackets > 0 && mark == ',':
			c.values, c.plain = c.values+1, false
		case c.brackets > 0 && (mark == ']' || mark == '}'):
			c.brackets--
		case c.brackets > 0 && mark == ':' && (spaced || !c.plain):
			c.plain = false
		case c.plain, mark == ' ', mark == '\t':
		case mark == '[' || mark == '{':
			c.brackets++
		case mark == '"' || mark == '\'':
			c.quote = mark
		case mark == '|' || mark == '>':
			return true
		case mark == '&' || mark == '!':
			for i+1 < len(line) && !strings.ContainsRune(" ,]}", rune(line[i+1])) {
				i++
			}
		default:
			c.plain = true
		}
	}
	return false
}
