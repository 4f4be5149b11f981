package render

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/registry"
)

// Post says how the scene's light becomes a picture. Its zero value has the
// default curve and antialiasing, and neither bloom nor dithering; to change
// one setting, start from [Plugin.Post].
type Post struct {
	// Exposure multiplies the scene's light. Zero stands for 1.
	Exposure float32
	ToneMap  ToneMap
	// Bloom is the share of the light above BloomThreshold that glows. The
	// default is 0.15, and 0 turns it off.
	Bloom float32
	// BloomThreshold is measured after exposure, with 1 for white. Zero stands
	// for 1.
	BloomThreshold float32
	Antialiasing   Antialiasing
	// Dither hides the bands in smooth gradients. It is on by default.
	Dither bool
}

// ToneMap is the curve that fits any amount of light into a display's range.
type ToneMap uint8

// The curves.
const (
	ToneMapNeutral ToneMap = iota // Khronos PBR Neutral, which keeps a material's hue
	ToneMapACES                   // filmic, with strong contrast
	ToneMapAgX                    // filmic and soft; bright colours fade to white
	ToneMapNone                   // light above 1 is cut off
)

// Names returns the curves' names in scripts.
func (ToneMap) Names() []string { return []string{"neutral", "aces", "agx", "none"} }

// Antialiasing is a way to smooth edges.
type Antialiasing uint8

// The ways. A GPU that lacks a number of samples uses the most that it has.
const (
	AntialiasingAuto Antialiasing = iota // MSAA4 on a GPU, and FXAA on a software renderer
	AntialiasingNone
	FXAA
	MSAA2
	MSAA4
	MSAA8
)

// Names returns the ways' names in scripts.
func (Antialiasing) Names() []string {
	return []string{"auto", "none", "fxaa", "msaa2", "msaa4", "msaa8"}
}

func defaultPost() Post { return Post{Exposure: 1, Bloom: 0.15, BloomThreshold: 1, Dither: true} }

// Post returns the settings in use.
func (p *Plugin) Post() Post { return p.paths.post }

// SetPost changes the settings from the next frame on. If one is out of range,
// it changes none.
func (p *Plugin) SetPost(s Post) error {
	s.Exposure, s.BloomThreshold = cmp.Or(s.Exposure, 1), cmp.Or(s.BloomThreshold, 1)
	switch {
	case !(s.Exposure >= 1e-6 && s.Exposure <= 1e6):
		return fmt.Errorf("exposure is %v, but must be from 0.000001 to 1000000: it is a factor, and 1 changes nothing", s.Exposure)
	case !(s.Bloom >= 0 && s.Bloom <= 100):
		return fmt.Errorf("bloom is %v, but must be from 0 to 100", s.Bloom)
	case !(s.BloomThreshold > 0 && s.BloomThreshold <= 1e6):
		return fmt.Errorf("bloomThreshold is %v, but must be above 0 and at most 1000000", s.BloomThreshold)
	case s.ToneMap > ToneMapNone || s.Antialiasing > MSAA8:
		return fmt.Errorf("there is no tone map %d, or no antialiasing %d", s.ToneMap, s.Antialiasing)
	}
	p.paths.post = s
	return nil
}

func (s *Post) drawn() drawlist.Post {
	return drawlist.Post{
		Exposure: s.Exposure, Bloom: s.Bloom, BloomThreshold: s.BloomThreshold, Dither: s.Dither,
		ToneMap:   [...]drawlist.ToneMap{drawlist.Neutral, drawlist.ACES, drawlist.AgX, drawlist.Clipped}[s.ToneMap],
		Automatic: s.Antialiasing == AntialiasingAuto, FXAA: s.Antialiasing == FXAA,
		Samples: [...]int{MSAA2: 2, MSAA4: 4, MSAA8: 8}[s.Antialiasing],
	}
}

func (p *Plugin) registerPost(b registry.Builder[service]) {
	// A script that fades to 0 means black, and not the default.
	positive := func(v float32) float32 { return cmp.Or(v, 1e-6) }
	postProperty(p, b, "exposure", "Multiplies the scene's light before tone mapping; 1 by default.",
		func(s *Post) *float32 { return &s.Exposure }, positive)
	postProperty(p, b, "toneMap", "The curve that fits the scene's light into the display's range.",
		func(s *Post) *ToneMap { return &s.ToneMap }, nil)
	postProperty(p, b, "bloom", "The share of the light above bloomThreshold that glows; 0.15 by default, and 0 for none.",
		func(s *Post) *float32 { return &s.Bloom }, nil)
	postProperty(p, b, "bloomThreshold", "The brightness above which things glow, where 1, the default, is white.",
		func(s *Post) *float32 { return &s.BloomThreshold }, positive)
	postProperty(p, b, "antialiasing", "How edges are smoothed. Auto is msaa4 on a GPU, and fxaa on a software renderer.",
		func(s *Post) *Antialiasing { return &s.Antialiasing }, nil)
	postProperty(p, b, "dither", "Whether faint noise hides the bands in smooth gradients; on by default.",
		func(s *Post) *bool { return &s.Dither }, nil)
}

func postProperty[T any](p *Plugin, b registry.Builder[service], name, doc string, field func(*Post) *T, adjust func(T) T) {
	b.Property(name, doc, func(ecs.Entity) T { return *field(&p.paths.post) }, func(_ ecs.Entity, v T) error {
		if adjust != nil {
			v = adjust(v)
		}
		s := p.Post()
		*field(&s) = v
		return p.SetPost(s)
	})
}
