package drawlist

import "fmt"

// MaxTextureSide is the most texels that a texture may have along one side.
const MaxTextureSide = 16384

// Wrap says what a texture shows outside [0, 1].
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Format is the layout of a texel.
type Format uint8

// The texel formats.
const (
	SRGBA    Format = iota // four bytes: sRGB colour and straight alpha; gets mipmaps
	Coverage               // one byte of alpha
	Data                   // four bytes that are no colour, such as normals; gets mipmaps
	Rendered               // no pixels: it is the Target of a view
	Half                   // eight bytes: linear RGBA as little-endian 16-bit floats; gets mipmaps
)

func (f Format) size() int { return [...]int{SRGBA: 4, Coverage: 1, Data: 4, Rendered: 0, Half: 8}[f] }

// Texture is a picture and the way to sample it.
type Texture struct {
	Name          string // for error messages
	Width, Height int
	Pixels        []byte // rows from the top, with no padding
	Format        Format
	WrapU, WrapV  Wrap
	Nearest       bool // magnify without smoothing
	NoMipmaps     bool
	Streamed      bool     // its pixels and its size change from frame to frame
	Shows         *Texture // of a Rendered one: the Target that it reads in its own way; nil for itself
	Version       uint32   // raise it after changing any other field, and the sink uploads again
}

// Mipmapped reports whether the device keeps smaller copies of t.
func (t *Texture) Mipmapped() bool { return !t.NoMipmaps && t.Format != Coverage }

// Validate reports the first reason why a device could not take t.
func (t *Texture) Validate() error {
	if t.Width < 1 || t.Height < 1 || t.Width > MaxTextureSide || t.Height > MaxTextureSide {
		return fmt.Errorf("texture %s: %dx%d, but each side must be from 1 to %d", t.Name, t.Width, t.Height, MaxTextureSide)
	}
	if t.Format > Half || t.WrapU > Mirror || t.WrapV > Mirror {
		return fmt.Errorf("texture %s: unknown format or wrap mode", t.Name)
	}
	want := t.Width * t.Height * t.Format.size()
	if len(t.Pixels) != want {
		return fmt.Errorf("texture %s: %d bytes for %dx%d texels, want %d", t.Name, len(t.Pixels), t.Width, t.Height, want)
	}
	return nil
}
