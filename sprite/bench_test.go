package sprite_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/sprite"
	"github.com/carina-engine/carina/systems"
)

const crowd = 100_000

type velocity struct{ geom.Vec2 }

func bounce(at *float32, speed *float32, limit float32) {
	if *at += *speed; *at < 0 || *at > limit {
		*speed = -*speed
	}
}

// fastest reports the quickest pass, which a busy machine disturbs least.
func fastest(b *testing.B, pass func()) {
	best := time.Hour
	for b.Loop() {
		start := time.Now()
		pass()
		best = min(best, time.Since(start))
	}
	b.ReportMetric(float64(best)/crowd, "ns/sprite")
}

// BenchmarkMoving times, on one worker, a tick that moves every sprite and a frame up to the device: as a
// whole, and the sprite.draw system alone.
func BenchmarkMoving(b *testing.B) {
	for _, c := range []struct {
		name  string
		files []asset.ID
		ySort bool
	}{
		{"one-texture", []asset.ID{"art:four.png"}, false},
		{"two-textures", []asset.ID{"art:four.png", "art:other.png"}, false},
		{"y-sorted", []asset.ID{"art:four.png"}, true},
	} {
		b.Run(c.name, func(b *testing.B) {
			g, random := newGame(b, 1280, 720), rand.New(rand.NewPCG(1, 2))
			g.Systems.SetWorkers(1)
			g.discard = true
			g.World.Spawn(scene.At(640, 360, 0), sprite.Camera2D{})
			for i := range crowd {
				g.World.Spawn(scene.At(1280*random.Float32(), 720*random.Float32(), 0), velocity{geom.V2(random.Float32(), random.Float32())},
					sprite.Sprite{Texture: c.files[i%len(c.files)], YSort: c.ySort})
			}
			moving := ecs.NewQuery2[scene.Transform, velocity](g.World)
			g.OnTick("move", func(systems.Tick) {
				for t, v := range moving.Each() {
					bounce(&t.Position.X, &v.X, 1280)
					bounce(&t.Position.Y, &v.Y, 720)
				}
			})
			drawing := time.Hour
			g.Systems.Observe(func(s systems.Sample) {
				if s.System == "sprite.draw" {
					drawing = min(drawing, s.Duration)
				}
			}, false)
			must(b, g.RunFrames(2))
			fastest(b, func() { must(b, g.Step(time.Second/60+1)) })
			b.ReportMetric(float64(drawing)/crowd, "draw-ns/sprite")
		})
	}
}

// BenchmarkMovingFloor does the job of one-texture in one plain loop, for sprites that neither turn nor have parents.
func BenchmarkMovingFloor(b *testing.B) {
	type bunny struct {
		at, speed, size geom.Vec2
		color           [4]uint8
		region          [4]float32
	}
	bunnies, quads, random := make([]bunny, crowd), make([]drawlist.Quad, crowd), rand.New(rand.NewPCG(1, 2))
	for i := range bunnies {
		bunnies[i] = bunny{at: geom.V2(1280*random.Float32(), 720*random.Float32()), speed: geom.V2(random.Float32(), random.Float32()), size: geom.V2(16, 16)}
	}
	alpha := random.Float32()
	fastest(b, func() {
		n := 0
		for i := range bunnies {
			s := &bunnies[i]
			was := s.at
			bounce(&s.at.X, &s.speed.X, 1280)
			bounce(&s.at.Y, &s.speed.Y, 720)
			if at := was.Lerp(s.at, alpha).Sub(s.size.Mul(0.5)); at.X < 1280 && at.Y < 720 && at.X > -s.size.X && at.Y > -s.size.Y {
				q := &quads[n]
				q.Origin, q.Across, q.Down, q.Color, q.Region = at, geom.V2(s.size.X, 0), geom.V2(0, s.size.Y), s.color, s.region
				n++
			}
		}
	})
}
