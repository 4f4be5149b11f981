package suite

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing/fstest"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/gltf"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func animWorkloads() []Workload {
	return []Workload{
		{Name: "anim/crowd", N: 1000, Target: 0.4, Make: func(n int) (Pair, error) { return makeCrowd(n, newPuppet(false)) }},
		{Name: "anim/crowd-uneven", N: 1000, Make: func(n int) (Pair, error) { return makeCrowd(n, newPuppet(true)) }},
	}
}

const (
	crowdJoints = 60
	crowdBlend  = 0.4 // the weight of the second clip
)

// puppet is a humanoid with two looping clips of one second.
type puppet struct {
	parents [crowdJoints]int
	rest    [crowdJoints]geom.TRS
	unbind  [crowdJoints]geom.Affine
	clips   [2][crowdJoints]jointKeys
}

// jointKeys is a joint's tracks. Only some have one for their position.
type jointKeys struct {
	turnTimes, moveTimes []float32
	turns                []geom.Quat
	moves                []geom.Vec3
}

// newPuppet gives each track its own key times: some of 30 frames a second, as an
// exporter that drops needless keys leaves them, or if uneven, any times at all.
func newPuppet(uneven bool) *puppet {
	p, joints, random := new(puppet), 0, rand.New(rand.NewPCG(5, 6))
	u := func() float32 { return 2*random.Float32() - 1 }
	chain := func(parent, n int) int {
		for range n {
			p.parents[joints], parent, joints = parent, joints, joints+1
		}
		return parent
	}
	chest := chain(gltf.None, 5)
	head := chain(chest, 2)
	for range 3 {
		chain(head, 1)
	}
	for range 2 {
		chain(1, 6)
		hand := chain(chest, 4)
		for range 5 {
			chain(hand, 3)
		}
	}
	times := func() []float32 {
		times, kept := []float32{0}, 0.7+0.3*u()
		for frame := 1; frame < 30; frame++ {
			at := float32(frame)
			if uneven {
				at += 0.4 * u()
			}
			if random.Float32() < kept || frame%3 == 0 {
				times = append(times, at/30)
			}
		}
		return append(times, 1)
	}
	var placed [crowdJoints]geom.Affine
	for j, parent := range p.parents {
		p.rest[j] = geom.TRS{Position: geom.V3(u(), u(), u()).Mul(0.1), Rotation: geom.Euler(u(), u(), u()), Scale: geom.V3(1, 1, 1)}
		if placed[j] = p.rest[j].Affine(); parent != gltf.None {
			placed[j] = placed[parent].Mul(placed[j])
		}
		p.unbind[j] = placed[j].Inverse()
		for c := range p.clips {
			k, axis, start := &p.clips[c][j], geom.V3(u(), u(), u()), 3*u()
			wave := func(time float32) float32 { return float32(math.Sin(float64(start + 2*math.Pi*time))) }
			k.turnTimes = times()
			for _, time := range k.turnTimes {
				k.turns = append(k.turns, p.rest[j].Rotation.Mul(geom.AxisAngle(axis, 0.4*wave(time))))
			}
			if j%6 == 1 {
				k.moveTimes = times()
			}
			for _, time := range k.moveTimes {
				k.moves = append(k.moves, p.rest[j].Position.Add(axis.Mul(0.05*wave(time))))
			}
		}
	}
	return p
}

