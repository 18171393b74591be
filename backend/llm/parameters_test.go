package llm

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"troupe/backend/workflow"
)

var schemasAndWhatIsSent = [][2]string{
	{`{"required":["p"],"properties":{"p":{}},"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{"required":["p"],"properties":{"p":{}}}`},
	{
		`{"$defs":{"B":{"properties":{"k":{"const":2},"b":{}}}},"oneOf":[{"properties":{"k":{"const":1},"a":{}}},{"$ref":"#/$defs/B"}]}`,
		`{"$defs":{"B":{"properties":{"k":{"const":2},"b":{}}}},"properties":{"k":{"anyOf":[{"const":1},{"const":2}]},"a":{},"b":{}}}`,
	},
	{
		`{"properties":{"z":{"type":["array","null"],"default":{"type":"array"}},"items":{"anyOf":[{"type":"array","items":{"type":"array"}}]}}}`,
		`{"properties":{"z":{"type":["array","null"],"default":{"type":"array"},"items":{}},"items":{"anyOf":[{"type":"array","items":{"type":"array","items":{}}}]}}}`,
	},
}

func TestSchemasThatProvidersRefuseAreRewritten(t *testing.T) {
	for _, c := range schemasAndWhatIsSent {
		request := hello()
		request.Tools[0].Parameters = workflow.Value(c[0])
		assert.Equal(t, c[1], newRig(t, Compatible).sent(request).Get("tools.0.function.parameters").Raw)
		assert.Equal(t, c[1], newRig(t, OpenAI, reasonedTurn).sent(request).Get("tools.0.parameters").Raw)
		assert.Equal(t, c[1], newRig(t, Anthropic, stopping("end_turn")).sent(request).Get("tools.0.input_schema").Raw)
	}
}

func FuzzAPortableSchemaIsJSONAndStaysAsItIs(f *testing.F) {
	for _, c := range schemasAndWhatIsSent {
		f.Add([]byte(c[0]))
	}
	f.Fuzz(func(t *testing.T, schema []byte) {
		if !json.Valid(schema) || !gjson.ParseBytes(schema).IsObject() {
			return
		}
		once := portable(workflow.ValueOf(workflow.Value(schema)))
		require.True(t, json.Valid(once), "%s", once)
		require.JSONEq(t, string(once), string(portable(once)))
	})
}
