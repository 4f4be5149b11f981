package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/model/internal/prefab"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// Unpack says whether a model's nodes become objects unasked.
type Unpack uint8

// The choices.
const (
	UnpackAuto   Unpack = iota // if the model has a name, which spares crowds
	UnpackAlways               // also if it has none
	UnpackNever                // only those that [Plugin.Node] is asked for
)

// Names lists the choices as scripts spell them.
func (Unpack) Names() []string { return []string{"auto", "always", "never"} }

// Node is the component of an object that stands for a node of a model's file.
// Moving the object moves the node's meshes, and destroying it takes them away.
// Scripts know it as "ModelNode".
type Node struct {
	Hidden bool `doc:"Draws none of the model's meshes at this node or beneath it."`

	model ecs.Entity // zero until a model takes it up, as in a scene that is loading
	joint int32
}

// unpacked is the saved component of a model that has objects for nodes.
type unpacked struct {
	Owner   ecs.Entity // another entity, if only the component was copied
	File    uint64     // the prefab's version, to which the joints refer
	Options options
	Entries []entry // by joint, so parents come first
	Driven  bool    // some entry is
}

// options is what a model's objects depend on besides its file.
type options struct{ All, Extras bool }

// gone is the joint of a node that the file no longer has.
const gone = -1

// entry is a node that has an object, or had one until the game destroyed it. It
// remembers what came from the file, to tell that from what the game did.
type entry struct {
	Entity   ecs.Entity
	Path     string
	Joint    int32
	Driven   rig.Properties // by the clip
	Rest     geom.TRS
	Fixtures uint64
	Extras   string
}

func (u *unpacked) find(joint int) (int, bool) {
	return slices.BinarySearchFunc(u.Entries, int32(joint), func(e entry, joint int32) int { return cmp.Compare(e.Joint, joint) })
}

// unpacker keeps the objects of nodes in step with the files. All that it does is
// part of the simulation, so it never runs for a frame.
type unpacker struct {
	app        *app.App
	loader     *loader
	transforms ecs.Map[scene.Transform]
	nodes      ecs.Map[Node]
	all        ecs.Map[unpacked]
	mould      registryx.Mould

	changed    *ecs.Query
	seen       ecs.Version
	generation uint64
	due        []ecs.Entity
	// opened is false while scripts, which extras may load, must not run yet.
	opened bool
	busy   []job
	// built is told of a model that has taken up a file.
	built func(model ecs.Entity)
}

// job is a model whose objects are being made. Extras may start another within it.
type job struct {
	model  ecs.Entity
	source asset.ID
}

func newUnpacker(a *app.App, l *loader) *unpacker {
	w := a.World
	u := &unpacker{
		app: a, loader: l, transforms: ecs.NewMap[scene.Transform](w), nodes: ecs.NewMap[Node](w), all: ecs.NewMap[unpacked](w),
		changed: ecs.NewQuery(w, ecs.Watch[Model](), ecs.IncludeLocal()),
	}
	w.Require(u.nodes.ID(), u.transforms.ID())
	a.OnOpen(func() error {
		u.opened = true
		u.update(systems.Tick{})
		return nil
	})
	ecs.OnAdd(w, func(e ecs.Entity, _ *ecs.ChildOf, cmd *ecs.Commands) {
		if parent := w.Parent(e); u.nodes.Has(parent) || l.models.Has(parent) {
			cmd.Run(func() { u.welcome(e, parent) })
		}
	})
	return u
}

// of returns nil for a model that has no objects.
func (u *unpacker) of(e ecs.Entity) *unpacked {
	if state := u.all.Read(e); state != nil && state.Owner == e {
		return state
	}
	return nil
}

// object returns the Node of a model's entry, or nil if the game has taken it away.
func (u *unpacker) object(model ecs.Entity, e *entry) *Node {
	if n := u.nodes.Read(e.Entity); n != nil && n.model == model {
		return n
	}
	return nil
}

func (u *unpacker) update(systems.Tick) {
	if now := u.app.Assets.Generation(); now != u.generation {
		u.generation, u.seen = now, 0
	}
	for c := range u.changed.Changed(&u.seen) {
		// The entities of a chunk have the same components.
		models, first := u.loader.models.ReadColumn(c), c.Entities()[0]
		plain := !u.all.Has(first) && u.app.Registry.Name(first) == ""
		for i, e := range c.Entities() {
			if !plain || models[i].Unpack == UnpackAlways {
				u.due = append(u.due, e)
			}
		}
	}
	for _, e := range u.due {
		u.app.Fail(u.refresh(e, false))
	}
	u.due = u.due[:0]
}

