package model_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/scene"
)

// A character stands idle, and then runs for half a second.
func Example() {
	a, animation := app.New(), &anim.Plugin{}
	defer a.Close()
	if err := errors.Join(a.Use(&scene.Plugin{}, animation, &model.Plugin{}), a.Assets.AssignDir("meshes", "../games/swarm/assets")); err != nil {
		fmt.Println(err)
		return
	}
	hero := a.World.Spawn(model.New("meshes:hero.glb"), scene.At(0, 0, 2), anim.Playing("Idle"))

	if err := errors.Join(animation.Play(hero, "Run", anim.Loop), a.RunFrames(30)); err != nil {
		fmt.Println(err)
		return
	}
	animator := animation.Animators.Read(hero)
	fmt.Printf("%s at %.2f s\n", animator.Clip, animator.Time)
	// Output: Run at 0.50 s
}

func ExampleInspect() {
	assets := asset.New()
	if err := assets.AssignDir("meshes", "../games/swarm/assets"); err != nil {
		log.Fatal(err)
	}
	facts, err := model.Inspect(assets, "meshes:hero.glb", -1, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f m tall\n", facts.Max[1]-facts.Min[1])
	for _, clip := range facts.Animations {
		fmt.Println(clip.Name)
	}
	// Output:
	// 1.8 m tall
	// Idle
	// Run
}

// The hero's head, in the pose that the simulation has now.
func ExamplePlugin_NodePosition() {
	a, models := app.New(), &model.Plugin{}
	defer a.Close()
	if err := errors.Join(a.Use(&scene.Plugin{}, &anim.Plugin{}, models), a.Assets.AssignDir("meshes", "../games/swarm/assets")); err != nil {
		fmt.Println(err)
		return
	}
	hero := a.World.Spawn(model.New("meshes:hero.glb"), scene.At(4, 0, 0))

	head, err := models.NodePosition(hero, "head")
	fmt.Printf("%.1f %.1f %v\n", head.X, head.Y, err)
	// Output: 4.0 1.1 <nil>
}

// A state machine as a value, driven by a parameter.
func Example_stateMachine() {
	a, animation := app.New(), &anim.Plugin{}
	defer a.Close()
	err := errors.Join(a.Use(&scene.Plugin{}, animation, &model.Plugin{}), a.Assets.AssignDir("meshes", "../games/swarm/assets"))
	err = errors.Join(err, animation.Define("runner", anim.Graph{
		Parameters:  map[string]any{"speed": 0},
		States:      []anim.State{{Name: "Idle"}, {Name: "Run"}},
		Transitions: []anim.Transition{{From: "Idle", To: "Run", When: "speed > 1", Fade: 0.2}},
	}))
	events := animation.Events.Reader("example")

	hero := a.World.Spawn(model.New("meshes:hero.glb"), anim.Animator{Graph: "runner"})
	if err := errors.Join(err, a.RunFrames(10), animation.SetNumber(hero, "speed", 3), a.RunFrames(10)); err != nil {
		fmt.Println(err)
	}
	for _, event := range events.Read() {
		fmt.Println(event.Signal, event.Name)
	}
	// Output:
	// entered Idle
	// entered Run
}
