// Package model shows glTF, GLB, OBJ, n3d2 and nvx2 files: textured, instanced, and
// skinned on the GPU in the pose that package anim gives them.
package model

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// Model draws the default scene of a file at its entity. It brings a
// [scene.Transform] and an [anim.Animator] with it. When one is added, a zero
// Tint becomes white.
type Model struct {
	Source  asset.ID   `doc:"The .glb, .gltf, .obj, .n3d2 or .nvx2 file; without one nothing is drawn." file:"model"`
	Tint    geom.Color `doc:"Multiplies the model's colours. Its alpha counts only where a material is see-through."`
	Part    int        `doc:"Which of the file's primitives or mesh groups is drawn, counted from 1; 0 draws them all." min:"0"`
	Texture asset.ID   `doc:"A picture that replaces the base colour map of every material." file:"picture"`

	Blend       bool `doc:"Makes every material see-through, by the alpha of its texture and of the tint."`
	DoubleSided bool `doc:"Draws the back of every face too."`
	Unlit       bool `doc:"Shows the colours as they are, whatever the lights."`
	Hidden      bool `doc:"Draws nothing; the clip plays on."`
	Optional    bool `doc:"Makes a missing or damaged file a warning and a magenta placeholder instead of an error."`

	Unpack       Unpack `doc:"Whether the file's named nodes, lights and cameras become child objects; with auto, if the model has a name."`
	IgnoreExtras bool   `doc:"Keeps the custom properties of the file's nodes from adding components and scripts."`
}

// New returns a model in the file's own colours.
func New(source asset.ID) Model { return Model{Source: source, Tint: geom.RGB(1, 1, 1)} }

// Plugin loads, poses and draws the models. It needs the scene and anim plugins.
type Plugin struct {
	// FullRate is the share of the view's height below which a model is posed in only
	// every second frame; at half of that it is every fourth, and at a quarter every
	// eighth. Open sets it to 0.08, and 0 poses every model in every frame. It has no
	// effect on the simulation.
	FullRate float32

	stage  *stage
	loader *loader
	scene  *scene.Plugin
	nodes  *arranger
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	scenes, noScene := app.Find[*scene.Plugin](a)
	_, noAnim := app.Find[*anim.Plugin](a)
	if err := cmp.Or(noScene, noAnim); err != nil {
		return fmt.Errorf("model: %w", err)
	}
	w := a.World
	snapshot.Derived[look](a.Snapshots)
	snapshot.Local[drawlist.Builder](a.Snapshots)
	w.Require(ecs.IDOf[Model](w), ecs.IDOf[anim.Animator](w), ecs.IDOf[scene.Bounds](w), ecs.IDOf[look](w))
	l := newLoader(a)
	*p = Plugin{FullRate: defaultFullRate, loader: l, scene: scenes, nodes: newArranger(newUnpacker(a, l), scenes)}
	carrier := newCarrier(p.nodes)
	p.stage = newStage(a, carrier.laden)
	p.openPicking()
	p.registerService(a.Registry)
	l.finder.Find, l.finder.Load = l.rigOf, l.rigIn
	p.shareMeshes()
	ecs.OnAdd(w, func(e ecs.Entity, m *Model, _ *ecs.Commands) {
		if m.Tint == (geom.Color{}) {
			m.Tint = geom.RGB(1, 1, 1)
		}
		*l.looks.Get(e) = look{} // left by an earlier Model, or brought by a clone
	})
	ecs.OnRemove(w, func(e ecs.Entity, _ *Model, _ *ecs.Commands) { l.heads.Get(e).Rig = nil })

	const doc = "A glTF, GLB or OBJ model, or a Nebula2 mesh."
	registry.Component[Model](a.Registry).Doc(doc).Default(New("")).Check(l.check).
		Property("nodes", "The path of each of the file's nodes, relative to the model; parents come before their children.", p.Nodes, nil).
		Method("nodePosition(node)", "Returns where a node is in the world now, by its path or by a name that no other node has.", p.NodePosition).
		Method("node(node)", "Returns the object of a node, by its path or by a name that no other node has. It is made if need be, as for a joint.", p.Node).
		Method("attach(object, node)", "Puts an object at a node, such as a sword in a hand. Its position, rotation and scale then count from the node.", p.Attach)
	registry.ComponentAs[Socket](a.Registry, socketName).Doc("Makes a child of a model follow one of the model's nodes.")
	registry.ComponentAs[Node](a.Registry, nodeName).Doc("Stands for a node of a model's file, whose meshes move with it.").
		Property("extras", "The node's custom properties.", p.Extras, nil)
	a.Registry.AddClass(registry.Class{Name: "Model", Doc: doc, Base: "Node", Components: []string{"Model", "Animator"},
		Init: func(e ecs.Entity) error { return p.refresh(e, true) }})

	// A tick must find the same clips whether or not a frame came before it.
	a.Systems.Add(systems.TickAnimation, "model.load", l.update, systems.Before(anim.AdvanceSystem))
	a.Systems.Add(systems.TickAnimation, "model.unpack", p.nodes.unpacker.update, systems.After("model.load"), systems.Before(anim.AdvanceSystem))
	a.Systems.Add(systems.TickAnimation, "model.drive", p.nodes.driveAll, systems.After(anim.AdvanceSystem))
	a.Systems.Add(systems.TickAnimation, "model.seat", p.nodes.seatAll, systems.After("model.drive"), systems.Before(anim.SignalSystem))
	a.Systems.Add(systems.FrameInterpolate, "model.arrange", p.nodes.update, systems.After(scene.InterpolateSystem))
	order := []systems.Option{systems.After("model.arrange")}
	if _, err := app.Find[*render.Plugin](a); err == nil { // a camera may ride on a joint
		order = append(order, systems.Before(render.BeginSystem))
	}
	a.Systems.Add(systems.FrameInterpolate, "model.carry", carrier.update, order...)
	a.Systems.Add(systems.FrameInterpolate, "model.refresh", l.update, systems.Before(anim.InterpolateSystem))
	a.Systems.Add(systems.FrameInterpolate, "model.bounds", newBounder(l).update,
		systems.After(anim.InterpolateSystem), systems.Before(scene.InterpolateSystem))
	a.Systems.Add(systems.FramePoses, "model.pose", func(t systems.Tick) { p.stage.pose(t, p.FullRate) })
	a.Systems.Add(systems.Frame3D, "model.draw", p.stage.draw)
	return nil
}
