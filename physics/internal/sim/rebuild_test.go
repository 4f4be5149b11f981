package sim

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/solve"
)

func anyCollider(r *rand.Rand) Collider {
	size := 0.2 + r.Float32()/2
	var c Collider
	switch r.IntN(6) {
	case 0:
		c = ball(size)
	case 1:
		c = solid(made(collide.NewCapsule(size/2, 3*size)))
	case 2:
		c = solid(made(collide.NewCylinder(size, size)))
	default:
		c = cuboid(2*size, 0.5, 1)
	}
	c.Rolling, c.Trigger, c.Layers = 0.2, r.IntN(10) == 0, 1<<r.IntN(2)
	if r.IntN(10) == 0 {
		c.Mask, c.Restitution = 1, 0.5
	}
	return c
}

// addAny adds a body of one or two colliders over the middle of the floor.
func (y *yard) addAny(r *rand.Rand, spread float32) BodyID {
	colliders := []Collider{anyCollider(r)}
	if r.IntN(4) == 0 {
		colliders = append(colliders, anyCollider(r).at(0.6, 0, 0))
	}
	id := y.add(Kind(min(r.IntN(9), 2)), anyVec(r, spread).Scale(v3(1, 0.4/spread, 1)).Add(v3(0, 0.7, 0)), colliders...)
	if r.IntN(3) == 0 {
		y.edit(id, func(s *State) { s.Pose.Rotation = anyRotation(r) })
	}
	y.tune(id, func(b *Body) { b.Damping, b.SpinDamping = 2, 5 })
	return id
}

