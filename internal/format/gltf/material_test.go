package gltf

import (
	"math"
	"strings"
	"testing"
)

func TestSpecularGlossinessBecomesMetallicRoughness(t *testing.T) {
	for values, want := range map[string][5]float32{ // colour, metalness, roughness
		`"diffuseFactor": [0.5, 0.25, 0, 1], "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.25`: {0.5, 0.25, 0, 0, 0.75},
		`"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25]`:                                   {1, 0.75, 0.25, 1, 0},
		`"diffuseTexture": {"index": 0}`: {1, 1, 1, 0, 0},
	} {
		m := mustDecode(t, triangle(t, `"scenes"`, `"extensionsRequired": ["KHR_materials_pbrSpecularGlossiness"], "scenes"`,
			`{"pbrMetallicRoughness"`, `{"extensions": {"KHR_materials_pbrSpecularGlossiness": {`+values+`}}, "pbrMetallicRoughness"`), nil).Materials[0]
		for i, got := range [...]float32{m.BaseColor[0], m.BaseColor[1], m.BaseColor[2], m.Metallic, m.Roughness} {
			if math.Abs(float64(got-want[i])) > 1e-6 {
				t.Errorf("%s: got %+v, want %v", values, m, want)
			}
		}
	}
}

func TestCamerasLightsAndExtras(t *testing.T) {
	fixtures := []string{
		`{"name": "spare"}`, `{"camera": 0, "extras": {"a": [1, 2]}, "extensions": {"KHR_lights_punctual": {"light": 0}}}`,
		`"scenes"`, `"cameras": [{"type": "orthographic", "orthographic": {"xmag": 9, "ymag": 2, "znear": 1, "zfar": 5}}],
		"extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]}}, "scenes"`,
	}
	n := mustDecode(t, triangle(t, fixtures...), nil).Nodes[2]
	if *n.Camera != (Camera{Height: 4, Near: 1, Far: 5}) || n.Extras != `{"a":[1,2]}` ||
		*n.Light != (Light{Kind: Spot, Color: [3]float32{1, 1, 1}, Intensity: 1, Outer: math.Pi / 4}) {
		t.Errorf("got %+v, %+v and %s", *n.Camera, *n.Light, n.Extras)
	}
	for want, edit := range map[string][]string{
		"nodes[2].camera: there is no number 1":                    {`"camera": 0`, `"camera": 1`},
		`extensions.KHR_lights_punctual.lights[0].type: is "area"`: {`"type": "spot"`, `"type": "area"`},
	} {
		if _, err := Decode(triangle(t, append(fixtures, edit...)...), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
