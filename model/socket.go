package model

import (
	"errors"
	"fmt"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/model/internal/prefab"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// socketName is what scripts call [Socket].
const socketName = "ModelSocket"

// Socket makes a child of a model follow one of the model's nodes, such as a hand:
// each tick sets its Transform. [Plugin.Attach] makes one, and so does creating
// something at a path like "/game/knight/handslot.r/sword". Scripts know it as
// "ModelSocket".
type Socket struct {
	Node string `doc:"The node to follow, by its path or by a name that no other node has."`
}

// Attach puts an object under the socket of a node of e's file, named as for
// [Plugin.NodePosition]. The object's Transform stays as it is, and now counts from
// the node, in the model's units. Call it from a system that runs alone.
func (p *Plugin) Attach(e, object ecs.Entity, node string) error {
	r := p.loader.app.Registry
	if !p.scene.Transforms.Has(object) {
		return fmt.Errorf("cannot attach %s, which has no Transform", r.Describe(object))
	}
	socket, err := p.socket(e, node)
	if err != nil {
		return err
	}
	return p.nodes.move(object, socket)
}

// socket returns the child that follows a node. It is named as the node is, so a node
// at the top of the file, or with a namesake, is followed by its own object.
func (p *Plugin) socket(e ecs.Entity, node string) (ecs.Entity, error) {
	f, joint, err := p.findNode(e, node)
	if err != nil {
		return ecs.Entity{}, err
	}
	if bone, ok := f.Rig.Names.Called(node); ok {
		joint = bone
	}
	u, name := p.nodes, f.Rig.Names.Name(joint)
	if meant, _ := f.Rig.Names.Called(name); meant != joint {
		return p.Node(e, f.Rig.Names.Path(joint))
	}
	child := u.app.Registry.Child(e, name)
	if s := u.sockets.Read(child); s != nil && s.Node == name {
		return child, nil
	}
	if !child.IsZero() || !isSocketName(f, name) {
		return p.Node(e, f.Rig.Names.Path(joint))
	}
	if child, err = u.cast(e, name, Socket{name}); err == nil {
		u.seat(e, child)
	}
	return child, err
}

func isSocketName(f *prefab.Prefab, name string) bool {
	_, ok := f.Rig.Names.Called(name)
	_, top := f.Rig.Names.Child(rig.NoParent, name)
	return ok && !top
}

// welcomeSocket makes a socket of a model's child that was made on the way to a path,
// if it has the name of a node.
func (a *arranger) welcomeSocket(e, model ecs.Entity) {
	r := a.app.Registry
	if !registryx.IsImplicit(r, e) || a.nodes.Has(e) || a.sockets.Has(e) {
		return
	}
	f, _ := a.loader.fileOf(model)
	if f == nil {
		return
	}
	name := r.Name(e)
	if isSocketName(f, name) {
		a.sockets.Set(e, Socket{name})
		a.seat(model, e)
	} else if _, top := f.Rig.Names.Child(rig.NoParent, name); !top {
		if _, err := f.Rig.Joint(name); err != nil && resemblesNode(f, name) {
			a.loader.report(e, &Model{Optional: true}, fmt.Errorf("it follows nothing, since %w", err))
		}
	}
}

// welcomeSockets sees to the children that a model had before it had its file.
func (a *arranger) welcomeSockets(model ecs.Entity) {
	var children []ecs.Entity
	for child := range a.app.World.Children(model) {
		if registryx.IsImplicit(a.app.Registry, child) {
			children = append(children, child)
		}
	}
	for _, child := range children {
		a.welcomeSocket(child, model)
	}
}

// resemblesNode tells a misspelt node from a folder of the game's own.
func resemblesNode(f *prefab.Prefab, name string) bool {
	names := make([]string, len(f.Nodes))
	for joint := range names {
		names[joint] = f.Rig.Names.Name(joint)
	}
	nearest := suggest.Nearest(name, names)
	return strings.EqualFold(nearest, name) || len(name) > 4 && suggest.Distance(name, nearest) <= len(name)/4
}

// seat puts one socket where its node is now.
func (a *arranger) seat(model, socket ecs.Entity) {
	f, _ := a.loader.fileOf(model)
	a.follow(socket, f, a.poseNow(model, f))
}

// seatAll is the system that puts every socket where its node is.
func (a *arranger) seatAll(systems.Tick) {
	var (
		posed ecs.Entity
		f     *prefab.Prefab
		pose  *rig.Pose
	)
	for socket := range a.allSockets.Each() {
		model := a.app.World.Parent(socket)
		if !a.loader.models.Has(model) {
			a.loader.report(socket, &Model{Optional: true}, errNoModel)
			continue
		}
		if model != posed {
			f, _ = a.loader.fileOf(model) // the loader reports a fault
			if posed = model; f != nil {
				pose = a.poseNow(model, f)
			}
		}
		if f != nil && f != a.loader.box.Prefab {
			a.follow(socket, f, pose)
		}
	}
}

var errNoModel = errors.New("its " + socketName + " follows nothing, since its parent is not a model")

// follow leaves a socket whose node is missing where it is.
func (a *arranger) follow(socket ecs.Entity, f *prefab.Prefab, pose *rig.Pose) {
	node := a.sockets.Read(socket).Node
	joint, ok := f.Rig.Names.Lookup(node)
	if !ok {
		if key := (lostNode{f.Rig.Source, node}); !a.lost[key] {
			_, err := f.Rig.Joint(node)
			a.lost[key] = true
			a.loader.report(socket, &Model{}, err)
		}
		return
	}
	if t := f.Rig.Grip(pose, joint).TRS(); t.IsFinite() && t != geom.TRS(*a.transforms.Read(socket)) {
		*a.transforms.Get(socket) = scene.Transform(t)
	}
}

// lostNode is reported once, however many sockets ask for it.
type lostNode struct{ source, node string }
