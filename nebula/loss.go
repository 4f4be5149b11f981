package nebula

import (
	"math"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/render"
)

// unheld lists what e has that its saved commands would not bring back.
func (p *Plugin) unheld(e ecs.Entity, c *class, st state) (lost []string) {
	r := p.app.Registry
	var held []string
	if registryx.IsImplicit(r, e) {
		held = []string{"Transform"}
	} else if c == nil && r.ClassOf(e).Name == envClass {
		held = []string{envClass}
	}
	if c != nil {
		held = slices.Concat(held, c.tags, p.heldBy(e, c))
		actual, saved := p.partsOf(e, c), c.derive(st.Settings, st.Birth)
		lost = differences(reflect.ValueOf(actual), reflect.ValueOf(saved))
		if ext := strings.ToLower(path.Ext(string(actual.Model.Source))); ext == ".glb" || ext == ".gltf" || ext == ".obj" {
			p.warnf("%s is saved with the mesh %s, which Nebula itself cannot read", r.Describe(e), actual.Model.Source)
		}
	}
	for _, t := range r.TypesOf(e) {
		if !slices.Contains(held, t.Name) {
			lost = append(lost, "its "+t.Name)
		}
	}
	if len(r.Connections(e)) > 0 {
		lost = append(lost, "its signals' connections")
	}
	if r.Name(e) == "" && e != r.Root() {
		lost = append(lost, "its lack of a name")
	}
	return lost
}

// heldBy names the engine's components of e that class c accounts for.
func (p *Plugin) heldBy(e ecs.Entity, c *class) (held []string) {
	if c.placed {
		held = append(held, "Transform")
	}
	if m := p.veil.models.Read(e); c.view == modelView || m != nil && m.Source == "" {
		held = append(held, "Model")
	}
	if a := ecs.NewMap[anim.Animator](p.app.World).Read(e); a != nil && a.Clip == "" {
		held = append(held, "Animator")
	}
	if m := p.player.materials.Read(e); m != nil && onlyMaps(*m) {
		held = append(held, "Material")
	}
	if c.view == lightView {
		held = append(held, "Light")
	} else if c.view.emits() {
		held = append(held, "Emitter")
	}
	return held
}

// onlyMaps reports whether m is what a shape gets to move its texture.
func onlyMaps(m render.Material) bool {
	white := geom.RGB(1, 1, 1)
	return reflect.DeepEqual(m, render.Material{
		Roughness: mappingOnly.Roughness, UVOffset: m.UVOffset, UVScale: m.UVScale,
		Albedo: white, AttenuationColor: white, NormalScale: 1, EmissionStrength: 1, IOR: 1.5, AlphaCutoff: 0.5,
	})
}

// differences names the fields in which two values of type parts differ.
func differences(a, b reflect.Value) (names []string) {
	for i := range a.NumField() {
		part := a.Type().Field(i)
		for j := range part.Type.NumField() {
			if !alikeValues(a.Field(i).Field(j), b.Field(i).Field(j)) {
				names = append(names, part.Name+"."+part.Type.Field(j).Name)
			}
		}
	}
	return names
}

// alike is equality but for rounding.
func alike[T any](a, b T) bool { return alikeValues(reflect.ValueOf(a), reflect.ValueOf(b)) }

func alikeValues(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Float32:
		return math.Abs(a.Float()-b.Float()) <= 1e-5*max(math.Abs(a.Float()), 1)
	case reflect.Struct:
		for i := range a.NumField() {
			if !alikeValues(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Slice:
		for i := range min(a.Len(), b.Len()) {
			if !alikeValues(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return a.Len() == b.Len()
	default:
		return a.Equal(b)
	}
}
