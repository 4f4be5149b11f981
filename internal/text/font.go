// Package text shapes, wraps and rasterises text. Its measures are in ems and unhinted, so one layout serves
// every size and pixel density.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"golang.org/x/image/font/gofont/goregular"
)

// Face is a font that is ready to use, on one goroutine at a time.
type Face = font.Face

// Parse reads a TTF, OTF or WOFF file, or the first font of a collection.
func Parse(data []byte) (*Face, error) { return ParseIndex(data, 0) }

// ParseIndex is [Parse] for any font of a collection, counted from 0.
func ParseIndex(data []byte, index int) (face *Face, err error) {
	defer func() {
		if recover() != nil {
			face, err = nil, errors.New("the font is damaged")
		}
	}()
	loaders, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("not a TTF, OTF, TTC or WOFF font: %w", err)
	}
	if len(loaders) == 0 {
		return nil, errors.New("the collection has no font")
	}
	if index < 0 || index >= len(loaders) {
		return nil, fmt.Errorf("there is no font with the index %d: the last is %d", index, len(loaders)-1)
	}
	parsed, err := newFont(loaders[index])
	if err != nil {
		return nil, fmt.Errorf("the font is damaged: %w", err)
	}
	return font.NewFace(parsed), nil
}

// fallback finds a face for each letter: the chosen one, then the built-in one, then one of the system's.
type fallback struct {
	chosen  *Face
	builtIn *Face
	system  *fontscan.FontMap // nil until a letter needs it
	script  language.Script
}

func (f *fallback) standard() *Face {
	if f.builtIn == nil {
		var err error
		if f.builtIn, err = Parse(goregular.TTF); err != nil {
			panic("text: the built-in font: " + err.Error())
		}
	}
	return f.builtIn
}

func has(face *Face, r rune) bool {
	_, ok := face.NominalGlyph(r)
	return ok
}

// SetScript implements shaping.FontmapScript.
func (f *fallback) SetScript(s language.Script) { f.script = s }

// ResolveFace implements shaping.Fontmap.
func (f *fallback) ResolveFace(r rune) *Face {
	switch {
	case has(f.chosen, r) || !unicode.IsGraphic(r) || unicode.IsSpace(r):
		return f.chosen
	case has(f.standard(), r):
		return f.builtIn
	case f.system == nil:
		f.system = fontscan.NewFontMap(log.New(io.Discard, "", 0))
		// On a machine without fonts the map stays empty, and the letter is drawn as a box.
		_ = f.system.UseSystemFonts("")
		f.system.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
	}
	f.system.SetScript(f.script)
	if face := f.system.ResolveFace(r); face != nil && has(face, r) {
		return face
	}
	return f.chosen
}
