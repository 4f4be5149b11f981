// Package textures loads image files for every feature that draws them, so that
// a file is decoded, preloaded and released once.
package textures

import (
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/picture"
)

const cameraAssign = "camera"

// Image is an image file as the asset server keeps it. Its textures share their
// pixels, and only one that is drawn reaches the GPU.
type Image struct {
	Repeat, Clamp drawlist.Texture
	Holes         bool // some texel is not opaque

	others [8]drawlist.Texture // by Sampling.index
}

// Sampling is a way to read an image. The zero value is smooth, repeating colour.
type Sampling struct {
	Data    bool // its numbers are no colours, as in a normal map
	Clamp   bool
	Nearest bool
}

// As returns the image's texture that is read in some way, or nil for a nil image.
func (img *Image) As(s Sampling) *drawlist.Texture {
	switch {
	case img == nil:
		return nil
	case s == Sampling{}:
		return &img.Repeat
	case s == Sampling{Clamp: true}:
		return &img.Clamp
	}
	i := 0
	for bit, on := range [...]bool{s.Data, s.Clamp, s.Nearest} {
		if on {
			i |= 1 << bit
		}
	}
	return &img.others[i]
}

func (img *Image) each(visit func(Sampling, *drawlist.Texture)) {
	for i := range img.others {
		s := Sampling{Data: i&1 != 0, Clamp: i&2 != 0, Nearest: i&4 != 0}
		visit(s, img.As(s))
	}
}

func newImage(base drawlist.Texture) *Image {
	img := new(Image)
	img.each(func(s Sampling, t *drawlist.Texture) {
		*t = base
		if t.Nearest = s.Nearest; s.Clamp {
			t.WrapU, t.WrapV = drawlist.Clamp, drawlist.Clamp
		}
		if base.Format == drawlist.Rendered {
			t.Shows = &img.Repeat
		} else if s.Data {
			t.Format = drawlist.Data
		}
	})
	return img
}

// Register lets images be preloaded, and has a builder free the GPU's copies of
// those that are reloaded or unloaded. Calling it again changes nothing.
func Register(assets *asset.Server, builder *drawlist.Builder) {
	assets.AddKind(func(id asset.ID) error {
		_, err := Load(assets, id)
		return err
	}, ".png", ".jpg", ".jpeg", ".dds", ".tga", ".bmp")
	asset.OnRelease(assets, func(img *Image) {
		img.each(func(_ Sampling, t *drawlist.Texture) { builder.ReleaseTexture(t) })
	})
	if _, ok := assets.Assigns()[cameraAssign]; !ok {
		_ = assets.AssignFS(cameraAssign, cameras{}) // it fails only for a bad name
	}
}

// Load returns nil for the empty id. "camera:NAME" is what the camera with that
// target sees and "video:NAME" what such a Video shows; both are black while there is none.
func Load(assets *asset.Server, id asset.ID) (*Image, error) {
	if id == "" {
		return nil, nil
	}
	if isFilm(id) {
		return loadFilm(assets, id)
	}
	if strings.HasPrefix(string(id), cameraAssign+":") {
		return asset.LoadFile(assets, id, func(f *asset.File) (*Image, error) {
			return newImage(drawlist.Texture{Name: string(f.ID), Width: 1, Height: 1, Format: drawlist.Rendered}), nil
		})
	}
	return asset.Load(assets, id, func(data []byte) (*Image, error) {
		p, err := picture.Decode(data)
		if err != nil {
			return nil, err
		}
		img := newImage(drawlist.Texture{Name: assets.Describe(id), Width: p.Rect.Dx(), Height: p.Rect.Dy(), Pixels: p.Pix})
		img.Holes = !p.Opaque()
		return img, nil
	})
}

// Target returns the texture that "camera:NAME" shows, at a size, for a view to
// draw on. The id is the whole name. Ask again whenever assets may have been unloaded.
func Target(assets *asset.Server, id asset.ID, width, height int) (*drawlist.Texture, error) {
	img, err := Load(assets, id)
	if err != nil {
		return nil, err
	}
	if img.Repeat.Width != width || img.Repeat.Height != height {
		img.each(func(_ Sampling, t *drawlist.Texture) { t.Width, t.Height, t.Version = width, height, t.Version+1 })
	}
	return &img.Repeat, nil
}
