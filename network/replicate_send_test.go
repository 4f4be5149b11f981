package network

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// The benchmarks' crowd is 1,000 entities, of which about 150 are in each player's interest.
const (
	CrowdPlayers = 64
	CrowdRadius  = 42.5
)

// StartCrowd fills a field of 200 by 200 m with entities that each run at 3 to 6 m/s
// round a circle of their own, turning, and rising and falling with the ground.
// The first are the players, far enough from the edge to have a full circle of others.
func StartCrowd(a *app.App, rng *rand.Rand) (crowd []ecs.Entity) {
	type runner struct{ Speed, Turn, Heading float32 }
	for len(crowd) < 1000 {
		at := scene.At(200*rng.Float32()-100, 0, 200*rng.Float32()-100)
		crowd = append(crowd, a.World.Spawn(Replicated{}, at, runner{3 + 3*rng.Float32(), 0.5 + rng.Float32(), 7 * rng.Float32()}))
	}
	transforms := ecs.NewMap[scene.Transform](a.World)
	atEdge := func(e ecs.Entity) float32 {
		at := transforms.Read(e).Position.Abs()
		return max(at.X, at.Z, 100-CrowdRadius-5)
	}
	slices.SortStableFunc(crowd, func(a, b ecs.Entity) int { return cmp.Compare(atEdge(a), atEdge(b)) })
	runners := ecs.NewQuery2[scene.Transform, runner](a.World)
	a.OnTick("run", func(t systems.Tick) {
		for at, r := range runners.Each() {
			r.Heading += r.Turn * t.Dt
			at.Rotation = geom.AxisAngle(geom.V3(0, 1, 0), r.Heading)
			at.Position = at.Position.Add(at.Rotation.Rotate(geom.V3(0, 2*at.Rotation.Y*at.Rotation.W, r.Speed)).Mul(t.Dt))
		}
	})
	return crowd
}

// crowdServer is a server without sockets, whose players acknowledge everything at once.
type crowdServer struct {
	*app.App
	p     *Plugin
	crowd []ecs.Entity
	ack   []byte
}

func newCrowdServer(t testing.TB, workers int) *crowdServer {
	s := &crowdServer{App: app.New(), p: &Plugin{}}
	if err := s.Use(&scene.Plugin{}, s.p); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	s.Systems.SetWorkers(workers)
	s.crowd, s.p.state = StartCrowd(s.App, rand.New(rand.NewPCG(1, 1))), Listening
	for i := range CrowdPlayers {
		q := &peer{id: PlayerID(i + 1), away: true}
		s.p.peers = append(s.p.peers, q)
		s.p.startReplicating(q)
		s.p.SetInterest(q.id, Interest{Around: s.crowd[i], Radius: CrowdRadius})
	}
	for range 400 { // buffers grow until each player has seen its most
		s.frame(t)
	}
	return s
}

// frame runs the three ticks of one send.
func (s *crowdServer) frame(t testing.TB) {
	if err := s.RunFrames(3); err != nil {
		t.Fatal(err)
	}
	for _, v := range s.p.replication.sender.viewers {
		last := v.Datagrams[len(v.Datagrams)-1]
		_, n := binary.Uvarint(last)
		sequence, _ := binary.Uvarint(last[n:])
		s.ack = append(binary.AppendUvarint(append(s.ack[:0], 0), sequence), 0)
		if err := s.p.receiveStatesAck(v.peer, s.ack); err != nil || v.Deferred > 0 && s.Systems.Clock().Tick > 60 {
			t.Fatal(err, v.Deferred)
		}
	}
}

func TestASteadySendAllocatesNothing(t *testing.T) {
	s := newCrowdServer(t, 1)
	if n := testing.AllocsPerRun(50, func() { s.frame(t) }); n != 0 {
		t.Errorf("%v allocations a send", n)
	}
}

// BenchmarkReplicationEncoding times one send for 64 players, without sockets: reading
// the world, interest, deltas and packets. Its floor copies the Transforms that each
// player sees, from a list made beforehand.
func BenchmarkReplicationEncoding(b *testing.B) {
	for workers, name := range []string{"workers", "serial"} {
		b.Run(name, func(b *testing.B) {
			s := newCrowdServer(b, workers)
			var spent float64
			s.Systems.Observe(func(run systems.Sample) {
				if run.System == ReplicateSystem {
					spent += float64(run.Duration.Microseconds())
				}
			}, false)
			b.ReportAllocs()
			for b.Loop() {
				s.frame(b)
			}
			b.ReportMetric(spent/float64(b.N), "µs/send")
		})
	}
	b.Run("floor", func(b *testing.B) {
		s := newCrowdServer(b, 1)
		var seen [CrowdPlayers][]ecs.Entity
		var copies [CrowdPlayers][]scene.Transform
		for i := range seen {
			for _, e := range s.crowd {
				if s.p.Sees(PlayerID(i+1), e) {
					seen[i] = append(seen[i], e)
				}
			}
			copies[i] = make([]scene.Transform, len(seen[i]))
		}
		transforms := s.p.replication.scene.Transforms
		for b.Loop() {
			for i, list := range seen {
				for j, e := range list {
					copies[i][j] = *transforms.Read(e)
				}
			}
		}
	})
}
