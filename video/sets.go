package video

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/soundtrack"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/systems"
	"github.com/carina-engine/carina/video/internal/ffmpeg"
)

// A set is what presents one entity's Video.
type set struct {
	player   *player // nil unless the Video is cued
	seeks    uint32  // the Video's, when the player last followed it
	restored bool
	stepped  bool // a frame has moved the player since the last tick
	target   string
	texture  texture
	showing  bool   // the texture has a picture of this set's
	seen     uint64 // the last frame that met the entity
}

func (s *set) release() {
	if s.player != nil {
		s.player.close()
		s.player = nil
	}
}

func (s *set) black() {
	if s.showing {
		s.texture.black()
		s.showing = false
	}
}

// setOf returns an entity's set, once that has followed the Video to a time.
func (p *Plugin) setOf(e ecs.Entity, v *Video, time float64) *set {
	s := p.sets[e]
	if s == nil {
		s = new(set)
		p.sets[e] = s
	}
	if s.player != nil && (!v.cued || s.player.source != v.Source) {
		s.release()
	}
	if !v.cued {
		return s
	}
	if s.player == nil {
		s.player, s.restored = p.newPlayer(v.Source), true
	}
	if s.player.setLoop(v.Loop); s.restored || s.seeks != v.seeks {
		s.player.seek(time)
	}
	s.seeks, s.restored = v.seeks, false
	return s
}

func (p *Plugin) restored() {
	for e, s := range p.sets {
		s.restored = s.restored || !e.IsLocal()
	}
	p.Stop()
}

// What a tick is told of each cued Video, in the order of the query: a state,
// the film's duration, and how far its time is to jump. Replays store this.
const (
	newsKind = "video.news"
	newsSize = 1 + 8 + 8
)

const (
	opening byte = iota
	rolling
	finished
	broken
)

// gatherNews keeps to the same answer while the ticks' count is near enough,
// since a recording stores only changes.
func (p *Plugin) gatherNews() ([]byte, error) {
	p.news = p.news[:0]
	tick := 1 / float64(p.app.Systems.TickRate())
	for c := range p.simulated.Chunks() {
		videos := p.simulated.Columns(c)
		for i, e := range c.Entities() {
			v := &videos[i]
			if !v.cued {
				continue
			}
			s := p.setOf(e, v, v.time)
			pl, state, duration, jump := s.player, opening, 0.0, 0.0
			if pl.known() {
				duration = pl.film.Duration
			}
			switch exact := p.journal.Exact || p.builder.Sink() == nil && !pl.led(); {
			case pl.failed:
				state = broken
			case duration == 0 || !exact && !pl.ready:
			case exact && !v.Loop && v.time >= duration-slack, !exact && pl.over():
				state = finished
			default:
				if state = rolling; !exact && s.stepped && math.Abs(pl.lead(v.time)) > 1.5*tick {
					jump = -pl.lead(v.time)
				}
			}
			s.stepped = false
			p.news = binary.LittleEndian.AppendUint64(append(p.news, state), math.Float64bits(duration))
			p.news = binary.LittleEndian.AppendUint64(p.news, math.Float64bits(jump))
		}
	}
	return p.news, nil
}

func (p *Plugin) tick(systems.Tick) {
	p.screen.curtain = false
	cued := false
	for _, v := range p.simulated.Each() {
		v.prepare()
		cued = cued || v.cued
	}
	if !cued {
		return
	}
	news, _ := p.journal.Sample(newsKind, p.readNews)
	p.ended = p.ended[:0]
	for c := range p.simulated.Chunks() {
		videos := p.simulated.Columns(c)
		for i, e := range c.Entities() {
			if v := &videos[i]; v.cued && len(news) >= newsSize {
				if v.advance(news, 1/float64(p.app.Systems.TickRate())) {
					p.ended = append(p.ended, e)
				}
				news = news[newsSize:]
			}
		}
	}
	for _, e := range p.ended {
		p.signalEnd(e)
	}
}

func (p *Plugin) signalEnd(e ecs.Entity) {
	if p.app.World.Alive(e) && p.Videos.Has(e) { // an earlier handler may have removed it
		p.app.Fail(p.app.Registry.Emit(e, "finished"))
	}
}

