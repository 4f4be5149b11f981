package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"sort"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

// The panel's measures, in window pixels.
const (
	panelGap, rowHeight, barHeight = 10, 22, 36
	letterSize                     = 13
	// A narrower window has no list or switches.
	roomyWidth = 480
)

var (
	inkShade  = geom.RGBA(0.07, 0.08, 0.11, 0.82)
	inkFaint  = geom.RGBA(1, 1, 1, 0.14)
	inkDim    = geom.RGB(0.66, 0.7, 0.76)
	inkBright = geom.RGB(1, 1, 1)
	inkAccent = geom.RGB(1, 0.72, 0.25)
	inkDark   = geom.RGB(0.1, 0.08, 0.04)
)

type area struct{ x, y, width, height float32 }

func (a area) has(p geom.Vec2) bool {
	return p.X >= a.x && p.X < a.x+a.width && p.Y >= a.y && p.Y < a.y+a.height
}

func (a area) fill(canvas *render.Canvas, color geom.Color) {
	canvas.RoundRect(a.x, a.y, a.width, a.height, min(6, a.height/2), color, 0)
}

// write puts one line of text at the left, the middle or the right.
func (a area) write(canvas *render.Canvas, text string, align render.Align, color geom.Color) {
	x := a.x + a.width*float32(align)/2
	text = shorten(text, a.width, func(s string) float32 { return canvas.Measure(s, letterSize).X })
	canvas.Push(render.Placement{})
	canvas.Clip(a.x, a.y, a.width, a.height)
	canvas.StyledText(text, x, a.y+a.height/2-0.6*letterSize, letterSize, color, render.TextStyle{Align: align})
	canvas.Pop()
}

// shorten ends a text that is too wide with an ellipsis.
func shorten(text string, width float32, measure func(string) float32) string {
	if measure(text) <= width+0.5 {
		return text
	}
	letters := []rune(text)
	over := sort.Search(len(letters), func(n int) bool { return measure(string(letters[:n])+"…") > width })
	return string(letters[:max(over-1, 0)]) + "…"
}

// panel is the list of clips and the bar. What is not shown has a zero area.
type panel struct {
	list, bar                        area
	play, track, time, speed, option area
	rows, top                        int     // how many of the list show, and the first
	widest                           float32 // of the clips' names
	reveal, scrubbing, muted         bool
}

func (p *panel) row(i int) area {
	return area{p.list.x + 4, p.list.y + 4 + float32(i-p.top)*rowHeight, p.list.width - 8, rowHeight}
}

func (v *viewer) layOut(size geom.Vec2) {
	p := &v.panel
	p.list, p.bar, p.play, p.track, p.time, p.speed, p.option, p.rows = area{}, area{}, area{}, area{}, area{}, area{}, area{}, 0
	p.top = min(p.top, len(v.clips))
	if v.plain || len(v.clips) == 0 && v.effect.IsZero() && !v.paused && v.speed == 1 {
		return
	}
	p.bar = area{panelGap, size.Y - panelGap - barHeight, size.X - 2*panelGap, barHeight}
	p.play = area{p.bar.x, p.bar.y, barHeight, barHeight}
	right := p.bar.x + p.bar.width
	take := func(width float32) area {
		right -= width + 6
		return area{right, p.bar.y + 6, width, barHeight - 12}
	}
	if size.X >= roomyWidth {
		if !v.model.IsZero() || !v.effect.IsZero() {
			p.option = take(74)
		}
		p.speed = take(50)
	}
	if len(v.clips) > 0 {
		p.time = take(96)
	}
	left := p.play.x + barHeight + 6
	p.track = area{left, p.bar.y, max(right-left-8, 1), barHeight}
	if size.X < roomyWidth || len(v.clips) == 0 {
		return
	}
	p.rows = max(min(len(v.clips), int((p.bar.y-4*panelGap-rowHeight)/rowHeight)), 1)
	p.list = area{panelGap, panelGap, min(p.widest+68, size.X/3), float32(p.rows)*rowHeight + 8}
	if p.reveal {
		p.top, p.reveal = min(max(p.top, v.playing-p.rows+1), v.playing), false
	}
	p.top = min(max(p.top, 0), len(v.clips)-p.rows)
}

// point works the panel by the mouse, which it then keeps from the camera.
func (v *viewer) point() {
	p, at := &v.panel, v.Input.Pointer()
	over, click := p.list.has(at) || p.bar.has(at), v.Input.Pressed("click")
	switch grip := (area{p.track.x - 6, p.track.y, p.track.width + 12, p.track.height}); {
	case !click:
	case p.play.has(at):
		v.paused = !v.paused
	case p.speed.has(at):
		if !v.faster(true) {
			v.speed = viewSpeeds[0]
		}
	case p.option.has(at) && v.effect.IsZero():
		v.skeleton = !v.skeleton
	case p.option.has(at):
		v.replay()
	case grip.has(at):
		p.scrubbing = len(v.clips) > 0
	default:
		for i := p.top; i < p.top+p.rows; i++ {
			if p.row(i).has(at) {
				v.Fail(v.play(i))
			}
		}
	}
	held := v.Input.Held("click")
	if _, duration := v.clock(); p.scrubbing && (held || click) {
		v.seek(duration * float64((at.X-p.track.x)/p.track.width))
	}
	if p.list.has(at) {
		p.top += int(2 * (v.Input.Value("scrollDown") - v.Input.Value("scrollUp")))
	}
	if click || !held { // a drag stays with what it began on
		v.muteCamera(over)
	}
	p.scrubbing = p.scrubbing && held
}

