// Package locale holds the translations of Go's messages.
//
// Messages are made, wrapped and stored in English, and the interface translates one where it shows it, by matching it
// against the formats in zh/ (see frontend/src/i18n). Only what the desktop shows without the interface is translated here.
package locale

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"sync"
)

// Language is one that a person reads.
type Language string

// The languages. Chinese is simplified Chinese.
const (
	English Language = "en"
	Chinese Language = "zh"
)

//go:embed zh
var files embed.FS

var chinese = sync.OnceValue(func() map[string]string {
	catalogue := map[string]string{}
	paths, _ := fs.Glob(files, "zh/*.json") // Only a bad pattern fails.
	for _, path := range paths {
		data, _ := files.ReadFile(path) // It was just listed.
		if err := json.Unmarshal(data, &catalogue); err != nil {
			panic(fmt.Sprintln("the built-in file", path, "is unreadable:", err))
		}
	}
	return catalogue
})

// gap is where a translation takes the argument of that number.
var gap = regexp.MustCompile(`\{(\d)[*!,#]?\}`)

// Say fills in a format whose verbs are all %s, in this language if it has a translation.
func (l Language) Say(format string, args ...any) string {
	if l != Chinese || chinese()[format] == "" {
		return fmt.Sprintf(format, args...)
	}
	return gap.ReplaceAllStringFunc(chinese()[format], func(found string) string { return fmt.Sprint(args[found[1]-'1']) })
}

// Word translates a text that has no arguments. Any other stays as it is.
func (l Language) Word(text string) string {
	if l != Chinese || chinese()[text] == "" {
		return text
	}
	return chinese()[text]
}
