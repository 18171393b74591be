package llm

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"troupe/backend/llm/llmtest"
)

func TestErrorsAreSortedByWhatCanBeDoneAndNeverRetriedHere(t *testing.T) {
	for _, c := range []struct {
		status int
		detail string
		want   Cause
	}{
		{400, `"type":"invalid_request_error"`, Refused},
		{422, `"code":"invalid_request_error"`, Refused},
		{401, `"code":"invalid_request_error"`, BadKey},
		{402, `"code":402`, QuotaSpent},
		{403, `"code":403`, Refused},
		{404, `"code":"model_not_found"`, Refused},
		{404, `"code":404`, BadAddress},
		{408, `"code":408`, Transient},
		{429, `"code":"rate_limit_exceeded"`, Transient},
		{429, `"code":"slow_down"`, Transient},
		{429, `"type":"insufficient_quota"`, QuotaSpent},
		{429, `"code":"credit_balance_exhausted"`, QuotaSpent},
		{429, `"code":"organization_spend_limit_exceeded"`, QuotaSpent},
		{429, `"code":"project_spend_limit_exceeded"`, QuotaSpent},
		{429, `"code":"organization_usage_limit_exceeded"`, QuotaSpent},
		{429, `"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}`, QuotaSpent},
		{500, `"code":null`, Transient},
		{502, `"code":502`, Transient},
		{503, `"code":503`, Transient},
		{529, `"type":"overloaded_error"`, Transient},
	} {
		for _, kind := range Kinds {
			r := newRig(t, kind, status(c.status, `{"error":{"message":"Its own words",`+c.detail+`}}`))
			failure := r.failure()
			assert.Equal(t, c.want, failure.Cause, "%s %v", kind, c)
			assert.Contains(t, failure.Message, "Its own words")
			assert.Len(t, r.server.Requests(), 1)
		}
	}
}

func TestAProvidersWordsAreFoundInAnyShape(t *testing.T) {
	for _, body := range []string{
		`[{"error":{"message":"Too odd"}}]`, `{"error":"Too odd"}`, `{"message":"Too odd"}`, `{"detail":"Too odd"}`, "Too odd\n",
		`{"error":{"message":"Upstream","metadata":{"raw":"Too odd"}}}`,
	} {
		assert.Regexp(t, `^(Upstream: )?Too odd \(HTTP 400\)$`, newRig(t, Compatible, status(400, body)).failure().Message)
	}
	assert.Equal(t, "a web page (HTTP 502)", newRig(t, Compatible, status(502, "<html>")).failure().Message)
	assert.Less(t, len(newRig(t, Compatible, status(500, strings.Repeat("é", 1<<20))).failure().Message), 2*maxMessageBytes)
	assert.Equal(t, QuotaSpent, newRig(t, Anthropic, status(400, `{"error":{"message":"You have reached your specified API usage limits."}}`)).failure().Cause)
	assert.Equal(t, QuotaSpent, newRig(t, Compatible, status(200, `{"error":{"code":402,"message":"Pay"}}`)).failure().Cause)
}

func TestOverflowIsKnownWithTheContextsSize(t *testing.T) {
	for _, reply := range []llmtest.Reply{
		status(400, `{"error":{"type":"exceed_context_size_error","message":"Long","n_ctx":4096,"n_prompt_tokens":5000}}`),
		status(500, `{"error":{"type":"exceed_context_size_error","message":"Long","n_ctx":4096}}`),
		llmtest.Refuse(400, "This model's maximum context length is 4096 tokens."),
		llmtest.Refuse(400, "prompt is too long: 5000 tokens > 4096 maximum"),
		llmtest.Refuse(400, "The input token count (5000) exceeds the maximum number of tokens allowed (4096)."),
	} {
		failure := newRig(t, Compatible, reply).failure()
		assert.Equal(t, []any{ContextFull, 4096}, []any{failure.Cause, failure.ContextTokens}, reply.Raw)
	}
}

