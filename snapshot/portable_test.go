package snapshot_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
	"github.com/carina-engine/carina/snapshot"
)

// release is one version of a game.
type release struct {
	*ecs.World
	*snapshot.Store
}

func newRelease() release {
	w := ecs.NewWorld()
	return release{w, snapshot.New(w)}
}

func (r release) take(t rapid.TB) *snapshot.Snapshot {
	t.Helper()
	var s snapshot.Snapshot
	if err := r.Take(&s); err != nil {
		t.Fatal(err)
	}
	return &s
}

func (r release) file(t rapid.TB) []byte {
	t.Helper()
	data, err := r.Marshal(r.take(t))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (r release) open(data []byte) error {
	s, err := r.Unmarshal(data)
	if err != nil {
		return err
	}
	return r.Restore(s)
}

func (r release) mustOpen(t rapid.TB, data []byte) {
	t.Helper()
	if err := r.open(data); err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

type stamp struct{ text string }

func (s *stamp) MarshalBinary() ([]byte, error) { return []byte(s.text), nil }

func (s *stamp) UnmarshalBinary(b []byte) error {
	if s.text = string(b); s.text == "?" {
		return errors.New("no stamp")
	}
	return nil
}

type mood uint8

func (mood) Names() []string { return []string{"calm", "angry", "afraid"} }

type branch struct {
	Label    string
	Branches []branch
}

type (
	gappy struct {
		A bool
		B float64
		C int16
		D [2]struct {
			X uint8
			Y int32
		}
	}
	plainPoint struct{ X, Y float32 }
	varied     struct {
		plainPoint
		Mood   mood
		Friend ecs.Entity
		Words  [2]string
		Tree   branch
		Stamp  stamp
		Wave   complex64
		hidden int
	}
	flagged  struct{}
	admires  struct{ Since int }
	computed struct{ Sum float32 }
	tally    struct{ Counts []uint64 }
)

// everything knows a type of each kind. Its hooks keep their bytes in outside.
func everything(outside *[]byte) release {
	r := newRelease()
	r.Require(ecs.IDOf[plainPoint](r.World), ecs.IDOf[computed](r.World))
	snapshot.Derived[computed](r.Store)
	ecs.IDOf[gappy](r.World)
	ecs.IDOf[varied](r.World)
	ecs.IDOf[flagged](r.World)
	ecs.IDOf[tally](r.World)
	ecs.NewRelation[admires](r.World, ecs.RemoveRelation)
	ecs.NewEvents[plainPoint](r.World).Reader("test")
	r.Add(snapshot.Hooks{
		Name: "outside", Save: func(b []byte) []byte { return append(b, *outside...) },
		Restore: func(b []byte) error { *outside = slices.Clone(b); return nil },
	})
	return r
}

// play changes a world as a list of numbers says.
func (r release) play(moves []uint8) {
	var all []ecs.Entity
	for c := range ecs.NewQuery(r.World).Chunks() {
		all = append(all, c.Entities()...)
	}
	slices.SortFunc(all, func(a, b ecs.Entity) int { return a.Index() - b.Index() })
	for i, m := range moves {
		all = append(all, r.Spawn())
		e, other := all[int(m)%len(all)], all[i%len(all)]
		if !r.Alive(e) {
			continue
		}
		switch m % 9 {
		case 0:
			r.Destroy(e)
		case 1, 2:
			_ = r.SetParent(e, other)
		case 3:
			r.Set(e, gappy{A: true, B: float64(m) / 7, C: -int16(m)}, flagged{})
		case 4:
			r.Set(e, plainPoint{float32(m), math.Float32frombits(0x7fa00001)})
		case 5:
			r.Set(e, varied{
				plainPoint{1, 2}, mood(m % 4), other, [2]string{"é", ""}, branch{"a", []branch{{Label: "b"}}}, stamp{"s"}, complex(1, float32(m)), -i,
			})
		case 6:
			_ = ecs.NewRelation[admires](r.World, ecs.RemoveRelation).Set(e, other, admires{i})
		case 7:
			t := ecs.Resource[tally](r.World)
			t.Counts = append(t.Counts, math.MaxUint64-uint64(m))
		default:
			ecs.NewEvents[plainPoint](r.World).Send(plainPoint{X: float32(i)})
		}
	}
}

func TestAnotherWorldGoesOnAlikeFromThePortableForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		moves := rapid.SliceOfN(rapid.Uint8(), 0, 200)
		outsideA, outsideB := moves.Draw(t, "outside"), []byte("other")
		a, b := everything(&outsideA), everything(&outsideB)
		a.play(moves.Draw(t, "before"))
		b.play(moves.Draw(t, "elsewhere"))
		b.mustOpen(t, a.file(t))
		for range 2 {
			if sa, sb := a.take(t), b.take(t); sa.Hash() != sb.Hash() || !slices.Equal(snapshotx.Digests(a.Store, sa), snapshotx.Digests(b.Store, sb)) {
				t.Fatalf("the worlds differ:\n%v\n%v", snapshotx.Digests(a.Store, sa), snapshotx.Digests(b.Store, sb))
			}
			after := moves.Draw(t, "after")
			a.play(after)
			b.play(after)
		}
	})
}

