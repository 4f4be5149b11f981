package editor_test

import (
	"fmt"
	"io"
	"os"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/editor"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

func ExampleExtend() {
	g := carina.New(carina.Config{ID: "carina-fence"})
	editor.Extend(g.App, func(e *editor.Editor) error {
		fence := func() error {
			return e.Change("Build a fence", func() error {
				for i := range 3 {
					g.Spawn(fmt.Sprint("/game/scene/post", i), scene.At(float32(i), 0, 0), render.Shape{})
				}
				return nil
			})
		}
		if err := e.AddCommand(editor.Command{Path: "Tools/Build a Fence", Shortcut: "Ctrl+Shift+F", Run: fence}); err != nil {
			return err
		}
		panel, err := e.AddPanel("Fences")
		if err != nil {
			return err
		}
		button := gui.Add[gui.Button](panel, "build")
		button.SetText("Build a fence")
		button.OnClicked(func() { _ = fence() }) // the editor shows its error

		// A user would do this from the menus.
		for _, command := range []string{"Tools/Build a Fence", "Edit/Undo"} {
			err := e.Run(command)
			_, there := g.Registry.Lookup("/game/scene/post2")
			fmt.Println(command, there, err)
		}
		return nil
	})
	g.Execute([]string{"--edit", "--headless", "--frames", "1"}, os.Stdout, io.Discard) // a game calls g.Main()
	// Output:
	// Tools/Build a Fence true <nil>
	// Edit/Undo false <nil>
}
