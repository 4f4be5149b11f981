package viewport

import (
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/geom"
)

func TestAClickPicksByTriangles(t *testing.T) {
	b := openYard(t)
	hash := b.Hash()
	b.Press("Q")
	b.ClickAt(b.pixel(b.place("ball")))
	b.wantSelected("ball")
	// Within the ball's box, but past its rim.
	b.ClickAt(b.pixel(b.place("ball").Add(b.v.view.Right.Sub(b.v.view.Up).Mul(0.85))))
	b.wantSelected("floor")
	b.ClickAt(b.pixel(b.place("sun")).Add(geom.V2(8, 0)))
	b.wantSelected("sun")
	b.Down("Shift")
	b.ClickAt(b.pixel(b.place("crate")))
	b.wantSelected("sun", "crate")
	b.ClickAt(b.pixel(b.place("sun")))
	b.wantSelected("crate")
	b.Up("Shift")
	b.ClickAt(b.v.stage.Corner().Add(geom.V2(5, 5)))
	b.wantSelected()
	if b.Hash() != hash || b.SceneDocument().Dirty() {
		t.Error("selecting changed the scene")
	}
}

func TestClicksGoFromAnInstanceToItsPart(t *testing.T) {
	b := openYard(t)
	b.Press("Q")
	for _, want := range []string{"lamp", "lamp/post", "lamp/post"} {
		b.ClickAt(b.pixel(b.place("lamp/post")))
		b.wantSelected(want)
	}
}

func TestClicksGoFromAModelToItsNode(t *testing.T) {
	b := openScene(t, `{"version": 1, "children": [{"name": "twins", "class": "Model", "source": "twins.gltf"}]}`)
	b.Press("Q", "1", "Shift+F")
	for _, want := range []struct {
		path string
		left float32
	}{{"twins", -2}, {"twins/right", 2}} {
		b.ClickAt(b.pixel(geom.V3(2.2, 0.2, 0)))
		b.wantSelected(want.path)
		if low, _ := b.outlined(); low.Distance(b.pixel(geom.V3(want.left, 1, 0))) > 2 {
			t.Errorf("the outline of %s begins at %v", want.path, low)
		}
	}
	if len(b.v.icons.shown) != 0 {
		t.Errorf("%d icons stand for a model's nodes", len(b.v.icons.shown))
	}
}

func TestABoxSelectsWhatIsWhollyInside(t *testing.T) {
	b := openYard(t)
	b.Press("1")
	b.Drag(b.pixel(geom.V3(-3.5, 4, 0)), b.pixel(geom.V3(4, -0.5, 0)))
	b.wantSelected("crate", "sun", "lamp", "odd/child")
	b.dragWith("Shift+mouse:left", b.pixel(geom.V3(-4.1, 2.1, 0)), b.pixel(geom.V3(-1.9, -0.1, 0)))
	b.wantSelected("crate", "sun", "lamp", "odd/child", "ball")
}

func TestTheOutlineFollowsItsObjectWithoutATick(t *testing.T) {
	b := openYard(t)
	b.Press("1")
	b.choose("crate")
	for _, x := range []float32{0, 2} {
		b.Scene.Transforms.Get(b.object("crate")).Position.X = x
		b.Frames(1)
		if low, high := b.outlined(); low.Distance(b.pixel(geom.V3(x-0.5, 1, 0))) > 1 || high.Distance(b.pixel(geom.V3(x+0.5, 0, 0))) > 1 {
			t.Errorf("at %v the outline is from %v to %v", x, low, high)
		}
	}
}

func TestTheOutlineOfAFloorThatReachesBehindTheEye(t *testing.T) {
	b := openYard(t)
	b.v.camera = camera{Target: geom.V3(0, 1, 0), Distance: 2}
	b.choose("floor")
	if low, _ := b.outlined(); b.v.outline.mask.Loops() != 1 || geom.V2(0, low.Y-b.pixel(geom.V3(0, 0, -6)).Y).Len() > 1 {
		t.Errorf("%d loops, from %v", b.v.outline.mask.Loops(), low)
	}
}

func TestOnlyWhatDrawsNothingHasAnIcon(t *testing.T) {
	b := openYard(t)
	if shown := b.v.icons.shown; len(shown) != 1 || shown[0].e != b.object("sun") {
		t.Fatalf("the icons are %v", shown)
	}
	_, err := b.Create("Node", b.Root())
	b.Must(err)
	if b.Frames(1); len(b.v.icons.shown) != 2 {
		t.Errorf("%d icons with an empty node", len(b.v.icons.shown))
	}
}

func TestWhatHangsFromASocketIsOutlinedAtItsJoint(t *testing.T) {
	b := openScene(t, `{"version": 1, "children": [{"name": "twins", "class": "Model", "source": "twins.gltf", "unpack": "never", "children": [
		{"name": "hand", "class": "Node", "ModelSocket": {"node": "right"}, "children": [{"name": "ball", "class": "Shape", "shape": "sphere", "size": 0.5}]}]}]}`)
	b.v.camera = camera{Distance: 10}
	b.Frames(2)
	b.choose("twins/hand/ball")
	if low, high := b.outlined(); low.Lerp(high, 0.5).Distance(b.pixel(geom.V3(2, 0, 0))) > 3 {
		t.Errorf("the outline is from %v to %v, and the joint at %v", low, high, b.pixel(geom.V3(2, 0, 0)))
	}
}

func TestIconsDoNotCrowdTheView(t *testing.T) {
	b := openGame(t, edittest.Game{Start: "a.scene.json", Files: map[string]string{
		"torch.scene.json": `{"version": 1, "class": "Shape", "children": [{"name": "flame", "class": "Light", "position": [0, 1, 0]}]}`,
		"glow.scene.json":  `{"version": 1, "children": [{"name": "light", "class": "Light"}]}`,
		"a.scene.json": `{"version": 1, "children": [
			{"name": "torch", "prefab": "torch.scene.json"}, {"name": "glow", "prefab": "glow.scene.json", "position": [-2, 0, 0]},
			{"name": "far", "class": "Light", "position": [2, 0, 0]}, {"name": "near", "class": "Light", "position": [2, 0, 0.1]}]}`,
	}})
	b.v.camera = camera{Distance: 10}
	for _, c := range [][2]string{{"glow", "light near"}, {"torch", "flame light near"}, {"far", "far light near"}} {
		b.choose(c[0])
		var names []string
		for _, shown := range b.v.icons.shown {
			names = append(names, b.Registry.Name(shown.e))
		}
		if slices.Sort(names); strings.Join(names, " ") != c[1] {
			t.Errorf("with %s selected, the icons are %q", c[0], names)
		}
	}
}

func TestASceneOfSpritesOpensIn2D(t *testing.T) {
	b := openScene(t, flatland)
	pixel := func(x, y float32) geom.Vec2 { return b.pixel(geom.V3(x, y, 0)) }
	if !b.v.camera.Flat || pixel(0, 10).Y <= pixel(0, 0).Y || pixel(10, 0).X <= pixel(0, 0).X {
		t.Fatalf("the camera is %+v", b.v.camera)
	}
	b.Press("Q")
	for _, click := range []struct {
		x, y float32
		want []string
	}{{110, 110, []string{"over"}}, {60, 140, []string{"under"}}, {275, 25, nil}, {325, 25, []string{"map"}}} {
		b.ClickAt(pixel(click.x, click.y))
		b.wantSelected(click.want...)
	}
	b.choose("over")
	b.Press("W", "Y")
	b.Drag(pixel(100, 100), pixel(117, 77))
	b.wantNear(b.place("over"), geom.V3(116, 76, 7), 0)
}
