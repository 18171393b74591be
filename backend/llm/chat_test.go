package llm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"troupe/backend/llm/llmtest"
	"troupe/backend/workflow"
)

func TestTextAndReasoningStreamAsTheyArrive(t *testing.T) {
	r := newRig(t, DeepSeek, events(
		delta(`"content":null,"reasoning_content":"Hm","tool_calls":null`), delta(`"content":"Hi ","reasoning_content":null`),
		delta(`"content":[{"type":"text","text":"there"}]`), finish("stop")))
	var seen []Delta
	reply, err := r.Complete(t.Context(), hello(), func(d Delta) { seen = append(seen, d) })
	require.NoError(t, err)
	assert.Equal(t, []Delta{{Reasoning: "Hm"}, {Text: "Hi "}, {Text: "there"}}, seen)
	assert.Equal(t, []string{"Hm", "Hi there"}, []string{reply.Message.Reasoning, reply.Message.Text})
	assert.Equal(t, "/v1/chat/completions", r.last().Path)
}

func TestEachServiceGetsItsOwnParameters(t *testing.T) {
	for _, c := range []struct{ kind, service, model, effort, want string }{
		{Compatible, "", "m", "high", `{"max_tokens":77,"reasoning_effort":"high"}`},
		{DeepSeek, "", "m", "max", `{"max_tokens":77,"reasoning_effort":"max"}`},
		{DeepSeek, "", "m", "none", `{"max_tokens":77,"thinking":{"type":"disabled"}}`},
		{Compatible, OpenAI, "m", "low", `{"max_completion_tokens":77,"reasoning_effort":"low"}`},
		{Compatible, openRouter, "m", "low", `{"max_tokens":77,"reasoning":{"effort":"low"}}`},
		{Compatible, openRouter, "anthropic/x", "", `{"max_tokens":77,"cache_control":{"type":"ephemeral"}}`},
	} {
		request := hello()
		request.Model, request.Effort, request.MaxOutputTokens, request.System = c.model, c.effort, 77, "Be brief."
		body := newRig(t, c.kind).as(c.service).sent(request)
		assert.JSONEq(t, c.want, body.Get("{max_tokens,max_completion_tokens,reasoning_effort,reasoning,thinking,cache_control,tool_choice,temperature}").Raw)
		assert.JSONEq(t, `{"role":"system","content":"Be brief."}`, body.Get("messages.0").Raw)
		assert.JSONEq(t, `{"name":"read","description":"Reads.","parameters":{"type":"object"}}`, body.Get("tools.0.function").Raw)
		assert.True(t, body.Get("stream_options.include_usage").Bool())
	}
}

func fragment(fields, name, arguments string) string {
	function := workflow.ValueOf(map[string]string{"name": name, "arguments": arguments})
	return delta(fmt.Sprintf(`"tool_calls":[{%s"function":%s}]`, fields, function))
}