// refresh brings e's objects into line with its file. One that does not load, which
// the loader reports, changes nothing. creating says that e's class is making it,
// and that scenes will hear of the objects that way.
func (u *unpacker) refresh(e ecs.Entity, creating bool) error {
	m := u.loader.models.Read(e)
	if m == nil || u.isBusy(e) {
		return nil
	}
	state, r := u.of(e), u.app.Registry
	if state == nil && !u.wantsAll(e, m) {
		return nil
	}
	f, err := u.loader.fileOf(e)
	if f == nil && err == nil {
		f = &prefab.Prefab{}
	}
	if f == nil || f == u.loader.box.Prefab {
		return nil
	}
	wish := u.wish(e, f)
	if u.isCurrent(e, f, wish) {
		return nil
	}
	if slices.ContainsFunc(u.busy, func(j job) bool { return j.source == m.Source }) {
		u.all.Set(e, unpacked{Owner: e, File: f.Version, Options: wish})
		return fmt.Errorf("%s: %s contains itself through its extras", r.Describe(e), f.Rig.Source)
	}
	pristine := state == nil && u.app.World.NextChild(e, ecs.Entity{}).IsZero()
	defer u.begin(e)()
	if err := u.build(e, f, wish); err != nil {
		return fmt.Errorf("%s: %s: %w", r.Describe(e), f.Rig.Source, err)
	}
	u.built(e)
	if isModel, _ := r.IsA(e, "Model"); isModel && !(creating && pristine) {
		return u.tellScenes(e, f, wish, pristine)
	}
	return nil
}

func (u *unpacker) wantsAll(e ecs.Entity, m *Model) bool {
	return m.Unpack == UnpackAlways || m.Unpack == UnpackAuto && u.app.Registry.Name(e) != ""
}

func (u *unpacker) wish(e ecs.Entity, f *prefab.Prefab) options {
	m := u.loader.models.Read(e)
	return options{All: f.WantsNodes && u.wantsAll(e, m), Extras: f.HasExtras && u.opened && !m.IgnoreExtras}
}

// isCurrent must hold once a model has been seen to: after a restore all are looked
// at again, and any further work would make the game differ from its first run.
func (u *unpacker) isCurrent(e ecs.Entity, f *prefab.Prefab, wish options) bool {
	if state := u.of(e); state != nil {
		return state.File == f.Version && state.Options == wish
	}
	return !wish.All
}

func (u *unpacker) isBusy(e ecs.Entity) bool {
	return slices.ContainsFunc(u.busy, func(j job) bool { return j.model == e })
}

func (u *unpacker) begin(e ecs.Entity) (end func()) {
	j := job{model: e}
	if m := u.loader.models.Read(e); m != nil {
		j.source = m.Source
	}
	u.busy = append(u.busy, j)
	return func() { u.busy = u.busy[:len(u.busy)-1] }
}

// tellScenes has scenes hold only how e's objects differ from those of a new model.
func (u *unpacker) tellScenes(e ecs.Entity, f *prefab.Prefab, wish options, pristine bool) error {
	fresh := e
	if !pristine {
		components := []any{scene.At(0, 0, 0)}
		if e.IsLocal() {
			components = append(components, ecs.Local{})
		}
		fresh = u.app.World.Spawn(components...)
		defer u.app.World.Destroy(fresh)
		if err := u.build(fresh, f, wish); err != nil {
			return err
		}
	}
	registryx.SetParts(u.app.Registry, e, fresh)
	return nil
}

// welcome takes up a new child that has the name of a node which has no object: a
// parent that was made on the way to a path, or a node that a scene lists.
func (u *unpacker) welcome(e, parent ecs.Entity) {
	model, above := parent, rig.NoParent
	if n := u.nodes.Read(parent); n != nil && !u.loader.models.Has(parent) {
		model, above = n.model, int(n.joint)
		if n.joint == gone {
			return
		}
	}
	n, r := u.nodes.Read(e), u.app.Registry
	if vacant := n == nil && registryx.IsImplicit(r, e) || n != nil && n.model.IsZero(); !vacant || u.isBusy(model) {
		return
	}
	f, _ := u.loader.fileOf(model)
	if f == nil || !u.isCurrent(model, f, u.wish(model, f)) {
		return // the next tick sees to it
	}
	if joint, ok := f.Rig.Names.Child(above, r.Name(e)); ok && f.Nodes[joint].InScene {
		_, err := u.ask(model, f, joint, e)
		u.app.Fail(err)
	}
}

// ask returns a joint's object, which it makes with its ancestors if need be. An
// heir, if there is one, replaces an object that the game destroyed.
func (u *unpacker) ask(model ecs.Entity, f *prefab.Prefab, joint int, heir ecs.Entity) (ecs.Entity, error) {
	if u.of(model) == nil {
		u.all.Set(model, unpacked{Owner: model, File: f.Version, Options: u.wish(model, f)})
	}
	if i, ok := u.of(model).find(joint); ok {
		if e := &u.of(model).Entries[i]; u.object(model, e) != nil {
			return e.Entity, nil
		} else if heir.IsZero() {
			return ecs.Entity{}, fmt.Errorf("the node %q of %s was destroyed", e.Path, f.Rig.Source)
		}
		state := u.all.Get(model)
		state.Entries = slices.Delete(state.Entries, i, i+1)
	}
	parent := model
	if above := f.Rig.Parents[joint]; above != rig.NoParent {
		var err error
		if parent, err = u.ask(model, f, int(above), ecs.Entity{}); err != nil {
			return ecs.Entity{}, err
		}
	}
	defer u.begin(model)()
	e, err := u.make(model, f, joint, parent, u.of(model).Options)
	if err != nil {
		return ecs.Entity{}, err
	}
	state := u.all.Get(model)
	i, _ := state.find(joint)
	state.Entries = slices.Insert(state.Entries, i, e)
	return e.Entity, nil
}
