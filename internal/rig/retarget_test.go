package rig

import (
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
)

func TestBorrowedBonesPointAsTheLendersDo(t *testing.T) {
	up, out := geom.V3(0, 2, 0), geom.V3(1, 0, 0)
	from := body("root shoulder elbow wrist hand tip", geom.Vec3{}, up, out, out, geom.Vec3{}, out)
	swing := func(joint int, q geom.Quat) Track {
		return Track{Target: joint, Property: Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, q.X, q.Y, q.Z, q.W}}
	}
	from.AddClip("Wave", []Track{
		swing(1, geom.Euler(0.3, 0.5, 0.7)), swing(2, geom.Euler(0, 1, 0)), swing(3, geom.Euler(0, 0, 0.8)),
		{Target: 1, Times: []float32{0, 1}, Values: []float32{0, 2, 0, 0, 2, 1}},
	})
	// It has no wrist, its arm hangs, and its joints' axes are anyhow.
	r := body("root shoulder elbow hand tip", make([]geom.Vec3, 5)...)
	above := geom.QuatIdentity()
	for j, bone := range []geom.Vec3{{}, up, {X: 0.6, Y: -0.8}, {X: 0.8, Y: -0.6}, {X: 1}} {
		r.Rest[j].Position, r.Rest[j].Rotation = above.Inverse().Rotate(bone), geom.Euler(1+float32(j), 2, -float32(j))
		above = above.Mul(r.Rest[j].Rotation)
	}
	r.Loosen()
	clip, err := r.Adopt(from, from.clips[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, time := range []float32{0, 0.4, 1} {
		got, want := solved(r, func(m *Mix) { m.Sample(clip, time, 1) }), solved(from, func(m *Mix) { m.Sample(from.clips[0], time, 1) })
		for j, twin := range []int{0, 1, 2, 4, 5} {
			if a, b := got.Joints[j].Translation(), want.Joints[twin].Translation(); a.Distance(b) > 5e-3 {
				t.Errorf("at %v s joint %d is at %v, want %v", time, j, a, b)
			}
		}
	}
	alike := &Rig{Parents: r.Parents, Rest: r.Rest}
	alike.SetNames([]string{"root", "shoulder", "elbow", "hand", "tip"}, nil)
	same, err := alike.Adopt(r, clip)
	if err != nil || !slices.EqualFunc(same.tracks, clip.tracks, func(a, b Track) bool { return a.Property != Rotation || slices.Equal(a.Values, b.Values) }) {
		t.Errorf("a rig that rests alike changed the keys (%v)", err)
	}
}