func TestCallsAreJoinedHoweverAServerNumbersThem(t *testing.T) {
	for name, fragments := range map[string][]string{
		"interleaved": {
			fragment(`"index":0,"id":"1",`, "a", `{"x"`), fragment(`"index":1,"id":"2",`, "b", ``),
			fragment(`"index":0,`, "", `:1}`), fragment(`"index":1,`, "", `{}`),
		},
		"from one":        {fragment(`"index":1,"id":"1",`, "a", `{"x"`), fragment(`"index":1,`, "", `:1}`), fragment(`"index":2,"id":"2",`, "b", `{}`)},
		"all zero":        {fragment(`"index":0,"id":"1",`, "a", `{"x":1}`), fragment(`"index":0,"id":"2",`, "b", `{}`)},
		"no index":        {fragment(`"id":"1",`, "a", `{"x"`), fragment(``, "", `:1}`), fragment(`"id":"2",`, "b", `{}`)},
		"no id, no index": {fragment(``, "a", `{"x":1}`), fragment(``, "b", ``)},
		"one id for all":  {fragment(`"index":0,"id":"1",`, "a", `{"x":1}`), fragment(`"index":1,"id":"1",`, "b", `{}`)},
		"placeholder":     {fragment(`"index":0,"id":"1",`, "a", `{}`), fragment(`"index":0,`, "", `{"x":1}`), fragment(`"index":1,"id":"2",`, "b", `{}`)},
		"repeated name":   {fragment(`"index":0,"id":"1",`, "a", `{"x"`), fragment(`"index":0,"id":"1",`, "a", `:1}`), fragment(`"index":1,"id":"2",`, "b", ``)},
	} {
		t.Run(name, func(t *testing.T) {
			calls := newRig(t, Compatible, events(append(fragments, finish("stop"))...)).reply(hello()).Message.Calls
			require.Len(t, calls, 2)
			assert.Equal(t, []string{`a{"x":1}`, `b{}`}, []string{calls[0].Name + calls[0].Arguments, calls[1].Name + calls[1].Arguments})
			assert.NotEmpty(t, calls[0].ID)
			assert.NotEqual(t, calls[0].ID, calls[1].ID)
		})
	}
}

func TestArgumentsSurviveAnySplitting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		turn := &chatTurn{stream: func(Delta) {}, finish: "stop"}
		indexed := rapid.Bool().Draw(t, "indexed")
		var want []ToolCall
		for i, text := range rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune(`{}" \é`))), 1, 4).Draw(t, "texts") {
			call := ToolCall{ID: fmt.Sprint("c", i), Name: "write", Arguments: string(workflow.ValueOf(map[string]string{"text": text}))}
			want = append(want, call)
			index := `"index":0,`
			if indexed {
				index = fmt.Sprintf(`"index":%d,`, i)
			}
			fields, name := index+`"id":"`+call.ID+`",`, call.Name
			for rest := []rune(call.Arguments); len(rest) > 0; fields, name = index, "" {
				cut := rapid.IntRange(1, len(rest)).Draw(t, "cut")
				_, err := turn.take(gjson.Parse(fragment(fields, name, string(rest[:cut]))))
				require.NoError(t, err)
				rest = rest[cut:]
			}
		}
		assert.Equal(t, want, turn.message().Calls)
	})
}

func TestACallCutByTheCapIsMarkedAndNeverReplayedBroken(t *testing.T) {
	r := newRig(t, DeepSeek, events(fragment(`"id":"1",`, "a", `{"x":`), finish("length")))
	reply := r.reply(hello())
	assert.True(t, reply.CutOff)
	assert.Equal(t, "{}", r.sent(hello(answered(reply.Message)...)).Get("messages.1.tool_calls.0.function.arguments").Str)
}

func TestDeepSeekGetsReasoningOnEveryTurnEvenIfEmpty(t *testing.T) {
	thoughtful := llmtest.Call("read", "{}")
	thoughtful.Reasoning = "Let me look."
	r := newRig(t, DeepSeek, thoughtful)
	body := r.sent(hello(append(answered(r.reply(hello()).Message), Message{Author: Assistant})...))
	assert.JSONEq(t, `{"content":"","reasoning_content":"Let me look."}`, body.Get("messages.1.{content,reasoning_content}").Raw)
	assert.JSONEq(t, `{"role":"assistant","content":"","reasoning_content":""}`, body.Get("messages.3").Raw)
}

func TestReasoningGoesBackUnderItsOwnNameAndOnlyToItsModel(t *testing.T) {
	for _, field := range []string{"reasoning", "reasoning_content"} {
		r := newRig(t, Compatible, events(delta(`"`+field+`":"Hm","content":"Hi"`), finish("stop")))
		request := hello(r.reply(hello()).Message)
		assert.JSONEq(t, `{"role":"assistant","content":"Hi","`+field+`":"Hm"}`, r.sent(request).Get("messages.1").Raw)
		request.Model = "other"
		assert.JSONEq(t, `{"role":"assistant","content":"Hi"}`, r.sent(request).Get("messages.1").Raw)
	}
}

