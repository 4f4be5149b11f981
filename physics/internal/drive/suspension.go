package drive

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

const (
	// blowOff is the speed beyond which a damper pushes no harder, so that a
	// kerb does not throw the car.
	blowOff = 4
	// The bump stop pushes a wheel back at stopRate times its depth, but never
	// faster than stopSpeed, nor with more than mostStop times its weight.
	stopRate, stopSpeed, mostStop = 20, 0.5, 30
	// mostLoose is the most times its weight that a wheel presses on a loose thing.
	mostLoose = 1.5
	// dropSpeed is how fast a wheel is seen to fall when the ground goes.
	dropSpeed = 3
)

// tune gives each spring the mass that it bears when the body is level, which
// is the most even split whose centre is the centre of mass, and finds the
// anti-roll bars and the axle about which the car turns.
func (c *Car) tune() {
	n := float32(len(c.Wheels))
	var mean geom.Vec3
	var fixed, fixedZ float32
	for i := range c.Wheels {
		w := &c.Wheels[i]
		if mean = mean.Add(w.Rest.Mul(1 / n)); !w.Steered {
			fixed, fixedZ = fixed+1, fixedZ+w.Rest.Z
		}
	}
	if c.pivot, c.wheelbase = mean.Z, 0; fixed > 0 {
		c.pivot = fixedZ / fixed
	}
	var xx, xz, zz float32
	for i := range c.Wheels {
		d := c.Wheels[i].Rest.Sub(mean)
		xx, xz, zz = xx+float32(d.X*d.X), xz+float32(d.X*d.Z), zz+float32(d.Z*d.Z)
	}
	// Wheels in one line cannot balance across it.
	slack := float32(1e-5*(xx+zz)) + 1e-9
	xx, zz = xx+slack, zz+slack
	det := float32(xx*zz) - float32(xz*xz)
	slope := geom.V3(float32(xz*mean.Z)-float32(zz*mean.X), 0, float32(xz*mean.X)-float32(xx*mean.Z)).Mul(1 / det)
	for i := range c.Wheels {
		w := &c.Wheels[i]
		w.sprung = c.Mass * geom.Clamp(1/n+slope.Dot(w.Rest.Sub(mean)), 0.1/n, 1)
		omega := 2 * math.Pi * w.Frequency
		w.stiffness, w.damper = w.sprung*omega*omega, 2*w.Damping*w.sprung*omega
		w.partner = i
		for j := range c.Wheels {
			if other := c.Wheels[j].Rest; (other.X-mean.X)*(w.Rest.X-mean.X) < 0 && abs(other.Z-w.Rest.Z) < w.Radius/2 {
				w.partner = j
			}
		}
		if w.Steered {
			c.wheelbase = max(c.wheelbase, abs(w.Rest.Z-c.pivot))
		}
	}
}

// closing returns the speed at which the ground lifts a wheel.
func (c *Car) closing(w *Wheel) float32 {
	return -c.Velocity.Add(c.Spin.Cross(w.normalArm)).Sub(w.Ground.Velocity).Dot(w.Ground.Normal) * w.slant
}

// squeeze returns how much shorter than its free length a wheel's spring is.
func (w *Wheel) squeeze() float32 {
	return max(min(w.reach, w.Travel)+Droop(w.Frequency), 0)
}

// suspend sets a wheel's load, and its tyre's velocity over the ground.
func (c *Car) suspend(w *Wheel, h float32) {
	if w.load = 0; !w.Ground.Found {
		return
	}
	w.velocity = c.Velocity.Add(c.Spin.Cross(w.tyreArm)).Sub(w.Ground.Velocity)
	squeeze := w.squeeze()
	if squeeze == 0 {
		return
	}
	other, closing := &c.Wheels[w.partner], c.closing(w)
	bar := c.AntiRoll * (w.stiffness + other.stiffness) / 4 * (squeeze - other.squeeze())
	// A damper that could reverse the motion in a substep would ring.
	damping := min(w.damper, w.stopMass/h) * min(closing, blowOff)
	force := max(float32(w.stiffness*squeeze)+bar+damping, 0)

	allowed := (w.Travel - w.reach) / h
	if allowed < 0 {
		allowed = max(stopRate*(w.Travel-w.reach), -stopSpeed)
	}
	if closing > allowed {
		force += min((closing-allowed)*w.stopMass/(h*w.slant*w.slant), mostStop*earth*w.sprung)
	}
	if w.load = force * w.slant; w.Ground.Loose {
		w.load = min(w.load, mostLoose*earth*w.sprung)
	}
}

// bearing is a wheel's load, and a little more so that one in the air is still
// driven and braked.
func (w *Wheel) bearing() float32 { return w.load + float32(0.05*earth*w.sprung) }

func abs(x float32) float32 { return max(x, -x) }
