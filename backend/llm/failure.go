package llm

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"troupe/backend/plaintext"

	"github.com/tidwall/gjson"
)

const maxMessageBytes = 1000

func failf(cause Cause, format string, args ...any) *Error {
	return &Error{Cause: cause, Message: fmt.Sprintf(format, args...)}
}

// explain is the one way out for errors: it says what to check and masks the key.
func (c *connection) explain(err error) *Error {
	failure, sorted := errors.AsType[*Error](err)
	if !sorted {
		failure = networkFailure(err)
	}
	said := mask(failure.Message, c.key)
	if len(said) > maxMessageBytes {
		said = strings.ToValidUTF8(said[:maxMessageBytes], "") + "…"
	}
	explained := *failure
	switch {
	case failure.Cause == BadKey && c.key == "":
		explained.Message = fmt.Sprintf("%s needs a key, and none is set: %s", c.name, said)
	case failure.Cause == BadKey:
		explained.Message = fmt.Sprintf("%s refused the key: %s", c.name, said)
	case failure.Cause == BadAddress:
		explained.Message = fmt.Sprintf("the address of %s, %s, is wrong: %s", c.name, mask(c.base, c.key), said)
		if failure.status != 0 && !strings.Contains(c.base, "/v1") {
			explained.Message += "; it may need /v1 on the end"
		}
	case failure.Cause == QuotaSpent:
		explained.Message = fmt.Sprintf("the quota or credit at %s is spent: %s", c.name, said)
	default:
		explained.Message = said
	}
	return &explained
}

func networkFailure(err error) *Error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // The wrapper's text has the whole URL, query and all.
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return failf(Transient, "the host %s was not found; check the address and the network", lookup.Name)
	}
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		return failf(Transient, "nothing answers at %s (%v); check the address and that the server is running", dial.Addr, dial.Err)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return failf(BadAddress, "its certificate is not trusted (%v)", err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return failf(BadAddress, "it speaks http, not https")
	}
	if strings.Contains(err.Error(), "TLS handshake timeout") { // net/http does not export this error.
		return failf(Transient, "it does not answer over https; a local server usually needs http")
	}
	if errors.Is(err, io.EOF) {
		return failf(Transient, "the connection closed before any answer")
	}
	return failf(Transient, "%v", err)
}

func notAnAPI(words string) *Error {
	return &Error{Cause: BadAddress, Message: words, status: http.StatusOK}
}

func isWebPage(body string) bool { return strings.HasPrefix(strings.TrimSpace(body), "<") }

// refusal sorts an HTTP error.
func refusal(status int, header http.Header, body string) *Error {
	document := gjson.Parse(body)
	if document.IsArray() {
		document = document.Get("0")
	}
	said := strings.TrimSpace(body)
	if isWebPage(said) {
		said = "a web page"
	}
	detail := firstOf(document, "error", "@this")
	failure := classify(status, detail, cmp.Or(wordsOf(detail), said, http.StatusText(status)))
	failure.Message += fmt.Sprintf(" (HTTP %d)", status)
	failure.RetryAfter = cmp.Or(retryAfter(header), failure.RetryAfter)
	switch advice := header.Get("X-Should-Retry"); {
	case status == http.StatusPaymentRequired && failure.RetryAfter > 0, advice == "true" && failure.Cause == Refused:
		failure.Cause = Transient
	case advice == "false" && failure.Cause == Transient:
		failure.Cause = Refused
	}
	return failure
}

// streamFailure sorts an error that came under status 200, by the status that it stands for.
func streamFailure(detail gjson.Result) *Error {
	status := int(detail.Get("code").Int())
	if status < http.StatusBadRequest || status > 599 {
		switch labels := labelsOf(detail); {
		case plaintext.ContainsAny(labels, "rate_limit", "slow_down"):
			status = http.StatusTooManyRequests
		case plaintext.ContainsAny(labels, "authentication", "invalid_api_key"):
			status = http.StatusUnauthorized
		case plaintext.ContainsAny(labels, "invalid", "permission", "not_found", "policy", "too_large", "image", "residency"):
			status = http.StatusBadRequest
		default:
			status = http.StatusInternalServerError
		}
	}
	return classify(status, detail, cmp.Or(wordsOf(detail), detail.Raw))
}

func classify(status int, detail gjson.Result, words string) *Error {
	failure := &Error{Cause: Refused, Message: words, status: status}
	labels, lower := labelsOf(detail), strings.ToLower(words)
	switch {
	case status == http.StatusUnauthorized:
		failure.Cause = BadKey
	case status == http.StatusPaymentRequired, plaintext.ContainsAny(lower, "credit balance is too low", "api usage limits"),
		plaintext.ContainsAny(labels, "insufficient_quota", "credit_balance", "spend_limit", "usage_limit", "billing"):
		failure.Cause = QuotaSpent
	case status == http.StatusTooManyRequests:
		failure.Cause = Transient
		// Gemini gives its delay in the body.
		failure.RetryAfter, _ = time.ParseDuration(detail.Get("details.#.retryDelay|0").Str)
	case status == http.StatusRequestEntityTooLarge, plaintext.ContainsAny(labels, "context_length", "context_size"), overflowWords().MatchString(lower):
		failure.Cause, failure.ContextTokens = ContextFull, contextSize(detail, lower)
	case status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		failure.Cause = Transient
	case strings.Contains(lower, "valid api key"), strings.Contains(lower, "api key not valid"),
		status == http.StatusForbidden && plaintext.ContainsAny(lower, "key", "token", "authenticat", "authoriz"):
		failure.Cause = BadKey
	case status < http.StatusBadRequest, status == http.StatusMethodNotAllowed,
		status == http.StatusNotFound && !plaintext.ContainsAny(labels+lower, "model", "endpoints found"):
		failure.Cause = BadAddress
	}
	return failure
}

var overflowWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`prompt is too long|maximum context length|input token count.*exceeds|` +
		`(exceed|overflow|greater than).*context (size|window|length|limit)|context (size|window|length).*(exceeded|overflow)|context length of only`)
})

var sizeWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:context (?:length|size|window)(?: is| of only| of)? \(?|tokens > |tokens allowed \(?)(\d+)`)
})

func contextSize(detail gjson.Result, words string) int {
	size := int(detail.Get("n_ctx").Int())
	if named := sizeWords().FindStringSubmatch(words); size == 0 && named != nil {
		size, _ = strconv.Atoi(named[1])
	}
	return size
}

// wordsOf finds the sentence in an error object, with what a router's upstream said.
func wordsOf(detail gjson.Result) string {
	words := cmp.Or(detail.Str, detail.Get("message").Str, detail.Get("detail").Str)
	if upstream := detail.Get("metadata.raw").Str; upstream != "" {
		words += ": " + upstream
	}
	return words
}

func labelsOf(detail gjson.Result) string {
	return detail.Get("type").Str + " " + detail.Get("code").Str + " " + detail.Get("details.error_code").Str + " "
}

func retryAfter(header http.Header) time.Duration {
	seconds := header.Get("Retry-After")
	for _, text := range []string{header.Get("Retry-After-Ms") + "ms", seconds + "s"} {
		if delay, err := time.ParseDuration(text); err == nil {
			return max(delay, 0)
		}
	}
	if date, err := http.ParseTime(seconds); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
