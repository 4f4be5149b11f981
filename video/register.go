package video

import (
	"cmp"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

type service struct{}

// scriptOptions is Options for those who can leave a field out, and so mean a
// volume of 0 when they give one.
type scriptOptions struct {
	Loop        bool     `doc:"Starts over at its end, until it is skipped or stopped."`
	PauseGame   bool     `doc:"Pauses the game and its music until the film ends."`
	Unskippable bool     `doc:"Ignores the action video.skip."`
	Muted       bool     `doc:"Plays no sound."`
	Volume      *float32 `doc:"The factor on its sound's amplitude. The default is 1." min:"0" max:"1000"`
	Bus         string   `doc:"The bus that its sound goes to; empty for effects."`
}

func (p *Plugin) register(r *registry.Registry) {
	registry.Component[Video](r).Doc("Plays a film into the texture video:NAME, with its sound.").
		Default(Video{Volume: 1, filled: true}).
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
		Method("play()", "Starts from the beginning, also if it is playing.", func(e ecs.Entity) error {
			v := p.Videos.Get(e)
			err := p.exists(v.Source)
			if err == nil {
				v.Play()
			}
			return err
		}).
		Method("seek(seconds)", "Shows the film from there, whether it plays or not.", func(e ecs.Entity, seconds float64) { p.Videos.Get(e).Seek(seconds) }).
		Method("stop()", "Goes back to the start, blacks the texture and ends the decoding, without the signal finished.", func(e ecs.Entity) { p.Videos.Get(e).Stop() }).
		Signal("finished()", "The film has reached its end, or cannot be played.").
		Class("Node")

	registry.ServiceAs(r, "video", "VideoServer", service{}).Doc("The full-screen film.").
		Method("play(source, options?)", "Shows a film over the whole window, also while the game is paused. The result is true if it was played "+
			"to its end, and false if it was skipped or stopped, or could not be played.",
			func(_ ecs.Entity, source asset.ID, o scriptOptions) (*registry.Future[bool], error) {
				volume := *cmp.Or(o.Volume, new(float32(1)))
				return p.play(source, Options{o.Loop, o.PauseGame, o.Unskippable, o.Muted, volume, o.Bus})
			}).
		Method("seek(seconds)", "Shows the film from there.", func(_ ecs.Entity, seconds float64) { p.Seek(seconds) }).
		Method("stop()", "Ends the film.", func(ecs.Entity) { p.Stop() }).
		Property("playing", "Whether there is a film, held or not.", func(ecs.Entity) bool { return p.Playing() }, nil).
		Property("volume", "The factor on the amplitude of the film that is showing, from 0 to 1,000.",
			func(ecs.Entity) float32 { return p.Volume() }, func(_ ecs.Entity, volume float32) error { return p.SetVolume(volume) }).
		Property("paused", "Whether the film is held.", func(ecs.Entity) bool { return p.Paused() }, func(_ ecs.Entity, on bool) { p.SetPaused(on) }).
		Property("time", "How many seconds into the film it is.", func(ecs.Entity) float64 { return p.Time() }, nil).
		Property("duration", "The film's length in seconds; 0 until it has been opened.", func(ecs.Entity) float64 { return p.Duration() }, nil).
		Signal("finished(played)", "A film has ended; played is the result of play.").
		Lasting("play").Module("video")
	r.AliasClass("VideoServer", "nVideoServer", "nDShowServer")
	p.screen.service, _ = r.Lookup("/sys/servers/video")
}
