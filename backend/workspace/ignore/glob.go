package ignore

import (
	"regexp"
	"strings"
	"sync"
)

// trimmed takes off a line's end, and the spaces before it that no backslash keeps.
func trimmed(line string) string {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	bare := strings.TrimRight(line, " ")
	backslashes := len(bare) - len(strings.TrimRight(bare, `\`))
	return line[:min(len(bare)+backslashes%2, len(line))]
}

// unlike finds what git and doublestar may read differently: an escape, a set in brackets, stars in a row and a brace.
var unlike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\.|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\]])*\]|\*\*+|[{}]`)
})

var namedSets = strings.NewReplacer(
	"[:alnum:]", "0-9A-Za-z", "[:alpha:]", "A-Za-z", "[:digit:]", "0-9", "[:xdigit:]", "0-9A-Fa-f", "[:lower:]", "a-z", "[:upper:]", "A-Z",
	"[:blank:]", " \t", "[:space:]", " \t-\r", "[:cntrl:]", "\x01-\x1f\x7f", "[:punct:]", ":-@!-.[-`{-~", "[:graph:]", "0-~!-.", "[:print:]", "0-~ -.")

// globOf writes one of git's patterns as doublestar reads it.
func globOf(pattern string) string {
	if strings.Contains(pattern, "**") || strings.ContainsAny(pattern, "[{}") {
		pattern = unlike().ReplaceAllStringFunc(pattern, func(found string) string {
			switch found[0] {
			case '\\':
				return found
			case '*':
				return "**"
			case '[':
				return setOf(found[1:])
			}
			return `\` + found
		})
	}
	if strings.HasSuffix(pattern, "/**") {
		pattern += "/*" // To git, this does not match the folder itself.
	}
	return pattern
}

// setOf is given what follows a set's opening bracket.
func setOf(members string) string {
	opening := "["
	if members[0] == '!' || members[0] == '^' {
		opening, members = "[!/-/", members[1:] // No set matches a slash.
	}
	if members[0] == ']' {
		opening += `\`
	}
	return opening + namedSets.Replace(members)
}
