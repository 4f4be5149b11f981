package video

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"sync/atomic"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/format/sound"
	"github.com/carina-engine/carina/internal/soundtrack"
	"github.com/carina-engine/carina/video/internal/ffmpeg"
)

const (
	mostFilms = 16
	// A sum of frames falls a rounding error short of a whole number of them.
	slack = 1e-4
	// After so many seconds without progress in the sound, the pictures go on alone.
	longestSilence = 2
)

// A player presents one film, by a clock of its own.
type player struct {
	plugin *Plugin
	source asset.ID
	ctx    context.Context
	cancel context.CancelFunc
	probed chan struct{} // found is set when it closes
	found  struct {
		film *ffmpeg.Film
		copy string
		err  error
	}

	film     *ffmpeg.Film // nil until it is known
	pictures *ffmpeg.Pictures
	track    soundtrack.Track
	failed   bool

	at      float64 // where the next frame begins; it counts on through a loop
	loop    atomic.Bool
	sought  bool // the pictures have yet to hear of a jump
	ready   bool // the picture of the last jump has come
	running bool // in the last frame
	heard   float64
	silence float64 // how long heard has stood still
	picture *ffmpeg.Picture
	fresh   bool // the picture is not in the texture yet
}

// newPlayer probes a film in the background.
func (p *Plugin) newPlayer(source asset.ID) *player {
	pl := &player{plugin: p, source: source, probed: make(chan struct{}), sought: true}
	pl.ctx, pl.cancel = context.WithCancel(p.ctx)
	tools, err := p.findTools()
	if p.open++; source == "" {
		err = errNoSource
	} else if p.open > mostFilms {
		err = fmt.Errorf("%s: the limit of %d open films is reached; stop another first", source, mostFilms)
	}
	if pl.found.err = err; err != nil {
		close(pl.probed)
		return pl
	}
	p.working.Go(func() {
		defer close(pl.probed)
		found := &pl.found
		path, copied, err := onDisk(pl.ctx, p.app.Assets, source)
		if copied {
			found.copy = path
		}
		if found.err = err; err == nil {
			found.film, err = tools.Probe(pl.ctx, path)
			found.err = pl.named(err)
		}
	})
	return pl
}

func (pl *player) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", pl.plugin.app.Assets.Describe(pl.source), err)
}

// fail reports a player's first error. A lack of ffmpeg is no fault of the game's.
func (pl *player) fail(err error) {
	p := pl.plugin
	switch {
	case err == nil || pl.failed:
		return
	case !errors.Is(err, ffmpeg.ErrMissing):
		p.app.Fail(err)
	case !p.warned:
		p.warned = true
		p.app.Log.Warn(fmt.Sprintf("films are skipped, starting with %s, because %v", pl.source, err))
	}
	pl.failed = true
}

// known reports whether the film has been probed and can be played.
func (pl *player) known() bool {
	if p := pl.plugin; pl.film == nil && !pl.failed {
		if p.journal.Exact || p.patient || p.builder.Sink() == nil {
			<-pl.probed
		}
		select {
		case <-pl.probed:
			pl.film = pl.found.film
			pl.fail(pl.found.err)
		default:
		}
	}
	return pl.film != nil && !pl.failed
}

func (pl *player) seek(to float64) { pl.at, pl.sought, pl.ready, pl.running = to, true, false, false }

func (pl *player) setLoop(loop bool) {
	if loop != pl.loop.Load() {
		pl.seek(pl.time())
		pl.loop.Store(loop)
	}
}

// time returns the position within the film.
func (pl *player) time() float64 {
	if pl.film == nil {
		return pl.at
	}
	_, within := pl.film.Lap(pl.at, pl.loop.Load())
	return min(within, pl.film.Duration)
}

// lead returns how far a position within the film lies ahead of the player's.
func (pl *player) lead(position float64) float64 {
	if pl.film != nil && pl.loop.Load() {
		return math.Remainder(position-pl.at, pl.film.Duration)
	}
	return position - pl.time()
}

func (pl *player) over() bool {
	return pl.film != nil && !pl.loop.Load() && pl.at >= pl.film.Duration-slack
}

// step presents a frame, in which dt seconds of the film pass if it plays. to.Speed
// is 0 in a pause of the game.
func (pl *player) step(dt float64, to soundtrack.Settings) {
	if !pl.known() {
		return
	}
	if pl.running && pl.track != nil && !pl.plugin.journal.Exact {
		pl.listen(dt)
	}
	rate := 0.0
	if to.Playing {
		rate = float64(to.Speed)
	}
	pl.watch(rate)
	pl.sound(to, rate > 0 && pl.ready)
	if to.Playing && pl.ready {
		pl.at += dt
	}
}

// listen sets the clock by the sound.
func (pl *player) listen(dt float64) {
	heard, live := pl.track.Heard()
	if pl.silence += dt; heard != pl.heard {
		pl.heard, pl.silence = heard, 0
	}
	if live && pl.silence < longestSilence {
		pl.at += pl.lead(heard)
	}
}

// watch takes the picture that is due. Nothing is decoded for a game that draws nothing.
func (pl *player) watch(rate float64) {
	p := pl.plugin
	if p.builder.Sink() == nil {
		pl.ready = true
		return
	}
	if pl.pictures == nil {
		pl.pictures = pl.film.Pictures()
	}
	if pl.sought {
		pl.pictures.Seek(pl.ctx, pl.at, pl.loop.Load())
		pl.sought = false
	}
	if p.journal.Exact || p.patient {
		pl.pictures.Wait(pl.at)
		rate = 0
	}
	picture, ready, err := pl.pictures.Take(pl.at, rate)
	if pl.ready = ready; picture != nil {
		pl.picture, pl.fresh = picture, true
	}
	pl.fail(pl.named(err))
}

func (pl *player) sound(to soundtrack.Settings, run bool) {
	p, starting := pl.plugin, run && !pl.running
	pl.running = run
	if pl.track == nil && pl.film.HasSound && to.Volume > 0 && p.desk.New != nil {
		// The mixer closes a stream when it has faded out, so it outlasts pl.ctx.
		track, err := p.desk.New(pl.film.SoundInfo(), func() (sound.Stream, error) { return pl.film.Sound(p.ctx, pl.loop.Load), nil })
		if pl.fail(pl.named(err)); err == nil {
			pl.track, starting = track, true
		}
	}
	if pl.track == nil {
		return
	}
	if starting {
		pl.track.SeekTo(pl.time())
		pl.silence = 0
	}
	to.Playing, to.Loop = run, pl.loop.Load()
	pl.track.Set(to)
	pl.fail(pl.named(pl.track.Err()))
}

// close ends the decoding, and does not wait for that. The picture stays valid.
func (pl *player) close() {
	p := pl.plugin
	p.open--
	if pl.cancel(); pl.track != nil {
		pl.track.Close()
	}
	p.working.Go(func() {
		if <-pl.probed; pl.pictures != nil {
			pl.pictures.Close()
		}
		// Windows keeps a file that the fading sound still has open.
		if name := pl.found.copy; name != "" && os.Remove(name) != nil {
			p.leftovers.Store(name, nil)
		}
	})
}

// led reports whether an output's clock sets the player's.
func (pl *player) led() (live bool) {
	if pl.track != nil {
		_, live = pl.track.Heard()
	}
	return live
}
