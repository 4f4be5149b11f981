package skin

import (
	"maps"

	"github.com/carina-engine/carina/geom"
)

// Mirror makes l hold what another library does, scaled for its own display.
func (l *Library) Mirror(of *Library) {
	l.empty()
	l.sources, l.parents, l.types, l.aliases = maps.Clone(of.sources), maps.Clone(of.parents), maps.Clone(of.types), maps.Clone(of.aliases)
	l.defaultFont, l.FindImage = of.defaultFont, of.FindImage
	for _, img := range of.images {
		l.AddImage(new(*img))
	}
	for _, f := range of.fonts {
		l.AddFont(new(*f))
	}
}

// ForgetWarnings lets each mistake be reported once more.
func (l *Library) ForgetWarnings() {
	clear(l.warned)
	clear(l.missed)
}

// Guest runs a function whose drawings belong to another library, and so have its
// display and density. That display has its corner at a place, and is cut to a clip.
func (s *Screen) Guest(l *Library, corner geom.Vec2, clip Rect, draw func()) {
	host, display := s.library, s.display
	s.corner = geom.V2(snap(corner.X*host.density), snap(corner.Y*host.density))
	s.display = display.Intersect(snapped(clip, host.density)).Intersect(snapped(Rect{Max: l.display}, l.density).Move(s.corner))
	s.library, s.bare.library = l, l
	draw()
	l.shaper.EndFrame()
	s.library, s.bare.library, s.display, s.corner = host, host, display, geom.Vec2{}
}
