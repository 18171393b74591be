package llm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"troupe/backend/workflow"
)

// The longest a stream may send nothing. A local server can be mute while it works through its queue on a CPU.
const (
	hostedSilence = 10 * time.Minute
	localSilence  = 30 * time.Minute
)

type client struct {
	config Config
	// service is the id of the hosted preset at this address; empty for any other server.
	service string
	api     *connection
	// root reaches what a local server offers beside /v1.
	root      *connection
	limiter   *limiter
	listings  cache[[]facts]
	described cache[facts]
}

// New checks a Config and calls nothing. The concurrency limit belongs to the Client,
// so a process keeps one for each provider.
func New(config Config) (Client, error) {
	c, err := newClient(config)
	if err != nil {
		return nil, err
	}
	return c, nil
}

func newClient(config Config) (*client, error) {
	config, err := config.tidy()
	if err != nil {
		return nil, err
	}
	address, err := config.address()
	if err != nil {
		return nil, err
	}
	root := *address
	root.Path = strings.TrimSuffix(root.Path, "/v1")
	c := &client{
		config: config, service: hostedService(address.Host), limiter: newLimiter(config.Concurrency),
		api: connect(config, *address), root: connect(config, root),
	}
	if c.service != "" {
		c.api.silence = hostedSilence
	}
	return c, nil
}

// exchange is one call in a provider's wire format.
type exchange struct {
	path    string
	body    any
	newTurn func(stream func(Delta)) turn
}

// turn assembles a reply from a stream's events.
type turn interface {
	// take reports whether the event was the stream's last.
	take(event gjson.Result) (last bool, err error)
	// reply gives errCutShort if the model had not finished.
	reply() (Reply, error)
	bill() bill
}

// bill is what a provider said that a call used.
type bill struct {
	usage   workflow.Usage
	charged *float64
}

var errCutShort = errors.New("the stream ended before the reply was complete")

func (c *client) Complete(ctx context.Context, request Request, stream func(Delta)) (Reply, error) {
	if stream == nil {
		stream = func(Delta) {}
	}
	call := c.exchange(ctx, request)
	for again := false; ; again = true {
		place, err := c.limiter.acquire(ctx, request.Caller, again)
		if err != nil {
			return Reply{}, err
		}
		reply, err := c.attempt(ctx, request.Model, call, stream)
		if crowdedOut := c.limiter.release(place, err); !crowdedOut {
			return reply, err
		}
	}
}

func (c *client) exchange(ctx context.Context, request Request) exchange {
	origin := c.config.Kind + " " + c.config.Name + "/" + request.Model
	switch c.config.Kind {
	case OpenAI:
		return responsesExchange(request, origin, catalogued(OpenAI, request.Model))
	case Anthropic:
		return messagesExchange(request, origin, c.facts(ctx, request.Model))
	case DeepSeek:
		return chatExchange(request, origin, DeepSeek)
	}
	if len(request.Tools) > 0 {
		if tools := c.facts(ctx, request.Model).Tools; tools != nil && !*tools {
			return toollessExchange(request, origin, c.service)
		}
	}
	return chatExchange(request, origin, c.service)
}

func (c *client) attempt(ctx context.Context, model string, call exchange, stream func(Delta)) (Reply, error) {
	began, spoke := c.config.Now(), false
	turn := call.newTurn(func(delta Delta) {
		if delta != (Delta{}) {
			spoke = true
			stream(delta)
		}
	})
	streamErr := c.api.stream(ctx, call.path, workflow.ValueOf(call.body), turn.take)
	reply, err := turn.reply()
	// A connection that breaks after the model has finished loses nothing worth paying for again.
	if _, broke := errors.AsType[brokenStream](streamErr); streamErr != nil && (!broke || errors.Is(err, errCutShort)) {
		err = streamErr
	}
	bill := turn.bill()
	if size := c.described.peek(model).ContextTokens; err == nil && reply.CutOff && size > 0 && bill.usage.Tokens() >= size {
		// A local server ends such a reply as it does one at the output cap, but a higher cap would not help.
		err = &Error{Cause: ContextFull, Message: fmt.Sprintf("the reply filled the context of %d tokens", size), ContextTokens: size}
	}
	reply.Usage, reply.CostUSD = bill.usage, c.cost(model, bill, began)
	if err == nil || bill.usage != (workflow.Usage{}) {
		reply.Usage.Calls = 1
	}
	if err == nil {
		return reply, nil
	}
	if ctx.Err() != nil {
		return reply, ctx.Err()
	}
	failure := c.api.explain(err)
	failure.turnedAway = !spoke && reply.Usage.Calls == 0
	return reply, failure
}
