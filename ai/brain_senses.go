package ai

import (
	"errors"

	"github.com/carina-engine/carina/ai/internal/tree"
	"github.com/carina-engine/carina/ecs"
)

// recentNoise is the seconds for which "hears" is true after a noise, at the least.
const recentNoise = 0.5

var errNoSenses = errors.New("the object has no Senses")

// defineSenseLeaves adds the leaves that ask the object's Senses.
func (p *Plugin) defineSenseLeaves() {
	senses := ecs.NewMap[Senses](p.app.World)
	recalling := func(fits func(*Leaf, *trace) bool) leafKind {
		return leafKind{check: checkMemoryKeys, run: func(l *Leaf) Outcome {
			s := senses.Read(l.Entity)
			if s == nil {
				return l.Fail(errNoSenses)
			}
			for i := range s.held() {
				if t := &s.traces[i]; t.known && fits(l, t) {
					return l.note(&t.Memory)
				}
			}
			return Failure
		}}
	}
	p.builtIn("sees(...keys: key)", recalling(func(_ *Leaf, t *trace) bool { return t.Seen }))
	p.builtIn("hears(...keys: key)", recalling(func(l *Leaf, t *trace) bool { return t.Heard && t.Age <= max(recentNoise, l.Dt) }))
	p.builtIn("remembers(...keys: key)", recalling(func(*Leaf, *trace) bool { return true }))
	p.builtIn("inSight(target: entity)", leafKind{run: func(l *Leaf) Outcome {
		s := senses.Read(l.Entity)
		if s == nil {
			return l.Fail(errNoSenses)
		}
		target, ok := l.Object(0)
		return SuccessIf(ok && s.Sees(target))
	}})
	p.builtIn("forget()", leafKind{run: func(l *Leaf) Outcome {
		s := senses.Get(l.Entity)
		if s == nil {
			return l.Fail(errNoSenses)
		}
		s.ForgetAll()
		return Success
	}})
}

func checkMemoryKeys(c *tree.Call) error {
	for _, arg := range c.Args {
		if kind := arg.Value.Kind; kind != tree.Entity && kind != tree.Point {
			return errors.New(c.Name + " fills keys that hold an entity or a point, not " + kind.String())
		}
	}
	return nil
}

// note puts who it was in the arguments that are entities, and where in the points.
func (l *Leaf) note(m *Memory) Outcome {
	for i := range l.Args() {
		if v := l.value(i); v.Kind == tree.Point {
			v.Point = m.Place
		} else {
			v.Entity = m.Entity
		}
	}
	return Success
}
