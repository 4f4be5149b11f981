// Package cegui turns CEGUI's five kinds of XML file, in the spelling of 0.8 or
// of 0.5 to 0.7, into plain structs in the spelling of 0.8. The short dialog form
// becomes a layout.
//
// An error starts with "file:line: ". What is merely unknown is left out, with a
// warning that starts the same way.
package cegui

import "fmt"

// MaxNesting is how deep elements, and files that import each other, may nest.
const MaxNesting = 256

// Pos is where an element starts.
type Pos struct {
	File string
	Line int
}

// Where returns "file:line".
func (p Pos) Where() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Property is a name and a value, both as 0.8 spells them.
type Property struct {
	Pos
	Name, Value string
}

// Scheme is a .scheme file.
type Scheme struct {
	Name      string
	Imagesets []Resource
	Pictures  []Resource // each is a whole picture file as one image
	Fonts     []Resource
	Looks     []Resource
	Aliases   []Alias
	Mappings  []Mapping
	Warnings  []string
}

// Resource is a file that a scheme lists.
type Resource struct {
	Pos
	Name     string // may be empty
	Filename string
}

// Alias is another name for a window type.
type Alias struct {
	Pos
	Alias, Target string
}

// Mapping defines a window type.
type Mapping struct {
	Pos
	Type     string // "TaharezLook/Checkbox"
	Class    string // "CEGUI/ToggleButton", also for the older "CEGUI/Checkbox"; "DefaultWindow"
	Renderer string // "Core/ToggleButton", also for the older "Falagard/ToggleButton"
	Look     string
}

// AutoScale says how sizes follow the display.
type AutoScale uint8

// The ways of scaling.
const (
	ScaleNone AutoScale = iota
	ScaleBoth           // each axis by its own ratio
	ScaleVertical
	ScaleHorizontal
	ScaleMin
	ScaleMax
)

// Scaling is a native resolution and the way of scaling from it.
type Scaling struct {
	Mode          AutoScale
	Width, Height float32 // positive, unless Mode is ScaleNone
}

// Factors returns what to multiply widths and heights by on a display of this size.
func (s Scaling) Factors(width, height float32) (x, y float32) {
	if s.Mode == ScaleNone {
		return 1, 1
	}
	x, y = width/s.Width, height/s.Height
	switch s.Mode {
	case ScaleVertical:
		return y, y
	case ScaleHorizontal:
		return x, x
	case ScaleMin:
		return min(x, y), min(x, y)
	case ScaleMax:
		return max(x, y), max(x, y)
	}
	return x, y
}

// Imageset is an .imageset file.
type Imageset struct {
	Pos
	Name     string
	Filename string // of the picture
	Scaling  Scaling
	// Density is how many pixels of the picture make one of the display: 2 for
	// art drawn at twice the size. It is our own attribute, and 1 by default.
	Density  float32
	Images   []Image
	Warnings []string
}

// Image is a rectangle of an imageset's picture, in the picture's pixels.
type Image struct {
	Pos
	Name                string // without the set's name
	X, Y, Width, Height float32
	OffsetX, OffsetY    float32
	Scaling             Scaling // the set's, unless it has its own
}

// FontFile is a .font file, which holds one font or, under <Fonts>, several.
type FontFile struct {
	Fonts    []Font
	Warnings []string
}

// Font is a TrueType or OpenType face at a size, or a bitmap font.
type Font struct {
	Pos
	Name        string
	Filename    string  // the face, or a bitmap font's imageset
	Bitmap      bool    // of type Pixmap
	Size        float32 // in points at 96 dpi
	LineSpacing float32 // in pixels; 0 for the face's own
	Index       int     // of the face in a collection; our own attribute
	Scaling     Scaling
	Glyphs      []Glyph // of a bitmap font
}

// Glyph maps a character of a bitmap font to an image of its imageset.
type Glyph struct {
	Pos
	Char    rune
	Image   string
	Advance float32 // negative: the image's width plus its offset
}

// Layout is a .layout file or a dialog.
type Layout struct {
	// Old is set for a layout with no version, of 0.5 to 0.7. Its names are global
	// and kept whole, slashes included.
	Old bool
	// Dialog is set for the short dialog form. Its windows have bare types, such
	// as "FrameWindow" and "Editbox", an ID property, and their id as their name.
	Dialog   bool
	Parent   string // the window that an old layout asks to be added to
	Root     *Window
	Warnings []string
}

// WindowKind tells the three elements apart that nest in a layout.
type WindowKind uint8

// The kinds of [Window].
const (
	Declared WindowKind = iota // Window
	Auto                       // AutoWindow
	Import                     // LayoutImport
)

// Window is a Window, AutoWindow or LayoutImport element.
type Window struct {
	Pos
	Kind WindowKind
	Type string // of a declared window
	// Name may be empty for a declared window. Of an automatic one it is the path
	// from its parent, such as "__auto_titlebar__" or "__auto_a__/__auto_b__".
	Name        string
	Filename    string // of an import
	Prefix      string // that an old import puts before the names that it brings
	Properties  []Property
	UserStrings []Property
	Events      []Event
	Children    []*Window
}

// Event names the script function that handles an event.
type Event struct {
	Pos
	Name, Function string
}
