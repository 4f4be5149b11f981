package video

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/soundtrack"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

const screenTexture asset.ID = textures.FilmPrefix + "(full screen)"

// Options says how [Plugin.Play] plays. The zero value is a cut-scene that can be skipped.
type Options struct {
	Loop        bool    // starts over at its end, until it is skipped or stopped
	PauseGame   bool    // pauses the game and its music until the film ends
	Unskippable bool    // ignores the action video.skip
	Muted       bool    // plays no sound
	Volume      float32 // the factor on its sound's amplitude; 0 means 1
	Bus         string  // the bus that its sound goes to; empty for effects
}

// screen is the full-screen film. It is no part of the simulation, which hears
// of its end through a command.
type screen struct {
	player  *player
	options Options
	paused  bool
	pausing bool // it has paused the game
	watched bool // a frame has shown it, so a key that is pressed did not start it
	curtain bool // hides the game from a film's end until a tick has answered that
	texture texture

	service  ecs.Entity
	controls *input.View // may be nil
	result   *registry.Future[bool]
	// Films that the simulation starts are numbered from 1, alike in a replay. Others have 0.
	number, started uint64
	waiting         map[uint64]*registry.Future[bool]
}

// screenEndKind is the command of a full-screen film's end: a byte that is 1 if
// it was played through, and its number as a varint.
const screenEndKind = "video.screen"

func (p *Plugin) openScreen() error {
	p.screen.waiting, p.screen.options.Volume = map[uint64]*registry.Future[bool]{}, 1
	p.journal.Handle(screenEndKind, p.applyScreenEnd)
	if in, _ := app.Find[*input.Plugin](p.app); in != nil {
		p.screen.controls = in.NewView("video")
		return p.screen.controls.Bind("skip", "escape", "space", "enter", "pad:start")
	}
	return nil
}

// Play shows a film over the whole window, in place of any other, and in real
// time even while the game is paused. The result is true if it was played to its
// end, and false if it was skipped or stopped, or could not be played. The error
// is for a missing file or a bad option; later ones go to [app.App.Fail].
func (p *Plugin) Play(source asset.ID, options Options) (*registry.Future[bool], error) {
	options.Volume = cmp.Or(options.Volume, 1)
	return p.play(source, options)
}

func (p *Plugin) play(source asset.ID, options Options) (*registry.Future[bool], error) {
	if err := cmp.Or(p.exists(source), checkVolume(options.Volume)); err != nil {
		return nil, err
	}
	p.Stop()
	s := &p.screen
	if s.texture.id == "" {
		s.texture = p.texture(screenTexture)
	}
	s.player, s.options, s.paused, s.watched = p.newPlayer(source), options, false, false
	s.player.setLoop(options.Loop)
	// A replay sets its own pace.
	if s.pausing = options.PauseGame && !p.app.Systems.Paused() && !p.journal.Playing(); s.pausing {
		p.app.Systems.SetPaused(true)
	}
	if s.result, s.number = new(registry.Future[bool]), 0; p.journal.Simulating() {
		s.started++
		s.number, s.waiting[s.started] = s.started, s.result
	}
	return s.result, nil
}

func (p *Plugin) exists(source asset.ID) error {
	if source == "" {
		return errNoSource
	}
	return p.app.Assets.Exists(source)
}

// Stop ends the full-screen film, if there is one.
func (p *Plugin) Stop() { p.endScreen(false) }

// Seek shows the full-screen film from so many seconds on.
func (p *Plugin) Seek(seconds float64) {
	if pl := p.screen.player; pl != nil {
		pl.seek(clampTime(seconds, p.screen.duration()))
	}
}

// SetPaused holds the full-screen film, or lets it go on.
func (p *Plugin) SetPaused(paused bool) { p.screen.paused = paused && p.screen.player != nil }

// Paused reports whether the full-screen film is held.
func (p *Plugin) Paused() bool { return p.ask("video.paused", one(p.screen.paused)) != 0 }

// SetVolume sets the factor on the amplitude of the full-screen film that is
// showing, from 0 to 1,000. The next film starts with that of its Options.
func (p *Plugin) SetVolume(volume float32) error {
	err := checkVolume(volume)
	if err == nil {
		p.screen.options.Volume = volume
	}
	return err
}

