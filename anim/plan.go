package anim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/datafile"
	"github.com/carina-engine/carina/registry"
)

// The limits of a graph.
const (
	maxPoints   = 32 // of a blend space
	maxTriggers = 64
	maxLayers   = 64
)

const noParameter = -1

// plan is a checked [Graph], with numbers for its own names. It knows no model, and
// never changes.
type plan struct {
	file *datafile.File // nil for a value

	libraries      []asset.ID
	parameterNames names
	parameters     []parameterPlan
	triggers       []int // the parameters that are
	blends         []blendPlan
	markers        []Marker
	layerNames     names
	layers         []layerPlan
	root           Root
}

type parameterKind string

const (
	numberKind  parameterKind = "number"
	booleanKind parameterKind = "boolean"
	triggerKind parameterKind = "trigger"
)

type parameterPlan struct {
	kind  parameterKind
	first float32
	bit   uint64 // a trigger's own
}

type blendPlan struct {
	name     string
	x, y     int // parameters
	smooth   float32
	clips    []string
	points   []geom.Vec2
	slowness []float32 // 1 over each clip's speed
}

type layerPlan struct {
	place        []any // in the graph, for errors
	mask, except []string
	partly       []JointWeight
	additive     bool
	weight       float32
	stateNames   names
	states       []statePlan
	fromAny      []way
}

type statePlan struct {
	clip    string
	mode    Mode
	speed   float32
	speedBy int
	ways    []way
}

// way is a transition.
type way struct {
	to   int
	when condition
	exit float64 // 0 for none
	fade float32
	sync bool
}

// writtenGraph is a Graph as files and scripts give it.
type writtenGraph struct {
	Graph
	Values registry.Values `carina:"parameters" doc:"The first value of each parameter: a number, a boolean, or \"trigger\"."`
}

func (w writtenGraph) graph() Graph {
	w.Parameters = w.Values.Map()
	return w.Graph
}

func parsePlan(data []byte) (*plan, error) {
	f, err := datafile.Parse(data, 1)
	if err != nil {
		return nil, err
	}
	written, err := registry.Convert[writtenGraph](f.Top)
	if err != nil {
		return nil, f.Locate(err)
	}
	p, err := newPlan(written.graph())
	if err != nil {
		return nil, f.Locate(err)
	}
	p.file = f
	return p, nil
}

// newPlan keeps none of g's memory.
func newPlan(g Graph) (*plan, error) {
	p := &plan{
		libraries: slices.Clone(g.Libraries), markers: slices.Clone(g.Events), root: g.Root,
		parameterNames: names{owner: "the graph", kind: "parameter"}, layerNames: names{owner: "the graph", kind: "layer"},
	}
	for _, name := range slices.Sorted(maps.Keys(g.Parameters)) {
		if err := p.addParameter(name, g.Parameters[name]); err != nil {
			return nil, datafile.At(err, "parameters", name)
		}
	}
	blendNames := names{owner: "the graph", kind: "blend space"}
	for i, b := range g.Blends {
		if err := cmp.Or(datafile.At(blendNames.add(b.Name), "name"), p.addBlend(b)); err != nil {
			return nil, datafile.At(err, "blends", i)
		}
	}
	for i, m := range g.Events {
		if m.Name == "" {
			return nil, datafile.At(errors.New("an event needs a name"), "events", i)
		} else if err := checkSeconds("the time", m.Time); err != nil {
			return nil, datafile.At(err, "events", i, "time")
		}
	}
	if err := p.addLayer(Layer{Name: BaseLayer, States: g.States, Transitions: g.Transitions}); err != nil {
		return nil, err
	}
	for i, l := range g.Layers {
		if i == maxLayers {
			return nil, datafile.At(fmt.Errorf("a graph has at most %d layers", maxLayers), "layers", i)
		} else if err := p.addLayer(l, "layers", i); err != nil {
			return nil, datafile.At(err, "layers", i)
		}
	}
	return p, nil
}

func (p *plan) addParameter(name string, value any) error {
	if !nameForm.MatchString(name) {
		return errors.New("a parameter's name is made of letters, digits and underscores, and starts with no digit")
	}
	made := parameterPlan{kind: numberKind}
	if on, ok := value.(bool); ok {
		made = parameterPlan{kind: booleanKind, first: numberOf(on)}
	} else if value == Trigger && len(p.triggers) == maxTriggers {
		return fmt.Errorf("a graph has at most %d triggers", maxTriggers)
	} else if value == Trigger {
		made = parameterPlan{kind: triggerKind, bit: 1 << len(p.triggers)}
		p.triggers = append(p.triggers, len(p.parameters))
	} else if x, err := registry.Convert[float32](value); err == nil {
		made.first = x
	} else {
		return errors.New(`expected a finite number, true, false or "trigger"`)
	}
	p.parameters = append(p.parameters, made)
	return p.parameterNames.add(name)
}

