package fields

import (
	"math"
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/quick"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

type asIs struct{}

func (asIs) IDOf(e ecs.Entity) uint64     { return e.Bits() }
func (asIs) EntityOf(n uint64) ecs.Entity { return ecs.EntityFromBits(n) }

type item struct {
	Name  string
	Count int16
	Tags  []uint8
}

type everything struct {
	On    bool
	Small [2]int8
	Wide  uint64
	Mid   struct {
		A uint16
		B int32
		C uint32
		D int
	}
	X     float32
	Y     float64
	Text  string
	Items []item
}

func layoutOf[T any](t testing.TB, step float64) *Layout {
	l := new(Layout)
	if err := l.Add("all", reflect.TypeFor[T](), 0, step, false); err != nil {
		t.Fatal(err)
	}
	return l
}

func copied[T any](l *Layout, from T) (to T, err error) {
	r := Reader{Entities: asIs{}}
	r.Read(l, unsafe.Pointer(&from), make([]string, l.Part.Fields[0].Blobs))
	err = l.Write(unsafe.Pointer(&to), r.Words, r.Blobs, asIs{})
	return to, err
}

func TestValuesComeBack(t *testing.T) {
	l, r := layoutOf[everything](t, 0), rand.New(rand.NewSource(1))
	for range 200 {
		v, _ := quick.Value(reflect.TypeFor[everything](), r)
		want, _ := reflect.TypeAssert[everything](v)
		for i := range want.Items {
			want.Items[i].Tags = append([]uint8(nil), want.Items[i].Tags...)
		}
		want.Items = append([]item(nil), want.Items...)
		if got, err := copied(l, want); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestNumbersAreRoundedAndFinite(t *testing.T) {
	type numbers = [4]float64
	got, err := copied(layoutOf[numbers](t, 0.01), numbers{1.234, -0.076, math.NaN(), 5})
	if want := (numbers{1.23, -0.08, 0, 5}); got != want || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	exact := layoutOf[numbers](t, 0)
	got, err = copied(exact, numbers{math.Inf(1), math.Inf(-1), math.NaN(), 0.1})
	if want := (numbers{math.MaxFloat64, -math.MaxFloat64, 0, 0.1}); got != want || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if exact.Write(unsafe.Pointer(&got), []int64{0, int64(math.Float64bits(math.NaN())), 0, 0}, nil, asIs{}) == nil {
		t.Error("NaN was taken")
	}
}

type endless struct{ Kids []endless }

func TestWhatCannotBeSentIsRefused(t *testing.T) {
	for typ, want := range map[reflect.Type]string{
		reflect.TypeFor[*float32]():    "cannot be sent",
		reflect.TypeFor[endless]():     "deep",
		reflect.TypeFor[[]struct{}]():  "nothing to send",
		reflect.TypeFor[[5000]uint8](): "limit of 4096",
	} {
		if err := new(Layout).Add("f", typ, 0, 0, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v", typ, err)
		}
	}
}

func FuzzSlices(f *testing.F) {
	l := layoutOf[[]item](f, 0)
	f.Add("\x02\x02a\x06\x04\x02\x04")
	f.Fuzz(func(t *testing.T, blob string) {
		var first []item
		if l.Write(unsafe.Pointer(&first), nil, []string{blob}, asIs{}) != nil {
			return
		}
		if again, err := copied(l, first); err != nil || !reflect.DeepEqual(again, first) {
			t.Fatalf("%v came back as %v, %v", first, again, err)
		}
	})
}
