package importer

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"troupe/backend/nodes"
	"troupe/backend/script"
	"troupe/backend/workflow"
)

const (
	mostRetries = 2
	// runInput puts what a run was given after the task, if it was given anything.
	runInput = `{{ inputs.input ? "\n\nInput:\n" + inputs.input : "" }}`
)

// teamWorkflow converts one workflow.
type teamWorkflow struct {
	*teamImport
	doc    *workflow.Document
	fields map[string]gjson.Result
	review map[string]gjson.Result
	// prompt is added to every persona.
	prompt string
	route  route
	ids    map[string]string
	// travels holds the roles that are in the document already.
	travels map[int]bool
}

func (t *teamImport) addWorkflow(key string, record gjson.Result, prompt string) {
	if t.tooLarge() {
		return
	}
	fields := record.Map()
	doc := &workflow.Document{
		Troupe: workflow.FormatVersion, Name: t.workflowNames.claim(nameOf(fields["name"].String(), fields["id"].String(), key, "Imported workflow"), " "),
		Description: fields["description"].String(), MaxRetries: limitOf(mostRetries, fields["maxRetries"]),
		Inputs: []workflow.Input{{Name: "input", Description: "Given to every agent after its task.", Default: workflow.ValueOf("")}},
	}
	w := teamWorkflow{
		teamImport: t, doc: doc, fields: fields, review: fields["review"].Map(), prompt: prompt,
		route: t.route("workflow "+doc.Name, fields["route"]), ids: map[string]string{}, travels: map[int]bool{},
	}
	earlier := len(t.Warnings)
	w.addNodes()
	problems := workflow.Validate(doc)
	if len(problems) == 0 {
		t.Workflows = append(t.Workflows, doc)
		return
	}
	t.Warnings = t.Warnings[:earlier]
	for _, problem := range problems {
		problem.Message += " (in the workflow " + doc.Name + ")"
		t.refused = append(t.refused, problem)
	}
}

func (w *teamWorkflow) addNodes() {
	taken, awaited := names{}, map[string]bool{}
	for key, record := range w.fields["nodes"].ForEach {
		w.ids[key.String()] = taken.id(key.String())
		for _, dependency := range record.Get("dependsOn").Array() {
			awaited[dependency.String()] = true
		}
	}
	for key, record := range w.fields["nodes"].ForEach {
		if len(w.doc.Nodes) > workflow.MaxNodes || w.tooLarge() {
			return
		}
		id := w.ids[key.String()]
		subject := "workflow " + w.doc.Name + ", node " + called(id, key.String(), record.Get("title").String())
		w.doc.Nodes = append(w.doc.Nodes, w.node(id, subject, record))
		if awaited[key.String()] && !w.fields["haltOnFailure"].Bool() {
			w.warn(subject, "without haltOnFailure its dependents ran even if it failed; here they are blocked, unless you set onError: continue")
		}
	}
}

func (w *teamWorkflow) node(id, subject string, record gjson.Result) workflow.Node {
	node := w.job(id, subject, record).Node(id, script.Literal(record.Get("title").String()))
	seen := map[string]bool{}
	for _, dependency := range record.Get("dependsOn").Array() {
		if name := cmp.Or(w.ids[dependency.String()], dependency.String()); !seen[name] {
			seen[name], node.DependsOn = true, append(node.DependsOn, name)
		}
	}
	return node
}

func (w *teamWorkflow) job(id, subject string, record gjson.Result) nodes.Job {
	job := nodes.Job{MaxRetries: limitOf(mostRetries, record.Get("maxRetries"))}
	var role *workflow.Role
	job.Role, role = w.role(subject, record.Get("agent").String())
	w.override(subject, &job, role, w.teamImport.route(subject, record.Get("route")))

	criteria := criteriaOf(record.Get("taskTemplate.acceptanceCriteria"))
	task := cmp.Or(strings.TrimSpace(record.Get("taskTemplate.requirement").String()), nameOf(record.Get("title").String(), id))
	if len(criteria) > 0 {
		task += "\n\nAcceptance criteria:\n- " + strings.Join(criteria, "\n- ")
	}
	if role == nil {
		task = paragraphs(w.prompt, task)
	}
	job.Prompt = script.Literal(paragraphs(task, record.Get("promptAddon").String())) + runInput
	w.size += len(job.Prompt) + len(subject)

	reviewer := record.Get("reviewer").String()
	if enabled := w.review["enabled"]; enabled.Type == gjson.Null || enabled.Bool() {
		reviewer = cmp.Or(reviewer, w.review["reviewer"].String())
	}
	if reviewer != "" {
		name, _ := w.role(subject, reviewer)
		job.Review = &nodes.Review{Role: name, Criteria: criteria}
		job.MaxRework = limitOf(workflow.MaxRounds, record.Get("maxRework"), w.review["maxRework"])
		if w.fields["haltOnFailure"].Bool() {
			job.OnExhausted = "fail"
		} else {
			w.warn(subject, "when its rework ran out the run went on; here it waits for you in the Inbox")
		}
	}
	return job
}

// role makes a role travel with the document. One that the files do not hold keeps its name, and is nil.
func (w *teamWorkflow) role(subject, reference string) (string, *workflow.Role) {
	if reference == "" {
		w.warn(subject, "it names no role, so it has the default model and no tools")
		return "", nil
	}
	i, known := w.byID[reference]
	if !known {
		i, known = w.byName[reference]
	}
	if !known {
		name := nameOf(reference, "unnamed")
		w.warn(subject, "its role %q is not in these files, so it is looked up by that name in the library; "+
			"to bring it along, import the folder that also holds %s or %s", name, roleStore, packRoles)
		return name, nil
	}
	role := w.Roles[i]
	if !w.travels[i] {
		role.Persona = paragraphs(role.Persona, w.prompt)
		w.travels[i], w.doc.Roles, w.size = true, append(w.doc.Roles, role), w.size+len(role.Persona)
	}
	return role.Name, &role
}

// override applies the node's route, or else the workflow's. There, one that named a model replaced the role's whole.
func (w *teamWorkflow) override(subject string, job *nodes.Job, role *workflow.Role, own route) {
	if own.model == "" {
		own = route{w.route.model, cmp.Or(own.effort, w.route.effort), cmp.Or(own.maxTokens, w.route.maxTokens)}
	}
	job.Model, job.Effort, job.MaxOutputTokens = own.model, own.effort, own.maxTokens
	if own.model != "" && role != nil && (own.effort == "" && role.Effort != "" || own.maxTokens == 0 && role.MaxOutputTokens > 0) {
		w.warn(subject, "its route replaced its role's whole; here it keeps the role's effort and output cap where the route names none")
	}
}

var bullet = regexp.MustCompile(`^([-*•]|\d+[.)])\s+`)

// criteriaOf reads a list, or text with a criterion on each line.
func criteriaOf(given gjson.Result) []string {
	var criteria []string
	for _, entry := range given.Array() {
		for line := range strings.Lines(entry.String()) {
			if line = bullet.ReplaceAllString(strings.TrimSpace(line), ""); line != "" {
				criteria = append(criteria, line)
			}
		}
	}
	return criteria
}