// file gives the puppet a triangle on each joint.
func (p *puppet) file() *gltf.File {
	f := &gltf.File{Skins: make([]gltf.Skin, 1), Animations: []gltf.Animation{{Name: "Walk"}, {Name: "Run"}}}
	skin, mesh := &f.Skins[0], gltf.Primitive{Material: gltf.None}
	for j, t := range p.rest {
		q, at := t.Rotation, p.unbind[j].Inverse().Translation()
		f.Nodes = append(f.Nodes, gltf.Node{
			Parent: p.parents[j], InScene: true, Mesh: gltf.None, Skin: gltf.None,
			Translation: t.Position.Mgl(), Rotation: [4]float32{q.X, q.Y, q.Z, q.W}, Scale: t.Scale.Mgl(),
		})
		skin.Joints, skin.InverseBind = append(skin.Joints, j), append(skin.InverseBind, p.unbind[j].Mgl())
		mesh.Positions = append(mesh.Positions, at.X, at.Y, at.Z, at.X+0.1, at.Y, at.Z, at.X, at.Y+0.1, at.Z)
		for v := range 3 {
			mesh.Indices = append(mesh.Indices, uint32(3*j+v))
			mesh.Joints, mesh.Weights = append(mesh.Joints, uint16(j), 0, 0, 0), append(mesh.Weights, 1, 0, 0, 0)
		}
		for c := range p.clips {
			k, a := &p.clips[c][j], &f.Animations[c]
			turn, move := gltf.Channel{Node: j, Path: gltf.Rotation, Times: k.turnTimes}, gltf.Channel{Node: j, Path: gltf.Translation, Times: k.moveTimes}
			for _, q := range k.turns {
				turn.Values = append(turn.Values, q.X, q.Y, q.Z, q.W)
			}
			for _, v := range k.moves {
				move.Values = append(move.Values, v.X, v.Y, v.Z)
			}
			if a.Channels = append(a.Channels, turn); k.moves != nil {
				a.Channels = append(a.Channels, move)
			}
		}
	}
	f.Meshes = []gltf.Mesh{{Primitives: []gltf.Primitive{mesh}}}
	f.Nodes = append(f.Nodes, gltf.Node{Parent: gltf.None, InScene: true, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}})
	return f
}

// skinSink keeps the last frame's skin matrices, which stay as they are until the next.
type skinSink struct {
	noDevice
	skins []geom.Affine
}

func (s *skinSink) Submit(l *drawlist.List) error {
	s.skins = l.Skins
	return nil
}

// makeCrowd times a whole tick and frame, in which every model is in view and posed.
// So the engine also pays for clocks, bounds, culling and batching, and turns at a
// steady rate between keys, none of which the floor does.
func makeCrowd(n int, p *puppet) (Pair, error) {
	data, err := gltf.Encode(p.file())
	if err != nil {
		return Pair{}, err
	}
	c := &cloud{app: app.New(), gfx: new(render.Plugin)}
	a, animation, models, sink := c.app, new(anim.Plugin), new(model.Plugin), new(skinSink)
	a.Systems.SetWorkers(1)
	if err := a.Use(&scene.Plugin{}, c.gfx, animation, models); err != nil {
		return Pair{}, err
	}
	models.FullRate = 0
	points := []anim.BlendPoint{{Clip: "Walk"}, {Clip: "Run", X: 1}}
	graph := anim.Graph{Parameters: map[string]any{"mix": crowdBlend}, Blends: []anim.Blend{{Name: "Move", X: "mix", Points: points}}}
	for _, err := range []error{c.simplify(), a.Assets.AssignFS("home", fstest.MapFS{"puppet.glb": {Data: data}}), animation.Define("crowd", graph)} {
		if err != nil {
			return Pair{}, err
		}
	}
	a.World.Spawn(scene.At(0, 0, 100), render.Camera{})
	ecs.Resource[drawlist.Builder](a.World).Attach(sink)
	times, random := make([]float64, n), rand.New(rand.NewPCG(7, 8))
	for i := range times {
		times[i] = random.Float64()
		a.World.Spawn(model.New("puppet.glb"), scene.At(float32(i%40-20), float32(i/40%40-20), 0), anim.Animator{Clip: "Move", Graph: "crowd", Time: times[i]})
	}
	skins := make([]geom.Affine, n*crowdJoints)
	return Pair{
		Close:  c.close,
		Engine: Side{Pass: c.frame, Sum: func() uint64 { return uint64(len(sink.skins)) }},
		Floor: Side{
			Pass: func() {
				var joints [crowdJoints]geom.Affine
				for i := range times {
					if times[i] += float64(float32(1.0 / 60)); times[i] >= 1 {
						times[i]--
					}
					p.pose((*[crowdJoints]geom.Affine)(skins[i*crowdJoints:]), &joints, float32(times[i]))
				}
			},
			// The sides round differently, so this counts the matrices on which they agree.
			Sum: func() (alike uint64) {
				for i := range skins {
					if i < len(sink.skins) && slices.EqualFunc(skins[i][:], sink.skins[i][:], nearRows) {
						alike++
					}
				}
				return max(alike, 1)
			},
		},
	}, nil
}

func nearRows(a, b [4]float32) bool {
	return slices.EqualFunc(a[:], b[:], func(x, y float32) bool { return math.Abs(float64(x-y)) < 2e-3 })
}
