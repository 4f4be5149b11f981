package view

import (
	"math"

	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/arena/island"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const tourFOV = 0.75

type cameras struct {
	follow, tour ecs.Entity
	lenses       ecs.Map[render.Camera]

	stage, body ecs.Entity // the figure on show, if any
	figure      uint8
	shownFor    float32 // seconds
	closeness   float32 // of the tour to the stage, from 0 to 1
}

func (v *View) addCameras() {
	follow := camera.Following("")
	follow.Offset, follow.Distance, follow.Pitch, follow.Smoothing, follow.Orbit = geom.V3(0, 1.5, 0), 7.5, 0.42, 0.08, true
	c := &v.cameras
	c.lenses = ecs.NewMap[render.Camera](v.g.World)
	c.follow = v.g.Spawn("/game/arena/camera", follow, render.Camera{FOV: 0.9, Near: 0.2})
	c.tour = v.g.Spawn("/game/arena/tour", ecs.Local{}, render.Camera{FOV: tourFOV, Near: 0.5, Priority: 1})
}

// followHero puts the camera behind the player's hero.
func (v *View) followHero() {
	if v.g.Fail(v.g.Cameras.SetTarget(v.cameras.follow, v.mine)); !v.mine.IsZero() {
		v.g.Cameras.Follows.Get(v.cameras.follow).Yaw = arena.Heading(v.arena.Place(v.mine))
	}
}

// ShowFigure shows a hero turning on a pedestal, in the right third of the window.
// The figure is messages.Male or messages.Female.
func (v *View) ShowFigure(figure uint8) {
	c := &v.cameras
	if v.g.World.Alive(c.stage) && figure == c.figure {
		return
	}
	v.HideFigure()
	c.stage = v.g.Spawn("", ecs.Local{}, scene.Transform{Position: island.Stage()})
	c.body, _ = v.newFigure(c.stage, figure, arena.Sword, ecs.Local{})
	c.figure, c.shownFor = figure, 0
	v.gesture(c.body, "Wave")
}

// HideFigure goes back to the flight round the island.
func (v *View) HideFigure() { v.g.World.Destroy(v.cameras.stage) }

// moveCameras flies round the island, or glides from there to the stage.
func (v *View) moveCameras(t systems.Tick) {
	c := &v.cameras
	c.lenses.Get(c.tour).Disabled = !v.mine.IsZero()
	step := -t.Dt / 1.2
	if stage := v.g.Scene.Transforms.Get(c.stage); stage != nil {
		step, c.shownFor = -step, c.shownFor+t.Dt
		stage.Rotation = geom.Euler(0, 0.6*c.shownFor-0.9, 0)
	}
	c.closeness = geom.Clamp(c.closeness+step, 0, 1)
	near := c.closeness * c.closeness * (3 - 2*c.closeness)

	// The tour swings to and fro on the stage's side, so no glide crosses a tower.
	const distance = 4.6
	width, height := v.g.Render.Size()
	aside := distance * float32(math.Tan(tourFOV/2)) * float32(width) / float32(max(height, 1)) * 0.52
	chest := island.Stage().Add(geom.V3(-aside, 1, 0))
	eye := island.Around(0.16*float32(math.Sin(0.06*t.Time+0.4)), 36, 11).Lerp(chest.Add(geom.V3(0, 0.5, distance)), near)
	*v.g.Scene.Transforms.Get(c.tour) = scene.Transform{Position: eye}.WithDefaults().LookingAt(geom.V3(0, 2, 0).Lerp(chest, near))
}
