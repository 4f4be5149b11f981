package renderpath

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/suggest"
)

const (
	version      = "1"
	maxExtends   = 16
	maxDeclared  = 256 // passes; and targets
	maxSide      = 16384
	variableTags = "Float Float4 Int Texture"
)

// File is a file's contents.
type File struct {
	ID   string // as Files knows it
	Name string // as a person knows it
	Data []byte
}

// Files finds what a path refers to.
type Files interface {
	// Resolve returns the ID that a reference in a file stands for.
	Resolve(from, reference string) string
	Read(id string) (File, error)
}

type parser struct {
	files   Files
	path    *Path
	shaders map[string]*element // the declarations, by name
	sources map[string]*Shader  // by ID
	err     error               // the first
}

// Parse reads a path with the paths that it extends and the shaders that it names. An error starts with a
// file and a line.
func Parse(f File, files Files) (*Path, error) {
	p := &parser{
		files: files, shaders: map[string]*element{}, sources: map[string]*Shader{},
		path: &Path{File: f.Name, Targets: map[string]*Target{Frame: {Name: Frame, Scale: 1}}, Variables: map[string]Variable{}},
	}
	if p.file(f, 0); p.err != nil {
		return nil, p.err
	}
	return p.path, nil
}

func (p *parser) file(f File, depth int) {
	doc := &document{File: f, parser: p}
	root, err := doc.read()
	if err != nil {
		p.err = err
		return
	}
	base := root.get("extends")
	if v := cmp.Or(root.get("version"), version); v != version {
		root.fail("this carina reads version %s, not %s", version, v)
	}
	doc.strict = root.get("version") != "" || base != ""
	root.allow("version name extends shaderPath", "Shaders Shader RenderTarget Section Pass "+variableTags)
	if base != "" && p.err == nil {
		p.extend(root, base, depth)
	}
	// Declarations come first, wherever they stand, so that the order of a file does not matter.
	var variables, passes, screen []*element
	for _, e := range root.children {
		switch e.tag {
		case "Shaders":
			e.allow("", "Shader")
			for _, shader := range e.children {
				p.declareShader(shader)
			}
		case "Shader":
			p.declareShader(e)
		case "RenderTarget":
			p.target(e)
		case "Section":
			// Nebula's other sections are for its reflections, which the engine draws by itself.
			if name := cmp.Or(e.get("name"), Default); name == Default {
				e.allow("name", "Pass")
				passes = append(passes, e.children...)
			} else if name == "screen" {
				e.allow("name", "Pass")
				screen = append(screen, e.children...)
			} else if doc.strict {
				e.fail("a section must be named default or screen, not %q", name)
			}
		case "Pass":
			passes = append(passes, e)
		default:
			variables = append(variables, e)
		}
	}
	for _, e := range variables {
		name := e.need("name")
		if slices.Contains(EngineVariables(), name) {
			e.fail("%s is a setting of the engine; choose another name", name)
		}
		v := p.variable(e)
		if v.Alias == name {
			e.fail("%s follows itself", name)
		}
		p.path.Variables[name] = v
	}
	p.passes(&p.path.Passes, passes, base != "")
	p.passes(&p.path.Screen, screen, base != "")
	if len(p.path.Passes) == 0 {
		root.fail(`there is no pass; to add to the engine's, write extends="default"`)
	}
}

func (p *parser) extend(root *element, base string, depth int) {
	f, ok := shippedFile(base)
	if !ok {
		var err error
		if path.Ext(base) == "" {
			err = errors.New("expected default, cheap or the name of a file")
		} else {
			f, err = p.files.Read(p.files.Resolve(root.doc.ID, base))
		}
		if err != nil {
			root.fail("extends %q: %w", base, err)
			return
		}
	}
	if depth == maxExtends {
		root.fail("paths extend one another in a circle, or more than %d deep", maxExtends)
		return
	}
	p.file(f, depth+1)
}

func (p *parser) declareShader(e *element) {
	e.allow("name file", "")
	e.need("file")
	p.shaders[e.need("name")] = e
}

func (p *parser) target(e *element) {
	e.allow("name format relSize width height multisample", "")
	formats := [...]Format{Bytes, Bytes, Half, Float, OneHalf, OneFloat}
	t := Target{
		Name:   e.need("name"),
		Format: formats[e.choice("format", "A8R8G8B8", "X8R8G8B8", "A16B16G16R16F", "A32B32G32R32F", "R16F", "R32F")],
		Scale:  e.number("relSize", 1, 1.0/maxSide, 4), Multisample: e.flag("multisample"),
		Width: int(e.number("width", 0, 1, maxSide)), Height: int(e.number("height", 0, 1, maxSide)),
	}
	switch old := p.path.Targets[t.Name]; {
	case t.Name == Frame:
		e.fail("frame is the camera's own picture; choose another name")
	case (t.Width == 0) != (t.Height == 0):
		e.fail("width and height must come together")
	case old != nil:
		*old = t // the passes of an extended path already point to it
	case len(p.path.Targets) > maxDeclared:
		e.fail("there are more than %d targets", maxDeclared)
	default:
		p.path.Targets[t.Name] = &t
	}
}

func (p *parser) findTarget(e *element, name string) *Target {
	t := p.path.Targets[name]
	if t == nil {
		e.fail("there is no target %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(p.path.Targets))))
	}
	return t
}

// findVariable checks that the path or the engine has a variable, which is a texture or is not.
func (p *parser) findVariable(e *element, name string, texture bool) Variable {
	v, ok := p.path.Variables[name]
	if !ok && !slices.Contains(EngineVariables(), name) {
		e.fail("there is no variable %q%s", name, suggest.Hint(name, append(slices.Sorted(maps.Keys(p.path.Variables)), EngineVariables()...)))
	} else if v.IsTexture() != texture {
		e.fail("variable %q is of another type", name)
	}
	return v
}

func (p *parser) variable(e *element) Variable {
	e.allow("name value variable", "")
	if alias := e.get("variable"); alias != "" {
		if v := p.findVariable(e, alias, e.tag == "Texture"); v.IsTexture() || v.Alias != "" {
			return v
		}
		return Variable{Alias: alias}
	}
	switch value := e.need("value"); e.tag {
	case "Float4":
		return Variable{Value: e.numbers("value", 2, 4)}
	case "Texture":
		if p.path.Targets[value] != nil || !strings.ContainsAny(value, ".:") {
			return Variable{Target: p.findTarget(e, value)}
		}
		id := p.files.Resolve(e.doc.ID, value)
		p.path.Images = append(p.path.Images, id)
		return Variable{Image: id}
	}
	return Variable{Value: e.numbers("value", 1, 1)}
}
