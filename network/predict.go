package network

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/physicsx"
	"github.com/carina-engine/carina/network/internal/inputs"
	"github.com/carina-engine/carina/network/internal/wire"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// PredictSystem reads the input and steps the predicted entities, in the
// TickPhysics stage, before the bodies move.
const PredictSystem = "network.predict"

// Predicted has an entity moved by the inputs of the player who owns it; see
// [Predict]. The server adds it beside [Replicated]. Of the entity's replicas, only
// the owner's has it.
type Predicted struct {
	Smoothing float32 `doc:"The seconds in which the picture makes up half of a correction. At 0 it is 0.06." min:"0"`
	Snap      float32 `doc:"The metres from which a correction is shown at once, as a teleport. At 0 it is 4." min:"0"`
}

// prediction is the plugin's part that streams inputs and predicts.
type prediction struct {
	marks   ecs.Map[Predicted]
	marked  *ecs.Query
	drawn   ecs.Map[scene.Drawn]
	scene   *scene.Plugin
	physics *physics.Plugin // nil in a game without

	rules      *rules
	rolledBack []*rolledBack // by name

	steered   []steered // this tick's, by owner and then by id
	replaying bool
	bytes     []byte

	server predictionServer
	client *predictionClient // nil until a server has named an entity
}

// rules is what a game has given to [Predict].
type rules struct {
	codec *wire.Codec
	input reflect.Value // which read writes, and step reads
	blank func()        // makes input that of a player who does nothing
	read  func()
	step  func(e ecs.Entity, dt float32)

	scripted bool
}

// steered is a predicted entity.
type steered struct {
	owner  PlayerID
	id     uint64
	entity ecs.Entity
}

const inputTerm = "input"

var errPredicting = errors.New("there is an input already, and one steers all predicted entities")

// Predict has players steer their [Predicted] entities. Both ends call it once,
// before they connect.
//
// In each tick a client or a host that owns such an entity calls read, and then
// step for each that it owns. The server calls step with the same inputs in the
// same order, and where it comes to another result the client starts again from
// the server's. After each step an entity's [physics.Character] is moved by dt.
//
// step may depend on the input, on the level, and on the entity's Transform,
// Character and [Rollback] components, and should write only those. See
// [Plugin.Replaying] for effects. The zero In must mean that the player does
// nothing: it is given for one who is silent or gone.
//
// In is a struct as for [Define], of up to 256 bytes. A client may send any value
// within its tags' bounds. Predict panics if In cannot be sent.
func Predict[In any](p *Plugin, read func() In, step func(e ecs.Entity, in In, dt float32)) {
	p.mustBeOpen()
	in := new(In)
	err := errPredicting
	if p.prediction.rules == nil {
		err = p.setRules(&rules{
			input: reflect.ValueOf(in).Elem(),
			blank: func() { *in = *new(In) },
			read:  func() { *in = read() },
			step:  func(e ecs.Entity, dt float32) { step(e, *in, dt) },
		})
	}
	if err != nil {
		panic("network: " + err.Error())
	}
}

// Replaying reports whether the running step is one that a client has made before,
// and repeats after a correction. Sounds, particles and messages belong in the
// steps for which it is false.
func (p *Plugin) Replaying() bool { return p.prediction.replaying }

func (p *Plugin) openPrediction() {
	pr, w := &p.prediction, p.app.World
	pr.marks, pr.marked = ecs.NewMap[Predicted](w), ecs.NewQuery(w, ecs.With[Predicted]())
	pr.drawn = ecs.NewMap[scene.Drawn](w)
	w.Require(pr.marks.ID(), ecs.IDOf[scene.Transform](w))
	ecs.OnRemove(w, func(e ecs.Entity, _ *Predicted, _ *ecs.Commands) { pr.freeCharacter(e) })
	p.registerPrediction()
	p.handle(kindInput, p.receiveInputs)
	p.handle(kindCorrection, p.receiveReport)
	p.hooks.down = append(p.hooks.down, func(q *peer) {
		if q.id == Server {
			p.stopPredicting()
		}
		delete(pr.server.players, q.id)
	})
}

