package locale

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	// These speak only to models, terminals, other programs and exported reports.
	notShown = regexp.MustCompile(`_test\.go$|test/|^backend/(cli|cmd|mcp|report|notify|locale|library)/|` +
		`^backend/service/tools|^backend/team/(tools|mail)\.go|prompts\.go$|workflow/typescript\.go$`)
	// Of the other files in tools, only a tool's summary is for people.
	shownOfTools = regexp.MustCompile(`/(addresses|ask_user|declaration|mcp_\w+|tool|toolset|web_search)\.go`)
	// What these calls are given is no message.
	silentCall = regexp.MustCompile(`^(panic|Debug|Info|Warn|MustCompile|Where|Or|Order|Select|Joins|Group|Having|Exec|Raw|Expr|Table|Format|` +
		`Contains|HasPrefix|HasSuffix|Cut|CutPrefix|CutSuffix|TrimPrefix|TrimSuffix|Split|NewReplacer)$`)
	verb  = regexp.MustCompile(`%(\[\d\])?[-+# 0]*[\d*]*(\.[\d*]+)?[a-zA-Z%]`)
	prose = regexp.MustCompile(`(^|[ (])[A-Za-z][a-z']+[,:;.]? \S|\S [a-z]{2,}([ ,:;.)]|$)`)
	code  = regexp.MustCompile(`\b(SELECT|INSERT|UPDATE|DELETE|PRAGMA|AND|NULL|DESC|IN)\b|=>|\(allow |\(deny |<\?xml`)
)

// formatsInSource gives each message that Go can show, with a file that has it.
func formatsInSource(t *testing.T) map[string]string {
	t.Helper()
	formats := map[string]string{}
	for _, root := range []string{"../../app", "../../backend"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			name := strings.TrimPrefix(filepath.ToSlash(path), "../../")
			if err != nil || !strings.HasSuffix(name, ".go") || notShown.MatchString(name) {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			shown := []ast.Node{file}
			if strings.HasPrefix(name, "backend/tools/") && !shownOfTools.MatchString(name) {
				shown = summariesIn(file)
			}
			for _, node := range shown {
				collect(node, func(format string) { formats[format] = name })
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return formats
}

func summariesIn(file *ast.File) (values []ast.Node) {
	for node := range ast.Preorder(file) {
		if pair, ok := node.(*ast.KeyValueExpr); ok && nameOf(pair.Key) == "summary" {
			values = append(values, pair.Value)
		}
	}
	return values
}

func collect(root ast.Node, found func(string)) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field, *ast.ImportSpec:
			return false
		case *ast.KeyValueExpr:
			return nameOf(node.Key) != "Guide"
		case *ast.CallExpr:
			return !silentCall.MatchString(nameOf(node.Fun))
		case *ast.BinaryExpr:
			if node.Op != token.ADD {
				return true
			}
		case *ast.BasicLit:
		default:
			return true
		}
		if format := formatOf(node, found); prose.MatchString(format) && !code.MatchString(format) {
			found(format)
		}
		return false
	})
}

func nameOf(function ast.Expr) string {
	switch function := function.(type) {
	case *ast.Ident:
		return function.Name
	case *ast.SelectorExpr:
		return function.Sel.Name
	}
	return ""
}

// formatOf reads a literal, or a chain of +, as a format with the verbs %s, %q and %d alone.
func formatOf(node ast.Node, found func(string)) string {
	if sum, ok := node.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return formatOf(sum.X, found) + formatOf(sum.Y, found)
	}
	literal, ok := node.(*ast.BasicLit)
	if !ok {
		collect(node, found)
		return "%s"
	}
	text, _ := strconv.Unquote(literal.Value) // A number gives no text.
	return verb.ReplaceAllStringFunc(text, func(written string) string {
		switch letter := written[len(written)-1:]; letter {
		case "%":
			return "%"
		case "q", "d":
			return "%" + letter
		}
		return "%s"
	})
}
