package nodes

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"troupe/backend/mask"
	"troupe/backend/plaintext"
	"troupe/backend/workflow"
)

const refusalBytes = 2000

func outputOf(response *http.Response, what string, secrets *mask.Mask) (workflow.Value, error) {
	mediaType, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	encoding, err := htmlindex.Get(parameters["charset"])
	if err != nil {
		encoding = unicode.UTF8
	}
	text := transform.NewReader(response.Body, unicode.BOMOverride(encoding.NewDecoder()))
	body, err := io.ReadAll(io.LimitReader(text, workflow.MaxValueBytes+1))
	switch status := response.StatusCode; {
	case status >= http.StatusBadRequest:
		kind := workflow.WorkFailure
		if status >= http.StatusInternalServerError || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests {
			kind = workflow.InfrastructureFailure
		}
		return nil, workflow.Fail(kind, "%s", plaintext.Paragraphs("the "+what+" was answered with "+response.Status, plaintext.Clip(secrets.Text(string(body)), refusalBytes)))
	case err != nil:
		return nil, workflow.Fail(workflow.InfrastructureFailure, "the answer to the %s broke off: %v", what, err)
	case len(body) > workflow.MaxValueBytes:
		return nil, fmt.Errorf("the answer to the %s is larger than the limit of %d MB", what, workflow.MaxValueBytes>>20)
	}
	headers := map[string]string{}
	for name, values := range response.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return workflow.ObjectOf([]workflow.Member{
		{Key: "status", Value: workflow.ValueOf(response.StatusCode)},
		{Key: "headers", Value: workflow.ValueOf(headers)},
		{Key: "body", Value: bodyValue(body, mediaType)},
	}), nil
}

// bodyValue parses an object or an array whatever the server calls it, since many call JSON plain text.
func bodyValue(body []byte, mediaType string) workflow.Value {
	start := bytes.TrimSpace(body)
	var parsed bytes.Buffer
	mayBeJSON := strings.HasSuffix(mediaType, "json") || bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("["))
	if mayBeJSON && json.Compact(&parsed, body) == nil {
		return parsed.Bytes()
	}
	return workflow.ValueOf(string(body))
}
