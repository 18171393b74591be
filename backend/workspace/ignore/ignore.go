// Package ignore applies .gitignore files, with no repository and no git.
package ignore

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// File is the name of the files that hold rules.
const File = ".gitignore"

// Rules holds the lines in force in a folder, outermost first.
type Rules []rule

type rule struct {
	// prefix is the path of the rule's folder, with a final slash.
	prefix, glob                   string
	anchored, negated, foldersOnly bool
}

// Litter is what package managers and test runners make, as the lines of a .gitignore.
const Litter = "node_modules/\n__pycache__/\n.venv/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\n.DS_Store\n"

// Defaults leaves out Litter, even in a folder without a .gitignore.
func Defaults() Rules { return Rules{}.With(".", Litter) }

// With adds the text of a folder's .gitignore.
func (rules Rules) With(folder, text string) Rules {
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = trimmed(line)
		if line == "" || line[0] == '#' || strings.Contains(line, "//") {
			continue
		}
		var added rule
		if folder != "." {
			added.prefix = folder + "/"
		}
		line, added.negated = strings.CutPrefix(line, "!")
		line, added.foldersOnly = strings.CutSuffix(line, "/")
		added.anchored = strings.Contains(line, "/")
		added.glob = globOf(strings.TrimPrefix(line, "/"))
		rules = append(rules, added)
	}
	return rules
}

// Match judges an entry of the folder whose rules these are, by its path with forward slashes.
func (rules Rules) Match(name string, isFolder bool) bool {
	base := path.Base(name)
	for _, rule := range slices.Backward(rules) {
		subject := base
		if rule.anchored {
			subject = name[len(rule.prefix):]
		}
		if (isFolder || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.glob, subject) {
			return !rule.negated
		}
	}
	return false
}
