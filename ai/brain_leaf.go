package ai

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/carina-engine/carina/ai/internal/tree"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

// Outcome is what a leaf returns.
type Outcome uint8

// The outcomes. In a condition, only Success counts as true.
const (
	Failure Outcome = iota
	Success
	// Running has the leaf called again in the next think, unless it is interrupted.
	Running
)

// SuccessIf returns Success or Failure.
func SuccessIf(ok bool) Outcome {
	if ok {
		return Success
	}
	return Failure
}

// DefineLeaf adds a leaf that trees can call, or replaces one. Its signature is
// like "hit(target: entity, damage?: number)". The types are number, boolean, text,
// entity, point and key, which is a key of the blackboard for [Leaf.Set].
// interrupt, unless it is nil, is called when the leaf was running and will not be
// run again. A leaf runs alone, and may create and destroy objects, even its own.
func (p *Plugin) DefineLeaf(signature string, run func(*Leaf) Outcome, interrupt func(*Leaf)) error {
	if run == nil {
		return errors.New("a leaf needs a function to run")
	}
	return p.minds.library.defineLeaf(signature, leafKind{run: run, interrupt: interrupt})
}

// Leaf is one call of a leaf, and is good only during that. Its methods take an
// argument's index, and give zero for one that was left out.
type Leaf struct {
	Entity  ecs.Entity // whose Brain it is
	First   bool       // the leaf is starting; always so in a condition
	Elapsed float64    // seconds since it started
	Dt      float32    // seconds since the brain's last think
	Memo    float64    // the leaf's own; it starts at 0, is kept while it runs, and is saved
	Rand    *rand.Rand

	plugin  *Plugin
	thinker *thinker
	call    *tree.Call
}

// Args returns how many arguments were given.
func (l *Leaf) Args() int { return len(l.call.Args) }

// noValue is what an argument that was left out reads as. Nothing writes it.
var noValue tree.Value

func (l *Leaf) value(i int) *tree.Value {
	if i >= len(l.call.Args) {
		return &noValue
	}
	return l.call.Args[i].In(l.thinker.Board)
}

// Number returns an argument that is a number.
func (l *Leaf) Number(i int) float32 { return float32(l.value(i).Number) }

// Boolean reports whether an argument is true, or an entity that is there.
func (l *Leaf) Boolean(i int) bool { return l.value(i).True(l.thinker.World) }

// Text returns an argument that is a text.
func (l *Leaf) Text(i int) string { return l.value(i).Text }

// Object returns an argument that is an entity, or a path from the brain's own. The
// result is false if nothing is there.
func (l *Leaf) Object(i int) (ecs.Entity, bool) {
	v := l.value(i)
	if v.Text != "" {
		e, ok := l.plugin.app.Registry.Deref(l.Entity, registry.Ref(v.Text))
		if !ok || e.IsLocal() {
			return ecs.Entity{}, false
		}
		return e, true
	}
	e := v.Living(l.thinker.World)
	return e, !e.IsZero()
}

// Point returns an argument that is a point, or the place of what [Leaf.Object] returns.
func (l *Leaf) Point(i int) (geom.Vec3, bool) {
	if v := l.value(i); v.Kind == tree.Point {
		return v.Point, true
	} else if e, ok := l.Object(i); ok {
		return l.plugin.scene.WorldOf(e).Translation(), true
	}
	return geom.Vec3{}, false
}

// Set is [Plugin.SetKey] for the key that an argument names. It returns Success, or
// reports a mistake as [Leaf.Fail] does.
func (l *Leaf) Set(i int, value any) Outcome {
	v, err := tree.ValueOf(value)
	if err != nil {
		return l.Fail(err)
	}
	return l.store(i, v)
}

func (l *Leaf) store(i int, v tree.Value) Outcome {
	if i >= len(l.call.Args) || l.call.Args[i].Key < 0 {
		return l.Fail(fmt.Errorf("argument %d is no key of the blackboard", i+1))
	}
	return l.successUnless(l.plugin.store(l.Entity, &l.thinker.Board[l.call.Args[i].Key], v))
}

// Fail reports an error, with the object and the leaf's file, line and node, and
// returns Failure. The game goes on.
func (l *Leaf) Fail(err error) Outcome {
	k := l.thinker
	l.plugin.fail(l.Entity, "Brain", fmt.Errorf("%s: %w", k.bound.id, k.Program.Blame(l.call, fmt.Errorf("%s: %w", l.call.Name, err))))
	return Failure
}

func (l *Leaf) successUnless(err error) Outcome {
	if err != nil {
		return l.Fail(err)
	}
	return Success
}

// plain appends the arguments from one on, as the registry's members take them.
func (l *Leaf) plain(to []any, from int) []any {
	for i := from; i < l.Args(); i++ {
		to = append(to, l.value(i).Plain(l.thinker.World))
	}
	return to
}