func TestAProvidersAdviceOnRetryingIsTaken(t *testing.T) {
	busy := llmtest.Refuse(503, "Busy")
	failure := func(reply llmtest.Reply) *Error { return newRig(t, Compatible, reply).failure() }
	assert.Equal(t, 3*time.Second, failure(busy.WithHeader("Retry-After", "3")).RetryAfter)
	assert.Equal(t, 250*time.Millisecond, failure(busy.WithHeader("Retry-After", "3").WithHeader("Retry-After-Ms", "250")).RetryAfter)
	assert.InDelta(t, 60, failure(busy.WithHeader("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))).RetryAfter.Minutes(), 5)
	assert.Equal(t, 7*time.Second, failure(status(429, `[{"error":{"message":"Wait","details":[{},{"retryDelay":"7s"}]}}]`)).RetryAfter)
	assert.Equal(t, Refused, failure(busy.WithHeader("X-Should-Retry", "false")).Cause)
	assert.Equal(t, Transient, failure(llmtest.Refuse(409, "Clash").WithHeader("X-Should-Retry", "true")).Cause)
	assert.Equal(t, Transient, failure(llmtest.Refuse(402, "In flight").WithHeader("Retry-After", "1")).Cause)
}

func TestAnEchoedKeyIsMasked(t *testing.T) {
	for _, reply := range []llmtest.Reply{
		llmtest.Refuse(401, "Bad key "+testKey), llmtest.Refuse(401, "Bad key sk-te****wB8n"),
		status(500, strings.Repeat("x", maxMessageBytes-12)+testKey), events(`{"error":{"message":"Bearer ` + testKey + `"}}`),
	} {
		message := newRig(t, Compatible, reply).failure().Message
		assert.Contains(t, message, masked)
		assert.NotRegexp(t, "sk-te|wB8n", message)
	}
}

func TestNoLongPieceOfAKeySurvivesMasking(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.StringMatching(`[A-Z0-9+/=_-]{8,60}`).Draw(t, "key")
		piece := key[rapid.IntRange(0, len(key)-telltaleLength).Draw(t, "from"):]
		said := mask(rapid.String().Draw(t, "before")+piece+rapid.String().Draw(t, "after"), key)
		for i := range len(key) - telltaleLength + 1 {
			assert.NotContains(t, said, key[i:i+telltaleLength])
		}
	})
}

func TestNothingFromTheEnvironmentReachesAProvider(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		t.Setenv(name, "ambient")
	}
	for _, kind := range Kinds {
		for key, want := range map[string][]string{"": nil, testKey: {"Bearer " + testKey}} {
			server := llmtest.NewServer(t)
			c, err := New(Config{Kind: kind, URL: server.URL, Key: key})
			require.NoError(t, err)
			_, _ = c.Complete(t.Context(), hello(), nil)
			header := server.Requests()[0].Header
			assert.Equal(t, want, header["Authorization"], kind)
			for _, values := range header {
				assert.NotContains(t, values[0], "ambient")
			}
		}
	}
}

func TestARedirectElsewhereIsNotFollowed(t *testing.T) {
	var reached atomic.Bool
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	address := serve(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP)
	for _, kind := range Kinds {
		_, err := clientAt(t, kind, address).Complete(t.Context(), hello(), nil)
		assert.Equal(t, BadAddress, failureOf(t, err).Cause)
	}
	assert.False(t, reached.Load())
}

func TestASilentStreamIsGivenUp(t *testing.T) {
	r := newRig(t, Compatible, llmtest.Hang())
	r.api.silence = 20 * time.Millisecond
	failure := r.failure()
	assert.Equal(t, Transient, failure.Cause)
	assert.Contains(t, failure.Message, "sent nothing")
}

func TestCancellingEndsACallMidStream(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := newRig(t, Compatible, llmtest.Reply{Text: "Hi", Hangs: true}).Complete(ctx, hello(), func(Delta) { cancel() })
	assert.ErrorIs(t, err, context.Canceled)
}

func TestConnectionsAreKeptExceptToLlamaCpp(t *testing.T) {
	for server, want := range map[string]string{"nginx": "", "llama.cpp": "close"} {
		r := newRig(t, Compatible, llmtest.Say("Hi").WithHeader("Server", server))
		r.reply(hello())
		r.reply(hello())
		assert.Equal(t, want, r.last().Header.Get("Connection"))
	}
}

func TestAConnectionThatClosesUnansweredSaysSo(t *testing.T) {
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		panic(http.ErrAbortHandler)
	})
	_, err := clientAt(t, DeepSeek, address).Complete(t.Context(), hello(), nil)
	assert.Equal(t, Transient, failureOf(t, err).Cause)
	assert.ErrorContains(t, err, "closed before any answer")
}
