//go:build cgo

package glbackend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

// Anisotropic filtering is an extension before OpenGL 4.6, though one that every driver has.
const (
	textureMaxAnisotropy    = 0x84FE
	maxTextureMaxAnisotropy = 0x84FF
	mostAnisotropy          = 8
)

// texture is the device's copy of a drawlist.Texture.
type texture struct {
	id      uint32 // 0 if it could not be made
	version uint32
	size    [2]int // of a streamed one
	stale   bool   // it was drawn on since its mipmaps were made
}

// texturing is what all of a renderer's textures share.
type texturing struct {
	anisotropy           float32
	white, black, normal *drawlist.Texture
}

func newTexturing() (t texturing) {
	texel := func(r, g, b byte) *drawlist.Texture {
		return &drawlist.Texture{Name: "of one colour", Width: 1, Height: 1, Format: drawlist.Data, NoMipmaps: true, Pixels: []byte{r, g, b, 255}}
	}
	t.white, t.black, t.normal = texel(255, 255, 255), texel(0, 0, 0), texel(128, 128, 255)
	// A software rasteriser would take several times as long for each pixel.
	if t.anisotropy = 1; !strings.Contains(gl.GoStr(gl.GetString(gl.RENDERER)), "llvmpipe") {
		var most float32
		if gl.GetFloatv(maxTextureMaxAnisotropy, &most); gl.GetError() == gl.NO_ERROR {
			t.anisotropy = min(most, mostAnisotropy)
		}
	}
	return t
}

// bind puts a texture on a unit, uploading it if it is new or has changed. One that the GPU has no room for is
// reported once, and a plain one stands in.
func (r *Renderer) bind(unit uint32, src *drawlist.Texture) error {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	if src.Format == drawlist.Rendered {
		return r.bindRendered(unit, src)
	}
	t, err := r.texture(src)
	switch {
	case err != nil:
		return err
	case t.id != 0 || src == r.texturing.white || src == r.texturing.normal:
		gl.BindTexture(gl.TEXTURE_2D, t.id)
		return nil
	case unit == normalUnit:
		return r.bind(unit, r.texturing.normal)
	}
	return r.bind(unit, r.texturing.white)
}

// bindRendered binds a camera's picture. It is black before it was drawn, and to that camera itself.
func (r *Renderer) bindRendered(unit uint32, src *drawlist.Texture) error {
	shown := src
	if src.Shows != nil {
		shown = src.Shows
	}
	t := r.textures[shown]
	if t == nil && !slices.Contains(r.blank, shown) {
		r.blank = append(r.blank, shown)
	}
	if t == nil || t.id == 0 || r.view != nil && r.view.Target == shown {
		return r.bind(unit, r.texturing.black)
	}
	gl.BindTexture(gl.TEXTURE_2D, t.id)
	if t.stale {
		t.stale = false
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
	r.setSampling(src)
	return nil
}

// renderedTexture returns the sRGB texture that a view is to draw on, with the top row first, or 0 if the GPU
// has no room for it. Call it in each frame that draws there.
func (r *Renderer) renderedTexture(src *drawlist.Texture) (uint32, error) {
	if err := r.CheckSize(src.Width, src.Height); err != nil {
		return 0, fmt.Errorf("texture %s: %w", src.Name, err)
	}
	gl.ActiveTexture(gl.TEXTURE0 + colorUnit)
	t, err := r.texture(src)
	if err != nil {
		return 0, err
	}
	gl.BindTexture(gl.TEXTURE_2D, 0)
	t.stale = !src.NoMipmaps
	return t.id, nil
}

// texture returns the device's copy, and may bind it to the active unit.
func (r *Renderer) texture(src *drawlist.Texture) (*texture, error) {
	t := r.textures[src]
	if t != nil && t.version == src.Version {
		return t, nil
	}
	if err := src.Validate(); err != nil {
		return nil, err
	}
	if t == nil {
		t = new(texture)
		r.textures[src] = t
	}
	if t.version = src.Version; t.id == 0 {
		gl.GenTextures(1, &t.id)
	}
	gl.BindTexture(gl.TEXTURE_2D, t.id)
	fitted := src.Fitted(r.maxSide)
	size := [2]int{fitted.Width, fitted.Height}
	upload(fitted, src.Streamed && t.size == size)
	t.size = size
	r.setSampling(src)
	if err := r.uploadError(); err != nil {
		gl.DeleteTextures(1, &t.id)
		t.id, t.size = 0, [2]int{}
		r.report(fmt.Errorf("texture %s (%dx%d): %w", src.Name, src.Width, src.Height, err))
	}
	return t, nil
}

// upload fills the bound texture, in the storage that it has if that fits.
func upload(src *drawlist.Texture, fits bool) {
	var internal, layout, channel uint32 = gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE
	switch src.Format {
	case drawlist.Coverage:
		internal, layout = gl.R8, gl.RED
	case drawlist.Data:
		internal = gl.RGBA8
	case drawlist.Half:
		internal, channel = gl.RGBA16F, gl.HALF_FLOAT
	case drawlist.SRGBA, drawlist.Rendered:
	}
	pixels := address(src.Pixels)
	if len(src.Pixels) == 0 {
		pixels = nil
	}
	if fits {
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, int32(src.Width), int32(src.Height), layout, channel, pixels)
	} else {
		gl.TexImage2D(gl.TEXTURE_2D, 0, int32(internal), int32(src.Width), int32(src.Height), 0, layout, channel, pixels)
	}
	if src.Mipmapped() {
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
}

// setSampling says how the bound texture is read.
func (r *Renderer) setSampling(src *drawlist.Texture) {
	var magnify int32 = gl.LINEAR
	if src.Nearest {
		magnify = gl.NEAREST
	}
	minify, anisotropy := magnify, float32(1)
	if src.Mipmapped() {
		// With anisotropy some drivers smooth what is magnified too.
		if minify = gl.LINEAR_MIPMAP_LINEAR; !src.Nearest {
			anisotropy = r.texturing.anisotropy
		}
	}
	wraps := [...]int32{drawlist.Repeat: gl.REPEAT, drawlist.Clamp: gl.CLAMP_TO_EDGE, drawlist.Mirror: gl.MIRRORED_REPEAT}
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minify)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magnify)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wraps[src.WrapU])
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wraps[src.WrapV])
	if r.texturing.anisotropy > 1 {
		gl.TexParameterf(gl.TEXTURE_2D, textureMaxAnisotropy, anisotropy)
	}
}

// uploadError is lastError after data was given to the GPU. Tests make it fail.
func (r *Renderer) uploadError() error {
	if err := lastError(); err != nil || r.failUpload == nil {
		return err
	}
	return r.failUpload()
}

func (r *Renderer) freeTexture(src *drawlist.Texture) {
	if t := r.textures[src]; t != nil {
		gl.DeleteTextures(1, &t.id)
		delete(r.textures, src)
	}
}
