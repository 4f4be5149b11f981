//go:build cgo

package glbackend

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

// texture is the device's copy of a drawlist.Texture.
type texture struct {
	id      uint32
	version uint32
}

// bind puts a texture on a unit, uploading it if it is new or has changed.
func (r *Renderer) bind(unit uint32, src *drawlist.Texture) error {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	t := r.textures[src]
	if t != nil && t.version == src.Version {
		gl.BindTexture(gl.TEXTURE_2D, t.id)
		return nil
	}
	if err := src.Validate(); err != nil {
		return err
	}
	if max(src.Width, src.Height) > r.maxSide {
		return fmt.Errorf("texture %s: %dx%d, but this GPU takes at most %d a side", src.Name, src.Width, src.Height, r.maxSide)
	}
	if t == nil {
		t = new(texture)
		gl.GenTextures(1, &t.id)
		r.textures[src] = t
	}
	t.upload(src)
	if err := lastError(); err != nil {
		r.freeTexture(src)
		return fmt.Errorf("texture %s: %w", src.Name, err)
	}
	return nil
}

func (t *texture) upload(src *drawlist.Texture) {
	t.version = src.Version
	gl.BindTexture(gl.TEXTURE_2D, t.id)
	w, h := int32(src.Width), int32(src.Height)
	var minify, magnify int32 = gl.LINEAR, gl.LINEAR
	if src.Format == drawlist.Coverage {
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8, w, h, 0, gl.RED, gl.UNSIGNED_BYTE, address(src.Pixels))
	} else {
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, w, h, 0, gl.RGBA, gl.UNSIGNED_BYTE, address(src.Pixels))
		gl.GenerateMipmap(gl.TEXTURE_2D)
		minify = gl.LINEAR_MIPMAP_LINEAR
	}
	if src.Nearest {
		magnify = gl.NEAREST
	}
	wraps := [...]int32{drawlist.Repeat: gl.REPEAT, drawlist.Clamp: gl.CLAMP_TO_EDGE, drawlist.Mirror: gl.MIRRORED_REPEAT}
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minify)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magnify)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wraps[src.WrapU])
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wraps[src.WrapV])
}

func (r *Renderer) freeTexture(src *drawlist.Texture) {
	if t := r.textures[src]; t != nil {
		gl.DeleteTextures(1, &t.id)
		delete(r.textures, src)
	}
}
