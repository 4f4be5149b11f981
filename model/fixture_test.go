package model_test

import (
	"bytes"
	"errors"
	"image"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// game is an App whose "home:" holds files, and whose "art:" is the sample game's.
type game struct {
	*app.App
	tb     testing.TB
	render render.Plugin
	anim   anim.Plugin
	model  model.Plugin
	files  fstest.MapFS
	writes int64
	log    bytes.Buffer
	camera ecs.Entity
}

func newGame(tb testing.TB) *game {
	g := &game{App: app.New(), tb: tb, files: fstest.MapFS{}}
	tb.Cleanup(func() { g.ok(g.Close()) })
	g.Log = app.NewLog(&g.log)
	g.Assets.OnWarning(func(message string) { g.Log.Warn(message) })
	g.ok(g.Use(&scene.Plugin{}, &g.render, &g.anim, &g.model))
	g.ok(g.Assets.AssignFS("home", g.files))
	g.ok(g.Assets.AssignDir("art", filepath.Join(testenv.Root(tb), "games", "swarm", "assets")))
	g.camera = g.World.Spawn(render.Camera{}, scene.At(0, 0, 5))
	return g
}

func (g *game) ok(err error) {
	g.tb.Helper()
	if err != nil {
		g.tb.Fatal(err)
	}
}

func (g *game) add(name string, f *gltf.File) {
	data, err := gltf.Encode(f)
	g.ok(err)
	g.write(name, string(data))
}

// write gives each version of a file a later time than the last.
func (g *game) write(name, data string) {
	g.writes++
	g.files[name] = &fstest.MapFile{Data: []byte(data), ModTime: time.Unix(g.writes, 0)}
}

func (g *game) frames(n int) {
	g.tb.Helper()
	g.ok(g.RunFrames(n))
}

// record makes the game draw to a sink that does a GPU's sums on the CPU.
func (g *game) record() *recorder {
	r := new(recorder)
	ecs.Resource[drawlist.Builder](g.World).Attach(r)
	return r
}

type recorder struct {
	countOnly bool
	skins     int
	box       geom.Box // of every vertex
	points    []geom.Vec3
	tints     []drawlist.Tint
	calls     []drawlist.Call
	// What this frame freed.
	meshes   []*drawlist.Mesh
	textures []*drawlist.Texture
	front    int // triangles whose front faces +Z, as the call says to wind them
}

func (*recorder) Name() string                  { return "recorder" }
func (*recorder) Surface() drawlist.Surface     { return drawlist.Surface{Width: 64, Height: 64, Scale: 1} }
func (*recorder) Picture() (*image.RGBA, error) { return nil, errors.ErrUnsupported }

func (r *recorder) Submit(l *drawlist.List) error {
	if r.skins = len(l.Skins); r.countOnly {
		return nil
	}
	*r = recorder{skins: r.skins, box: geom.EmptyBox(), points: r.points[:0]}
	r.calls, r.meshes, r.textures = slices.Concat(l.Opaque, l.Glass, l.Blended), slices.Clone(l.FreeMeshes), slices.Clone(l.FreeTextures)
	for _, call := range r.calls {
		for n := range call.Len() {
			instance := call.Instance(n)
			r.draw(call, instance, l.Skins)
		}
	}
	return nil
}

func (r *recorder) draw(call drawlist.Call, instance drawlist.Instance, skins []geom.Affine) {
	m, first := call.Mesh, len(r.points)
	for v, p := range m.Positions {
		for t, target := range m.Morphs {
			if target.Positions != nil {
				p = p.Add(target.Positions[v].Mul(skins[int(instance.Morph)+t/12][t/4%3][t%4]))
			}
		}
		if m.Joints != nil {
			var sum geom.Vec3
			for k, joint := range m.Joints[v] {
				sum = sum.Add(skins[instance.Skin+uint32(joint)].Point(p).Mul(m.Weights[v][k]))
			}
			p = sum
		}
		p = instance.Matrix.Point(p)
		r.points, r.box = append(r.points, p), r.box.Extend(p)
	}
	r.tints = append(r.tints, instance.Tint)
	for i, p := 0, r.points[first:]; m.Primitive == drawlist.Triangles && i < len(m.Indices); i += 3 {
		a, b, c := p[m.Indices[i]], p[m.Indices[i+1]], p[m.Indices[i+2]]
		if b.Sub(a).Cross(c.Sub(a)).Z > 0 != call.Mirrored {
			r.front++
		}
	}
}

// slider is a triangle of 1 m that faces +Z, on a root node that its clip Slide
// moves 10 m along X in a second.
func slider(skinned bool) *gltf.File {
	node := gltf.Node{Parent: gltf.None, InScene: true, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}, Mesh: gltf.None, Skin: gltf.None}
	f := &gltf.File{
		Nodes: []gltf.Node{node, node},
		Meshes: []gltf.Mesh{{Primitives: []gltf.Primitive{{
			Material: gltf.None, Indices: []uint32{0, 1, 2}, Positions: []float32{0, 0, 0, 1, 0, 0, 0, 1, 0},
		}}}},
		Animations: []gltf.Animation{{Name: "Slide", Channels: []gltf.Channel{{Times: []float32{0, 1}, Values: []float32{0, 0, 0, 10, 0, 0}}}}},
	}
	f.Nodes[1].Mesh, f.Nodes[1].Parent = 0, 0
	if skinned {
		p := &f.Meshes[0].Primitives[0]
		p.Joints, p.Weights = make([]uint16, 12), slices.Repeat([]float32{1, 0, 0, 0}, 3)
		f.Skins = []gltf.Skin{{Joints: []int{0}, InverseBind: [][16]float32{{0: 1, 5: 1, 10: 1, 15: 1}}}}
		f.Nodes[1].Skin, f.Nodes[1].Parent = 0, gltf.None
	}
	return f
}

// steps is two triangles of 1 m that face +Z, a group each, from X = 0 and X = 2.
const steps = `type n3d2
numgroups 2
numvertices 6
vertexwidth 5
numtris 2
numedges 0
vertexcomps coord uv0
g 0 3 0 1 0 0
g 3 3 1 1 0 0
v 0 0 0 0 1
v 1 0 0 1 1
v 0 1 0 0 0
v 2 0 0 0 1
v 3 0 0 1 1
v 2 1 0 0 0
t 0 1 2
t 3 4 5
`

// texel is a TGA file of one grey pixel.
func texel(level byte) string {
	return string([]byte{2: 3, 12: 1, 14: 1, 16: 8, 18: level})
}
