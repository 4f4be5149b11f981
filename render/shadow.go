package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/registry"
)

// ShadowSettings say how shadows are drawn. A zero field is chosen by the
// engine, and more cheaply on a renderer that has no GPU.
type ShadowSettings struct {
	// Off leaves out all shadows, and all their cost.
	Off bool
	// Resolution is the side of each of the sun's cascades, from 256 to 4,096
	// texels. A spot light has half that, and each face of a point light a quarter.
	Resolution int
	// Cascades is the most maps that the sun has for each camera, from 1 to 4.
	Cascades int
	// Distance is how far from the camera the sun's shadows end, in metres.
	Distance float32
	// Softness is the radius of the filter, from 1 to 5 texels.
	Softness float32
	// Bias scales how far a point is lifted off its surface before it is
	// tested, up to 10. The engine's choice is 1.
	Bias float32
	// Budget is how many point and spot lights cast shadows at once, up to 16.
	// With -1 none does.
	Budget int
}

const maxShadowBudget = drawlist.MaxFaces / 6

func (s ShadowSettings) check() error {
	for _, f := range [...]struct {
		name          string
		value, lo, hi float32
	}{
		{"resolution", float32(s.Resolution), 256, 4096}, {"cascades", float32(s.Cascades), 1, drawlist.MaxCascades},
		{"distance", s.Distance, 0.001, 1e6}, {"softness", s.Softness, 1, 5}, {"bias", s.Bias, 0.01, 10},
		{"budget", float32(s.Budget), -1, maxShadowBudget},
	} {
		if f.value != 0 && !(f.value >= f.lo && f.value <= f.hi) {
			return fmt.Errorf("the shadows' %s is %v, but must be from %v to %v, or 0 to leave it to the engine", f.name, f.value, f.lo, f.hi)
		}
	}
	return nil
}

// on fills in what suits a renderer. Distance is left to each camera.
func (s ShadowSettings) on(renderer string) ShadowSettings {
	usual := ShadowSettings{Resolution: 2048, Cascades: 4, Softness: 3, Budget: 8}
	for _, name := range [...]string{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"} {
		if strings.Contains(renderer, name) {
			usual = ShadowSettings{Resolution: 1024, Cascades: 3, Softness: 2, Budget: 4}
		}
	}
	s.Resolution, s.Cascades = cmp.Or(s.Resolution, usual.Resolution), cmp.Or(s.Cascades, usual.Cascades)
	s.Softness, s.Bias, s.Budget = cmp.Or(s.Softness, usual.Softness), cmp.Or(s.Bias, 1), max(cmp.Or(s.Budget, usual.Budget), 0)
	return s
}

// Shadows returns the settings as they were given, with zero for those left to
// the engine.
func (p *Plugin) Shadows() ShadowSettings { return p.lights.shadows.settings }

// SetShadows changes how shadows are drawn. A bad value changes nothing.
func (p *Plugin) SetShadows(s ShadowSettings) error {
	err := s.check()
	if err == nil {
		p.lights.shadows.settings = s
	}
	return err
}

// shadowService is the component of /sys/servers/shadow. The settings are the plugin's.
type shadowService struct{}

func (p *Plugin) registerShadows(r *registry.Registry) {
	b := registry.ServiceAs(r, "shadow", "ShadowServer", shadowService{}).
		Doc("The settings of shadows. A number that is 0 is left to the engine.")
	r.AliasClass("ShadowServer", "nShadowServer", "nShadowServer2", "nSBufShadowServer")
	s := &p.lights.shadows.settings
	enabled, enable := func(ecs.Entity) bool { return !s.Off }, func(_ ecs.Entity, on bool) { s.Off = !on }
	b.Property("enabled", "Whether there are shadows at all.", enabled, enable)
	shadowSetting(b, s, &s.Resolution, "resolution", "The side of each of the sun's cascades, from 256 to 4096 texels; lamps have less.")
	shadowSetting(b, s, &s.Cascades, "cascades", "The most maps that the sun has for each camera, from 1 to 4.")
	shadowSetting(b, s, &s.Distance, "distance", "How far from the camera the sun's shadows end, in metres.")
	shadowSetting(b, s, &s.Softness, "softness", "The radius of the filter, from 1 to 5 texels.")
	shadowSetting(b, s, &s.Bias, "bias", "Scales how far a point is lifted off its surface before it is tested; raise it above 1 against stripes.")
	shadowSetting(b, s, &s.Budget, "budget", "How many point and spot lights cast shadows at once, up to 16; -1 for none.")
	b.Property("maps", "How many shadow maps the last frame drew.", func(ecs.Entity) int { return p.lights.shadows.maps }, nil)

	b.Method("setEnableShadows(on)", "Sets enabled, as in Nebula.", enable).Alias("setShowShadows", "setEnableShadows")
	b.Method("getEnableShadows()", "Returns enabled, as in Nebula.", enabled).Alias("getShowShadows", "getEnableShadows")
	zFail := false
	b.Method("setUseZFail(on)", "Has no effect, since it chose between Nebula's kinds of shadow volume.", func(_ ecs.Entity, on bool) { zFail = on })
	b.Method("getUseZFail()", "Returns what setUseZFail was given.", func(ecs.Entity) bool { return zFail })
}

func shadowSetting[T int | float32](b registry.Builder[shadowService], s *ShadowSettings, field *T, name, doc string) {
	b.Property(name, doc, func(ecs.Entity) T { return *field }, func(_ ecs.Entity, value T) error {
		before := *field
		*field = value
		err := s.check()
		if err != nil {
			*field = before
		}
		return err
	})
}
