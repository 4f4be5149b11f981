package gltf

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// meshUse is what a mesh asks of the nodes that show it.
type meshUse struct {
	joints  int   // how many joints a skin needs
	targets int   // morph targets
	cost    int64 // bytes that one more node is charged
}

func (d *decoder) meshes() (err error) {
	d.file.Meshes, err = each("meshes", d.doc.Meshes, d.mesh)
	return err
}

func (d *decoder) mesh(j *jsonMesh) (Mesh, error) {
	primitives, err := each("primitives", j.Primitives, d.primitive)
	if err != nil {
		return Mesh{}, err
	}
	// The format asks readers to skip a primitive without positions.
	primitives = slices.DeleteFunc(primitives, func(p Primitive) bool { return len(p.Positions) == 0 })
	const primitiveCost = 256
	var use meshUse
	for i := range primitives {
		p := &primitives[i]
		use.cost += primitiveCost
		use.targets = max(use.targets, len(p.Targets))
		if p.Joints != nil {
			use.joints = max(use.joints, int(slices.Max(p.Joints))+1)
		}
	}
	use.cost += 4*int64(use.targets) + 32*int64(use.joints)
	d.uses = append(d.uses, use)
	// Extras may hold anything, so names that do not fit are no error.
	var extras meshExtras
	if use.targets == 0 || json.Unmarshal(j.Extras, &extras) != nil || len(extras.TargetNames) != use.targets {
		extras.TargetNames = nil
	}
	return Mesh{Name: j.Name, Primitives: primitives, TargetNames: extras.TargetNames}, nil
}

func (d *decoder) primitive(j *jsonPrimitive) (p Primitive, err error) {
	if j.Attributes["POSITION"] == nil {
		return p, nil
	}
	if p.Material, err = optionalIndex("material", j.Material, len(d.doc.Materials)); err != nil {
		return p, err
	}
	if err := d.vertices(&p, j.Attributes); err != nil {
		return p, fmt.Errorf("attributes.%w", err)
	}
	count := len(p.Positions) / 3
	p.Targets, err = each("targets", j.Targets, func(attributes *map[string]*float64) (Target, error) {
		return d.target(*attributes, count)
	})
	if err != nil {
		return p, err
	}
	indices, err := d.indices(j.Indices, count)
	if err != nil {
		return p, err
	}
	mode, err := index("mode", new(or(j.Mode, glTriangles)), glTriangleFan+1)
	if err != nil {
		return p, fmt.Errorf("mode: %v is not one of glTF's", *j.Mode)
	}
	if mode != glTriangles && mode > glLines {
		if err := d.charge(int64(len(indices)) * 3 * 4); err != nil {
			return p, fmt.Errorf("mode: %w", err)
		}
	}
	p.Mode, p.Indices = assemble(mode, indices)
	return p, nil
}

// attribute returns the accessor of an attribute of count vertices, or nil if
// there is no such attribute.
func (d *decoder) attribute(attributes map[string]*float64, name string, count int, types ...string) (*accessor, error) {
	if attributes[name] == nil {
		return nil, nil
	}
	a, err := d.accessor(name, attributes[name], types...)
	if err != nil {
		return nil, err
	}
	if a.count != count {
		return nil, fmt.Errorf("%s: has %d elements, and the primitive has %d vertices", name, a.count, count)
	}
	return &a, nil
}

// shading returns an attribute that only affects looks, or nil.
func (d *decoder) shading(attributes map[string]*float64, name string, count int, types ...string) ([]float32, error) {
	a, err := d.attribute(attributes, name, count, types...)
	if a == nil {
		return nil, err
	}
	// Integer colours and weights mean fractions, whatever the flag says.
	a.normalized = a.normalized || slices.Contains(types, "VEC4")
	return a.lenient(), nil
}

func (d *decoder) vertices(p *Primitive, attributes map[string]*float64) error {
	positions, err := d.accessor("POSITION", attributes["POSITION"], "VEC3")
	if err != nil {
		return err
	}
	if p.Positions, err = d.exact("POSITION", &positions); err != nil {
		return err
	}
	count := positions.count
	if p.Normals, err = d.shading(attributes, "NORMAL", count, "VEC3"); err != nil {
		return err
	}
	if p.Tangents, err = d.shading(attributes, "TANGENT", count, "VEC4"); err != nil {
		return err
	}
	for set := range p.TexCoords {
		if p.TexCoords[set], err = d.shading(attributes, "TEXCOORD_"+strconv.Itoa(set), count, "VEC2"); err != nil {
			return err
		}
	}
	if p.Colors, err = d.shading(attributes, "COLOR_0", count, "VEC3", "VEC4"); err != nil {
		return err
	}
	if len(p.Colors) == 3*count {
		rgba := make([]float32, 0, 4*count)
		for rgb := range slices.Chunk(p.Colors, 3) {
			rgba = append(rgba, rgb[0], rgb[1], rgb[2], 1)
		}
		p.Colors = rgba
	}
	return d.influences(p, attributes, count)
}

