//go:build cgo && linux

package glbackend

import (
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/renderpath"
)

// Each cell of the picture holds one mixture. Water lies at z = 0 under the lower half.
func TestSeeThroughThingsShowEachOther(t *testing.T) {
	s := newLongPathStage(t)
	s.post = drawlist.Post{}
	white := &drawlist.Texture{Width: 1, Height: 1, Pixels: []byte{255, 255, 255, 255}}
	square := func(m drawlist.Material) *drawlist.Batch { return &drawlist.Batch{Mesh: s.quad, Material: m} }
	lake := &drawlist.Water{Matrix: geom.Affine{{8, 0, 0, 0}, {0, 4, 0, -2}, {0, 0, 1, 0}}, Absorption: geom.V3(0, 0, 1e3)}
	for i := range lake.Waves {
		lake.Waves[i][0] = 1
	}
	var (
		floor  = square(flat(0, 0, 1))
		veil   = square(drawlist.Material{Color: [4]float32{1, 0, 0, 0.5}, Alpha: drawlist.Blend, Unlit: true})
		pane   = square(drawlist.Material{Color: [4]float32{0.5, 0.5, 0.5, 1}, Gloss: 1, Transmission: 1})
		water  = square(drawlist.Material{Gloss: 1, Transmission: 1, DoubleSided: true, Planar: &drawlist.Planar{Water: lake}})
		ground = &geom.Affine{{8, 0, 0, 0}, {0, 8, 0, 0}, {0, 0, 1, -9}}
	)
	fill := s.through(func(l *drawlist.List) {
		put := func(b *drawlist.Batch, x, y, z float32) {
			l.Draw(b, &geom.Affine{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}, drawlist.White(), 0)
		}
		spray := func(radius float32, places ...geom.Vec3) {
			all := s.Spray(drawlist.Spray{Count: len(places), Texture: white, Bounds: geom.Sphere{Center: places[0], Radius: radius}})
			for i, p := range places {
				all[i] = drawlist.Billboard{Position: p, Size: 1, Color: [4]float32{0, 1, 0, 0.5}}
			}
		}
		l.Draw(floor, ground, drawlist.White(), 0)
		l.Draw(water, &lake.Matrix, drawlist.White(), 0)
		put(veil, -3, 3, 2)
		spray(1, geom.V3(-3, 3, 1))
		put(veil, -1, 3, 2)
		spray(1, geom.V3(-1, 3, 3))
		put(pane, 1, 3, 2)
		put(veil, 1, 3, 1)
		put(pane, 3, 3, 2)
		put(veil, 3, 3, 3)
		put(pane, -3, 1, 2)
		spray(1, geom.V3(-3, 1, 1))
		put(pane, 1, 1, 2)
		put(veil, 2, 1, 1.5)
		spray(0.71, geom.V3(2.6, 1, 0.5))
		put(veil, -3, -1, -1)
		spray(4, geom.V3(-1, -1, -1), geom.V3(1, -1, 1))
		put(pane, 3, -1, 2)
		put(pane, -3, -3, -2)
		put(veil, -3, -3, -3)
	})
	const g, w = 0.5 * 0.96, 0.98 // what the pane and the water let through; the water keeps all blue
	check := func(name string, p shot) {
		p.want(name+": a spray behind a veil", -3, 3, 0.5, 0.25, 0.25)
		p.want(name+": a spray before a veil", -1, 3, 0.25, 0.5, 0.25)
		p.want(name+": a veil behind glass", 1, 3, 0.5*g, 0, 0.5*g)
		p.want(name+": a veil before glass", 3, 3, 0.5, 0, 0.5*g)
		p.want(name+": a spray behind glass", -3, 1, 0, 0.5*g, 0.5*g)
		p.want(name+": a spray behind a veil that is beside glass", 2.3, 1, 0.5, 0.25, 0.25)
		p.want(name+": a veil under water", -3, -1, 0.5*w, 0, 0)
		p.want(name+": a spray's part under water", -1, -1, 0, 0.5*w, 0)
		p.want(name+": its part over water", 1, -1, 0, 0.5, 0)
		p.want(name+": water behind glass", 3, -1, 0, 0, 0)
		p.want(name+": a veil behind glass under water", -3, -3, 0.5*g*w, 0, 0)
	}
	for _, name := range []string{renderpath.Default, renderpath.Cheap} {
		s.path = renderpath.Shipped(name)
		check(name, s.frame(fill))
		if n := testing.AllocsPerRun(3, func() { _ = s.submit(fill) }); n != 0 {
			t.Errorf("%s: %v allocations in a steady frame", name, n)
		}
	}

	// Mirrors and probes draw without the path.
	s.Attach(reflecting{s.sink})
	check("reflection", s.frame(fill))
}

// reflecting draws the main view again, as a mirror's is drawn.
type reflecting struct{ *Offscreen }

func (o reflecting) Submit(l *drawlist.List) error {
	if err := o.Offscreen.Submit(l); err != nil {
		return err
	}
	return o.Do(func(r *Renderer) error {
		t, err := r.borrow(targetSpec{name: "mirror", format: gl.RGBA16F, width: side, height: side})
		if err != nil {
			return err
		}
		t.enter()
		t.addDepth()
		err = r.drawReflection(l, l.View)
		gl.Enable(gl.FRAMEBUFFER_SRGB)
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, r.target.fbo)
		gl.BlitFramebuffer(0, 0, side, side, 0, 0, side, side, gl.COLOR_BUFFER_BIT, gl.NEAREST)
		return err
	})
}
