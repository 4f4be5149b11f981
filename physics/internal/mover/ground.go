package mover

import "github.com/carina-engine/carina/geom"

// Footing is how a capsule stands.
type Footing struct {
	Grounded bool
	// Perched says that it is on the edge of a step, too far out for the
	// normal of the contact to be walkable.
	Perched bool
	// Normal is that of the ground, or straight up on a perch.
	Normal geom.Vec3
	// Base is how far above the feet it touches the ground. Steps are
	// measured from there.
	Base float32
}

// stance is a place for the feet, and what holds them there.
type stance struct {
	Footing
	at geom.Vec3
	on Contact
}

func (m *Mover) walkable(normal geom.Vec3) bool { return normal.Y >= m.level }

// snapDepth is how far the ground may fall away under a stride of a length.
func (m *Mover) snapDepth(length float32) float32 {
	return m.build.StepHeight + float32(length*(m.sine/m.level)) + snug
}

func standing(at geom.Vec3, on Contact, normal geom.Vec3) stance {
	return stance{Footing{Grounded: true, Normal: normal, Base: on.Point.Y - at.Y}, at, on}
}

// support returns how the capsule stands at a point: on the most level of what
// it touches, or in a gully between faces that are each too steep.
func (m *Mover) support(at geom.Vec3) stance {
	var best *Contact
	var held planes
	list := m.touch(at, snug)
	for i := range list {
		if c := &list[i]; !hidden(list, i) {
			held.add(c.Normal)
			if best == nil || c.Normal.Y > best.Normal.Y {
				best = c
			}
		}
	}
	if best != nil && m.walkable(best.Normal) {
		return standing(at, *best, best.Normal)
	}
	if held.count > 1 && best.Normal.Y > 0.1 {
		if n := held.clip(up.Neg()).Add(up).Normalize(); m.walkable(n) {
			return standing(at, *best, up)
		}
	}
	return stance{at: at}
}

// hidden reports whether a contact is only a seam in the surface of a nearer
// one, whose plane it lies in. Its normal says nothing of the ground.
func hidden(list []Contact, i int) bool {
	c := &list[i]
	for j := range list {
		o := &list[j]
		if (o.gap < c.gap || o.gap == c.gap && j < i) && c.Point.Sub(o.Point).Dot(o.Normal) < slop/2 {
			return true
		}
	}
	return false
}

// stride moves the feet by the level move h: up what is walkable, starting with
// the ground that has a normal, and along walls without climbing them. It adds
// those to walls, and returns the height of the lowest that stopped it.
func (m *Mover) stride(at, h, ground geom.Vec3, walls *planes) (to geom.Vec3, lowest float32) {
	lowest = 1e30
	if ground.Dot(h) >= 0 {
		ground = up
	}
	for range 8 {
		// A move along the ground clears a wall if its level part clears this trace of it.
		var traces planes
		for _, n := range walls.normals[:walls.count] {
			traces.add(flat(n.Sub(ground.Mul(n.Y / ground.Y))).Normalize())
		}
		d := traces.clip(h)
		if negligible(d) {
			break
		}
		d.Y = -d.Dot(ground) / ground.Y
		free, stop, stopped := m.sweep(at, d, everything)
		at, h = at.Add(d.Mul(free)), h.Mul(1-free)
		switch {
		case !stopped:
			return at, lowest
		case m.walkable(stop.Normal):
			ground = stop.Normal
		case !walls.add(stop.Normal):
			return at, lowest
		default:
			lowest = min(lowest, stop.Point.Y)
		}
	}
	return at, lowest
}

// drop lowers the feet by at most a depth, and returns what they came to rest on.
func (m *Mover) drop(at geom.Vec3, depth float32) (geom.Vec3, Contact, bool) {
	free, stop, stopped := m.sweep(at, up.Mul(-depth), everything)
	at.Y -= float32(depth * free)
	return at, stop, stopped
}

