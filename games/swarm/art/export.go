package main

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf" //nolint:depguard // A build tool, which the game does not link.
)

// glb returns the figure as a file. Joint i is node i, and the mesh comes last.
func (f *figure) glb() ([]byte, error) {
	texture, err := encodePNG(f.atlas.NRGBA)
	if err != nil {
		return nil, err
	}
	material := gltf.DefaultMaterial()
	material.Name, material.Metallic, material.Roughness = f.name, 0, 0.6
	material.BaseColorTexture = &gltf.Texture{Sampler: gltf.Sampler{WrapT: gltf.Clamp}}
	file := gltf.File{
		Meshes:    []gltf.Mesh{{Name: f.name, Primitives: []gltf.Primitive{f.primitive()}}},
		Skins:     make([]gltf.Skin, 1),
		Materials: []gltf.Material{material},
		Images:    []gltf.Image{{Data: texture}},
	}
	node := gltf.Node{InScene: true, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}, Mesh: gltf.None, Skin: gltf.None}
	skin := &file.Skins[0]
	for i, j := range f.joints {
		node.Name, node.Parent, node.Translation = j.name, j.parent, f.offset(i).Mgl()
		file.Nodes = append(file.Nodes, node)
		skin.Joints = append(skin.Joints, i)
		unbind := geom.TRS{Position: j.at.Neg(), Scale: geom.V3(1, 1, 1)}
		skin.InverseBind = append(skin.InverseBind, unbind.Affine().Mgl())
	}
	node.Name, node.Parent, node.Translation, node.Mesh, node.Skin = f.name, gltf.None, [3]float32{}, 0, 0
	for _, m := range f.morphs {
		node.Weights, file.Meshes[0].TargetNames = append(node.Weights, 0), append(file.Meshes[0].TargetNames, m.name)
	}
	file.Nodes = append(file.Nodes, node)
	for _, c := range f.clips {
		file.Animations = append(file.Animations, f.animation(c))
	}
	return gltf.Encode(&file)
}

// offset returns where a joint rests in its parent's space.
func (f *figure) offset(joint int) geom.Vec3 {
	j := f.joints[joint]
	if j.parent == noParent {
		return j.at
	}
	return j.at.Sub(f.joints[j.parent].at)
}

func (f *figure) primitive() gltf.Primitive {
	p := gltf.Primitive{Indices: f.indices}
	for _, v := range f.vertices {
		p.Positions = append(p.Positions, v.position.X, v.position.Y, v.position.Z)
		p.Normals = append(p.Normals, v.normal.X, v.normal.Y, v.normal.Z)
		p.TexCoords[0] = append(p.TexCoords[0], v.uv.X, v.uv.Y)
		if a, b := uint16(v.binding[0]), uint16(v.binding[1]); a == b {
			p.Joints, p.Weights = append(p.Joints, a, 0, 0, 0), append(p.Weights, 1, 0, 0, 0)
		} else {
			p.Joints, p.Weights = append(p.Joints, a, b, 0, 0), append(p.Weights, 0.5, 0.5, 0, 0)
		}
	}
	for _, m := range f.morphs {
		offsets := make([]float32, len(p.Positions))
		for i, o := range m.offsets {
			copy(offsets[3*(m.first+i):], []float32{o.X, o.Y, o.Z})
		}
		p.Targets = append(p.Targets, gltf.Target{Positions: offsets})
	}
	return p
}

// animation samples a clip into channels for the joints that it moves.
func (f *figure) animation(c clip) gltf.Animation {
	const steps = 20
	var times []float32
	tracks := make([][]motion, len(f.joints))
	for step := range steps + 1 {
		times = append(times, c.seconds*float32(step)/steps)
		pose := make([]motion, len(f.joints))
		key := step % steps
		if c.once {
			key = step
		}
		c.pose(2*math.Pi*float32(key)/steps, pose)
		pose[0].move = pose[0].move.Add(c.travel.Mul(float32(step) / steps))
		for i, m := range pose {
			tracks[i] = append(tracks[i], m)
		}
	}
	a := gltf.Animation{Name: c.name}
	for i, track := range tracks {
		turns := gltf.Channel{Node: i, Path: gltf.Rotation, Times: times}
		moves := gltf.Channel{Node: i, Path: gltf.Translation, Times: times}
		for _, m := range track {
			q, p := geom.Euler(m.turn.X, m.turn.Y, m.turn.Z), f.offset(i).Add(m.move)
			turns.Values, moves.Values = append(turns.Values, q.X, q.Y, q.Z, q.W), append(moves.Values, p.X, p.Y, p.Z)
		}
		if slices.ContainsFunc(track, func(m motion) bool { return m.turn != geom.Vec3{} }) {
			a.Channels = append(a.Channels, turns)
		}
		if slices.ContainsFunc(track, func(m motion) bool { return m.move != geom.Vec3{} }) {
			a.Channels = append(a.Channels, moves)
		}
	}
	return a
}
