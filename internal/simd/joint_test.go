package simd

import (
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
)

// Package rig tests what the results mean.
func TestJointKernelsEqualTheirTwins(t *testing.T) {
	try(t, func(t trial) {
		if !t.k.Vector() {
			return
		}
		blocks, f := t.n%9, t.float()
		if t.n == maxSpan+1 && t.atEnd && !testing.Short() {
			blocks = t.n
		}
		rows := blocks * BlockRows
		start, a, b, shares := random[Row](t, rows), random[Row](t, rows), random[Row](t, rows), random[Shares](t, blocks)
		if t.n%2 == 0 {
			shares = nil
		}
		places := make([]int32, blocks)
		for i, block := range t.rng.Perm(blocks) {
			places[i] = int32(block*BlockRows + RotationRow)
		}
		for _, run := range []func(Kernels, []Row){
			func(k Kernels, pose []Row) { k.LerpRows(pose, a, b, places, f) },
			func(k Kernels, pose []Row) { k.SlerpRows(pose, a, b, places, f) },
			func(k Kernels, pose []Row) { k.BlendJoints(pose, a, shares, f) },
			func(k Kernels, pose []Row) { k.AddJoints(pose, a, b, shares, f) },
			Kernels.NormalizeJoints,
		} {
			got, want := fenced(t, start, t.atEnd), slices.Clone(start)
			run(t.k, got)
			run(Kernels{}, want)
			for i := range got {
				sameBits(t, i, got[i], want[i])
			}
		}
		got, want := random[geom.Affine](t, blocks*lanes), make([]geom.Affine, blocks*lanes)
		t.k.ComposeJoints(got, start)
		Kernels{}.ComposeJoints(want, start)
		for i := range got {
			sameBits(t, i, got[i], want[i])
		}
	})
}

func TestChainAndSkin(t *testing.T) {
	try(t, func(t trial) {
		joints, skins, bones := random[geom.Affine](t, t.n), random[geom.Affine](t, t.n), random[Bone](t, t.n)
		want := slices.Clone(joints)
		var bonds []Bond
		for i := range joints {
			if bones[i].Joint = t.rng.Int32N(int32(t.n)); i > 0 {
				parent := t.rng.Int32N(int32(i))
				bonds, want[i] = append(bonds, Bond{int32(i), parent}), want[parent].Mul(want[i])
			}
		}
		t.k.Chain(joints, bonds)
		t.k.Skin(skins, joints, bones)
		for i, b := range bones {
			sameBits(t, i, joints[i], want[i])
			sameBits(t, i, skins[i], want[b.Joint].Mul(b.Unbind))
		}
	})
}