// hop lifts the feet towards the height top, strides by h, and lowers them to at
// most extra below where they were.
func (m *Mover) hop(at, h geom.Vec3, top, extra float32, walls planes) (geom.Vec3, Contact, bool) {
	rise := up.Mul(max(top-at.Y, 0))
	free, _, _ := m.sweep(at, rise, everything)
	to, _ := m.stride(at.Add(rise.Mul(free)), h, up, &walls)
	return m.drop(to, to.Y-at.Y+extra)
}

// isStep reports whether a steep contact is the edge of something walkable that
// is no higher than top. It looks ahead as far as it takes to roll onto that, so
// that the answer is the same at any speed and tick rate.
func (m *Mover) isStep(at geom.Vec3, on Contact, top float32) bool {
	for range 6 {
		if on.Point.Y > top || on.Normal.Y < 0.01 {
			return false
		} else if m.walkable(on.Normal) {
			return true
		}
		if m.cramped = true; !m.roomy {
			return false
		}
		out := flat(on.Normal)
		ahead := m.build.Radius * max(out.Len()-float32(0.8*m.sine), 0.15)
		to, next, ok := m.hop(at, out.Normalize().Mul(-ahead), top, m.build.StepHeight, planes{})
		if !ok || flat(to.Sub(at)).Len() < ahead/2 {
			return false
		}
		at, on = to, next
	}
	return false
}

// hasStepBelow reports whether there is ground within a step under the edge that
// the capsule is leaving, which tells a stair from a cliff.
func (m *Mover) hasStepBelow(at geom.Vec3, on Contact) bool {
	if m.cramped = true; !m.roomy {
		return false
	}
	out := flat(on.Normal)
	at, _ = m.stride(at, out.Normalize().Mul(float32(m.build.Radius*(1-out.Len()))+nearby), up, &planes{})
	_, below, ok := m.drop(at, max(at.Y-on.Point.Y+m.build.StepHeight, 0)+snug)
	return ok && m.walkable(below.Normal)
}

func perched(at geom.Vec3, on Contact) stance {
	s := standing(at, on, up)
	s.Perched = true
	return s
}

// settle finds the ground again after a stride of a length from a stance.
func (m *Mover) settle(from *stance, at geom.Vec3, length float32) stance {
	to, on, ok := m.drop(at, max(at.Y-from.at.Y, 0)+m.snapDepth(length))
	if !ok {
		return stance{at: at}
	}
	if s := m.support(to); s.Grounded {
		return s
	}
	if (from.Perched || m.hasStepBelow(to, on)) && m.isStep(to, on, on.Point.Y+m.build.StepHeight) {
		return perched(to, on)
	}
	// Going downhill beside a leaning wall, that is met before the ground is.
	if s := m.fall(to, length+nearby); s.Grounded {
		return s
	}
	return stance{at: at}
}

// walk takes a capsule that is on the ground along the level move h.
func (m *Mover) walk(from stance, h geom.Vec3) stance {
	var walls planes
	at, lowest := m.stride(from.at, h, from.Normal, &walls)
	length, top := h.Len(), from.at.Y+from.Base+m.build.StepHeight+snug
	if lowest > top || m.build.StepHeight == 0 {
		return m.settle(&from, at, length)
	}
	walls = planes{}
	for range 3 {
		to, on, ok := m.hop(from.at, h, top, m.snapDepth(length), walls)
		if !ok || to.Sub(at).Dot(h) < 1e-3*h.LenSq() {
			break
		}
		if s := m.support(to); s.Grounded && s.on.Point.Y <= top && s.Normal == s.on.Normal {
			return s
		} else if m.isStep(to, on, top) {
			return perched(to, on)
		}
		// That was no step, but there may be one beside it.
		walls.add(flat(on.Normal).Normalize())
	}
	return m.settle(&from, at, length)
}

// fall lowers the feet by a depth, sliding down what is too steep to stand on.
func (m *Mover) fall(at geom.Vec3, depth float32) stance {
	var met planes
	d := up.Mul(-depth)
	for next := d; !negligible(next); next = met.clip(d) {
		free, stop, stopped := m.sweep(at, next, everything)
		at, d = at.Add(next.Mul(free)), d.Mul(1-free)
		if !stopped || m.walkable(stop.Normal) || !met.add(stop.Normal) {
			break
		}
	}
	return m.support(at)
}
