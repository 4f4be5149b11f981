package camera

import (
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

// trail is what a Follow camera remembers between frames.
type trail struct {
	unnamed ecs.Entity // the target, if it has no path
	of      ecs.Entity // what the rest is about; zero makes the camera cut
	aim     geom.Vec3  // where the target's point was
	lag     geom.Vec3  // from there to what is looked at
	heading float32    // the target's
	swing   float32    // from that to the camera's
	blocked float32    // the share of the distance that an obstacle takes
	refused bool       // bad numbers have been reported
}

// advance lets the camera close in at a rate of gap/Smoothing. For a target that
// moves by step, evenly over dt, that has the exact solution
//
//	gap(dt) = gap(0) k - step (1 - k) Smoothing/dt, where k = exp(-dt/Smoothing),
//
// so that neither the path nor the steady lag depends on how time is cut into frames.
func (tr *trail) advance(f *Follow, target ecs.Entity, drawn geom.Affine, isEye bool, dt float32) {
	aim, heading := drawn.Translation().Add(f.Offset), float32(0)
	if !aim.IsFinite() {
		return // scene reports it
	}
	if f.Behind {
		back := drawn.Vector(ahead)
		if isEye {
			back = back.Neg()
		}
		if heading = tr.heading; geom.V2(back.X, back.Z).LenSq() > 1e-6*back.LenSq() { // straight up has none
			heading = geom.Atan2(back.X, back.Z)
		}
	}
	step, turn := aim.Sub(tr.aim), wrapped(heading-tr.heading)
	keep, trailing := float32(0), float32(0)
	switch {
	case tr.of.IsZero() || f.Smoothing <= 0 || step.Len() > f.SnapDistance:
	case dt == 0:
		keep, trailing = 1, 1
	default:
		x := float64(dt / f.Smoothing)
		if keep, trailing = float32(math.Exp(-x)), float32(-math.Expm1(-x)/max(x, 1e-30)); tr.of != target {
			trailing = keep // the whole step came at once
		}
	}
	tr.lag, tr.swing = tr.lag.Mul(keep).Sub(step.Mul(trailing)), wrapped(tr.swing*keep-turn*trailing)
	tr.of, tr.aim, tr.heading = target, aim, heading
}

func wrapped(radians float32) float32 { return float32(math.Remainder(float64(radians), 2*math.Pi)) }

// show puts a camera at a place in the world. Drawn transforms are done for this
// frame, so it also moves its own, and those of what hangs under it.
func (p *Plugin) show(e ecs.Entity, at geom.TRS) {
	fs, world, local := &p.followers, at.Affine(), at
	if parent := p.app.World.Parent(e); !parent.IsZero() && p.transforms.Has(parent) {
		if above := fs.drawn.Read(parent).Affine; above != geom.Identity() {
			local = above.Inverse().Mul(world).TRS()
		}
	}
	if !local.IsFinite() { // under a parent of no size
		return
	}
	if *p.transforms.Read(e) != scene.Transform(local) {
		*p.transforms.Get(e) = scene.Transform(local)
	}
	if was := fs.drawn.Read(e).Affine; was != world {
		fs.drawn.Get(e).Affine = world
		p.carry(e, world.Mul(was.Inverse()))
	}
}

func (p *Plugin) carry(parent ecs.Entity, move geom.Affine) {
	fs := &p.followers
	for child := range p.app.World.Children(parent) {
		if p.transforms.Has(child) {
			drawn := fs.drawn.Get(child)
			if drawn.Affine = move.Mul(drawn.Affine); fs.bounds.Has(child) {
				bounds := fs.bounds.Get(child)
				bounds.Sphere = bounds.Transform(move)
			}
			p.carry(child, move)
		}
	}
}
