package locale

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

// A format that no person sees has the empty translation.
func TestEveryMessageIsTranslated(t *testing.T) {
	formats := formatsInSource(t)
	for _, format := range slices.Sorted(maps.Keys(formats)) {
		if _, ok := chinese()[format]; !ok {
			t.Errorf("missing, in %s: %q", formats[format], format)
		}
	}
	// The source has no literal for what libraries say, for messages put together from several, or for single words.
	var byHand map[string]string
	for _, path := range []string{"zh/parts.json", "zh/pieces.json"} {
		if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &byHand) != nil {
			t.Fatal(path, "is unreadable", err)
		}
	}
	for format := range chinese() {
		if formats[format] == "" && byHand[format] == "" {
			t.Errorf("unused: %q", format)
		}
	}
}

func TestATranslationTakesEachArgumentOfItsFormat(t *testing.T) {
	verbs := regexp.MustCompile(`%[sqd]`)
	for format, translation := range chinese() {
		var want, got []string
		for i := range verbs.FindAllString(format, -1) {
			want = append(want, strconv.Itoa(i+1))
		}
		for _, found := range gap.FindAllStringSubmatch(translation, -1) {
			got = append(got, found[1])
		}
		if slices.Sort(got); translation != "" && !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%q takes the arguments %v of %q", translation, got, format)
		}
	}
}

func TestSayKeepsItsArgumentsAsTheyAre(t *testing.T) {
	for language, want := range map[Language]string{"": "{1} %s failed", "en": "{1} %s failed", Chinese: "{1} %s 运行失败"} {
		if got := language.Say("%s failed", "{1} %s"); got != want {
			t.Errorf("%q says %q, not %q", language, got, want)
		}
	}
}

func TestSaidTranslatesGosWordsAndNoOthers(t *testing.T) {
	for message, want := range map[string]string{
		"The run has used 5 of its 4 tokens. Raise limits.tokens to go on.": "这次运行已使用 5 token，上限为 4。调高 limits.tokens 即可继续。",
		"Work: the stream broke off: the answer is not JSON.":               "Work: 数据流中断：响应不是 JSON",
		"The model declined to answer: a web page":                          "模型拒绝回答：a web page",
		"boom: {1} %s (": "boom: {1} %s (",
	} {
		if got := Chinese.Said(message); got != want || English.Said(message) != message {
			t.Errorf("%q is said as %q, not %q", message, got, want)
		}
	}
}
