package remote

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/remote/internal/jsonrpc"
)

// client is the game's side of a link. Only the game's goroutine uses it.
type client struct {
	plugin  *Plugin
	link    *link
	session *console.Session // made for the first request
	printed transcript

	reply *jsonrpc.Reply // to the message in hand; a batch may take several frames
	slots int            // that this message holds

	restsUntil time.Time
	busy       bool // one of its requests is running
	waiting    bool // for a result that comes later
	dismissed  bool // its server has stopped
	dropped    bool
}

// step runs the client's next request, and reports whether it had one.
func (c *client) step() bool {
	if isClosed(c.link.lost) {
		c.drop()
	}
	if c.dropped || c.waiting || c.link.congested() {
		return false
	}
	if c.reply == nil {
		select {
		case next, open := <-c.link.in:
			if !open {
				c.drop()
				return false
			}
			c.reply, c.slots = jsonrpc.NewReply(next.message), next.slots
		default:
			return false
		}
	}
	request, _ := c.reply.Next()
	result, failure := c.run(request)
	if c.dropped {
		return true // the request closed the App
	}
	if await, ok := result.(later); ok {
		c.waiting = true
		await(func(result any, err error) {
			if c.waiting = false; !c.dropped {
				c.answer(outcome(result, err))
			}
		})
	} else {
		c.answer(result, failure)
	}
	if c.dismissed {
		c.drop()
	}
	return true
}

func (c *client) answer(result any, failure *jsonrpc.Error) {
	c.reply.Answer(result, failure)
	if _, more := c.reply.Next(); !more {
		c.link.reply(c.reply.Line(), c.slots)
		c.reply = nil
	}
}

// drop ends the connection, after a reply to the part of a batch that has run.
func (c *client) drop() {
	if c.dropped {
		return
	}
	for c.reply != nil {
		c.answer(nil, errStopped)
	}
	c.dropped = true
	close(c.link.out)
}

func (c *client) run(request jsonrpc.Request) (result any, failure *jsonrpc.Error) {
	if request.Err != nil {
		return nil, request.Err
	}
	m, known := methods[request.Method]
	if request.Method == "hello" {
		return nil, jsonrpc.Errorf(jsonrpc.InvalidRequest, "hello is for a connection's first line only")
	} else if !known {
		return nil, jsonrpc.Errorf(jsonrpc.MethodNotFound, "there is no method %.80q%s", request.Method, suggest.Hint(request.Method, slices.Sorted(maps.Keys(methods))))
	}
	args, err := m.bind(request.Params)
	if err != nil {
		return nil, jsonrpc.Errorf(jsonrpc.InvalidParams, "%s(%s): %v", request.Method, strings.Join(m.params, ", "), err)
	}
	c.busy = true
	defer func() {
		c.busy = false
		if value := recover(); value != nil {
			c.plugin.app.Fail(fmt.Errorf("panic in the remote request %s: %v\n\n%s", request.Method, value, debug.Stack()))
			result, failure = nil, jsonrpc.Errorf(jsonrpc.InternalError, "panic: %v", value)
		}
	}()
	if c.session == nil {
		c.session = c.plugin.console.NewSession()
		c.session.Out, c.session.User = &c.printed, true // only the user can read the token
	}
	return outcome(c.perform(request.Method, args))
}

func outcome(result any, err error) (any, *jsonrpc.Error) {
	if err == nil {
		return result, nil
	}
	if failure, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return nil, failure
	}
	return nil, jsonrpc.Errorf(jsonrpc.Failed, "%v", err)
}

// mostPrinted fits in a message even if JSON must escape every byte.
const mostPrinted = 128 << 10

// transcript holds what a session has printed since its last eval.
type transcript struct {
	text []byte
	lost int
}

func (t *transcript) Write(text []byte) (int, error) {
	kept := min(len(text), mostPrinted-len(t.text))
	t.text, t.lost = append(t.text, text[:kept]...), t.lost+len(text)-kept
	return len(text), nil
}

func (t *transcript) take() string {
	text := string(t.text)
	if t.lost > 0 {
		text = fmt.Sprintf("%s\n(and %d more bytes; an answer holds 128 KiB of output)\n", strings.ToValidUTF8(text, ""), t.lost)
	}
	*t = transcript{}
	return text
}
