package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"troupe/backend/service"
	"troupe/backend/workflow"
)

// These tests hold the manual to the product.

const project = "../.."

// walkManual visits every element of every page.
func walkManual(t *testing.T, visit func(t *testing.T, page string, source []byte, node ast.Node)) {
	pages, _ := filepath.Glob(project + "/docs/*.md")
	require.Greater(t, len(pages), 10)
	for _, page := range append(pages, project+"/README.md", project+"/frontend/README.md") {
		t.Run(strings.TrimPrefix(page, project+"/"), func(t *testing.T) {
			walkPage(t, page, func(source []byte, node ast.Node) { visit(t, page, source, node) })
		})
	}
}

func walkPage(t *testing.T, page string, visit func(source []byte, node ast.Node)) {
	source, err := os.ReadFile(page)
	require.NoError(t, err)
	tree := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	require.NoError(t, ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			visit(source, node)
		}
		return ast.WalkContinue, nil
	}))
}

func TestEveryExampleInTheManualIsValid(t *testing.T) {
	services := service.New(t.TempDir())
	require.NoError(t, services.Open())
	defer services.Close()
	walkManual(t, func(t *testing.T, _ string, source []byte, node ast.Node) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			if words := strings.Fields(string(node.FirstChild().(*ast.Text).Value(source))); len(words) > 1 && words[0] == "troupe" {
				checkMention(t, words[1:])
			}
		case *ast.FencedCodeBlock:
			example := string(node.Lines().Value(source))
			switch language := string(node.Language(source)); language {
			case "yaml":
				checkWorkflow(t, services, example)
			case "sh":
				checkShell(t, example)
			case "json":
				assert.True(t, json.Valid([]byte(example)), example)
			case "nginx":
				assert.Contains(t, example, "location /hooks/ { proxy_pass http://"+service.UsualAddress+"; }")
			case "text":
			default:
				t.Errorf("nothing checks an example in %q; a picture is text:\n%s", language, example)
			}
		}
	})
}

// checkWorkflow gives a fragment the file around it, with stand-ins for the nodes, roles and inputs that it only names.
func checkWorkflow(t *testing.T, services *service.Services, example string) {
	fragment := !regexp.MustCompile(`(?m)^troupe:`).MatchString(example)
	named := func(pattern string) (names []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(example, -1) {
			names = append(names, match[1])
		}
		return slices.Compact(slices.Sorted(slices.Values(names)))
	}
	file := example
	if fragment {
		nodes, top := "- {id: standIn, kind: output}\n", example
		if strings.HasPrefix(example, "- ") {
			nodes, top = example, ""
			for _, role := range named(`role: (\w+)`) {
				top += "  " + role + ": {persona: A stand-in.}\n"
			}
			top = "roles:\n" + top + "inputs:\n"
			for _, input := range named(`inputs\.(\w+)`) {
				top += "  " + input + ": {type: json}\n"
			}
		}
		for _, id := range named(`dependsOn: \[(\w+)\]`) {
			if !slices.Contains(named(`id: (\w+)`), id) {
				nodes += "- {id: " + id + ", kind: code, code: return 1}\n"
			}
		}
		file = "troupe: 1\nname: Fragment\n" + top + "nodes:\n" + nodes
	}
	path := filepath.Join(t.TempDir(), "example.troupe.yaml")
	require.NoError(t, os.WriteFile(path, []byte(file), 0o600))
	problems, err := services.ValidateFile(path)
	require.NoError(t, err)
	ofThisMachine := func(problem workflow.Problem) bool {
		return slices.Contains([]string{"models", "secrets", "tools"}, problem.Fix)
	}
	assert.Empty(t, slices.DeleteFunc(problems, ofThisMachine), file)
}

