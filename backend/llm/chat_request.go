package llm

import (
	"encoding/json"
	"strings"

	"troupe/backend/workflow"
)

type chatRequest struct {
	Model               string         `json:"model"`
	Messages            []chatMessage  `json:"messages"`
	Tools               []chatTool     `json:"tools,omitempty"`
	MaxTokens           int            `json:"max_tokens,omitempty"`
	MaxCompletionTokens int            `json:"max_completion_tokens,omitempty"`
	ReasoningEffort     string         `json:"reasoning_effort,omitempty"`
	Reasoning           effort         `json:"reasoning,omitzero"`
	Thinking            thinking       `json:"thinking,omitzero"`
	ResponseFormat      workflow.Value `json:"response_format,omitempty"`
	CacheControl        workflow.Value `json:"cache_control,omitempty"`
	Stream              bool           `json:"stream"`
	StreamOptions       workflow.Value `json:"stream_options"`
}

type effort struct {
	Effort string `json:"effort"`
}

type chatTool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type chatMessage struct {
	Role Author `json:"role"`
	// Content is a string or a list of parts, and never null, which DeepSeek refuses.
	Content          any              `json:"content"`
	ReasoningContent *string          `json:"reasoning_content,omitempty"`
	Reasoning        string           `json:"reasoning,omitempty"`
	ReasoningDetails []workflow.Value `json:"reasoning_details,omitempty"`
	ToolCalls        []chatCall       `json:"tool_calls,omitempty"`
	ToolCallID       string           `json:"tool_call_id,omitempty"`
	// Name is the tool's, on its result. Only Gemini wants it.
	Name string `json:"name,omitempty"`
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	ExtraContent workflow.Value `json:"extra_content,omitempty"`
}

type chatPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
}

// chatNative is Message.Native in the Chat Completions format.
type chatNative struct {
	Origin string `json:"origin"`
	// Field is the name under which the server sent its reasoning, and so wants it back.
	Field string `json:"field,omitempty"`
	// Details is OpenRouter's reasoning_details.
	Details []workflow.Value `json:"details,omitempty"`
	// Extras holds Gemini's extra_content, by call id.
	Extras map[string]workflow.Value `json:"extras,omitempty"`
}

// Gemini refuses a call that it did not sign, unless it carries this.
const unsignedCall = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

const chatPath = "chat/completions"

func chatExchange(request Request, origin, service string) exchange {
	return exchange{path: chatPath, body: chatBody(request, origin, service), newTurn: func(stream func(Delta)) turn {
		return &chatTurn{stream: stream, native: chatNative{Origin: origin}, hasTools: len(request.Tools) > 0}
	}}
}

func chatBody(request Request, origin, service string) chatRequest {
	body := chatRequest{
		Model: request.Model, Messages: chatMessages(request, origin, service),
		MaxTokens: request.MaxOutputTokens, ReasoningEffort: request.Effort,
		Stream: true, StreamOptions: workflow.Value(`{"include_usage":true}`),
	}
	for _, tool := range request.Tools {
		body.Tools = append(body.Tools, chatTool{Type: "function", Function: functionOf(tool)})
	}
	switch service {
	case DeepSeek:
		if request.Effort == "none" {
			body.ReasoningEffort, body.Thinking.Type = "", "disabled"
		}
	case OpenAI:
		body.MaxTokens, body.MaxCompletionTokens = 0, request.MaxOutputTokens
	case openRouter:
		body.ReasoningEffort, body.Reasoning.Effort = "", request.Effort
		if strings.HasPrefix(request.Model, "anthropic/") {
			body.CacheControl = workflow.Value(breakpoint)
		}
	}
	return body
}

func chatMessages(request Request, origin, service string) []chatMessage {
	messages := make([]chatMessage, 0, len(request.Messages)+1)
	if request.System != "" {
		messages = append(messages, chatMessage{Role: "system", Content: request.System})
	}
	var toolImages []Image
	toolNames := map[string]string{}
	for i, message := range request.Messages {
		switch message.Author {
		case User:
			messages = append(messages, chatUser(message.Text, message.Images))
		case Assistant:
			messages = append(messages, chatAssistant(message, request.Model, origin, service))
			if isGemini(request.Model) {
				for _, call := range message.Calls {
					toolNames[call.ID] = call.Name
				}
			}
		case ToolResult:
			messages = append(messages, chatMessage{Role: ToolResult, Content: message.Text, ToolCallID: message.CallID, Name: toolNames[message.CallID]})
			// A result holds only text, and nothing may come between a turn's results.
			toolImages = append(toolImages, message.Images...)
			if last := i+1 == len(request.Messages) || request.Messages[i+1].Author != ToolResult; last && toolImages != nil {
				messages = append(messages, chatUser("Images from the tool results:", toolImages))
				toolImages = nil
			}
		}
	}
	return messages
}

func chatUser(text string, images []Image) chatMessage {
	if len(images) == 0 {
		return chatMessage{Role: User, Content: text}
	}
	var parts []chatPart
	if text != "" {
		parts = append(parts, chatPart{Type: "text", Text: text})
	}
	for _, image := range images {
		part := chatPart{Type: "image_url"}
		part.ImageURL.URL = image.dataURL()
		parts = append(parts, part)
	}
	return chatMessage{Role: User, Content: parts}
}

func chatAssistant(message Message, model, origin, service string) chatMessage {
	var native chatNative
	if len(message.Native) > 0 && (json.Unmarshal(message.Native, &native) != nil || native.Origin != origin) {
		native = chatNative{}
	}
	out := chatMessage{Role: Assistant, Content: message.Text}
	switch {
	case len(native.Details) > 0:
		out.ReasoningDetails = native.Details
	case service == DeepSeek, native.Field == "reasoning_content":
		out.ReasoningContent = &message.Reasoning // DeepSeek wants the key even when it is empty.
	case native.Field == "reasoning":
		out.Reasoning = message.Reasoning
	}
	for _, call := range message.Calls {
		sent := chatCall{ID: call.ID, Type: "function", ExtraContent: native.Extras[call.ID]}
		sent.Function.Name, sent.Function.Arguments = call.Name, call.replayable()
		out.ToolCalls = append(out.ToolCalls, sent)
	}
	if len(out.ToolCalls) > 0 && len(native.Extras) == 0 && isGemini(model) {
		out.ToolCalls[0].ExtraContent = workflow.Value(unsignedCall)
	}
	return out
}

func isGemini(model string) bool {
	return strings.HasPrefix(strings.TrimPrefix(model, "models/"), "gemini-")
}
