package suite

import (
	"errors"
	"math"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/scene"
)

func particleWorkloads() []Workload {
	return []Workload{{Name: "particles/update", N: 100_000, Target: 0.5, Make: makeParticleUpdate}}
}

// Lives are spread evenly up to sparkLifetime, so about one particle in a
// hundred retires in each frame.
const (
	sparkLifetime = 3
	sparkGravity  = -9.8
	sparkDrag     = 0.5
	sparkFrame    = 1. / 60
)

// sparkler is an engine on one worker, with one emitter of bursts.
type sparkler struct {
	*app.App
	plugin  particles.Plugin
	emitter ecs.Entity
}

func newSparkler() (*sparkler, error) {
	s := &sparkler{App: app.New()}
	s.Systems.SetWorkers(1)
	if err := s.Use(&scene.Plugin{}, &s.plugin); err != nil {
		return nil, err
	}
	s.emitter = s.World.Spawn(particles.Emitter{
		Lifetime: sparkLifetime, LifetimeVariation: 1, SpeedVariation: 1, Velocity: geom.V3(0, 10, 0), Spread: 1, Gravity: geom.V3(0, sparkGravity, 0), Drag: sparkDrag,
	})
	return s, s.Open()
}

// add makes n particles in a frame that takes no time.
func (s *sparkler) add(n int) {
	if err := errors.Join(s.plugin.Burst(s.emitter, n), s.Step(0)); err != nil {
		panic(err)
	}
}

func (s *sparkler) frame() {
	if err := s.RunFrames(1); err != nil {
		panic(err)
	}
}

// makeParticleUpdate times a whole frame of the engine against the floor's one
// loop. Between passes, and untimed, both replace the particles that retired.
func makeParticleUpdate(n int) (Pair, error) {
	engine, err := newSparkler()
	if err != nil {
		return Pair{}, err
	}
	// A second engine gives the floor the same new particles as the first.
	nursery, err := newSparkler()
	if err != nil {
		return Pair{}, errors.Join(err, engine.Close())
	}
	floor := newSparks(n)
	keep, travel, fall := simd.Drift(sparkDrag, sparkFrame)
	return Pair{
		Engine: Side{
			Prepare: func() { engine.add(n - engine.plugin.Stats().Live) },
			Pass:    engine.frame,
			Sum: func() (sum uint64) {
				for p := range engine.plugin.Particles(engine.emitter) {
					sum += sparkSum(p.Position.X, p.Position.Y, p.Position.Z, p.Velocity.X, p.Velocity.Y, p.Velocity.Z, p.Age, p.Lifetime)
				}
				return sum
			},
		},
		Floor: Side{
			Prepare: func() {
				nursery.add(n - len(floor.age))
				for p := range nursery.plugin.Particles(nursery.emitter) {
					floor.add(p)
				}
				for nursery.plugin.Stats().Live > 0 {
					nursery.frame()
				}
			},
			Pass: func() { floor.update(keep, travel, fall) },
			Sum:  floor.sum,
		},
		Close: func() { _, _ = engine.Close(), nursery.Close() }, // no plugin of theirs has anything to close
	}, nil
}

// sparkSum digests one particle. Digests are added, since the sides keep their
// particles in different orders.
func sparkSum(values ...float32) (sum uint64) {
	for _, v := range values {
		sum = (sum ^ uint64(math.Float32bits(v))) * 0x9e3779b97f4a7c15
		sum ^= sum >> 32
	}
	return sum
}

// sparks is the floor: a struct of arrays that knows that gravity is along Y,
// and keeps no bounds.
type sparks struct{ x, y, z, vx, vy, vz, age, life []float32 }

// newSparks staggers the columns. Allocated apart, each would start on a page,
// and their fight for the same cache sets would make the floor three times slower.
func newSparks(n int) *sparks {
	const page, stagger = 1024, 9 * 16 // in floats
	stride := (n/page+1)*page + stagger
	all := make([]float32, 8*stride)
	column := func(i int) []float32 { return all[i*stride:][:0:n] }
	return &sparks{column(0), column(1), column(2), column(3), column(4), column(5), column(6), column(7)}
}

func (s *sparks) add(p particles.Particle) {
	s.x, s.y, s.z = append(s.x, p.Position.X), append(s.y, p.Position.Y), append(s.z, p.Position.Z)
	s.vx, s.vy, s.vz = append(s.vx, p.Velocity.X), append(s.vy, p.Velocity.Y), append(s.vz, p.Velocity.Z)
	s.age, s.life = append(s.age, p.Age), append(s.life, p.Lifetime)
}

func (s *sparks) update(keep, travel, fall float32) {
	n := len(s.age)
	x, y, z, vx, vy, vz, age, life := s.x[:n], s.y[:n], s.z[:n], s.vx[:n], s.vy[:n], s.vz[:n], s.age[:n], s.life[:n]
	boost, drop := float32(sparkGravity*travel), float32(sparkGravity*fall)
	// Going backwards, the particle that fills a gap has been updated already.
	for i := n - 1; i >= 0; i-- {
		a := age[i] + sparkFrame
		if a >= life[i] {
			n--
			s.move(i, n)
			continue
		}
		u, v, w := vx[i], vy[i], vz[i]
		x[i] += float32(u * travel)
		y[i] += float32(v*travel) + drop
		z[i] += float32(w * travel)
		vx[i], vy[i], vz[i], age[i] = u*keep, float32(v*keep)+boost, w*keep, a
	}
	*s = sparks{x[:n], y[:n], z[:n], vx[:n], vy[:n], vz[:n], age[:n], life[:n]}
}

func (s *sparks) move(to, from int) {
	s.x[to], s.y[to], s.z[to] = s.x[from], s.y[from], s.z[from]
	s.vx[to], s.vy[to], s.vz[to] = s.vx[from], s.vy[from], s.vz[from]
	s.age[to], s.life[to] = s.age[from], s.life[from]
}

func (s *sparks) sum() (sum uint64) {
	for i := range s.age {
		sum += sparkSum(s.x[i], s.y[i], s.z[i], s.vx[i], s.vy[i], s.vz[i], s.age[i], s.life[i])
	}
	return sum
}
