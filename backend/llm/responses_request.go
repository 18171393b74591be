package llm

type responsesRequest struct {
	Model           string          `json:"model"`
	Instructions    string          `json:"instructions,omitempty"`
	Input           []any           `json:"input"`
	Tools           []responsesTool `json:"tools,omitempty"`
	MaxOutputTokens int             `json:"max_output_tokens,omitempty"`
	Reasoning       effort          `json:"reasoning,omitzero"`
	Include         []string        `json:"include,omitempty"`
	Store           bool            `json:"store"`
	Stream          bool            `json:"stream"`
}

type responsesTool struct {
	Type string `json:"type"`
	function
	// Strict is sent as false: strict mode, the default, would make every optional argument required.
	Strict bool `json:"strict"`
}

type responsesItem struct {
	Type      string `json:"type,omitempty"`
	Role      Author `json:"role,omitempty"`
	Content   any    `json:"content,omitempty"`
	CallID    string `json:"call_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Output    any    `json:"output,omitempty"`
}

type responsesPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
	Detail   string `json:"detail,omitempty"`
}

func responsesExchange(request Request, origin string, model facts) exchange {
	body := responsesRequest{
		Model: request.Model, Instructions: request.System, MaxOutputTokens: request.MaxOutputTokens,
		Reasoning: effort{request.Effort}, Stream: true,
	}
	if !model.neverReasons {
		body.Include = []string{"reasoning.encrypted_content"}
	}
	for _, tool := range request.Tools {
		body.Tools = append(body.Tools, responsesTool{Type: "function", function: functionOf(tool)})
	}
	history := newSeal(origin, request)
	for _, message := range request.Messages {
		native := history.open(message)
		for _, item := range native {
			body.Input = append(body.Input, item)
		}
		if native == nil {
			body.Input = append(body.Input, responsesItems(message)...)
		}
	}
	return exchange{path: "responses", body: body, newTurn: func(stream func(Delta)) turn {
		return &responsesTurn{stream: stream, history: history}
	}}
}

func responsesItems(message Message) []any {
	if message.Author == ToolResult {
		return []any{responsesItem{Type: "function_call_output", CallID: message.CallID, Output: responsesContent(message)}}
	}
	var items []any
	if message.Author == User || message.Text != "" {
		items = append(items, responsesItem{Role: message.Author, Content: responsesContent(message)})
	}
	for _, call := range message.Calls {
		items = append(items, responsesItem{Type: "function_call", CallID: call.ID, Name: call.Name, Arguments: call.replayable()})
	}
	return items
}

func responsesContent(message Message) any {
	if len(message.Images) == 0 {
		return message.Text
	}
	var parts []responsesPart
	if message.Text != "" {
		parts = append(parts, responsesPart{Type: "input_text", Text: message.Text})
	}
	for _, image := range message.Images {
		parts = append(parts, responsesPart{Type: "input_image", ImageURL: image.dataURL(), Detail: "auto"})
	}
	return parts
}