func TestThePortableBytesAreAsTheManualSays(t *testing.T) {
	type dot struct {
		On bool
		X  int16
	}
	r := newRelease()
	snapshot.Name[dot](r.Store, "Dot")
	r.SetVersion(7)
	gone := r.Spawn()
	r.Spawn(dot{true, -2})
	r.Destroy(gone)
	want := slices.Concat(
		[]byte("CSNP\x01\x07\x00"),
		[]byte("\x03"+"\x00"+"\x01\x02\x00"+"\x09\x02\x02on\x00\x01x\x01"),
		[]byte("\x01\x03Dot\x03"+"\x03\x00\x00\x00\x00\x00\x00\x00"+"\x01\xfe\xff"),
		[]byte("\x01"+"\x01\x00\x00\x00\x02\x00\x00\x00"),
		[]byte("\x01\x01\x00\x01"+"\x02\x00\x00\x00\x01\x00\x00\x00"),
		[]byte("\x00\x00\x00"),
	)
	if got := r.file(t); !bytes.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// carry saves a value as one type, and loads it as another.
func carry[Now any](t *testing.T, old any, setUp func(release)) (now Now, err error) {
	t.Helper()
	a, b := newRelease(), newRelease()
	id, err := a.Define("Thing", reflect.TypeOf(old))
	if err != nil {
		t.Fatal(err)
	}
	e := a.Spawn(ecs.Value{ID: id, Data: old})
	if snapshot.Name[Now](b.Store, "Thing"); setUp != nil {
		setUp(b)
	}
	if err := b.open(a.file(t)); err != nil {
		return now, err
	}
	things := ecs.NewMap[Now](b.World)
	return *things.Read(e), nil
}

func wantCarried[Now any](t *testing.T, old any, want Now, setUp func(release)) {
	t.Helper()
	if got, err := carry[Now](t, old, setUp); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v became %+v, %v; want %+v", old, got, err, want)
	}
}

type laterMood int32

func (laterMood) Names() []string { return []string{"bored", "afraid", "calm"} }

func TestFieldsComeAndGoAndChange(t *testing.T) {
	type item struct{ Name string }
	type before struct {
		Lost   []string
		Points int8
		Speed  float32
		Exact  float64
		Mood   mood
		Label  mood
		Items  []item
		Grid   [3]uint8
		Pair   [2]float32
		X      float32
		Stance int
	}
	type laterItem struct {
		Count int
		Title string `was:"Name"`
	}
	type after struct {
		plainPoint
		Gained float32
		Pair   []float64
		Grid   [2]uint16
		Items  []laterItem
		Label  string
		Mood   laterMood
		Exact  int
		Speed  float64
		HP     int64 `was:"life,points"`
		Pose   bool
	}
	wantCarried(t,
		before{[]string{"x"}, -5, 1.5, 2.6, 2, 1, []item{{"axe"}}, [3]uint8{1, 2, 3}, [2]float32{4, 5}, 6, 1},
		after{plainPoint{6, 8}, 9, []float64{4, 5}, [2]uint16{1, 2}, []laterItem{{0, "axe"}}, "angry", 1, 3, 1.5, -5, true},
		func(r release) {
			snapshot.Default(r.Store, after{plainPoint: plainPoint{7, 8}, Gained: 9, Items: make([]laterItem, 4)})
			r.RenameField("Thing", "stance", "posture")
			r.RenameField("Thing", "posture", "pose")
		})
	wantCarried(t, plainPoint{1, 2}, struct{ Y, X float32 }{2, 1}, nil)
	wantCarried(t, uint64(math.MaxInt64), int64(math.MaxInt64), nil)
	wantCarried(t, "calm", laterMood(2), nil)
}

