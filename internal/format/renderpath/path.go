// Package renderpath reads the XML files that describe how a camera's picture is made. The vocabulary is
// Nebula 2's, with additions; docs/render-paths.md describes it.
package renderpath

import (
	"embed"
	"slices"

	"github.com/carina-engine/carina/internal/glsl"
)

// Path is a render path with every name resolved. It does not change once it is parsed.
type Path struct {
	File      string  // for error messages
	Passes    []*Pass // of each camera
	Screen    []*Pass // full-screen passes over the finished frame, with its 2D
	Targets   map[string]*Target
	Variables map[string]Variable
	Images    []string // the IDs of the image files that passes read
	Warnings  []string // about a Nebula file, each with its line
}

// Format is the layout of a target's pixels.
type Format uint8

// The formats. Bytes hold colours as a display shows them, and the others hold linear light.
const (
	Bytes Format = iota
	Half
	Float
	OneHalf
	OneFloat
)

// Target is a picture that passes draw on.
type Target struct {
	Name          string
	Format        Format
	Scale         float32 // of the camera's viewport
	Width, Height int     // in pixels; they replace Scale unless zero
	Multisample   bool    // while MSAA is on
}

// Frame names the target that a camera's finished picture is on.
const Frame = "frame"

// Variable is a value for the uniform of its name. At most one of its fields is set.
type Variable struct {
	Value  [4]float32
	Alias  string  // the variable of the path or the engine that it follows
	Target *Target // for a sampler
	Image  string  // for a sampler: the ID of a file
}

// IsTexture reports whether v is for a sampler.
func (v Variable) IsTexture() bool { return v.Target != nil || v.Image != "" }

// EngineVariables returns the variables that every path has, whose values come from the engine's settings.
func EngineVariables() []string {
	return []string{"exposure", "bloom", "bloomThreshold", "fxaa", "dither", "time"}
}

// Blend says how a full-screen pass meets what is on its target.
type Blend uint8

// The blend modes.
const (
	Replace Blend = iota
	Add
	Alpha
	Multiply
)

// Pass draws on one target: its phases or its shader, and then lines and sprites if GUI is set.
type Pass struct {
	Name       string
	Where      string // the file and line
	Target     *Target
	When       string // a variable that must not be zero for the pass to run
	Unless     bool   // it must be zero instead
	ClearColor *[4]float32
	ClearDepth *float32
	Shadows    bool
	GUI        bool

	Phases []Phase

	Shader    *Shader // of a full-screen pass
	Blend     Blend
	Variables map[string]Variable // they hide those of the path
}

// Shader is the source of a full-screen pass.
type Shader struct {
	Builtin string // the name of one of the engine's; or else
	Code    *glsl.File
}

// BuiltinShaders returns the names of the engine's full-screen shaders.
func BuiltinShaders() []string {
	return []string{"copy", "tonemap", "fxaa", "bloomStart", "bloomDown", "bloomUp"}
}

// Sort is the order of a phase's calls.
type Sort uint8

// The orders.
const (
	Unsorted Sort = iota
	FrontToBack
	BackToFront
)

// Phase draws the things of its sequences, sorted together.
type Phase struct {
	Sort      Sort
	Sequences []Sequence
}

// Class is a set of the kinds of thing that a scene has.
type Class uint8

// The classes.
const (
	Opaque Class = 1 << iota
	Masked
	Sky
	Glass
	Blended
	Particles
)

// Sequence picks the materials that name it, and the things of its class whose materials name no sequence
// of the path.
type Sequence struct {
	Name  string
	Class Class // zero if it has none
}

// Shadows reports whether lights cast shadows under this path.
func (p *Path) Shadows() bool {
	return slices.ContainsFunc(p.Passes, func(pass *Pass) bool { return pass.Shadows })
}

// HasSequence reports whether any pass has a sequence of this name.
func (p *Path) HasSequence(name string) bool {
	for _, pass := range p.Passes {
		for _, phase := range pass.Phases {
			for _, s := range phase.Sequences {
				if s.Name == name {
					return true
				}
			}
		}
	}
	return false
}

// The names of the paths that come with the engine.
const (
	Default = "default"
	Cheap   = "cheap"
)

//go:embed default.xml cheap.xml
var shipped embed.FS

func shippedFile(name string) (File, bool) {
	data, err := shipped.ReadFile(name + ".xml")
	return File{ID: name, Name: "the " + name + " render path", Data: data}, err == nil
}

// Shipped returns one of the engine's own paths, or nil if there is none of that name.
func Shipped(name string) *Path {
	f, ok := shippedFile(name)
	if !ok {
		return nil
	}
	p, err := Parse(f, nil)
	if err != nil {
		panic(err) // tests parse both
	}
	return p
}
