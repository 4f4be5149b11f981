package drive

import "github.com/carina-engine/carina/geom"

const (
	// Steering follows the control at so many full locks a second, which makes
	// keys usable, and comes back faster.
	steerRate, returnRate = 4, 7
	// A slide of more than driftAngle is steered into.
	driftAngle = 0.08
)

// steer sets the wheels' angles, so that all their axles meet in one point.
func (c *Car) steer(over geom.Vec3, friction, dt float32) {
	rate := float32(steerRate)
	if (c.Steer-c.Steering)*c.Steering < 0 {
		rate = returnRate
	}
	c.Steering += geom.Clamp(c.Steer-c.Steering, -rate*dt, rate*dt)

	// At speed, full lock is the tightest turn that the tyres can hold, and
	// enough more for the slip that this takes.
	grip := max(friction, 0.8) * earth
	lock := min(c.MaxSteer, geom.Atan2(grip*c.wheelbase, over.LenSq())+0.7*peakSlip)
	angle := -c.Steering * lock
	if c.Assist && friction > 0 && c.Speed > crawl && c.pivot < 0 {
		sideways := over.Add(c.Spin.Cross(c.forward.Mul(c.pivot))).Dot(c.left)
		drift := geom.Atan2(sideways, c.Speed)
		drift -= geom.Clamp(drift, -driftAngle, driftAngle)
		angle = geom.Clamp(angle+float32(drift*min(c.Speed/crawl-1, 1)), -c.MaxSteer, c.MaxSteer)
	}
	sin, cos := geom.Sincos(angle)
	for i := range c.Wheels {
		w := &c.Wheels[i]
		if w.Angle = 0; w.Steered && c.wheelbase > 0 {
			w.Angle = geom.Atan2(sin*(w.Rest.Z-c.pivot), float32(cos*c.wheelbase)-float32(sin*w.Rest.X))
		}
	}
}
