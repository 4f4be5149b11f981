package save_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

// A later release renames a component and a field, adds a field, and changes a unit.
func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	file := filepath.Join(dir, "hero.save")

	type Life struct {
		Points int8
		Feet   float32
	}
	first := carina.New(carina.Config{ID: "keep", Mode: carina.Headless})
	registry.Component[Life](first.Registry)
	first.Spawn("/game/hero", Life{Points: 70, Feet: 10})
	err := errors.Join(first.RunFrames(60), first.Saves.SaveNow(file, nil), first.Close())

	type Health struct {
		HP            int `was:"Points"`
		Armour, Reach float32
	}
	later := carina.New(carina.Config{ID: "keep", Mode: carina.Headless})
	registry.Component[Health](later.Registry).Default(Health{HP: 100, Armour: 2})
	later.Snapshots.SetVersion(1)
	later.Snapshots.Rename("Life", "Health")
	snapshot.Migrate(later.Snapshots, func(old snapshot.Old, now *Health) error {
		feet, _ := old.Fields["feet"].(float64)
		now.Reach = float32(feet * 0.3048)
		return nil
	})
	err = errors.Join(err, later.Open(), later.Saves.LoadNow(file), later.Close())

	hero, _ := later.Registry.Lookup("/game/hero")
	fmt.Printf("%+v at tick %d, %v\n", *ecs.NewMap[Health](later.World).Read(hero), later.Systems.Clock().Tick, err)
	// Output: {HP:70 Armour:2 Reach:3.048} at tick 60, <nil>
}
