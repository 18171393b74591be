package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"troupe/backend/nodes"
	"troupe/backend/schedule"
	"troupe/backend/script"
	"troupe/backend/workflow"
)

// convert adds a step's node to the graph. An output that is not one of the graph's results becomes code.
func (g *flowGraph) convert(step *flowStep, isResult bool) {
	n := step.source
	node := workflow.Node{ID: step.id, Kind: n.kind, Title: script.Literal(n.text("label")), DependsOn: g.dependencies(step), Body: step.body}
	switch n.kind {
	case "trigger", "schedule", "listen":
		node.Kind, node.Keys = g.trigger(n)
	case "agent":
		node.Keys = nodes.Agent{Job: g.job(n)}
	case "code":
		node.Keys = g.code(n)
	case "if":
		node.Keys = nodes.If{Condition: g.expression(n, "condition", "false")}
	case "switch":
		node.Keys = nodes.Switch{Select: "String(" + g.expression(n, "condition", "undefined") + ")", Cases: n.cases()}
	case "loop":
		node.Keys = nodes.Loop{Items: g.items(n)}
	case "while":
		most := n.maxRounds()
		node.Keys = nodes.While{MaxRounds: most, Collect: n.data["collect"].Bool(), Condition: fmt.Sprintf("index < %d && %s", most, g.expression(n, "condition", "false"))}
		g.warn(n, "maxIters is kept: it ends after %d rounds with no error; remove the test of index from its condition to make that a failure", most)
	case "output":
		node.Kind, node.Keys = g.output(n, isResult)
	}
	if n.kind == "agent" || n.kind == "code" {
		node.Timeout = durationOf(n.data["timeout"].Float() * 1000)
		if n.text("onError") == "continue" {
			node.OnError = "continue"
		}
	}
	g.out = append(g.out, node)
	if step.last != step.id {
		g.out = append(g.out, afterLoop(step, &node))
	}
}

func (f *flowImport) trigger(n *flowNode) (kind string, keys any) {
	text := cmp.Or(script.Literal(n.text("text")), `{{ "" }}`)
	if n.kind != "schedule" {
		return "trigger", nodes.Trigger{Text: text}
	}
	cron := strings.TrimSpace(n.text("cron"))
	if _, err := schedule.ParseCron(cron); err != nil {
		f.warn(n, "it is now a trigger to fire by hand, because Troupe cannot read its %v", err)
		return "trigger", nodes.Trigger{Text: text}
	}
	zone := strings.TrimSpace(n.text("timezone"))
	if fields := strings.Fields(cron); len(fields) == 5 && fields[2] != "*" && fields[4] != "*" {
		f.warn(n, "its cron %q fired when both the day of the month and the day of the week matched; here either is enough", cron)
	}
	if _, err := schedule.LoadZone(zone); err != nil {
		f.warn(n, "it now follows this machine's clock: %v", err)
		zone = ""
	}
	return "schedule", nodes.Schedule{Text: text, Rule: schedule.Rule{Cron: cron, Zone: zone}}
}

func (f *flowImport) job(n *flowNode) (job nodes.Job) {
	job.Prompt = "{{ " + f.input + ".trim() }}"
	if prompt := strings.TrimSpace(n.text("prompt")); prompt != "" {
		job.Prompt = `{{ input?.trim() ? input.trim() + "\n\n" : "" }}` + script.Literal(prompt)
	}
	provider, model, _ := strings.Cut(n.text("model"), "|")
	if provider, model = strings.TrimSpace(provider), strings.TrimSpace(model); provider != "" && model != "" {
		job.Model = provider + "/" + model
	} else if provider+model != "" {
		f.warn(n, "its model %q is not written as provider|id, so it uses the default model", nameOf(n.text("model")))
	}
	return job
}

// expression gives the field's value over the node's input, or the fallback where it throws.
func (f *flowImport) expression(n *flowNode, key, fallback string) string {
	source := strings.TrimSpace(n.text(key))
	if source == "result" {
		return f.input
	}
	guarded := fmt.Sprintf("((result) => { try { return (%s) } catch { return %s } })(%s)", source, fallback, f.input)
	if script.CheckExpression(source) != nil || script.CheckExpression(guarded) != nil {
		f.warn(n, "its %s %q is not a JavaScript expression, so it always gave %s, and still does", key, source, fallback)
		return fallback
	}
	return guarded
}

func (n *flowNode) maxRounds() int {
	const usual = 100
	if rounds := n.data["maxIters"].Float(); rounds >= 1 {
		return int(min(rounds, workflow.MaxRounds))
	}
	return usual
}

func (f *flowImport) items(n *flowNode) string {
	most := n.maxRounds()
	if n.text("mode") != "count" {
		f.warn(n, "maxIters is kept: items after the first %d are left out, with no error; remove the slice from its items to take them all", most)
		return fmt.Sprintf(`[%s].filter(Array.isArray).flat().slice(0, %d).map((each) => (typeof each === "string" ? each : JSON.stringify(each)))`,
			f.expression(n, "itemsExpr", "[]"), most)
	}
	rounds := 0
	if count := n.data["count"].Float(); count > float64(most) {
		rounds = most
		f.warn(n, "maxIters is kept: it runs %d of its %.0f rounds", most, count)
	} else if count > 0 {
		rounds = int(count)
	}
	return fmt.Sprintf("Array.from({ length: %d }, (_, i) => String(i + 1))", rounds)
}

// afterLoop turns Troupe's list of results into the string that left by the handle "done".
func afterLoop(step *flowStep, loop *workflow.Node) workflow.Node {
	node := workflow.Node{ID: step.last, Kind: "code", Title: "Pass on the loop's input", DependsOn: []string{loop.ID}, Keys: nodes.Code{Code: "return item"}}
	if step.source.data["collect"].Bool() {
		node.Title, node.Keys = "Results as JSON text", nodes.Code{Code: "return JSON.stringify(input)"}
	} else if len(loop.DependsOn) > 0 {
		before, _, _ := strings.Cut(loop.DependsOn[0], ".")
		node.Keys = nodes.Code{Code: "return nodes." + before}
	}
	return node
}

var resultPlaceholder = regexp.MustCompile(`\{\{\s*result\s*\}\}`)

func (f *flowImport) output(n *flowNode, isResult bool) (kind string, keys any) {
	parts := resultPlaceholder.Split(n.text("template"), -1)
	if strings.TrimSpace(n.text("template")) == "" {
		parts = []string{"", ""}
	}
	if !isResult {
		for i, part := range parts {
			parts[i] = string(workflow.ValueOf(part))
		}
		return "code", nodes.Code{Code: "return " + strings.Join(parts, " + "+f.input+" + ")}
	}
	for i, part := range parts {
		parts[i] = script.Literal(part)
	}
	return "output", nodes.Output{Value: workflow.ValueOf(script.KeepingLineEnd(strings.Join(parts, "{{ "+f.input+" }}")))}
}