func TestOpenRoutersReasoningDetailsGoBackWholeAndInOrder(t *testing.T) {
	detail := func(fields string) string { return delta(`"reasoning_details":[{"index":0,` + fields + `}]`) }
	r := newRig(t, Compatible, events(
		detail(`"type":"reasoning.text","text":"On","format":"f"`), detail(`"type":"reasoning.text","text":"ce","signature":null`),
		detail(`"type":"reasoning.text","signature":"SIG"`), detail(`"type":"reasoning.encrypted","data":"A"`),
		detail(`"type":"reasoning.encrypted","data":"B"`), delta(`"content":"Hi"`), finish("stop")))
	assert.JSONEq(t, `[{"index":0,"type":"reasoning.text","text":"Once","signature":"SIG","format":"f"},
		{"index":0,"type":"reasoning.encrypted","data":"A"},{"index":0,"type":"reasoning.encrypted","data":"B"}]`,
		r.sent(hello(r.reply(hello()).Message)).Get("messages.1.reasoning_details").Raw)
}

func TestGeminisSignatureGoesBackOnItsCall(t *testing.T) {
	const signature = `"extra_content":{"google":{"thought_signature":"SIG"}}`
	first, second := fragment(`"id":"1",`, "a", `{}`), fragment(`"id":"2",`, "b", `{}`)
	for _, stream := range []llmtest.Reply{
		events(fragment(`"id":"1",`+signature+`,`, "a", `{}`), second, finish("stop")),
		events(first, delta(`"tool_calls":[{`+signature+`}]`), second, finish("stop")),
		events(first, second, delta(signature), finish("stop")),
	} {
		r := newRig(t, Compatible, stream)
		calls := r.sent(hello(answered(r.reply(hello()).Message)...)).Get("messages.1.tool_calls").Array()
		require.Len(t, calls, 2)
		assert.Equal(t, "SIG", calls[0].Get("extra_content.google.thought_signature").Str)
		assert.False(t, calls[1].Get("extra_content").Exists())
	}
}

func TestAnotherModelsCallsAreMarkedAsUnsignedForGemini(t *testing.T) {
	request := hello(answered(Message{Author: Assistant, Calls: []ToolCall{{ID: "1", Name: "a"}}})...)
	request.Model = "gemini-next"
	assert.Equal(t, "skip_thought_signature_validator",
		newRig(t, Compatible).sent(request).Get("messages.1.tool_calls.0.extra_content.google.thought_signature").Str)
}

func TestImagesFromToolsFollowAllOfTheTurnsResults(t *testing.T) {
	messages := answered(Message{Author: Assistant, Calls: []ToolCall{{ID: "1", Name: "a"}, {ID: "2", Name: "a"}}})
	messages[1].Images = []Image{{MediaType: "image/png", Data: []byte("png")}}
	body := newRig(t, Compatible).sent(hello(messages...))
	assert.Equal(t, []string{"user", "assistant", "tool", "tool", "user"}, stringsAt(body, "messages.#.role"))
	assert.Equal(t, "data:image/png;base64,cG5n", body.Get("messages.4.content.1.image_url.url").Str)
}

func TestInputCountsOnlyWhatMissedTheCache(t *testing.T) {
	for usage, want := range map[string]workflow.Usage{
		`"prompt_cache_hit_tokens":60,"prompt_cache_miss_tokens":40,"prompt_tokens_details":{"cached_tokens":60}`: {Input: 40, CacheRead: 60, Output: 9},
		`"prompt_tokens_details":{"cached_tokens":60,"cache_write_tokens":30}`:                                    {Input: 10, CacheRead: 60, CacheWrite: 30, Output: 9},
		`"prompt_tokens_details":null,"completion_tokens_details":{"reasoning_tokens":5},"total_tokens":109`:      {Input: 100, Output: 9},
		`"total_tokens":150`: {Input: 100, Output: 50},
	} {
		want.Calls = 1
		usage = `"usage":{"prompt_tokens":100,"completion_tokens":9,` + usage + `}`
		assert.Equal(t, want, newRig(t, Compatible, events(finish("stop"), `{"choices":[],`+usage+`}`)).reply(hello()).Usage)
		assert.Equal(t, want, newRig(t, DeepSeek, events(`{"choices":[{"finish_reason":"stop"}],`+usage+`}`)).reply(hello()).Usage)
	}
}

