package model

import (
	"cmp"
	"path"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/model/internal/prefab"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// build gives a model the objects of a file. Those that it has of another file, or
// of another version, keep their handles where a node matches.
func (u *unpacker) build(model ecs.Entity, f *prefab.Prefab, wish options) (err error) {
	var old []entry
	if state := u.of(model); state != nil {
		old = slices.Clone(state.Entries)
	}
	heirs := match(old, f)
	needed := make([]bool, len(f.Nodes))
	for joint := len(needed) - 1; joint >= 0; joint-- {
		needed[joint] = needed[joint] || heirs[joint] != nil || wish.All && f.Nodes[joint].Wanted
		if parent := f.Rig.Parents[joint]; needed[joint] && parent != rig.NoParent {
			needed[parent] = true
		}
	}
	// Where an object is, unless the game has moved it.
	homes, objects := map[string]ecs.Entity{".": model}, make([]ecs.Entity, len(f.Nodes))
	for _, e := range old {
		homes[e.Path] = e.Entity
	}
	var entries []entry
	for joint := range f.Nodes {
		parent := model
		if above := f.Rig.Parents[joint]; above != rig.NoParent {
			parent = objects[above]
		}
		e, failed := entry{}, error(nil)
		switch heir := heirs[joint]; {
		case heir != nil:
			e = *heir
			if u.object(model, &e) != nil && !parent.IsZero() && u.app.World.Parent(e.Entity) == homes[path.Dir(e.Path)] {
				_ = u.move(e.Entity, parent) // it stays where it is if the game has taken the place
			}
			u.fit(model, &e, f, joint, wish)
		case needed[joint] && !parent.IsZero():
			e, failed = u.make(model, f, joint, parent, wish)
		default:
			continue
		}
		if err = cmp.Or(err, failed); failed == nil {
			if entries = append(entries, e); u.object(model, &e) != nil {
				objects[joint] = e.Entity
			}
		}
	}
	u.all.Set(model, unpacked{Owner: model, File: f.Version, Options: wish, Entries: append(u.retire(model, old), entries...), Driven: len(old) > 0})
	return err
}

func (u *unpacker) move(e, parent ecs.Entity) error {
	if u.app.World.Parent(e) == parent {
		return nil
	}
	return u.app.Registry.SetParent(e, parent)
}

// match returns the old entry of each joint: the one with its path, or else with a
// name that only it has. The others are marked as gone.
func match(old []entry, f *prefab.Prefab) []*entry {
	heirs := make([]*entry, len(f.Nodes))
	for i := range old {
		old[i].Joint = gone
	}
	for _, key := range [...]func(string) (int, bool){f.Rig.Names.At, func(p string) (int, bool) { return f.Rig.Names.Only(path.Base(p)) }} {
		for i := range old {
			if joint, ok := key(old[i].Path); ok && old[i].Joint == gone && heirs[joint] == nil && f.Nodes[joint].InScene {
				heirs[joint], old[i].Joint = &old[i], int32(joint)
			}
		}
	}
	return heirs
}

// retire destroys the objects of nodes that are gone, and returns the entries of
// those that stay because the game has attached something to them.
func (u *unpacker) retire(model ecs.Entity, old []entry) (kept []entry) {
	w := u.app.World
	for _, e := range slices.Backward(old) { // children first
		if e.Joint != gone || u.object(model, &e) == nil {
			continue
		}
		u.equip(&e, nil, &prefab.Node{}, true)
		ours := func(t *registry.Type) bool { return t.ID == u.nodes.ID() || t.ID == u.transforms.ID() }
		if w.NextChild(e.Entity, ecs.Entity{}).IsZero() && len(slices.DeleteFunc(u.app.Registry.TypesOf(e.Entity), ours)) == 0 {
			w.Destroy(e.Entity)
			continue
		}
		u.nodes.Get(e.Entity).joint, kept = gone, append(kept, e)
	}
	slices.Reverse(kept)
	return kept
}

// make gives a joint an object. A child that has its name already becomes that
// object, and keeps what the game or a scene has given it.
func (u *unpacker) make(model ecs.Entity, f *prefab.Prefab, joint int, parent ecs.Entity, wish options) (entry, error) {
	r, name, node := u.app.Registry, f.Rig.Names.Name(joint), &f.Nodes[joint]
	e := entry{Entity: r.Child(parent, name), Rest: geom.TRS(scene.At(0, 0, 0))}
	if u.nodes.Has(e.Entity) {
		e.Rest, e.Fixtures, e.Extras = f.Rig.Rest[joint], node.Fixtures, node.Extras
	} else if !e.Entity.IsZero() {
		u.nodes.Set(e.Entity, Node{})
	} else {
		var err error
		if e.Entity, err = u.cast(parent, name, Node{}); err != nil {
			return e, err
		}
	}
	u.nodes.Get(e.Entity).model = model
	u.fit(model, &e, f, joint, wish)
	return e, nil
}

// cast makes an object of the class Node, with one more component.
func (u *unpacker) cast(parent ecs.Entity, name string, component any) (_ ecs.Entity, err error) {
	if u.mould == nil {
		if u.mould, err = registryx.NewMould(u.app.Registry, "Node"); err != nil {
			return ecs.Entity{}, err
		}
	}
	return u.mould.Cast(parent, name, component)
}

// fit gives an entry's object what has changed in the file, except for the parts of
// its transform that the game has set.
func (u *unpacker) fit(model ecs.Entity, e *entry, f *prefab.Prefab, joint int, wish options) {
	was := e.Rest
	if e.Path, e.Joint, e.Rest = f.Rig.Names.Path(joint), int32(joint), f.Rig.Rest[joint]; u.object(model, e) == nil {
		return
	}
	u.nodes.Get(e.Entity).joint = e.Joint
	t := (*geom.TRS)(u.transforms.Get(e.Entity))
	(^rig.Differences(t, &was)).Copy(t, &e.Rest)
	var report func(error, bool)
	if u.loader.models.Has(model) { // and is not the copy that scenes compare with
		report = func(err error, mild bool) { u.reportExtras(model, f, e.Path, err, mild) }
	}
	u.equip(e, report, &f.Nodes[joint], wish.Extras)
}

// equip changes the light, camera and extras of an entry's object to a node's.
func (u *unpacker) equip(e *entry, report func(err error, mild bool), node *prefab.Node, extras bool) {
	w := u.app.World
	if e.Fixtures != node.Fixtures {
		lights, cameras := ecs.NewMap[render.Light](w), ecs.NewMap[render.Camera](w)
		if node.Light != nil {
			light := *node.Light
			if was := lights.Read(e.Entity); was != nil {
				light.Shadows = was.Shadows // which no file can say
			}
			lights.Set(e.Entity, light)
			lights.Get(e.Entity).Intensity = light.Intensity // zero is no call for the default here
		} else if e.Fixtures != 0 {
			w.Remove(e.Entity, lights.ID())
		}
		if c, was := node.Camera, cameras.Get(e.Entity); c != nil && was != nil {
			was.FOV, was.Height, was.Near, was.Far = cmp.Or(c.FOV, was.FOV), c.Height, c.Near, c.Far
		} else if c != nil {
			cameras.Set(e.Entity, *c)
		} else if e.Fixtures != 0 {
			w.Remove(e.Entity, cameras.ID())
		}
		e.Fixtures = node.Fixtures
	}
	if extras && e.Extras != node.Extras {
		u.applyExtras(e.Entity, &prefab.Node{Extras: e.Extras}, node, report)
		e.Extras = node.Extras
	}
}
