package anim

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

// The options of scripts' calls.
type (
	playOptions struct {
		Fade  float32  `doc:"Seconds of the cross-fade." min:"0"`
		Speed *float32 `doc:"How fast this clip plays; 1 if left out."`
		Mode  Mode     `doc:"What happens at the clip's end; it loops if this is left out."`
		Layer string   `doc:"A layer of the graph; the base if left out."`
		Start Start    `doc:"From where it plays: where it is if it still shows, its beginning, or the old clip's phase."`
	}
	oneShotOptions struct {
		Fade  *float32 `doc:"Seconds of the fade in, and of the fade out; 0.1 if left out." min:"0"`
		Speed *float32 `doc:"How fast it plays; 1 if left out."`
		Layer string   `doc:"A layer of the graph; the base if left out."`
	}
	stopOptions struct {
		Fade  float32 `doc:"Seconds of the fade out." min:"0"`
		Layer string  `doc:"A layer of the graph; the base if left out."`
	}
)

func (p *Plugin) register(r *registry.Registry) {
	const result = "The result is true at its end, or false if it is replaced first or the object destroyed."
	r.Function("animation.define(name, graph)", "Gives a graph a name, for the member \"graph\" of models. It holds what a graph's file would.",
		func(name string, g writtenGraph) error { return p.Define(name, g.graph()) })
	registry.Component[Animator](r).Doc("Animates the object's model.").Default(Playing("")).
		Property("graph", `Its layers, blend spaces, events and state machines: a ".toml" file, or a name from animation.define.`,
			func(e ecs.Entity) asset.ID { return p.Animators.Read(e).Graph }, p.SetGraph).
		Property("clip", `The clip or blend space that the base layer plays, or "" at rest. Setting it keeps the time and the mode.`,
			func(e ecs.Entity) string { return p.Animators.Read(e).Clip }, p.setClip).
		Property("clips", "The model's clips in the order of its file, then those of its graph's libraries.", p.Clips, nil).
		Property("finished", `Whether the base layer has played a clip to its end in the mode "once".`, p.Finished, nil).
		Property("state", `The state of the base layer's state machine, or "".`, p.baseState, nil).
		Property("layerStatus", "What each layer is doing, from the base up.", p.LayerStatus, nil).
		Property("parameters", "The values of the graph's parameters.", p.Parameters, nil).
		Property("morphs", "The names of the model's morph targets.", p.Morphs, nil).
		Property("travel", "The root motion of the last tick.", p.Travel, nil).
		Method("play(clip, options?)", "Starts a clip, a blend space or a state. One that is playing already goes on.",
			func(e ecs.Entity, clip string, o playOptions) error {
				return p.Play(e, clip, o.Mode, Fade(o.Fade), Speed(orOne(o.Speed)), OnLayer(o.Layer), o.Start)
			}).
		Method("oneShot(clip, options?)", "Plays a clip once over what a layer is playing, and fades back to that. "+result, p.oneShotForScript).
		Method("stop(options?)", "Ends what a layer plays. The base layer returns to the rest pose.", p.stopForScript).
		Method("untilFinished(layer?)", "Waits for a layer's one-shot, its clip, or the cycle of its loop. "+result, p.UntilFinished).
		Method("stateOf(layer)", `Returns the state of a layer's state machine, or "".`, p.State).
		Method("setLayerWeight(layer, weight, seconds?)", "Brings a layer's weight to a value from 0 to 1.", p.SetLayerWeight).
		Method("setParameter(name, value)", "Sets a number or a boolean of the graph.", p.setAny).
		Method("trigger(name)", "Sets off a trigger of the graph.", p.Trigger).
		Method("setMorph(name, weight, seconds?)", "Brings a morph target's weight to a value, whatever the clips say.", p.SetMorph).
		Method("clearMorph(name)", "Gives a morph target back to the clips.", p.ClearMorph).
		Method("reach(joint, target, options?)", "Bends a limb to bring its hand or foot to a point in the world, or to an object or path that it then follows.",
			withTarget(r, p.Reach)).
		Method("aim(joint, target, options?)", "Turns a joint to face a point in the world, or an object or path that it then follows.", withTarget(r, p.Aim)).
		Method("release(joint, seconds?)", "Gives a joint that reaches or aims back to the clips.", p.Release).
		Effects("oneShot", "untilFinished").Lasting("oneShot").
		Signal(EventSignal+"(name)", "A clip has passed one of the graph's events.").
		Signal(ClipFinishedSignal+"(clip)", "A clip that plays once, or a one-shot, has reached its end.").
		Signal(EnteredSignal+"(state)", "The state machine of a layer has entered a state.")
}

func (p *Plugin) setClip(e ecs.Entity, name string) error {
	if name != "" {
		c, err := p.character(e)
		if err == nil {
			_, err = c.find(name)
		}
		if err != nil {
			return err
		}
	}
	p.Animators.Get(e).Clip = name
	return nil
}

func (p *Plugin) baseState(e ecs.Entity) string {
	state, _ := p.State(e, "") // without a model there is none
	return state
}

func (p *Plugin) oneShotForScript(e ecs.Entity, clip string, o oneShotOptions) (*registry.Future[bool], error) {
	fade := Fade(oneShotFade)
	if o.Fade != nil {
		fade = Fade(*o.Fade)
	}
	return p.OneShot(e, clip, fade, Speed(orOne(o.Speed)), OnLayer(o.Layer))
}

func (p *Plugin) stopForScript(e ecs.Entity, o stopOptions) error {
	if o == (stopOptions{}) {
		return p.Stop(e)
	}
	return p.Stop(e, Fade(o.Fade), OnLayer(o.Layer))
}

func (p *Plugin) setAny(e ecs.Entity, name string, value any) error {
	if on, ok := value.(bool); ok {
		return p.SetBoolean(e, name, on)
	} else if x, err := registry.Convert[float32](value); err == nil {
		return p.SetNumber(e, name, x)
	}
	return errors.New("a parameter's value is a finite number, true or false")
}

// withTarget lets scripts give a target as a point, an object or a path.
func withTarget[O any](r *registry.Registry, set func(ecs.Entity, string, Target, O) error) any {
	return func(e ecs.Entity, joint string, given any, options O) (err error) {
		var target Target
		switch given := given.(type) {
		case ecs.Entity:
			target.Object = given
		case string:
			// The console gives a point as one word, such as {1 2 3}.
			if _, noPoint := fmt.Sscan(given, &target.Point.X, &target.Point.Y, &target.Point.Z); noPoint != nil {
				target = Target{}
				target.Object, err = r.FindFrom(e, given)
			}
		default:
			target.Point, err = registry.Convert[geom.Vec3](given)
		}
		if err != nil {
			return err
		}
		return set(e, joint, target, options)
	}
}
