package save_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
	"github.com/carina-engine/carina/snapshot"
)

var wildRounds = flag.Int("wild", 8, "how many wild values of each type to load")

// spoil gives parts of a value what a file could hold and no game would make.
func spoil(v reflect.Value, r *rand.Rand, entities []ecs.Entity, depth int) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	_, hasCodec := v.Addr().Type().MethodByName("UnmarshalBinary")
	integer := [...]int64{0, 0, 1, 1, 2, 3, 5, 100, -1, math.MaxInt32, math.MinInt64}[r.IntN(11)]
	switch {
	case hasCodec || depth > 5:
	case v.Type() == reflect.TypeFor[ecs.Entity]():
		v.Set(reflect.ValueOf(entities[r.IntN(len(entities))]))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			spoil(field, r, entities, depth+1)
		}
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		if n := r.IntN(4); v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			spoil(v.Index(i), r, entities, depth+1)
		}
	case r.IntN(3) == 0:
	case v.CanInt():
		v.SetInt(integer)
	case v.CanUint():
		v.SetUint(uint64(integer))
	case v.CanFloat():
		v.SetFloat([...]float64{0, 0.5, 1, 2, -1, 1e30, 1e-30, math.NaN(), math.Inf(1), math.Inf(-1)}[r.IntN(10)])
	case v.Kind() == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case v.Kind() == reflect.String:
		v.SetString([...]string{"", "x", "position", "Transform", "/game/orc", "{", "[1]", "ghost.js", "\xff"}[r.IntN(9)])
	}
}

// Every saved type must withstand any values, or refuse them with snapshot.Verify.
func TestWildValuesInAnyTypeAreSurvived(t *testing.T) {
	maker := sample(t)
	maker.run(5)
	var sound snapshot.Snapshot
	maker.must(maker.Snapshots.Take(&sound))
	var types []ecs.Info
	for id := range ecs.ID(maker.World.Components()) {
		if info := maker.World.Info(id); snapshotx.Saved(maker.Snapshots, id) && !info.Local && info.Type != reflect.TypeFor[ecs.Local]() {
			types = append(types, info)
		}
	}
	loaded := 0
	for _, info := range types {
		g := newGame(t, maker.user, carina.Config{Dir: "testdata/game"})
		g.must(g.Open())
		for seed := range uint64(*wildRounds) {
			if testing.Short() && seed > 0 {
				break
			}
			maker.must(maker.Snapshots.Restore(&sound))
			r, w := rand.New(rand.NewPCG(seed, 0)), maker.World
			entities := []ecs.Entity{maker.at("/game/orc"), maker.at("/game/hero"), maker.at("/game/hero/sword"), {}}
			e := entities[r.IntN(3)]
			if info.Resource {
				spoil(reflect.NewAt(info.Type, w.ResourcePointer(info.ID)).Elem(), r, entities, 0)
			} else {
				w.Set(e, info.ID)
				spoil(reflect.NewAt(info.Type, w.Pointer(e, info.ID)).Elem(), r, entities, 0)
			}
			if g.Saves.Apply(maker.bytes()) != nil {
				continue
			}
			loaded++
			if problem := g.exercise(e); problem != "" {
				t.Errorf("%s with seed %d: %s", snapshotx.NameOf(maker.Snapshots, info.ID), seed, problem)
				break
			}
		}
		_ = g.Close()
	}
	if t.Logf("%d files with %d types were loaded", loaded, len(types)); loaded < len(types)/2 {
		t.Error("too few files were loaded for this to test the systems")
	}
}

// exercise plays, and reads, clones and destroys an entity.
func (g *game) exercise(e ecs.Entity) (problem string) {
	defer func() {
		if value := recover(); value != nil {
			problem = fmt.Sprintf("%v\n%s", value, debug.Stack())
		}
	}()
	_ = g.RunFrames(3)
	for _, typ := range append(g.Registry.TypesOf(e), g.Registry.Common()) {
		for _, m := range typ.Members() {
			_, _ = m.Get(e)
		}
	}
	if g.World.Alive(e) {
		g.World.Clone(e)
		g.World.Destroy(e)
	}
	_ = g.RunFrames(2)
	return ""
}

func (g *game) bytes() []byte {
	var taken snapshot.Snapshot
	g.must(g.Snapshots.Take(&taken))
	body, err := g.Snapshots.Marshal(&taken)
	g.must(err)
	file, err := g.Saves.Wrap(body)
	g.must(err)
	return file
}
