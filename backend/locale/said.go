package locale

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A message is read no deeper than this, since one that is full of colons has very many readings.
const deepest = 4

// fullestFirst lists the translated formats, those with the most words of their own first.
var fullestFirst = sync.OnceValue(func() []string {
	formats := slices.DeleteFunc(slices.Sorted(maps.Keys(chinese())), func(format string) bool { return chinese()[format] == "" })
	slices.SortStableFunc(formats, func(a, b string) int {
		return cmp.Compare(len(b)-2*strings.Count(b, "%"), len(a)-2*strings.Count(a, "%"))
	})
	return formats
})

// Said translates a short message that one format has made, with the messages inside it. Any other text stays as it is.
func (l Language) Said(message string) string {
	if l != Chinese {
		return message
	}
	text, _ := said(message, deepest)
	return text
}

func said(message string, depth int) (string, bool) {
	for _, format := range fullestFirst() {
		args := argumentsOf(format, message)
		if args == nil || depth == 0 {
			continue
		}
		fits := true
		text := gap.ReplaceAllStringFunc(chinese()[format], func(found string) string {
			arg, mode, known := args[found[1]-'1'], found[2], true
			if mode != '}' {
				arg, known = said(arg, depth-1)
			}
			fits = fits && (known || mode == '*' || mode == ',' || mode == '#' && strings.ToUpper(arg) == arg)
			return arg
		})
		if fits {
			return text, true
		}
	}
	return message, false
}

// argumentsOf is nil if the format did not make the message. Go may have given it a capital and a full stop.
func argumentsOf(format, message string) []string {
	for literal := range strings.SplitSeq(format, "%") {
		if !strings.Contains(message, strings.ToValidUTF8(literal[min(1, len(literal)):], "")) {
			return nil
		}
	}
	pattern := strings.NewReplacer("%s", "(.*?)", "%q", `(".*?")`, "%d", `(-?\d+)`).Replace(regexp.QuoteMeta(format))
	if found := regexp.MustCompile(`(?is)^` + pattern + `\.?$`).FindStringSubmatch(message); found != nil {
		return found[1:]
	}
	return nil
}