// influences gives each vertex its four strongest joints, with weights that sum
// to 1. Real exports have sums far from it.
func (d *decoder) influences(p *Primitive, attributes map[string]*float64, count int) error {
	for set := 0; ; set++ {
		jointsName, weightsName := "JOINTS_"+strconv.Itoa(set), "WEIGHTS_"+strconv.Itoa(set)
		a, err := d.attribute(attributes, jointsName, count, "VEC4")
		if err != nil {
			return err
		}
		if a == nil {
			break
		}
		joints, err := a.integers(jointsName)
		if err != nil {
			return err
		}
		weights, err := d.shading(attributes, weightsName, count, "VEC4")
		if err != nil {
			return err
		}
		if weights == nil {
			return fmt.Errorf("%s: missing, and %s needs it", weightsName, jointsName)
		}
		if set == 0 {
			p.Joints, p.Weights = make([]uint16, 4*count), make([]float32, 4*count)
		}
		for i, w := range weights {
			if w > 0 && joints[i] > math.MaxUint16 {
				return fmt.Errorf("%s: joint %d is past the limit of %d", jointsName, joints[i], math.MaxUint16)
			}
			kept := p.Weights[i&^3:][:4]
			if weakest := slices.Index(kept, slices.Min(kept)); w > kept[weakest] {
				kept[weakest], p.Joints[i&^3+weakest] = w, uint16(joints[i])
			}
		}
	}
	for w := range slices.Chunk(p.Weights, 4) {
		sum := float64(w[0]) + float64(w[1]) + float64(w[2]) + float64(w[3])
		if sum == 0 {
			w[0], sum = 1, 1
		}
		for i := range w {
			w[i] = float32(float64(w[i]) / sum)
		}
	}
	return nil
}

func (d *decoder) target(attributes map[string]*float64, count int) (t Target, err error) {
	a, err := d.attribute(attributes, "POSITION", count, "VEC3")
	if err != nil {
		return t, err
	}
	if a != nil {
		if t.Positions, err = d.exact("POSITION", a); err != nil {
			return t, err
		}
	}
	if t.Normals, err = d.shading(attributes, "NORMAL", count, "VEC3"); err != nil {
		return t, err
	}
	t.Tangents, err = d.shading(attributes, "TANGENT", count, "VEC3", "VEC4")
	if len(t.Tangents) != 3*count {
		t.Tangents = nil // some exporters write four numbers, against the format
	}
	return t, err
}

// indices returns a primitive's indices, or 0, 1, 2... if it has none.
func (d *decoder) indices(ref *float64, vertices int) ([]uint32, error) {
	if ref == nil {
		if err := d.charge(int64(vertices) * 4); err != nil {
			return nil, fmt.Errorf("indices: %w", err)
		}
		indices := make([]uint32, vertices)
		for i := range indices {
			indices[i] = uint32(i)
		}
		return indices, nil
	}
	a, err := d.accessor("indices", ref, "SCALAR")
	if err != nil {
		return nil, err
	}
	indices, err := a.integers("indices")
	if err != nil {
		return nil, err
	}
	for i, v := range indices {
		if int64(v) >= int64(vertices) {
			return nil, fmt.Errorf("indices: element %d names vertex %d, and the primitive has %d", i, v, vertices)
		}
	}
	return indices, nil
}

// assemble turns any of the seven modes into a plain list, dropping indices
// that complete nothing.
func assemble(mode int, in []uint32) (Mode, []uint32) {
	n := len(in)
	switch mode {
	case glPoints:
		return Points, in
	case glLines:
		return Lines, in[:n-n%2]
	case glTriangles:
		return Triangles, in[:n-n%3]
	case glLineStrip, glLineLoop:
		out := make([]uint32, 0, 2*n)
		for i := 1; i < n; i++ {
			out = append(out, in[i-1], in[i])
		}
		if mode == glLineLoop && n > 1 {
			out = append(out, in[n-1], in[0])
		}
		return Lines, out
	}
	out := make([]uint32, 0, 3*n)
	for i := range n - 2 {
		if mode == glTriangleFan {
			out = append(out, in[i+1], in[i+2], in[0])
		} else {
			// Every other triangle of a strip is turned, to keep the winding.
			out = append(out, in[i], in[i+1+i%2], in[i+2-i%2])
		}
	}
	return Triangles, out
}
