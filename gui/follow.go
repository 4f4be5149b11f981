package gui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/scene"
)

// offstage is where a follower waits while its node is not in view. That leaves
// its visibility to the game.
var offstage = geom.V2(-1<<20, -1<<20)

// follower is a widget that stands over a node of the scene.
type follower struct {
	w      *ui.Widget
	path   string
	entity ecs.Entity // one without a path
	offset geom.Vec3
	away   bool
	place  ui.Rect
	mortal bool // it is destroyed with its node
	met    bool // its node was there when it last looked
}

// orphanKind is the command that destroys a follower whose node has gone: its path.
const orphanKind = "gui.orphan"

type followers struct {
	all   []*follower
	of    map[*ui.Widget]*follower
	drawn ecs.Map[scene.Drawn]
}

// Follow stands the widget on the point at which the camera shows a node, plus an
// offset in metres along the world's axes. Its own position then counts from there.
// It does not show while nothing is at the path, or that is behind the camera. An
// empty path ends that.
func (w Widget) Follow(path string, offset geom.Vec3) error {
	if path != "" && path[0] != '/' {
		return fmt.Errorf("the path of the node to follow must start with a slash, unlike %q", path)
	}
	f := w.p.follower(w.w)
	w.p.aim(f, path, ecs.Entity{})
	f.offset = offset
	return nil
}

// FollowEntity is [Widget.Follow] for an entity, which needs no name.
func (w Widget) FollowEntity(e ecs.Entity, offset geom.Vec3) {
	f := w.p.follower(w.w)
	if f.offset = offset; w.p.app.Registry.Path(e) == "" {
		w.p.aim(f, "", e)
	} else {
		w.p.aim(f, w.p.app.Registry.Path(e), ecs.Entity{})
	}
}

func (p *Plugin) follower(w *ui.Widget) *follower {
	f := p.followers.of[w]
	if f == nil {
		f = &follower{w: w}
		p.followers.of[w], p.followers.all = f, append(p.followers.all, f)
	}
	return f
}

// following returns a copy of a widget's follower, or a zero one.
func (p *Plugin) following(w *ui.Widget) (f follower) {
	if there := p.followers.of[w]; there != nil {
		f = *there
	}
	return f
}

// DestroyWithNode reports whether it is destroyed when the node that it follows is.
func (w Widget) DestroyWithNode() bool { return w.flag("DestroyWithNode") }

// SetDestroyWithNode sets that. It still waits for a node that has yet to come.
func (w Widget) SetDestroyWithNode(on bool) { w.setFlag("DestroyWithNode", on) }

// mourn has a follower destroyed. That is a command, so that a replay's scripts find the same widgets.
func (p *Plugin) mourn(f *follower) {
	switch w := p.handle(f.w); {
	case !w.Alive():
	case w.IsTool():
		p.journal.Later(w.Destroy)
	default:
		p.journal.Post(orphanKind, []byte(w.Path()))
	}
}

// destroyOrphan applies an orphanKind command, unless the widget has found another node since.
func (p *Plugin) destroyOrphan(path []byte) {
	e, _ := p.app.Registry.Lookup(string(path))
	if n := p.tree.nodes[e]; n != nil {
		f := p.following(n.w)
		if _, there := p.target(&f); f.mortal && f.active() && !there {
			Widget{n}.Destroy()
		}
	}
}

func (p *Plugin) aim(f *follower, path string, e ecs.Entity) {
	if f.path, f.entity = path, e; !f.active() {
		f.away = false
		f.w.Unplace()
		f.w.SetDistance(0)
	}
	_, f.met = p.target(f)
}

func (f *follower) active() bool { return f.path != "" || !f.entity.IsZero() }

func (p *Plugin) target(f *follower) (ecs.Entity, bool) {
	if f.path != "" {
		return p.app.Registry.Lookup(f.path)
	}
	return f.entity, p.app.World.Alive(f.entity)
}

// follows returns the follower that the widget is, or else is in, or nil.
func (n *node) follows() *follower {
	for w := n.w; w != nil && len(n.p.followers.all) > 0; w = w.Parent() {
		if f := n.p.followers.of[w]; f != nil && f.active() {
			return f
		}
	}
	return nil
}

