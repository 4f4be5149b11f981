package main

import (
	"cmp"
	"errors"
	"math"
	"path"
	"slices"
	"strconv"

	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

// viewStep is the seconds by which a paused clip is stepped.
const viewStep = 1.0 / 30

var viewSpeeds = []float64{0.1, 0.25, 0.5, 1, 2, 4}

// playback is what the viewer's flags and controls set.
type playback struct {
	clips      []anim.Clip
	playing    int
	speed      float64
	paused     bool
	stepping   bool // a paused scene or effect gets one more frame
	skeleton   bool
	bones      []bone
	generation uint64 // of the assets, when the clips and bones were listed
}

// bone is a node of the model.
type bone struct {
	path   string
	parent int // -1 for none
	at     geom.Vec2
	seen   bool
}

// startClip plays what the flags ask for.
func (v *viewer) startClip() error {
	i := slices.IndexFunc(v.clips, func(c anim.Clip) bool { return c.Name == v.first })
	if index, err := strconv.Atoi(cmp.Or(v.first, "0")); i < 0 && err == nil && index < len(v.clips) {
		i = index
	}
	switch {
	case i < 0 && v.first != "":
		return v.Anim.Play(v.model, v.first) // for its error, which lists the clips
	case i < 0 && v.time != nil:
		return cli.Usagef("--time is for a clip, and %s has none", v.file)
	case i < 0:
		return nil
	}
	if err := v.play(i); err != nil || v.time == nil {
		return err
	}
	if c := v.clips[i]; *v.time > float64(c.Duration)+1e-3 {
		return cli.Usagef("--time is %v, but %s lasts %v seconds", *v.time, c.Name, c.Duration)
	}
	v.paused = true
	v.seek(*v.time)
	return nil
}

func (v *viewer) play(i int) error {
	v.playing = (i + len(v.clips)) % len(v.clips)
	v.panel.reveal = true
	return v.Anim.Play(v.model, v.clips[v.playing].Name, anim.Restart)
}

// clock returns the time in the clip that plays, and its duration.
func (v *viewer) clock() (time, duration float64) {
	if a := v.Anim.Animators.Read(v.model); a != nil && len(v.clips) > 0 {
		return a.Time, float64(v.clips[v.playing].Duration)
	}
	return 0, 0
}

// seek stops short of the very end, which in a loop is the start.
func (v *viewer) seek(time float64) {
	if a := v.Anim.Animators.Get(v.model); a != nil {
		_, duration := v.clock()
		a.Time = max(min(time, duration*(1-1e-6)), 0)
	}
}

// step pauses, and goes some steps forwards or back.
func (v *viewer) step(steps float64) {
	v.paused = true
	time, duration := v.clock()
	switch to := (math.Round(time/viewStep) + steps) * viewStep; {
	case len(v.clips) == 0:
		v.stepping = steps > 0
	case to < 0:
		v.seek(duration)
	case steps > 0 && duration-time < 1e-3:
		v.seek(0)
	default:
		v.seek(to)
	}
}

// faster takes the next speed up or down, and reports whether there is one.
func (v *viewer) faster(up bool) bool {
	i, found := slices.BinarySearch(viewSpeeds, v.speed)
	if !up {
		i--
	} else if found {
		i++
	}
	if i < 0 || i >= len(viewSpeeds) {
		return false
	}
	v.speed = viewSpeeds[i]
	return true
}

// pace applies the speed: to a model's animator, so that it can be scrubbed, and
// for all else to the game's time.
func (v *viewer) pace() {
	if a := v.Anim.Animators.Get(v.model); a != nil {
		if a.Speed = float32(v.speed); v.paused || v.panel.scrubbing {
			a.Speed = 0
		}
		return
	}
	v.Systems.SetPaused(v.paused && !v.stepping)
	v.Fail(v.Systems.SetTimeScale(v.speed))
	v.stepping = false
}

func (v *viewer) bindKeys() (err error) {
	for _, b := range [][]string{
		{"next", "tab", "pagedown"}, {"previous", "shift&tab", "pageup"}, {"pause", "space"}, {"forth", "period"}, {"back", "comma"},
		{"faster", "rightbracket"}, {"slower", "leftbracket"}, {"skeleton", "s"}, {"replay", "r"}, {"plain", "h"},
		{"click", "mouse:left"}, {"scrollUp", "wheel:up"}, {"scrollDown", "wheel:down"},
		{"quit", "escape"}, {"stats", "f3"}, {"debugView", "f4"}, {"camera.reset", "home", "f"},
	} {
		err = errors.Join(err, v.Input.Bind(b[0], b[1:]...))
	}
	return err
}

// keys runs in frames, since a paused game has no ticks.
func (v *viewer) keys(systems.Tick) {
	v.Fail(v.followReload())
	pressed := v.Input.Pressed
	v.paused, v.skeleton, v.plain = v.paused != pressed("pause"), v.skeleton != pressed("skeleton"), v.plain != pressed("plain")
	switch {
	case pressed("previous") && len(v.clips) > 0:
		v.Fail(v.play(v.playing - 1))
	case pressed("next") && len(v.clips) > 0:
		v.Fail(v.play(v.playing + 1))
	}
	if pressed("forth") {
		v.step(1)
	}
	if pressed("back") {
		v.step(-1)
	}
	if pressed("faster") || pressed("slower") {
		v.faster(pressed("faster"))
	}
	if pressed("replay") {
		v.replay()
	}
	if pressed("stats") {
		v.Render.ShowStats(!v.Render.ShowsStats())
	}
	if pressed("debugView") {
		v.Render.SetDebugView(v.Render.DebugView() + 1)
	}
	if v.panel.top+v.panel.rows <= len(v.clips) { // or else a reload has shortened the list
		v.point()
	}
	if v.pace(); pressed("quit") {
		v.Systems.SetPaused(false)
		v.Quit()
	}
}

// followReload lists the model again once its file has changed.
func (v *viewer) followReload() error {
	if v.generation == v.Assets.Generation() || !v.Anim.Animators.Has(v.model) {
		return nil
	}
	if err := v.listModel(); err != nil || len(v.clips) == 0 {
		return err
	}
	name := v.Anim.Animators.Read(v.model).Clip
	if v.playing = slices.IndexFunc(v.clips, func(c anim.Clip) bool { return c.Name == name }); v.playing < 0 {
		return v.play(0)
	}
	return nil
}

// listModel finds the model's clips and bones.
func (v *viewer) listModel() (err error) {
	v.generation, v.bones, v.playing, v.panel.widest = v.Assets.Generation(), nil, 0, 0
	if v.clips, err = v.Anim.Clips(v.model); err != nil {
		return err
	}
	paths, err := v.Models.Nodes(v.model)
	index := map[string]int{}
	for i, p := range paths {
		index[p] = i + 1
		v.bones = append(v.bones, bone{path: p, parent: index[path.Dir(p)] - 1})
	}
	return err
}

// drawSkeleton draws over the model, and names the node under the pointer.
func (v *viewer) drawSkeleton(canvas *render.Canvas) {
	const reach = 14
	for i := range v.bones {
		b := &v.bones[i]
		at, err := v.Models.NodePosition(v.model, b.path)
		b.at, b.seen = v.Render.ToScreen(at)
		b.seen = b.seen && err == nil // a reloaded file may lack it
		if b.seen && b.parent >= 0 && v.bones[b.parent].seen {
			canvas.Line(v.bones[b.parent].at, b.at, 4, inkShade)
			canvas.Line(v.bones[b.parent].at, b.at, 2, inkAccent)
		}
	}
	var nearest *bone
	pointer, least := v.Input.Pointer(), float32(reach)
	for i, b := range v.bones {
		if !b.seen {
			continue
		}
		canvas.Circle(b.at, 4, inkShade, 0)
		canvas.Circle(b.at, 2.5, inkBright, 0)
		if d := b.at.Sub(pointer).Len(); d < least {
			nearest, least = &v.bones[i], d
		}
	}
	if nearest != nil {
		canvas.Circle(nearest.at, 7, inkBright, 2)
		canvas.StyledText(path.Base(nearest.path), nearest.at.X+12, nearest.at.Y-24, 15, inkBright, render.TextStyle{Outline: 2})
	}
}
