// Package library holds the built-in roles and templates, as ordinary workflow files.
package library

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"troupe/backend/workflow"
)

//go:embed zh.json roles.yaml single-agent.troupe.yaml templates
var files embed.FS

// Template is a workflow to start from.
type Template struct {
	ID       string
	Document *workflow.Document
}

// Roles lists the roles that a new library starts with. None needs any set-up beyond a model.
func Roles() []workflow.Role { return read("roles.yaml").Roles }

// Templates lists the templates, the one for a newcomer first. Each call gives fresh copies.
// A file's name is its place in the list, a hyphen, and its id.
func Templates() []Template {
	paths, _ := fs.Glob(files, "templates/*.troupe.yaml") // Only a bad pattern fails.
	templates := make([]Template, len(paths))
	for i, path := range paths {
		_, id, _ := strings.Cut(strings.TrimSuffix(path, ".troupe.yaml"), "-")
		templates[i] = Template{ID: id, Document: read(path)}
	}
	return templates
}

// Find gives a fresh copy of the template with that id, which must exist.
func Find(id string) *workflow.Document {
	paths, _ := fs.Glob(files, "templates/*-"+id+".troupe.yaml")
	return read(paths[0])
}

// SingleAgent is a workflow in which one agent, its first node, does what is asked, on a branch of its own.
func SingleAgent() *workflow.Document { return read("single-agent.troupe.yaml") }

func read(path string) *workflow.Document {
	data, err := files.ReadFile(path)
	doc, _, problems := workflow.Parse(data)
	if err != nil || len(problems) > 0 {
		panic(fmt.Sprintln("the built-in file", path, "is unreadable:", err, problems))
	}
	return doc
}
