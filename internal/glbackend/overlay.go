//go:build cgo

package glbackend

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

// flatUnit holds glyphs or cells, beside the image on colorUnit.
const flatUnit = colorUnit + 1

// drawOverlay draws all that is 2D into the bound framebuffer, whose bytes it blends as they stand.
func (r *Renderer) drawOverlay(l *drawlist.List) error {
	if !l.Alone && len(l.Strokes)+len(l.Flat.Layers) == 0 && l.Panels == nil {
		return nil
	}
	gl.Viewport(0, 0, int32(l.Surface.Width), int32(l.Surface.Height))
	gl.Disable(gl.DEPTH_TEST)
	gl.Disable(gl.CULL_FACE)
	gl.Disable(gl.FRAMEBUFFER_SRGB)
	gl.Disable(gl.SCISSOR_TEST)
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	r.view = nil // no camera's picture is being drawn on
	if err := r.drawLayers(l); err != nil {
		return err
	}
	if err := r.drawStrokes(l); err != nil {
		return err
	}
	return r.drawPanels(l)
}

// useFlat makes a 2D program current, with an image unless that is nil.
func (r *Renderer) useFlat(v variant, s drawlist.Surface, image *drawlist.Texture) (*program, error) {
	p, err := r.use(v)
	if err != nil {
		return nil, err
	}
	gl.Uniform4f(p.at("toClip"), 2/float32(s.Width), -2/float32(s.Height), -1, 1)
	if image == nil {
		return p, nil
	}
	if err := r.bind(colorUnit, image); err != nil {
		return nil, err
	}
	if r.texturing.anisotropy > 1 && image.Format == drawlist.Data {
		gl.TexParameterf(gl.TEXTURE_2D, textureMaxAnisotropy, 1) // it would reach beyond a region
	}
	gl.Uniform2f(p.at("sheetSize"), float32(image.Width), float32(image.Height))
	return p, nil
}

func (r *Renderer) drawStrokes(l *drawlist.List) error {
	if len(l.Overlay) == 0 {
		return nil
	}
	var v drawlist.Vertex2D
	const stride = unsafe.Sizeof(v)
	gl.BindVertexArray(r.names.overlayVAO)
	send(&r.flat, l.Overlay)
	attribute(0, 4, gl.FLOAT, stride, unsafe.Offsetof(v.X))
	attribute(1, 4, gl.FLOAT, stride, unsafe.Offsetof(v.Shape))
	attribute(2, 4, gl.UNSIGNED_BYTE, stride, unsafe.Offsetof(v.Color))
	gl.EnableVertexAttribArray(3)
	gl.VertexAttribIPointerWithOffset(3, 4, gl.UNSIGNED_SHORT, int32(stride), unsafe.Offsetof(v.Clip))
	gl.EnableVertexAttribArray(4)
	gl.VertexAttribIPointerWithOffset(4, 1, gl.UNSIGNED_INT, int32(stride), unsafe.Offsetof(v.Ink))
	for i, s := range l.Strokes {
		if err := r.prepareStroke(l.Surface, s); err != nil {
			return err
		}
		end := len(l.Overlay)
		if i+1 < len(l.Strokes) {
			end = l.Strokes[i+1].First
		}
		gl.DrawArrays(gl.TRIANGLES, int32(s.First), int32(end-s.First))
		r.calls++
	}
	return nil
}

func (r *Renderer) prepareStroke(surface drawlist.Surface, s drawlist.Stroke) error {
	v, rendered := variant{name: "overlay"}, int32(0)
	if s.Image != nil {
		if v.features |= colorMap; s.Image.Format == drawlist.Rendered {
			rendered = 1
		}
	}
	if s.Glyphs != nil {
		v.features |= mask
		if err := r.bind(flatUnit, s.Glyphs); err != nil {
			return err
		}
	}
	p, err := r.useFlat(v, surface, s.Image)
	if err == nil {
		gl.Uniform1i(p.at("glyphs"), flatUnit)
		gl.Uniform1i(p.at("rendered"), rendered)
	}
	return err
}
