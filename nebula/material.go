package nebula

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
)

// Attributes carry what Nebula's own commands cannot say. Nebula loads and saves
// them like any others.
const (
	wholeMeshAttr = "carinaWholeMesh"
	hiddenAttr    = "carinaHidden"
	unlitAttr     = "carinaUnlit"
	intensityAttr = "carinaIntensity"
)

// Direct3D's numbers.
const (
	cullNone, cullClockwise                  = 1, 2
	blendOne, blendAlpha, blendOneMinusAlpha = 2, 5, 6
)

const (
	diffuseMap = "DiffMap0"
	firstLayer = "0"
	maxGroup   = 1 << 20
)

func modelOf(s settings) model.Model {
	name := strings.ToLower(s.get(shader, "").Text)
	glows := slices.Contains([]string{"additive", "sun", "stars", "cloud", "horizon"}, name)
	m := model.Model{
		Source:      asset.ID(s.get(mesh, "").Text),
		Part:        int(s.get(groupIndex, "").Numbers[0]) + 1,
		Texture:     asset.ID(s.get(textureParam, diffuseMap).Text),
		Tint:        s.color("MatDiffuse"),
		Blend:       glows || strings.Contains(name, "alpha"),
		Unlit:       glows || name == "sky" || name == "skybox" || name == "gui3d",
		DoubleSided: s.get(intParam, "CullMode").at(0) == cullNone,
		Hidden:      s.get(boolAttr, hiddenAttr).flag(),
		Optional:    true,
	}
	if s.has(boolAttr, unlitAttr) {
		m.Unlit = s.get(boolAttr, unlitAttr).flag()
	}
	if m.Part == 1 && s.get(boolAttr, wholeMeshAttr).flag() {
		m.Part = 0
	}
	return m
}

// followModel returns settings that stand for m.
func followModel(s settings, m model.Model) settings {
	was := modelOf(s)
	if m.Source != was.Source {
		s = s.withText(mesh, "", string(m.Source))
	}
	if m.Part != was.Part {
		s = s.withNumbers(groupIndex, "", float32(min(max(m.Part-1, 0), maxGroup)))
		if m.Part == 0 || s.has(boolAttr, wholeMeshAttr) {
			s = s.withFlag(boolAttr, wholeMeshAttr, m.Part == 0)
		}
	}
	if m.Texture != was.Texture {
		s = s.withText(textureParam, diffuseMap, string(m.Texture))
	}
	if m.Tint != was.Tint {
		s = s.withColor("MatDiffuse", m.Tint)
	}
	switch {
	case m.Blend && !was.Blend:
		s = s.withText(shader, "", "alpha").withBlending(blendOneMinusAlpha)
	case !m.Blend && (was.Blend || m.Source != was.Source && !s.has(shader, "")):
		s = s.withText(shader, "", "static")
	}
	switch {
	case m.DoubleSided == was.DoubleSided:
	case m.DoubleSided:
		s = s.withNumbers(intParam, "CullMode", cullNone)
	default:
		s = s.withNumbers(intParam, "CullMode", cullClockwise)
	}
	if m.Unlit != modelOf(s).Unlit {
		s = s.withFlag(boolAttr, unlitAttr, m.Unlit)
	}
	if m.Hidden != was.Hidden {
		s = s.withFlag(boolAttr, hiddenAttr, m.Hidden)
	}
	return s
}

func (s settings) withBlending(destination float32) settings {
	return s.withNumbers(intParam, "AlphaSrcBlend", blendAlpha).withNumbers(intParam, "AlphaDstBlend", destination)
}

func lightOf(s settings) render.Light {
	l := render.Light{Color: s.color("LightDiffuse"), Intensity: 1, Range: 10}
	if s.has(floatParam, "LightRange") {
		l.Range = max(s.get(floatParam, "LightRange").at(0), 0)
	}
	if s.get(lightType, "").Text != "Directional" {
		l.Kind, l.Intensity = render.Point, intensityOver(l.Range)
	}
	if s.has(floatAttr, intensityAttr) {
		l.Intensity = max(s.get(floatAttr, intensityAttr).at(0), 0)
	}
	return l
}

// intensityOver shows a point light's full colour a quarter of the way out. Nebula's
// light fades evenly over its range, and ours with the square of the distance.
func intensityOver(reach float32) float32 {
	quarter := min(reach, 1e9) / 4
	return quarter * quarter
}

// followLight returns settings that stand for l.
func followLight(s settings, l render.Light) settings {
	was := lightOf(s)
	switch l.Kind {
	case was.Kind:
	case render.Point, render.Spot:
		s = s.withText(lightType, "", "Point")
	default:
		s = s.withText(lightType, "", "Directional")
	}
	if l.Range != was.Range {
		s = s.withNumbers(floatParam, "LightRange", l.Range)
	}
	if l.Color != was.Color {
		s = s.withColor("LightDiffuse", l.Color)
	}
	if l.Intensity != lightOf(s).Intensity {
		s = s.withNumbers(floatAttr, intensityAttr, l.Intensity)
	}
	return s
}
