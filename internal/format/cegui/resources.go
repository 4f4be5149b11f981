package cegui

import (
	"cmp"
	"unicode"
)

// The versions that 0.8 writes.
const (
	layoutVersion   = 4
	schemeVersion   = 5
	lookVersion     = 7
	imagesetVersion = 2
	fontVersion     = 4 // 3, or 4 with <Fonts>
)

// The limits of pictures and fonts.
const (
	maxSide     = 16384
	maxFontSize = 1024
)

// ParseScheme reads a .scheme file.
func ParseScheme(name string, data []byte) (*Scheme, error) {
	root, err := open(name, data, schemeVersion, "GUIScheme")
	if err != nil {
		return nil, err
	}
	root.allow("name version")
	s := &Scheme{Name: root.get("name")}
	// The last two name native libraries.
	for _, e := range root.children("Imageset ImagesetFromImage Font LookNFeel WindowAlias FalagardMapping WindowSet WindowRendererSet") {
		switch e.Tag {
		case "Imageset":
			s.Imagesets = append(s.Imagesets, e.resource())
		case "ImagesetFromImage":
			s.Pictures = append(s.Pictures, e.resource())
		case "Font":
			s.Fonts = append(s.Fonts, e.resource())
		case "LookNFeel":
			s.Looks = append(s.Looks, e.resource())
		case "WindowAlias":
			e.allow("alias target")
			s.Aliases = append(s.Aliases, Alias{e.pos(), e.need("alias"), typeName(e.need("target"))})
		case "FalagardMapping":
			e.allow("windowType targetType renderer lookNFeel renderEffect")
			s.Mappings = append(s.Mappings, Mapping{
				Pos: e.pos(), Type: e.need("windowType"), Class: typeName(e.need("targetType")),
				Renderer: rendererName(e.get("renderer")), Look: e.need("lookNFeel"),
			})
		}
	}
	return result(root, s, &s.Warnings)
}

func (e element) resource() Resource {
	e.allow("name filename resourceGroup")
	return Resource{e.pos(), e.get("name"), e.need("filename")}
}

var autoScales = map[string]AutoScale{
	"false": ScaleNone, "False": ScaleNone, "0": ScaleNone, "true": ScaleBoth, "True": ScaleBoth, "1": ScaleBoth,
	"vertical": ScaleVertical, "horizontal": ScaleHorizontal, "min": ScaleMin, "max": ScaleMax,
}

const scalingAttributes = " autoScaled nativeHorzRes nativeVertRes"

var defaultScaling = Scaling{Width: 640, Height: 480}

func (e element) scaling(s Scaling) Scaling {
	if e.get("autoScaled") != "" {
		s.Mode = choice(e, "autoScaled", autoScales)
	}
	s.Width = cmp.Or(e.within("nativeHorzRes", s.Width, 0, maxSide), s.Width)
	s.Height = cmp.Or(e.within("nativeVertRes", s.Height, 0, maxSide), s.Height)
	s.Width, s.Height = max(s.Width, 1), max(s.Height, 1)
	return s
}

// ParseImageset reads an .imageset file.
func ParseImageset(name string, data []byte) (*Imageset, error) {
	root, err := open(name, data, imagesetVersion, "Imageset")
	if err != nil {
		return nil, err
	}
	root.allow("name imagefile density version resourceGroup" + scalingAttributes)
	set := &Imageset{
		Pos: root.pos(), Name: root.need("name"), Filename: root.need("imagefile"),
		Scaling: root.scaling(defaultScaling), Density: root.within("density", 1, 0.125, 16),
	}
	for _, e := range root.children("Image") {
		e.allow("name xPos yPos width height xOffset yOffset type" + scalingAttributes)
		set.Images = append(set.Images, Image{
			Pos: e.pos(), Name: e.need("name"),
			X: e.within("xPos", 0, 0, maxSide), Y: e.within("yPos", 0, 0, maxSide),
			Width: e.within("width", 0, 0, maxSide), Height: e.within("height", 0, 0, maxSide),
			OffsetX: e.within("xOffset", 0, -maxSide, maxSide), OffsetY: e.within("yOffset", 0, -maxSide, maxSide),
			Scaling: e.scaling(set.Scaling),
		})
	}
	return result(root, set, &set.Warnings)
}

// ParseFont reads a .font file.
func ParseFont(name string, data []byte) (*FontFile, error) {
	root, err := open(name, data, fontVersion, "Font", "Fonts")
	if err != nil {
		return nil, err
	}
	fonts := []element{root}
	if root.Tag == "Fonts" {
		root.allow("version")
		fonts = root.children("Font")
	}
	file := &FontFile{}
	for _, e := range fonts {
		file.Fonts = append(file.Fonts, e.font())
	}
	return result(root, file, &file.Warnings)
}

var bitmapTypes = map[string]bool{"FreeType": false, "Dynamic": false, "Pixmap": true, "Static": true}

func (e element) font() Font {
	e.allow("name filename type size lineSpacing index antiAlias version resourceGroup" + scalingAttributes)
	f := Font{
		Pos: e.pos(), Name: e.need("name"), Filename: e.need("filename"),
		Size: e.within("size", 12, 1, maxFontSize), LineSpacing: e.within("lineSpacing", 0, 0, maxSide),
		Index: int(e.within("index", 0, 0, 1<<16)), Scaling: e.scaling(defaultScaling),
	}
	if e.get("type") != "" {
		f.Bitmap = choice(e, "type", bitmapTypes)
	}
	// The Glyph elements of 0.4 and 0.5 chose what to rasterise in advance.
	for _, m := range e.children("Mapping Glyph GlyphSet GlyphRange") {
		if m.Tag == "Mapping" {
			m.allow("codepoint image horzAdvance")
			m.need("codepoint")
			f.Glyphs = append(f.Glyphs, Glyph{
				Pos: m.pos(), Char: rune(m.within("codepoint", 0, 0, unicode.MaxRune)),
				Image: m.need("image"), Advance: m.within("horzAdvance", -1, -1, maxSide),
			})
		}
	}
	return f
}
