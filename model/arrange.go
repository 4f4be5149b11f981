package model

import (
	"cmp"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/model/internal/prefab"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// driveAll is the system that moves the objects of nodes as the mixes say.
func (a *arranger) driveAll(systems.Tick) {
	for c := range a.withObjects.Chunks() {
		states, _ := a.withObjects.Columns(c)
		for i, e := range c.Entities() {
			if states[i].Owner != e || len(states[i].Entries) == 0 {
				continue
			}
			if f, _ := a.loader.fileOf(e); f != nil && f.Version == states[i].File {
				a.drive(e, f)
			}
		}
	}
}

// poseNow returns a model's pose as a tick may ask for it. It lasts until the next call.
func (a *arranger) poseNow(model ecs.Entity, f *prefab.Prefab) *rig.Pose {
	mix := a.loader.finder.Now(model, &f.Rig)
	if arranged := a.now(model, f); arranged != nil {
		f = &arranged.Prefab
	}
	a.pose.Mix(a.kernels, &f.Rig, mix)
	return &a.pose
}

// drive leaves to the game what the mix does not move, and puts at rest what the
// last one did.
func (a *arranger) drive(model ecs.Entity, f *prefab.Prefab) {
	mix := a.loader.finder.Now(model, &f.Rig)
	if mix.AtRest() && !a.all.Read(model).Driven {
		return
	}
	state := a.all.Get(model)
	state.Driven = false
	for i := range state.Entries {
		e := &state.Entries[i]
		var driven rig.Properties
		if e.Joint != gone {
			driven = mix.Drives(int(e.Joint))
		}
		if released := e.Driven &^ driven; released != 0 && a.object(model, e) != nil {
			released.Copy((*geom.TRS)(a.transforms.Get(e.Entity)), &e.Rest)
			a.scene.Teleport(e.Entity) // as the mesh is
		}
		e.Driven, state.Driven = driven, state.Driven || driven != 0
	}
	if !state.Driven {
		return
	}
	if mix.HasGoals() {
		a.poseNow(model, f)
	} else {
		a.pose.Mix(a.kernels, &f.Rig, mix)
	}
	for i := range state.Entries {
		if e := &state.Entries[i]; e.Driven != 0 && a.object(model, e) != nil {
			value := a.pose.Local(int(e.Joint))
			e.Driven.Copy((*geom.TRS)(a.transforms.Get(e.Entity)), &value)
		}
	}
}

// arranger shows what a game has done to the objects of nodes. A model whose
// objects are as its file has them is drawn like any other; one that differs gets
// a variant of its own.
type arranger struct {
	*unpacker
	scene       *scene.Plugin
	worlds      ecs.Map[scene.World]
	drawns      ecs.Map[scene.Drawn]
	worldBounds ecs.Map[scene.WorldBounds]
	shapes      ecs.Map[render.Shape]

	touched, touchedModels *ecs.Query
	seen, seenModels       ecs.Version
	own                    map[ecs.Entity]*arranged
	stale                  map[ecs.Entity]bool
	changes                []prefab.Change
	scratch                prefab.Arrangement

	withObjects *ecs.Query2[unpacked, rig.Playhead]
	allSockets  *ecs.Query1[Socket]
	sockets     ecs.Map[Socket]
	lost        map[lostNode]bool
	kernels     simd.Kernels
	pose        rig.Pose
}

// arranged is one entity's variant.
type arranged struct {
	variant
	arrangement prefab.Arrangement
	bounds      geom.Sphere
	moving      bool // so the next frame differs, though nothing is written
}

func newArranger(u *unpacker, scenes *scene.Plugin) *arranger {
	w := u.app.World
	a := &arranger{
		unpacker: u, scene: scenes, worlds: ecs.NewMap[scene.World](w), drawns: ecs.NewMap[scene.Drawn](w),
		worldBounds: ecs.NewMap[scene.WorldBounds](w), shapes: ecs.NewMap[render.Shape](w),
		touched:       ecs.NewQuery(w, ecs.Watch[Node](), ecs.Watch[scene.Transform](), ecs.IncludeLocal()),
		touchedModels: ecs.NewQuery(w, ecs.Watch[Model](), ecs.Watch[unpacked](), ecs.Watch[look](), ecs.IncludeLocal()),
		own:           map[ecs.Entity]*arranged{}, stale: map[ecs.Entity]bool{},

		withObjects: ecs.NewQuery2[unpacked, rig.Playhead](w, ecs.With[Model](), ecs.IncludeLocal(), ecs.ReadOnly[unpacked](), ecs.ReadOnly[rig.Playhead]()),
		allSockets:  ecs.NewQuery1[Socket](w, ecs.IncludeLocal(), ecs.ReadOnly[Socket]()),
		sockets:     ecs.NewMap[Socket](w), lost: map[lostNode]bool{}, kernels: simd.Select(u.app.SIMD()),
	}
	u.built = a.welcomeSockets
	w.Require(a.sockets.ID(), a.transforms.ID())
	ecs.OnAdd(w, func(e ecs.Entity, _ *ecs.ChildOf, cmd *ecs.Commands) {
		if parent := w.Parent(e); u.loader.models.Has(parent) {
			cmd.Run(func() { a.welcomeSocket(e, parent) })
		}
	})
	ecs.OnRemove(w, func(_ ecs.Entity, n *Node, _ *ecs.Commands) { a.stale[n.model] = true })
	return a
}

func (a *arranger) update(systems.Tick) {
	for c := range a.touched.Changed(&a.seen) {
		var last ecs.Entity
		for _, n := range a.nodes.ReadColumn(c) {
			if n.model != last {
				a.stale[n.model], last = true, n.model
			}
		}
	}
	for e, own := range a.own {
		if b := a.loader.bounds.Read(e); b == nil || own.moving || b.Sphere != own.bounds {
			a.stale[e] = true
		}
	}
	for c := range a.touchedModels.Changed(&a.seenModels) {
		for _, e := range c.Entities() {
			a.stale[e] = true
		}
	}
	// Each entity's result is its own, so their order does not matter.
	for e := range a.stale {
		a.arrange(e)
	}
	clear(a.stale)
	a.seenModels = a.app.World.Checkpoint()
}

func (a *arranger) arrange(e ecs.Entity) {
	l, own := a.loader, a.own[e]
	k := l.looks.Read(e)
	if k == nil || k.file == nil || !l.models.Has(e) {
		delete(a.own, e)
		return
	}
	shared, mix := cmp.Or(k.file.original, k.file), &l.heads.Read(e).Frame
	moving := a.findChanges(e, shared.Prefab, true)
	if len(a.changes) == 0 {
		if delete(a.own, e); own != nil {
			a.show(e, shared, l.reaches.of(&shared.Rig, mix))
		}
		return
	}
	if own == nil {
		own = &arranged{}
		a.own[e] = own
	}
	own.arrangement.Set(shared.Prefab, a.changes)
	own.variant = variant{Prefab: &own.arrangement.Prefab, own: true, original: shared}
	own.moving = moving
	own.bounds = a.show(e, &own.variant, own.arrangement.Reach(mix))
}

// show comes after the scene has worked out this frame's bounds, so it does that too.
func (a *arranger) show(e ecs.Entity, v *variant, bounds geom.Sphere) geom.Sphere {
	if s := a.shapes.Read(e); s != nil {
		bounds = bounds.Union(geom.Sphere{Radius: s.Size.Len() / 2})
	}
	a.loader.looks.Get(e).file, a.loader.bounds.Get(e).Sphere = v, bounds
	a.worldBounds.Get(e).Sphere = bounds.Transform(a.drawns.Read(e).Affine)
	return bounds
}

// findChanges lists how a model's objects differ from its file: as this frame
// shows them, or else as they are now. It reports whether any is on the move.
func (a *arranger) findChanges(model ecs.Entity, f *prefab.Prefab, shown bool) (moving bool) {
	state := a.of(model)
	if a.changes = a.changes[:0]; state == nil || state.File != f.Version {
		return false
	}
	for i := range state.Entries {
		e := &state.Entries[i]
		if e.Joint == gone {
			continue
		}
		c, n := prefab.Change{Joint: e.Joint, Local: e.Rest, Hidden: true}, a.object(model, e)
		if n != nil {
			c.Local, c.Hidden = geom.TRS(*a.transforms.Read(e.Entity)), n.Hidden
			e.Driven.Copy(&c.Local, &e.Rest) // the pose has these
			parent, above := a.app.World.Parent(e.Entity), f.Rig.Parents[e.Joint]
			if p := a.nodes.Read(parent); above == rig.NoParent && parent != model || above != rig.NoParent && (p == nil || p.model != model || p.joint != above) {
				c.Loose, parent = true, model
			}
			// Between two ticks only the drawn transforms say where a thing is.
			between := shown && e.Driven == 0 && c.Local != e.Rest && a.drawns.Read(e.Entity).Affine != a.worlds.Read(e.Entity).Affine
			if c.Loose || between {
				if local := a.place(parent, shown).Inverse().Mul(a.place(e.Entity, shown)).TRS(); local.Position.Add(local.Scale).IsFinite() && local.Scale != (geom.Vec3{}) {
					c.Local = local
				}
				moving = true
			}
		}
		if c.Hidden || c.Loose || c.Local != e.Rest {
			a.changes = append(a.changes, c)
		}
	}
	return moving
}

func (a *arranger) place(e ecs.Entity, shown bool) geom.Affine {
	if shown {
		return a.drawns.Read(e).Affine
	}
	return a.scene.WorldOf(e)
}

// now returns a model as its objects have it at this moment, which a tick may ask,
// or nil if that is as its file has it. The result lasts until the next call.
func (a *arranger) now(model ecs.Entity, f *prefab.Prefab) *prefab.Arrangement {
	if a.findChanges(model, f, false); len(a.changes) == 0 {
		return nil
	}
	a.scratch.Set(f, a.changes)
	return &a.scratch
}
