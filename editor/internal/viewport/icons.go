package viewport

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
)

const (
	iconRadius = 13
	mostIcons  = 128 // the nearest show
	// A scene of more objects is surveyed only in every tenth frame while it keeps changing.
	crowd = 5000
)

// icons stand for the objects that draw nothing.
type icons struct {
	stale   bool // bearers is out of date
	moved   bool // shown is
	wait    int  // frames until the next survey
	view    gizmo.View
	drawn   map[ecs.Entity]bool
	holders map[ecs.Entity]bool // what has something drawn below it
	parts   map[ecs.Entity]bool // the bearers in an instance that can be clicked without them
	bearers []ecs.Entity
	shown   []icon // from near to far
	images  []iconImage
}

type icon struct {
	e     ecs.Entity
	at    geom.Vec2
	depth float32
}

type iconImage struct {
	gui.Image
	of ecs.Entity
}

// survey finds the objects that have a place and no mesh. Bare groups, and the bare
// nodes of models, are left to the tree.
func (v *viewport) survey() {
	s := &v.icons
	if s.drawn == nil {
		s.drawn, s.holders, s.parts = map[ecs.Entity]bool{}, map[ecs.Entity]bool{}, map[ecs.Entity]bool{}
	}
	clear(s.drawn)
	clear(s.holders)
	clear(s.parts)
	note := func(e ecs.Entity) {
		s.drawn[e] = true
		for e = v.World.Parent(e); !e.IsZero() && !s.holders[e]; e = v.World.Parent(e) {
			s.holders[e] = true
		}
	}
	v.drawers(v.objects.sources.List, note)
	v.drawers(v.objects.sources.Flat, note)
	s.bearers, s.stale, s.moved = s.bearers[:0], false, true
	root, nodes := v.Root(), v.objects.nodes
	for c := range v.objects.placed.Chunks() {
		bare := !slices.ContainsFunc(v.Registry.TypesOf(c.Entities()[0]), func(t *registry.Type) bool {
			return t.ID != v.Scene.Transforms.ID() && t.ID != nodes.ID()
		})
		for _, e := range c.Entities() {
			if s.drawn[e] || e == root || e.IsLocal() && v.Registry.Name(e) == "" {
				continue
			}
			if empty := v.World.NextChild(e, ecs.Entity{}).IsZero(); !nodes.Has(e) && empty || !bare && (empty || v.Levels.Source(e) == "") {
				s.bearers = append(s.bearers, e)
				for above := v.World.Parent(e); above != root && !above.IsZero(); above = v.World.Parent(above) {
					if (s.drawn[above] || s.holders[above]) && v.Levels.Source(above) != "" {
						s.parts[e] = true
					}
				}
			}
		}
	}
	for i := range s.images {
		s.images[i].of = ecs.Entity{}
	}
	s.wait = 10 * min(v.objects.placed.Count()/crowd, 1)
}

// placeIcons finds the nearest that are in view, and do not lie behind another.
func (v *viewport) placeIcons() {
	s, reach := &v.icons, float32(1e30)
	s.shown, s.moved, s.view = s.shown[:0], false, v.view
	trim := func() {
		slices.SortStableFunc(s.shown, func(a, b icon) int { return cmp.Compare(a.depth, b.depth) })
		if len(s.shown) > mostIcons {
			s.shown, reach = s.shown[:mostIcons], s.shown[mostIcons].depth
		}
	}
	for _, e := range s.bearers {
		world := v.objects.worlds.Read(e)
		if world == nil || s.parts[e] && !v.inSelection(e) {
			continue
		}
		seen := v.view.Seen(v.flattened(world.Translation()))
		at := v.view.Pixel(seen)
		if seen.Z >= v.view.Near && seen.Z < reach && min(at.X, at.Y, v.view.Size.X-at.X, v.view.Size.Y-at.Y) > -iconRadius {
			if s.shown = append(s.shown, icon{e, geom.V2(gizmo.Snap(at.X, 1), gizmo.Snap(at.Y, 1)), seen.Z}); len(s.shown) == 2*mostIcons {
				trim()
			}
		}
	}
	trim()
	apart := s.shown[:0]
	for _, next := range s.shown {
		if v.Selected(next.e) || !slices.ContainsFunc(apart, func(nearer icon) bool { return nearer.at.Distance(next.at) < 2*iconRadius }) {
			apart = append(apart, next)
		}
	}
	s.shown = apart
	for i, shown := range s.shown {
		if i == len(s.images) {
			s.images = append(s.images, iconImage{Image: gui.Add[gui.Image](v.area, fmt.Sprint("icon", i))})
			s.images[i].SetSize(geom.V2(look.IconSize, look.IconSize))
			v.Fail(s.images[i].SetProperty(passThrough, "true"))
		}
		image := &s.images[i]
		if image.SetPosition(shown.at.Sub(geom.V2(look.IconSize/2, look.IconSize/2))); image.of != shown.e {
			image.of = shown.e
			v.Fail(image.SetImage(look.ObjectIcon(v.Registry, shown.e)))
		}
	}
}

// show makes the first so many images visible.
func (s *icons) show(count int) {
	for i, image := range s.images {
		image.SetVisible(i < count)
	}
}

func (v *viewport) iconAt(at geom.Vec2) ecs.Entity {
	for _, shown := range v.icons.shown {
		if v.Icons && shown.at.Distance(at) <= iconRadius && v.World.Alive(shown.e) {
			return shown.e
		}
	}
	return ecs.Entity{}
}

func (v *viewport) drawIcons(canvas *render.Canvas) {
	s := &v.icons
	if !v.Icons {
		s.show(0)
		return
	}
	if s.wait--; s.stale && s.wait <= 0 {
		v.survey()
	}
	if s.moved || s.view != v.view {
		v.placeIcons()
	}
	s.show(len(s.shown))
	var pointed ecs.Entity
	if v.hand.pointing() {
		pointed = v.iconAt(v.hand.at)
	}
	for _, shown := range slices.Backward(s.shown) {
		rim := geom.RGBA(1, 1, 1, 0.25)
		if v.Selected(shown.e) {
			rim = selectionColor()
			v.drawGaze(canvas, shown.e)
		} else if shown.e == pointed {
			rim = look.Text
		}
		canvas.Circle(shown.at, iconRadius, gizmo.Faded(look.Field, 0.8), 0)
		canvas.Circle(shown.at, iconRadius+1, rim, 1.5)
	}
}

// drawGaze shows which way an object looks, if it is one that does.
func (v *viewport) drawGaze(canvas *render.Canvas, e ecs.Entity) {
	const dashes, dash = 10, 8 // pixels
	if !v.objects.eyes.Has(e) || v.camera.Flat {
		return
	}
	origin := v.placeOf(e)
	step := v.Scene.Forward(e).Mul(dash * v.view.Unit(origin))
	for i := range dashes {
		from, _ := v.view.Project(origin.Add(step.Mul(float32(2*i + 1))))
		if to, ok := v.view.Project(origin.Add(step.Mul(float32(2*i + 2)))); ok {
			canvas.Line(from, to, 2, gizmo.Faded(selectionColor(), 1-float32(i)/(dashes+2)))
		}
	}
}
