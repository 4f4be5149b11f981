package replica

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// maxNumber keeps frames and ids exact as floating-point numbers.
const maxNumber = 1 << 53

// Client decodes one server's packets.
type Client struct {
	schema   *Schema
	frame    uint64
	entities map[uint64]*history
	graves   []grave // oldest first
	memory   int
	scratch  State

	sequence, missing, streamed uint64
}

// history is an entity's states that may be a base, oldest first. One that is
// gone has none, and stays while older datagrams could bring it back.
type history struct {
	frame  uint64 // of its last record
	states []past
	memory int
}

type past struct {
	frame uint64
	state State
}

type grave struct{ id, frame uint64 }

// NewClient returns a client that has nothing yet.
func NewClient(schema *Schema) *Client {
	return &Client{schema: schema, entities: map[uint64]*history{}, missing: math.MaxUint64}
}

// Frame returns the newest frame that has arrived, or 0.
func (c *Client) Frame() uint64 { return c.frame }

// Ack appends a datagram that tells the server what has arrived.
func (c *Client) Ack(out []byte) []byte {
	for _, n := range [...]uint64{c.streamed, c.sequence, c.missing} {
		out = binary.AppendUvarint(out, n)
	}
	return out
}

// Receive decodes a packet, and calls changed with each record that is the
// newest of its entity. The state is nil if the entity is gone, and lasts only
// for the call. After an error the client is of no more use.
func (c *Client) Receive(data []byte, changed func(id, frame uint64, state *State) error) error {
	r := &reader{data: data}
	frame, sequence := r.varint(), r.varint()
	switch {
	case r.failed || frame == 0 || frame > maxNumber:
		return errMalformed
	case sequence != 0 && frame+Window < c.frame:
		return nil
	}
	c.note(frame, sequence)
	for id, code := uint64(0), uint64(codeWhole); r.left() > 0; {
		head := r.varint()
		if head&1 != 0 {
			code = r.varint()
		}
		if id += head >> 1; r.failed || head>>1 == 0 || id > maxNumber || code > frame {
			return errMalformed
		}
		if err := c.take(r, id, frame, code, changed); err != nil {
			return err
		}
	}
	if r.failed {
		return errMalformed
	}
	return nil
}

// note counts a packet as arrived, and drops the graves that it makes needless.
func (c *Client) note(frame, sequence uint64) {
	switch {
	case sequence == 0:
		c.streamed++
	case sequence > c.sequence:
		ahead := sequence - c.sequence
		c.sequence, c.missing = sequence, (c.missing<<ahead|(1<<ahead-1))&^1
	default:
		c.missing &^= 1 << (c.sequence - sequence)
	}
	c.frame = max(c.frame, frame)
	for ; len(c.graves) > 0 && c.graves[0].frame+Window < c.frame; c.graves = c.graves[1:] {
		g := c.graves[0]
		if h := c.entities[g.id]; h != nil && h.frame == g.frame {
			c.memory -= h.memory
			delete(c.entities, g.id)
		}
		c.memory -= graveMemory
	}
}

// What the client counts for its own records, in bytes.
const (
	entityMemory = 512
	stateMemory  = 96
	graveMemory  = 32
)

func (c *Client) take(r *reader, id, frame, code uint64, changed func(id, frame uint64, state *State) error) error {
	h := c.entities[id]
	if h != nil && frame <= h.frame {
		if code != codeGone {
			c.schema.readDelta(r, nil, &c.scratch)
		}
		return nil
	}
	if h == nil {
		h = new(history)
		c.entities[id] = h
	}
	var state *State
	if h.frame = frame; code == codeGone {
		h.states, c.graves, c.memory = nil, append(c.graves, grave{id, frame}), c.memory+graveMemory
	} else if state = h.advance(c.schema, r, code); state == nil {
		return errMalformed
	}
	if c.memory += h.weigh(); c.memory > MaxMemory {
		return fmt.Errorf("the replicated entities pass the limit of %d MiB", MaxMemory>>20)
	}
	return changed(id, frame, state)
}

// advance adds the state of the history's frame, or returns nil if it cannot be read.
func (h *history) advance(schema *Schema, r *reader, code uint64) *State {
	var baseFrame uint64
	if code != codeWhole {
		baseFrame = h.frame - (code - codeWhole)
	}
	// A server's base only moves on, and only to a frame within the window. The
	// states that are dropped go past the end, where their memory is used again.
	kept := 0
	for i := range h.states {
		if f := h.states[i].frame; f == baseFrame || f > baseFrame && f+Window >= h.frame {
			h.states[kept], h.states[i] = h.states[i], h.states[kept]
			kept++
		} else {
			h.states[i].state.Reset()
		}
	}
	h.states = slices.Grow(h.states[:kept], 1)[:kept+1]
	base, now := &State{}, &h.states[kept]
	if code != codeWhole {
		if base = &h.states[0].state; kept == 0 || h.states[0].frame != baseFrame {
			return nil
		}
	}
	now.frame = h.frame
	if schema.readDelta(r, base, &now.state); r.failed || now.state.Size(nil) > MaxState {
		return nil
	}
	return &now.state
}

// weigh counts the history's memory again, and returns how much that has grown.
func (h *history) weigh() int {
	old := h.memory
	h.memory = entityMemory
	var before *State
	for i := range h.states {
		h.memory += h.states[i].state.Size(before)
		before = &h.states[i].state
	}
	for i, all := len(h.states), h.states[:cap(h.states)]; i < len(all); i++ {
		h.memory += 8*cap(all[i].state.Words) + 16*cap(all[i].state.Blobs)
	}
	h.memory += stateMemory * cap(h.states)
	return h.memory - old
}
