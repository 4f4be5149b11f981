package sim

import (
	"cmp"
	"errors"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/solve"
)

// Joint ties the second of two bodies to the first.
type Joint struct {
	Bodies  [2]BodyID       // the first may be zero, for the world
	Frames  [2]collide.Pose // in each body's own frame
	Rules   solve.JointRules
	Collide bool // the bodies still collide with each other
	State   JointState
}

// JointState is what a step changes about a joint. All of it must be saved.
type JointState struct {
	solve.JointState
	// Stamp digests what the balance of its sleeping bodies depends on.
	Stamp uint64
}

// JointResult is what a step did to a joint.
type JointResult struct {
	Key   uint64
	State *JointState
	// Angle is how far the second frame is turned about X. Travel is how far a
	// slider's has moved along that, or a distance joint's length.
	Angle, Travel float32
}

type joint struct {
	Joint
	key uint64
}

// joints is a world's joints.
type joints struct {
	byKey   map[uint64]*joint
	loose   []uint64 // the keys of those that went with a body
	solved  []*joint
	input   []solve.Joint
	results []JointResult
}

func (j *Joint) check() error {
	s := &j.State
	sum := s.Angle + s.Force.Len() + s.Torque.Len()
	for _, forces := range [...][]float32{s.Locks[:], s.Motors[:], s.Springs[:], s.Limits[:]} {
		for _, force := range forces {
			sum += force
		}
	}
	switch {
	case j.Bodies[0] == j.Bodies[1]:
		return errors.New("both of its ends are on one body")
	case !finite(sum):
		return errors.New("its forces are not finite")
	}
	return errors.Join(checkPose(j.Frames[0]), checkPose(j.Frames[1]))
}

// SetJoint adds the joint with a key, or replaces it, and wakes nothing. The key
// orders it among the others. After an error there is no such joint.
func (w *World) SetJoint(key uint64, def Joint) error {
	if err := def.check(); err != nil {
		w.RemoveJoint(key)
		return err
	}
	if j := w.joints.byKey[key]; j != nil && j.Bodies == def.Bodies && j.Collide == def.Collide {
		j.Joint = def
		return nil
	}
	w.RemoveJoint(key)
	if w.joints.byKey == nil {
		w.joints.byKey = map[uint64]*joint{}
	}
	j := &joint{def, key}
	w.joints.byKey[key] = j
	for _, id := range j.Bodies {
		if id != 0 {
			b := w.body(id)
			b.joints = slices.Insert(b.joints, jointPlace(b, key), j)
		}
	}
	if j.Bodies[0] != 0 {
		w.link(j.Bodies[0], j.Bodies[1], !j.Collide)
	}
	return nil
}

func jointPlace(b *body, key uint64) int {
	i, _ := slices.BinarySearchFunc(b.joints, key, func(j *joint, key uint64) int { return cmp.Compare(j.key, key) })
	return i
}

// RemoveJoint removes the joint with a key, if there is one, and wakes nothing.
func (w *World) RemoveJoint(key uint64) {
	j := w.joints.byKey[key]
	if j == nil {
		return
	}
	delete(w.joints.byKey, key)
	for _, id := range j.Bodies {
		if id != 0 {
			b := &w.bodies[id]
			i := jointPlace(b, key)
			b.joints = slices.Delete(b.joints, i, i+1)
		}
	}
	if j.Bodies[0] != 0 {
		w.unlink(j.Bodies[0], j.Bodies[1], !j.Collide)
	}
}

// loosen removes the joints of a body that is being removed.
func (w *World) loosen(b *body) {
	for len(b.joints) > 0 {
		key := b.joints[len(b.joints)-1].key
		w.joints.loose = append(w.joints.loose, key)
		w.RemoveJoint(key)
	}
}

// TakeLooseJoints appends the keys of the joints that have been removed with
// their bodies since the last call.
func (w *World) TakeLooseJoints(dst []uint64) []uint64 {
	dst = append(dst, w.joints.loose...)
	w.joints.loose = w.joints.loose[:0]
	return dst
}

// SolvedJoints returns the joints that the last step worked on, in an order that
// the keys decide. The next step reuses the slice.
func (w *World) SolvedJoints() []JointResult { return w.joints.results }

