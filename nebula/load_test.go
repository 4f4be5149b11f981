package nebula_test

import (
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func TestGetBuildsTheEnginesComponents(t *testing.T) {
	f := newFixture(t)
	f.same("get", "/usr/yard", f.eval("new nroot /usr; sel /usr; get yard.n2"))
	f.same("the current object", "/usr", f.eval("psel"))
	f.same("warnings", 1, strings.Count(f.log.String(), "\n"))
	f.warned("yard.n2", "nweathervane")

	// A quarter turn about Y around (1, 0, 0) takes the origin to (1, 0, 1).
	f.same("the gate", geom.V3(2, 0, -1), component[scene.Transform](f, "/usr/yard/gate").Position)
	f.same("the leaf", model.Model{
		Source: "leaf.n3d2", Part: 1, Tint: geom.RGBA(0.5, 0.25, 0.125, 0.75), Blend: true, DoubleSided: true, Optional: true,
	}, *component[model.Model](f, "/usr/yard/gate/leaf"))
	f.same("the lamp", render.Light{Kind: render.Point, Color: geom.RGB(1, 0.8, 0.6), Intensity: 4, Range: 8},
		*component[render.Light](f, "/usr/yard/gate/lamp"))
	f.same("the saved text", f.read("testdata/yard.n2"), f.encode(f.find("/usr/yard")))
}

func TestEnvelopesBecomeAnEmitter(t *testing.T) {
	f := newFixture(t)
	f.load("smoke.n2")
	e := component[particles.Emitter](f, "/usr/smoke")
	f.same("the rate", []any{float32(20), particles.Curve{{Y: 0.5}, {X: 0.25, Y: 1}, {X: 0.75, Y: 1}, {X: 1, Y: 0.5}}, float32(10), true},
		[]any{e.Rate, e.RateOverTime, e.Duration, e.Loop})
	f.same("the birthplace", []any{particles.Mesh, "leaf.n3d2", 1}, []any{e.Shape, string(e.Surface), e.SurfacePart})
	f.same("the mean lifetime and speed", []float32{2, 2}, []float32{e.Lifetime * (1 - e.LifetimeVariation/2), e.Outward * (1 - e.SpeedVariation/2)})
	f.same("the rest", []any{geom.V3(0, -3, 0), float32(radians(30)), float32(math.Sqrt2), float32(3 * math.Sqrt2), true},
		[]any{e.Gravity, e.Spread, e.Size, e.EndSize, e.Additive})

	f.eval(`sel /usr/smoke; .setparticlealpha 0 1 0.5 0 0.1 0.6 0 0 0; .setparticlergb 1 1 0 1 0 0 0 0 1 0 0 0 0.25 0.5
		.setparticlesize 1 1 1 1 0.2 0.8 1 0.5 1; .settiletexture 4; .setstartdelay 30; .setparticlerotationvelocity 2 2 2 2 0.2 0.8 0 0 0`)
	e = component[particles.Emitter](f, "/usr/smoke")
	f.same("the curves", []float32{0.75, 0, 0.75, 40, 2}, []float32{e.AlphaOverLife.At(0.35), e.RateOverTime.At(0.7), e.RateOverTime.At(0.75 + 0.125/4), e.Duration, e.Spin})
	f.same("a colour", particles.Stop{At: 0.5, Color: geom.RGB(0, 0, 1)}, e.ColorOverLife[2])
	if half := e.Size * e.SizeOverLife.At(0.5) / math.Sqrt2; math.Abs(float64(half)-0.5) > 1e-3 || e.Rows != 4 || !e.RandomFrame {
		t.Errorf("the size at the wave's trough is %v, with %d rows", half, e.Rows)
	}
	f.must(f.RunFrames(2))
	f.reload(f.find("/usr/smoke"))
	f.warned()
}

func TestBadCommandsWarnAndLoadingGoesOn(t *testing.T) {
	f := newFixture(t)
	f.write("odd.n2", header+".setposition 1 2\n.setscael 2 2 2\n.setquat 0 0 0 0\nnew nlightnode l\nl.settype Laser\n.setposition 4 5 6\n")
	f.load("odd.n2")
	f.warned("odd.n2:2: ", "setposition X Y Z", "odd.n2:3: ", `"setscale"`, "odd.n2:4: ", "odd.n2:6: ", "Directional")
	f.same("the transform", scene.At(4, 5, 6), *component[scene.Transform](f, "/usr/odd"))
}

func TestAFailedNewLeavesTheRestInPlace(t *testing.T) {
	f := newFixture(t)
	f.write("odd.n2", header+"new a\n\tsel a\r\n\t.setposition 1 2 3\nsel ..\nnew nroot b")
	f.load("odd.n2")
	f.warned("odd.n2:2: ", "odd.n2:3: ", "/usr/odd/a stands in")
	f.same("the children", "a b ", f.eval("sel /usr/odd; dir"))
	f.same("the positions", "0.0 0.0 0.0, 1.0 2.0 3.0", f.eval(".getposition")+", "+f.eval("a.getposition"))
}

func TestFailedLoadsChangeNothing(t *testing.T) {
	f := newFixture(t)
	f.load("yard.n2")
	f.write("plain.n2", "new nroot /x")
	f.write("packed.n2", "0BON\x2c\x00$parser:nbinscriptserver$ $class:nroot$")
	f.write("lua.n2", "# $parser:nluaserver$ $class:nroot$")
	f.write("classless.n2", "# $parser:ntclserver$")
	f.write("odd.n2", "# $parser:ntclserver$ $class:3d$")
	f.write("deep/yard.n2", "# $parser:ntclserver$ $class:nnovel$")
	before, classes := f.hash(), len(f.Registry.Classes())
	for _, c := range []struct{ file, parent, want string }{
		{"yard.n2", "/usr", "/usr/yard is there already"}, {"deep/yard.n2", "/usr", "there already"}, {"yard.n2", "usr", "slash"},
		{"plain.n2", "/a/b", "header"}, {"packed.n2", "/a/b", "binary .n2"}, {"lua.n2", "/a", "nluaserver"},
		{"classless.n2", "/a", "no class"}, {"odd.n2", "/a", `"3d"`}, {"yrad.n2", "/a", `"yard.n2"`},
	} {
		_, err := f.nebula.Load(asset.ID(c.file), c.parent)
		if err == nil || !strings.Contains(err.Error(), c.file) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.file, err, c.want)
		}
		if f.hash() != before || len(f.Registry.Classes()) != classes {
			t.Errorf("%s has changed the world", c.file)
		}
	}
	if _, err := f.session.Eval("get packed.n2"); err == nil || !strings.Contains(err.Error(), "binary .n2") {
		t.Errorf("get gives %v for a binary file", err)
	}
}

