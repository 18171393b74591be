package library

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"troupe/backend/locale"
	"troupe/backend/workflow"
)

func builtInFiles() []string {
	paths, _ := fs.Glob(files, "templates/*.yaml")
	return append(paths, "roles.yaml", "single-agent.troupe.yaml")
}

// linesOf gives every line of text in a document's JSON.
func linesOf(values ...any) (lines []string) {
	for _, text := range jsonString.FindAll(workflow.ValueOf(values), -1) {
		for line := range strings.Lines(workflow.TextOf(text)) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// proseOf gives the lines that a person or a model reads. Those of code are translated only where they hold a message.
func proseOf(doc *workflow.Document) []string {
	texts := []any{doc.Name, doc.Description}
	for _, input := range doc.Inputs {
		texts = append(texts, input.Description)
	}
	for _, role := range doc.Roles {
		texts = append(texts, role.Description, role.Persona)
	}
	for node := range workflow.Walk(doc.Nodes) {
		for _, key := range []string{"title", "prompt", "text", "message", "review.criteria"} {
			texts = append(texts, gjson.GetBytes(workflow.ValueOf(node), key).Value())
		}
	}
	placeholder, word := regexp.MustCompile(`\{\{.*?\}\}`), regexp.MustCompile(`[A-Z][a-z]|[a-z] [a-z]`)
	return slices.DeleteFunc(linesOf(texts...), func(line string) bool { return !word.MatchString(placeholder.ReplaceAllString(line, "")) })
}

func TestEveryLineIsTranslated(t *testing.T) {
	unused := maps.Clone(chinese())
	for _, path := range builtInFiles() {
		for _, line := range proseOf(read(path)) {
			if chinese()[line] == "" {
				t.Errorf("missing, in %s: %q", path, line)
			}
		}
		for _, line := range linesOf(read(path)) {
			delete(unused, line)
		}
	}
	for line := range unused {
		t.Errorf("unused: %q", line)
	}
}

func TestATranslationReadsTheSameValues(t *testing.T) {
	reads := regexp.MustCompile(`\b(inputs?|nodes|steps|item|deps|state)(\??\.\w+)+|\{\{|\}\}|\$\{`)
	for english, translation := range chinese() {
		assert.ElementsMatch(t, reads.FindAllString(english, -1), reads.FindAllString(translation, -1), english)
	}
}

func TestATranslatedTemplateIsValidAndKeepsItsGraph(t *testing.T) {
	graphOf := func(doc *workflow.Document) (graph [][]any) {
		for node := range workflow.Walk(doc.Nodes) {
			ownRole := slices.IndexFunc(doc.Roles, func(role workflow.Role) bool { return role.Name == gjson.GetBytes(workflow.ValueOf(node), "role").Str })
			graph = append(graph, []any{node.ID, node.Kind, ownRole, node.DependsOn, node.Position})
		}
		return graph
	}
	for _, template := range Templates() {
		translated := Translate(template.Document, locale.Chinese)
		require.Empty(t, workflow.Validate(translated), template.ID)
		assert.NotEqual(t, template.Document.Name, translated.Name)
		assert.Equal(t, graphOf(template.Document), graphOf(translated))
		assert.Len(t, linesOf(translated), len(linesOf(template.Document)), template.ID)
	}
}
