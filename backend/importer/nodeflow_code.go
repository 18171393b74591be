package importer

import (
	_ "embed"
	"regexp"
	"strings"

	"troupe/backend/nodes"
	"troupe/backend/script"
)

// Each wrapper follows the author's code, which so keeps its line numbers.
var (
	//go:embed wrappers/run.py
	pythonWrapper string
	//go:embed wrappers/run.ts
	typeScriptWrapper string
)

var (
	typeScriptSigns = regexp.MustCompile(`\b(dsh|console)\.|\b(return|await|const|let|var|throw)\b`)
	pythonSigns     = regexp.MustCompile(`(?m)^\s*print\(`)
)

func (f *flowImport) code(n *flowNode) nodes.Code {
	source, language := strings.ReplaceAll(n.text("code"), "\r\n", "\n"), n.text("language")
	if language != "python" && language != "typescript" {
		language = languageOf(source)
		f.warn(n, "the file does not say which language its code is in; it reads as %s", language)
	}
	if language == "python" {
		return nodes.Code{Language: language, Network: true, Code: "script = " + pythonString(source+"\n") + "\n" + pythonWrapper}
	}
	return nodes.Code{Network: strings.Contains(source, "fetch"), Code: "async function script(dsh, console) { " + source + "\n}\n" + typeScriptWrapper}
}

// languageOf tells by the code itself, since older files leave out TypeScript and newer ones Python.
func languageOf(source string) string {
	if typeScriptSigns.MatchString(source) && !pythonSigns.MatchString(source) && script.CheckCode("typescript", source) == nil {
		return "typescript"
	}
	return "python"
}

// pythonString quotes text that ends with a line end, changing as little of it as it can.
func pythonString(text string) string {
	for _, quotes := range []string{`'''`, `"""`} {
		if !strings.Contains(text, quotes) {
			return "r" + quotes + text + quotes
		}
	}
	return `'''` + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + `'''`
}