func TestScenesLoadOthersButNotThemselves(t *testing.T) {
	f := newFixture(t)
	f.write("town.n2", header+"get smoke.n2\nget town.n2\nnew nroot well")
	f.load("town.n2")
	f.warned("town.n2:3: ", "loads itself")
	f.same("the children", "smoke well ", f.eval("sel /usr/town; dir"))
}

func TestMissingFilesAreWarnings(t *testing.T) {
	f := newFixture(t)
	f.write("lost.n2", header+`new nshapenode a; a.setmesh gone.n3d2
new nshapenode b; b.setmesh leaf.n3d2; b.settexture DiffMap0 gone.dds
new nparticleshapenode c; c.setmesh nowhere.n3d2; c.settexture DiffMap0 spark.dds; c.setspreadangle 5`)
	root := f.load("lost.n2")
	f.must(f.RunFrames(2))
	f.must(f.Err())
	f.warned("gone.n3d2", "gone.dds", "nowhere.n3d2", "spark.dds")
	f.reload(root)
	f.same("the missing texture's name", "spark.dds", f.eval("/copy/lost/c.gettexture DiffMap0"))
}

func TestRunTakesAScriptOrAScene(t *testing.T) {
	f := newFixture(t)
	f.write("start.n2", "new nroot /a\nnosuch\nnew nroot /b")
	if _, err := f.nebula.Run("start.n2"); err == nil || !strings.Contains(err.Error(), "start.n2:2") {
		t.Errorf("got %v", err)
	}
	f.same("what the script made", "1 0", f.eval("exists /a")+" "+f.eval("exists /b"))
	root, err := f.nebula.Run("yard.n2")
	f.must(err)
	f.same("the root", "/game/yard", f.Registry.Path(root))
}
