package particles

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/datafile"
	"github.com/carina-engine/carina/registry"
)

const (
	fileVersion = 1
	maxEmitters = 64 // of an effect
)

//go:embed presets/*.toml
var presets embed.FS

// definition is the emitters of an effect, which have passed their checks. It never changes.
type definition struct{ emitters []Emitter }

// Presets lists the effects that every game has.
func Presets() (names []string) {
	files, _ := presets.ReadDir("presets") // it is embedded
	for _, f := range files {
		names = append(names, strings.TrimSuffix(f.Name(), ".toml"))
	}
	return names
}

func (l *library) preset(name asset.ID) (*definition, error) {
	if l.presets[name] == nil {
		data, err := presets.ReadFile("presets/" + string(name) + ".toml")
		if err != nil {
			return nil, unknown("effect", name, append(Presets(), namesIn(l.defined)...))
		}
		emitters, err := decode(data, l.exists)
		if err != nil {
			return nil, err
		}
		l.presets[name] = &definition{emitters: emitters}
	}
	return l.presets[name], nil
}

// decode reads an effect's file. exists vouches for the assets that it names.
func decode(data []byte, exists func(key string, id asset.ID) error) ([]Emitter, error) {
	f, err := datafile.Parse(data, fileVersion)
	if err != nil {
		return nil, err
	}
	if _, err := datafile.Table(f.Top, "emitter", "version"); err != nil {
		return nil, f.Locate(err)
	}
	tables, _ := f.Top["emitter"].([]any)
	if len(tables) == 0 || len(tables) > maxEmitters {
		return nil, f.Locate(datafile.At(fmt.Errorf("an effect has from 1 to %d tables, each headed [[emitter]]", maxEmitters), "emitter"))
	}
	emitters := make([]Emitter, len(tables))
	for i, table := range tables {
		if emitters[i], err = decodeEmitter(table, exists); err != nil {
			return nil, f.Locate(datafile.At(err, "emitter", i))
		}
	}
	return emitters, nil
}

func decodeEmitter(value any, exists func(key string, id asset.ID) error) (Emitter, error) {
	e, err := registry.Convert[Emitter](value)
	if err != nil {
		return e, err
	}
	e = e.withDefaults()
	if f, bad := errors.AsType[*fault](e.check()); bad {
		return e, datafile.At(errors.New(strings.TrimPrefix(f.text, f.key+": ")), f.key)
	}
	named := func(key string, id asset.ID) error { return datafile.At(exists(key, id), key) }
	return e, cmp.Or(named("texture", e.Texture), named("model", e.Model), named("surface", e.Surface))
}