// subject returns the node that the widget, or one that it is in, follows.
func (n *node) subject() (ecs.Entity, bool) {
	if f := n.follows(); f != nil {
		return n.p.target(f)
	}
	return ecs.Entity{}, false
}

func (n *node) away() bool {
	f := n.follows()
	return f != nil && f.away
}

// placeFollowers runs when the frame's camera and interpolation are settled.
func (p *Plugin) placeFollowers() {
	all := &p.followers.all
	*all = slices.DeleteFunc(*all, func(f *follower) bool {
		if f.w.Destroyed() {
			delete(p.followers.of, f.w)
		}
		return f.w.Destroyed()
	})
	// All are measured before any moves, since a move makes the next measure lay out its siblings.
	for _, f := range *all {
		if f.active() && f.w.Parent() != nil {
			p.measure(f)
		}
	}
	for _, f := range *all {
		if f.active() && f.w.Parent() != nil {
			f.w.Place(f.place)
		}
	}
	p.ctx.StackByDistance()
}

func (p *Plugin) measure(f *follower) {
	origin, size := f.w.Parent().Rect().Min, f.w.NaturalBox().Size()
	f.away, f.place = true, skin.At(offstage, size)
	e, ok := p.target(f)
	if f.met && !ok && f.mortal {
		p.mourn(f)
	}
	if f.met = ok; !ok || !p.followers.drawn.Has(e) {
		return
	}
	point := p.followers.drawn.Read(e).Point(geom.Vec3{}).Add(f.offset)
	at, seen := p.render.ToScreen(point)
	corner := at.Mul(1 / p.scale).Add(f.w.Area().Position.Of(size)).Sub(geom.V2(size.X/2, size.Y))
	if seen && !skin.At(corner, size).Intersect(ui.Rect{Max: f.w.Display()}).Empty() {
		f.away, f.place = false, skin.At(corner.Sub(origin), size)
		f.w.SetDistance(p.render.ScreenRay(at).Origin.Distance(point))
	}
}

// followProperties are those with which layouts make followers.
func (p *Plugin) followProperties() []ui.Property {
	return []ui.Property{
		{
			Name: "Follow", Get: func(w *ui.Widget) string { return p.following(w).path },
			Set: func(w *ui.Widget, path string) error {
				return Widget{&node{p: p, w: w}}.Follow(strings.TrimSpace(path), p.following(w).offset)
			},
		},
		ui.Bool("DestroyWithNode", func(w *ui.Widget) bool { return p.following(w).mortal }, func(w *ui.Widget, on bool) { p.follower(w).mortal = on }),
		ui.Value("FollowOffset", parseOffset, func(v geom.Vec3) string { return fmt.Sprint(v.X, v.Y, v.Z) },
			func(w *ui.Widget) geom.Vec3 { return p.following(w).offset }, func(w *ui.Widget, v geom.Vec3) { p.follower(w).offset = v }),
	}
}

func parseOffset(text string) (geom.Vec3, error) {
	var xyz []float32
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		x, err := cegui.ParseNumber(word)
		if xyz = append(xyz, x); err != nil {
			return geom.Vec3{}, err
		}
	}
	if len(xyz) != 3 {
		return geom.Vec3{}, fmt.Errorf("%q is not three numbers", text)
	}
	return geom.V3(xyz[0], xyz[1], xyz[2]), nil
}

func (p *Plugin) registerFollowing(k definition[Widget]) {
	k.property("follow", "The node of the scene that it stands over, or its path. It reads as the path.",
		func(w Widget) any { return w.text("Follow") },
		func(w Widget, target any) error {
			switch target := target.(type) {
			case ecs.Entity:
				w.FollowEntity(target, p.following(w.w).offset)
				return nil
			case nil, string:
				return w.SetProperty("Follow", propertyText(target))
			}
			return fmt.Errorf("expected a node, a path or null, got %v", target)
		})
	k.property("destroyWithNode", "Whether it is destroyed when that node is.", Widget.DestroyWithNode, Widget.SetDestroyWithNode)
	k.property("followOffset", "Metres from that node to the point that it stands on, along the world's axes.",
		func(w Widget) geom.Vec3 { return sampled(w, "followOffset", p.following(w.w).offset) },
		func(w Widget, offset geom.Vec3) { p.follower(w.w).offset = offset })
}