func (y *yard) livingKeys() (keys []uint64) {
	for key := range y.bodyByKey {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// rebuilt makes the same world by other calls in another order.
func (y *yard) rebuilt(r *rand.Rand) *yard {
	z := &yard{World: New(), tb: y.tb, keys: y.keys}
	z.Gravity = y.Gravity
	saved, early := y.AppendContacts(nil), r.IntN(2) == 0
	load := func() {
		if err := z.SetContacts(saved); err != nil {
			y.tb.Fatal(err)
		}
	}
	if early {
		load()
	}
	keys := y.livingKeys()
	r.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	for _, key := range keys {
		y.copyBody(z, key)
	}
	for key, j := range y.joints.byKey {
		def := j.Joint
		for side, id := range def.Bodies {
			def.Bodies[side] = z.FindBody(y.BodyKey(id))
		}
		_ = z.SetJoint(key, def)
	}
	if !early {
		load()
	}
	return z
}

func (y *yard) copyBody(z *yard, key uint64) {
	from := y.FindBody(key)
	id := made(z.AddBody(key, y.Body(from), y.State(from)))
	for _, c := range slices.Backward(y.Colliders(from)) {
		made(z.AddCollider(id, y.ColliderKey(c), y.Collider(c)))
	}
}

// meddle makes a change that depends only on the seed and the world.
func (y *yard) meddle(seed uint64) {
	r := rand.New(rand.NewPCG(seed, 1))
	keys := y.livingKeys()
	id, other := y.FindBody(keys[2+r.IntN(len(keys)-2)]), y.FindBody(keys[r.IntN(len(keys))])
	switch r.IntN(12) {
	case 0:
		y.addAny(r, 3)
	case 1:
		if len(keys) > 5 {
			y.RemoveBody(id)
		}
	case 2:
		y.edit(id, func(s *State) { s.Pose.Position = s.Pose.Position.Add(anyVec(r, r.Float32())) })
	case 3:
		y.throw(id, anyVec(r, 100*r.Float32()*r.Float32()), anyVec(r, 10))
	case 4:
		y.edit(id, func(s *State) { s.Asleep, s.Velocity, s.Spin = true, geom.Vec3{}, geom.Vec3{} })
	case 5:
		y.tune(id, func(b *Body) { b.Kind = Kind(r.IntN(3)) })
	case 6:
		_ = y.SetCollider(y.Colliders(id)[0], anyCollider(r))
	case 7:
		frames := [2]collide.Pose{y.State(other).Pose.Relative(y.State(id).Pose)}
		_ = y.SetJoint(r.Uint64N(3), Joint{Bodies: [2]BodyID{other, id}, Frames: frames, Rules: solve.JointRules{Kind: solve.Ball}, Collide: r.IntN(2) == 0})
	case 8:
		y.tune(id, func(b *Body) { b.Ignore, b.Locks = y.BodyKey(other), Locks(r.IntN(64)&r.IntN(64)) })
	case 9:
		if from := y.State(id).Pose; y.Body(id).Kind == Kinematic {
			y.edit(id, func(s *State) { s.Pose.Position.X += 0.05 })
			_ = y.Drive(id, from, tick)
		}
	case 10:
		y.Gravity.X = r.Float32()
	case 11:
		y.ApplyImpulse(id, anyVec(r, 1), y.at(id).Add(anyVec(r, 1)))
	}
}

// fidget does what must leave no trace.
func (y *yard) fidget(r *rand.Rand) {
	keys := y.livingKeys()
	key := keys[r.IntN(len(keys))]
	id := y.FindBody(key)
	was := y.State(id)
	y.edit(id, func(s *State) { s.Pose.Position = anyVec(r, 3) })
	y.RayAll(nil, new(Scratch), anyVec(r, 3), v3(0, -1, 0), 9, Filter{})
	y.edit(id, func(s *State) { *s = was })
	if len(y.body(id).joints) == 0 {
		aside := newYard(y.tb)
		y.copyBody(aside, key)
		y.RemoveBody(id)
		aside.copyBody(y, key)
	}
}

func busyYard(tb testing.TB, r *rand.Rand, bodies int, spread float32) *yard {
	y := newYard(tb)
	y.add(Static, v3(-20, -0.5, 0), cuboid(40, 1, 80))
	hills := make([]float32, 100)
	for i := range hills {
		hills[i] = float32(i%3/2) / 10
	}
	y.add(Static, v3(10, 0, 0), solid(made(collide.NewHeightField(hills, 10, v3(20, 1, 20)))))
	for range bodies {
		y.addAny(r, spread)
	}
	return y
}

func difference(y, z *yard) string {
	keys := y.livingKeys()
	movedKeys := func(y *yard) (keys []uint64) {
		for _, id := range y.Moved() {
			keys = append(keys, y.BodyKey(id))
		}
		return keys
	}
	switch {
	case !slices.Equal(movedKeys(y), movedKeys(z)):
		return "what moved"
	case slices.ContainsFunc(keys, func(key uint64) bool { return y.State(y.FindBody(key)) != z.State(z.FindBody(key)) }):
		return "states"
	case !slices.Equal(y.Events(), z.Events()):
		return "events"
	case !bytes.Equal(y.AppendContacts(nil), z.AppendContacts(nil)):
		return "contacts"
	}
	return ""
}

// compareRebuilt steps a world beside one that is often rebuilt from it, on
// other workers and kernels. It also checks that Enter and Exit alternate.
func compareRebuilt(t *testing.T, seed uint64, bodies int, spread float32, steps int) {
	r := rand.New(rand.NewPCG(seed, 0))
	y := busyYard(t, r, bodies, spread)
	z := y.rebuilt(r)
	touching := map[[2]Key]bool{}
	for step := range steps {
		if r.IntN(4) == 0 {
			z.fidget(r)
		}
		// Quiet spells let things fall asleep.
		if step%80 >= 55 && r.IntN(2) == 0 {
			change := r.Uint64()
			y.meddle(change)
			z.meddle(change)
		}
		driven := slices.ContainsFunc(z.bodies, func(b body) bool { return b.driven })
		if r.IntN(6) == 0 && !driven {
			z = z.rebuilt(r)
		}
		y.Step(tick, nil)
		z.Step(tick, crowd{})
		if d := difference(y, z); d != "" {
			t.Fatalf("seed %d: %s differ after step %d", seed, d, step)
		}
		for _, e := range y.Events() {
			pair := [2]Key{e.A, e.B}
			if touching[pair] == (e.Kind == Enter) {
				t.Fatalf("seed %d: step %d has %+v out of turn", seed, step, e)
			}
			touching[pair] = e.Kind != Exit
		}
	}
}

func TestARebuiltWorldGoesOnAlike(t *testing.T) {
	seeds := uint64(10)
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		compareRebuilt(t, seed, 12, 3, 250)
	}
	if !testing.Short() {
		compareRebuilt(t, 0, 400, 12, 12)
	}
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		y := busyYard(t, r, 12, 3)
		for range 3 {
			y.run(1)
			y.meddle(r.Uint64())
		}
		var s Scratch
		shape := anyCollider(r).Shape
		pose := collide.Pose{Position: anyVec(r, 2).Add(v3(0, 1, 0)), Rotation: anyRotation(r)}
		direction, reach := anyVec(r, 1).Normalize(), 8*r.Float32()
		f := Filter{Mask: uint32(r.IntN(4)), Triggers: r.IntN(2) == 0, Skip: BodyID(r.IntN(8))}

		var rays, casts []CastHit
		var overlaps []Target
		var touches []Touch
		for _, key := range y.livingKeys() {
			id := y.FindBody(key)
			for _, cid := range y.Colliders(id) {
				c, at, target := y.Collider(cid), y.ColliderPose(cid), Target{cid, id, y.ColliderKey(cid)}
				if want := y.State(id).Pose.Mul(c.Local); want.Position.Distance(at.Position) > 1e-4 {
					rt.Fatalf("a collider is at %v, want %v", at, want)
				}
				if id == f.Skip || c.Trigger && !f.Triggers || f.Mask != 0 && f.Mask&c.Layers == 0 {
					continue
				}
				if hit, ok := s.Ray(c.Shape, at, pose.Position, direction, reach); ok {
					rays = append(rays, CastHit{hit, target})
				}
				if hit, ok := s.Cast(shape, pose, direction, reach, c.Shape, at); ok {
					casts = append(casts, CastHit{hit, target})
				}
				if s.Overlap(shape, pose, c.Shape, at) {
					overlaps = append(overlaps, target)
				}
				for _, m := range s.Collide(nil, shape, pose, c.Shape, at, 0, nil) {
					touches = append(touches, Touch{m, target})
				}
			}
		}
		agree := func(what string, want, all []CastHit, first CastHit, ok bool) {
			slices.SortStableFunc(want, func(a, b CastHit) int { return compareHits(CastHit{Hit: a.Hit}, CastHit{Hit: b.Hit}) })
			if !slices.Equal(all, want) || ok != (len(want) > 0) || ok && first != want[0] {
				rt.Fatalf("a %s finds %v, first %v; want %v", what, all, first, want)
			}
		}
		first, ok := y.Ray(&s, pose.Position, direction, reach, f)
		agree("ray", rays, y.RayAll(nil, &s, pose.Position, direction, reach, f), first, ok)
		first, ok = y.Cast(&s, shape, pose, direction, reach, f)
		agree("cast", casts, y.CastAll(nil, &s, shape, pose, direction, reach, f), first, ok)
		if got := y.Overlap(nil, &s, shape, pose, f); !slices.Equal(got, overlaps) {
			rt.Fatalf("it overlaps %v, want %v", got, overlaps)
		}
		if got := y.Touches(nil, &s, shape, pose, 0, f); !slices.Equal(got, touches) {
			rt.Fatalf("it touches %v, want %v", got, touches)
		}
	})
}

