package model

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model/internal/prefab"
)

// nodeName is what scripts call [Node].
const nodeName = "ModelNode"

// Nodes lists the path of each node of e's file, relative to e and depth first.
// Its parts are the file's names as [registry.SafeNames] leaves them.
func (p *Plugin) Nodes(e ecs.Entity) ([]string, error) {
	f, err := p.loader.fileOf(e)
	if f == nil {
		return nil, err
	}
	paths, err := f.Rig.Names.Paths()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Rig.Source, err)
	}
	return paths, nil
}

// NodePosition returns where a node of e's file is in the world now. The node
// is one of [Plugin.Nodes], or else a last name that only one node has, or only one
// that is no mesh.
//
// The pose is that of the animator's clock, and not of the last frame, so a tick
// may use the result. Call it from a system that runs alone.
func (p *Plugin) NodePosition(e ecs.Entity, node string) (geom.Vec3, error) {
	f, joint, err := p.findNode(e, node)
	if err != nil {
		return geom.Vec3{}, err
	}
	pose := p.nodes.poseNow(e, f)
	return p.scene.WorldOf(e).Point(pose.Joints[joint].Translation()), nil
}

func (p *Plugin) findNode(e ecs.Entity, node string) (*prefab.Prefab, int, error) {
	f, err := p.loader.fileOf(e)
	if err != nil {
		return nil, 0, err
	}
	if f == nil {
		return nil, 0, errors.New("there is no model to find a node in; give the object a Model with a source")
	}
	if joint, ok := f.Rig.Names.At(node); ok {
		return f, joint, nil
	}
	joint, err := f.Rig.Joint(node)
	return f, joint, err
}

// Node returns the object of a node of e's file, named as for [Plugin.NodePosition].
// A node without one, such as a joint, gets it now, and so do its ancestors. Call
// it from a system that runs alone.
func (p *Plugin) Node(e ecs.Entity, node string) (ecs.Entity, error) {
	f, joint, err := p.findNode(e, node)
	if err = cmp.Or(err, p.Refresh(e)); err != nil {
		return ecs.Entity{}, err
	}
	if !f.Nodes[joint].InScene {
		return ecs.Entity{}, fmt.Errorf("%s has the node %q, but not in the scene that is drawn", f.Rig.Source, node)
	}
	var before int
	if state := p.nodes.of(e); state != nil {
		before = len(state.Entries)
	}
	object, err := p.nodes.ask(e, f, joint, ecs.Entity{})
	if len(p.nodes.of(e).Entries) > before {
		p.nodes.drive(e, f)
	}
	return object, err
}

// Refresh brings the objects of e's nodes into line with its Model now. Creating a
// Model by its class does that, as does Game.Spawn; after any other change the next
// tick does. Call it from a system that runs alone.
func (p *Plugin) Refresh(e ecs.Entity) error { return p.refresh(e, false) }

func (p *Plugin) refresh(e ecs.Entity, creating bool) error {
	err := p.nodes.refresh(e, creating)
	if p.loader.models.Has(e) {
		p.nodes.welcomeSockets(e)
	}
	return err
}

// Extras returns the custom properties of the node that an object stands for.
func (p *Plugin) Extras(node ecs.Entity) map[string]any {
	if n := p.nodes.nodes.Read(node); n != nil && n.joint != gone {
		f, _ := p.loader.fileOf(n.model)
		if state := p.nodes.of(n.model); f != nil && state != nil && state.File == f.Version && f.Nodes[n.joint].Extras != "" {
			return f.Nodes[n.joint].Properties()
		}
	}
	return map[string]any{}
}
