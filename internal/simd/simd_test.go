package simd

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
)

type tester interface {
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// trial is one run of a kernel on random data.
type trial struct {
	tester
	k     Kernels
	n     int
	rng   *rand.Rand
	odd   int // one float in this many is an awkward one; 0 for none
	atEnd bool
}

// try runs check on the twins and the kernels, at every short length, around
// the ends of spans, and at random.
func try(t *testing.T, check func(trial)) {
	both := func(t tester, n int, seed uint64, odd int) {
		for _, vector := range []bool{false, true} {
			for _, atEnd := range []bool{false, true} {
				check(trial{t, Select(vector), n, rand.New(rand.NewPCG(seed, 1)), odd, atEnd})
			}
		}
	}
	for n := range 50 {
		both(t, n, uint64(n), 0)
	}
	for _, n := range []int{maxSpan - 1, maxSpan, maxSpan + 1, 2*maxSpan + 27} {
		both(t, n, 1, 100)
	}
	rapid.Check(t, func(t *rapid.T) {
		both(t, rapid.IntRange(0, 300).Draw(t, "n"), rapid.Uint64().Draw(t, "seed"),
			rapid.SampledFrom([]int{1, 3, 20}).Draw(t, "odd"))
	})
}

func (t trial) float() float32 {
	if t.odd == 0 || t.rng.IntN(t.odd) > 0 {
		return float32(t.rng.NormFloat64())
	}
	inf := float32(math.Inf(1))
	awkward := [...]float32{
		0, 0, 0, 0, 1, 1, 1e-18, 1e-19, 1e-42, 1e19, math.MaxFloat32, inf, inf - inf, math.Float32frombits(t.rng.Uint32()),
	}
	return awkward[t.rng.IntN(len(awkward))] * float32(1-2*t.rng.IntN(2))
}

// floats views items, which must be made of float32 alone, as those floats.
func floats[T any](items []T) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0]))/4)
}

func random[T any](t trial, n int) []T {
	items := fenced(t, make([]T, n), t.atEnd)
	for i, all := 0, floats(items); i < len(all); i++ {
		all[i] = t.float()
	}
	return items
}

func sameBits[T any](t trial, i int, got, want T) {
	if !slices.EqualFunc(floats([]T{got}), floats([]T{want}), func(a, b float32) bool {
		return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
	}) {
		t.Fatalf("vector %v, item %d of %d:\n got %v\nwant %v", t.k.Vector(), i, t.n, got, want)
	}
}

func TestSelect(t *testing.T) {
	if Select(false).Vector() || (Kernels{}).Vector() || Select(true).Vector() != hasVector() {
		t.Error("Select ignores its argument or the CPU")
	}
}

// When the generator needs more than 16 registers, avo quietly takes those of
// AVX-512, which would pass every other test on a CPU that has them.
func TestAssemblyIsPlainAVX2(t *testing.T) {
	source, err := os.ReadFile("avx2_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b|AVX512|FMA|GATHER`).Find(source); found != nil {
		t.Errorf("the assembly uses %s", found)
	}
	if bytes.Count(source, []byte("\tRET")) != bytes.Count(source, []byte("\tVZEROUPPER")) {
		t.Error("a kernel returns without VZEROUPPER")
	}
}

func TestCompose(t *testing.T) {
	try(t, func(t trial) {
		dst, cur, past, back := random[geom.Affine](t, t.n), random[geom.TRS](t, t.n), random[Past](t, t.n), t.float()
		for i := 2; i < t.n; i += 7 {
			cur[i].Rotation = geom.Quat{}
		}
		t.k.Compose(dst, cur)
		for i := range dst {
			sameBits(t, i, dst[i], cur[i].Affine())
		}
		t.k.ComposeBlended(dst, cur, past, back)
		for i := range dst {
			sameBits(t, i, dst[i], Blend(&cur[i], &past[i], back).Affine())
		}
	})
}