func contactYard(tb testing.TB, steps int) *yard {
	y := busyYard(tb, rand.New(rand.NewPCG(3, 0)), 5, 2)
	y.run(steps)
	return y
}

func TestDamagedContactsChangeNothing(t *testing.T) {
	y := contactYard(t, 30)
	good := y.AppendContacts(nil)
	for want, bad := range map[string][]byte{
		"the saved contacts are of version 2, and this release reads version 1": append([]byte{2}, good[1:]...),
		"saved contact 1 is damaged: it is cut short":                           good[:30],
		"saved contact 1 is damaged: it is out of order":                        append([]byte{1}, make([]byte, 99)...),
	} {
		if err := y.SetContacts(bad); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if !bytes.Equal(y.AppendContacts(nil), good) {
		t.Error("the contacts changed")
	}
}

// FuzzContacts checks that whatever is accepted is kept as it is, and that the
// world then steps to a state that it would accept again.
func FuzzContacts(f *testing.F) {
	for _, steps := range []int{1, 30, 200} {
		f.Add(contactYard(f, steps).AppendContacts(nil))
	}
	start := contactYard(f, 30)
	f.Fuzz(func(t *testing.T, data []byte) {
		if CheckContacts(data) != nil {
			return
		}
		y := newYard(t)
		for _, key := range start.livingKeys() {
			start.copyBody(y, key)
		}
		if err := y.SetContacts(data); err != nil || !bytes.Equal(y.AppendContacts(nil), data) {
			t.Fatalf("the bytes did not come back: %v", err)
		}
		y.ContactPoints(nil)
		for range 3 {
			y.run(1)
			if err := CheckContacts(y.AppendContacts(nil)); err != nil {
				t.Fatal(err)
			}
		}
		for _, key := range y.livingKeys() {
			if s := y.State(y.FindBody(key)); s.check() != nil {
				t.Fatalf("a body has %+v", s)
			}
		}
	})
}
