package llm

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/stretchr/testify/require"

	"troupe/backend/workflow"
)

// Whatever a server streams, a reply that is accepted can be stored, answered and sent back.
func FuzzAnAcceptedReplyCanBeSentBack(f *testing.F) {
	f.Add(signedTurn.Raw)
	f.Add(reasonedTurn.Raw)
	f.Add(events(`{"type":"response.output_item.done"}`, itemDone(callItem), completed).Raw)
	f.Add(events(delta(`"content":"a","reasoning_details":[{"type":"reasoning.text","index":0,"text":"Hm"}],"extra_content":{"google":{}}`),
		fragment(`"index":0,"id":"1",`, "a", `{"x"`), fragment(`"index":0,`, "", `:1}`), fragment(``, "b", ``), finish("stop")).Raw)
	f.Add(events(`{"error":{"code":429,"message":"Wait"}}`).Raw)
	f.Fuzz(func(t *testing.T, stream string) {
		for _, exchangeOf := range []func(Request) exchange{
			func(r Request) exchange { return chatExchange(r, "here", DeepSeek) },
			func(r Request) exchange { return responsesExchange(r, "here", facts{}) },
			func(r Request) exchange { return messagesExchange(r, "here", facts{}) },
		} {
			turn := exchangeOf(hello()).newTurn(func(Delta) {})
			streamErr := takeEvents(ssestream.NewDecoder(&http.Response{Body: io.NopCloser(strings.NewReader(stream))}), turn.take)
			reply, err := turn.reply()
			if streamErr != nil || err != nil {
				continue
			}
			var stored Message
			require.NoError(t, json.Unmarshal(workflow.ValueOf(reply.Message), &stored))
			ids := map[string]bool{"": true}
			for _, call := range stored.Calls {
				require.False(t, ids[call.ID], "a result could not name the call %q", call.ID)
				ids[call.ID] = true
			}
			_, err = json.Marshal(exchangeOf(hello(answered(stored)...)).body)
			require.NoError(t, err)
		}
	})
}
