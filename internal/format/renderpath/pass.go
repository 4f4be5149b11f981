package renderpath

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/glsl"
	"github.com/carina-engine/carina/internal/suggest"
)

// passes adds a file's passes. In a file that extends another, a pass replaces the one of its name, or goes
// before or after the one it names, or else before the GUI.
func (p *parser) passes(section *[]*Pass, elements []*element, extending bool) {
	lastAfter := map[string]*Pass{}
	for _, e := range elements {
		if len(*section) == maxDeclared {
			e.fail("there are more than %d passes", maxDeclared)
		}
		if p.err != nil {
			return
		}
		pass, all := p.pass(e), *section
		find := func(name string) int { return slices.IndexFunc(all, func(q *Pass) bool { return q.Name == name }) }
		if section == &p.path.Screen && (len(pass.Phases) > 0 || pass.GUI || pass.Shadows) {
			e.fail("the screen section has no camera, so its passes can only be full-screen ones")
		}
		before, after := e.get("before"), e.get("after")
		at, same := len(all), find(pass.Name)
		switch anchor := cmp.Or(before, after); {
		case before != "" && after != "":
			e.fail("give before or after, not both")
		case anchor != "" && find(anchor) < 0:
			var names []string
			for _, q := range all {
				names = append(names, q.Name)
			}
			e.fail("there is no pass %q among %s", anchor, strings.Join(names, ", "))
		case anchor != "" && same >= 0:
			e.fail("there is already a pass %q; to replace it, leave out before and after", pass.Name)
		case before != "":
			at = find(before)
		case after != "":
			at, lastAfter[after] = max(find(after), slices.Index(all, lastAfter[after]))+1, pass
		case extending && same >= 0:
			pass.Target, all[same] = cmp.Or(pass.Target, all[same].Target), pass
			continue
		case extending:
			if gui := slices.IndexFunc(all, func(q *Pass) bool { return q.GUI }); gui >= 0 {
				at = gui
			}
		}
		frame := p.path.Targets[Frame]
		// An added pass draws wherever the picture is by then: on the scene's target, until that reaches the frame.
		for i := at - 1; extending && pass.Target == nil && i >= 0; i-- {
			if q := all[i]; len(q.Phases) > 0 || q.Target == frame {
				pass.Target = q.Target
			}
		}
		pass.Target = cmp.Or(pass.Target, frame)
		*section = slices.Insert(all, at, pass)
	}
}

func (p *parser) pass(e *element) *Pass {
	e.allow("name shader renderTarget clearColor clearDepth drawQuad drawShadows drawGui when blend before after "+
		"technique clearStencil occlusionQuery shadowEnabledCondition stats", "Phase "+variableTags)
	pass := &Pass{
		Name: e.need("name"), Where: e.where(), GUI: e.flag("drawGui"), Variables: map[string]Variable{},
		Shadows: e.choice("drawShadows", "No", "NoShadows", "Yes", "Simple", "MultiLight") >= 2,
		Blend:   Blend(e.choice("blend", "Replace", "Add", "Alpha", "Multiply")),
	}
	if name := e.get("renderTarget"); name != "" {
		pass.Target = p.findTarget(e, name)
	}
	if when := e.get("when"); when != "" {
		pass.When, pass.Unless = strings.CutPrefix(when, "!")
		p.findVariable(e, pass.When, false)
	}
	if e.get("clearColor") != "" {
		pass.ClearColor = new(e.numbers("clearColor", 3, 4))
	}
	if e.get("clearDepth") != "" {
		pass.ClearDepth = new(e.number("clearDepth", 1, 0, 1))
	}
	var taken Class
	for _, child := range e.children {
		if child.tag == "Phase" {
			pass.Phases = append(pass.Phases, p.phase(child, &taken))
		} else {
			pass.Variables[child.need("name")] = p.variable(child)
		}
	}
	switch quad := e.flag("drawQuad") || e.doc.strict && e.get("shader") != ""; {
	case quad && len(pass.Phases) > 0:
		e.fail("a pass has a shader or phases, not both")
	case quad:
		pass.Shader = p.shader(e, pass)
	}
	return pass
}

// shader returns nil for one of Nebula's that the engine has no match for.
func (p *parser) shader(e *element, pass *Pass) *Shader {
	name := e.need("shader")
	from, file := e, name
	if declared := p.shaders[name]; declared != nil {
		from, file = declared, declared.get("file")
	} else if slices.Contains(BuiltinShaders(), name) {
		return &Shader{Builtin: name}
	}
	switch strings.ToLower(path.Ext(file)) {
	case "":
		e.fail("there is no shader %q%s", name, suggest.Hint(name, append(slices.Sorted(maps.Keys(p.shaders)), BuiltinShaders()...)))
		return nil
	case ".fx":
		if from.doc.strict {
			e.fail("%s is a Direct3D effect, and shaders must be GLSL", file)
		} else if image, ok := pass.Variables["DiffMap0"]; ok && (name == "compose" || strings.HasPrefix(name, "copy")) {
			pass.Variables["image"] = image
			return &Shader{Builtin: "copy"}
		}
		return nil
	}
	id := p.files.Resolve(from.doc.ID, file)
	if p.sources[id] == nil {
		f, err := p.files.Read(id)
		if err != nil {
			from.fail("%w", err)
			return nil
		}
		code, err := glsl.Parse(id, f.Name, f.Data, p.include)
		p.sources[id], p.err = &Shader{Code: code}, cmp.Or(p.err, err)
	}
	return p.sources[id]
}

func (p *parser) include(from, reference string) (id, name string, data []byte, err error) {
	id = p.files.Resolve(from, reference)
	f, err := p.files.Read(id)
	return id, f.Name, f.Data, err
}

// phase gives each class to the first sequence of a pass that stands for it.
func (p *parser) phase(e *element, taken *Class) Phase {
	e.allow("name sort shader technique lightMode", "Sequence "+variableTags)
	phase := Phase{Sort: Sort(e.choice("sort", "None", "FrontToBack", "BackToFront"))}
	for _, child := range e.children {
		if child.tag != "Sequence" {
			continue
		}
		child.allow("shader technique firstLightAlpha shaderUpdates mvpOnly", variableTags)
		name := child.need("shader")
		s := Sequence{Name: name, Class: classOf(name) &^ *taken}
		*taken |= s.Class
		phase.Sequences = append(phase.Sequences, s)
	}
	return phase
}

// classOf knows the engine's names, and those of Nebula's shaders that match them.
func classOf(sequence string) Class {
	switch sequence {
	case "opaque", "static":
		return Opaque
	case "masked", "static_atest":
		return Masked
	case "sky", "skybox":
		return Sky
	case "glass", "water":
		return Glass
	case "alpha": // Nebula's "blended" is for morphs
		return Blended
	case "particles", "particle", "particle2":
		return Particles
	}
	return 0
}
