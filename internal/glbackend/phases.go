//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/renderpath"
)

// picked is the calls that a phase has gathered and not yet drawn.
type picked struct {
	calls  []drawlist.Call
	glass  bool // some need the scene behind them
	lists  int  // how many runs of a view's lists they came from
	sprays bool // the particles are to be sorted among them
	solid  bool // some are opaque, and so came unsorted
}

// scenePass is a pass of phases as it is drawn.
type scenePass struct {
	*Renderer
	list    *drawlist.List
	camera  *drawlist.View
	canvas  *canvas
	started bool
}

// runPhases draws a pass's share of the scene. A pass that finds nothing to draw leaves the depth alone.
func (r *Renderer) runPhases(l *drawlist.List, v *drawlist.View, pass *renderpath.Pass, c *canvas) error {
	r.paint(l, c)
	p := scenePass{Renderer: r, list: l, camera: v, canvas: c}
	defer func() { r.softens = false }()
	for _, phase := range pass.Phases {
		for _, s := range phase.Sequences {
			r.pick(v, s)
			sky, particles := s.Class == renderpath.Sky, s.Class == renderpath.Particles && len(l.Billboards) > 0
			if particles && phase.Sort == renderpath.BackToFront {
				r.post.picked.sprays, particles = true, false
			}
			if !sky && !particles {
				continue
			}
			if err := p.flush(phase.Sort, true); err != nil {
				return err
			}
			if r.setBlended(false); sky {
				r.check(r.drawSky(l, v))
			} else {
				r.check(p.soften())
				r.check(r.drawSprays(l.Sprays, l.Billboards))
			}
		}
		if err := p.flush(phase.Sort, false); err != nil {
			return err
		}
	}
	return nil
}

// pick gathers the calls of a sequence.
func (r *Renderer) pick(v *drawlist.View, s renderpath.Sequence) {
	p := &r.post.picked
	for list, calls := range v.Passes() {
		before := len(p.calls)
		for i := range calls {
			m, class := calls[i].Material, [...]renderpath.Class{renderpath.Opaque, renderpath.Glass, renderpath.Blended}[list]
			if class == renderpath.Opaque && m.Alpha == drawlist.Mask {
				class = renderpath.Masked
			}
			if m.Sequence == s.Name || class == s.Class && (m.Sequence == "" || !r.post.path.HasSequence(m.Sequence)) {
				p.calls = append(p.calls, calls[i])
			}
		}
		if len(p.calls) > before {
			p.lists, p.solid, p.glass = p.lists+1, p.solid || list == 0, p.glass || list == 1
		}
	}
}

// flush draws what has been picked. If more follows, the pass starts even when that is nothing.
func (p *scenePass) flush(sort renderpath.Sort, more bool) error {
	got := p.post.picked
	p.post.picked = picked{calls: got.calls[:0]}
	defer clear(got.calls)
	if len(got.calls) == 0 && !got.sprays && !more {
		return nil
	}
	if !p.started {
		if err := p.bringDepth(p.canvas, p.post.clearDepth); err != nil {
			return err
		}
		p.started, p.post.clearDepth = true, nil
		if p.enter(p.list, p.camera); p.canvas.encoded() {
			p.output.features = displayFeatures(p.list)
			p.viewFeatures |= p.output.features
		}
	}
	if sort == renderpath.BackToFront {
		if got.sprays {
			p.check(p.soften())
		}
		return p.drawSeeThrough(p.list, p.sorted(got, sort), got.sprays, p.copyScene)
	}
	if got.glass {
		if err := p.copyScene(); err != nil {
			return err
		}
	}
	p.drawRuns(p.list, p.sorted(got, sort))
	return nil
}

func (p *scenePass) copyScene() error {
	err := p.copyBehind(p.list, p.canvas)
	if err == nil {
		p.paint(p.list, p.canvas)
	}
	return err
}

