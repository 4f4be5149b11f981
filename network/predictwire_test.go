package network

import (
	"log/slog"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network/internal/inputs"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// SendInputPacket lets a test's client send what an honest one would not.
func SendInputPacket(p *Plugin, packet []byte) { p.send(p.peers[0], kindInput, packet, false) }

type fuzzedInput struct {
	Move geom.Vec2 `min:"-1" max:"1"`
	Jump bool
	Say  string `net:"max=4"`
}

type fuzzedState struct {
	Fuel  float32
	Trail []int32 `net:"max=4"`
}

// onlyEntity knows one entity, as number 1.
type onlyEntity ecs.Entity

func (onlyEntity) IDOf(ecs.Entity) uint64 { return 1 }

func (o onlyEntity) EntityOf(id uint64) ecs.Entity {
	if id == 1 {
		return ecs.Entity(o)
	}
	return ecs.Entity{}
}

// socketlessEnd has a character on a floor, and no socket.
func socketlessEnd(f testing.TB) (*Plugin, ecs.Entity) {
	a, p, bodies := app.New(), &Plugin{}, &physics.Plugin{}
	a.Log = slog.New(slog.DiscardHandler)
	if err := a.Use(&scene.Plugin{}, bodies, p); err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = a.Close() })
	Rollback[fuzzedState](p)
	Predict(p, func() fuzzedInput { return fuzzedInput{Move: geom.V2(1, 0)} }, func(e ecs.Entity, in fuzzedInput, _ float32) {
		if c := bodies.Characters.Get(e); c != nil {
			c.Walk = geom.V3(in.Move.X, 0, in.Move.Y)
		}
	})
	a.World.Spawn(scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(100, 1, 100)})
	e := a.World.Spawn(Predicted{}, physics.Character{}, fuzzedState{1, []int32{2}})
	if err := a.RunFrames(3); err != nil {
		f.Fatal(err)
	}
	p.hooks.entities = onlyEntity(e)
	return p, e
}

func FuzzInputs(f *testing.F) {
	p, _ := socketlessEnd(f)
	var log inputs.Log
	log.Add(p.readInput())
	log.Add(p.readInput())
	f.Add(log.AppendPacket(nil, packetBytes))
	f.Add([]byte{1, 11, 0, 0, 0, 0xc0, 0x7f, 0, 0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, packet []byte) {
		clear(p.prediction.server.players)
		queue := p.driverOf(1).queue
		refused := p.receiveInputs(&peer{id: 1}, packet) != nil
		queue.Tick(func(input []byte, _ bool) {
			err := p.decodeInput(input)
			in, _ := p.prediction.rules.input.Interface().(fuzzedInput)
			if refused || err != nil || !(max(in.Move.X, -in.Move.X, in.Move.Y, -in.Move.Y) <= 1) {
				t.Fatalf("a step gets %+v: %v", in, err)
			}
		})
	})
}

func FuzzCorrections(f *testing.F) {
	p, e := socketlessEnd(f)
	head := inputs.Receipt{Received: 1, Applied: 1}.Append([]byte{1})
	report, err := p.appendStates(head, []steered{{id: 1, entity: e}})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(report)
	f.Add(head)
	f.Fuzz(func(t *testing.T, data []byte) {
		server := &peer{}
		p.state, p.peers, p.prediction.client = Connected, []*peer{server}, &predictionClient{pace: 1}
		for range 3 {
			p.prediction.client.log.Add(p.readInput())
		}
		for _, data := range [][]byte{report, data} {
			if p.prediction.client.reports = 0; p.receiveReport(server, data) != nil {
				break
			}
			p.predict(1.0 / 60)
		}
		if at := p.prediction.scene.Transforms.Read(e); !at.Position.IsFinite() || !at.Rotation.IsFinite() {
			t.Fatalf("the entity is at %+v", at)
		} else if pace := p.app.Systems.TimeScale(); pace < 0.9 || pace > 1.1 {
			t.Fatalf("the pace is %v", pace)
		}
		p.stopPredicting()
	})
}

// BenchmarkCorrection restores a walking character and repeats 200 ms of inputs.
func BenchmarkCorrection(b *testing.B) {
	p, e := socketlessEnd(b)
	report, err := p.appendStates(inputs.Receipt{}.Append([]byte{1}), []steered{{id: 1, entity: e}})
	if err != nil {
		b.Fatal(err)
	}
	c, server := &predictionClient{pace: 1}, &peer{}
	p.prediction.client = c
	for range 12 {
		c.log.Add(p.readInput())
	}
	b.ReportAllocs()
	for b.Loop() {
		c.reports, c.log.At(0).Result = 0, c.log.At(0).Result[:0]
		if err := p.receiveReport(server, report); err != nil {
			b.Fatal(err)
		}
		p.reconcile(1.0 / 60)
	}
	b.ReportMetric(float64(len(report)), "bytes/report")
}

// BenchmarkInputs is a server's work for one client's tick.
func BenchmarkInputs(b *testing.B) {
	p, e := socketlessEnd(b)
	client, log := &peer{id: 1}, new(inputs.Log)
	p.state, p.peers, p.hooks.ownerOf = Listening, []*peer{client}, func(ecs.Entity) PlayerID { return 1 }
	p.driverOf(1)
	var packet []byte
	b.ReportAllocs()
	for b.Loop() {
		log.Add(p.readInput())
		packet = log.AppendPacket(packet[:0], 20)
		if err := p.receiveInputs(client, packet); err != nil {
			b.Fatal(err)
		}
		p.prediction.scene.Transforms.Get(e).Position.X = 0
		p.applyInputs(1.0 / 60)
	}
}
