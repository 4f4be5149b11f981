package video

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

type service struct{}

func (p *Plugin) register(r *registry.Registry) {
	registry.Component[Video](r).Doc("Plays a film into the texture video:NAME, with its sound.").
		Default(Video{Volume: 1}).
		Check(func(v *Video) error {
			if v.Source != "" || v.Playing {
				if err := p.exists(v.Source); err != nil {
					return err
				}
			}
			return v.checkTarget()
		}).
		Property("time", "How many seconds into the film it is.", func(e ecs.Entity) float64 { return p.Videos.Read(e).time }, nil).
		Property("duration", "The film's length in seconds; 0 until it has been opened.", func(e ecs.Entity) float64 { return p.Videos.Read(e).duration }, nil).
		Method("play()", "Goes on from where it is, or starts over if it has ended.", func(e ecs.Entity) error {
			v := p.Videos.Get(e)
			err := p.exists(v.Source)
			if err == nil {
				v.Play()
			}
			return err
		}).
		Method("pause()", "Holds the picture.", func(e ecs.Entity) { p.Videos.Get(e).Pause() }).
		Method("seek(seconds)", "Shows the film from there, whether it plays or not.", func(e ecs.Entity, seconds float64) { p.Videos.Get(e).Seek(seconds) }).
		Method("stop()", "Goes back to the start, blacks the texture and ends the decoding.", func(e ecs.Entity) { p.Videos.Get(e).Stop() }).
		Signal("finished()", "The film has reached its end, or cannot be played.").
		Class("Node")

	registry.ServiceAs(r, "video", "VideoServer", service{}).Doc("The full-screen film.").
		Method("play(source, options?)", "Shows a film over the whole window, also while the game is paused. The result is true if it was played "+
			"to its end, and false if it was skipped or stopped, or could not be played.",
			func(_ ecs.Entity, source asset.ID, options Options) (*registry.Future[bool], error) {
				return p.Play(source, options)
			}).
		Method("seek(seconds)", "Shows the film from there.", func(_ ecs.Entity, seconds float64) { p.Seek(seconds) }).
		Method("stop()", "Ends the film.", func(ecs.Entity) { p.Stop() }).
		Property("playing", "Whether there is a film, held or not.", func(ecs.Entity) bool { return p.Playing() }, nil).
		Property("paused", "Whether the film is held.", func(ecs.Entity) bool { return p.Paused() }, func(_ ecs.Entity, on bool) { p.SetPaused(on) }).
		Property("time", "How many seconds into the film it is.", func(ecs.Entity) float64 { return p.Time() }, nil).
		Property("duration", "The film's length in seconds; 0 until it has been opened.", func(ecs.Entity) float64 { return p.Duration() }, nil).
		Signal("finished(played)", "A film has ended; played is the result of play.").
		Lasting("play").Module("video")
	r.AliasClass("VideoServer", "nVideoServer", "nDShowServer")
	p.screen.service, _ = r.Lookup("/sys/servers/video")
}
