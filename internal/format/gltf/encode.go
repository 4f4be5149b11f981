package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Encode writes f as a self-contained .glb file. It expects what Decode
// guarantees, and the same File always gives the same bytes.
func Encode(f *File) ([]byte, error) {
	e := encoder{shared: map[string]*float64{}}
	e.doc.Asset.Version = "2.0"
	e.doc.Asset.Generator = f.Generator
	e.nodes(f.Nodes)
	for i := range f.Meshes {
		e.mesh(&f.Meshes[i])
	}
	for i := range f.Skins {
		e.skin(&f.Skins[i])
	}
	for i := range f.Materials {
		e.material(&f.Materials[i])
	}
	for _, img := range f.Images {
		mime := "image/jpeg"
		if bytes.HasPrefix(img.Data, []byte("\x89PNG")) {
			mime = "image/png"
		}
		e.doc.Images = append(e.doc.Images, jsonImage{MimeType: mime, BufferView: e.view(img.Data, 0)})
	}
	for i := range f.Animations {
		e.animation(&f.Animations[i])
	}
	if len(e.bin) > 0 {
		e.doc.Buffers = []jsonBuffer{{ByteLength: float64(len(e.bin))}}
	}
	text, err := json.Marshal(&e.doc)
	if err != nil {
		return nil, fmt.Errorf("encoding glTF: %w", err)
	}
	return pack(text, e.bin), nil
}

// pack joins JSON and binary data into a GLB.
func pack(text, bin []byte) []byte {
	out := binary.LittleEndian.AppendUint64([]byte(glbMagic), 2) // the version, and room for the length
	chunk := func(kind string, data []byte, padding byte) {
		out = binary.LittleEndian.AppendUint32(out, uint32(len(data)+3)&^3)
		out = pad(append(append(out, kind...), data...), padding)
	}
	chunk(chunkJSON, text, ' ')
	if len(bin) > 0 {
		chunk(chunkBinary, bin, 0)
	}
	binary.LittleEndian.PutUint32(out[8:], uint32(len(out)))
	return out
}

func pad(b []byte, with byte) []byte {
	for len(b)%4 != 0 {
		b = append(b, with)
	}
	return b
}

type encoder struct {
	doc    document
	bin    []byte
	shared map[string]*float64 // accessors by their type and bytes
}

// reference is the inverse of optionalIndex.
func reference(i int) *float64 {
	if i == None {
		return nil
	}
	return new(float64(i))
}

// add appends an object to a list, and returns a reference to it.
func add[T any](list *[]T, v T) *float64 {
	*list = append(*list, v)
	return reference(len(*list) - 1)
}

func (e *encoder) view(data []byte, target float64) *float64 {
	v := jsonBufferView{Buffer: reference(0), ByteOffset: float64(len(e.bin)), ByteLength: float64(len(data)), Target: target}
	e.bin = pad(append(e.bin, data...), 0)
	return add(&e.doc.BufferViews, v)
}

func (e *encoder) accessor(a jsonAccessor, data []byte, target float64) *float64 {
	key := fmt.Sprint(a.Type, a.ComponentType, a.Min, target) + string(data)
	if e.shared[key] == nil {
		a.BufferView = e.view(data, target)
		a.Count = float64(len(data) / typeWidth(a.Type) / componentSize(a.ComponentType))
		e.shared[key] = add(&e.doc.Accessors, a)
	}
	return e.shared[key]
}

// floats stores values. The format wants the range of positions and of times.
func (e *encoder) floats(kind string, values []float32, target float64, ranged bool) *float64 {
	a := jsonAccessor{Type: kind, ComponentType: glFloat}
	width := typeWidth(kind)
	var data []byte
	for i, v := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
		if c := i % width; ranged && i < width {
			a.Min, a.Max = append(a.Min, float64(v)), append(a.Max, float64(v))
		} else if ranged {
			a.Min[c], a.Max[c] = min(a.Min[c], float64(v)), max(a.Max[c], float64(v))
		}
	}
	return e.accessor(a, data, target)
}