func TestComposeLinks(t *testing.T) {
	try(t, func(t trial) {
		parents, worlds := random[geom.Affine](t, t.n), random[geom.Affine](t, t.n)
		cur, past, back := random[geom.TRS](t, t.n), random[Past](t, t.n), t.float()
		links, blends := fenced(t, make([]Link, t.n), t.atEnd), fenced(t, make([]BlendLink, t.n), t.atEnd)
		for i, j := range t.rng.Perm(t.n) {
			links[i] = Link{&cur[j], &parents[t.rng.IntN(t.n)], &worlds[j]}
			blends[i] = BlendLink{links[i], &past[j]}
		}
		t.k.ComposeLinks(links)
		for i, l := range links {
			sameBits(t, i, *l.World, l.Parent.Mul(l.Local.Affine()))
		}
		t.k.ComposeBlendedLinks(blends, back)
		for i, l := range blends {
			sameBits(t, i, *l.World, l.Parent.Mul(Blend(l.Local, l.Past, back).Affine()))
		}
	})
}

func TestBlendTurnsTheShortWay(t *testing.T) {
	cur := geom.TRS{Position: geom.V3(4, 0, 0), Rotation: geom.Quat{Y: 0.5, W: 1}, Scale: geom.V3(1, 1, 1)}
	past := Past{geom.TRS{Rotation: geom.Quat{W: -1}, Scale: geom.V3(5, 1, 1)}, 1}
	want := geom.TRS{Position: geom.V3(3, 0, 0), Rotation: geom.Quat{Y: 0.375, W: 1}, Scale: geom.V3(2, 1, 1)}
	if got := Blend(&cur, &past, 0.25); got != want {
		t.Errorf("Blend = %v, want %v", got, want)
	}
	past.Weight = 0
	if got := Blend(&cur, &past, 0.25); got != cur {
		t.Errorf("Blend without weight = %v, want %v", got, cur)
	}
}

func TestTransformSpheres(t *testing.T) {
	try(t, func(t trial) {
		dst, m, local := random[geom.Sphere](t, t.n), random[geom.Affine](t, t.n), random[geom.Sphere](t, t.n)
		t.k.TransformSpheres(dst, m, local)
		for i := range dst {
			sameBits(t, i, dst[i], local[i].Transform(m[i]))
		}
	})
}

func TestCull(t *testing.T) {
	try(t, func(t trial) {
		spheres, visible := random[geom.Sphere](t, t.n), random[uint32](t, t.n)
		f := &random[geom.Frustum](t, 1)[0]
		// Growing the spheres goes from few visible to all of them.
		for _, grow := range []float32{0, 2, 1000} {
			var want []uint32
			for i := range spheres {
				spheres[i].Radius += grow
				if f.Touches(spheres[i]) {
					want = append(want, uint32(i))
				}
			}
			if got := visible[:t.k.Cull(visible, spheres, f)]; !slices.Equal(got, want) {
				t.Fatalf("vector %v, %d spheres:\n got %v\nwant %v", t.k.Vector(), t.n, got, want)
			}
		}
	})
}

func particle(blocks []ParticleBlock, i int) [8]float32 {
	b, j := &blocks[i/lanes], i%lanes
	return [8]float32{b.X[j], b.Y[j], b.Z[j], b.VX[j], b.VY[j], b.VZ[j], b.Age[j], b.Life[j]}
}

