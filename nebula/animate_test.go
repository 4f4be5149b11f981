package nebula_test

import (
	"math"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

const moving = header + `new ntransformanimator turn; turn.addeulerkey 0 0 0 0; turn.addeulerkey 2 0 360 0
new ntransformanimator rise; rise.setlooptype clamp; rise.addposkey 0 0 0 0; rise.addposkey 0.25 0 8 0; rise.addscalekey 0 9 9 9
rise.addquatkey 0 0 0 0 1; rise.addquatkey 1 0 0 1 0
new nvectoranimator fade; fade.setvectorname MatDiffuse; fade.addkey 0 1 1 1 1; fade.addkey 0.1 1 0 0 1; fade.addkey 0.3 0 0 0 1
new nuvanimator flow; flow.addposkey 0 0 0 0; flow.addposkey 0 2 1 4
new nintanimator sides; sides.setparamname CullMode; sides.setlooptype clamp; sides.addkey 0 2; sides.addkey 0.4 1
new nfloatanimator gloss; gloss.setparamname MatSpecularPower; gloss.addkey 0 0; gloss.addkey 1 64
new nfloatanimator reach; reach.setparamname LightRange; reach.addkey 0 0; reach.addkey 1 16
new ntransformcurveanimator hop; hop.setanimation hop.nanim2
new nshapenode door; door.setmesh leaf.n3d2; door.setrotatepivot 1 0 0; door.setposition 5 0 0
foreach a {turn fade flow sides gloss absent} { door.addanimator ../$a }
new nlightnode lamp; lamp.addanimator ../rise; lamp.addanimator ../reach
new ntransformnode ball; ball.addanimator ../hop`

const hop = `type nanim2
group 3 0 2 1 0.4 0 repeat
curve linear 0 1 0 0 0 0
curve quat -1 0 0 0 0 1
curve linear -1 0 2 2 2 0
key 0 0 0 0
key 0 8 0 0`

func TestAnimatorsPlayTheirKeys(t *testing.T) {
	f := newFixture(t)
	f.write("moving.n2", moving)
	f.write("hop.nanim2", hop)
	root := f.load("moving.n2")
	f.must(f.RunFrames(30))
	const door, lamp = "/usr/moving/door", "/usr/moving/lamp"
	// A quarter turn about Y around (1, 0, 0) takes the origin to (1, 0, 1).
	f.same("the door", scene.At(6, 0, 1).Rotated(geom.V3(0, 1, 0), math.Pi/2), *component[scene.Transform](f, door))
	f.same("the lamp", scene.At(0, 8, 0).Rotated(geom.V3(0, 0, 1), math.Pi/2), *component[scene.Transform](f, lamp))
	f.same("the ball", scene.At(0, 6, 0).Scaled(2), *component[scene.Transform](f, "/usr/moving/ball"))
	m := component[model.Model](f, door)
	f.same("the shader's parameters", []any{geom.RGB(0.5, 0, 0), true, geom.V2(0.25, 1), "32.0", float32(8)}, []any{
		m.Tint, m.DoubleSided, component[render.Material](f, door).UVOffset, f.eval(door + ".getfloat MatSpecularPower"), component[render.Light](f, lamp).Range,
	})
	f.same("allocations", 0.0, testing.AllocsPerRun(20, func() { _ = f.RunFrames(1) }))
	f.reload(root)
	f.warned()

	f.eval("/usr/moving/turn.setchannel lever; /sys/servers/variable.setfloatvariable lever -1")
	f.must(f.RunFrames(1))
	f.same("the door by a variable", geom.V3(7, 0, 0), component[scene.Transform](f, door).Position)
}

// The file turns its root by (360, 720, 0) degrees in 50 seconds, and takes the
// red out of its shape in 20.
func TestTheSampleTorusFollowsItsKeys(t *testing.T) {
	f := newFixture(t)
	f.must(f.Assets.AssignDir("samples", testenv.Shared(t, "nebula/export")))
	f.must(f.Assets.AssignAlias("meshes", "samples:meshes"))
	f.load("samples:gfxlib/examples/torus.n2")
	f.must(f.RunFrames(300))
	want := geom.AxisAngle(geom.V3(0, 1, 0), float32(radians(72))).Mul(geom.AxisAngle(geom.V3(1, 0, 0), float32(radians(36))))
	f.same("the rotation", want, component[scene.Transform](f, "/usr/torus").Rotation)
	f.same("the tint", geom.RGB(0.75, 1, 1), component[model.Model](f, "/usr/torus/shape0").Tint)
}
