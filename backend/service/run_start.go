package service

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"troupe/backend/nodes"
	"troupe/backend/sandbox"
	"troupe/backend/store"
	"troupe/backend/workflow"
)

// Preflight gives what a person should see before a stored workflow runs.
func (r *Runs) Preflight(idOrName string) (Preflight, error) {
	ready, stored, err := r.load(idOrName, "")
	if err != nil {
		return Preflight{}, err
	}
	flight := r.preflight(ready, stored)
	runs, err := r.db.Runs(store.RunFilter{WorkflowID: stored.ID, Limit: 1})
	if len(runs) == 0 {
		return flight, err
	}
	inputs, err := r.db.Inputs(&runs[0])
	flight.LastInputs = inputTexts(stored.Document, inputs)
	return flight, err
}

func (c *core) preflight(ready *prepared, stored *store.Workflow) Preflight {
	flight := Preflight{
		Problems: orEmpty(ready.problems), Workspace: stored.Workspace, UsesWorkspace: has(ready.needs, nodes.NeedsWorkspace),
		Abilities: abilitiesOf(ready.snapshot.Documents()...), Imported: len(unseen(ready, stored)) > 0, LastInputs: map[string]string{},
	}
	if stored.Consent != digestOf(ready.snapshot) {
		flight.Unconfined = c.unconfined(ready)
	}
	return flight
}

// inputTexts gives a run's inputs as a form holds them.
func inputTexts(doc *workflow.Document, inputs workflow.Value) map[string]string {
	texts := map[string]string{}
	for _, member := range workflow.MembersOf(inputs) {
		for _, input := range doc.Inputs {
			if input.Name == member.Key && input.Type == "json" {
				texts[input.Name] = string(member.Value)
			} else if input.Name == member.Key && string(member.Value) != "null" {
				texts[input.Name] = workflow.TextOf(member.Value)
			}
		}
	}
	return texts
}

func abilitiesOf(docs ...*workflow.Document) []Ability {
	abilities := []Ability{}
	for _, doc := range docs {
		abilities = append(abilities, listOf(nodes.Abilities(doc), func(each nodes.Ability) Ability { return Ability(each) })...)
	}
	return abilities
}

// load prepares a stored workflow or a file. For a file, the stored one is empty.
func (c *core) load(idOrName, file string) (*prepared, *store.Workflow, error) {
	if file != "" {
		ready, err := c.prepareFile(file)
		return ready, &store.Workflow{}, err
	}
	stored, err := findWorkflow(c.db, idOrName)
	if err != nil {
		return nil, nil, err
	}
	ready, err := c.prepare(stored.Document)
	return ready, stored, err
}

// prepareFile gives no snapshot for a file of which nothing could be read.
func (c *core) prepareFile(path string) (*prepared, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, workflow.MaxFileBytes+1))
		_ = file.Close()
	}
	if err != nil {
		return nil, refuse(Invalid, "Cannot read %s: %v.", path, errors.Unwrap(err))
	}
	doc, _, unread := workflow.Parse(data)
	if doc == nil {
		return &prepared{problems: unread}, nil
	}
	ready, err := c.prepare(doc)
	if err == nil && len(unread)+len(ready.problems) > 0 {
		// The lines take more memory than the document, so they are read again rather than kept meanwhile.
		_, lines, _ := workflow.Parse(data)
		ready.problems = lines.Locate(append(unread, ready.problems...))
	}
	return ready, err
}

// ValidateFile lists a file's problems, with their lines.
func (s *Services) ValidateFile(path string) ([]workflow.Problem, error) {
	ready, err := s.prepareFile(path)
	if err != nil {
		return nil, err
	}
	return orEmpty(ready.problems), nil
}

// Start returns once the run is stored. It goes on in this process.
func (r *Runs) Start(request StartRequest) (string, error) {
	ready, stored, err := r.load(request.Workflow, request.File)
	if err != nil {
		return "", err
	}
	return r.start(cmp.Or(stored.Name, request.File), ready, stored, request)
}