func (p *Plugin) setRules(r *rules) (err error) {
	pr, s := &p.prediction, p.app.Systems
	if r.codec, err = wire.For(r.input.Type()); err != nil {
		return fmt.Errorf("the input: %w", err)
	} else if r.codec.HasSecrets() {
		return errors.New("an input cannot be secret, since recordings hold it")
	}
	r.blank()
	if _, err = p.encodeInput(r); err != nil {
		return fmt.Errorf("the input of a player who does nothing: %w", err)
	}
	if pr.scene, err = app.Find[*scene.Plugin](p.app); err != nil {
		return err
	}
	if err = p.agree(inputTerm, r.codec.Shape()); err != nil {
		return err
	}
	if !s.Has(PredictSystem) {
		pr.physics, _ = app.Find[*physics.Plugin](p.app) // it is optional
		before := func(names ...string) systems.Option {
			return systems.Before(slices.DeleteFunc(names, func(name string) bool { return !s.Has(name) })...)
		}
		s.Add(systems.TickPhysics, PredictSystem, p.steer, before(physics.StepSystem))
		s.Add(systems.TickNetwork, "network.report", p.report)
		s.Add(systems.FrameInterpolate, "network.smooth", p.smooth, systems.After(scene.InterpolateSystem), before(camera.FollowSystem, render.BeginSystem))
	}
	pr.rules = r
	return nil
}

// encodeInput returns bytes that last until the next packet or state is made.
func (p *Plugin) encodeInput(r *rules) (_ []byte, err error) {
	pr := &p.prediction
	if pr.bytes, err = r.codec.Append(pr.bytes[:0], r.input, p.hooks.entities); err == nil && len(pr.bytes) > inputs.MaxSize {
		err = fmt.Errorf("it has %d bytes, and the limit is %d", len(pr.bytes), inputs.MaxSize)
	}
	return pr.bytes, err
}

// readInput asks the game for this tick's input, and returns it encoded. One that
// is out of its bounds is reported, and counts as doing nothing.
func (p *Plugin) readInput() []byte {
	r := p.prediction.rules
	r.read()
	data, err := p.encodeInput(r)
	if err != nil {
		p.app.Fail(fmt.Errorf("cannot send the input: %w", err))
		r.blank()
		data, _ = p.encodeInput(r) // setRules has tried this
	}
	return data
}

func (p *Plugin) decodeInput(data []byte) error {
	r := p.prediction.rules
	if err := r.codec.Decode(data, r.input, p.hooks.entities); err != nil {
		return fmt.Errorf("an input: %w", err)
	}
	return nil
}

func (pr *prediction) hasCharacter(e ecs.Entity) bool {
	return pr.physics != nil && pr.physics.Characters.Has(e)
}

// freeCharacter gives an entity's character, if it has one, back to the physics tick.
func (pr *prediction) freeCharacter(e ecs.Entity) {
	if pr.hasCharacter(e) {
		pr.physics.Characters.Get(e).Manual = false
	}
}

// stepAll steps one player's entities with the input that the rules hold.
func (p *Plugin) stepAll(owned []steered, dt float32) {
	pr := &p.prediction
	for _, s := range owned {
		if !pr.marks.Has(s.entity) { // an earlier step has destroyed it
			continue
		}
		if pr.rules.step(s.entity, dt); !pr.hasCharacter(s.entity) || !pr.marks.Has(s.entity) {
			continue
		}
		if pr.physics.Characters.Get(s.entity).Manual = true; pr.replaying {
			physicsx.ReplayCharacter(pr.physics, s.entity, dt)
		} else {
			pr.physics.StepCharacter(s.entity, dt)
		}
	}
}

func (p *Plugin) steer(t systems.Tick) {
	switch {
	case p.prediction.rules == nil: // a reload has ended them
	case p.isClient():
		p.predict(t.Dt)
	case p.prediction.client == nil: // or else its replicas are about to go
		p.applyInputs(t.Dt)
	}
}

// listSteered finds a server's predicted entities, and takes their characters from the tick.
func (p *Plugin) listSteered() {
	pr := &p.prediction
	pr.steered = pr.steered[:0]
	for e := range pr.marked.Entities() {
		pr.steered = append(pr.steered, steered{p.hooks.ownerOf(e), p.hooks.entities.IDOf(e), e})
		if pr.hasCharacter(e) && !pr.physics.Characters.Read(e).Manual {
			pr.physics.Characters.Get(e).Manual = true
		}
	}
	slices.SortFunc(pr.steered, func(a, b steered) int {
		return cmp.Or(cmp.Compare(a.owner, b.owner), cmp.Compare(a.id, b.id), cmp.Compare(a.entity.Bits(), b.entity.Bits()))
	})
}

// ownedBy returns a player's part of the list.
func (pr *prediction) ownedBy(id PlayerID) []steered {
	first, _ := slices.BinarySearchFunc(pr.steered, id, func(s steered, id PlayerID) int { return cmp.Compare(s.owner, id) })
	end := first
	for end < len(pr.steered) && pr.steered[end].owner == id {
		end++
	}
	return pr.steered[first:end]
}
