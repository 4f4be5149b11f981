package network

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/network/internal/inputs"
	"github.com/carina-engine/carina/network/internal/wire"
)

// packetBytes keeps a packet of inputs within one datagram.
const packetBytes = 1000

// predictionClient is a client's state from its first report until it leaves.
type predictionClient struct {
	log inputs.Log // each entry's result is the states of owned after that input

	// The newest report, until a tick has dealt with it.
	reports uint64
	fresh   bool
	receipt inputs.Receipt
	states  []byte

	owned, named []steered
	glides       []glide
	pace         float64
	corrections  int
}

// Corrections counts the times since connecting that the server's state of this
// client's entities was not the predicted one. If it grows while nothing disturbs
// them, step depends on something that differs between the ends.
func (p *Plugin) Corrections() int {
	if c := p.prediction.client; c != nil {
		return c.corrections
	}
	return 0
}

func (p *Plugin) receiveReport(from *peer, data []byte) error {
	pr, r := &p.prediction, wire.Reader{Data: data}
	if from.id != Server || pr.rules == nil {
		return errors.New("a predicted state came to an end that predicts nothing")
	}
	number, receipt := r.Uint(), inputs.ReadReceipt(&r)
	states := r.Data
	for last := uint64(0); len(r.Data) > 0; {
		id, _ := nextState(&r)
		if id <= last {
			r.Fail(errors.New("its entities are out of order"))
		}
		last = id
	}
	if r.Err != nil {
		return fmt.Errorf("a predicted state: %w", r.Err)
	}
	if pr.client == nil {
		pr.client = &predictionClient{pace: 1}
	}
	c := pr.client
	if !c.log.Confirm(receipt) {
		return errors.New("the server confirms inputs that were not sent")
	}
	if number > c.reports {
		c.reports, c.fresh, c.receipt, c.states = number, true, receipt, append(c.states[:0], states...)
	}
	return nil
}

// predict is a client's tick.
func (p *Plugin) predict(dt float32) {
	pr := &p.prediction
	c := pr.client
	if c == nil {
		return
	}
	p.ageGlides(dt)
	if c.fresh {
		c.fresh = false
		p.reconcile(dt)
		p.setPace(c.receipt.Pace(p.app.Systems.TickRate()))
	}
	if len(c.owned) == 0 || p.state != Connected {
		return
	}
	entry := c.log.Add(p.readInput())
	if p.state == Connected { // unless read has disconnected
		pr.bytes = c.log.AppendPacket(pr.bytes[:0], packetBytes)
		p.send(p.peers[0], kindInput, pr.bytes, false)
	}
	p.perform(entry, dt)
}

// perform steps with an input as the server will decode it, and records the result.
func (p *Plugin) perform(entry *inputs.Entry, dt float32) {
	pr := &p.prediction
	if p.decodeInput(entry.Input) != nil {
		pr.rules.blank()
	}
	p.stepAll(pr.client.owned, dt)
	var err error
	entry.Result, err = p.appendStates(entry.Result[:0], pr.client.owned)
	p.app.Fail(err)
}

// reconcile compares the newest report with what was predicted for its input. If
// they differ, it starts from the report and repeats the inputs since.
func (p *Plugin) reconcile(dt float32) {
	pr := &p.prediction
	c := pr.client
	states, same := p.takeOwned()
	applied := max(c.receipt.Applied, c.log.Oldest())
	entry := c.log.At(applied)
	if same && bytes.Equal(states, entry.Result) {
		return
	} else if same && len(c.owned) > 0 {
		c.corrections++
	}
	entry.Result = append(entry.Result[:0], states...)
	p.markPlaces()
	r := wire.Reader{Data: entry.Result}
	for _, s := range c.owned {
		_, state := nextState(&r)
		if err := p.restore(s.entity, state); err != nil {
			p.app.Fail(fmt.Errorf("%s: the server's predicted state: %w", p.app.Registry.Describe(s.entity), err))
		}
	}
	pr.replaying = true
	defer func() { pr.replaying = false }()
	for n := applied; n < c.log.Newest(); n++ {
		p.perform(c.log.At(n+1), dt)
	}
	p.startGlides()
}

// takeOwned makes the report's entities the predicted ones, as far as they have
// been replicated. It returns their states, and whether they were those before.
func (p *Plugin) takeOwned() (states []byte, same bool) {
	c := p.prediction.client
	states, c.named = c.states[:0], c.named[:0]
	for r := (wire.Reader{Data: c.states}); len(r.Data) > 0; {
		start := r.Data
		id, _ := nextState(&r)
		if e := p.hooks.entities.EntityOf(id); p.app.World.Alive(e) {
			c.named = append(c.named, steered{p.me, id, e})
			states = append(states, start[:len(start)-len(r.Data)]...)
		}
	}
	for _, s := range c.owned {
		if !slices.Contains(c.named, s) {
			p.release(s)
		}
	}
	c.owned, c.named = c.named, c.owned
	return states, slices.Equal(c.owned, c.named)
}

// release hands a replica back to replication.
func (p *Plugin) release(s steered) {
	if pr := &p.prediction; pr.marks.Remove(s.entity) {
		if pr.physics != nil {
			pr.physics.Characters.Remove(s.entity)
		}
		p.reapply(s.entity)
	}
}

// setPace makes this client's ticks come a little more or less often.
func (p *Plugin) setPace(pace float64) {
	c := p.prediction.client
	if len(c.owned) == 0 {
		pace = 1
	}
	if pace != c.pace {
		c.pace = pace
		p.app.Fail(p.app.Systems.SetTimeScale(pace))
	}
}

func (p *Plugin) stopPredicting() {
	if c := p.prediction.client; c != nil {
		for _, s := range c.owned {
			p.release(s)
		}
		c.owned = nil
		p.setPace(1)
		p.prediction.client = nil
	}
}
