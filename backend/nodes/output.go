package nodes

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

// Output is the keys of an output node.
type Output struct {
	Value workflow.Value `json:"value,omitempty" ts_type:"unknown" doc:"Default: input."`
	File  string         `json:"file,omitempty" doc:"A plain name under which the value is saved with the run."`
}

var outputKind = kind{
	Kind: workflow.Kind{
		Name: "output", Keys: Output{}, Validate: validateOutput, GivesResult: true,
		Guide: "value, file.",
	},
	run: runOutput,
	sources: sourcesIn(func(keys *Output, r rewriter) {
		r.template("file", &keys.File)
		r.value("value", &keys.Value)
	}),
	handsInputOn: func(n *workflow.Node) bool { return workflow.KeysOf[Output](n).Value == nil },
	reusesItself: true,
}

func validateOutput(node *workflow.Node, faults workflow.Faults) {
	file := workflow.KeysOf[Output](node).File
	if err := workflow.CheckFileName(withoutPlaceholders(file)); file != "" && err != nil {
		faults.Report("file", "file %s: %v", workflow.Quoted(file), err)
	}
}

// withoutPlaceholders keeps the text that is certain to be there, whatever the placeholders give.
func withoutPlaceholders(text string) string {
	first, last := strings.Index(text, "{{"), strings.LastIndex(text, "}}")
	if first < 0 || last < first {
		return text
	}
	return text[:first] + "x" + text[last+len("}}"):]
}

func runOutput(ctx context.Context, w *work) (engine.Outcome, error) {
	if w.succeededEarlier() {
		outcome := w.reuse()
		// Each run has its own files, which outlast the deletion of any other run.
		if err := w.saveFile(filepath.Base(w.Detail.File), outcome.Output); err != nil {
			return fails(err)
		}
		return outcome, nil
	}
	keys := workflow.KeysOf[Output](w.Node)
	value, err := w.valueOrInput(ctx, keys.Value)
	if err != nil {
		return fails(err)
	}
	name, err := w.text(ctx, "file", keys.File)
	if err != nil {
		return fails(err)
	}
	return gives(value, w.saveFile(name, w.run.Mask.Value(value)))
}

func (w *work) saveFile(name string, value workflow.Value) (err error) {
	if workflow.KeysOf[Output](w.Node).File == "" {
		return nil
	}
	if err := workflow.CheckFileName(name); err != nil {
		return fmt.Errorf("file %q: %w", name, err)
	}
	var content bytes.Buffer
	if value[0] == '"' {
		content.WriteString(workflow.TextOf(value))
	} else if err := json.Indent(&content, value, "", "  "); err != nil {
		return err
	} else {
		content.WriteByte('\n')
	}
	w.Detail.File, err = w.run.Record.SaveFile(name, content.Bytes())
	return cannot("save "+name, err)
}