// Volume returns the factor on the full-screen film's amplitude.
func (p *Plugin) Volume() float32 {
	return float32(p.ask("video.volume", float64(p.screen.options.Volume)))
}

func checkVolume(volume float32) error {
	if !(volume >= 0 && volume <= 1000) {
		return fmt.Errorf("the volume is %v, but must be from 0 to 1000", volume)
	}
	return nil
}

// Playing reports whether there is a full-screen film, held or not.
func (p *Plugin) Playing() bool { return p.ask("video.playing", one(p.screen.player != nil)) != 0 }

// Time returns how many seconds into the full-screen film it is.
func (p *Plugin) Time() (seconds float64) {
	if pl := p.screen.player; pl != nil {
		seconds = pl.time()
	}
	return p.ask("video.time", seconds)
}

// Duration returns the full-screen film's length in seconds, or 0 until it has been opened.
func (p *Plugin) Duration() float64 { return p.ask("video.duration", p.screen.duration()) }

// ask records an answer that the simulation gets.
func (p *Plugin) ask(kind string, answer float64) float64 {
	numbers := [...]float32{float32(answer)}
	p.journal.Numbers(kind, numbers[:])
	return float64(numbers[0])
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func (s *screen) duration() float64 {
	if s.player == nil || s.player.film == nil {
		return 0
	}
	return s.player.film.Duration
}

func (s *screen) release() {
	if s.player != nil {
		s.player.close()
		s.player, s.paused = nil, false
		s.texture.black()
	}
}

func (p *Plugin) endScreen(played bool) {
	s := &p.screen
	if s.player == nil {
		return
	}
	if s.release(); s.pausing && !p.app.Quitting() {
		p.app.Systems.SetPaused(false)
	}
	p.journal.Post(screenEndKind, binary.AppendUvarint([]byte{byte(one(played))}, s.number))
	if result := s.result; s.number == 0 {
		p.journal.Later(func() { result.Settle(played, nil) })
	}
}

func (p *Plugin) applyScreenEnd(data []byte) {
	if len(data) < 2 {
		return
	}
	s, played := &p.screen, data[0] == 1
	number, _ := binary.Uvarint(data[1:])
	if result := s.waiting[number]; result != nil {
		if delete(s.waiting, number); number == s.number {
			s.release()
		}
		result.Settle(played, nil)
	}
	p.app.Fail(p.app.Registry.Emit(s.service, "finished", played))
}

func (p *Plugin) presentScreen(dt float64) {
	s := &p.screen
	pl := s.player
	mode := stage.Of(p.app.World).Mode
	if pl == nil || mode == stage.Paused {
		return
	} else if mode == stage.Editing {
		p.Stop()
		return
	}
	skipped := false
	for s.controls != nil && s.controls.Next() {
		skipped = skipped || s.controls.Pressed("skip") && s.watched && !s.options.Unskippable
	}
	pl.known()
	// A replay brings the end itself.
	if over := pl.over() && !s.paused; (skipped || pl.failed || over) && (s.number == 0 || !p.journal.Playing()) {
		p.endScreen(over && !pl.failed)
		s.curtain = s.watched
		return
	}
	to := soundtrack.Settings{Bus: s.options.Bus, Volume: s.options.Volume, Speed: 1, Playing: !s.paused}
	if s.options.Muted {
		to.Volume = 0
	}
	pl.step(dt, to)
	s.texture.show(pl)
	s.watched = true
}

func (p *Plugin) drawScreen(systems.Tick) {
	s := &p.screen
	if s.player == nil && !s.curtain {
		return
	}
	s.curtain = s.curtain && !p.app.Systems.Paused() && p.app.Systems.TimeScale() > 0
	c := p.render.Canvas()
	c.Push(render.Placement{Space: render.WindowSpace})
	defer c.Pop()
	window := c.Size()
	c.Rect(-1, -1, window.X+2, window.Y+2, geom.Color{A: 1})
	if pl := s.player; pl != nil && pl.picture != nil {
		size := geom.V2(float32(pl.film.Width), float32(pl.film.Height))
		size = size.Mul(min(window.X/size.X, window.Y/size.Y))
		c.Image(screenTexture, (window.X-size.X)/2, (window.Y-size.Y)/2, render.ImageStyle{Size: size})
	}
}