func TestUnfinishedRepliesFail(t *testing.T) {
	text := delta(`"content":"Hi"`)
	for name, c := range map[string]struct {
		stream llmtest.Reply
		want   Cause
	}{
		"no finish":             {events(text), Transient},
		"done with no finish":   {events(text, "[DONE]"), Transient},
		"cut inside an event":   {events(text, `{"choi`), Transient},
		"out of resources":      {events(text, finish("insufficient_system_resource")), Transient},
		"aborted":               {events(text, finish("aborted")), Transient},
		"filtered":              {events(text, finish("content_filter")), Refused},
		"declined":              {events(delta(`"refusal":"No."`), finish("stop")), Refused},
		"leaked call markup":    {events(delta(`"content":"<｜DSML｜invoke name=\"read\">"`), finish("stop")), Transient},
		"error after a finish":  {events(text, finish("stop"), `{"error":{"code":502,"message":"down"}}`), Transient},
		"error inside a choice": {events(`{"choices":[{"finish_reason":"error","error":{"code":403,"message":"flagged"}}]}`), Refused},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, newRig(t, Compatible, c.stream).failure().Cause) })
	}
}

func TestAFailedCallStillReportsWhatItUsed(t *testing.T) {
	r := newRig(t, Compatible, events(`{"usage":{"prompt_tokens":7,"cost":0.25},"error":{"code":502,"message":"down"}}`))
	reply, err := r.Complete(t.Context(), hello(), nil)
	require.Error(t, err)
	assert.Equal(t, workflow.Usage{Input: 7, Calls: 1}, reply.Usage)
	assert.Equal(t, new(0.25), reply.CostUSD)
}

func TestFramingDoesNotMatter(t *testing.T) {
	plain := events(delta(`"content":"Hi"`), finish("stop")).Raw
	for name, raw := range map[string]string{
		"comments":       "\n: keep-alive\n\n: OPENROUTER PROCESSING\n\n" + plain,
		"CRLF":           strings.ReplaceAll(plain, "\n", "\r\n"),
		"no space":       strings.ReplaceAll(plain, "data: ", "data:"),
		"no last line":   strings.TrimSpace(plain),
		"cut after stop": plain + `data: {"usa`,
		"not a stream":   `{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, "Hi", newRig(t, Compatible, llmtest.Reply{Raw: raw}).reply(hello()).Message.Text)
		})
	}
}

func BenchmarkChatStream(b *testing.B) {
	for _, words := range []int{10, 100_000} {
		b.Run(fmt.Sprint(words), func(b *testing.B) {
			server := llmtest.NewServer(b)
			server.Script(llmtest.InTurn(llmtest.Reply{Raw: strings.Repeat(events(delta(`"content":"word "`)).Raw, words) + events(finish("stop")).Raw}))
			c, err := New(Config{Kind: Compatible, URL: server.URL})
			require.NoError(b, err)
			for b.Loop() {
				_, err := c.Complete(b.Context(), hello(), nil)
				require.NoError(b, err)
			}
		})
	}
}

func TestOnlyGeminiIsToldWhichToolAResultIsFrom(t *testing.T) {
	for model, name := range map[string]string{"gemini-3-flash": "read", "m": ""} {
		request := hello(answered(Message{Author: Assistant, Calls: []ToolCall{{"1", "read", "{}"}}})...)
		request.Model = model
		assert.Equal(t, name, newRig(t, Compatible).sent(request).Get("messages.2.name").Str)
	}
}
