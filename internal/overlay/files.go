package overlay

import (
	"fmt"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/text"
	"github.com/carina-engine/carina/internal/textures"
)

// Files holds the images and fonts that 2D drawing uses, as a local resource. Looking one up again costs no
// allocation, even if it failed to load.
type Files struct {
	assets     *asset.Server
	builder    *drawlist.Builder
	generation uint64
	frame      uint64
	images     map[asset.ID]*loaded[*drawlist.Texture]
	fonts      map[asset.ID]*loaded[*text.Face]
	sheets     map[*textures.Image]*sheet
	blank      drawlist.Texture
}

type loaded[T any] struct {
	value T
	err   error
	used  uint64 // the last frame that asked for it
}

// sheet is an image with premultiplied alpha, which filters without dark fringes.
type sheet struct {
	drawlist.Texture
	generation uint64 // the last in which it was asked for
}

// Open says where files come from, and who frees their textures.
func (f *Files) Open(assets *asset.Server, builder *drawlist.Builder) {
	*f = Files{
		assets: assets, builder: builder, sheets: map[*textures.Image]*sheet{},
		images: map[asset.ID]*loaded[*drawlist.Texture]{}, fonts: map[asset.ID]*loaded[*text.Face]{},
		blank: drawlist.Texture{Name: "blank", Width: 1, Height: 1, Pixels: []byte{0xff, 0xff, 0xff, 0xff}, Format: drawlist.Data},
	}
	assets.AddKind(func(id asset.ID) error {
		_, err := asset.Load(assets, id, text.Parse)
		return err
	}, ".ttf", ".otf", ".ttc", ".woff")
	assets.AddHolder(func(keep func(asset.ID)) {
		hold(f.images, f.frame, keep)
		hold(f.fonts, f.frame, keep)
	})
}

// hold names the files that the last second or so has drawn.
func hold[T any](files map[asset.ID]*loaded[T], frame uint64, keep func(asset.ID)) {
	for id, file := range files {
		if frame-file.used < 64 {
			keep(id)
		}
	}
}

func (f *Files) follow() {
	if now := f.assets.Generation(); now != f.generation {
		f.generation = now
		clear(f.images)
		clear(f.fonts)
	}
}

// endFrame frees the sheets that nothing has asked for since the assets changed.
func (f *Files) endFrame() {
	f.follow()
	f.frame++
	for source, s := range f.sheets {
		if s.generation != f.generation {
			f.builder.ReleaseTexture(&s.Texture)
			delete(f.sheets, source)
		}
	}
}

// Image returns an image's texture, which is good until the assets' generation changes. For the empty id, and
// with an error, that is one white texel.
func (f *Files) Image(id asset.ID) (*drawlist.Texture, error) {
	if id == "" {
		return &f.blank, nil
	}
	f.follow()
	file := f.images[id]
	if file == nil {
		file = &loaded[*drawlist.Texture]{value: &f.blank}
		source, err := textures.Load(f.assets, id)
		if file.err = err; err == nil {
			file.value = f.sheet(source)
		}
		f.images[id] = file
	}
	file.used = f.frame
	return file.value, file.err
}

func (f *Files) sheet(source *textures.Image) *drawlist.Texture {
	if source.Clamp.Format == drawlist.Rendered {
		return &source.Clamp
	}
	if source.Clamp.Streamed {
		return source.As(textures.Sampling{Data: true, Clamp: true})
	}
	s := f.sheets[source]
	if s == nil {
		s = &sheet{Texture: source.Clamp}
		if s.Format = drawlist.Data; source.Holes {
			s.Pixels = premultiplied(s.Pixels)
		}
		f.sheets[source] = s
	}
	s.generation = f.generation
	return &s.Texture
}

func premultiplied(straight []byte) []byte {
	out := make([]byte, len(straight))
	for i := 0; i < len(out); i += 4 {
		from, to := straight[i:i+4], out[i:i+4]
		for c := range 3 {
			to[c] = uint8((uint(from[c])*uint(from[3]) + 0x7f) / 0xff)
		}
		to[3] = from[3]
	}
	return out
}

// Font returns a font file's face. For the empty id, and with an error, that is nil.
func (f *Files) Font(id asset.ID) (*text.Face, error) {
	if id == "" {
		return nil, nil
	}
	f.follow()
	file := f.fonts[id]
	if file == nil {
		file = new(loaded[*text.Face])
		file.value, file.err = asset.Load(f.assets, id, text.Parse)
		f.fonts[id] = file
	}
	file.used = f.frame
	return file.value, file.err
}

// Region checks a region of a texture: x, y, width and height. A zero width or height reaches to the edge.
func Region(t *drawlist.Texture, r [4]float32) ([4]float32, error) {
	given := r
	for axis, side := range [...]float32{float32(t.Width), float32(t.Height)} {
		if r[axis+2] == 0 {
			r[axis+2] = side - r[axis]
		}
		if !(r[axis] >= 0 && r[axis+2] > 0 && r[axis]+r[axis+2] <= side) {
			return r, fmt.Errorf("the region %v (x, y, width, height) is not within %s, which is %dx%d", given, t.Name, t.Width, t.Height)
		}
	}
	return r, nil
}
