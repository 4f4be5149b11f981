package carina

import (
	"path"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/render"
)

// runEntry runs the file that a game starts with.
func (g *Game) runEntry(id asset.ID) error {
	if level.IsScene(string(id)) {
		root, err := g.Levels.SwitchNow(id)
		if _, seen := g.Render.ActiveCamera(); err == nil && !seen {
			g.Spawn("", camera.Framing(g.Levels.Bounds(root).Sphere()), render.Camera{Priority: -1}) // a later scene may have its own
		}
		return err
	}
	if !strings.EqualFold(path.Ext(string(id)), ".n2") {
		return g.Scripts.Run(id)
	}
	root, err := g.Nebula.Run(id)
	if _, seen := g.Render.ActiveCamera(); !root.IsZero() && !seen {
		// Nebula's scenes leave the camera to the program that shows them.
		g.Spawn("", camera.Framing(g.Nebula.Bounds(root).Sphere()))
	}
	return err
}
