package audio

import (
	"fmt"
	"math"
	"slices"

	"github.com/carina-engine/carina/audio/internal/mixer"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/systems"
)

const (
	// A sound below -80 dB gets no voice. It keeps one that it has for a moment,
	// so that a flickering volume does not open its stream again and again.
	faintest     = 1e-4
	lingerTime   = 0.5
	mostPriority = 1000
)

// A pace is how a sound's time runs in this frame.
type pace struct {
	scale float64 // against real time
	dt    float32
}

// A bid is a sound that asks for a voice in this frame.
type bid struct {
	sound    *Sound
	playback *playback
	routing
	volume, speed float32
	loudness      float32   // at the output
	towards       geom.Vec2 // see ear.locate
	began         float64   // the seconds of the file at which this frame's audio begins
}

// present makes the outputs play what the sounds say.
func (p *Plugin) present(t systems.Tick) {
	p.tendDevice()
	p.desk.audit()
	wall, game := pace{1, t.RealDt}, pace{p.app.Systems.TimeScale(), t.Dt}
	if p.paused() {
		game.scale = 0
	}
	if p.stage.Mode != stage.Running {
		wall, game = pace{}, pace{dt: t.Dt}
	}
	p.advance(p.local, float64(wall.dt))
	if p.mixers != [outputCount]*mixer.Mixer{} {
		p.listen(t.RealDt, game.scale)
		p.desk.survey(p.masterGain(), p.ear.position)
	}
	p.bids = p.bids[:0]
	p.offerAll(p.local, wall)
	p.offerAll(p.simulated, game)
	p.offerShots(wall, game, pace{1, t.RealDt})
	for _, track := range p.tracks {
		track.advance(wall.dt)
		p.offer(&track.Sound, &track.playback, nil, wall)
	}
	p.award()
	for _, m := range p.mixers {
		if m != nil {
			m.Commit(p.desk.buses)
		}
	}
	p.record(t.RealDt)
}

func (p *Plugin) paused() bool { return p.app.Systems.Paused() && !p.app.Quitting() }

func (p *Plugin) heard() bool { return p.mixers != [outputCount]*mixer.Mixer{} && !p.closed }

func (p *Plugin) offerAll(q *ecs.Query2[Sound, playback], at pace) {
	for c := range q.Chunks() {
		sounds, playbacks := q.Columns(c)
		if len(sounds) == 0 {
			continue
		}
		drawns, eye := p.drawns.ReadColumn(c), p.eyes.Has(c.Entities()[0])
		for i := range sounds {
			p.offer(&sounds[i], &playbacks[i], &place{&drawns[i].Affine, eye}, at)
		}
	}
}

// offer makes a bid for a sound, if anyone could hear it.
func (p *Plugin) offer(s *Sound, b *playback, where *place, at pace) {
	if !b.live && !b.cued && !b.voiced() {
		return
	}
	if heard := p.heard(); !heard || at.scale == 0 {
		// A sound that was cued as the game paused, such as a fanfare, keeps its cue.
		b.cued, b.voices, b.motion.known = b.cued && heard, [outputCount]mixer.Voice{}, false
		return
	}
	r := routing{bus: p.desk.slot(s.Bus), loop: s.Loop && b.live, spatial: s.Spatial}
	volume, speed, towards := s.Volume, float32(s.speed()*at.scale), geom.Vec2{}
	if s.Spatial {
		var gain float32
		gain, towards = p.ear.locate(s, b, where)
		volume, speed = volume*gain, speed*b.shift
	}
	loudness := volume * p.desk.gains[r.bus]
	if loudness > faintest {
		b.quiet = 0
	} else if loudness, b.quiet = 0, b.quiet+p.ear.dt; b.quiet > lingerTime || !b.voiced() {
		b.cued, b.voices = false, [outputCount]mixer.Voice{}
		return
	}
	p.bids = append(p.bids, bid{s, b, r, volume, speed, loudness, towards, s.time - float64(at.dt)*s.speed()})
}

// award gives voices to the best bids, and takes them from the rest.
func (p *Plugin) award() {
	if len(p.bids) <= p.maxVoices {
		for i := range p.bids {
			p.steer(&p.bids[i])
		}
		return
	}
	const indexBits = 29 // an App has no more entities than 2^28
	p.ranks = p.ranks[:0]
	for i := range p.bids {
		p.ranks = append(p.ranks, ^p.bids[i].merit()<<indexBits|uint64(i))
	}
	slices.Sort(p.ranks)
	for place, rank := range p.ranks {
		if bid := &p.bids[rank%(1<<indexBits)]; place < p.maxVoices {
			p.steer(bid)
		} else {
			bid.playback.cued, bid.playback.voices = false, [outputCount]mixer.Voice{}
		}
	}
}

// merit orders bids by priority and then by loudness, in 35 bits.
func (bid *bid) merit() uint64 {
	loudness := bid.loudness
	switch {
	case loudness == 0:
		return 0
	case bid.playback.cued:
		loudness *= 2 // an attack is missed more than a tail
	case bid.playback.voiced():
		loudness *= 1.5 // so that near equals do not take turns
	}
	priority := min(max(bid.sound.Priority, -mostPriority), mostPriority) + mostPriority
	return uint64(priority)<<24 | uint64(math.Float32bits(loudness)>>7)
}

func (p *Plugin) steer(bid *bid) {
	b := bid.playback
	for output, m := range p.mixers {
		if m == nil {
			continue
		}
		v := bid.voice(m, b.voices[output])
		b.voices[output] = v
		gains := mixer.Gains{bid.volume, bid.volume, bid.volume, bid.volume, bid.volume, bid.volume}
		if bid.spatial {
			pan(&gains, m.Channels(), bid.towards, bid.volume)
		}
		m.Steer(v, &gains, bid.speed)
		if err := m.Err(v); err != nil && !b.broken && b.source != "" {
			b.broken = true
			p.app.Fail(fmt.Errorf("%s: %w", p.app.Assets.Describe(b.source), err))
		}
	}
	b.cued, b.as = false, bid.routing
}

// voice returns the voice that plays the sound from now on, if any does.
func (bid *bid) voice(m *mixer.Mixer, v mixer.Voice) mixer.Voice {
	b := bid.playback
	cue := mixer.Cue{Clip: b.clip, From: b.from, Bus: bid.bus, Loop: bid.loop, Spatial: bid.spatial, Midway: b.from > 0}
	switch {
	case b.cued:
		return m.Start(cue)
	case m.Playing(v) && (b.as == bid.routing || !b.live):
		return v
	case !b.live:
		return mixer.Voice{}
	case v != mixer.Voice{} && b.as == bid.routing && !bid.loop:
		return v // the output reached the end before a slow game did
	}
	// The sound joins in midway: after a pause or a restore, on coming within
	// earshot, or when a voice has come free.
	cue.From, cue.Midway = bid.began, true
	if start, end := b.clip.Loop(); cue.From < -1e-6 && bid.loop {
		cue.From += end - start
	}
	return m.Start(cue)
}