func TestAValueThatNoLongerFitsIsRefusedByName(t *testing.T) {
	type small struct{ N uint8 }
	for old, want := range map[any]string{
		struct{ N int }{256}:            "256 does not fit in a uint8",
		struct{ N int }{-1}:             "-1 does not fit",
		struct{ N float64 }{1e30}:       "does not fit",
		struct{ N float64 }{math.NaN()}: "NaN does not fit",
		struct{ N string }{"1"}:         "it was a string, and is now a number",
	} {
		_, err := carry[small](t, old, nil)
		wantRefusal(t, err, "Thing.n of entity 1v0", want, "migrate")
	}
	_, err := carry[laterMood](t, mood(1), nil)
	wantRefusal(t, err, `"angry" is no longer one of`)
	_, err = carry[int64](t, uint64(1<<63), nil)
	wantRefusal(t, err, "does not fit")
	_, err = carry[float32](t, 1e300, nil)
	wantRefusal(t, err, "does not fit")
	_, err = carry[stamp](t, stamp{"?"}, nil)
	wantRefusal(t, err, "no stamp")
}

func TestAMigrationSeesTheOldFields(t *testing.T) {
	type before struct {
		Level string
		Mood  mood
		At    []plainPoint
		Kept  int
	}
	type after struct {
		Level, Kept int
		Note        string
	}
	old := before{"three", 1, []plainPoint{{1, 2}}, 4}
	migrating := func(version int, err error) func(release) {
		return func(r release) {
			r.SetVersion(version)
			snapshot.Migrate(r.Store, func(old snapshot.Old, now *after) error {
				level, _ := old.Fields["level"].(string)
				now.Level, now.Note = len(level), fmt.Sprint(old.Version, old.Entity, old.Fields)
				return err
			})
		}
	}
	wantCarried(t, old, after{5, 4, "0 entity 1v0 map[at:[map[x:1 y:2]] kept:4 level:three mood:angry]"}, migrating(1, nil))
	wantCarried(t, after{Level: 1}, after{Level: 1}, migrating(0, nil))
	_, err := carry[after](t, old, migrating(1, errors.New("too old")))
	wantRefusal(t, err, "Thing", "from version 0: too old")
}

func TestComponentsAreRenamedDroppedAndRequired(t *testing.T) {
	type life struct{ N int }
	type health struct{ N int }
	type armour struct{ N int }
	a := newRelease()
	snapshot.Name[life](a.Store, "Life")
	snapshot.Name[flagged](a.Store, "Cursed")
	snapshot.Derived[computed](a.Store)
	entities := []ecs.Entity{a.Spawn(life{1}), a.Spawn(life{2}, flagged{}), a.Spawn(life{3}, computed{}), a.Spawn(flagged{})}
	if err := a.SetParent(entities[0], entities[3]); err != nil {
		t.Fatal(err)
	}
	file := a.file(t)

	b := newRelease()
	snapshot.Name[health](b.Store, "Health")
	b.Require(ecs.IDOf[health](b.World), ecs.IDOf[armour](b.World))
	snapshot.Default(b.Store, armour{10})
	wantRefusal(t, b.open(file), `no component "Cursed"`, "renamed or dropped")
	b.Drop("Cursed")
	wantRefusal(t, b.open(file), `no component "Life"`)
	b.Rename("Life", "Vigour")
	b.Rename("Vigour", "Health")
	s, err := b.Unmarshal(file)
	if err != nil || b.Restore(s) != nil {
		t.Fatal(err)
	}
	healths, armours := ecs.NewMap[health](b.World), ecs.NewMap[armour](b.World)
	for i, e := range entities[:3] {
		if h, a := healths.Read(e), armours.Read(e); h.N != i+1 || a.N != 10 {
			t.Errorf("%v has %v and %v", e, h, a)
		}
	}
	if b.Parent(entities[0]) != entities[3] || len(b.ComponentsOf(entities[3])) != 0 || b.take(t).Hash() != s.Hash() {
		t.Error("the joined tables are not what the world would have made")
	}
}

func TestAResourceThatIsNewTakesItsDefaultAndOneThatWasZeroDoesNot(t *testing.T) {
	type lives int
	type coins int
	a, b := newRelease(), newRelease()
	ecs.Resource[lives](a.World)
	ecs.Resource[tally](a.World) // zero, so b need not know it
	ecs.Resource[lives](b.World)
	ecs.Resource[coins](b.World)
	snapshot.Default(b.Store, lives(3))
	snapshot.Default(b.Store, coins(50))
	b.mustOpen(t, a.file(t))
	if l, c := *ecs.Resource[lives](b.World), *ecs.Resource[coins](b.World); l != 0 || c != 50 {
		t.Errorf("got %d lives and %d coins", l, c)
	}
}

type box[T any] struct{ Value T }