// integers stores values in the smallest type that holds them. A type's
// greatest value is left unused, since among indices it restarts a strip.
func integers[T uint16 | uint32](e *encoder, kind string, values []T, target float64) *float64 {
	component := glUnsignedByte
	for _, v := range values {
		if uint32(v) >= math.MaxUint16 {
			component = glUnsignedInt
		} else if v >= math.MaxUint8 {
			component = max(component, glUnsignedShort)
		}
	}
	var data []byte
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, uint32(v))[:len(data)+componentSize(component)]
	}
	return e.accessor(jsonAccessor{Type: kind, ComponentType: float64(component)}, data, target)
}

// unless returns v, or nil if it is the default.
func unless(v []float32, standard ...float32) []float32 {
	if slices.Equal(v, standard) {
		return nil
	}
	return v
}

func (e *encoder) nodes(nodes []Node) {
	e.doc.Nodes = make([]jsonNode, len(nodes))
	var scene jsonScene
	for i := range nodes {
		n, j := &nodes[i], &e.doc.Nodes[i]
		j.Name, j.Mesh, j.Skin, j.Weights = n.Name, reference(n.Mesh), reference(n.Skin), n.Weights
		e.equip(j, n)
		if n.Matrix != nil {
			j.Matrix = n.Matrix[:]
		} else {
			j.Translation = unless(n.Translation[:], 0, 0, 0)
			j.Rotation = unless(n.Rotation[:], 0, 0, 0, 1)
			j.Scale = unless(n.Scale[:], 1, 1, 1)
		}
		if n.Parent != None {
			e.doc.Nodes[n.Parent].Children = append(e.doc.Nodes[n.Parent].Children, float64(i))
		}
		if n.InScene && (n.Parent == None || !nodes[n.Parent].InScene) {
			scene.Nodes = append(scene.Nodes, float64(i))
		}
	}
	e.doc.Scene = add(&e.doc.Scenes, scene)
}

func (e *encoder) mesh(m *Mesh) {
	j := jsonMesh{Name: m.Name}
	if m.TargetNames != nil {
		j.Extras, _ = json.Marshal(meshExtras{m.TargetNames}) // strings cannot fail
	}
	attribute := func(to map[string]*float64, name, kind string, values []float32) {
		if values != nil {
			to[name] = e.floats(kind, values, glArrayBuffer, name == "POSITION")
		}
	}
	for i := range m.Primitives {
		p := &m.Primitives[i]
		jp := jsonPrimitive{Attributes: map[string]*float64{}, Material: reference(p.Material)}
		jp.Mode = reference([]int{Triangles: None, Lines: glLines, Points: glPoints}[p.Mode])
		jp.Indices = integers(e, "SCALAR", p.Indices, glElementArrayBuffer)
		attribute(jp.Attributes, "POSITION", "VEC3", p.Positions)
		attribute(jp.Attributes, "NORMAL", "VEC3", p.Normals)
		attribute(jp.Attributes, "TANGENT", "VEC4", p.Tangents)
		attribute(jp.Attributes, "COLOR_0", "VEC4", p.Colors)
		attribute(jp.Attributes, "WEIGHTS_0", "VEC4", p.Weights)
		for set, uv := range p.TexCoords {
			attribute(jp.Attributes, "TEXCOORD_"+strconv.Itoa(set), "VEC2", uv)
		}
		if p.Joints != nil {
			jp.Attributes["JOINTS_0"] = integers(e, "VEC4", p.Joints, glArrayBuffer)
		}
		for _, t := range p.Targets {
			jt := map[string]*float64{}
			attribute(jt, "POSITION", "VEC3", t.Positions)
			attribute(jt, "NORMAL", "VEC3", t.Normals)
			attribute(jt, "TANGENT", "VEC3", t.Tangents)
			jp.Targets = append(jp.Targets, jt)
		}
		j.Primitives = append(j.Primitives, jp)
	}
	add(&e.doc.Meshes, j)
}

