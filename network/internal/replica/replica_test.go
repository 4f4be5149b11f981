package replica

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var testParts = []Part{
	{Fields: []Field{{Words: 3}, {Words: 1, Private: true}}},
	{},
	{Fields: []Field{{Words: 1, Blobs: 2}, {Blobs: 1, Private: true}}},
	{Fields: []Field{{Words: 2}}, Private: true},
}

func serially(n, _ int, fn func(lo, hi int)) { fn(0, n) }

// thing is the model of an entity: each part's fields, or nil.
type thing struct {
	entity *Entity
	parts  [4][]value
}

type value struct {
	words []int64
	blobs []string
}

func (t *thing) state(owner bool) *State {
	s := new(State)
	for i, values := range t.parts {
		if values == nil || testParts[i].Private && !owner {
			continue
		}
		s.Parts = append(s.Parts, uint16(i))
		for j, v := range values {
			if f := testParts[i].Fields[j]; f.Private && !owner {
				v = value{make([]int64, f.Words), make([]string, f.Blobs)}
			}
			s.Words, s.Blobs = append(s.Words, v.words...), append(s.Blobs, v.blobs...)
		}
	}
	return s
}

func (t *thing) change(r *rand.Rand) {
	i := r.IntN(len(t.parts))
	switch {
	case t.parts[i] == nil:
		t.parts[i] = []value{}
		for _, f := range testParts[i].Fields {
			t.parts[i] = append(t.parts[i], value{make([]int64, f.Words), make([]string, f.Blobs)})
		}
	case r.IntN(8) == 0:
		t.parts[i] = nil
	}
	for _, v := range t.parts[i] {
		if len(v.words) > 0 && r.IntN(2) == 0 {
			v.words[r.IntN(len(v.words))] += int64(r.Uint64()) >> r.IntN(64)
		}
		if len(v.blobs) > 0 && r.IntN(3) == 0 {
			v.blobs[r.IntN(len(v.blobs))] = strings.Repeat(string(rune('a'+r.IntN(3))), []int{0, 1, 5, 40, 300}[r.IntN(5)])
		}
	}
}

// pipe delays packets by frames. An unreliable one also loses, reorders and doubles them.
type pipe struct {
	reliable bool
	packets  []parcel
}

type parcel struct {
	due  int
	data []byte
}

type weather struct {
	*rand.Rand
	now, delay int
	loss       float64
}

func (p *pipe) put(w *weather, data []byte) {
	for range 1 + w.IntN(6)/5 {
		if due := w.now + w.IntN(w.delay+1); p.reliable {
			p.packets = append(p.packets, parcel{due, slices.Clone(data)})
			return
		} else if w.Float64() >= w.loss {
			p.packets = slices.Insert(p.packets, w.IntN(len(p.packets)+1), parcel{due, slices.Clone(data)})
		}
	}
}

func (p *pipe) take(now int) (due [][]byte) {
	blocked := false
	p.packets = slices.DeleteFunc(p.packets, func(x parcel) bool {
		if x.due > now || blocked {
			blocked = p.reliable
			return false
		}
		due = append(due, x.data)
		return true
	})
	return due
}

type peer struct {
	view             *View
	client           *Client
	down, up, stream pipe
	has              map[uint64]*State
	sees             map[uint64]bool
	truth            []map[uint64]*State // by frame
}

func (p *peer) observe(things []*thing) {
	sees, truth := map[uint64]bool{}, map[uint64]*State{}
	for _, t := range things {
		e, v := t.entity, p.view
		d := e.Position[0] - v.Position[0]
		reach := v.Radius
		if p.sees[e.id] {
			reach *= 1.1
		}
		if e.Owner == v.player || e.Always && e.Zone == 0 || e.Zone == v.Zone && (e.Always || e.Anywhere || reach == 0 || max(d, -d) <= reach) {
			for ; e != nil && e.index >= 0; e = e.Parent {
				sees[e.id] = true
			}
		}
		truth[t.entity.id] = t.state(t.entity.Owner == v.player)
	}
	p.sees, p.truth = sees, append(p.truth, truth)
}