func checkShell(t *testing.T, example string) {
	complaint, err := exec.Command("bash", "-n", "-c", example).CombinedOutput()
	assert.NoError(t, err, "%s%s", example, complaint)
	for line := range strings.Lines(strings.ReplaceAll(example, "\\\n", " ")) {
		words, err := shlex.Split(line)
		require.NoError(t, err, line)
		for i, word := range words {
			rest := words[i+1:]
			if end := slices.IndexFunc(rest, func(word string) bool { return strings.ContainsAny(word[:min(1, len(word))], "|&<>;") }); end >= 0 {
				rest = rest[:end]
			}
			switch {
			case word == "troupe" && i > 0 && slices.Contains([]string{"cd", "remove"}, words[i-1]):
			case word == "troupe" || word == "build/bin/troupe":
				checkCommand(t, rest)
			case word == "-run":
				checkTestName(t, words, rest[0])
			case strings.HasPrefix(word, "./backend/") || regexp.MustCompile(`^build/\w+$`).MatchString(word):
				_, err := os.Stat(filepath.Join(project, strings.TrimSuffix(word, "...")))
				assert.NoError(t, err, line)
			}
		}
	}
}

func newRoot() *cobra.Command {
	root := (&app{Services: service.New("")}).root()
	root.InitDefaultCompletionCmd()
	return root
}

func checkCommand(t *testing.T, words []string) {
	command, rest, err := newRoot().Find(words)
	require.NoError(t, err, words)
	require.NoError(t, command.ParseFlags(rest), words)
	assert.NoError(t, command.ValidateArgs(command.Flags().Args()), words)
	assert.NoError(t, command.ValidateRequiredFlags(), words)
	assert.NoError(t, command.ValidateFlagGroups(), words)
}

// checkMention is for a command in a sentence, which may leave its arguments out.
func checkMention(t *testing.T, words []string) {
	if words[0] == strings.ToUpper(words[0]) {
		return
	}
	command, rest, err := newRoot().Find(words)
	require.NoError(t, err, words)
	command.InitDefaultHelpFlag()
	for _, word := range rest {
		if name, isFlag := strings.CutPrefix(word, "--"); isFlag {
			assert.NotNil(t, command.Flag(name), words)
		} else if command.HasSubCommands() {
			t.Errorf("troupe %s has no %s", command.Name(), word)
		}
	}
}

func checkTestName(t *testing.T, words []string, pattern string) {
	folder := words[slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "./") })]
	files, _ := filepath.Glob(filepath.Join(project, folder, "*_test.go"))
	found := slices.ContainsFunc(files, func(file string) bool {
		source, _ := os.ReadFile(file)
		return regexp.MustCompile(`func \w*` + pattern).Match(source)
	})
	assert.True(t, found || pattern == "^$", "no test matches %v", words)
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	walkManual(t, func(t *testing.T, page string, _ []byte, node ast.Node) {
		var address string
		switch node := node.(type) {
		case *ast.Link:
			address = string(node.Destination)
		case *ast.Image:
			address = string(node.Destination)
		}
		if address == "" || strings.Contains(address, "://") {
			return
		}
		file, anchor, _ := strings.Cut(address, "#")
		if file != "" {
			page = filepath.Join(filepath.Dir(page), file)
		}
		if _, err := os.Stat(page); !assert.NoError(t, err) || anchor == "" {
			return
		}
		var anchors []string
		walkPage(t, page, func(source []byte, node ast.Node) {
			if node.Kind() == ast.KindHeading {
				words := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(string(node.Lines().Value(source)), "")
				anchors = append(anchors, strings.ReplaceAll(strings.ToLower(words), " ", "-"))
			}
		})
		assert.Contains(t, anchors, anchor, address)
	})
}

func TestTheManualNamesEveryCommandFlagAndKind(t *testing.T) {
	read := func(page string) string {
		source, err := os.ReadFile(project + "/docs/" + page)
		require.NoError(t, err)
		return string(source)
	}
	commands, kinds := read("command-line.md"), read("workflows.md")
	var check func(parent *cobra.Command)
	check = func(parent *cobra.Command) {
		for _, command := range parent.Commands() {
			path := strings.Fields(command.CommandPath())[1:]
			// Subcommands may share a row, as in `service install\|uninstall`.
			assert.True(t, regexp.MustCompile("`"+strings.Join(path, ` (\w+\\\|)*`)+`\b`).MatchString(commands), path)
			command.Flags().VisitAll(func(flag *pflag.Flag) {
				assert.True(t, flag.Hidden || strings.Contains(commands, "--"+flag.Name), flag.Name)
			})
			check(command)
		}
	}
	check((&app{Services: service.New("")}).root())
	for _, kind := range workflow.Kinds() {
		assert.True(t, strings.Contains(kinds, "| `"+kind+"`"), kind)
	}
}