func numberOf(on bool) float32 {
	if on {
		return 1
	}
	return 0
}

// parameter finds one of a kind.
func (p *plan) parameter(name string, kind parameterKind) (int, error) {
	i, err := p.parameterNames.find(name)
	if err == nil && p.parameters[i].kind != kind {
		err = fmt.Errorf("the parameter %q is a %s, not a %s", name, p.parameters[i].kind, kind)
	}
	return i, err
}

func (p *plan) optionalNumber(name string) (int, error) {
	if name == "" {
		return noParameter, nil
	}
	return p.parameter(name, numberKind)
}

func (p *plan) addBlend(b Blend) error {
	x, noX := p.parameter(b.X, numberKind)
	y, noY := p.optionalNumber(b.Y)
	if err := cmp.Or(datafile.At(noX, "x"), datafile.At(noY, "y"), datafile.At(checkSeconds("it", b.Smooth), "smooth")); err != nil {
		return err
	}
	if n := len(b.Points); n == 0 || n > maxPoints {
		return datafile.At(fmt.Errorf("a blend space has from 1 to %d points, not %d", maxPoints, n), "points")
	}
	made := blendPlan{name: b.Name, x: x, y: y, smooth: b.Smooth}
	for i, point := range b.Points {
		at, speed := geom.V2(point.X, point.Y), orOne(point.Speed)
		var err error
		switch {
		case !(max(at.X, -at.X, at.Y, -at.Y) <= farthest):
			err = fmt.Errorf("its coordinates must be within %v of 0", farthest)
		case at.Y != 0 && y == noParameter:
			err = errors.New("it has a y, but the blend space names no parameter for y")
		case !(speed > 0 && finite(speed) && finite(1/speed)):
			err = fmt.Errorf("the speed must be above 0, not %v", speed)
		case slices.ContainsFunc(made.points, func(other geom.Vec2) bool { return other.Sub(at).Len() < 1e-6 }):
			err = errors.New("an earlier point is at the same place")
		}
		if err != nil {
			return datafile.At(err, "points", i)
		}
		made.clips, made.points, made.slowness = append(made.clips, point.Clip), append(made.points, at), append(made.slowness, 1/speed)
	}
	p.blends = append(p.blends, made)
	return nil
}

func (p *plan) addLayer(l Layer, place ...any) error {
	made := layerPlan{
		place: place, mask: slices.Clone(l.Mask), except: slices.Clone(l.Except), partly: slices.Clone(l.Partly),
		additive: l.Additive, weight: orOne(l.Weight),
		stateNames: names{owner: fmt.Sprintf("the layer %.80q", l.Name), kind: "state"},
	}
	if err := cmp.Or(datafile.At(p.layerNames.add(l.Name), "name"), datafile.At(checkWeight(made.weight), "weight")); err != nil {
		return err
	}
	for i, part := range l.Partly {
		if err := checkWeight(part.Weight); err != nil {
			return datafile.At(err, "partly", i)
		}
	}
	for i, s := range l.States {
		if err := p.addState(&made, s); err != nil {
			return datafile.At(err, "states", i)
		}
	}
	for i, t := range l.Transitions {
		if err := p.addTransition(&made, t); err != nil {
			return datafile.At(err, "transitions", i)
		}
	}
	p.layers = append(p.layers, made)
	return nil
}

func (p *plan) addState(l *layerPlan, s State) error {
	speedBy, err := p.optionalNumber(s.SpeedBy)
	made := statePlan{clip: cmp.Or(s.Clip, s.Name), mode: s.Mode, speed: orOne(s.Speed), speedBy: speedBy}
	switch {
	case s.Name == AnyState:
		return errors.New(`"*" stands for any state, and cannot name one`)
	case s.Empty && s.Clip != "":
		return errors.New("an empty state cannot have a clip")
	case s.Empty:
		made.clip = ""
	}
	l.states = append(l.states, made)
	return cmp.Or(datafile.At(l.stateNames.add(s.Name), "name"), datafile.At(err, "speedBy"), checkMode(s.Mode), checkFinite("the speed", made.speed))
}

func (p *plan) addTransition(l *layerPlan, t Transition) error {
	ways := &l.fromAny
	if t.From != AnyState {
		from, err := l.stateNames.find(t.From)
		if err != nil {
			return datafile.At(err, "from")
		}
		ways = &l.states[from].ways
	}
	to, noTo := l.stateNames.find(t.To)
	when, err := p.parseCondition(t.When)
	if when == nil && t.Exit == 0 {
		t.Exit = 1
	}
	*ways = append(*ways, way{to, when, float64(t.Exit), t.Fade, t.Sync})
	return cmp.Or(datafile.At(noTo, "to"), datafile.At(err, "when"), checkSeconds("the exit", t.Exit), checkSeconds("the fade", t.Fade))
}
