// Package skin holds what schemes load (images, fonts and looks) and interprets looks: it works out their
// areas, and turns their states into rectangles for the renderer.
//
// Measures are in the interface's pixels, each of which covers [Library.Density] of the screen's.
package skin

import (
	"fmt"
	"maps"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/internal/text"
)

const maxWarnings = 1000

// Library is the loaded images, fonts and looks. Whatever it hands out is good until its Version changes.
type Library struct {
	// Warn, if set, is told each mistake in a skin once.
	Warn func(message string)
	// FindImage, if set, is asked for an image that no imageset defines, such as a picture file. It may return nil.
	FindImage func(name string) *Image

	display     geom.Vec2
	density     float32
	version     uint64
	images      map[string]*Image
	fonts       map[string]*Font
	defaultFont string
	builtInFont *Font
	sources     map[string]lookSource
	looks       map[string]*Look  // with what they inherit
	parents     map[string]string // of looks, in place of their files'
	types       map[string]cegui.Mapping
	aliases     map[string]cegui.Alias
	warned      map[string]bool
	missed      map[miss]bool
	shaper      text.Shaper
	sized       map[sizedKey]*Font
	marked      map[markedKey]*marked
}

// miss is a name that has been asked for in vain.
type miss struct{ kind, name string }

// NewLibrary returns an empty library for a display of 1280 by 720.
func NewLibrary() *Library {
	return &Library{
		display: geom.V2(1280, 720), density: 1, version: 1,
		images: map[string]*Image{}, fonts: map[string]*Font{}, sources: map[string]lookSource{}, looks: map[string]*Look{},
		parents: map[string]string{}, warned: map[string]bool{}, missed: map[miss]bool{}, marked: map[markedKey]*marked{},
		sized: map[sizedKey]*Font{},
	}
}

// Version changes whenever something is added or rescaled. All geometry and paint is then out of date.
func (l *Library) Version() uint64 { return l.version }

func (l *Library) changed() {
	l.version++
	clear(l.marked)
	clear(l.sized)
}

// Display returns the size of the display.
func (l *Library) Display() geom.Vec2 { return l.display }

// Density returns how many of the screen's pixels make one of the interface's, along each axis.
func (l *Library) Density() float32 { return l.density }

// SetDisplay rescales the images and fonts that follow the display's size. It ignores an empty display.
func (l *Library) SetDisplay(size geom.Vec2, density float32) {
	if size == l.display && density == l.density || !(size.X > 0 && size.Y > 0 && density > 0) {
		return
	}
	l.display, l.density = size, density
	for _, img := range l.images {
		img.rescale(size)
	}
	for _, f := range l.fonts {
		f.rescale(size)
	}
	l.changed()
}

// Warnf reports a mistake, unless the same words have been reported before.
func (l *Library) Warnf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if l.warned[message] || len(l.warned) >= maxWarnings {
		return
	}
	if l.warned[message] = true; l.Warn != nil {
		l.Warn(message)
	}
}

// firstMiss reports whether a name is found wanting for the first time. Asking again allocates nothing.
func (l *Library) firstMiss(kind, name string) bool {
	key := miss{kind, name}
	if l.missed[key] || len(l.missed) >= maxWarnings {
		return false
	}
	l.missed[key] = true
	return true
}

// warnMissing says that a file names something that does not exist.
func warnMissing[T any](l *Library, at cegui.Pos, kind, name string, among map[string]T) {
	if !l.firstMiss(kind, name) {
		return
	}
	where := ""
	if at.File != "" {
		where = at.Where() + ": "
	}
	l.Warnf("%sthere is no %s %q%s", where, kind, name, suggest.Hint(name, slices.Sorted(maps.Keys(among))))
}

// Image is a rectangle of a picture.
type Image struct {
	Name    string            // "Set/Image"
	Texture *drawlist.Texture // Data with premultiplied alpha, or a camera's or a film's picture
	Source  Rect              // in texels; empty for the whole texture, whatever its size becomes
	// NativeSize and NativeOffset are what Size and Offset are on a display of the native resolution.
	NativeSize, NativeOffset geom.Vec2
	Scaling                  cegui.Scaling

	// Size and Offset are how large the image is drawn, and how far from where it is put. The library sets them.
	Size, Offset geom.Vec2
}

func (img *Image) rescale(display geom.Vec2) {
	x, y := img.Scaling.Factors(display.X, display.Y)
	img.Size = geom.V2(img.NativeSize.X*x, img.NativeSize.Y*y)
	img.Offset = geom.V2(img.NativeOffset.X*x, img.NativeOffset.Y*y)
}

// AddImage adds an image, in place of any of the same name.
func (l *Library) AddImage(img *Image) {
	img.rescale(l.display)
	l.images[img.Name] = img
	l.changed()
}

// Image returns the image with a name in either spelling, or nil.
func (l *Library) Image(name string) *Image {
	if img := l.images[name]; img != nil || name == "" {
		return img
	}
	if img := l.images[cegui.ImageName(name)]; img != nil || l.FindImage == nil {
		return img
	}
	img := l.FindImage(name)
	if img != nil {
		img.rescale(l.display)
	}
	return img
}

// imageAt is Image for a name that a file gives, with a warning if there is none.
func (l *Library) imageAt(at cegui.Pos, name string) *Image {
	img := l.Image(name)
	if img == nil && name != "" {
		warnMissing(l, at, "image", name, l.images)
	}
	return img
}

// CheckImage warns if a file names an image that there is not.
func (l *Library) CheckImage(at cegui.Pos, name string) { l.imageAt(at, name) }

// FontNames returns the names of all fonts, sorted.
func (l *Library) FontNames() []string { return slices.Sorted(maps.Keys(l.fonts)) }
