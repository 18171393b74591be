package nodes

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"troupe/backend/engine"
	"troupe/backend/workflow"
)

var outputKind = kind{
	run: runOutput,
	sources: func(n *workflow.Node, r rewriter) {
		r.template("file", &n.File)
		r.value("value", &n.Value)
	},
	handsInputOn: func(n *workflow.Node) bool { return n.Value == nil },
	reusesItself: true,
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
	value, err := w.valueOrInput(ctx)
	if err != nil {
		return fails(err)
	}
	name, err := w.text(ctx, "file", w.Node.File)
	if err != nil {
		return fails(err)
	}
	return gives(value, w.saveFile(name, w.run.Mask.Value(value)))
}

func (w *work) saveFile(name string, value workflow.Value) (err error) {
	if w.Node.File == "" {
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
