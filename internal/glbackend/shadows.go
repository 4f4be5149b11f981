//go:build cgo

package glbackend

import (
	"cmp"
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shadow"
)

// idleFrames is how long an atlas outlives its last use.
const idleFrames = 600

// shadowsBlock is the end of the Lights uniform block. A vec4 named cascade holds one number for each.
type shadowsBlock struct {
	shadowFilter, atlasTexel                       vec4
	keyRight, keyUp                                vec4
	cascadeX, cascadeY, cascadeZ                   vec4
	cascadeWhole, cascadeFade, cascadeScale        vec4
	cascadeTileX, cascadeTileY, cascadeDepthFactor vec4
	faces                                          [drawlist.MaxFaces]faceBlock
}

// faceBlock is the Face struct of lights.glsl.
type faceBlock struct{ right, up, forward, tile vec4 }

// atlas is a depth texture that holds shadow maps side by side.
type atlas struct {
	names []uint32 // the texture and its framebuffer
	size  [2]int
	idle  int
}

// begin makes the atlas the cleared target, with at least a size.
func (a *atlas) begin(unit uint32, format int32, size [2]int) error {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	// It only grows while lamps come and go, and shrinks once it has long been too large.
	if 2*size[0]*size[1] < a.size[0]*a.size[1] {
		a.rest()
	} else {
		a.idle = 0
	}
	if size[0] > a.size[0] || size[1] > a.size[1] {
		size = [2]int{max(size[0], a.size[0]), max(size[1], a.size[1])}
		if err := a.allocate(format, size); err != nil {
			a.free()
			return fmt.Errorf("%dx%d texels of shadow maps: %w; lower the resolution of /sys/servers/shadow", size[0], size[1], err)
		}
	}
	gl.BindTexture(gl.TEXTURE_2D, 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, a.names[1])
	gl.Disable(gl.SCISSOR_TEST)
	gl.DepthMask(true)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	return nil
}

func (a *atlas) allocate(format int32, size [2]int) error {
	a.free()
	a.names, a.size = make([]uint32, 2), size
	gl.GenTextures(1, &a.names[0])
	gl.GenFramebuffers(1, &a.names[1])
	gl.BindTexture(gl.TEXTURE_2D, a.names[0])
	gl.TexImage2D(gl.TEXTURE_2D, 0, format, int32(size[0]), int32(size[1]), 0, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT, nil)
	for _, p := range [...][2]int32{
		{gl.TEXTURE_MIN_FILTER, gl.LINEAR}, {gl.TEXTURE_MAG_FILTER, gl.LINEAR},
		{gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE}, {gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE},
		{gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE}, {gl.TEXTURE_COMPARE_FUNC, gl.LEQUAL},
	} {
		gl.TexParameteri(gl.TEXTURE_2D, uint32(p[0]), p[1])
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, a.names[1])
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, a.names[0], 0)
	gl.DrawBuffer(gl.NONE)
	gl.ReadBuffer(gl.NONE)
	if err := lastError(); err != nil {
		return err
	}
	if status := gl.CheckFramebufferStatus(gl.FRAMEBUFFER); status != gl.FRAMEBUFFER_COMPLETE {
		return fmt.Errorf("the OpenGL driver refused the framebuffer (status %#x)", status)
	}
	return nil
}

func (a *atlas) free() {
	if a.names != nil {
		gl.DeleteFramebuffers(1, &a.names[1])
		gl.DeleteTextures(1, &a.names[0])
	}
	*a = atlas{}
}

// rest counts a frame that has little or no use for the atlas.
func (a *atlas) rest() {
	if a.idle++; a.idle > idleFrames {
		a.free()
	}
}

// show binds the atlas for shaders to read, and returns the size of a texel.
func (a *atlas) show(unit uint32) (x, y float32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(gl.TEXTURE_2D, a.names[0])
	return 1 / float32(a.size[0]), 1 / float32(a.size[1])
}

