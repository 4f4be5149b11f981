// Package prefab turns a decoded model file into what all of its entities
// share: a rig, and parts that are ready to draw.
package prefab

import (
	"fmt"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/simd"
)

// Prefab is a loaded model.
type Prefab struct {
	Rig       rig.Rig
	Parts     []Part
	Rest      Posture
	Triangles int
	// Primitives counts those of all the file's meshes, whether drawn or not.
	Primitives int
	Nodes      []Node // by joint
	WantsNodes bool   // some node is Wanted
	HasExtras  bool   // some node has
	Version    uint64 // identifies the Nodes, with their names and places
	// Images has each image that a material uses. One that could not
	// be read has its fault, and a check stands in for it.
	Images []Image
	// Notes are faults that deserve only a warning, such as a missing MTL file.
	Notes []error

	bones []simd.Bone // the joints of all skins, end to end
	// Only an instance's matrix decides which faces are the front. So the bones of a skin
	// that mirrors are mirrored back, and the part's matrix mirrors instead.
	mirrored []int
	matrices int // in Posture.Skins
}

// Image is the outcome of reading a texture's picture.
type Image struct {
	Name string
	Err  error
}

// Warnings returns what is wrong with the file, short of making it useless.
func (p *Prefab) Warnings() (faults []error) {
	for _, img := range p.Images {
		if img.Err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", p.Rig.Source, img.Err))
		}
	}
	return faults
}

// Release frees a device's copies of the meshes and textures.
func (p *Prefab) Release(b *drawlist.Builder) {
	meshes, textures := map[*drawlist.Mesh]bool{}, map[*drawlist.Texture]bool{nil: true}
	for _, part := range p.Parts {
		if m := part.Batch.Mesh; !meshes[m] {
			meshes[m] = true
			b.ReleaseMesh(m)
		}
		for _, t := range part.Batch.Material.Textures() {
			if !textures[t] {
				textures[t] = true
				b.ReleaseTexture(t)
			}
		}
	}
}

// Part is a mesh with a material at one node. Parts that look alike share a batch.
type Part struct {
	Batch  *drawlist.Batch
	Skin   uint32      // where its matrices start in Posture.Skins
	Morph  uint32      // and its morph weights
	Bounds geom.Sphere // at rest, in the model's space
	// AtOrigin reports that its matrix at rest is the identity.
	AtOrigin bool
	// Sibling nodes named X_LOD0, X_LOD1 and so on are the Levels of one thing, of
	// which one is to be drawn. Level counts from the finest, and Group holds them
	// all at rest. Levels is 0 for a part that is always drawn.
	Level, Levels uint8
	Group         geom.Sphere

	extent   geom.Sphere // in its node's space, unless it is skinned
	group    int         // which of the file's sets of levels it is in
	number   int         // of its primitive among the file's, from 1
	joint    int         // its node
	skinned  bool        // then the node's own transform does not count
	mirrored bool        // see Prefab

	targets []gltf.Target // morph targets, of which Batch has the default mix
	weights int           // where their weights start in the rig's
}

// Posture is the matrices that draw a model in one pose.
type Posture struct {
	Skins []geom.Affine // for the GPU
	Parts []geom.Affine // from each part, once skinned, to the model's space
}

// Place fills out, whose slices are as long as those of p.Rest.
func (p *Prefab) Place(pose *rig.Pose, out Posture) {
	pose.Skin(out.Skins, p.bones)
	for _, i := range p.mirrored {
		out.Skins[i] = mirror().Mul(out.Skins[i])
	}
	for i := range p.Parts {
		part := &p.Parts[i]
		if part.targets != nil {
			p.placeWeights(part, pose.Weights, out.Skins)
		}
		switch {
		case !part.skinned:
			out.Parts[i] = pose.Joints[part.joint]
		case part.mirrored:
			out.Parts[i] = mirror()
		default:
			out.Parts[i] = geom.Identity()
		}
	}
}

func mirror() geom.Affine { return geom.Affine{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}} }

// NewPosture returns room for Place to fill.
func (p *Prefab) NewPosture() Posture {
	return Posture{Skins: make([]geom.Affine, p.matrices), Parts: make([]geom.Affine, len(p.Parts))}
}

// Is reports whether the part is of a primitive, counted from 1. 0 stands for any.
func (p *Part) Is(primitive int) bool { return primitive == 0 || p.number == primitive }

// Joint returns the joint of the part's node.
func (p *Part) Joint() int { return p.joint }

// Vertices calls visit with every vertex in the model's space, deformed on the
// CPU as the vertex shader deforms it, after morphing it to the given weights.
func (p *Prefab) Vertices(posture Posture, weights []float32, visit func(geom.Vec3)) {
	for i := range p.Parts {
		for _, position := range p.Deformed(&p.Parts[i], posture, weights) {
			visit(posture.Parts[i].Point(position))
		}
	}
}

// Deformed returns a part's positions, morphed and skinned. Do not change them.
func (p *Prefab) Deformed(part *Part, posture Posture, weights []float32) []geom.Vec3 {
	mesh := part.Batch.Mesh
	if len(part.targets) == 0 && !part.skinned {
		return mesh.Positions
	}
	positions := slices.Clone(mesh.Positions)
	for t, target := range part.targets {
		displace(positions, target.Positions, weights[part.weights+t]-p.Rig.Weights[part.weights+t])
	}
	for v := 0; v < len(positions) && part.skinned; v++ {
		var sum geom.Vec3
		for k, joint := range mesh.Joints[v] {
			sum = sum.Add(posture.Skins[part.Skin+uint32(joint)].Point(positions[v]).Mul(mesh.Weights[v][k]))
		}
		positions[v] = sum
	}
	return positions
}