// Every state that a client reports is the server's of that frame, and once
// things rest it has just what the model says that it sees.
func TestClientsFollowTheModelThroughAnyWeather(t *testing.T) {
	schema := NewSchema(testParts)
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		server, w := NewServer(schema), &weather{Rand: r}
		var things []*thing
		var peers []*peer
		var ids uint64
		const busy, calm = 200, 2 * Window
		for w.now = 1; w.now <= busy+calm; w.now++ {
			if w.now%40 == 1 {
				w.loss, w.delay = []float64{0, 0.2, 0.6, 1}[r.IntN(4)], []int{0, 3, 10, Window + 30}[r.IntN(4)]
			}
			if w.now > busy {
				w.loss, w.delay = 0.1, 1
			}
			if w.now == 1 || w.now == 50 {
				p := &peer{view: server.Join(uint64(len(peers) + 1)), client: NewClient(schema), has: map[uint64]*State{}}
				p.view.Budget, p.view.MaxDatagram, p.stream.reliable = []int{150, 5000}[r.IntN(2)], 200, true
				p.truth, peers = make([]map[uint64]*State, w.now), append(peers, p)
			}
			for n := r.IntN(6); n > 0 && w.now <= busy; n-- {
				things = stir(r, server, things, peers, &ids)
			}
			for _, x := range things {
				if err := x.entity.Set(x.state(true)); err != nil {
					t.Fatal(err)
				}
			}
			server.Send(serially)
			for _, p := range peers {
				p.observe(things)
				p.exchange(t, w, seed)
			}
		}
		for _, p := range peers {
			p.checkSettled(t, seed)
		}
	}
}

func stir(r *rand.Rand, server *Server, things []*thing, peers []*peer, ids *uint64) []*thing {
	if len(things) < 3 || len(things) < 12 && r.IntN(10) == 0 {
		*ids += 1 + uint64(r.IntN(200))
		return append(things, &thing{entity: server.Add(*ids)})
	}
	i := r.IntN(len(things))
	switch e := things[i].entity; r.IntN(24) {
	case 0:
		e.Remove()
		return slices.Delete(things, i, i+1)
	case 1:
		e.Owner = uint64(r.IntN(3))
	case 2:
		e.Zone, e.Always, e.Anywhere = uint32(r.IntN(2)), r.IntN(4) == 0, r.IntN(4) == 0
	case 3, 4, 5:
		e.Position[0] = float32(r.IntN(120))/2 - 30.25
	case 6:
		peers[r.IntN(len(peers))].view.Interest = Interest{Radius: float32(10 * r.IntN(3)), Zone: uint32(r.IntN(2))}
	case 7:
		if e.Parent = nil; i > 0 {
			e.Parent = things[r.IntN(i)].entity
		}
	default:
		things[i].change(r)
	}
	return things
}

