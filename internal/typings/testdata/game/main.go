// A game that registers one of each kind of thing, for checks.ts to use.
package main

import (
	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

type mood uint8

func (mood) Names() []string { return []string{"calm", "angry"} }

type loot struct {
	Name   string `doc:"Ends a comment: */"`
	Inside []loot
}

type health struct {
	HP     float32 `doc:"Hit points." min:"0" max:"100" alias:"life"`
	Mood   mood
	Size   geom.Vec3 `carina:",uniform"`
	Foe    ecs.Entity
	Born   int `carina:",readonly"`
	Spoils []string
}

type hover struct {
	Scale string // hides the Transform's
}

func main() {
	g := carina.New(carina.Config{Entry: "main.ts"})
	r := g.Registry
	registry.ComponentAs[health](r, "Health").Doc("What can be hurt.").Class("Node").
		Method("hurt(amount?, by)", "Takes hit points.", func(ecs.Entity, float64, ecs.Entity) {}).
		Method("new(class)", "Has reserved names.", func(ecs.Entity, string) bool { return true }).
		Signal("died(by)", "It has no hit points left.")
	registry.ComponentAs[hover](r, "Hover").Class("Node")
	r.AddClass(registry.Class{Name: "Promise", Base: "Node"})
	r.Function("delete(...moods)", "Has a reserved name.", func(...mood) {})
	r.Function("shop.stock.fetch(name)", "Comes later.", func(string) *registry.Future[loot] { return nil })
	r.Function("shop.close()", "Comes later, with nothing.", func() *registry.Future[struct{}] { return nil })
	r.Value("shop.prices", "By name.", func() map[string]int { return nil }, nil)
	g.Fail(g.Input.Bind("jump", "space"))
	g.Main()
}
