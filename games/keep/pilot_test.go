package main

import (
	"testing"

	"github.com/carina-engine/carina/ai"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/gametest"
	"github.com/carina-engine/carina/geom"
)

const (
	root = "/game/scene"
	hero = root + "/hero"
)

// pilot is a player. It looks at the world, but changes it only by actions, keys and the mouse.
type pilot struct {
	*gametest.Game
	t        *testing.T
	fighters ecs.Map[Fighter]
}

func open(t *testing.T, flags ...string) pilot {
	return board(t, gametest.Open(t, newGame(), flags...))
}

func board(t *testing.T, g *gametest.Game) pilot {
	g.Ticks(2)
	return pilot{g, t, ecs.NewMap[Fighter](g.World)}
}

func (p pilot) quest() Quest  { return *ecs.NewMap[Quest](p.World).Read(p.At(root)) }
func (p pilot) hero() Fighter { return *p.fighters.Read(p.At(hero)) }

func (p pilot) showing(widget string) bool { return p.Get("/gui/"+widget, "showing") == true }

func (p pilot) await(widget string) {
	p.t.Helper()
	p.Until(6, func() bool { return p.showing(widget) })
}

// click presses a widget with the mouse.
func (p pilot) click(widget string) {
	p.t.Helper()
	p.await(widget)
	r := p.Get("/gui/"+widget, "windowRect").(map[string]any)
	p.PointAt(float32(r["x"].(float64)+r["width"].(float64)/2), float32(r["y"].(float64)+r["height"].(float64)/2))
	p.tap("mouse:left")
}

func (p pilot) tap(controls ...string) {
	p.t.Helper()
	for _, control := range controls {
		p.TapControl(control)
		p.Ticks(1)
	}
}

// steer holds the nearest of the eight ways to a point, as the camera sees them, for a tick.
func (p pilot) steer(to geom.Vec3, more ...string) {
	p.t.Helper()
	const slant = 0.38 // the sine of a sixteenth of a turn
	sin, cos := geom.Sincos(p.Cameras.Follows.Read(p.At("/game/camera")).Yaw)
	off := to.Sub(p.Position(hero))
	way := geom.V2(off.X*cos-off.Z*sin, -off.X*sin-off.Z*cos).Normalize()
	for action, share := range map[string]float32{"move.right": way.X, "move.left": -way.X, "move.up": way.Y, "move.down": -way.Y} {
		if share > slant {
			p.Press(action)
		}
	}
	p.Press(more...)
	p.Ticks(1)
	p.Release()
}

func (p pilot) away(to geom.Vec3) float32 {
	off := to.Sub(p.Position(hero))
	return geom.V2(off.X, off.Z).Len()
}

// fight spends a tick on the nearest guard who is after the hero, and reports whether there is one.
func (p pilot) fight() bool {
	p.t.Helper()
	here := p.Position(hero)
	for _, guard := range p.AI.Nearby(nil, here, 4, ai.NearbyOptions{Factions: p.hero().Enemies}) {
		f, there := p.fighters.Read(guard), p.Scene.WorldOf(guard).Translation()
		switch {
		case !f.Engaged || max(there.Y-here.Y, here.Y-there.Y) > 1.5:
			continue
		case f.winding > 0 && f.winding < 0.3 && f.Quake:
			p.steer(here, "jump")
		case f.winding > 0 && f.winding < 0.2:
			p.steer(there, "roll")
		case p.away(there) > 1.9:
			p.steer(there)
		case p.Systems.Clock().Tick%2 == 0 && (f.winding == 0 || f.winding > 0.45):
			p.steer(here, "attack")
		default:
			p.Ticks(1)
		}
		return true
	}
	return false
}

// travel takes the navigation mesh's way to a point, and fights whoever comes.
func (p pilot) travel(x, y, z float32) {
	p.t.Helper()
	var path ai.MeshPath
	to := geom.V3(x, y, z)
	for left := 60 * 60; p.quest().Phase == Playing; left-- {
		if left == 0 {
			p.t.Fatalf("after a minute the hero is at %v, and not at %v", p.Position(hero), to)
		} else if p.fight() {
			continue
		} else if p.away(to) < 0.3 {
			return
		}
		if found, err := p.AI.FindMeshPath(&path, p.At(root+"/ways"), p.Position(hero), to, ai.PathOptions{}); !found {
			p.t.Fatalf("no way leads from %v to %v: %v", p.Position(hero), to, err)
		}
		next := path.Points[1:]
		for len(next) > 1 && p.away(next[0]) < 0.25 {
			next = next[1:]
		}
		p.steer(next[0])
	}
}

// leap jumps to each point in turn.
func (p pilot) leap(points ...geom.Vec3) {
	p.t.Helper()
	for _, to := range points {
		for p.away(to) > 3.2 {
			p.steer(to)
		}
		p.steer(to, "jump")
		for tick := 0; tick < 50 || tick < 120 && p.Get(hero, "grounded") == false; tick++ {
			if p.away(to) > 0.4 {
				p.steer(to)
			} else {
				p.Ticks(1)
			}
		}
		if at := p.Position(hero); at.Distance(to) > 1 {
			p.t.Fatalf("a jump to %v ended at %v", to, at)
		}
	}
}
