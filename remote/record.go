package remote

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/internal/inside/consolex"
	"github.com/carina-engine/carina/registry"
)

// requestKind is the journal's command for a request that may change something.
const requestKind = "remote"

// recorded lists such methods. The console records eval itself.
var recorded = []string{"select", "set", "call", "create", "destroy", "add", "remove", "emit"}

type recordedRequest struct {
	Method string    `json:"method"`
	Params arguments `json:"params"`
}

// perform runs a method, as outside input if it may change something.
func (c *client) perform(name string, args arguments) (result any, err error) {
	run := func() { result, err = methods[name].run(c, args) }
	if !slices.Contains(recorded, name) || c.plugin.journal.Tape == nil {
		run()
		return result, err
	}
	data, err := json.Marshal(recordedRequest{name, args})
	if err == nil {
		consolex.Record(c.session, requestKind, data, run)
	}
	return result, err
}

// repeat performs a recorded request, whose answer nobody waits for.
func (p *Plugin) repeat(s *console.Session, data []byte) {
	var request recordedRequest
	if json.Unmarshal(data, &request) != nil || !slices.Contains(recorded, request.Method) {
		return
	}
	defer func() {
		if value := recover(); value != nil {
			p.app.Fail(fmt.Errorf("panic in the recorded request %s: %v", request.Method, value))
		}
	}()
	m := methods[request.Method]
	if args, err := m.bind(map[string]any(request.Params)); err == nil {
		_, _ = m.run(&client{plugin: p, session: s}, args)
	}
}

// replayed reports that the caller is a recording, which has no say over ports.
func (p *Plugin) replayed() bool { return p.journal.Playing() && p.journal.Simulating() }

func (p *Plugin) stopUnlessReplayed() {
	if !p.replayed() {
		p.Stop()
	}
}

// later is a method's result that is still to come. It is given what answers.
type later func(answer func(any, error))

func (c *client) awaiting(future registry.Awaitable) later {
	return func(answer func(any, error)) {
		future.Await(func(value any, err error) { answer(c.encode(value, future.ResultType()), err) })
	}
}
