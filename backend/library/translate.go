package library

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"troupe/backend/locale"
	"troupe/backend/workflow"
)

// chinese has each line of the files' texts in Chinese, so that a graph is written only once.
var chinese = sync.OnceValue(func() (lines map[string]string) {
	data, _ := files.ReadFile("zh.json") // It is embedded.
	if err := json.Unmarshal(data, &lines); err != nil {
		panic("the built-in file zh.json is unreadable: " + err.Error())
	}
	return lines
})

var jsonString = regexp.MustCompile(`"([^"\\]|\\.)*"`)

// Translate gives a built-in document in a person's language. Ids and the names of inputs and library roles stay.
func Translate(doc *workflow.Document, language locale.Language) *workflow.Document {
	if language != locale.Chinese {
		return doc
	}
	data := jsonString.ReplaceAllFunc(workflow.ValueOf(doc), func(text []byte) []byte {
		lines := strings.Split(workflow.TextOf(text), "\n")
		for i, line := range lines {
			if bare := strings.TrimSpace(line); chinese()[bare] != "" {
				lines[i] = strings.Replace(line, bare, chinese()[bare], 1)
			}
		}
		return workflow.ValueOf(strings.Join(lines, "\n"))
	})
	var translated workflow.Document
	_ = json.Unmarshal(data, &translated) // Only the texts in its own JSON have changed.
	return &translated
}

// RolesIn is Roles in a person's language.
func RolesIn(language locale.Language) []workflow.Role {
	return Translate(read("roles.yaml"), language).Roles
}

// english holds the built-in roles' texts, by their Chinese.
var english = sync.OnceValue(func() map[string]string {
	texts, originals := map[string]string{}, Roles()
	for i, role := range RolesIn(locale.Chinese) {
		texts[role.Persona], texts[role.Description] = originals[i].Persona, originals[i].Description
	}
	return texts
})

// InEnglish takes back the translation of a built-in role's texts, so that a change of language is not taken for an edit.
func InEnglish(role workflow.Role) workflow.Role {
	// Most runs are spared reading the catalogue.
	if strings.ContainsFunc(role.Persona+role.Description, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		role.Persona, role.Description = cmp.Or(english()[role.Persona], role.Persona), cmp.Or(english()[role.Description], role.Description)
	}
	return role
}
