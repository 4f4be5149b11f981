package skin

import (
	"fmt"
	"strings"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/text"
)

// builtInPrefix starts the names of the faces that the engine embeds.
const builtInPrefix = "builtin:"

// faceFile is a font file, whose faces are parsed when they are first named.
type faceFile struct {
	data  []byte
	faces map[int]*text.Face
}

func parseFaceFile(data []byte) (*faceFile, error) {
	first, err := text.Parse(data)
	return &faceFile{data, map[int]*text.Face{0: first}}, err
}

func (f *faceFile) face(index int) (*text.Face, error) {
	if f.faces[index] == nil {
		face, err := text.ParseIndex(f.data, index)
		if err != nil {
			return nil, err
		}
		f.faces[index] = face
	}
	return f.faces[index], nil
}

func (l *Loader) builtInFace(name string) (face *text.Face, err error) {
	if face = l.builtIn[name]; face != nil {
		return face, nil
	}
	data := map[string][]byte{"regular": goregular.TTF, "bold": gobold.TTF, "italic": goitalic.TTF, "mono": gomono.TTF}[name]
	if data == nil {
		return nil, fmt.Errorf("there is no built-in face %q: there are regular, bold, italic and mono", name)
	}
	l.builtIn[name], err = text.Parse(data)
	return l.builtIn[name], err
}

func (b *bundle) readFonts(id asset.ID) error {
	file, err := parsed(b.assets, id, cegui.ParseFont)
	if err != nil {
		return err
	}
	b.uses(id, file, file.Warnings...)
	for _, from := range file.Fonts {
		f := &Font{Font: from}
		if name, builtIn := strings.CutPrefix(f.Filename, builtInPrefix); builtIn {
			if f.Face, err = b.builtInFace(name); err != nil {
				err = fmt.Errorf("%s: %w", f.Where(), err)
			}
		} else if f.Bitmap {
			err = b.named(id, f.Pos, f.Filename, "imagesets", func(id asset.ID) error { return b.readBitmaps(id, f) })
		} else {
			err = b.named(id, f.Pos, f.Filename, "fonts", func(id asset.ID) error { return b.readFace(id, f) })
		}
		if err != nil {
			return err
		}
		b.fonts = append(b.fonts, f)
	}
	return nil
}

func (b *bundle) readFace(id asset.ID, f *Font) error {
	file, err := asset.Load(b.assets, id, parseFaceFile)
	if err != nil {
		return err
	}
	b.uses(id, file)
	if f.Face, err = file.face(f.Index); err != nil {
		return fmt.Errorf("%s: %w", b.assets.Describe(id), err)
	}
	return nil
}

// readBitmaps takes a font's letters from an imageset.
func (b *bundle) readBitmaps(id asset.ID, f *Font) error {
	first := len(b.images)
	if err := b.readImageset(id); err != nil {
		return err
	}
	set, err := parsed(b.assets, id, cegui.ParseImageset)
	if err != nil {
		return err
	}
	images := map[string]*Image{}
	for i, from := range set.Images {
		images[from.Name] = b.images[first+i]
	}
	f.Bitmaps = map[rune]BitmapGlyph{}
	for _, g := range f.Glyphs {
		img := images[g.Image]
		if img == nil {
			b.warnings = append(b.warnings, fmt.Sprintf("%s: the imageset %q has no image %q", g.Where(), set.Name, g.Image))
			continue
		}
		if g.Advance < 0 {
			g.Advance = float32(int(img.NativeSize.X + img.NativeOffset.X))
		}
		f.Bitmaps[g.Char] = BitmapGlyph{img, g.Advance}
	}
	return nil
}
