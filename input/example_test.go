package input_test

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/systems"
)

func Example() {
	a, in := app.New(), &input.Plugin{}
	defer a.Close()
	err := errors.Join(a.Use(in), in.Bind("left", "a", "left"), in.Bind("right", "d", "right"), in.Bind("fire", "space", "mouse:left"))
	a.OnTick("steer", func(t systems.Tick) {
		fmt.Println(t.Number, in.Axis("left", "right"), in.Pressed("fire"), in.Held("fire"))
	})

	// A window does this for the player.
	in.Push(input.KeyEvent(input.KeyA, true), input.KeyEvent(input.KeySpace, true))
	if err := errors.Join(err, a.RunFrames(2)); err != nil {
		fmt.Println(err)
	}
	// Output:
	// 1 -1 true true
	// 2 -1 false true
}

func ExamplePlugin_Define() {
	a, in := app.New(), &input.Plugin{}
	defer a.Close()
	a.Fail(a.Use(in))
	a.Fail(in.Define(map[string]any{
		"move":     []string{"wasd", "pad:leftstick"},
		"contexts": map[string]any{"menu": map[string]any{"accept": "pad:a"}},
	}))
	second := in.Player(1)
	a.Fail(second.Assign("pad0"))

	forwards, err := input.FindControl("pad0:-lefty")
	a.Fail(err)
	in.Push(input.ControlEvent(forwards, 1))
	a.Fail(a.RunFrames(1))
	fmt.Println(second.Vector("move").Y)
	a.Fail(errors.Join(second.PushContext("menu"), a.RunFrames(1)))
	fmt.Println(second.Vector("move").Y)
	// Output:
	// 1
	// 0
}

func ExamplePlayer_Listen() {
	a, in := app.New(), &input.Plugin{}
	defer a.Close()
	a.Fail(errors.Join(a.Use(in), in.Bind("jump", "space")))
	player := in.Player(0)
	heard, err := player.Listen(input.ListenOptions{})
	a.Fail(err)
	heard.Then(func(control string, _ error) { a.Fail(player.Rebind("jump", control)) })

	in.Push(input.KeyEvent(input.KeyLeftControl, true), input.KeyEvent(input.KeyJ, true))
	a.Fail(a.RunFrames(1))
	fmt.Println(player.Prompt("jump"))
	// Output: Ctrl+J <nil>
}
