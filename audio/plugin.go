package audio

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio/internal/dsp"
	"github.com/carina-engine/carina/audio/internal/mixer"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/soundtrack"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// Plugin plays every [Sound]. It needs the scene plugin. Opened after the
// render plugin it listens from the active camera, and else from the origin,
// unless there is a [Listener].
//
// Call its methods between frames, or from a system that runs alone.
type Plugin struct {
	// Sounds reaches any entity's Sound.
	Sounds ecs.Map[Sound]

	app              *app.App
	scene            *scene.Plugin
	stage            *stage.Stage
	render           *render.Plugin // may be nil
	clips            map[asset.ID]*mixer.Clip
	assets           uint64 // the generation that the clips are of
	drawns           ecs.Map[scene.Drawn]
	eyes             ecs.Map[scene.Eye]
	simulated, local *ecs.Query2[Sound, playback]
	listeners        *ecs.Query1[Listener]
	finished         []ecs.Entity

	shots  []shot
	random *rand.Rand // not the game's, whose numbers must not depend on sounds
	tracks []*track
	guests *soundtrack.Desk
	desk   desk
	ear    ear

	bids      []bid
	ranks     []uint64
	maxVoices int

	kernels   dsp.Kernels
	mixers    [outputCount]*mixer.Mixer // nil for an output that is not in use
	device    Device
	failed    bool // the device has, since the service was opened
	closed    bool // the service is deleted
	volume    float32
	muted     bool
	recording *recording
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) (err error) {
	if p.scene, err = app.Find[*scene.Plugin](a); err != nil {
		return fmt.Errorf("audio: %w", err)
	}
	p.app, p.kernels, p.random = a, dsp.Select(a.SIMD()), rand.New(rand.NewPCG(0, 0))
	p.render, _ = app.Find[*render.Plugin](a)
	w := a.World
	w.Require(ecs.IDOf[Sound](w), ecs.IDOf[scene.Transform](w), ecs.IDOf[playback](w))
	snapshot.Derived[playback](a.Snapshots)
	p.Sounds, p.drawns = ecs.NewMap[Sound](w), ecs.NewMap[scene.Drawn](w)
	p.eyes = ecs.NewMap[scene.Eye](w)
	p.simulated, p.local = ecs.NewQuery2[Sound, playback](w), ecs.NewQuery2[Sound, playback](w, ecs.With[ecs.Local]())
	playbacks := ecs.NewMap[playback](w)
	ecs.OnAdd(w, func(e ecs.Entity, s *Sound, _ *ecs.Commands) {
		s.fillDefaults()
		playbacks.Get(e).silence() // a clone brings its original's voices
	})
	ecs.OnRemove(w, func(e ecs.Entity, _ *Sound, _ *ecs.Commands) { playbacks.Get(e).silence() })
	a.Snapshots.OnRestore(p.restored)
	p.stage = stage.Of(w)
	p.stage.Keep(p.keep)
	snapshot.Verify(a.Snapshots, func(_ *snapshot.View, _ ecs.Entity, s *Sound) error { return s.verify() })
	p.register(a.Registry)
	p.openAssets()
	p.registerService(a.Registry)
	p.openListeners()
	p.guests = soundtrack.Of(w, a.Snapshots)
	p.guests.New = p.newTrack

	a.Systems.Add(systems.TickAnimation, "audio.advance", func(systems.Tick) {
		p.advance(p.simulated, 1/float64(a.Systems.TickRate()))
	})
	a.Systems.Add(systems.FrameAudio, "audio.present", p.present)
	return p.desk.open(a)
}

// Close ends a recording, and the decoding of streams.
func (p *Plugin) Close() error {
	p.setMixer(toDevice, nil)
	p.closed = true
	return p.endRecording()
}

func (p *Plugin) register(r *registry.Registry) {
	registry.Component[Sound](r).Doc("Plays a sound file, plainly or from its place in the scene.").
		Default(Sound{Volume: 1, Pitch: 1, Radius: 1, Doppler: 1, filled: true}).
		Check(func(s *Sound) (err error) {
			if s.Source != "" || s.Playing {
				_, err = p.load(s.Source)
			}
			return err
		}).
		Property("time", "How many seconds of the file have been played.",
			func(e ecs.Entity) float64 { return p.Sounds.Read(e).time }, nil).
		Property("duration", "The file's length in seconds; 0 without one.", func(e ecs.Entity) float64 {
			if clip, err := p.load(p.Sounds.Read(e).Source); err == nil {
				return clip.Duration()
			}
			return 0
		}, nil).
		Method("play()", "Starts from the beginning, also if it is playing.", func(e ecs.Entity) error {
			s := p.Sounds.Get(e)
			_, err := p.load(s.Source)
			if err == nil {
				s.Play()
			}
			return err
		}).
		Method("stop()", "Ends the sound, without the signal finished.", func(e ecs.Entity) { p.Sounds.Get(e).Stop() }).
		Method("seek(seconds)", "Goes on from a time in the file, now or once playing is set.", func(e ecs.Entity, seconds float64) { p.Sounds.Get(e).Seek(seconds) }).
		Signal("finished()", "The sound has played to its end.").
		Class("Node")
}

func (p *Plugin) advance(q *ecs.Query2[Sound, playback], dt float64) {
	p.followAssets()
	for c := range q.Chunks() {
		sounds, playbacks := q.Columns(c)
		for i, e := range c.Entities() {
			p.prepare(e, &sounds[i], &playbacks[i])
			if sounds[i].advance(&playbacks[i], dt) {
				p.finished = append(p.finished, e)
			}
		}
	}
	for _, e := range p.finished {
		if p.Sounds.Has(e) && p.app.Registry.Heard(e) { // an earlier handler may have destroyed it
			p.app.Fail(p.app.Registry.Emit(e, "finished"))
		}
	}
	p.finished = p.finished[:0]
}

// restored lets the sounds that were playing join in at their time in the next
// frame, which may come before any tick.
func (p *Plugin) restored() {
	p.shots = slices.DeleteFunc(p.shots, func(s shot) bool { return !s.realTime })
	for c := range p.simulated.Chunks() {
		sounds, playbacks := p.simulated.Columns(c)
		for i := range sounds {
			if s := &sounds[i]; s.Playing && !s.rewound && s.begun == s.Source {
				if clip, err := p.load(s.Source); err == nil { // else the next tick reports it
					playbacks[i] = playback{source: s.Source, clip: clip, live: !s.Paused}
				}
			}
		}
	}
}

// keep notes what a game changes that no snapshot holds.
func (p *Plugin) keep() (restore func()) {
	shots, volume, muted, voices := slices.Clone(p.shots), p.volume, p.muted, p.maxVoices
	for i := range shots {
		shots[i].voices = [outputCount]mixer.Voice{}
	}
	return func() { p.shots, p.volume, p.muted, p.maxVoices = slices.Clone(shots), volume, muted, voices }
}
