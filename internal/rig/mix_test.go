package rig

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// dice makes the large random things, which rapid is slow to draw.
type dice struct{ *rand.Rand }

func roll(t *rapid.T) dice { return dice{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))} }

func (d dice) in(lo, hi float32) float32 { return lo + (hi-lo)*d.Float32() }
func (d dice) vector(lo, hi float32) geom.Vec3 {
	return geom.V3(d.in(lo, hi), d.in(lo, hi), d.in(lo, hi))
}
func (d dice) turn() geom.Quat { return geom.AxisAngle(d.vector(-1, 1), d.in(-6, 6)) }

// rig returns joints that are named by their numbers. The first has a morph target.
func (d dice) rig(n int) *Rig {
	r := chain(n)
	r.Weights, r.Faces, r.Sway = []float32{0.5}, []Face{{Count: 1}}, []Sway{{0.5, 0.5, 1}}
	names := make([]string, n)
	for j := range n {
		names[j], r.Parents[j] = strconv.Itoa(j), int32(max(j-1-d.IntN(4), NoParent))
		r.Rest[j] = geom.TRS{Position: d.vector(-1, 1), Rotation: d.turn(), Scale: d.vector(0.8, 1.2)}
		r.Extents[j].Add(geom.Sphere{Center: d.vector(-1, 1), Radius: d.in(0, 1)})
	}
	r.SetNames(names, nil)
	return r
}

// clip adds one whose tracks have their own times: on frames, anywhere, or repeated.
func (d dice) clip(r *Rig) *Clip {
	tracks, frames := []Track{{Property: Weights, Times: []float32{0, 2}, Values: []float32{d.in(-1, 2), d.in(-1, 2)}}}[:d.IntN(2)], d.IntN(2) == 0
	for j := range r.Rest {
		for _, property := range []Property{Position, Rotation, Scale} {
			t := Track{Target: j, Property: property, Curve: Curve(max(d.IntN(8)-5, 0))}
			for range d.IntN(6) {
				time := d.in(0, 2)
				if frames {
					time = ceil(4*time) / 4
				}
				t.Times = append(t.Times, time)
			}
			for range len(t.Times) * []int{1, 1, 3}[t.Curve] {
				v, q := d.vector(0.5, 1.5), d.turn()
				if t.Values = append(t.Values, v.X, v.Y, v.Z); property == Rotation {
					t.Values = append(t.Values[:len(t.Values)-3], q.X, q.Y, q.Z, q.W)
				}
			}
			if slices.Sort(t.Times); t.Times != nil {
				tracks = append(tracks, t)
			}
		}
	}
	r.AddClip("", tracks)
	return r.clips[len(r.clips)-1]
}

func (d dice) mix(r *Rig) *Mix {
	m := new(Mix)
	for range 1 + d.IntN(3) {
		mask, _ := r.Mask(Branch{"0", d.in(0, 1.5)}, Branch{strconv.Itoa(d.IntN(len(r.Rest))), d.in(-0.5, 1.5)})
		m.Layer(d.in(0.1, 2), []*Mask{nil, mask}[d.IntN(2)], d.IntN(3) == 0)
		for range 1 + d.IntN(3) {
			m.Sample(d.clip(r), d.in(-0.2, 2.2), d.in(0.01, 1.2))
		}
	}
	return m
}

// byTheBook samples a clip over a pose by the formulas of the glTF specification.
func byTheBook(c *Clip, time float32, beneath []geom.TRS, weight float32) ([]geom.TRS, float32) {
	pose := slices.Clone(beneath)
	for _, track := range c.tracks {
		n, k, last := len(track.Values)/len(track.Times), 0, len(track.Times)-1
		for k < last && track.Times[k+1] <= time {
			k++
		}
		next, t, span := k, float32(0), float32(0)
		if k < last && time >= track.Times[0] && track.Curve != Step {
			next, span = k+1, track.Times[k+1]-track.Times[k]
			t = (time - track.Times[k]) / span
		}
		a, b, v := track.Values[k*n:], track.Values[next*n:], make([]float32, 4)
		for i := range n {
			if w := n / 3; track.Curve != Cubic {
				v[i] = (1-t)*a[i] + t*b[i]
			} else if i < w {
				v[i] = (2*t*t*t-3*t*t+1)*a[w+i] + span*(t*t*t-2*t*t+t)*a[2*w+i] + (3*t*t-2*t*t*t)*b[w+i] + span*(t*t*t-t*t)*b[i]
			}
		}
		switch joint := &pose[track.Target]; {
		case track.Property == Position:
			joint.Position = vec3(v)
		case track.Property == Scale:
			joint.Scale = vec3(v)
		case track.Property == Weights:
			weight = v[0]
		case track.Curve == Linear:
			joint.Rotation = quat(a).Slerp(quat(b), t)
		default:
			joint.Rotation = quat(v).Normalize()
		}
	}
	return pose, weight
}

