package gate

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"troupe/backend/workflow"
)

// maxFalseStarts keeps a reply full of stray braces from costing its length squared.
const maxFalseStarts = 200

var (
	objectOrThought = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\s*"|</?think(ing)?>`) })
	verdictKey      = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(verdict|severity)["']\s*:|\bverdict\W{1,6}rework\b`)
	})
)

// verdictInText finds the verdict in a reply, among thinking, prose and code fences. Any blocking
// verdict wins. A pass counts only if nothing else in the reply looks like a verdict, and it is not
// a quotation from the material under review.
func verdictInText(text, material string) (verdict, error) {
	objects, prose := splitReply(text)
	var passed *verdict
	var doubt error
	if verdictKey().MatchString(prose) {
		doubt = errors.New("part of the verdict is not valid JSON")
	}
	material = letters(material)
	for _, object := range objects {
		object = unwrapCall(object)
		if !verdictKey().Match(object) {
			continue
		}
		found, err := readVerdict(object)
		switch {
		case strings.Contains(material, letters(string(object))):
		case err != nil:
			doubt = err
		case blocks(found.Findings):
			return found, nil
		default:
			passed = &found
		}
	}
	if doubt != nil {
		return verdict{}, doubt
	}
	if passed == nil {
		return verdict{}, errors.New(noVerdictPrompt)
	}
	return *passed, nil
}

// splitReply parts a reply's outermost JSON objects from its prose, and drops its thinking.
// A tag inside a JSON string is only text.
func splitReply(text string) (objects []workflow.Value, prose string) {
	var rest strings.Builder
	thinking, tagged := false, false
	for falseStarts := 0; falseStarts < maxFalseStarts; {
		at := objectOrThought().FindStringIndex(text)
		if at == nil {
			if !thinking {
				rest.WriteString(text)
			}
			return objects, rest.String()
		}
		if !thinking {
			rest.WriteString(text[:at[0]])
		}
		token, end := text[at[0]:at[1]], at[1]
		switch {
		case token[0] == '<' && token[1] != '/':
			thinking, tagged = true, true
		case token[0] == '<':
			// Some chat templates open the thinking themselves, so the reply holds only its end.
			if !tagged {
				objects = nil
				rest.Reset()
			}
			thinking, tagged = false, true
		case thinking:
		default:
			if object, length := leadingObject(text[at[0]:]); object != nil {
				objects, end = append(objects, object), at[0]+length
			} else {
				rest.WriteString(token)
				falseStarts++
			}
		}
		text = text[end:]
	}
	return nil, ""
}

// leadingObject reads the JSON object that text starts with, forgiving trailing commas and raw line breaks in strings.
func leadingObject(text string) (object workflow.Value, length int) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case quoted && c == '\\' && i+1 < len(text):
			object = append(object, c)
			i++
			c = text[i]
		case quoted && c < ' ':
			escaped := workflow.ValueOf(string(c))
			object = append(object, escaped[1:len(escaped)-1]...)
			continue
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == ',' && strings.IndexAny(firstAfterSpace(text[i+1:]), "}]") == 0:
			continue
		}
		if object = append(object, c); depth == 0 {
			if !json.Valid(object) {
				return nil, 0
			}
			return object, i + 1
		}
	}
	return nil, 0
}

func firstAfterSpace(text string) string {
	text = strings.TrimLeft(text, " \t\r\n")
	return text[:min(len(text), 1)]
}

// unwrapCall gives the arguments of a call to the verdict tool that a server left in the text.
func unwrapCall(object workflow.Value) workflow.Value {
	fields, _ := fieldsOf(object)
	if textOf(fields["name"]) == verdictTool && len(fields) <= 3 {
		for _, key := range []string{"arguments", "parameters"} {
			// A second verdict beside the arguments must not be dropped with the wrapper.
			if arguments := fields[key]; arguments != nil && !verdictKey().Match(bytes.Replace(object, arguments, nil, 1)) {
				return workflow.Value(textOf(arguments))
			}
		}
	}
	return object
}

// letters is what is left of a text however it is spaced, escaped, numbered or marked up as a diff.
func letters(text string) string {
	text = strings.NewReplacer(`\n`, "", `\r`, "", `\t`, "").Replace(text)
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