// drawShadows draws the maps. After an error the frame can still be drawn, without those that failed.
func (r *Renderer) drawShadows(l *drawlist.List) error {
	r.lighting.block.edit().shadowFilter = vec4{l.ShadowRadius, l.ShadowBias}
	return cmp.Or(r.drawCascades(l), r.drawFaces(l))
}

func (r *Renderer) drawCascades(l *drawlist.List) error {
	a, b := &r.lighting.cascades, r.lighting.block.edit()
	if len(l.Cascades) == 0 {
		a.rest()
		return nil
	}
	if err := a.begin(cascadeUnit, gl.DEPTH_COMPONENT16, l.CascadeAtlas); err != nil {
		return err
	}
	gl.Enable(gl.DEPTH_CLAMP)
	defer gl.Disable(gl.DEPTH_CLAMP)
	var err error
	for _, c := range l.Cascades {
		err = cmp.Or(err, r.drawDepth(l, c.View))
	}
	b.atlasTexel[0], b.atlasTexel[1] = a.show(cascadeUnit)
	return err
}

func (r *Renderer) drawFaces(l *drawlist.List) error {
	a, b := &r.lighting.faces, r.lighting.block.edit()
	if len(l.Faces) == 0 {
		a.rest()
		return nil
	}
	if err := a.begin(shadowUnit, gl.DEPTH_COMPONENT24, l.FaceAtlas); err != nil {
		return err
	}
	var err error
	for i := range l.Faces {
		f := &l.Faces[i]
		half, depthAtInfinity := float32(f.Side)/2, f.Far/(f.Far-f.Near)
		b.faces[i] = faceBlock{
			withW(f.Right, depthAtInfinity), withW(f.Up, -depthAtInfinity*f.Near), withW(f.Forward, f.ShadowStrength),
			vec4{float32(f.X) + half, float32(f.Y) + half, half / f.Tangent, half - l.ShadowRadius - 1},
		}
		err = cmp.Or(err, r.drawDepth(l, f.View))
	}
	b.atlasTexel[2], b.atlasTexel[3] = a.show(shadowUnit)
	return err
}

func (r *Renderer) drawDepth(l *drawlist.List, v *drawlist.View) error {
	if v == nil || len(v.Opaque) == 0 {
		return nil
	}
	tile := v.Viewport
	gl.Viewport(int32(tile.Min.X), int32(tile.Min.Y), int32(tile.Dx()), int32(tile.Dy()))
	r.enter(l, v)
	return r.drawCalls(l, v.Opaque)
}

// bindShadows puts a view's cascades in the block, and returns the switches for its shadows.
func (r *Renderer) bindShadows(l *drawlist.List, v *drawlist.View) (f feature) {
	if len(l.Faces) > 0 && r.lighting.faces.names != nil {
		f |= lampShadows
	}
	if len(l.Cascades) == 0 || v.FirstCascade == v.EndCascade || r.lighting.cascades.names == nil {
		return f
	}
	b := r.lighting.block.edit()
	b.cascadeWhole, b.cascadeFade = vec4{}, vec4{}
	for i, c := range l.Cascades[v.FirstCascade:v.EndCascade] {
		right, up, _ := c.View.Camera.Axes()
		tile, side := c.View.Viewport.Min, float32(c.View.Viewport.Dx())
		b.keyRight, b.keyUp = withW(right, 0), withW(up, 0)
		b.cascadeX[i], b.cascadeY[i], b.cascadeZ[i] = c.Center.X, c.Center.Y, c.Center.Z
		b.cascadeWhole[i] = 1 / (1 - shadow.Whole*shadow.Whole)
		b.cascadeFade[i] = b.cascadeWhole[i] / (c.Radius * c.Radius)
		b.cascadeScale[i], b.cascadeDepthFactor[i] = side/c.View.Far, 1/side
		b.cascadeTileX[i], b.cascadeTileY[i] = float32(tile.X)+side/2, float32(tile.Y)+side/2
	}
	if l.Debug == drawlist.ShowCascades {
		f |= showCascades
	}
	return f | sunShadow
}