// drawSeeThrough draws calls, of which each kind comes from far to near, and perhaps the particles among them.
func (r *Renderer) drawSeeThrough(l *drawlist.List, calls []drawlist.Call, sprays bool, copyScene func() error) error {
	if !drawlist.Mixed(calls, sprays) {
		if len(calls) > 0 && calls[0].Material.IsGlass() {
			if err := copyScene(); err != nil {
				return err
			}
		}
		if r.drawRuns(l, calls); sprays {
			r.check(r.drawSprays(l.Sprays, l.Billboards))
		}
		return nil
	}
	var clouds []drawlist.Spray
	if sprays {
		clouds = l.Clouds
	}
	for _, step := range r.post.layerer.Plan(r.view, calls, clouds, l.Billboards) {
		if step.Copy {
			if err := copyScene(); err != nil {
				return err
			}
		}
		if r.drawRuns(l, step.Calls); len(step.Billboards) > 0 {
			r.check(r.drawSprays([]drawlist.Spray{step.Spray}, step.Billboards))
		}
	}
	return nil
}

// sorted knows that a view's glass and its blended calls each come from far to near.
func (p *scenePass) sorted(got picked, sort renderpath.Sort) []drawlist.Call {
	switch {
	case sort == renderpath.FrontToBack:
		return p.post.sorter.Sort(got.calls, &p.camera.Camera, drawlist.NearToFar)
	case sort == renderpath.BackToFront && (got.solid || got.lists > 1):
		return p.post.sorter.Sort(got.calls, &p.camera.Camera, drawlist.FarToNear)
	}
	return got.calls
}

// drawRuns draws calls of any kind in the order given, each with the blending that its material needs.
func (r *Renderer) drawRuns(l *drawlist.List, calls []drawlist.Call) {
	for len(calls) > 0 {
		first := calls[0].Material
		blended, n := blends(first), 1
		for ; n < len(calls); n++ {
			if m := calls[n].Material; blends(m) != blended || blended && m.Unlit != first.Unlit {
				break
			}
		}
		r.setBlended(blended)
		r.blend(false, first.Unlit)
		r.check(r.drawCalls(l, calls[:n]))
		calls = calls[n:]
	}
}

// blends is false for glass, whose shader mixes in the scene by itself.
func blends(m *drawlist.Material) bool { return m.Alpha == drawlist.Blend && !m.IsGlass() }

// behind returns the targets for sceneColor and sceneDepth.
func (r *Renderer) behind(width, height int32) (color, depth *target, err error) {
	color, err = r.borrow(targetSpec{name: "sceneColor", format: gl.RGBA16F, width: width, height: height, mipmaps: true})
	if err == nil {
		depth, err = r.borrow(targetSpec{name: "sceneDepth", format: depthFormat, width: width, height: height})
	}
	return color, depth, err
}

// copyBehind gives glass what a canvas holds so far.
func (r *Renderer) copyBehind(l *drawlist.List, c *canvas) error {
	color, depth, err := r.behind(c.width, c.height)
	if err != nil {
		return err
	}
	c.copyTo(depth.fbo, 0, 0, gl.DEPTH_BUFFER_BIT)
	if c.format == gl.RGBA16F {
		c.copyTo(color.fbo, 0, 0, gl.COLOR_BUFFER_BIT)
	} else {
		image, err := r.readable(l, c, false)
		if err != nil {
			return err
		}
		var f feature
		if c.encoded() {
			f = postEncoded | toneFeatures(l)
		}
		if err := r.filter(l, "post+post_behind", f, image, color, 0); err != nil {
			return err
		}
	}
	bindBehind(color, depth)
	return nil
}

// copyBound is copyBehind for a framebuffer that is not the path's.
func (r *Renderer) copyBound(v *drawlist.View) error {
	gl.GetIntegerv(gl.DRAW_FRAMEBUFFER_BINDING, &r.post.bound)
	width, height := int32(v.Viewport.Dx()), int32(v.Viewport.Dy())
	color, depth, err := r.behind(width, height)
	gl.BindFramebuffer(gl.FRAMEBUFFER, uint32(r.post.bound))
	if err != nil {
		return err
	}
	for _, t := range [...]*target{color, depth} {
		bindUnit(sceneColorUnit, gl.TEXTURE_2D, t.texture)
		gl.CopyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height)
	}
	bindBehind(color, depth)
	return nil
}

func bindBehind(color, depth *target) {
	bindUnit(sceneDepthUnit, gl.TEXTURE_2D, depth.texture)
	bindUnit(sceneColorUnit, gl.TEXTURE_2D, color.texture)
	gl.GenerateMipmap(gl.TEXTURE_2D)
}
