package service

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"troupe/backend/trial"
	"troupe/backend/workflow"
)

// Pin fixes the output that trials take for a node. In a loop, every round gets it.
func (t *Trials) Pin(request PinRequest) error {
	b, err := t.bench(request.Workflow, request.Node, nil)
	if err != nil {
		return err
	}
	standing := b.Standings[request.Node]
	if standing == nil {
		return refuse(Invalid, "Name the node to pin.")
	}
	if err := trial.Pinnable(standing.Node); err != nil {
		return refuse(Invalid, "%v", err)
	}
	pin := workflow.Given{Detail: workflow.Detail{Pinned: true}, Making: standing.Now, Port: request.Port}
	switch {
	case request.Typed:
		pin.Making.At = time.Now()
		pin.Output, err = typedOutput(standing.Node, request)
	case standing.Pin != nil:
		return nil
	case standing.Last == nil:
		return refuse(Invalid, "%s has no output yet. Run it, or write one.", request.Node)
	default:
		pin.Making = standing.Last.Making
		pin.Output, pin.Port, err = t.valueOf(standing)
	}
	if err != nil {
		return err
	}
	return t.db.Pin(b.stored.ID, request.Node, pin)
}

func typedOutput(node *workflow.Node, request PinRequest) (workflow.Value, error) {
	if len(request.Text) > workflow.MaxValueBytes {
		return nil, badField("text", "The output is larger than the limit of %d MB.", workflow.MaxValueBytes>>20)
	}
	if (node.Branches() || request.Port != "") && !slices.Contains(node.Ports(), request.Port) {
		return nil, badField("port", "Choose one of the ports of %s.", node.ID)
	}
	if !request.JSON {
		return workflow.ValueOf(request.Text), nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(request.Text)); err != nil {
		return nil, badField("text", "This is not valid JSON: %v.", err)
	}
	return compact.Bytes(), nil
}

// Unpin lets trials run a node again or, given none, every node.
func (t *Trials) Unpin(id, node string) error {
	stored, err := findWorkflow(t.db, id)
	if err != nil {
		return err
	}
	return t.db.Unpin(stored.ID, node)
}
