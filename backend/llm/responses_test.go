package llm

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

const (
	reasoningItem = `{"type":"reasoning","id":"r","summary":[{"type":"summary_text","text":"Hm"}],"encrypted_content":"WHOLE"}`
	messageItem   = `{"type":"message","id":"m","role":"assistant","content":[{"type":"output_text","text":"Looking."}]}`
	callItem      = `{"type":"function_call","id":"f","call_id":"c","name":"read","arguments":"{}"}`
	completed     = `{"type":"response.completed","response":{"status":"completed","usage":` +
		`{"input_tokens":100,"input_tokens_details":{"cached_tokens":60,"cache_write_tokens":30},"output_tokens":9}}}`
)

func itemDone(item string) string { return `{"type":"response.output_item.done","item":` + item + `}` }

var reasonedTurn = events(
	`{"type":"response.output_item.added","item":{"type":"reasoning","id":"r","encrypted_content":"PART"}}`, itemDone(reasoningItem),
	`{"type":"response.output_text.delta","delta":"Looking."}`, itemDone(messageItem), itemDone(callItem), completed)

func TestResponsesRequestsAreStateless(t *testing.T) {
	r, request := newRig(t, OpenAI, reasonedTurn), hello()
	request.System, request.Effort, request.MaxOutputTokens = "Be brief.", "high", 77
	assert.JSONEq(t, `{"model":"m","instructions":"Be brief.","input":[{"role":"user","content":"Hello"}],
		"tools":[{"type":"function","name":"read","description":"Reads.","parameters":{"type":"object"},"strict":false}],
		"max_output_tokens":77,"reasoning":{"effort":"high"},"include":["reasoning.encrypted_content"],"store":false,"stream":true}`, r.sent(request).Raw)
	assert.Equal(t, "/v1/responses", r.last().Path)

	request.Model = "gpt-4o"
	assert.False(t, r.sent(request).Get("include").Exists(), "a model that does not reason refuses it")
}

func TestItemsGoBackAsTheyWereWhenDoneAndOnlyToTheirModel(t *testing.T) {
	r := newRig(t, OpenAI, reasonedTurn)
	reply := r.reply(hello())
	assert.Equal(t, workflow.Usage{Input: 10, CacheRead: 60, CacheWrite: 30, Output: 9, Calls: 1}, reply.Usage)
	assert.Equal(t, []string{"Hm", "Looking."}, []string{reply.Message.Reasoning, reply.Message.Text})

	const opening, result = `[{"role":"user","content":"Hello"},`, `,{"type":"function_call_output","call_id":"c","output":"result"}]`
	request := hello(answered(reply.Message)...)
	assert.JSONEq(t, opening+reasoningItem+","+messageItem+","+callItem+result, r.sent(request).Get("input").Raw)
	request.Model = "other"
	assert.JSONEq(t, opening+`{"role":"assistant","content":"Looking."},{"type":"function_call","call_id":"c","name":"read","arguments":"{}"}`+result,
		r.sent(request).Get("input").Raw)
}

func TestHowAResponsesStreamEnds(t *testing.T) {
	incomplete := func(reason string) llmtest.Reply {
		return events(itemDone(reasoningItem), `{"type":"response.incomplete","response":{"status":"incomplete","incomplete_details":{"reason":"`+reason+`"}}}`)
	}
	cut := newRig(t, OpenAI, incomplete("max_output_tokens")).reply(hello())
	assert.True(t, cut.CutOff)
	assert.Empty(t, cut.Message.Native)
	unannounced := events(`{"type":"response.completed","response":{"output":[` + messageItem + `]}}`)
	assert.Equal(t, "Looking.", newRig(t, OpenAI, unannounced).reply(hello()).Message.Text)

	for _, c := range []struct {
		stream llmtest.Reply
		want   Cause
	}{
		{events(itemDone(messageItem)), Transient},
		{incomplete("content_filter"), Refused},
		{events(itemDone(`{"type":"message","content":[{"type":"refusal","refusal":"No."}]}`), completed), Refused},
		{events(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"Oops"}}}`), Transient},
		{events(`{"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"Long"}}}`), ContextFull},
		{events(`{"type":"response.failed","response":{"error":{"code":"image_parse_error","message":"Unreadable"}}}`), Refused},
		{events(`{"type":"error","error":{"type":"insufficient_quota","message":"Pay"}}`), QuotaSpent},
		{events(`{"type":"error","code":"rate_limit_exceeded","message":"Wait"}`), Transient},
	} {
		assert.Equal(t, c.want, newRig(t, OpenAI, c.stream).failure().Cause, c.stream.Raw)
	}
}

func TestAnImageHasTheDetailThatResponsesRequires(t *testing.T) {
	request := hello(Message{Author: User, Images: []Image{{"image/png", []byte("x")}}})
	assert.JSONEq(t, `[{"type":"input_image","image_url":"data:image/png;base64,eA==","detail":"auto"}]`,
		newRig(t, OpenAI, reasonedTurn).sent(request).Get("input.1.content").Raw)
}
