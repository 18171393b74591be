// Describe writes what follows from the kinds of node: the file format's JSON Schema, and their keys in TypeScript.
package main

import (
	"errors"
	"log"
	"os"

	_ "troupe/backend/nodes"
	"troupe/backend/workflow"
)

func main() {
	err := errors.Join(
		os.WriteFile("docs/workflow.schema.json", workflow.JSONSchema(), 0o644),
		os.WriteFile("frontend/wailsjs/keys.d.ts", workflow.TypeScript(), 0o644))
	if err != nil {
		log.Fatal(err)
	}
}
