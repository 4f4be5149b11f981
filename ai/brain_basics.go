package ai

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina/ai/internal/tree"
)

// builtIn defines one of the engine's leaves.
func (p *Plugin) builtIn(signature string, k leafKind) {
	if err := p.minds.library.defineLeaf(signature, k); err != nil {
		panic(err) // the signatures are constants
	}
}

// defineBasicLeaves adds those that need no other component.
func (p *Plugin) defineBasicLeaves() {
	p.builtIn("succeed()", leafKind{run: func(*Leaf) Outcome { return Success }})
	p.builtIn("fail()", leafKind{run: func(*Leaf) Outcome { return Failure }})
	p.builtIn("idle()", leafKind{run: func(*Leaf) Outcome { return Running }, lasting: true})
	p.builtIn("wait(seconds: number, most?: number)", leafKind{run: waitLeaf, lasting: true})
	p.builtIn("chance(probability: number)", leafKind{run: func(l *Leaf) Outcome { return SuccessIf(l.Rand.Float32() < l.Number(0)) }})
	p.builtIn("near(place: point, metres: number)", leafKind{run: p.nearLeaf})
	p.builtIn("set(key: key, value)", leafKind{run: setLeaf, check: checkSet})
	p.builtIn("add(key: key, amount: number)", leafKind{run: addLeaf, check: checkAdd})
	p.builtIn("call(command: text, ...arguments)", leafKind{run: p.callLeaf})
	p.builtIn("emit(signal: text, ...arguments)", leafKind{run: func(l *Leaf) Outcome {
		return l.successUnless(p.app.Registry.Emit(l.Entity, l.Text(0), l.plain(nil, 1)...))
	}})
	p.builtIn("log(...values)", leafKind{run: p.logLeaf})
}

func waitLeaf(l *Leaf) Outcome {
	if l.First {
		if l.Memo = l.value(0).Number; l.Args() > 1 {
			l.Memo += float64(l.Rand.Float64() * (l.value(1).Number - l.Memo))
		}
	}
	if tree.Reached(l.Elapsed, l.Memo) {
		return Success
	}
	return Running
}

func (p *Plugin) nearLeaf(l *Leaf) Outcome {
	place, ok := l.Point(0)
	return SuccessIf(ok && place.Distance(p.scene.WorldOf(l.Entity).Translation()) <= l.Number(1))
}

// setLeaf fails quietly when it is to take the place of something that is gone.
func setLeaf(l *Leaf) Outcome {
	if l.value(0).Kind != tree.Point {
		return l.store(0, *l.value(1))
	} else if place, ok := l.Point(1); ok {
		return l.Set(0, place)
	}
	return Failure
}

func checkSet(c *tree.Call) error {
	key, given := tree.Key{Value: c.Args[0].Value}, c.Args[1].Value.Kind
	placed := key.Kind == tree.Entity || key.Kind == tree.Point
	if placed && (given == tree.Text || given == tree.Entity) || key.Takes(given) == nil {
		return nil
	}
	return fmt.Errorf("the key holds %v, not %v", key.Kind, given)
}

func addLeaf(l *Leaf) Outcome {
	sum := l.value(0).Number + l.value(1).Number
	return l.store(0, tree.Value{Number: max(-math.MaxFloat64, min(sum, math.MaxFloat64))})
}

func checkAdd(c *tree.Call) error {
	if kind := c.Args[0].Value.Kind; kind != tree.Number {
		return fmt.Errorf("the key holds %v, not a number", kind)
	}
	return nil
}

func (p *Plugin) callLeaf(l *Leaf) Outcome {
	command, err := p.app.Registry.Command(l.Entity, l.Text(0))
	if err != nil {
		return l.Fail(err)
	}
	result, err := command.Run(l.Entity, l.Entity, l.plain(nil, 1)...)
	if err != nil {
		return l.Fail(err)
	}
	return SuccessIf(result != false && (result != nil || !l.call.Test))
}

func (p *Plugin) logLeaf(l *Leaf) Outcome {
	line := p.app.Registry.Describe(l.Entity) + ":"
	for i, value := range l.plain(nil, 0) {
		if e := l.value(i).Living(p.app.World); !e.IsZero() {
			value = p.app.Registry.Describe(e)
		} else if value == nil {
			value = "null"
		}
		line += fmt.Sprint(" ", value)
	}
	p.app.Log.Info(line)
	return Success
}