// jointEnd returns a joint's frame in the world, on one of its sides.
func (w *World) jointEnd(j *joint, side int) collide.Pose {
	end := j.Frames[side]
	if id := j.Bodies[side]; id != 0 {
		end = w.bodies[id].Pose.Mul(end)
	}
	end.Rotation = end.Rotation.Normalize()
	return end
}

func (w *World) yields(id BodyID) bool {
	return id != 0 && w.bodies[id].Kind == Dynamic && w.indexOf(id) != solve.Static
}

func (w *World) jointStamp(j *joint) uint64 {
	h := hash(0).vec(w.gravity)
	for _, id := range j.Bodies {
		if b := &w.bodies[id]; b.Kind == Dynamic {
			h = h.floats(b.mass, b.GravityScale).vec(b.localCenter).word(uint64(b.Locks))
		} else if id != 0 {
			h = h.pose(b.Pose)
		}
	}
	return uint64(h)
}

// rouseUnseated wakes a body and what it is joined to, if the game has moved
// what they hang from or changed their weight.
func (w *World) rouseUnseated(b *body) {
	for _, j := range b.joints {
		if j.State.Stamp != w.jointStamp(j) {
			w.rouse(j.Bodies[0])
			w.rouse(j.Bodies[1])
		}
	}
}

// turning reports whether a motor has somewhere to go, however slowly.
func (j *joint) turning(at float32) bool {
	const near = 1e-3
	r := &j.Rules
	return r.MotorForce > 0 && (r.MotorSpeed < 0 && (!r.Limited || at > r.Min+near) || r.MotorSpeed > 0 && (!r.Limited || at < r.Max-near))
}

// gatherJoints returns the joints of the moving bodies, for the solver.
func (w *World) gatherJoints() []solve.Joint {
	js := &w.joints
	clear(js.solved)
	js.solved, js.input = js.solved[:0], js.input[:0]
	if len(js.byKey) == 0 {
		return nil
	}
	for _, id := range w.moving {
		for _, j := range w.bodies[id].joints {
			if w.yields(id) && (j.Bodies[1] == id || !w.yields(j.Bodies[1])) {
				js.solved, js.input = append(js.solved, j), append(js.input, w.solverJoint(j))
			}
		}
	}
	return js.input
}

func (w *World) solverJoint(j *joint) solve.Joint {
	index := [2]int32{solve.Static, solve.Static}
	var anchors, origins, offsets [2]geom.Vec3
	var turns [2]geom.Quat
	for side, id := range j.Bodies {
		frame := &j.Frames[side]
		origins[side], turns[side] = frame.Position, frame.Rotation
		if id != 0 {
			b := &w.bodies[id]
			index[side], origins[side], turns[side] = w.indexOf(id), b.Pose.Position, b.Pose.Rotation.Mul(frame.Rotation)
			offsets[side] = b.Pose.Rotation.Rotate(frame.Position)
			anchors[side] = offsets[side].Sub(b.arm())
		}
	}
	return solve.Joint{
		A: index[0], B: index[1], AnchorA: anchors[0], AnchorB: anchors[1],
		Gap:    origins[1].Sub(origins[0]).Add(offsets[1].Sub(offsets[0])), // in this order, precise far from the origin
		FrameA: turns[0].Normalize(), FrameB: turns[1].Normalize(),
		Rules: j.Rules, State: j.State.JointState,
	}
}

// finishJoints takes the solver's results, once the bodies have moved.
func (w *World) finishJoints() {
	js := &w.joints
	for i, j := range js.solved {
		j.State = JointState{js.input[i].State, w.jointStamp(j)}
		result := JointResult{Key: j.key, State: &j.State}
		a, b := w.jointEnd(j, 0), w.jointEnd(j, 1)
		switch j.Rules.Kind {
		case solve.Hinge, solve.Ball:
			result.Angle = solve.Twist(a.Rotation, b.Rotation, j.State.Angle)
		case solve.Slider:
			result.Travel = a.Local(b.Position).X
		case solve.Distance:
			result.Travel = a.Position.Distance(b.Position)
		}
		js.results = append(js.results, result)
		for _, id := range j.Bodies {
			if j.turning(result.Angle+result.Travel) && w.yields(id) {
				w.bodies[id].Still = 0
			}
		}
	}
}
