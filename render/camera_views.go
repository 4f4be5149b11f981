package render

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/scene"
)

// mostCameras is how many viewports and targets a frame draws.
const mostCameras = 16

// blankFrames is how long a game may show a camera's texture before it makes the camera.
const blankFrames = 60

// cameras finds each frame's views.
type cameras struct {
	app    *app.App
	stage  *stage.Stage
	query  *ecs.Query1[Camera]
	lenses ecs.Map[Camera]
	drawn  ecs.Map[scene.Drawn]
	forced Perspective // zero unless it stands in for the main camera's own

	textures map[string]asset.ID // by target
	blank    map[string]int      // by texture, the frames that showed it with no camera to fill it

	chosen  []shot // scratch space
	shots   []shot // of the last frame, in the order of drawing
	settled bool   // there has been a frame
}

// shot is a camera that is in use.
type shot struct {
	entity ecs.Entity
	Camera
	rank  int64
	fault error
	place geom.Affine
}

func (cs *cameras) open(a *app.App) {
	w := a.World
	w.Require(ecs.IDOf[Camera](w), ecs.IDOf[scene.Transform](w), ecs.IDOf[scene.Eye](w))
	ecs.OnAdd(w, func(_ ecs.Entity, c *Camera, _ *ecs.Commands) { *c = c.withDefaults() })
	cs.app, cs.lenses, cs.drawn = a, ecs.NewMap[Camera](w), ecs.NewMap[scene.Drawn](w)
	cs.stage = stage.Of(w)
	cs.textures, cs.blank = map[string]asset.ID{}, map[string]int{}
	cs.query = ecs.NewQuery1[Camera](w, ecs.ReadOnly[Camera](), ecs.IncludeLocal())
}

// candidate puts the defaults in the place of a camera with a fault.
func (cs *cameras) candidate(e ecs.Entity, c *Camera) shot {
	s := shot{entity: e, Camera: *c, rank: int64(c.Priority) * 4, fault: c.check()}
	if s.fault != nil {
		s.Camera = Camera{}
	} else if s.Target != "" {
		s.Viewport = Viewport{}
	}
	s.Camera, s.Viewport = s.withDefaults(), s.Viewport.filled()
	if e.IsLocal() {
		s.rank += 2
	}
	for i := range cs.shots {
		if cs.shots[i].entity == e {
			s.rank++
		}
	}
	return s
}

// choose returns the cameras to use: the main one, the window's others from
// large to small, and then those with a target. The next call reuses the slice.
func (cs *cameras) choose() []shot {
	chosen := cs.chosen[:0]
	replaced := !cs.stage.Camera.IsZero() && cs.lenses.Has(cs.stage.Camera)
	for e, c := range cs.query.Each() {
		if e != cs.stage.Camera && (c.Disabled || replaced && c.Target == "") {
			continue
		}
		s := cs.candidate(e, c)
		switch i := slices.IndexFunc(chosen, func(other shot) bool { return other.Viewport == s.Viewport && other.Target == s.Target }); {
		case i < 0 && len(chosen) < mostCameras:
			chosen = append(chosen, s)
		case i < 0:
			cs.app.Fail(fmt.Errorf("%s: Camera: a frame has at most %d viewports and targets", cs.app.Registry.Describe(e), mostCameras))
		case s.rank > chosen[i].rank:
			chosen[i] = s
		}
	}
	if !slices.ContainsFunc(chosen, func(s shot) bool { return s.Target == "" }) {
		s := cs.candidate(ecs.Entity{}, &Camera{})
		s.place = geom.TRS(scene.At(4, 3, 6).LookingAt(geom.Vec3{})).Affine()
		chosen = append(chosen, s)
	}
	slices.SortStableFunc(chosen, func(a, b shot) int {
		v, w := a.Viewport, b.Viewport
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(w.Width*w.Height, v.Width*v.Height),
			cmp.Compare(b.Priority, a.Priority), cmp.Compare(v.Y, w.Y), cmp.Compare(v.X, w.X))
	})
	cs.chosen = chosen
	return chosen
}

