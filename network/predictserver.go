package network

import (
	"encoding/binary"
	"errors"

	"github.com/carina-engine/carina/network/internal/inputs"
	"github.com/carina-engine/carina/systems"
)

// reportRate is how many times a second an owner is sent its entities' states.
const reportRate = 20

type predictionServer struct {
	players map[PlayerID]*driver
	hinted  bool // of an entity without an owner
}

// driver is a remote player who has, or had, a predicted entity.
type driver struct {
	queue   *inputs.Queue
	reports uint64
	steers  bool // the last report named an entity
}

func (p *Plugin) receiveInputs(from *peer, data []byte) error {
	d := p.prediction.server.players[from.id]
	if d == nil {
		return errors.New("inputs came from an end that steers nothing")
	}
	return d.queue.Take(data, p.decodeInput)
}

// applyInputs steps the entities of a server, or of a game that is offline.
func (p *Plugin) applyInputs(dt float32) {
	pr := &p.prediction
	p.listSteered()
	for rest := pr.steered; len(rest) > 0; {
		owner := rest[0].owner
		owned := pr.ownedBy(owner)
		rest = rest[len(owned):]
		step := func(input []byte, given bool) {
			// A script that was edited may have changed the type since the input came.
			if !given || p.decodeInput(input) != nil {
				pr.rules.blank()
			}
			p.stepAll(owned, dt)
		}
		switch {
		case owner == p.me && (p.host != nil || p.state == Offline):
			step(p.readInput(), true)
		case p.peerOf(owner) == nil:
			if owner == Server && !pr.server.hinted {
				pr.server.hinted = true
				p.app.Log.Warn(p.app.Registry.Describe(owned[0].entity) + " is Predicted, but gets no input until it is Replicated with a player as its owner")
			}
			step(nil, false)
		default:
			p.driverOf(owner).queue.Tick(step)
		}
	}
}

func (p *Plugin) driverOf(id PlayerID) *driver {
	s := &p.prediction.server
	if s.players[id] == nil {
		if s.players == nil {
			s.players = map[PlayerID]*driver{}
		}
		s.players[id] = &driver{queue: inputs.NewQueue(p.app.Systems.TickRate())}
	}
	return s.players[id]
}

// report sends owners the states that the tick has left their entities in.
//
// A report is its number, a receipt, and then states.
func (p *Plugin) report(t systems.Tick) {
	pr, rate := &p.prediction, p.app.Systems.TickRate()
	if !p.IsServer() || len(pr.server.players) == 0 {
		return
	}
	p.listSteered()
	for _, q := range p.peers {
		d, owned := pr.server.players[q.id], pr.ownedBy(q.id)
		if d == nil {
			continue
		} else if len(owned) == 0 {
			if d.queue.Rest(); !d.steers {
				continue
			}
		} else if d.steers && (t.Number+uint64(q.id))%uint64(max(rate/reportRate, 1)) != 0 {
			continue
		}
		d.reports, d.steers = d.reports+1, len(owned) > 0
		head := binary.AppendUvarint(pr.bytes[:0], d.reports)
		var err error
		if pr.bytes, err = p.appendStates(d.queue.Receipt().Append(head), owned); err != nil {
			p.app.Fail(err)
			continue
		}
		// Nothing follows the report that names no entity, so it must not be lost.
		p.send(q, kindCorrection, pr.bytes, !d.steers)
	}
}
