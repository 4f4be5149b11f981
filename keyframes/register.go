package keyframes

import (
	"errors"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// options is the optional argument of a script's animate and play.
type options struct {
	Speed *float32 `doc:"Seconds of the clip in a second of the game; below 0 it plays backwards."`
	Mode  *Mode    `doc:"What happens at the clip's end."`
}

// apply sets what was given.
func (o options) apply(t *Timeline) {
	if o.Mode != nil {
		t.Mode = *o.Mode
	}
	if o.Speed != nil {
		t.Speed = *o.Speed
	}
}

func (p *Plugin) register(r *registry.Registry) {
	const result = " The result is true at the end, or false if it is stopped or replaced, or the object destroyed."
	registry.Component[Timeline](r).Doc("Plays keys on the members of its object, and of others at paths from it.").
		Default(Timeline{Speed: 1}).
		Check(func(t *Timeline) error {
			_, err := p.load(t)
			return err
		}).
		Property("duration", "The seconds of the clip.", p.Duration, nil).
		Property("finished", `Whether the clip has played to its end in the mode "once".`, p.Finished, nil).
		Method("play(options?)", "Goes on from where it is, or starts again at the end."+result,
			func(e ecs.Entity, o options) (*registry.Future[bool], error) {
				t, _, err := p.bound(e)
				if err != nil {
					return nil, err
				}
				o.apply(t)
				return p.Play(e)
			}).
		Method("stop()", "Goes back to the start and stays there, and ends the waits for it. To hold it where it is, set paused.", p.Stop).
		Method("seek(seconds)", "Goes to a time and sets the members at once, passing over the events on the way.", p.Seek).
		Signal("event(name)", "The time has passed one of the clip's events.").
		Signal("finished()", `The clip has played to its end in the mode "once".`).
		Effects("play").Lasting("play").Class("Node")

	registry.EveryObject(r).
		Method("animate(keys, options?)", "Plays a .keys.toml file, or an object with its tracks, as the object's Timeline: once, unless a mode is given."+result,
			func(e ecs.Entity, keys any, o options) (_ *registry.Future[bool], err error) {
				t := Timeline{Speed: 1}
				switch keys := keys.(type) {
				case string:
					t.Source = asset.ID(keys)
				case map[string]any:
					t.Clip, err = registry.NewValues(keys)
				default:
					err = errors.New("expected the name of a " + extension + " file, or an object with tracks")
				}
				if err != nil {
					return nil, err
				}
				o.apply(&t)
				return p.Animate(e, t)
			}).
		Effects("animate").Lasting("animate")
}