func (v *viewer) muteCamera(mute bool) {
	if mute == v.panel.muted {
		return
	}
	v.panel.muted = mute
	look, closer, farther := []string{"mouse:left"}, []string{"wheel:up", "equal", "numadd"}, []string{"wheel:down", "minus", "numsubtract"}
	if mute {
		look, closer, farther = nil, closer[1:], farther[1:]
	}
	v.Fail(errors.Join(v.Input.Bind("camera.look", look...), v.Input.Bind("camera.closer", closer...), v.Input.Bind("camera.farther", farther...)))
}

func (v *viewer) drawPanel(_ systems.Tick, canvas *render.Canvas) {
	if v.skeleton {
		v.drawSkeleton(canvas)
	}
	if v.panel.widest == 0 {
		for _, c := range v.clips {
			v.panel.widest = max(v.panel.widest, canvas.Measure(c.Name, letterSize).X, 60)
		}
	}
	v.layOut(canvas.Size())
	p, shadowed := &v.panel, render.TextStyle{Outline: 1.5, OutlineColor: geom.RGBA(0, 0, 0, 0.55)}
	if p.bar.width <= 0 {
		canvas.StyledText(v.caption, 12, canvas.Size().Y-28, 16, inkBright, shadowed)
		return
	}
	if canvas.Size().X > roomyWidth {
		v.drawHints(canvas)
	}
	if len(v.clips) > 0 && p.rows == 0 {
		canvas.StyledText(v.clips[v.playing].Name, panelGap, panelGap, letterSize, inkBright, shadowed)
	}
	v.drawList(canvas)
	v.drawBar(canvas)
}

func (v *viewer) drawHints(canvas *render.Canvas) {
	const width, line = 124, 18
	hints := [][2]string{{"Space", "pause"}, {".", "step"}, {"[  ]", "speed"}, {"R", "replay"}, {"H", "hide"}}
	if len(v.clips) > 0 {
		hints = [][2]string{{"Tab", "next clip"}, hints[0], {",  .", "step"}, hints[2], {"S", "skeleton"}, hints[4]}
	} else if v.effect.IsZero() {
		hints[3] = [2]string{"F", "frame"}
	}
	box := area{canvas.Size().X - panelGap - width, panelGap, width, float32(line*len(hints) + 10)}
	box.fill(canvas, inkShade)
	for i, h := range hints {
		y := box.y + 5 + float32(i*line)
		area{box.x, y, 48, line}.write(canvas, h[0], render.AlignRight, inkBright)
		area{box.x + 58, y, width - 58, line}.write(canvas, h[1], render.AlignLeft, inkDim)
	}
}

func (v *viewer) drawList(canvas *render.Canvas) {
	p := &v.panel
	if p.rows == 0 {
		return
	}
	p.list.fill(canvas, inkShade)
	for i := p.top; i < p.top+p.rows; i++ {
		row, name, length := p.row(i), inkBright, inkDim
		if i == v.playing {
			row.fill(canvas, inkAccent)
			name, length = inkDark, inkDark
		} else if row.has(v.Input.Pointer()) {
			row.fill(canvas, inkFaint)
		}
		area{row.x + 7, row.y, row.width - 52, row.height}.write(canvas, v.clips[i].Name, render.AlignLeft, name)
		area{row.x, row.y, row.width - 7, row.height}.write(canvas, fmt.Sprintf("%.1f s", v.clips[i].Duration), render.AlignRight, length)
	}
	if p.rows < len(v.clips) {
		each := (p.list.height - 8) / float32(len(v.clips))
		area{p.list.x + p.list.width - 3.5, p.list.y + 4 + each*float32(p.top), 2.5, each * float32(p.rows)}.fill(canvas, inkDim)
	}
}

func (v *viewer) drawBar(canvas *render.Canvas) {
	p := &v.panel
	p.bar.fill(canvas, inkShade)
	x, y := p.play.x+barHeight/2+1, p.play.y+barHeight/2
	if v.paused {
		canvas.Polygon([]geom.Vec2{{X: x - 5, Y: y - 7}, {X: x + 7, Y: y}, {X: x - 5, Y: y + 7}}, inkBright, 0)
	} else {
		canvas.Rect(x-6, y-7, 4, 14, inkBright)
		canvas.Rect(x+2, y-7, 4, 14, inkBright)
	}
	if time, duration := v.clock(); len(v.clips) > 0 {
		done := p.track.width * float32(min(time/max(duration, 1e-9), 1))
		area{p.track.x, y - 2, p.track.width, 4}.fill(canvas, inkFaint)
		area{p.track.x, y - 2, done, 4}.fill(canvas, inkAccent)
		canvas.Circle(geom.V2(p.track.x+done, y), 6, inkBright, 0)
		p.time.write(canvas, fmt.Sprintf("%.2f / %.2f s", time, duration), render.AlignCenter, inkBright)
	} else {
		p.track.write(canvas, cmp.Or(v.caption, filepath.Base(v.file)), render.AlignLeft, inkBright)
	}
	button := func(a area, text string, on bool) {
		back, ink := inkFaint, inkBright
		if on {
			back, ink = inkAccent, inkDark
		} else if a.has(v.Input.Pointer()) {
			back.A *= 2
		}
		if a.width > 0 {
			a.fill(canvas, back)
			a.write(canvas, text, render.AlignCenter, ink)
		}
	}
	if button(p.speed, fmt.Sprintf("%.3g×", v.speed), v.speed != 1); v.effect.IsZero() {
		button(p.option, "Skeleton", v.skeleton)
	} else {
		button(p.option, "Replay", false)
	}
}
