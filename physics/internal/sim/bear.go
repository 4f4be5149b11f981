package sim

import "github.com/carina-engine/carina/geom"

// bearing is what carries a body in the next step, besides contacts and joints.
type bearing struct {
	force, torque geom.Vec3
}

// Bear adds a force at the centre of mass, and a torque, to a dynamic body for
// the next step, and wakes it. Unlike those of its State they let it fall
// asleep, unless it is restless. It then stays so although no contact holds it,
// and the caller must wake it when its support changes. Call it just before the
// step, with finite values.
func (w *World) Bear(id BodyID, force, torque geom.Vec3, restless bool) {
	b := w.body(id)
	if b.Asleep || restless {
		w.Wake(id)
	}
	b.bearing = bearing{b.bearing.force.Add(force), b.bearing.torque.Add(torque)}
	w.borne = append(w.borne, id)
}

// unbear ends the step's bearings.
func (w *World) unbear() {
	for _, id := range w.borne {
		b := &w.bodies[id]
		if b.bearing = (bearing{}); b.Asleep {
			b.Still = 0 // as if the game had put it to sleep, which needs no support
		}
	}
	w.borne = w.borne[:0]
}
