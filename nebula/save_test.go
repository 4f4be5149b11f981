package nebula_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func TestAScriptsChangesAreSaved(t *testing.T) {
	f := newFixture(t)
	f.must(f.Assets.AssignDir("user", t.TempDir()))
	f.write("main.js", `import { nebula } from "carina";
const yard = nebula.load("yard.n2"), gate = yard.find("gate");
gate.position.x += 0.1234567;
gate.rotate([1, 0, 0], 0.3);
gate.find("leaf").tint = [0, 1, 0];
gate.find("lamp").intensity = 7;
nebula.load("smoke.n2", yard.path).endSize = 9;
nebula.save(yard, "user:yard.n2");
nebula.load("user:yard.n2", "/copy");`)
	f.must(f.scripts.Run("main.js"))
	f.same("the objects", f.nebula.Objects(f.find("/game/yard")), f.nebula.Objects(f.find("/copy/yard")))
	f.same("the gate's X", float32(2.1234567), component[scene.Transform](f, "/copy/yard/gate").Position.X)
	f.same("the tint", geom.RGB(0, 1, 0), component[model.Model](f, "/copy/yard/gate/leaf").Tint)
	f.same("the lamp", *component[render.Light](f, "/game/yard/gate/lamp"), *component[render.Light](f, "/copy/yard/gate/lamp"))
	f.same("the smoke", *component[particles.Emitter](f, "/game/yard/smoke"), *component[particles.Emitter](f, "/copy/yard/smoke"))
	f.same("an untouched envelope", true, strings.HasPrefix(f.eval("/copy/yard/smoke.getemissionfrequency"), "10.0 20.0 20.0 10.0"))
}

func TestOwnObjectsAreSavedAsNebulas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := newFixture(t)
		number := func(lo, hi float32) float32 { return rapid.Float32Range(lo, hi).Draw(t, "number") }
		flag := func() bool { return rapid.Bool().Draw(t, "flag") }
		color := func() geom.Color { return geom.RGBA(number(0, 1), number(0, 1), number(0, 1), number(0.1, 1)) }
		place := scene.At(number(-1e6, 1e6), number(-1, 1), 0).Rotated(geom.V3(1, number(-2, 2), 0), number(-4, 4)).Scaled(number(0.01, 9))
		m := model.Model{
			Source: "leaf.n3d2", Part: rapid.IntRange(0, 3).Draw(t, "part"), Tint: color(), Texture: `a "b" $c [d]\e.dds`,
			Blend: flag(), DoubleSided: flag(), Unlit: flag(), Hidden: flag(), Optional: true,
		}
		l := render.Light{Kind: render.LightKind(rapid.IntRange(0, 1).Draw(t, "kind")), Color: color(), Intensity: number(0.1, 50), Range: number(0.1, 99)}
		e := particles.Emitter{
			Rate: number(0, 500), Lifetime: number(0.1, 9), Velocity: geom.V3(0, number(-9, 9), 0), Gravity: geom.V3(0, number(-9, 9), 0),
			Spread: number(0, 3), SpeedVariation: number(0, 1), Size: number(0.1, 2), EndSize: number(0, 2), Color: color(), EndColor: color(), Additive: flag(),
		}
		node := "/own/" + registry.SafeName(rapid.OneOf(rapid.String(), rapid.StringMatching(`[ "$\[\]{};#.\\a　-]{1,5}`)).Draw(t, "name"))
		for i, c := range []any{place, m, l, e} {
			_, err := f.Registry.Place(node+[]string{"", "/m", "/l", "/e"}[i], c)
			f.must(err)
		}
		f.reload(f.find("/own"))
		f.warned()
		if got := *component[scene.Transform](f, "/copy"+node); got != place {
			t.Errorf("the transform is %v, want exactly %v", got, place)
		}
		f.same("the model", m, *component[model.Model](f, "/copy"+node+"/m"))
		f.same("the light", l, *component[render.Light](f, "/copy"+node+"/l"))
		f.same("the emitter", e, *component[particles.Emitter](f, "/copy"+node+"/e"))
	})
}

func TestEnvsKeepTheirValues(t *testing.T) {
	for letter, value := range map[string]string{"i": "2000000000", "f": "0.25", "f4": "1.0 2.0 3.0 4.0", "b": "true", "s": "word"} {
		f := newFixture(t)
		f.eval("new nenv /own/v; /own/v.set" + letter + " " + value)
		f.reload(f.find("/own"))
		f.warned()
		f.same(letter, value, f.eval("/copy/own/v.get"+letter))
	}
}

func TestWhatIsLostIsAWarning(t *testing.T) {
	f := newFixture(t)
	f.eval("new Node /own; new Shape /own/crate; new Emitter /own/dust; /own/dust.setdrag 2; new Node /own/unnamed")
	f.must(f.World.SetParent(f.World.Spawn(scene.At(1, 2, 3)), f.find("/own")))
	f.reload(f.find("/own"))
	f.warned("/own/crate is saved without", "its Shape", "Emitter.Drag", "lack of a name")
	f.same("the unnamed entity", "1.0 2.0 3.0", f.eval("/copy/own/unnamed_2.getposition"))

	component[scene.Transform](f, "/own/crate").Position.X = float32(math.NaN())
	if _, err := f.nebula.Encode(f.find("/own")); err == nil || !strings.Contains(err.Error(), "/own/crate") {
		t.Errorf("got %v for a position that is no number", err)
	}
}

func TestOnlyTheUserSavesAnywhere(t *testing.T) {
	f, user, elsewhere := newFixture(t), t.TempDir(), t.TempDir()
	f.must(f.Assets.AssignDir("user", user))
	f.must(f.Assets.AssignDir("out", elsewhere))
	f.write("scene.n2", header+".saveas {"+filepath.Join(elsewhere, "a.n2")+"}\n.saveas out:a.n2\n.saveas user:kept.n2\n")
	f.load("scene.n2")
	f.warned("scene.n2:2: ", "scene.n2:3: ", `only under "user:"`)
	f.eval("delete /usr/scene; get scene.n2")
	root := f.find("/scene")
	if f.nebula.Save(root, "out:a.n2") == nil || f.nebula.Save(root, "user:../a.n2") == nil {
		t.Error("a game has saved outside user:")
	}
	if files, _ := os.ReadDir(elsewhere); len(files) > 0 {
		t.Errorf("a game has written %v", files)
	}

	f.same("saveas", "true", f.eval("/scene.saveas out:b; /scene.saveas {"+filepath.Join(elsewhere, "c.n2")+"}"))
	for _, file := range []string{filepath.Join(user, "kept.n2"), filepath.Join(elsewhere, "b"), filepath.Join(elsewhere, "c.n2")} {
		f.same(file, f.encode(root), f.read(file))
	}
	if _, err := f.session.Eval("/scene.saveas out:gone/d.n2"); err == nil || !strings.Contains(err.Error(), "d.n2: no such file") {
		t.Errorf("got %v for a missing folder", err)
	}
}
