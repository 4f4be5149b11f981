package physics

import (
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// lift is how far lines are moved out of a solid, so that its surface does not hide them.
const lift = 0.004

// Of a shape with more than manyEdges, such as a terrain, only the runs of edges
// near the camera are drawn.
const (
	manyEdges  = 1 << 14
	edgesInRun = 64
	nearCamera = 40
)

// outline is the lines of a shape, in runs that lie close together.
type outline []edgeRun

type edgeRun struct {
	edges  [][2]geom.Vec3
	bounds geom.Sphere
}

// drawing is the working memory of the debug view.
type drawing struct {
	drawn     ecs.Map[scene.Drawn]
	colliders []sim.ColliderID
	points    []sim.ContactPoint
	// The lines of the shapes in the last frame and in this one.
	before, edges map[*collide.Shape]outline
	eye           geom.Vec3
}

func (p *Plugin) openDrawing() {
	r, err := app.Find[*render.Plugin](p.app)
	if err != nil {
		return // there is nothing to draw on
	}
	d := &p.drawing
	d.drawn, d.before, d.edges = ecs.NewMap[scene.Drawn](p.app.World), map[*collide.Shape]outline{}, map[*collide.Shape]outline{}
	p.app.Systems.Add(systems.FrameParticles, "physics.draw", func(systems.Tick) {
		d.eye = r.ScreenRay(geom.Vec2{}).Origin
		p.draw(r.Lines())
	}, systems.If(func() bool { return p.ShowShapes || p.ShowContacts || len(d.edges) > 0 }))
}

func (p *Plugin) draw(lines *debugdraw.Lines) {
	p.sync()
	d := &p.drawing
	d.before, d.edges = d.edges, d.before
	if p.ShowShapes {
		d.colliders = p.sim.Near(d.colliders[:0], geom.Box{Min: splat(-Unlimited), Max: splat(Unlimited)}, sim.Filter{Triggers: true})
		for _, id := range d.colliders {
			p.drawCollider(lines, id)
		}
		for _, hook := range p.hooks.draw {
			hook(lines)
		}
	}
	clear(d.before)
	if p.ShowContacts {
		d.points = p.sim.ContactPoints(d.points[:0])
		for _, c := range d.points {
			if reach := c.Normal.Mul(0.15); c.Force > 0 {
				lines.Line(c.Point.Sub(reach), c.Point.Add(reach), geom.RGB(1, 0.1, 0.1))
				lines.Box(c.Point, splat(0.04), geom.RGB(1, 0.1, 0.1))
			}
		}
	}
}

func (p *Plugin) drawCollider(lines *debugdraw.Lines, id sim.ColliderID) {
	d, c, body := &p.drawing, p.sim.Collider(id), p.sim.ColliderBody(id)
	kind := p.sim.Body(body).Kind
	color := geom.RGB(0.2, 1, 0.3)
	switch {
	case c.Trigger:
		color = geom.RGB(1, 0.85, 0.1)
	case kind == sim.Static:
		color = geom.RGB(0.8, 0.8, 0.8)
	case kind == sim.Kinematic:
		color = geom.RGB(0.2, 0.6, 1)
	case p.sim.State(body).Asleep:
		color = geom.RGB(0.75, 0.35, 1)
	}
	o := d.edges[c.Shape]
	if o == nil {
		if o = d.before[c.Shape]; o == nil {
			o = newOutline(c.Shape)
		}
		d.edges[c.Shape] = o
	}
	// The lines keep up with what the frame shows, which is between two steps.
	pose, e := p.sim.ColliderPose(id), p.entityOf(p.sim.BodyKey(body))
	matrix := geom.TRS{Position: pose.Position, Rotation: pose.Rotation.Normalize(), Scale: splat(1)}.Affine()
	if drawn := d.drawn.Read(e); drawn != nil && kind != sim.Static {
		matrix = drawn.Mul(p.scene.WorldOf(e).Inverse()).Mul(matrix)
	}
	near := geom.Sphere{Center: matrix.Inverse().Point(d.eye), Radius: nearCamera}
	for _, run := range o {
		if len(o) == 1 || run.bounds.Overlaps(near) {
			for _, edge := range run.edges {
				lines.Line(matrix.Point(edge[0]), matrix.Point(edge[1]), color)
			}
		}
	}
}

func newOutline(shape *collide.Shape) outline {
	edges, center := shape.Edges(nil), shape.Mass().Center
	for i := range edges {
		for j, point := range edges[i] {
			out := geom.V3(0, 1, 0)
			if shape.Convex() {
				out = signs(point.Sub(center))
			}
			edges[i][j] = point.Add(out.Mul(lift))
		}
	}
	if len(edges) <= manyEdges {
		return outline{{edges: edges}}
	}
	var o outline
	for len(edges) > 0 {
		bounds, n := geom.EmptyBox().Extend(edges[0][0]).Extend(edges[0][1]), 1
		for ; n < min(len(edges), edgesInRun) && edges[n][0].Distance(edges[0][0]) < nearCamera; n++ {
			bounds = bounds.Extend(edges[n][0]).Extend(edges[n][1])
		}
		o, edges = append(o, edgeRun{edges[:n], bounds.Sphere()}), edges[n:]
	}
	return o
}
