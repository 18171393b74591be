package workflow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

type validator struct {
	problems problemList
	// owners maps each node's id to the loop whose body holds it, or "" at the top level.
	owners map[string]string
	bytes  int
	// isolated is set if the run has a branch of its own.
	isolated bool
}

// Validate lists every problem that the document shows by itself. Whether its roles, models,
// secrets and called workflows exist, and whether its JavaScript parses, is for others to say.
func Validate(doc *Document) []Problem {
	v := validator{owners: map[string]string{}, isolated: doc.Isolation != ""}
	if count := v.register(doc.Nodes, ""); count > MaxNodes {
		return []Problem{{Field: "nodes", Message: tooManyNodes()}}
	}
	switch {
	case doc.Troupe == 0:
		v.report(place{field: "troupe"}, "the format version is missing; start the file with troupe: %d", FormatVersion)
	case doc.Troupe != FormatVersion:
		v.report(place{field: "troupe"}, "this version of Troupe reads format %d, not troupe: %d", FormatVersion, doc.Troupe)
	}
	v.name(place{field: "name"}, "the workflow", doc.Name)
	v.fields(reflect.ValueOf(doc).Elem(), place{})
	v.inputs(doc.Inputs)
	seen := map[string]bool{}
	for _, role := range doc.Roles {
		at := place{field: "roles"}.in(role.Name)
		v.once(seen, role.Name, at, "the role")
		v.role(role, at)
	}
	v.graph(doc.Nodes, place{field: "nodes"}, 0)
	if v.bytes > MaxFileBytes {
		v.report(place{}, "the workflow is larger than the limit of %d MB", MaxFileBytes>>20)
	}
	return v.problems
}

// ValidateRole lists the problems of a role that stands by itself, as in the library.
func ValidateRole(role Role) []Problem {
	var v validator
	v.fields(reflect.ValueOf(role), place{})
	v.role(role, place{})
	return v.problems
}

func tooManyNodes() string {
	return fmt.Sprintf("the workflow has more than the limit of %d nodes; use a loop, or move a part into a workflow of its own", MaxNodes)
}

func (v *validator) report(at place, format string, args ...any) {
	v.problems.add(at, 0, fmt.Sprintf(format, args...))
}

func (v *validator) register(nodes []Node, owner string) (count int) {
	for i := range nodes {
		node := &nodes[i]
		if _, repeated := v.owners[node.ID]; repeated && node.ID != "" {
			v.report(place{node.ID, "id"}, "the id %s is used more than once; ids are unique in the whole file", node.ID)
		} else {
			v.owners[node.ID] = owner
		}
		count += 1 + v.register(node.Body, node.ID)
	}
	return count
}

func (v *validator) once(seen map[string]bool, name string, at place, what string) {
	if seen[name] {
		v.report(at, "%s %s is listed twice", what, Quoted(name))
	}
	seen[name] = true
}

// fields checks what the struct tags say, in an object and in those within it other than nodes.
func (v *validator) fields(whole reflect.Value, at place) {
	object := objectOf(whole)
	for i := range object.fields {
		f := &object.fields[i]
		value := object.at(f)
		if !isSet(value) {
			continue
		}
		fault := f.faultIn(value)
		switch {
		case f.placeholder && isSet(object.at(object.byKey[f.key][0])):
			fault = f.key + " is both written out and given as a placeholder; keep one"
		case isValue(f.typ):
			fault = faultInValue(f.key, value.Bytes())
		}
		if fault != "" {
			v.report(at.in(f.key), "%s", fault)
		} else {
			v.within(reflect.Indirect(value), at, f.key)
		}
	}
}

// faultInValue keeps out what the canvas can send but a file cannot hold, so that every export can be imported.
func faultInValue(key string, value Value) string {
	if !json.Valid(value) {
		return key + " is not valid JSON"
	}
	if bytes.Count(value, []byte("["))+bytes.Count(value, []byte("{")) > maxValueNesting {
		if root, problem := readJSON(string(value)); problem != nil || root.depth() > maxValueNesting {
			return fmt.Sprintf("%s has lists and mappings nested more than %d deep", key, maxValueNesting)
		}
	}
	return ""
}

func isSet(value reflect.Value) bool {
	return !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0)
}

func (v *validator) within(value reflect.Value, at place, key string) {
	switch {
	case value.Kind() == reflect.String || isValue(value.Type()):
		v.bytes += value.Len()
	case value.Kind() == reflect.Struct:
		v.fields(value, at.in(key))
	case value.Kind() == reflect.Slice && value.Type() != reflect.TypeFor[[]Node]():
		nameIndex, keyed := entryKeyOf(value.Type().Elem())
		for i := range value.Len() {
			name := strconv.Itoa(i)
			if keyed {
				name = value.Index(i).Field(nameIndex).String()
			}
			v.within(value.Index(i), at.in(key), name)
		}
	}
}

func (v *validator) name(at place, owner, name string) {
	const longest = 200
	switch {
	case strings.TrimSpace(name) == "":
		v.report(at, "%s needs a name", owner)
	case strings.ContainsFunc(name, unicode.IsControl) || len([]rune(name)) > longest:
		v.report(at, "the name of %s must be one line of at most %d characters", owner, longest)
	}
}

func (v *validator) inputs(inputs []Input) {
	seen := map[string]bool{}
	for _, input := range inputs {
		at := place{field: "inputs"}.in(input.Name)
		v.name(at, "an input", input.Name)
		v.once(seen, input.Name, at, "the input")
		if strings.Contains(input.Name, "=") {
			v.report(at, "the name %s cannot hold =, which ends it in --input KEY=VALUE", Quoted(input.Name))
		}
		if given := typeOf(input.Default); given != "" && given != "null" && !input.accepts(input.Default) {
			if input.typeName() != "string" {
				v.report(at.in("default"), "the default must be %s, not %s", input.wanted(), shown(input.Default))
			} else {
				v.report(at.in("default"), "the input is text but its default is %s; put the default in quotes, or set type: %s", shown(input.Default), given)
			}
		}
	}
}

func (v *validator) role(role Role, at place) {
	v.name(at.in("name"), "a role", role.Name)
	if role.Color != "" && !isColor(role.Color) {
		v.report(at.in("color"), `color must be written as "#rrggbb", not %s`, Quoted(role.Color))
	}
	v.model(at, "model", role.Model)
	v.model(at, "fallback", role.Fallback)
	for _, tool := range role.ExtraTools {
		if !slices.Contains(extraTools, tool) && !isPair(tool) {
			v.report(at.in("extraTools"), "extraTools takes %s or an MCP server's SERVER/TOOL, not %s%s", strings.Join(extraTools, ", "), Quoted(tool), DidYouMean(tool, extraTools))
		}
	}
}

func (v *validator) model(at place, key, model string) {
	if model != "" && !isPair(model) {
		v.report(at.in(key), "%s must be written as provider/model, not %s", key, Quoted(model))
	}
}

func isPair(text string) bool {
	first, second, _ := strings.Cut(text, "/")
	return strings.TrimSpace(first) != "" && strings.TrimSpace(second) != ""
}

func isColor(text string) bool {
	return len(text) == len("#rrggbb") && text[0] == '#' && strings.Trim(text[1:], "0123456789abcdefABCDEF") == ""
}