func (e *encoder) skin(s *Skin) {
	var j jsonSkin
	var matrices []float32
	for i, node := range s.Joints {
		j.Joints = append(j.Joints, float64(node))
		matrices = append(matrices, s.InverseBind[i][:]...)
	}
	j.InverseBindMatrices = e.floats("MAT4", matrices, 0, false)
	add(&e.doc.Skins, j)
}

func (e *encoder) use(extension string) {
	if !slices.Contains(e.doc.ExtensionsUsed, extension) {
		e.doc.ExtensionsUsed = append(e.doc.ExtensionsUsed, extension)
	}
}

func (e *encoder) material(m *Material) {
	j := jsonMaterial{Name: m.Name, DoubleSided: m.DoubleSided, EmissiveFactor: unless(m.Emissive[:], 0, 0, 0)}
	j.PBR.BaseColorFactor = unless(m.BaseColor[:], 1, 1, 1, 1)
	j.PBR.MetallicFactor, j.PBR.RoughnessFactor = &m.Metallic, &m.Roughness
	j.AlphaMode = []string{Opaque: "", Mask: "MASK", Blend: "BLEND"}[m.AlphaMode]
	if m.AlphaMode == Mask {
		j.AlphaCutoff = &m.AlphaCutoff
	}
	if m.Unlit {
		j.Extensions.Unlit = &struct{}{}
		e.use("KHR_materials_unlit")
	}
	for _, t := range mapsOf(m, &j) {
		*t.info = e.texture(*t.texture)
	}
	if j.NormalTexture != nil {
		j.NormalTexture.Scale = &m.NormalScale
	}
	if j.OcclusionTexture != nil {
		j.OcclusionTexture.Strength = &m.OcclusionStrength
	}
	if x := &j.Extensions; m.Transmission > 0 {
		x.Transmission.Factor, x.IOR.IOR = m.Transmission, &m.IOR
		x.Volume.Thickness, x.Volume.Distance, x.Volume.Color = m.Thickness, m.AttenuationDistance, m.AttenuationColor[:]
		e.use("KHR_materials_transmission")
		e.use("KHR_materials_ior")
		e.use("KHR_materials_volume")
	}
	add(&e.doc.Materials, j)
}

func (e *encoder) texture(t *Texture) *jsonTextureInfo {
	if t == nil {
		return nil
	}
	wraps := []float64{Repeat: 0, Clamp: glClampToEdge, Mirror: glMirroredRepeat}
	s := jsonSampler{WrapS: wraps[t.Sampler.WrapS], WrapT: wraps[t.Sampler.WrapT]}
	if t.Sampler.Nearest {
		s.MagFilter = glNearest
	}
	if t.Sampler.NoMipmaps {
		s.MinFilter = glLinear
	}
	texture := jsonTexture{Source: reference(t.Image), Sampler: add(&e.doc.Samplers, s)}
	info := &jsonTextureInfo{Index: add(&e.doc.Textures, texture), TexCoord: float64(t.TexCoord)}
	if x := t.Transform; x != nil {
		info.Extensions.Transform = &jsonTransform{Offset: x.Offset[:], Rotation: x.Rotation, Scale: x.Scale[:]}
		e.use("KHR_texture_transform")
	}
	return info
}

func (e *encoder) animation(a *Animation) {
	j := jsonAnimation{Name: a.Name}
	for _, c := range a.Channels {
		jc := jsonChannel{Sampler: add(&j.Samplers, jsonKeys{
			Input:         e.floats("SCALAR", c.Times, 0, true),
			Output:        e.floats(pathTypes()[c.Path], c.Values, 0, false),
			Interpolation: interpolationNames()[c.Interpolation],
		})}
		jc.Target.Node, jc.Target.Path = reference(c.Node), pathNames()[c.Path]
		j.Channels = append(j.Channels, jc)
	}
	add(&e.doc.Animations, j)
}
