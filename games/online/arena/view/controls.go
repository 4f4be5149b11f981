package view

import (
	"errors"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/geom"
)

// A press of jump waits this many ticks for the ground.
const jumpPatience = 6

type controls struct {
	jump    int  // ticks for which it is still wanted
	take    bool // tool is wanted, and not yet in hand
	tool    arena.Tool
	pending bool // attack was pressed in mid-swing
}

func (v *View) bindKeys() error {
	in := v.g.Input
	return errors.Join(
		in.Bind("move", "wasd", "arrows", "pad:leftstick"), in.Bind("jump", "space", "pad:a"),
		in.Bind("attack", "mouse:left", "j", "f", "pad:x"), in.Bind("nextTool", "q", "pad:y"),
		in.Bind("sword", "1"), in.Bind("wand", "2"), in.Bind("hammer", "3"))
}

// listen remembers presses that the hero cannot act on in this very tick.
func (v *View) listen() {
	c, in, s := &v.controls, v.g.Input, v.arena.Stances.Read(v.mine)
	if s == nil || s.Down {
		*c = controls{}
		return
	}
	if c.jump = max(c.jump-1, 0); in.Pressed("jump") {
		c.jump = jumpPatience
	}
	c.pending = c.pending || in.Pressed("attack")
	if !c.take {
		c.tool = s.Tool
	}
	if in.Pressed("nextTool") {
		c.tool = (c.tool + 1) % (s.Best + 1)
	}
	for tool := range s.Best + 1 {
		if in.Pressed(tool.String()) {
			c.tool = tool
		}
	}
	c.take = c.tool != s.Tool
}

// read steers as the camera sees it. An attack goes for the nearest foe ahead, so
// that the keys alone are enough to play.
func (v *View) read(hero ecs.Entity) arena.Input {
	c, ar, s := &v.controls, v.arena, v.arena.Stances.Read(hero)
	in := arena.Input{Aim: arena.Heading(ar.Facing(hero))}
	view, stick := v.g.Cameras.ViewDirection(), v.g.Input.Vector("move")
	ahead := geom.V2(view.X, view.Z).Normalize()
	in.Move = ahead.Mul(stick.Y).Add(geom.V2(-ahead.Y, ahead.X).Mul(stick.X))
	in.Move = in.Move.Mul(1 / max(in.Move.Len(), 1))
	in.Jump, in.Take, in.Tool = c.jump > 0, c.take, c.tool
	if in.Attack = c.pending || v.g.Input.Held("attack"); s.Recovery <= 1 {
		c.pending = false
	}
	cone := float32(math.Pi)
	if s.Tool == arena.Wand {
		cone = 0.6
	}
	if foe := ar.Nearest(hero, s.Tool.Attack().Reach+1, cone); !foe.IsZero() {
		in.Aim = arena.Heading(ar.Place(foe).Sub(ar.Place(hero)))
	} else if in.Move != (geom.Vec2{}) {
		in.Aim = geom.Atan2(in.Move.X, in.Move.Y)
	}
	return in
}
