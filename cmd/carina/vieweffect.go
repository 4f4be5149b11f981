package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// replayAfter is the seconds between the end of a one-shot effect and its replay.
const replayAfter = 0.5

func isPreset(name string) bool {
	_, err := os.Stat(name)
	return err != nil && slices.Contains(particles.Presets(), name)
}

func isEffect(file string) bool { return strings.EqualFold(filepath.Ext(file), ".toml") }

// showEffect plays an effect at dusk, in which both glow and smoke show.
func (v *viewer) showEffect(id asset.ID) (geom.Box, error) {
	box, err := v.Particles.Reach(id)
	if err != nil {
		return box, err
	}
	if box = box.Extend(geom.Vec3{}); !(box.Sphere().Radius > 0.01) {
		box = geom.Box{Min: geom.V3(-1, 0, -1), Max: geom.V3(1, 1, 1)}
	}
	if -box.Min.Y < box.Max.Y/3 { // it stands on the ground, and only its glow reaches below
		box.Min.Y = 0
	}
	v.effect = v.Spawn("/game/effect", particles.Effect{Source: id})
	v.Render.SetClearColor(geom.RGB(0.17, 0.19, 0.24))
	v.Spawn("/game/sun", scene.At(0, 0, 0).Rotated(geom.V3(1, 0.4, 0), -1), render.Light{Intensity: 0.8})
	var rested float32
	v.OnFrame("view.effect", func(t systems.Tick) {
		s := v.Particles.StatsOf(v.effect)
		if v.caption = fmt.Sprintf("%s      %d particles", filepath.Base(v.file), s.Live); s.Dropped > 0 {
			v.caption += fmt.Sprintf(", %d dropped", s.Dropped)
		}
		if rested += t.Dt; !s.Done {
			rested = 0
		} else if rested >= replayAfter {
			v.replay()
		}
	})
	return box, nil
}

// replay starts the effect or the clip again.
func (v *viewer) replay() {
	if v.paused = false; v.effect.IsZero() {
		v.seek(0)
		return
	}
	v.Particles.Clear()
	v.Particles.Restart(v.effect)
}
