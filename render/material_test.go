package render_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/materials"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/snapshot"
)

const wavesShader = `uniform float speed = 1;
uniform vec3 wind, glow : source_color;
uniform sampler2D foam : source_color;
void fragment() {}`

// withArt gives a game the files a.png and waves.glsl, and returns the path of the latter.
func withArt(t *testing.T, g *game) string {
	t.Helper()
	dir := t.TempDir()
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 1))))
	must(t, os.WriteFile(filepath.Join(dir, "a.png"), picture.Bytes(), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "waves.glsl"), []byte(wavesShader), 0o600))
	must(t, g.Assets.AssignDir("home", dir))
	return filepath.Join(dir, "waves.glsl")
}

func (g *game) onlyMaterial(t *testing.T) *drawlist.Material {
	t.Helper()
	calls := g.frame(t).Opaque
	if len(calls) != 1 {
		t.Fatalf("%d calls, want 1", len(calls))
	}
	return calls[0].Material
}

func TestAMaterialChangesAShapeUntilItIsRemoved(t *testing.T) {
	g := newGame(t)
	withArt(t, g)
	shape, all := render.Shape{Kind: render.Plane, Texture: "a.png"}, ecs.NewMap[render.Material](g.World)
	e := g.World.Spawn(shape, render.Material{Metallic: 1, Roughness: 0.25, NormalMap: "a.png"})
	m := g.onlyMaterial(t)
	if m.Metallic != 1 || m.Gloss != 0.75 || !m.DoubleSided || m.Texture.Format != drawlist.SRGBA || m.NormalTexture.Format != drawlist.Data {
		t.Errorf("got %+v", m)
	}
	all.Get(e).Replace = true
	if g.onlyMaterial(t).Texture != nil {
		t.Error("the shape's texture was not replaced")
	}
	all.Remove(e)
	if m := g.onlyMaterial(t); m.Metallic != 0 || m.Texture == nil {
		t.Errorf("without the component: %+v", m)
	}
}

func TestEqualMaterialsShareACallWhateverHappened(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := newGame(t)
		all, query := ecs.NewMap[render.Material](g.World), ecs.NewQuery(g.World, ecs.With[render.Material]())
		var saved snapshot.Snapshot
		must(t, g.Snapshots.Take(&saved))
		for range 30 {
			var entities []ecs.Entity
			for rows := range query.Chunks() {
				entities = append(entities, rows.Entities()...)
			}
			value, action := float32(rapid.IntRange(0, 15).Draw(t, "metallic"))/16, rapid.IntRange(0, 8).Draw(t, "action")
			if len(entities) == 0 || action < 3 {
				g.World.Spawn(render.Shape{}, render.Material{Metallic: value})
			} else {
				switch e := rapid.SampledFrom(entities).Draw(t, "entity"); action {
				case 3:
					g.World.Destroy(e)
				case 4:
					must(t, g.Snapshots.Take(&saved))
				case 5:
					must(t, g.Snapshots.Restore(&saved))
				case 6:
					clone, err := g.Registry.Clone(e, "")
					must(t, err)
					all.Get(clone).Metallic = value
				default:
					all.Get(e).Metallic = value
				}
			}
			want := map[float32]int{}
			for rows := range query.Chunks() {
				for _, m := range all.ReadColumn(rows) {
					want[m.Metallic]++
				}
			}
			calls := g.frame(t).Opaque
			for _, c := range calls {
				if c.Len() != want[c.Material.Metallic] || len(calls) != len(want) {
					t.Fatalf("%d calls, one with %d of metallic %v; want %v", len(calls), c.Len(), c.Material.Metallic, want)
				}
			}
		}
	})
}

func TestAnimatedMaterialsStayBounded(t *testing.T) {
	g := newGame(t)
	withArt(t, g)
	g.discard = true
	all, resolved := ecs.NewMap[render.Material](g.World), ecs.NewMap[materials.Resolved](g.World)
	m := render.Material{Shader: "waves.glsl", AlbedoMap: "a.png"}
	must(t, m.SetParam("speed", 2))
	alone, twin, other := g.World.Spawn(render.Shape{}, m), g.World.Spawn(render.Shape{}, m), g.World.Spawn(render.Shape{}, m)
	addresses := map[*drawlist.Material]bool{}
	step := func() {
		all.Get(alone).Amount--
		all.Get(twin).Amount++
		all.Get(other).Amount++
		must(t, g.RunFrames(1))
		addresses[resolved.Read(alone).Material], addresses[resolved.Read(twin).Material] = true, true
	}
	for range 200 {
		step()
	}
	if allocations := testing.AllocsPerRun(200, step); allocations > 0 || len(addresses) > 20 {
		t.Errorf("%v allocations a frame, and %d materials in all", allocations, len(addresses))
	}
}

func TestParamsReachTheShaderAndSurviveReloadAndUnload(t *testing.T) {
	g := newGame(t)
	file := withArt(t, g)
	m := render.Material{Shader: "waves.glsl"}
	for name, value := range map[string]any{"speed": 3, "glow": geom.RGB(0.5, 1, 0), "wind": geom.V3(0.5, -4, 0), "foam": "a.png"} {
		must(t, m.SetParam(name, value))
	}
	g.World.Spawn(render.Shape{}, m)
	first := *g.onlyMaterial(t)
	p, now := first.Inputs.Params, first.Inputs.Time
	if p[0].Texture.Width != 3 || p[1].Value != drawlist.Linear(geom.RGB(0.5, 1, 0)) || p[2].Value[0] != 3 || p[3].Value[0] != 0.5 || p[3].Value[1] != -4 {
		t.Errorf("got %+v", p)
	}
	if n := g.Assets.Unload(); n != 0 && g.onlyMaterial(t).Inputs.Params[0].Texture != p[0].Texture {
		t.Error("a param's image was unloaded")
	}
	must(t, os.WriteFile(file, []byte(wavesShader+"\nvoid vertex() {}"), 0o600))
	g.Assets.Refresh()
	g.Assets.Update()
	if second := g.onlyMaterial(t); second.Shader == first.Shader || second.Inputs.Time <= now || len(second.Inputs.Params) != 4 {
		t.Errorf("after a reload: %+v", second.Inputs)
	}
}

func TestBadMaterialsAreNamedHeadless(t *testing.T) {
	g := newHeadless(t)
	withArt(t, g)
	type props = map[string]any
	for want, material := range map[string]props{
		"gone.png":              {"normalMap": "gone.png"},
		"least value, 1":        {"ior": 0.5},
		`has no uniform "sped"`: {"shader": "waves.glsl", "params": props{"sped": 1}},
		"param speed: expected": {"shader": "waves.glsl", "params": props{"speed": "fast"}},
		"param wind: expected":  {"shader": "waves.glsl", "params": props{"wind": []any{1.0, 2.0}}},
		"param foam: ":          {"shader": "waves.glsl", "params": props{"foam": "gone.png"}},
		"a.png:1: ":             {"shader": "a.png"},
	} {
		if _, err := g.Registry.Create("Shape", "/ball", props{"Material": material}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	g.World.Spawn(render.Shape{}, render.Material{Roughness: 2})
	_ = g.RunFrames(3)
	if want := "Material: roughness is 2, but must be from 0 to 1"; strings.Count(g.log.String(), want) != 1 {
		t.Errorf("the log has %q, want %q once", &g.log, want)
	}
}
