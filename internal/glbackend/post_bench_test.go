//go:build cgo && linux

package glbackend

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/renderpath"
	"github.com/carina-engine/carina/internal/shapes"
)

// BenchmarkPasses reports the least time of each pass at 1280x720, for a wall with 100 bright squares before it.
func BenchmarkPasses(b *testing.B) {
	for _, c := range []struct {
		name, path string
		post       drawlist.Post
	}{
		{"cheap", renderpath.Cheap, drawlist.Post{}},
		{"fxaa", renderpath.Default, drawlist.Post{Bloom: 0.15, FXAA: true}},
		{"msaa", renderpath.Default, drawlist.Post{Samples: 4}},
	} {
		b.Run(c.name, func(b *testing.B) {
			sink, err := NewOffscreen(1280, 720)
			if err != nil {
				b.Fatal(err)
			}
			defer sink.Close()
			timer := &passTimer{Offscreen: sink, least: map[string]time.Duration{}}
			s := &stage{sink: sink}
			s.Attach(timer)
			path, quad := renderpath.Shipped(c.path), shapes.Quad(false)
			wall, lamps := &drawlist.Batch{Mesh: quad, Material: glowing(0.2, 0.3, 0.4)}, &drawlist.Batch{Mesh: quad, Material: glowing(4, 2, 1)}
			c.post.ToneMap, c.post.BloomThreshold, c.post.Dither = drawlist.Neutral, 1, true
			for b.Loop() {
				if err := s.submit(func(l *drawlist.List) {
					l.Path, l.Post = path, c.post
					s.View().Draw(wall, &geom.Affine{{8, 0, 0, 0}, {0, 8, 0, 0}, {0, 0, 1, 0}}, drawlist.White(), 0)
					for i := range 100 {
						turned := &geom.Affine{{0.3, -0.1, 0, 0.7*float32(i%10) - 3}, {0.1, 0.3, 0, 0.7*float32(i/10) - 3}, {0, 0, 1, 1}}
						s.View().Draw(lamps, turned, drawlist.White(), 0)
					}
				}); err != nil {
					b.Fatal(err)
				}
			}
			for name, least := range timer.least {
				if ms := least.Seconds() * 1000; ms > 0.02 {
					b.ReportMetric(math.Round(100*ms)/100, name+"-ms")
				}
			}
		})
	}
}

// passTimer is a sink that waits for each pass of the main view.
type passTimer struct {
	*Offscreen
	least map[string]time.Duration
}

func (p *passTimer) Submit(l *drawlist.List) error {
	return p.Do(func(r *Renderer) error {
		if err := r.Draw(l); err != nil {
			return err
		}
		gl.Finish()
		_, err := r.startCanvases(l, l.View)
		for _, pass := range l.Path.Passes {
			start := time.Now()
			if err == nil {
				err = r.runPass(l, l.View, pass)
			}
			gl.Finish()
			if took := time.Since(start); p.least[pass.Name] == 0 || took < p.least[pass.Name] {
				p.least[pass.Name] = took
			}
		}
		return err
	})
}