// towards adds w times a transform to a sum, with its rotation on the sum's side.
func towards(sum, t geom.TRS, w float32) geom.TRS {
	p, q, s := sum.Rotation, t.Rotation.Normalize(), w
	if p.Dot(q) < 0 {
		s = -w
	}
	return geom.TRS{
		Position: sum.Position.Add(t.Position.Mul(w)), Scale: sum.Scale.Add(t.Scale.Mul(w)),
		Rotation: geom.Quat{X: p.X + s*q.X, Y: p.Y + s*q.Y, Z: p.Z + s*q.Z, W: p.W + s*q.W},
	}
}

func between(a, b geom.TRS, w float32) geom.TRS {
	a.Rotation = a.Rotation.Normalize()
	if a.Rotation.Dot(b.Rotation) < 0 {
		b.Rotation = geom.Quat{X: -b.Rotation.X, Y: -b.Rotation.Y, Z: -b.Rotation.Z, W: -b.Rotation.W}
	}
	p, q := a.Rotation, b.Rotation.Normalize()
	return geom.TRS{
		Position: a.Position.Lerp(b.Position, w), Scale: a.Scale.Lerp(b.Scale, w),
		Rotation: geom.Quat{X: geom.Lerp(p.X, q.X, w), Y: geom.Lerp(p.Y, q.Y, w), Z: geom.Lerp(p.Z, q.Z, w), W: geom.Lerp(p.W, q.W, w)}.Normalize(),
	}
}

// plainly works out a mix one joint at a time.
func plainly(r *Rig, m *Mix) (pose []geom.TRS, weight float32) {
	pose, weight = slices.Clone(r.Rest), r.Weights[0]
	for left := m.samples; len(left) > 0; left = left[len(firstLayer(left)):] {
		layer, sums, total, weights := left[0].layer, make([]geom.TRS, len(pose)), float32(0), float32(0)
		for _, s := range firstLayer(left) {
			total += s.weight
		}
		for _, s := range firstLayer(left) {
			now, w := byTheBook(s.clip, s.time, pose, weight)
			first, w0 := byTheBook(s.clip, 0, pose, weight)
			for j := range pose {
				if sums[j] = towards(sums[j], now[j], s.weight/total); !layer.additive {
					continue
				}
				f, a, b := s.weight*(1-layer.fade)*layer.mask.at(j), first[j], now[j]
				change := between(geom.TRS{Scale: geom.V3(1, 1, 1)}, geom.TRS{
					Position: b.Position.Sub(a.Position), Rotation: a.Rotation.Inverse().Mul(b.Rotation),
					Scale: geom.V3(b.Scale.X/a.Scale.X, b.Scale.Y/a.Scale.Y, b.Scale.Z/a.Scale.Z),
				}, f)
				pose[j] = geom.TRS{Position: pose[j].Position.Add(change.Position), Rotation: pose[j].Rotation.Mul(change.Rotation), Scale: pose[j].Scale.Scale(change.Scale)}
			}
			if weights += w * s.weight / total; layer.additive {
				weight += (w - w0) * s.weight * (1 - layer.fade) * layer.mask.at(0)
			}
		}
		if f := min(total, 1) * (1 - layer.fade); !layer.additive {
			weight = geom.Lerp(weight, weights, f*layer.mask.at(0))
			for j := range pose {
				pose[j] = between(pose[j], sums[j], f*layer.mask.at(j))
			}
		}
	}
	return pose, weight
}

func differs(a, b geom.TRS, tolerance float32) bool {
	return !(max(a.Position.Distance(b.Position), a.Scale.Distance(b.Scale)/max(1, b.Scale.Len()), a.Rotation.Angle(b.Rotation)) <= tolerance)
}

func TestKeysAreAsTheSpecificationHasThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		r := d.rig(1 + d.IntN(20))
		clip := d.clip(r)
		var p Pose
		for _, time := range []float32{-1, 0, 0.25, 1, 2, 3, d.in(0, 2), d.in(0, 2), d.in(0, 2)} {
			p.Set(simd.Select(true), r, clip, time)
			want, _ := byTheBook(clip, time, r.Rest, 0)
			for j := range want {
				if differs(p.Local(j), want[j], 1e-4) {
					t.Fatalf("joint %d at %v s: got %v, want %v", j, time, p.Local(j), want[j])
				}
			}
		}
	})
}

func TestMixesAgreeWithAPlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		r := d.rig(1 + d.IntN(20))
		m := d.mix(r)
		if d.IntN(2) == 0 { // as when a game has moved a joint
			moved := *r
			moved.Loosen()
			moved.Rest = slices.Clone(r.Rest)
			moved.Rest[0].Position.X++
			r = &moved
		}
		var vector, scalar Pose
		vector.Mix(simd.Select(true), r, m)
		if scalar.Mix(simd.Kernels{}, r, m); !slices.Equal(vector.Joints, scalar.Joints) {
			t.Fatal("the kernels and their twins differ")
		}
		want, weight := plainly(r, m)
		if math.Abs(float64(vector.Weights[0]-weight)) > 1e-4 {
			t.Fatalf("the morph weight is %v, want %v", vector.Weights[0], weight)
		}
		for j := range want {
			if got := vector.Local(j); differs(got, want[j], 2e-3) || m.Drives(j) == 0 && differs(got, r.Rest[j], 1e-5) {
				t.Fatalf("joint %d: got %v, want %v", j, got, want[j])
			}
			matrix := vector.Local(j).Affine()
			if parent := r.Parents[j]; parent != NoParent {
				matrix = vector.Joints[parent].Mul(matrix)
			}
			if p := matrix.Point(geom.V3(1, 2, 3)); p.Distance(vector.Joints[j].Point(geom.V3(1, 2, 3))) > 1e-4*(1+p.Len()) {
				t.Fatalf("joint %d has the matrix %v, want %v", j, vector.Joints[j], matrix)
			}
		}
	})
}

func held(r *Rig, joint int, q geom.Quat) *Clip {
	r.AddClip("", []Track{{Target: joint, Property: Rotation, Times: []float32{0}, Values: []float32{q.X, q.Y, q.Z, q.W}}})
	return r.clips[len(r.clips)-1]
}

// Each is nearer to the other than to rest.
func TestTwoHalfTurnsBlendTheShortWay(t *testing.T) {
	r, m, p := chain(1), new(Mix), new(Pose)
	m.Sample(held(r, 0, geom.Euler(0, 3, 0)), 0, 0.5)
	m.Sample(held(r, 0, geom.Euler(0, -3, 0)), 0, 0.5)
	if p.Mix(simd.Select(true), r, m); p.Local(0).Rotation.Angle(geom.Euler(0, math.Pi, 0)) > 1e-5 {
		t.Errorf("got %v", p.Local(0).Rotation)
	}
}

func TestBoundsAndReachHoldEveryMix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		r := d.rig(1 + d.IntN(5))
		m, last := d.mix(r), len(r.Rest)-1
		if d.IntN(2) == 0 {
			m.Pin(Pin{d.IntN(last + 1), d.IntN(2) == 0, d.IntN(2) == 0})
		}
		if d.IntN(3) == 0 {
			m.Morph(Morph{0}, d.in(-9, 9))
		}
		if limb, err := r.Limb("", "", strconv.Itoa(last)); err == nil {
			m.IK(IK{Limb: limb, Target: d.vector(-3, 3), Weight: d.in(-1, 1)})
		}
		m.Look(Look{Joint: d.IntN(last + 1), Target: d.vector(-3, 3), Weight: d.in(-1, 1)})
		reach, outline, p := new(Sweeper).Reach(r, m), r.Outline(m), new(Pose)
		for range 10 {
			for i := range m.samples {
				m.samples[i].time = d.in(0, 2)
			}
			if p.Mix(simd.Select(true), r, m); r.Outline(m) != outline {
				t.Fatal("the outline depends on the times")
			}
			for j, e := range r.Extents {
				far := e.Sphere.Radius + float32(math.Abs(float64(p.Weights[0]-0.5)))
				point := p.Joints[j].Point(e.Sphere.Center.Add(d.vector(-1, 1).Normalize().Mul(far)))
				for _, s := range []geom.Sphere{r.Bounds(p), reach} {
					if !(s.Center.Distance(point) <= s.Radius*1.0001+1e-4) {
						t.Fatalf("joint %d puts a point at %v, outside %v", j, point, s)
					}
				}
			}
		}
	})
}

func TestPosingAllocatesNothing(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 2))}
	r := d.rig(300)
	m, copied, p := d.mix(r), new(Mix), new(Pose)
	m.Pin(Pin{Turn: true})
	m.Morph(Morph{0}, 1)
	m.Look(Look{Weight: 1})
	pose := func() {
		copied.Set(m)
		p.Mix(simd.Select(true), r, copied)
		r.Bounds(p)
	}
	pose() // its buffers take turns
	if n := testing.AllocsPerRun(5, pose); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