// advance moves the film on by dt seconds, and reports whether it has ended. The news may be damaged.
func (v *Video) advance(news []byte, dt float64) (ended bool) {
	number := func(at int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(news[at:])) }
	if duration := number(1); duration > 0 && duration <= ffmpeg.MaxDuration {
		v.duration = duration
	}
	switch state := news[0]; {
	case state == broken || state == finished && v.moving():
		ended = v.Playing
		v.end()
	case state == rolling && v.moving():
		if v.time += number(9) + dt; v.Loop && v.duration > 0 {
			v.time = math.Mod(v.time+v.duration, v.duration)
		}
	}
	v.time = clampTime(v.time, v.duration)
	return ended
}

func (p *Plugin) present(t systems.Tick) {
	p.frame++
	speed := p.app.Systems.TimeScale()
	if p.app.Systems.Paused() && !p.app.Quitting() {
		speed = 0
	}
	for c := range p.simulated.Chunks() {
		videos := p.simulated.Columns(c)
		for i, e := range c.Entities() {
			v := videos[i] // a frame must not change it
			v.prepare()
			p.presentSimulated(e, &v, float64(t.Dt), speed)
		}
	}
	p.ended = p.ended[:0]
	for c := range p.local.Chunks() {
		videos := p.local.Columns(c)
		for i, e := range c.Entities() {
			p.presentLocal(e, &videos[i], float64(t.RealDt))
		}
	}
	for e, s := range p.sets {
		if s.seen != p.frame {
			s.release()
			s.black()
			delete(p.sets, e)
		}
	}
	for _, s := range p.sets { // after the blacking, since a texture may have changed hands
		if pl := s.player; pl != nil && pl.fresh {
			s.texture.show(pl)
			s.showing = true
		}
	}
	for _, e := range p.ended {
		if path := p.app.Registry.Path(e); path != "" {
			p.journal.Post(localEndKind, []byte(path))
		} else {
			p.signalEnd(e)
		}
	}
	p.presentScreen(float64(t.RealDt))
	p.desk.HoldMusic = p.screen.player != nil && p.screen.options.PauseGame
}

// localEndKind is the command that signals the end of a local Video, by its
// path, since the simulation may be listening.
const localEndKind = "video.finished"

func (p *Plugin) applyLocalEnd(path []byte) {
	if e, ok := p.app.Registry.Lookup(string(path)); ok {
		p.signalEnd(e)
	}
}

func (p *Plugin) presentSimulated(e ecs.Entity, v *Video, dt, speed float64) {
	from := v.time
	if v.moving() {
		from = max(from-dt, 0) // this frame's ticks have counted it
	}
	s := p.setOf(e, v, from)
	if pl := s.player; pl != nil && pl.ready && (p.journal.Exact || p.journal.Playing()) {
		// Here the ticks lead.
		tolerance := 0.5
		if p.journal.Exact {
			tolerance = 1.5 / float64(p.app.Systems.TickRate())
		}
		if math.Abs(pl.lead(from)) > tolerance+dt {
			pl.seek(from)
		}
	}
	p.step(e, s, v, dt, speed)
}

func (p *Plugin) presentLocal(e ecs.Entity, v *Video, dt float64) {
	v.prepare()
	s := p.setOf(e, v, v.time)
	pl := s.player
	if pl != nil && (pl.failed || v.moving() && pl.over()) {
		if v.Playing {
			p.ended = append(p.ended, e)
		}
		v.end()
		s.release()
	}
	if p.step(e, s, v, dt, 1); s.player != nil && pl.film != nil {
		v.time, v.duration = pl.time(), pl.film.Duration
	}
}

func (p *Plugin) step(e ecs.Entity, s *set, v *Video, dt, speed float64) {
	s.seen, s.stepped = p.frame, true
	if s.target != v.Target {
		s.black()
		s.target, s.texture = v.Target, texture{}
		if err := v.checkTarget(); err != nil {
			p.app.Fail(fmt.Errorf("%s: %w", p.app.Registry.Describe(e), err))
		} else if v.Target != "" {
			s.texture = p.texture(asset.ID(textures.FilmPrefix + v.Target))
		}
		if s.player != nil {
			s.player.fresh = true
		}
	}
	if s.player == nil {
		if !v.ended {
			s.black()
		}
		return
	}
	to := soundtrack.Settings{Bus: v.Bus, Volume: v.Volume, Speed: float32(speed), Playing: v.moving()}
	if v.Muted {
		to.Volume = 0
	}
	s.player.step(dt, to)
}
