package audio

import (
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/audio/internal/mixer"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// Plugin plays every [Sound]. It needs the scene plugin. Opened after the
// render plugin it listens from the active camera, and else from the origin.
type Plugin struct {
	// Sounds reaches any entity's Sound.
	Sounds ecs.Map[Sound]

	app              *app.App
	render           *render.Plugin // may be nil
	assets           uint64         // the generation that the clips are of
	drawns           ecs.Map[scene.Drawn]
	simulated, local *ecs.Query2[Sound, playback]

	mixers    [outputCount]*mixer.Mixer // nil for an output that is not in use
	device    Device
	failed    bool // the device has, since the service was opened
	closed    bool // the service is deleted
	volume    float32
	muted     bool
	recording *recording
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	if _, err := app.Find[*scene.Plugin](a); err != nil {
		return fmt.Errorf("audio: %w", err)
	}
	p.app = a
	p.render, _ = app.Find[*render.Plugin](a)
	w := a.World
	w.Require(ecs.IDOf[Sound](w), ecs.IDOf[scene.Transform](w), ecs.IDOf[playback](w))
	snapshot.Derived[playback](a.Snapshots)
	p.Sounds, p.drawns = ecs.NewMap[Sound](w), ecs.NewMap[scene.Drawn](w)
	p.simulated, p.local = ecs.NewQuery2[Sound, playback](w), ecs.NewQuery2[Sound, playback](w, ecs.With[ecs.Local]())
	playbacks := ecs.NewMap[playback](w)
	ecs.OnAdd(w, func(e ecs.Entity, s *Sound, _ *ecs.Commands) {
		s.fillDefaults()
		playbacks.Get(e).silence() // a clone brings its original's voices
	})
	ecs.OnRemove(w, func(e ecs.Entity, _ *Sound, _ *ecs.Commands) { playbacks.Get(e).silence() })
	a.Snapshots.OnRestore(p.restored)
	snapshot.Verify(a.Snapshots, func(_ *snapshot.View, _ ecs.Entity, s *Sound) error { return s.verify() })
	p.register(a.Registry)
	p.openAssets()
	p.registerService(a.Registry)

	a.Systems.Add(systems.TickAnimation, "audio.advance", func(systems.Tick) {
		p.advance(p.simulated, 1/float64(a.Systems.TickRate()))
	})
	a.Systems.Add(systems.FrameAudio, "audio.present", p.present)
	return nil
}

// Close ends a recording.
func (p *Plugin) Close() error { return p.endRecording() }

func (p *Plugin) register(r *registry.Registry) {
	registry.Component[Sound](r).Doc("Plays a sound file, plainly or from its place in the scene.").
		Default(Sound{Volume: 1, Pitch: 1, Radius: 1}).
		Check(func(s *Sound) (err error) {
			if s.Source != "" || s.Playing {
				_, err = p.load(s.Source)
			}
			return err
		}).
		Property("time", "How many seconds of the file have been played.",
			func(e ecs.Entity) float64 { return p.Sounds.Read(e).time }, nil).
		Method("play()", "Starts from the beginning, also if it is playing.", func(e ecs.Entity) error {
			s := p.Sounds.Get(e)
			_, err := p.load(s.Source)
			if err == nil {
				s.Play()
			}
			return err
		}).
		Method("stop()", "Ends the sound.", func(e ecs.Entity) { p.Sounds.Get(e).Stop() }).
		Class("Node")
}

func (p *Plugin) advance(q *ecs.Query2[Sound, playback], dt float64) {
	p.followAssets()
	for c := range q.Chunks() {
		sounds, playbacks := q.Columns(c)
		for i, e := range c.Entities() {
			p.prepare(e, &sounds[i], &playbacks[i])
			sounds[i].advance(&playbacks[i], dt)
		}
	}
}

// restored lets the sounds that were playing join in at their time in the next
// frame, which may come before any tick.
func (p *Plugin) restored() {
	for c := range p.simulated.Chunks() {
		sounds, playbacks := p.simulated.Columns(c)
		for i := range sounds {
			if s := &sounds[i]; s.Playing && !s.rewound && s.begun == s.Source {
				if clip, err := p.load(s.Source); err == nil { // else the next tick reports it
					playbacks[i] = playback{source: s.Source, clip: clip, live: true}
				}
			}
		}
	}
}
