package prefab

import (
	"fmt"
	"hash/fnv"
	"math"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/render"
)

// Node is what a joint's object is made of.
type Node struct {
	InScene bool
	// Wanted says that it gets an object without being asked for. Its ancestors then do too.
	Wanted bool
	Light  *render.Light
	Camera *render.Camera
	// Fixtures identifies Light and Camera, and is 0 without them.
	Fixtures uint64
	Extras   string // a JSON object, or empty
}

// buildNodes wants every named node outside the skeletons, and any that carries
// more than a mesh.
func (b *builder) buildNodes() error {
	nodes, scale := b.file.Nodes, lightScale(b.file)
	b.Nodes = make([]Node, len(nodes))
	skeletal, lengths, version := make([]bool, len(nodes)), make([]int64, len(nodes)), fnv.New64a()
	for _, skin := range b.file.Skins {
		for _, node := range skin.Joints {
			skeletal[b.joints[node]] = true
		}
	}
	for joint, i := range b.file.ParentsFirst() {
		in, n, parent := &nodes[i], &b.Nodes[joint], b.Rig.Parents[joint]
		if lengths[joint] = int64(len(b.Rig.Names.Name(joint))) + 1; parent != rig.NoParent {
			skeletal[joint], lengths[joint] = skeletal[joint] || skeletal[parent], lengths[joint]+lengths[parent]
		}
		*n = Node{InScene: in.InScene, Light: lightOf(in.Light, scale), Camera: cameraOf(in.Camera), Extras: in.Extras}
		if n.Light != nil || n.Camera != nil {
			h := fnv.New64a()
			_, _ = fmt.Fprint(h, in.Light, in.Camera, scale) // a hash takes anything
			n.Fixtures = h.Sum64()
		}
		b.HasExtras = b.HasExtras || n.Extras != ""
		wanted := in.InScene && (in.Name != "" && !skeletal[joint] || n.Fixtures != 0 || len(n.Additions()) > 0)
		for j := int32(joint); wanted && j != rig.NoParent && !b.Nodes[j].Wanted; j = b.Rig.Parents[j] {
			b.Nodes[j].Wanted, b.Nodes[j].InScene, b.WantsNodes = true, true, true
			if err := b.charge(lengths[j]); err != nil {
				return err
			}
		}
		_, _ = fmt.Fprintln(version, b.Rig.Names.Name(joint), parent, b.Rig.Rest[joint], wanted, in.InScene, n.Fixtures, n.Extras)
	}
	b.Version = version.Sum64()
	return nil
}

// lightScale takes a file's intensities to ours. Blender by default multiplies its
// watts by 683 lumens, which only an exposure for daylight would undo; no file says
// whether it did, but the sizes do.
func lightScale(f *gltf.File) float32 {
	const lumensPerWatt, brightSun, brightLamp = 683, 100, 400
	for i := range f.Nodes {
		l := f.Nodes[i].Light
		if l != nil && strings.Contains(f.Generator, "Blender") && (l.Intensity > brightLamp || l.Kind == gltf.Directional && l.Intensity > brightSun) {
			return 1 / (lumensPerWatt * math.Pi)
		}
	}
	return 1 / math.Pi
}

func lightOf(l *gltf.Light, scale float32) *render.Light {
	if l == nil {
		return nil
	}
	kinds := [...]render.LightKind{gltf.Directional: render.Directional, gltf.Point: render.Point, gltf.Spot: render.Spot}
	unit := func(v float32) float32 { return max(0, min(v, 1)) }
	out := &render.Light{
		Kind: kinds[l.Kind], Color: geom.RGB(unit(l.Color[0]), unit(l.Color[1]), unit(l.Color[2])).SRGB(),
		Intensity: l.Intensity * scale, Range: l.Range, Angle: l.Outer, InnerAngle: l.Inner,
	}
	if l.Range == 0 && l.Kind != gltf.Directional {
		out.Range = 16 * float32(math.Sqrt(float64(out.Intensity))) // where it has faded to 1/256
	}
	return out
}

func cameraOf(c *gltf.Camera) *render.Camera {
	if c == nil {
		return nil
	}
	out := &render.Camera{FOV: c.FOV, Height: c.Height, Near: min(max(c.Near, 1e-3), 1e30), Far: c.Far, Disabled: true}
	if out.Far <= out.Near {
		out.Far = max(1e4, 1e5*out.Near)
	}
	return out
}
