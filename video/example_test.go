package video_test

import (
	"fmt"
	"log"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/video"
)

// A game made by carina.New has the plugin as g.Video.
func ExamplePlugin_Play() {
	a, films := app.New(), &video.Plugin{}
	defer a.Close()
	if err := a.Use(&scene.Plugin{}, &render.Plugin{}, films); err != nil {
		log.Panic(err)
	}
	if err := a.Assets.AssignDir("films", "../examples/video/films"); err != nil {
		log.Panic(err)
	}
	intro, err := films.Play("films:count.webm", video.Options{})
	if err != nil {
		log.Panic(err)
	}
	intro.Then(func(bool, error) { fmt.Println("on to the menu") }) // also without ffmpeg
	if err := a.RunFrames(200); err != nil {
		log.Panic(err)
	}
	// Output: on to the menu
}
