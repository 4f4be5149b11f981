package drawlist

import (
	"image"
	"math"
	"strings"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
)

type sinkFunc func(*List)

func (sinkFunc) Surface() Surface              { return Surface{4, 4, 1} }
func (sinkFunc) Picture() (*image.RGBA, error) { return nil, nil }
func (sinkFunc) Name() string                  { return "" }
func (f sinkFunc) Submit(l *List) error        { f(l); return nil }

func TestLayoutsThatShadersRelyOn(t *testing.T) {
	if i, b := unsafe.Sizeof(Look{}), unsafe.Sizeof(Billboard{}); i != 32 || b != 32 {
		t.Errorf("a look is %d bytes and a billboard %d", i, b)
	}
}

func TestRunsFilledAfterLaterReservationsArriveInPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b Builder
		total := 0
		b.Attach(sinkFunc(func(l *List) {
			if len(l.Skins) != total {
				t.Fatalf("%d matrices, want %d", len(l.Skins), total)
			}
			for i, m := range l.Skins {
				if m[0][0] != float32(i+1) {
					t.Fatalf("matrix %d holds %g", i, m[0][0])
				}
			}
		}))
		for _, frame := range rapid.SliceOf(rapid.SliceOf(rapid.IntRange(0, 40))).Draw(t, "frames") {
			b.Begin()
			runs := map[uint32][]geom.Affine{}
			total = 0
			for _, n := range frame {
				offset, run := b.Skins(n)
				runs[offset], total = run, total+n
			}
			for offset, run := range runs {
				for i := range run {
					run[i][0][0] = float32(int(offset) + i + 1)
				}
			}
			if _, err := b.End(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestAFrameIsGroupedAndSorted(t *testing.T) {
	var b Builder
	var depths []float32
	b.Attach(sinkFunc(func(l *List) {
		if len(l.Opaque) != 2 || l.Opaque[0].Mirrored || !l.Opaque[1].Mirrored || l.Opaque[0].Len() != 2 {
			t.Errorf("opaque calls: %+v", l.Opaque)
		}
		depths = depths[:0]
		for _, c := range l.Blended {
			for n := range c.Len() {
				in := c.Instance(n)
				depths = append(depths, in.Matrix[2][3])
			}
		}
	}))
	var solid Batch
	near, far := Batch{Material: Material{Alpha: Blend}}, Batch{Material: Material{Alpha: Blend}}
	draw := func(batch *Batch, z, scaleX float32) {
		m := geom.Identity()
		m[0][0], m[2][3] = scaleX, z
		b.View().Draw(batch, &m, White(), 0)
	}
	var stats Stats
	frame := func() {
		b.Begin().Camera = geom.Identity()
		draw(&solid, 0, 1)
		draw(&near, -1, 1)
		draw(&solid, 0, -1)
		draw(&far, -9, 1)
		draw(&near, -2, 1)
		draw(&solid, 0, 1)
		b.Billboards(2, nil, true)
		b.Billboards(3, nil, true)
		b.Billboards(1, nil, false)
		stats, _ = b.End()
	}
	if n := testing.AllocsPerRun(5, frame); n != 0 {
		t.Errorf("%g allocations in a steady frame", n)
	}
	if stats != (Stats{Calls: 6, Instances: 6, Billboards: 6, InstanceBytes: 6 * 80}) || [3]float32(depths) != [3]float32{-9, -2, -1} {
		t.Errorf("stats %+v, blended at %v", stats, depths)
	}
}

func TestHeadlessKeepsNothing(t *testing.T) {
	var b Builder
	b.ReleaseMesh(&Mesh{})
	if l := b.Begin(); b.Active() || len(l.FreeMeshes) != 0 {
		t.Error("a builder with no sink is active, or holds on to a mesh")
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	three := make([]geom.Vec3, 3)
	for want, err := range map[string]error{
		"m: index 3":    (&Mesh{Name: "m", Positions: three, Indices: []uint32{0, 1, 3}}).Validate(),
		"m: 2 normals":  (&Mesh{Name: "m", Positions: three, Normals: three[:2]}).Validate(),
		"come together": (&Mesh{Positions: three, Joints: make([][4]uint16, 3)}).Validate(),
		"16384":         (&Texture{Width: 16385, Height: 1}).Validate(),
		"want 16":       (&Texture{Width: 2, Height: 2}).Validate(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTintsFollowTheSRGBCurve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.Float32Range(-1, 2).Draw(t, "v")
		x := float64(geom.Clamp(v, 0, 1))
		want := x / 12.92
		if x > 0.04045 {
			want = math.Pow((x+0.055)/1.055, 2.4)
		}
		if got := TintOf(geom.RGB(v, 0, 1)); math.Abs(float64(got[0])-want*0xffff) > 1 || got[1] != 0 || got[2] != 0xffff {
			t.Fatalf("got %v, want a red of %.1f", got, want*0xffff)
		}
	})
}
