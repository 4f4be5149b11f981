package nebula

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// Each class has a tag, which carries its members.
type (
	sceneNode         struct{}
	transformNode     struct{}
	shaderNode        struct{}
	materialNode      struct{}
	shapeNode         struct{}
	lightNode         struct{}
	particleNode      struct{}
	particleNode2     struct{}
	animatorNode      struct{}
	transformAnimator struct{}
	curveAnimator     struct{}
	uvAnimator        struct{}
	shaderAnimator    struct{}
	vectorAnimator    struct{}
	floatAnimator     struct{}
	intAnimator       struct{}
)

// class is one of Nebula's scene classes.
type class struct {
	name, doc string
	base      *class
	own       []*field
	uses      []string // the engine's components that it adds to its base's
	view      view     // what it draws with; the zero view for nothing

	fields []*field // its bases', then its own
	tags   []string // its own, then its bases'
	tag    ecs.ID
	placed bool // it has a transform
}

func (p *Plugin) registerClasses() {
	node := define[sceneNode](p, "NebulaNode", class{
		name: "nscenenode", own: sceneFields, doc: "The base of Nebula's scene classes.",
	})
	p.transform = define[transformNode](p, "NebulaTransform", class{
		name: "ntransformnode", base: node, own: transformFields, uses: []string{"Transform"}, placed: true, doc: "Nebula's place in space.",
	})
	shaded := define[shaderNode](p, "NebulaShader", class{
		name: "nabstractshadernode", base: p.transform, own: shaderFields, doc: "A Nebula node with parameters for a shader.",
	})
	material := define[materialNode](p, "NebulaMaterial", class{
		name: "nmaterialnode", base: shaded, own: materialFields, doc: "A Nebula node that names a shader.",
	})
	p.shape = define[shapeNode](p, "NebulaShape", class{
		name: "nshapenode", base: material, own: shapeFields, uses: []string{"Model", "Animator"}, view: modelView,
		doc: "One group of a mesh, drawn as a Model.",
	})
	p.light = define[lightNode](p, "NebulaLight", class{
		name: "nlightnode", base: shaded, own: lightFields, uses: []string{"Light"}, view: lightView, doc: "Nebula's light, which shines as a Light.",
	})
	define[particleNode](p, "NebulaParticles", class{
		name: "nparticleshapenode", base: p.shape, own: particleFields, uses: []string{"Emitter"}, view: particleView,
		doc: "Nebula's first particle system, played by an Emitter.",
	})
	p.emitter = define[particleNode2](p, "NebulaParticles2", class{
		name: "nparticleshapenode2", base: p.shape, own: particle2Fields, uses: []string{"Emitter"}, view: particle2View,
		doc: "Nebula's second particle system, played by an Emitter.",
	})
	anim := define[animatorNode](p, "NebulaAnimator", class{
		name: "nanimator", base: node, own: []*field{channel, loopType}, doc: "The base of Nebula's animators.",
	})
	define[transformAnimator](p, "NebulaTransformKeys", class{
		name: "ntransformanimator", base: anim, own: []*field{posKeys, eulerKeys, quatKeys, scaleKeys}, doc: "Nebula's animator of a transform.",
	})
	define[curveAnimator](p, "NebulaTransformCurves", class{
		name: "ntransformcurveanimator", base: anim, own: []*field{animation, animationGroup}, doc: "Nebula's animator of a transform, from a file of curves.",
	})
	define[uvAnimator](p, "NebulaUVKeys", class{
		name: "nuvanimator", base: anim, own: []*field{uvPosKeys, uvEulerKeys, uvScaleKeys}, doc: "Nebula's animator of texture coordinates.",
	})
	param := define[shaderAnimator](p, "NebulaShaderAnimator", class{
		name: "nshaderanimator", base: anim, own: []*field{paramName}, doc: "The base of Nebula's animators of a shader's parameter.",
	})
	define[vectorAnimator](p, "NebulaVectorKeys", class{
		name: "nvectoranimator", base: param, own: []*field{vectorKeys}, doc: "Nebula's animator of a vector.",
	})
	define[floatAnimator](p, "NebulaFloatKeys", class{
		name: "nfloatanimator", base: param, own: []*field{floatKeys}, doc: "Nebula's animator of a number.",
	})
	define[intAnimator](p, "NebulaIntKeys", class{
		name: "nintanimator", base: param, own: []*field{intKeys}, doc: "Nebula's animator of an integer.",
	})
	p.registerExtras()
}

func define[T any](p *Plugin, component string, c class) *class {
	r, w := p.app.Registry, p.app.World
	b := registry.ComponentAs[T](r, component).Doc(c.doc)
	for _, f := range c.own {
		addMembers(p, b, f)
	}
	c.tag, c.fields, c.tags = ecs.IDOf[T](w), c.own, []string{component}
	registered := registry.Class{Name: c.name, Doc: c.doc, Base: "Object", Init: p.prepare}
	w.Require(c.tag, p.states.ID())
	if c.base != nil {
		c.fields, c.tags = slices.Concat(c.base.fields, c.own), append(c.tags, c.base.tags...)
		c.placed, registered.Base, registered.Init = c.placed || c.base.placed, c.base.name, nil
		w.Require(c.tag, c.base.tag)
	}
	for _, name := range c.uses {
		if t, err := r.Type(name); err == nil { // AddClass names one that is missing
			w.Require(c.tag, t.ID)
		}
	}
	// The tags come first, so that Nebula's settexture hides Model's.
	registered.Components = slices.Concat(c.tags, c.uses)
	r.AddClass(registered)
	r.AliasClass(c.name, c.name)
	p.classes = append(p.classes, &c)
	return &c
}

// classOf returns the most derived class whose tag e has, or nil.
func (p *Plugin) classOf(e ecs.Entity) *class {
	for _, c := range slices.Backward(p.classes) {
		if p.app.World.Has(e, c.tag) {
			return c
		}
	}
	return nil
}
