package sprite

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/systems"
)

// FinishedSignal is emitted when a [Flipbook] that plays once has shown its
// last frame for its full time.
const FinishedSignal = "finished"

// Mode says what a flip-book does at its end.
type Mode uint8

// The modes.
const (
	Loop     Mode = iota // starts again
	Once                 // stays on the last frame
	PingPong             // runs backwards, then forwards again
	Vanish               // plays once, and then its entity is destroyed
)

// Names lists the modes as scripts spell them.
func (Mode) Names() []string { return []string{"loop", "once", "pingPong", "vanish"} }

// Flipbook sets its [Sprite]'s Frame in each tick. A zero Count or FPS stands
// for 1 and 10.
type Flipbook struct {
	First    int32   `doc:"The first frame of the run." min:"0"`
	Count    int32   `doc:"How many frames the run has." min:"1"`
	FPS      float32 `doc:"Frames a second." min:"0" carina:"fps"`
	Mode     Mode    `doc:"What happens at the end."`
	Paused   bool    `doc:"It stays on its frame."`
	Progress float64 `doc:"How far it has played, in frames." min:"0"`
}

func (f *Flipbook) setDefaults() *Flipbook {
	f.Count, f.FPS = cmp.Or(f.Count, 1), cmp.Or(f.FPS, 10)
	return f
}

// slack keeps rounding in the sum of many steps from making a frame a tick late.
const slack = 1e-7

// period returns the frames after which it repeats or ends.
func (f *Flipbook) period() float64 {
	if f.Mode == PingPong {
		return max(2*float64(f.Count)-2, 1)
	}
	return max(float64(f.Count), 1)
}

func (f *Flipbook) ended() bool {
	return (f.Mode == Once || f.Mode == Vanish) && f.Progress+slack >= f.period()
}

func (f *Flipbook) frame() int32 {
	if !(f.Progress > 0) {
		return f.First
	}
	step := math.Floor(min(f.Progress+slack, f.period()-1))
	if step >= float64(f.Count) {
		step = f.period() - step
	}
	return f.First + int32(step)
}

// show writes the sprite only if its frame changes, since a write has it worked out anew.
func (p *Plugin) show(e ecs.Entity, f *Flipbook) {
	if frame := f.frame(); p.Sprites.Read(e).Frame != frame {
		p.Sprites.Get(e).Frame = frame
	}
}

// Play starts e's flip-book on the run that clip describes. If that run is
// playing already it goes on, at the clip's speed, so a game may call Play in
// every tick.
func (p *Plugin) Play(e ecs.Entity, clip Flipbook) error {
	f := p.Flipbooks.Get(e)
	if f == nil {
		panic(p.lacks(e, "Flipbook"))
	}
	if clip.First < 0 || clip.Count < 1 || !(clip.FPS >= 0 && clip.FPS <= math.MaxFloat32) {
		return fmt.Errorf("first is %d, count %d and fps %v, but they must be at least 0, 1 and 0", clip.First, clip.Count, clip.FPS)
	}
	if f.First == clip.First && f.Count == clip.Count && f.Mode == clip.Mode && !f.ended() {
		clip.Progress = f.Progress
	}
	*f = *clip.setDefaults()
	p.show(e, f)
	return nil
}

func (p *Plugin) flip(systems.Tick) {
	rate := float64(p.app.Systems.TickRate())
	for rows := range p.books.Chunks() {
		books, sprites := p.books.Columns(rows), p.Sprites.ReadColumn(rows)
		for i := range books {
			f := &books[i]
			if !f.Paused && f.FPS > 0 && !f.ended() {
				f.Progress += float64(f.FPS) / rate
				if f.ended() {
					p.finished = append(p.finished, rows.Entities()[i])
				} else if period := f.period(); f.Progress+slack >= period {
					f.Progress = max(math.Mod(f.Progress+slack, period)-slack, 0)
				}
			}
			if frame := f.frame(); frame != sprites[i].Frame {
				p.Sprites.Get(rows.Entities()[i]).Frame = frame
			}
		}
	}
	// Handlers may destroy what they like, so they run outside the loop.
	finished := p.finished
	p.finished = p.finished[:0]
	for _, e := range finished {
		if p.Flipbooks.Has(e) {
			p.app.Fail(p.app.Registry.Emit(e, FinishedSignal))
		}
		if f := p.Flipbooks.Read(e); f != nil && f.Mode == Vanish && f.ended() {
			p.app.Fail(p.app.Registry.Destroy(e))
		}
	}
}
