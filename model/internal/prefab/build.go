package prefab

import (
	"errors"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/simd"
)

// builder is the state of one call of Build.
type builder struct {
	*Prefab
	file *gltf.File
	room int64 // bytes that may still be spent

	joints    []int // by node
	weights   []int // by node: where its morph weights start in the rig's
	numbers   []int // by mesh: the number of its first primitive
	rest      rig.Pose
	skins     map[int]int // where each skin's bones start
	shapes    map[shapeKey][]shape
	spans     map[int][]span // by mesh
	materials []drawlist.Material
	box       geom.Box
}

// Build makes the prefab of a file's default scene. The name is for messages.
func Build(name string, file *gltf.File) (*Prefab, error) {
	b := builder{
		Prefab: &Prefab{Rig: rig.Rig{Source: name}}, file: file, room: gltf.MaxBytes,
		skins: map[int]int{}, shapes: map[shapeKey][]shape{}, box: geom.EmptyBox(),
	}
	if err := b.buildMaterials(); err != nil {
		return nil, err
	}
	b.buildSkeleton()
	b.buildClips()
	b.findMorphs()
	b.nameJoints()
	for _, mesh := range file.Meshes {
		b.numbers = append(b.numbers, b.Primitives+1)
		b.Primitives += len(mesh.Primitives)
	}
	for i := range file.Nodes {
		if n := &file.Nodes[i]; n.InScene && n.Mesh != gltf.None {
			if err := b.buildParts(i); err != nil {
				return nil, err
			}
		}
	}
	b.buildLevels()
	b.layOutWeights()
	if err := b.buildNodes(); err != nil {
		return nil, err
	}
	b.Rest = b.NewPosture()
	b.Place(&b.rest, b.Rest)
	for i := range b.Parts {
		b.Parts[i].AtOrigin = b.Rest.Parts[i] == geom.Identity()
	}
	b.Rig.AtRest = b.box.Sphere()
	if s := b.Rig.AtRest; !s.Center.Mul(s.Radius).IsFinite() {
		return nil, errors.New("its transforms and vertices multiply to numbers too large to hold")
	}
	return b.Prefab, nil
}

func (b *builder) charge(bytes int64) error {
	if b.room -= bytes; b.room < 0 {
		return errors.New("its meshes, textures and paths come to more than the limit of 1 GiB")
	}
	return nil
}

func (b *builder) buildSkeleton() {
	nodes, r := b.file.Nodes, &b.Rig
	b.joints, b.weights = make([]int, len(nodes)), make([]int, len(nodes))
	for joint, i := range b.file.ParentsFirst() {
		n := &nodes[i]
		b.joints[i], b.weights[i] = joint, len(r.Weights)
		parent := rig.NoParent
		if n.Parent != gltf.None {
			parent = b.joints[n.Parent]
		}
		q := n.Rotation
		rest := geom.TRS{Position: geom.Vec3Of(n.Translation), Rotation: geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}, Scale: geom.Vec3Of(n.Scale)}
		if n.Matrix != nil {
			rest = geom.AffineOf(*n.Matrix).TRS()
		}
		if len(n.Weights) > 0 && n.Mesh != gltf.None {
			r.Faces = append(r.Faces, rig.Face{Joint: joint, First: len(r.Weights), Count: len(n.Weights), Names: b.file.Meshes[n.Mesh].TargetNames})
		}
		r.Parents, r.Rest, r.Weights = append(r.Parents, int32(parent)), append(r.Rest, rest), append(r.Weights, n.Weights...)
	}
	r.Extents, r.Sway = make([]rig.Extent, len(nodes)), make([]rig.Sway, len(r.Weights))
	b.rest.Mix(simd.Kernels{}, r, nil)
}

func (b *builder) buildClips() {
	properties := [...]rig.Property{gltf.Translation: rig.Position, gltf.Rotation: rig.Rotation, gltf.Scale: rig.Scale, gltf.Weights: rig.Weights}
	curves := [...]rig.Curve{gltf.Linear: rig.Linear, gltf.Step: rig.Step, gltf.Cubic: rig.Cubic}
	for _, a := range b.file.Animations {
		tracks := make([]rig.Track, len(a.Channels))
		for i, c := range a.Channels {
			tracks[i] = rig.Track{Target: b.joints[c.Node], Property: properties[c.Path], Curve: curves[c.Interpolation], Times: c.Times, Values: c.Values}
			if c.Path == gltf.Weights {
				tracks[i].Target = b.weights[c.Node]
			}
		}
		b.Rig.AddClip(a.Name, tracks)
	}
}

// buildParts adds a part for each primitive of a node's mesh.
func (b *builder) buildParts(node int) error {
	n := &b.file.Nodes[node]
	shapes, err := b.shapesOf(n)
	if err != nil {
		return err
	}
	for _, s := range shapes {
		if err := b.charge(int64(len(s.reach)) * 64); err != nil {
			return err
		}
		mesh := s.batch.Mesh
		part := Part{Batch: s.batch, number: s.number, joint: b.joints[node], skinned: mesh.Joints != nil, targets: s.targets, weights: b.weights[node]}
		// A rigid part is bounded like a skin of one bone.
		bones := []simd.Bone{{Joint: int32(part.joint), Unbind: geom.Identity()}}
		if part.skinned {
			first := b.skinOf(n.Skin)
			bones = b.bones[first:]
			part.Skin = uint32(first)
			_, part.mirrored = slices.BinarySearch(b.mirrored, first)
		}
		box, stretch := geom.EmptyBox(), float32(0)
		for i, reach := range s.reach {
			if !reach.IsEmpty() {
				joint, unbind := bones[i].Joint, bones[i].Unbind
				stretch = max(stretch, geom.Sphere{Radius: 1}.Transform(unbind).Radius)
				b.Rig.Extents[joint].Add(reach.Sphere().Transform(unbind))
				box = box.Union(reach.Transform(b.rest.Joints[joint].Mul(unbind)))
			}
		}
		b.noteSway(node, s.sizes, stretch)
		part.extent = s.reach[0].Sphere()
		part.Bounds, b.box = box.Sphere(), b.box.Union(box)
		b.Parts = append(b.Parts, part)
		if mesh.Primitive == drawlist.Triangles {
			b.Triangles += len(mesh.Indices) / 3
		}
	}
	return nil
}

// skinOf returns where a skin's bones start, adding them on first use.
func (b *builder) skinOf(skin int) int {
	first, ok := b.skins[skin]
	if ok {
		return first
	}
	first = len(b.bones)
	b.skins[skin] = first
	s := &b.file.Skins[skin]
	mirrored := b.rest.Joints[b.joints[s.Joints[0]]].Mul(geom.AffineOf(s.InverseBind[0])).Determinant() < 0
	for i, node := range s.Joints {
		if mirrored {
			b.mirrored = append(b.mirrored, len(b.bones))
		}
		b.bones = append(b.bones, simd.Bone{Joint: int32(b.joints[node]), Unbind: geom.AffineOf(s.InverseBind[i])})
	}
	return first
}