func TestSavedNamesHaveNoPackagePaths(t *testing.T) {
	r := newRelease()
	*ecs.Resource[box[[]mood]](r.World) = box[[]mood]{[]mood{1}}
	events := ecs.NewEvents[plainPoint](r.World)
	events.Reader("v1.score")
	events.Send(plainPoint{})
	r.Spawn(flagged{})
	var names []string
	for _, d := range snapshotx.Digests(r.Store, r.take(t)) {
		names = append(names, d.Name)
	}
	if want := []string{"entities", "snapshot_test.flagged", "events of snapshot_test.plainPoint for v1.score", "snapshot_test.box[[]mood]"}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
	snapshot.Name[gappy](r.Store, "snapshot_test.flagged")
	_, err := r.Marshal(r.take(t))
	wantRefusal(t, err, "both saved as", "snapshot.Name")
}

func TestDigestsTellWhichPartDiffers(t *testing.T) {
	r := newRelease()
	e := r.Spawn(plainPoint{}, gappy{})
	before := snapshotx.Digests(r.Store, r.take(t))
	r.Set(e, plainPoint{X: 1})
	for i, d := range snapshotx.Digests(r.Store, r.take(t)) {
		if changed := d != before[i]; changed != (d.Name == "snapshot_test.plainPoint") {
			t.Errorf("%s: changed is %v", d.Name, changed)
		}
	}
}

func TestNewerSnapshotsAreRefused(t *testing.T) {
	r := newRelease()
	r.SetVersion(2)
	file := r.file(t)
	if err := newRelease().open(file); !errors.Is(err, snapshot.ErrNewer) {
		t.Errorf("a newer game's: %v", err)
	}
	if file[4]++; !errors.Is(r.open(file), snapshot.ErrNewer) {
		t.Error("a newer format was not refused")
	}
}

func TestHooksAndVerifiersRefuseBeforeAnythingChanges(t *testing.T) {
	outside := []byte("bad")
	a := everything(&outside)
	parent, child := a.Spawn(), a.Spawn(plainPoint{X: -1})
	if err := a.SetParent(child, parent); err != nil {
		t.Fatal(err)
	}
	b := newRelease()
	snapshot.Verify(b.Store, func(in *snapshot.View, e ecs.Entity, p *plainPoint) error {
		if p.X < 0 && in.Parent(e) == parent && in.Has(e, ecs.IDOf[ecs.ChildOf](b.World)) {
			return errors.New("it is left of its parent")
		}
		return nil
	})
	kept := b.Spawn(flagged{})
	wantRefusal(t, b.open(a.file(t)), "plainPoint of entity 2v0: it is left of its parent")
	a.Destroy(child)
	wantRefusal(t, b.open(a.file(t)), `no hooks "outside"`)
	b.Add(snapshot.Hooks{
		Name: "outside", Save: func(b []byte) []byte { return b }, Restore: func([]byte) error { return nil },
		Check: func(b []byte) error { panic(string(b)) },
	})
	wantRefusal(t, b.open(a.file(t)), "bad")
	if !b.Has(kept, ecs.IDOf[flagged](b.World)) {
		t.Error("the world has changed")
	}
}

func busyFile(t rapid.TB) []byte {
	outside := []byte("hook")
	r := everything(&outside)
	r.play([]uint8{5, 4, 3, 10, 11, 15, 7, 8, 9, 14, 19, 20, 24, 18})
	return r.file(t)
}

// survive opens any bytes. Either nothing changes, or the world is sound: it has
// the snapshot's hash, and can be played, saved and emptied.
func survive(t rapid.TB, data []byte) {
	var outside []byte
	r := everything(&outside)
	r.SetVersion(1)
	snapshot.Migrate(r.Store, func(snapshot.Old, *gappy) error { return nil })
	r.play([]uint8{3, 4, 1})
	before := r.take(t).Hash()
	s, err := r.Unmarshal(data)
	if err != nil {
		if strings.Contains(err.Error(), "panic") || r.take(t).Hash() != before {
			t.Fatalf("a bad refusal: %v", err)
		}
		return
	}
	if err := r.Restore(s); err != nil || r.take(t).Hash() != s.Hash() {
		t.Fatalf("the restored world differs: %v", err)
	}
	r.play([]uint8{1, 2, 6, 0, 9, 5, 18, 10})
	r.mustOpen(t, r.file(t))
	r.Reset()
}

func TestEveryCutAndChangedByteIsSurvived(t *testing.T) {
	file := busyFile(t)
	for i := range file {
		if everything(new([]byte)).open(file[:i]) == nil {
			t.Errorf("the first %d bytes were accepted", i)
		}
		for _, flip := range []byte{1, 2, 0x80} {
			file[i] ^= flip
			survive(t, file)
			file[i] ^= flip
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(busyFile(f))
	f.Fuzz(func(t *testing.T, data []byte) { survive(t, data) })
}
