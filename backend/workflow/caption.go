package workflow

import (
	"regexp"
	"strings"
	"unicode"
)

var titlePlaceholder = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

// Caption is what the node's card is headed with before it runs: its title, or else its id as words.
func (n *Node) Caption() string {
	title := n.Title
	if strings.Contains(title, "{{") {
		title = titlePlaceholder.ReplaceAllString(title, "…")
		if !strings.ContainsFunc(title, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
			title = ""
		}
	}
	if title != "" || n.ID == "" {
		return title
	}
	return strings.ToUpper(n.ID[:1]) + strings.ReplaceAll(n.ID[1:], "_", " ")
}
