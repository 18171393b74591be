package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"troupe/backend/agent"
	"troupe/backend/llm"
	"troupe/backend/tools"
	"troupe/backend/workflow"
)

const verdictTool = "submit_verdict"

// verdict is a reviewer's answer once it is understood. The findings alone decide the round.
type verdict struct {
	Summary  string             `json:"summary"`
	Findings []workflow.Finding `json:"findings"`
}

// verdictSubmit is how a reviewer answers. shown gives all that it has read of others' words.
func (g *Gate) verdictSubmit(shown func() (string, error)) *agent.Submit {
	encode := func(v verdict, err error) (workflow.Value, error) {
		if err == nil && g.Reproduce && slices.ContainsFunc(v.Findings, lacksReproduction) {
			err = errors.New(`give the same findings again, each with its steps as "evidence", a "detect" command and "passWhen"`)
		}
		return workflow.ValueOf(v), err
	}
	return &agent.Submit{
		Tool:           llm.Tool{Name: verdictTool, Description: submitVerdictPrompt, Parameters: g.verdictParameters()},
		Repairs:        1,
		RepairsSilence: true,
		FromCall:       func(arguments workflow.Value) (workflow.Value, error) { return encode(readVerdict(arguments)) },
		FromText: func(text string) (workflow.Value, error) {
			material, err := shown()
			if err != nil {
				return nil, err
			}
			return encode(verdictInText(text, material))
		},
	}
}

func lacksReproduction(finding workflow.Finding) bool {
	return slices.ContainsFunc([]string{finding.Evidence, finding.Detect, finding.PassWhen}, func(text string) bool { return strings.TrimSpace(text) == "" })
}

func (g *Gate) verdictParameters() workflow.Value {
	var detect, required string
	if g.Reproduce {
		required = "*"
	}
	if g.Reproduce || g.DetectPolicy != nil {
		detect = fmt.Sprintf(`,"detect%s":{"type":"string","description":%s},"passWhen%[1]s":{"type":"string","description":%[3]s}`,
			required, workflow.ValueOf(detectPrompt), workflow.ValueOf(passWhenPrompt))
	}
	// The verdict comes last, so that a model has given its reasons before it decides.
	return tools.Parameters(`{"summary*":"string",` +
		`"findings*":[{"id":"string","severity*":{"type":"string","enum":["P0","P1","P2","P3"]},"criterion*":"string","evidence*":"string"` + detect + `}],` +
		`"verdict*":{"type":"string","enum":["pass","rework"]}}`)
}

// readVerdict is lenient about form and strict about meaning: whatever might hide a fault is refused.
func readVerdict(object workflow.Value) (verdict, error) {
	fields, err := fieldsOf(object)
	if err != nil {
		return verdict{}, err
	}
	word := workflow.Verdict(strings.ToLower(strings.TrimSpace(textOf(fields["verdict"]))))
	if word != workflow.Pass && word != workflow.Rework {
		return verdict{}, errors.New(`"verdict" must be "pass" or "rework"`)
	}
	for name, value := range fields {
		if name == "severity" || name != "findings" && strings.Contains(strings.ToLower(string(value)), `"severity"`) {
			return verdict{}, errors.New(`findings belong in the array "findings"`)
		}
	}
	findings, err := readFindings(fields["findings"])
	if err != nil {
		return verdict{}, err
	}
	if word == workflow.Rework && !blocks(findings) {
		return verdict{}, errors.New(`"rework" needs a finding of severity P0, P1 or P2`)
	}
	return verdict{Summary: textOf(fields["summary"]), Findings: findings}, nil
}

func readFindings(value workflow.Value) ([]workflow.Finding, error) {
	// Small models write the array in a string, or a lone finding without it.
	text := strings.TrimSpace(textOf(value))
	if text == "" || strings.HasPrefix(text, "{") {
		text = "[" + text + "]"
	}
	var items []workflow.Value
	if json.Unmarshal([]byte(text), &items) != nil {
		return nil, errors.New(`"findings" must be an array`)
	}
	findings := []workflow.Finding{}
	for _, item := range items {
		fields, err := fieldsOf(item)
		if err != nil {
			return nil, err
		}
		finding := workflow.Finding{
			ID:        textOf(fields["id"]),
			Severity:  strings.ToUpper(strings.TrimSpace(textOf(fields["severity"]))),
			Criterion: textOf(fields["criterion"]),
			Evidence:  textOf(fields["evidence"]),
			Detect:    textOf(fields["detect"]),
			PassWhen:  textOf(fields["passwhen"]),
			Source:    workflow.FromReview,
		}
		if !slices.Contains([]string{"P0", "P1", "P2", "P3"}, finding.Severity) || strings.TrimSpace(finding.Criterion+finding.Evidence) == "" {
			return nil, errors.New(`each finding must be an object with "severity" (P0, P1, P2 or P3), "criterion" and "evidence"`)
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

// fieldsOf ignores the case of keys, and refuses a repeated one, whose second value would hide the first.
func fieldsOf(object workflow.Value) (map[string]workflow.Value, error) {
	fields := map[string]workflow.Value{}
	for _, member := range workflow.MembersOf(object) {
		name := strings.ToLower(member.Key)
		if fields[name] != nil {
			return nil, fmt.Errorf("%q is given twice", member.Key)
		}
		fields[name] = member.Value
	}
	return fields, nil
}

func textOf(value workflow.Value) string {
	if string(value) == "null" {
		return ""
	}
	return workflow.TextOf(value)
}

func blocks(findings []workflow.Finding) bool {
	return slices.ContainsFunc(findings, workflow.Finding.Blocks)
}