// settle gives a frame that has just begun its cameras' views, within the game's part of the surface.
func (cs *cameras) settle(b *drawlist.Builder, part image.Rectangle) {
	chosen := cs.choose()
	cs.chosen, cs.shots, cs.settled = cs.shots, chosen, true
	for i := range cs.shots {
		s := &cs.shots[i]
		if s.fault != nil {
			cs.app.Fail(fmt.Errorf("%s: Camera: %w", cs.app.Registry.Describe(s.entity), s.fault))
		}
		if !s.entity.IsZero() {
			s.place = rigid(cs.drawn.Read(s.entity).Affine)
		}
		v, size, corner := b.View(), part.Size(), part.Min
		switch {
		case i == 0:
		case !b.Active():
			continue
		case s.Target == "":
			v = b.AddView(drawlist.Screen)
		default:
			size, corner = image.Pt(int(s.Resolution.X), int(s.Resolution.Y)), image.Point{}
			target, err := textures.Target(cs.app.Assets, cs.textureOf(s.Target), size.X, size.Y)
			if cs.app.Fail(err); err != nil {
				continue
			}
			v = b.AddView(drawlist.Picture)
			v.Target = target
		}
		v.Order, v.Layers, v.Viewport = int32(i), cmp.Or(s.Layers, drawlist.AllLayers), s.Viewport.pixels(size).Add(corner)
		v.Lens = cs.lensOf(i, geom.V2(float32(v.Viewport.Dx()), float32(v.Viewport.Dy())))
	}
}

func (cs *cameras) textureOf(target string) asset.ID {
	if cs.textures[target] == "" {
		cs.textures[target] = asset.ID("camera:" + target)
	}
	return cs.textures[target]
}

// noteBlank warns, once for each, of textures that stay black because no camera has their target.
func (cs *cameras) noteBlank(blank []*drawlist.Texture) {
	for _, t := range blank {
		if cs.blank[t.Name] >= blankFrames || cs.fills(t.Name) {
			continue
		}
		if cs.blank[t.Name]++; cs.blank[t.Name] < blankFrames {
			continue
		}
		var names []string
		for _, c := range cs.query.Each() {
			if c.Target != "" {
				names = append(names, string(cs.textureOf(c.Target)))
			}
		}
		cs.app.Log.Warn(fmt.Sprintf("the texture %q is black, because no Camera has that target%s", t.Name, suggest.Hint(t.Name, names)))
	}
}

// fills reports whether a camera, even a disabled one, has a texture as its target.
func (cs *cameras) fills(texture string) bool {
	for _, c := range cs.query.Each() {
		if c.Target != "" && string(cs.textureOf(c.Target)) == texture {
			return true
		}
	}
	return false
}

// lensOf returns the lens of a shot that fills a rectangle of some size.
func (cs *cameras) lensOf(i int, size geom.Vec2) drawlist.Lens {
	s, aspect := &cs.shots[i], float32(1)
	if size.X > 0 && size.Y > 0 {
		aspect = size.X / size.Y
	}
	if i == 0 && cs.forced != (Perspective{}) {
		forced := cs.forced.lens()
		return forced.lens(s.place, cmp.Or(cs.forced.Aspect, aspect))
	}
	return s.lens(s.place, aspect)
}

// pixels rounds the edges, so that viewports which meet leave no gap.
func (v Viewport) pixels(size image.Point) image.Rectangle {
	if size.X <= 0 || size.Y <= 0 {
		return image.Rectangle{}
	}
	edge := func(share float32, side int) int { return int(share*float32(side) + 0.5) }
	x, y := min(edge(v.X, size.X), size.X-1), min(edge(v.Y, size.Y), size.Y-1)
	return image.Rect(x, y, max(edge(v.X+v.Width, size.X), x+1), max(edge(v.Y+v.Height, size.Y), y+1))
}
