package skin

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// bundle is all that one file brings, read in full before any of it is added.
type bundle struct {
	*Loader
	id, resolved asset.ID
	under        bool
	files        []asset.ID
	sources      []any // what the cache gave for each file, which differs after a reload
	scheme       *cegui.Scheme
	images       []*Image
	fonts        []*Font
	looks        []*cegui.LookFile
	warnings     []string
}

var errNoSkin = errors.New("a skin is loaded from a .scheme, .looknfeel, .imageset or .font file")

// IsFile reports whether a name has an extension that [Loader.Load] takes.
func IsFile(name string) bool { return readerFor(name) != nil }

func readerFor(name string) func(*bundle, asset.ID) error {
	switch strings.ToLower(path.Ext(name)) {
	case ".scheme":
		return (*bundle).readScheme
	case ".looknfeel":
		return (*bundle).readLooks
	case ".imageset":
		return (*bundle).readImageset
	case ".font":
		return (*bundle).readFonts
	}
	return nil
}

func (l *Loader) gather(id asset.ID) (*bundle, error) {
	read := readerFor(string(id))
	if read == nil {
		return nil, fmt.Errorf("%s: %w", l.assets.Describe(id), errNoSkin)
	}
	b := &bundle{Loader: l, id: id}
	if err := read(b, id); err != nil {
		return nil, err
	}
	return b, cegui.CheckInheritance(b.looks)
}

func (b *bundle) addTo(library *Library) {
	for _, img := range b.images {
		library.AddImage(img)
	}
	for _, f := range b.fonts {
		library.AddFont(f)
	}
	for _, file := range b.looks {
		library.AddLooks(file)
	}
	if b.scheme != nil {
		library.AddTypes(b.scheme)
	}
	for _, warning := range b.warnings {
		library.Warnf("%s", warning)
	}
}

func (b *bundle) uses(id asset.ID, source any, warnings ...string) {
	b.files, b.sources, b.warnings = append(b.files, id), append(b.sources, source), append(b.warnings, warnings...)
}

// named reads a file that another names at some place.
func (b *bundle) named(from asset.ID, at cegui.Pos, name, folder string, read func(asset.ID) error) error {
	id, err := b.find(from, name, folder)
	if err == nil {
		err = read(id)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", at.Where(), err)
	}
	return nil
}

func (b *bundle) readScheme(id asset.ID) (err error) {
	if b.scheme, err = parsed(b.assets, id, cegui.ParseScheme); err != nil {
		return err
	}
	b.uses(id, b.scheme, b.scheme.Warnings...)
	for _, kind := range []struct {
		listed []cegui.Resource
		folder string
		read   func(asset.ID) error
	}{
		{b.scheme.Imagesets, "imagesets", b.readImageset},
		{b.scheme.Fonts, "fonts", b.readFonts},
		{b.scheme.Looks, "looknfeel", b.readLooks},
	} {
		for _, r := range kind.listed {
			if err := b.named(id, r.Pos, r.Filename, kind.folder, kind.read); err != nil {
				return err
			}
		}
	}
	for _, r := range b.scheme.Pictures {
		texture, err := b.picture(id, r.Pos, r.Filename)
		if err != nil {
			return err
		}
		name := cmp.Or(r.Name, r.Filename)
		b.images = append(b.images, wholeImage(name, texture), wholeImage(name+"/full_image", texture)) // as 0.8 and 0.6 name it
	}
	return nil
}

func (b *bundle) readLooks(id asset.ID) error {
	file, err := parsed(b.assets, id, cegui.ParseLooks)
	if err == nil {
		b.uses(id, file, file.Warnings...)
		b.looks = append(b.looks, file)
	}
	return err
}

func (b *bundle) picture(from asset.ID, at cegui.Pos, name string) (texture *drawlist.Texture, err error) {
	err = b.named(from, at, name, "imagesets", func(id asset.ID) error {
		texture, err = b.pictures.Image(id)
		b.uses(id, texture)
		return err
	})
	return texture, err
}

func (b *bundle) readImageset(id asset.ID) error {
	set, err := parsed(b.assets, id, cegui.ParseImageset)
	if err != nil {
		return err
	}
	b.uses(id, set, set.Warnings...)
	texture, err := b.picture(id, set.Pos, set.Filename)
	if err != nil {
		return err
	}
	var nothing *drawlist.Texture
	for _, from := range set.Images {
		corner, size := geom.V2(from.X, from.Y), geom.V2(from.Width, from.Height)
		img := &Image{
			Name: set.Name + "/" + from.Name, Texture: texture, Source: Rect{corner, corner.Add(size)}, Scaling: from.Scaling,
			NativeSize: size.Mul(1 / set.Density), NativeOffset: geom.V2(from.OffsetX, from.OffsetY).Mul(1 / set.Density),
		}
		if from.Width == 0 || from.Height == 0 { // an empty Source would stand for the whole picture
			if nothing == nil {
				nothing = &drawlist.Texture{Name: "nothing", Width: 1, Height: 1, Pixels: make([]byte, 4), Format: drawlist.Data}
			}
			img.Texture, img.Source = nothing, Rect{}
		} else if img.Source.Max.X > float32(texture.Width) || img.Source.Max.Y > float32(texture.Height) {
			b.warnings = append(b.warnings, fmt.Sprintf("%s: the image %q reaches beyond its picture, which is %dx%d",
				from.Where(), from.Name, texture.Width, texture.Height))
		}
		b.images = append(b.images, img)
	}
	return nil
}

func wholeImage(name string, texture *drawlist.Texture) *Image {
	return &Image{Name: name, Texture: texture, NativeSize: geom.V2(float32(texture.Width), float32(texture.Height))}
}

// maxWhole is how many picture files may be named as images.
const maxWhole = 1 << 14

// findImage takes a name with an assign or an extension for a picture file.
func (l *Loader) findImage(name string) *Image {
	img, known := l.whole[name]
	if known || !strings.ContainsAny(name, ":.") || strings.HasPrefix(name, "set:") {
		return img
	}
	if len(l.whole) >= maxWhole {
		clear(l.whole)
	}
	if texture, err := l.pictures.Image(asset.ID(name)); err != nil {
		l.library.Warnf("%v", err)
	} else {
		img = wholeImage(name, texture)
	}
	l.whole[name] = img
	return img
}

// refreshWhole reports whether a picture file that was named as an image has changed.
func (l *Loader) refreshWhole() (changed bool) {
	for name, img := range l.whole {
		if texture, err := l.pictures.Image(asset.ID(name)); err == nil && (img == nil || img.Texture != texture) {
			l.whole[name], changed = wholeImage(name, texture), true
		}
	}
	return changed
}
