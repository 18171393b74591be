package tools

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"troupe/backend/workflow"
)

var askUserTool = builtin{name: "ask_user", run: decoded(askUser), offline: true, summary: "Asks you a question in the Inbox, and waits for the answer."}

func askUser(_ context.Context, _ *toolset, args struct{ Question string }, call Call) (Result, error) {
	switch {
	case call.Answer != nil:
		return Result{Text: cmp.Or(firstBytes(call.Answer.Note, pageBytes), "[the reply was empty]")}, nil
	case strings.TrimSpace(args.Question) == "":
		return Result{}, errors.New("the question is empty")
	}
	return Result{}, &workflow.Question{Topic: "question", Message: args.Question, Actions: []workflow.Action{workflow.Reply}}
}
