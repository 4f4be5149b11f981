package registry_test

import (
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

func ExampleRegistry_Redefine() {
	w := ecs.NewWorld()
	r := registry.New(w, snapshot.New(w))
	health, _ := r.Define("Health", registry.Prop{Name: "hp", Value: 100}, registry.Prop{Name: "lives", Value: 3})
	hero, _ := r.Spawn("Object", map[string]any{"Health": map[string]any{"hp": 40}})
	lives, _ := health.Member("lives")

	fmt.Println(r.Redefine("Health", registry.Prop{Name: "armour", Value: "leather"}, registry.Prop{Name: "hp", Value: 100}))
	for _, m := range health.Members() {
		value, _ := m.Get(hero)
		fmt.Println(m.Name, value)
	}
	_, err := lives.Get(hero)
	fmt.Println(err != nil)
	// Output:
	// <nil>
	// armour leather
	// hp 40
	// true
}