func TestUpdateParticles(t *testing.T) {
	try(t, func(t trial) {
		t.n = min(t.n, MaxParticles)
		blocks, s := random[ParticleBlock](t, (t.n+lanes-1)/lanes), &random[ParticleStep](t, 1)[0]
		var want [][8]float32
		box := geom.EmptyBox()
		low, high := []*float32{&box.Min.X, &box.Min.Y, &box.Min.Z}, []*float32{&box.Max.X, &box.Max.Y, &box.Max.Z}
		for i := range t.n {
			p := particle(blocks, i)
			v := geom.V3(p[3], p[4], p[5])
			x := geom.V3(p[0], p[1], p[2]).Add(v.Mul(s.Travel).Add(s.Fall))
			v = v.Mul(s.Keep).Add(s.Boost)
			want = append(want, [8]float32{x.X, x.Y, x.Z, v.X, v.Y, v.Z, p[6] + s.Dt, p[7]})
			for axis, c := range x.Mgl() {
				if !math.IsNaN(float64(c)) {
					*low[axis], *high[axis] = min(*low[axis], c+0), max(*high[axis], c+0)
				}
			}
		}
		for i := t.n - 1; i >= 0; i-- {
			if alive := want[i][6] < want[i][7]; !alive {
				want[i] = want[len(want)-1]
				want = want[:len(want)-1]
			}
		}
		live, bounds := t.k.UpdateParticles(blocks, t.n, s)
		if live != len(want) {
			t.Fatalf("vector %v: %d of %d live, want %d", t.k.Vector(), live, t.n, len(want))
		}
		for i := range live {
			sameBits(t, i, particle(blocks, i), want[i])
		}
		sameBits(t, 0, bounds, box)
	})
}

func TestStir(t *testing.T) {
	try(t, func(t trial) {
		blocks, e := random[ParticleBlock](t, t.n/lanes), &random[Eddies](t, 1)[0]
		want := append([]ParticleBlock(nil), blocks...)
		t.k.Stir(blocks, e)
		Kernels{}.Stir(want, e)
		for i := range len(blocks) * lanes {
			sameBits(t, i, particle(blocks, i), particle(want, i))
		}
	})
}

func TestSprites(t *testing.T) {
	try(t, func(t trial) {
		dst, blocks, ends := random[Sprite](t, t.n), random[ParticleBlock](t, (t.n+lanes-1)/lanes), random[Look](t, 2)
		t.k.Sprites(dst, blocks, &ends[0], &ends[1])
		for i := range dst {
			p := particle(blocks, i)
			want := Sprite{Position: geom.V3(p[0], p[1], p[2]), Size: geom.Lerp(ends[0].Size, ends[1].Size, p[6]/p[7])}
			for c := range want.Color {
				want.Color[c] = geom.Lerp(ends[0].Color[c], ends[1].Color[c], p[6]/p[7])
			}
			sameBits(t, i, dst[i], want)
		}
	})
}

func TestShortSlicesPanicBeforeAnyWrite(t *testing.T) {
	k, trs, spheres := Select(true), make([]geom.TRS, 16), make([]geom.Sphere, 16)
	// Each short slice has capacity to spare, which must not count.
	full, short := make([]geom.Affine, 16), make([]geom.Affine, 15, 16)
	for i, call := range []func(){
		func() { k.Compose(short, trs) },
		func() { k.ComposeBlended(short, trs, make([]Past, 16), 0) },
		func() { k.ComposeBlended(full, trs, make([]Past, 15, 16), 0) },
		func() { k.TransformSpheres(spheres[:15], full, spheres) },
		func() { k.TransformSpheres(spheres, short, spheres) },
		func() { k.Cull(make([]uint32, 15, 16), spheres, &geom.Frustum{}) },
		func() { k.Sprites(make([]Sprite, 16), make([]ParticleBlock, 1, 2), &Look{}, &Look{}) },
		func() { k.UpdateParticles(make([]ParticleBlock, 1, 2), 16, &ParticleStep{}) },
		func() { k.UpdateParticles(make([]ParticleBlock, 200), MaxParticles+8, &ParticleStep{}) },
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("call %d did not panic", i)
				}
			}()
			call()
		}()
	}
}

func TestRemember(t *testing.T) {
	try(t, func(t trial) {
		past, cur := random[Past](t, t.n), random[geom.TRS](t, t.n)
		if all := floats(cur); t.odd == 0 && t.n%2 == 1 {
			all[t.rng.IntN(len(all))] = float32(math.Inf(-1))
		}
		want := !slices.ContainsFunc(floats(cur), func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) })
		if got := t.k.Remember(past, cur); got != want {
			t.Fatalf("vector %v: %d transforms are finite: %v, want %v", t.k.Vector(), t.n, got, want)
		}
		for i := range cur {
			sameBits(t, i, past[i], Past{cur[i], 1})
		}
	})
}