func (r *Runs) start(name string, ready *prepared, stored *store.Workflow, request StartRequest) (_ string, err error) {
	if len(ready.problems) > 0 {
		return "", refuseProblems(name+" cannot run.", ready.problems)
	}
	doc := ready.snapshot.Document
	inputs, problems := readInputs(doc, request.Inputs)
	if len(problems) > 0 {
		return "", refuseProblems(name+" cannot run with these inputs.", problems)
	}
	run := &store.Run{Workflow: doc.Name, WorkflowID: stored.ID, Trigger: "manual"}
	if run.Workspace, err = r.checkWorkspace(cmp.Or(request.Workspace, stored.Workspace)); err != nil {
		return "", err
	}
	order := &store.Order{Snapshot: ready.snapshot, Inputs: inputs, Limits: doc.Limits.Over(ready.budget)}
	if order.Consented, err = r.consent(ready, stored, request.Accept); err != nil {
		return "", err
	}
	if err := r.create(run, order, nil); err != nil {
		return "", err
	}
	return run.ID, nil
}

func readInputs(doc *workflow.Document, typed map[string]string) (workflow.Value, []workflow.Problem) {
	given, problems := typedInputs(doc, typed)
	if len(problems) > 0 {
		return nil, problems
	}
	return doc.ResolveInputs(given)
}

// typedInputs reads each text by its input's type.
func typedInputs(doc *workflow.Document, typed map[string]string) (map[string]workflow.Value, []workflow.Problem) {
	given := map[string]workflow.Value{}
	for name, text := range typed {
		given[name] = workflow.ValueOf(text)
	}
	var problems []workflow.Problem
	for _, input := range doc.Inputs {
		if text, ok := typed[input.Name]; ok {
			var err error
			if given[input.Name], err = input.FromText(text); err != nil {
				problems = append(problems, workflow.Problem{Field: "inputs." + input.Name, Message: err.Error()})
			}
		}
	}
	return given, problems
}

// checkWorkspace gives a chosen folder's real path. None stays none.
func (c *core) checkWorkspace(folder string) (string, error) {
	if folder == "" {
		return "", nil
	}
	if home, err := os.UserHomeDir(); err == nil && (folder == "~" || strings.HasPrefix(folder, "~/")) {
		folder = filepath.Join(home, folder[1:])
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return "", badField("workspace", "The workspace %s is not a folder that exists.", folder)
	}
	if _, err := c.sandbox.Private(folder); err != nil {
		return "", badField("workspace", "%s", sentence(err.Error()))
	}
	resolved, err := sandbox.RealFolder(folder)
	if slices.Contains(strings.Split(resolved, string(filepath.Separator)), ".git") {
		return "", badField("workspace", "%s belongs to git. Choose the folder that holds .git.", folder)
	}
	return resolved, err
}

// create stores a run and sets it going. If given, claim shares the transaction, and may refuse it.
func (c *core) create(run *store.Run, order *store.Order, claim func(*store.Store) error) error {
	run.Title = cmp.Or(run.Title, runTitle(order.Snapshot.Document, order.Inputs))
	needs := needsOf(order.Snapshot)
	equipped, problems, err := c.equip(order.Snapshot, needs)
	if err != nil {
		return err
	}
	if len(problems) > 0 {
		return refuseProblems(run.Workflow+" cannot run.", problems)
	}
	if err := c.checkBranch(run, order.Snapshot); err != nil {
		return err
	}
	if has(needs, nodes.NeedsJavaScript) {
		c.scripts.Warm()
	}
	owned, err := c.db.CreateRun(run, order, claim)
	if _, refused := errors.AsType[*Error](err); refused {
		return err
	} else if err != nil {
		return store.WriteFailure(c.home, err)
	}
	c.launch(&activeRun{run: run, order: order, nodes: equipped, owned: owned, fresh: true})
	return nil
}
