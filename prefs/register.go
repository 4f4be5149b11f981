package prefs

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/plain"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
)

type server struct{}

func (p *Plugin) register(r *registry.Registry) {
	b := registry.ServiceAs(r, "prefs", "PrefServer", server{}).Doc("The player's settings, kept between runs.").
		Method("get(key, fallback?)", "Returns a key's value, or the fallback if it has none of the fallback's type.", p.getAny).
		Method("set(key, value)", "Gives a key a copy of a number, a string, a boolean, a vector, a list or a plain object.",
			func(_ ecs.Entity, key string, value any) error { return p.Set(key, value) }).
		Method("exists(key)", "Whether a key has a value.", func(_ ecs.Entity, key string) bool { return p.text(key) != "" }).
		Method("unset(key)", "Removes a key, if it exists.", func(_ ecs.Entity, key string) error { return p.Set(key, nil) }).
		Method("flush()", "Writes the changes now, rather than within a second.", func(ecs.Entity) error {
			_, err := p.journal.Sample("prefs.flush", func() ([]byte, error) { return nil, p.Save() })
			return err
		}).
		Property("keys", "The keys, in alphabetical order.", func(ecs.Entity) []string { return p.Keys() }, nil).
		Property("file", "Where the values are kept.", func(ecs.Entity) string { return p.journal.Text("prefs.file", "", p.app.Assets.Describe(fileID)) }, nil).
		Module("prefs").Alias("keyExists", "exists").Alias("deleteKey", "unset")
	typed[string](p, b, "String")
	typed[int](p, b, "Int")
	typed[float64](p, b, "Float")
	typed[bool](p, b, "Bool")
	typed[geom.Vec3](p, b, "Vector3")
	typed[[4]float64](p, b, "Vector4")
	r.AliasClass("PrefServer", "nPrefServer", "nWin32PrefServer", "nIniPrefServer")
}

func (p *Plugin) getAny(_ ecs.Entity, key string, fallback any) (any, error) {
	like, err := plain.Encode(fallback)
	value := Get[any](p, key, nil)
	if value == nil || fallback != nil && reflect.TypeOf(value) != reflect.TypeOf(plain.Decode(like)) {
		return fallback, err
	}
	return value, err
}

// typed adds Nebula's commands for one type.
func typed[T any](p *Plugin, b registry.Builder[server], kind string) {
	b.Method("write"+kind+"(key, value)", "Nebula's set, for one type.", func(_ ecs.Entity, key string, value T) error { return p.Set(key, value) })
	b.Method("read"+kind+"(key)", "Nebula's get, for one type. An unknown key gives zero and a warning.", func(_ ecs.Entity, key string) (value T, err error) {
		if text := p.text(key); text != "" {
			return registry.Convert[T](plain.Decode(text))
		}
		p.app.Log.Warn(fmt.Sprintf("there is no preference %q%s", key, suggest.Hint(key, slices.Sorted(maps.Keys(p.loaded())))))
		return value, nil
	})
}
