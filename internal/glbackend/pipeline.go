//go:build cgo

package glbackend

import (
	"cmp"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/renderpath"
)

// Draw draws a list into the renderer's own framebuffer. An empty surface leaves the last frame there.
func (r *Renderer) Draw(l *drawlist.List) (err error) {
	defer r.release(l, &err)
	r.liftsMatte = l.Post.ToneMap == drawlist.Neutral
	s := l.Surface
	if s.Empty() {
		return nil
	}
	if err := r.CheckSize(s.Width, s.Height); err != nil {
		return err
	}
	r.calls = 0
	r.post.pool.age()
	if err := r.target.bind(int32(s.Width), int32(s.Height)); err != nil {
		return err
	}
	r.choosePath(l)
	r.sendInstances(l)
	if !l.Alone || slices.ContainsFunc(l.Views, func(v *drawlist.View) bool { return v.Purpose == drawlist.Picture }) {
		r.check(r.prepareLights(l))
		r.check(r.prepareEnvironment(l))
		r.drawCameras(l)
	}
	r.target.enter()
	r.check(r.drawOverlay(l))
	if err := r.drawScreen(l); err != nil {
		r.post.giveUp()
		return err
	}
	return nil
}

// drawScreen runs the passes that follow the 2D.
func (r *Renderer) drawScreen(l *drawlist.List) error {
	v := &r.post.screen
	v.Lens, v.Purpose, v.Viewport = l.Lens, drawlist.Screen, l.Window()
	frame, err := r.startCanvases(l, v)
	if err != nil {
		return err
	}
	frame.drawn = true
	for _, pass := range r.post.path.Screen {
		if err := r.runPass(l, v, pass); err != nil {
			return err
		}
	}
	return nil
}

// check reports an error, if there is one. A frame that stopped at a bad mesh would never reach its tone mapping.
func (r *Renderer) check(err error) {
	if err != nil {
		r.report(err)
	}
}

// drawCameras draws the pictures first, so that the screen shows this frame's.
func (r *Renderer) drawCameras(l *drawlist.List) {
	cameras, covered := r.post.cameras[:0], false
	for _, v := range l.Views {
		if (v.Purpose == drawlist.Screen || v.Purpose == drawlist.Picture && v.Target != nil) && !v.Viewport.Empty() {
			cameras = append(cameras, v)
			covered = covered || v.Purpose == drawlist.Screen && v.Viewport == image.Rect(0, 0, l.Surface.Width, l.Surface.Height)
		}
	}
	r.post.cameras = cameras
	slices.SortStableFunc(cameras, func(a, b *drawlist.View) int {
		return cmp.Or(cmp.Compare(a.Purpose, b.Purpose), cmp.Compare(a.Order, b.Order))
	})
	if !covered {
		r.target.enter()
		gl.ClearColor(0, 0, 0, 1)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	}
	for _, v := range cameras {
		if err := r.drawCamera(l, v); err != nil {
			r.report(err)
			r.post.giveUp()
			r.check(r.drawCamera(l, v))
		}
	}
}

// drawCamera runs the path for one view.
func (r *Renderer) drawCamera(l *drawlist.List, v *drawlist.View) error {
	frame, err := r.startCanvases(l, v)
	if err != nil {
		return err
	}
	for _, pass := range r.post.path.Passes {
		if err := r.runPass(l, v, pass); err != nil {
			return err
		}
	}
	r.paint(l, frame)
	if v.Purpose == drawlist.Picture {
		return r.keepPicture(v, frame)
	}
	return nil
}

func (r *Renderer) runPass(l *drawlist.List, v *drawlist.View, pass *renderpath.Pass) error {
	if pass.When != "" && (r.value(l, pass.When)[0] == 0) != pass.Unless {
		return nil
	}
	r.post.clearDepth = cmp.Or(pass.ClearDepth, r.post.clearDepth)
	if pass.ClearColor == nil && pass.Shader == nil && len(pass.Phases) == 0 && !pass.GUI {
		return nil
	}
	c, err := r.canvasFor(v, pass.Target)
	if err != nil {
		return err
	}
	if pass.ClearColor != nil {
		c.clear(linear(*pass.ClearColor))
	}
	if pass.Shader != nil {
		err = r.runShader(l, v, pass, c)
	} else if len(pass.Phases) > 0 {
		err = r.runPhases(l, v, pass, c)
	}
	if pass.GUI && err == nil {
		err = r.drawGUI(l, v, c)
	}
	return err
}

// drawGUI draws what belongs to a camera's picture but is not tone mapped.
func (r *Renderer) drawGUI(l *drawlist.List, v *drawlist.View, c *canvas) error {
	if r.paint(l, c); len(l.Lines) == 0 {
		return nil
	}
	if err := r.bringDepth(c, nil); err != nil {
		return err
	}
	r.sendFrame(v)
	r.setBlended(true)
	r.blend(false, true)
	gl.DepthMask(true)
	r.check(r.drawLines(l))
	return nil
}

// keepPicture copies a finished picture into its texture, whose first row is the top one.
func (r *Renderer) keepPicture(v *drawlist.View, frame *canvas) error {
	id, err := r.renderedTexture(v.Target)
	if id == 0 {
		return err
	}
	gl.BindTexture(gl.TEXTURE_2D, id)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_SWIZZLE_A, gl.ONE)
	if r.post.pictureFBO == 0 {
		gl.GenFramebuffers(1, &r.post.pictureFBO)
	}
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, r.post.pictureFBO)
	gl.FramebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, id, 0)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, frame.fbo)
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	to := v.Viewport
	gl.BlitFramebuffer(0, 0, frame.width, frame.height, int32(to.Min.X), int32(to.Max.Y), int32(to.Max.X), int32(to.Min.Y), gl.COLOR_BUFFER_BIT, gl.NEAREST)
	gl.FramebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, 0, 0)
	return nil
}

// enter makes v the view that drawCalls draws for, with the state for opaque meshes in linear light. The caller
// binds the framebuffer and sets the viewport.
func (r *Renderer) enter(l *drawlist.List, v *drawlist.View) {
	r.output.features = 0
	r.setBlended(false)
	r.sendFrame(v)
	if r.view, r.viewFeatures = v, depthOnly; v.Purpose != drawlist.Shadow {
		r.sendOutput(l, v)
		r.viewFeatures = r.bindLights(l, v) | r.bindEnvironment(l, v)
	}
}

// drawScene draws all that a view shows into the bound framebuffer, in linear light and with no effects. Its
// viewport starts at the framebuffer's corner.
func (r *Renderer) drawScene(l *drawlist.List, v *drawlist.View) error {
	r.enter(l, v)
	r.drawRuns(l, v.Opaque)
	r.check(r.drawSky(l, v))
	calls := append(append(r.post.seeThrough[:0], v.Glass...), v.Blended...)
	r.post.seeThrough = calls
	defer clear(calls)
	return r.drawSeeThrough(l, calls, len(l.Billboards) > 0, func() error { return r.copyBound(v) })
}
