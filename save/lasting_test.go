package save_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
	"github.com/carina-engine/carina/save"
)

// The file was saved after 20 ticks of testdata/game. Never make it anew.
func TestFormat1Opens(t *testing.T) {
	g := sample(t)
	var info save.Info
	g.Saves.OnLoad(func(loaded save.Info) error {
		info = loaded
		return nil
	})
	g.must(g.Saves.LoadNow("testdata/format1.save"))
	if info.Tick != 20 || g.Systems.Clock().Tick != 20 || g.Systems.Clock().Seed != 9 {
		t.Errorf("got %+v and %+v", info, g.Systems.Clock())
	}
	check := func(facts [][3]string) {
		for _, fact := range facts {
			if got := g.get(fact[0], fact[1]); got != fact[2] {
				t.Errorf("%s.%s is %s, want %s", fact[0], fact[1], got, fact[2])
			}
		}
	}
	check([][3]string{
		{"/game/hero", "hp", "80"}, {"/game/hero", "title", "Ada"}, {"/game/hero", "foe", g.at("/game/orc").String()},
		{"/game/orc", "shape", "sphere"}, {"/game/sun", "kind", "point"}, {"/game/ghost", "chill", "18"},
	})
	if y := g.Scene.Transforms.Read(g.at("/game/hero/sword")).Position.Y; y != 1 {
		t.Errorf("the sword is at a height of %v", y)
	}
	g.run(5)
	check([][3]string{{"/game/hero", "hp", "75"}, {"/game/ghost", "chill", "23"}})
}

// describe lists a type's fields at any depth, and its enumerations' names.
func describe(path string, typ reflect.Type, within []reflect.Type) (lines []string) {
	_, hasCodec := reflect.PointerTo(typ).MethodByName("UnmarshalBinary")
	switch kind := typ.Kind(); {
	case hasCodec || slices.Contains(within, typ) || typ == reflect.TypeFor[ecs.Entity]():
	case kind == reflect.Slice || kind == reflect.Array:
		return describe(path+"[]", typ.Elem(), within)
	case kind == reflect.Struct:
		for f := range typ.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("carina"), ",")
			if name == "" || name == "-" {
				name = f.Name
			}
			for _, name := range append(strings.FieldsFunc(f.Tag.Get("was"), func(c rune) bool { return c == ',' }), name) {
				lines = append(lines, describe(path+"."+name, f.Type, append(within, typ))...)
			}
		}
	default:
		if e, ok := reflect.Zero(typ).Interface().(interface{ Names() []string }); ok {
			for _, name := range e.Names() {
				lines = append(lines, fmt.Sprintf("%s=%s", path, name))
			}
		}
	}
	return append(lines, path)
}

// Players' saves hold these names. Keep a type's with snapshot.Name, and a field's
// with the tag "was". CARINA_PIN_NAMES=1 adds new ones to the list.
func TestTheEnginesSavedNamesStay(t *testing.T) {
	const list = "testdata/names.txt"
	g := newGame(t, t.TempDir(), carina.Config{})
	g.run(1)
	var today []string
	for id := range ecs.ID(g.World.Components()) {
		if info := g.World.Info(id); snapshotx.Saved(g.Snapshots, id) && !info.Local && g.Snapshots.Check(id) == nil {
			if name := snapshotx.NameOf(g.Snapshots, id); slices.Contains(today, name) {
				t.Errorf("two of the engine's types are saved as %s", name)
			}
			today = append(today, describe(snapshotx.NameOf(g.Snapshots, id), info.Type, nil)...)
		}
	}
	text, err := os.ReadFile(list)
	g.must(err)
	pinned := strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' || c == '\r' })
	for _, name := range pinned {
		if !slices.Contains(today, name) {
			t.Errorf("%s is in players' saves, but no longer in the engine", name)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(pinned, today))))
	if os.Getenv("CARINA_PIN_NAMES") != "" {
		g.must(os.WriteFile(list, []byte(strings.Join(all, "\n")+"\n"), 0o600))
	} else if added := slices.DeleteFunc(all, func(name string) bool { return slices.Contains(pinned, name) }); len(added) > 0 {
		t.Errorf("%q are new in saves; if the names are to last, run this test with CARINA_PIN_NAMES=1", added)
	}
}
