package network

import (
	"fmt"
	"maps"
	"slices"
)

// termKey names one of the terms among the registry's declarations.
type termKey string

// checked reports that the other end has been compared with the terms.
func (p *Plugin) checked() bool {
	return p.client != nil && p.client.terms != nil || p.IsServer() && len(p.peers) > 0
}

// agree adds to what both ends must have alike, or else the connection is refused.
// name completes "the server has no ...", as in "message Chat".
func (p *Plugin) agree(name, shape string) error {
	if old, ok := p.terms[name]; ok && old == shape {
		return nil
	} else if p.checked() {
		return fmt.Errorf("the %s is new or has changed, but the other end was checked on connecting; declare it before", name)
	}
	p.terms[name] = shape
	return nil
}

// declare runs a script's change of one term, so that a reload can take it back.
// restore puts back all that change replaces, but for the term itself. While the other
// end holds to the term, that waits.
func (p *Plugin) declare(name string, change func() error, restore func()) error {
	shape, had := p.terms[name]
	if err := change(); err != nil {
		return err
	}
	waiting := p.lapsed[name]
	delete(p.lapsed, name)
	p.app.Registry.Declare(termKey(name), func() {
		undo := func() {
			if restore(); had {
				p.terms[name] = shape
			} else {
				delete(p.terms, name)
			}
		}
		switch {
		case waiting != nil:
			p.lapsed[name] = waiting
		case !p.checked() || had && p.terms[name] == shape:
			undo()
		default:
			p.lapsed[name] = undo
		}
	})
	return nil
}

// dropLapsed ends the terms that scripts no longer declare, once nobody holds to them.
func (p *Plugin) dropLapsed() {
	if len(p.lapsed) == 0 || p.checked() {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(p.lapsed)) {
		p.lapsed[name]()
	}
	clear(p.lapsed)
}
