package workflow

import "strings"

// valuesAtLeast counts the entries of lists and mappings without parsing, and misses some rather than take text for them.
// The YAML library cannot be stopped midway, and needs 270 bytes for each.
func valuesAtLeast(source string) int {
	var counter valueCounter
	inText := false
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, " \t\r\n")
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if line != "" && (!inText || indent <= counter.entry) {
			inText = counter.line(line, indent)
		}
	}
	return counter.values
}

type valueCounter struct {
	values, brackets int
	// entry is the column of the last key or dash. Its text goes on for as long as lines are indented further.
	entry int
	// quote is the mark that has opened a quoted text, and plain is set within a text that has none.
	quote byte
	plain bool
}

func isSpace(mark byte) bool { return mark == ' ' || mark == '\t' }

// line reports whether text may follow that has no quotes around it.
func (c *valueCounter) line(line string, start int) bool {
	c.plain = c.plain && c.brackets > 0
	for i := start; i < len(line); i++ {
		spaced := i+1 == len(line) || isSpace(line[i+1])
		switch mark := line[i]; {
		case c.quote == '"' && mark == '\\':
			i++
		case c.quote != 0:
			if mark == c.quote {
				c.quote = 0
			}
		case mark == '#' && (i == 0 || isSpace(line[i-1])):
			return false
		case c.brackets == 0 && spaced && (mark == ':' || !c.plain && (mark == '-' || mark == '?')):
			if c.plain, c.entry = false, start; mark != '?' { // Its colon counts.
				c.values++
			}
			start = len(line) - len(strings.TrimLeft(line[i+1:], " \t"))
		case c.brackets > 0 && mark == ',':
			c.values, c.plain = c.values+1, false
		case c.brackets > 0 && (mark == ']' || mark == '}'):
			c.brackets, c.plain = c.brackets-1, false
		case c.brackets > 0 && mark == ':' && (spaced || !c.plain):
			c.plain = false
		case c.plain, isSpace(mark):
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
	return c.plain && c.brackets == 0
}
