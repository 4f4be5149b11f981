package network

import (
	"io"
	"log/slog"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network/internal/replica"
	"github.com/carina-engine/carina/scene"
)

type hoard struct {
	State State
	Worth float32
	Of    ecs.Entity
	Gems  []float64
}

// FuzzWellFormedNonsense gives a client packets that decode, but whose states no
// server would make: cycles, odd paths, wild numbers.
func FuzzWellFormedNonsense(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(seed)
	}
	f.Add(uint64(141)) // a parent made under an entity without a path, which later got one
	f.Fuzz(func(t *testing.T, seed uint64) {
		a, p, rng := app.New(), &Plugin{}, rand.New(rand.NewPCG(seed, 3))
		a.Log = slog.New(slog.NewTextHandler(io.Discard, nil))
		if err := a.Use(&scene.Plugin{}, p); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = a.Close() })
		Replicate[hoard](p)
		own, err := a.Registry.Place("/own/a", scene.At(0, 0, 0))
		if err != nil || a.Open() != nil {
			t.Fatal(err)
		}
		owned := []ecs.Entity{own, a.World.Parent(own), a.Registry.Root()}
		from, services := &peer{}, ecs.NewQuery(a.World, ecs.With[ecs.Local]())
		locals := services.Count()
		p.startReplicating(from)
		r := p.replication.receiver
		r.timing = timing{period: 1, rate: 60}
		server := replica.NewServer(r.schema)
		view := server.Join(1)
		view.Budget, view.MaxDatagram = 1<<20, 1<<16
		var entities []*replica.Entity
		for id := range uint64(8) {
			entities = append(entities, server.Add(id+1))
		}
		for range 300 {
			e := entities[rng.IntN(len(entities))]
			if e.Zone = uint32(rng.IntN(6) / 5); e.Set(nonsense(rng, r.schema)) != nil {
				t.Fatal("a state was refused")
			}
			server.Send(func(n, _ int, fn func(lo, hi int)) { fn(0, n) })
			if err := p.receiveStates(from, view.Datagrams[0]); err != nil {
				break
			}
			_ = view.Ack(r.protocol.Ack(nil))
			_ = a.Systems.StepTick()
			for _, c := range r.copies {
				if at := p.replication.scene.Transforms.Read(c.entity); at != nil && !geom.TRS(*at).IsFinite() {
					t.Fatalf("a replica is at %v", at)
				}
			}
		}
		p.stopReplicating(from)
		// The client's own objects stay where the server has moved them.
		kept := map[ecs.Entity]bool{}
		for _, e := range owned {
			for ; a.World.Alive(e); e = a.World.Parent(e) {
				kept[e] = true
			}
		}
		if left := ecs.NewQuery(a.World).Count(); left != len(kept) || services.Count() != locals {
			t.Errorf("%d entities are left for %d, and %d of %d local ones", left, len(kept), services.Count(), locals)
		}
	})
}

func nonsense(rng *rand.Rand, schema *replica.Schema) *replica.State {
	blobs := []string{"", "", "", "/", "a", "a", "b", "a/b", "/a", "/own", "own", "sys", "/sys/servers", "..", "/../a", "\xff", "\x02\x01"}
	s, none := new(replica.State), schema.In(new(replica.State))
	for part := range uint16(firstMarked + 1) {
		if rng.IntN(8) == 0 {
			continue
		}
		words, texts, _ := none.Find(part)
		s.Parts = append(s.Parts, part)
		for i := range words {
			word := int64(rng.IntN(10) * rng.IntN(2))
			if rng.IntN(10) == 0 && (part != posePart || i < 7 || i > 9) { // a scale that is NaN would end the session
				word = int64(rng.Uint64())
			}
			s.Words = append(s.Words, word)
		}
		for range texts {
			s.Blobs = append(s.Blobs, blobs[rng.IntN(len(blobs))])
		}
	}
	return s
}

func TestAClientCannotSendEntities(t *testing.T) {
	p, client := &Plugin{}, &peer{id: 1}
	if p.receiveStates(client, []byte{1, 1}) == nil || p.receiveTiming(client, timing{period: 1, rate: 1}.encode()) == nil {
		t.Error("a client's entities were taken")
	}
}
