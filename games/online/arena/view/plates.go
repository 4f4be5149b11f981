package view

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

const (
	numberLife  = 1.1 // seconds
	mostNumbers = 64
)

// number is an amount that rises from a hero.
type number struct {
	text       string
	at         geom.Vec3
	color      geom.Color
	size       float32
	drift, age float32
}

// float makes a number rise from a hero. Only the player's own are large.
func (v *View) float(text string, a *avatar, color geom.Color, drift float32) {
	n := number{text: text, at: chestOf(a.at), color: color, size: 1, drift: drift}
	if a.replica != v.mine {
		n.size = 0.5
	}
	if !v.mine.IsZero() && len(v.numbers) < mostNumbers {
		v.numbers = append(v.numbers, n)
	}
}

// drawPlates draws names, lives and numbers. The canvas knows no markup, so a
// nickname is shown as it was typed.
func (v *View) drawPlates(t systems.Tick, c *render.Canvas) {
	unit := geom.Clamp(c.Size().Y/720, 0.9, 3)
	var eye geom.Vec3
	if camera, ok := v.g.Render.ActiveCamera(); ok {
		eye = v.drawn.Read(camera).Translation()
	}
	v.sorted = append(v.sorted[:0], v.avatars...)
	slices.SortStableFunc(v.sorted, func(a, b *avatar) int { return cmp.Compare(b.at.Distance(eye), a.at.Distance(eye)) })
	for _, a := range v.sorted {
		if drawn := v.drawn.Read(a.replica); drawn != nil && !a.stance.Down {
			if at, ok := v.g.Render.ToScreen(drawn.Translation().Add(up.Mul(2.05))); ok {
				v.drawPlate(c, a, at, unit, t.Dt)
			}
		}
	}

	for i := range v.numbers {
		n := &v.numbers[i]
		n.age += t.Dt / numberLife
		if at, ok := v.g.Render.ToScreen(n.at); ok && n.age < 1 {
			rise := 1 - (1-n.age)*(1-n.age)
			unit := unit * n.size
			n.color.A = min(1, 3*(1-n.age))
			c.StyledText(n.text, at.X+unit*n.drift*(40+70*rise), at.Y-unit*(20+60*rise), 26*unit, n.color,
				render.TextStyle{Align: render.AlignCenter, Outline: 2 * unit, OutlineColor: geom.RGBA(0.1, 0.05, 0.05, n.color.A)})
		}
	}
	v.numbers = slices.DeleteFunc(v.numbers, func(n number) bool { return n.age >= 1 })
}

func (v *View) drawPlate(c *render.Canvas, a *avatar, at geom.Vec2, unit, dt float32) {
	h := v.arena.Heroes.Read(a.replica)
	life := geom.Clamp(float32(h.Life)/float32(max(h.MaxLife, 1)), 0, 1)
	a.life = max(life, a.life-0.5*dt)
	if h.Grade != a.grade {
		a.grade, a.gradeLabel = h.Grade, strconv.Itoa(int(h.Grade))
	}
	fill, ink, dark := red, white, geom.RGBA(0.07, 0.08, 0.13, 0.85)
	if a.replica == v.mine {
		fill, ink = green, geom.RGB(1, 0.94, 0.7)
	}
	width, height := 62*unit, 6*unit
	x, y := at.X-width/2+6*unit, at.Y-height
	c.RoundRect(x-2*unit, y-2*unit, width+4*unit, height+4*unit, 4*unit, dark, 0)
	c.Rect(x, y, width*a.life, height, white)
	c.Rect(x, y, width*life, height, fill)
	badge := geom.V2(x-9*unit, y+height/2)
	c.Circle(badge, 9*unit, dark, 0)
	c.Circle(badge, 9*unit, gold, 1.2*unit)
	c.StyledText(a.gradeLabel, badge.X, badge.Y-6.5*unit, 11*unit, gold, render.TextStyle{Align: render.AlignCenter})
	c.StyledText(h.Nickname, at.X, y-26*unit, 15*unit, ink, render.TextStyle{Align: render.AlignCenter, Outline: 1.5 * unit})
}