func (p *peer) exchange(t *testing.T, w *weather, seed uint64) {
	t.Helper()
	for _, data := range p.view.Datagrams {
		if p.down.put(w, data); len(data) > p.view.MaxDatagram {
			t.Fatalf("seed %d: a datagram of %d bytes", seed, len(data))
		}
	}
	for _, data := range p.view.Reliable {
		p.stream.put(w, data)
	}
	for _, data := range append(p.down.take(w.now), p.stream.take(w.now)...) {
		err := p.client.Receive(data, func(id, frame uint64, state *State) error {
			if p.has[id] = p.truth[frame][id]; state == nil {
				delete(p.has, id)
			} else if p.has[id] == nil || !state.Equal(p.has[id]) {
				t.Fatalf("seed %d: entity %d in frame %d is %v, want %v", seed, id, frame, state, p.has[id])
			}
			return nil
		})
		if err != nil {
			t.Fatalf("seed %d, frame %d: %v", seed, w.now, err)
		}
		p.up.put(w, p.client.Ack(nil))
	}
	for _, data := range p.up.take(w.now) {
		if err := p.view.Ack(data); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func (p *peer) checkSettled(t *testing.T, seed uint64) {
	t.Helper()
	if got, want := slices.Sorted(maps.Keys(p.has)), slices.Sorted(maps.Keys(p.sees)); !slices.Equal(got, want) {
		t.Fatalf("seed %d: the client has %v, want %v", seed, got, want)
	}
	for id, state := range p.has {
		if want := p.truth[len(p.truth)-1][id]; !state.Equal(want) {
			t.Fatalf("seed %d: entity %d ends as %v, want %v", seed, id, state, want)
		}
	}
	if d := p.view.Datagrams; len(d) != 1 || len(d[0]) > 4 || len(p.view.Reliable) > 0 {
		t.Fatalf("seed %d: at rest the server sends %v", seed, d)
	}
}

// row returns a server with n entities a metre apart, and a client of it.
func row(n, budget int) (*Server, *View, *Client) {
	schema := NewSchema(testParts)
	s := NewServer(schema)
	for i := range n {
		s.Add(uint64(i + 1)).Position[0] = float32(i)
	}
	v := s.Join(1)
	v.Budget, v.MaxDatagram, v.Radius = budget, 1100, float32(n)
	return s, v, NewClient(schema)
}

// step moves every entity, and delivers the frame and its acknowledgement.
func step(t testing.TB, s *Server, v *View, c *Client, state *State, ack *[]byte, changed func(id, frame uint64, _ *State) error) (bytes int) {
	state.Words[0] += 25
	for _, e := range s.entities {
		if err := e.Set(state); err != nil {
			t.Fatal(err)
		}
	}
	s.Send(serially)
	for _, data := range v.Datagrams {
		if bytes += len(data); c.Receive(data, changed) != nil {
			t.Fatal("a datagram was refused")
		}
	}
	if *ack = c.Ack((*ack)[:0]); v.Ack(*ack) != nil {
		t.Fatal("an acknowledgement was refused")
	}
	return bytes
}

func ignore(uint64, uint64, *State) error { return nil }

func TestABudgetFavoursTheNearAndStarvesNone(t *testing.T) {
	const n, budget, frames = 200, 200, 200
	s, v, c := row(n, budget)
	state, updates, total := &State{Parts: []uint16{0}, Words: make([]int64, 4)}, make([]int, n+1), 0
	for range frames {
		total += step(t, s, v, c, state, new([]byte), func(id, _ uint64, _ *State) error { updates[id]++; return nil })
	}
	if total > budget*(frames+1) || total < budget*frames*3/4 {
		t.Errorf("%d bytes in %d frames of %d", total, frames, budget)
	}
	if near, far := updates[1], slices.Min(updates[1:]); far < frames/20 || near < 2*far {
		t.Errorf("the nearest had %d updates and the least served %d", near, far)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	s, v, c := row(500, 1<<20)
	state, ack := &State{Parts: []uint16{0}, Words: make([]int64, 4)}, new([]byte)
	run := func() { step(t, s, v, c, state, ack, ignore) }
	for range 20 {
		run()
	}
	if n := testing.AllocsPerRun(50, run); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
	if n := len(s.entities[0].earlier); n > 3 {
		t.Errorf("the server keeps %d old states for a client that acknowledges at once", n)
	}
}

func TestAClientRefusesToHoldTooMuch(t *testing.T) {
	c := NewClient(NewSchema(testParts))
	for id := uint64(1); id < 2*MaxMemory/entityMemory; id += 1000 {
		packet := append(binary.AppendUvarint([]byte{1, 1}, id<<1), 0)
		for range 999 {
			packet = append(packet, 2, 0)
		}
		if err := c.Receive(packet, ignore); err != nil {
			if !strings.Contains(err.Error(), "256 MiB") {
				t.Fatal(err)
			}
			return
		}
	}
	t.Fatal("there is no limit")
}

func TestAStateHasALimit(t *testing.T) {
	s, _, _ := row(1, 100)
	big := &State{Parts: []uint16{2}, Words: []int64{0}, Blobs: []string{strings.Repeat("x", MaxState), "", ""}}
	if err := s.entities[0].Set(big); err == nil || len(s.entities[0].State().Parts) > 0 {
		t.Errorf("a state past the limit gave %v", err)
	}
}

// FuzzPackets gives a client two packets after a real one, and a view the same as acknowledgements.
func FuzzPackets(f *testing.F) {
	start := func(t testing.TB) (*Server, *View, *Client) {
		s, v, c := row(3, 1000)
		step(t, s, v, c, &State{Parts: []uint16{0, 2}, Words: []int64{1, 2, 3, 4, 5}, Blobs: []string{"a", "bc", ""}}, new([]byte), ignore)
		return s, v, c
	}
	s, v, c := start(f)
	s.entities[1].Remove()
	step(f, s, v, c, &State{Parts: []uint16{0, 1, 2}, Words: []int64{-9, 2, 1 << 40, 4, 5}, Blobs: []string{"a", "d", ""}}, new([]byte), ignore)
	f.Add(v.Datagrams[0], c.Ack(nil))
	f.Add(v.Datagrams[0], v.Datagrams[0])
	f.Fuzz(func(t *testing.T, a, b []byte) {
		s, v, c := start(t)
		fits := func(_, _ uint64, state *State) error {
			if state != nil {
				var size cursor
				for _, part := range state.Parts {
					size.skip(s.schema.sizes[part])
				}
				if size != (cursor{len(state.Words), len(state.Blobs)}) || !slices.IsSorted(state.Parts) {
					t.Fatalf("%v does not fit the schema", state)
				}
			}
			return nil
		}
		if c.Receive(a, fits) == nil {
			_ = c.Receive(b, fits)
		}
		if slices.ContainsFunc(s.schema.noWords, func(w int64) bool { return w != 0 }) {
			t.Fatal("the schema was written to")
		}
		_, _ = v.Ack(a), v.Ack(b)
		s.Send(serially)
	})
}
