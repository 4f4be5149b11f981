package ai

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/carina-engine/carina/ai/internal/tree"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// Brain makes an object's decisions, by a behaviour tree or a state machine.
type Brain struct {
	Tree     asset.ID `doc:"A \".toml\" file, or a name from ai.defineTree. Changing it interrupts what is running." file:".toml"`
	Interval float32  `doc:"Seconds between thinks; 0 thinks in every tick. Brains with an interval take turns." min:"0" max:"3600"`
	Paused   bool     `doc:"Stops its thinking and its clock. Orders that it has given go on."`
	// Blackboard has first values in place of the tree's own. [Plugin.Key] returns
	// the present ones.
	Blackboard registry.Values `carina:"-"`
}

// brainState is where a Brain has got to.
type brainState struct {
	Tree asset.ID // that the state belongs to
	Run  tree.State
	Told tree.Activity // at the last branchChanged, heard or not
}

var (
	errNoBrain = errors.New("the object has no Brain")
	errNoTree  = errors.New("the Brain has no tree")
)

// treeOf returns the tree that e's Brain names.
func (p *Plugin) treeOf(e ecs.Entity) (*boundTree, error) {
	switch b := p.minds.brains.Read(e); {
	case b == nil:
		return nil, errNoBrain
	case b.Tree == "":
		return nil, errNoTree
	default:
		p.minds.library.refresh()
		t := p.minds.library.tree(b.Tree)
		if t.program == nil {
			return nil, t.err
		}
		return t, nil
	}
}

// peek returns e's state as its next think will find it, and changes nothing.
func (p *Plugin) peek(e ecs.Entity) (tree.State, *tree.Program, error) {
	t, err := p.treeOf(e)
	if err != nil {
		return tree.State{}, nil, err
	}
	s := *p.minds.states.Read(e)
	if !s.fits(t) {
		_ = p.fitState(e, &s, t) // the think reports a bad first value
	}
	return s.Run, t.program, nil
}

// ActiveBranch returns the names down to the leaf that e's Brain is running, and
// its call, such as "hunt/chase(target)". Parallel ones are joined by " + ".
func (p *Plugin) ActiveBranch(e ecs.Entity) string {
	s, program, err := p.peek(e)
	if err != nil {
		return ""
	}
	return s.Branch(program)
}

// ActiveState returns the state of the outermost machine that e's Brain is running, or "".
func (p *Plugin) ActiveState(e ecs.Entity) string {
	s, program, err := p.peek(e)
	if err != nil {
		return ""
	}
	return s.Current(program)
}

// Key returns a value of e's blackboard: a float64, bool, string, geom.Vec3 or
// ecs.Entity, or nil for an entity that is not there.
func (p *Plugin) Key(e ecs.Entity, name string) (any, error) {
	s, program, err := p.peek(e)
	if err != nil {
		return nil, err
	}
	i, err := program.Find(name)
	if err != nil {
		return nil, err
	}
	return s.Board[i].Plain(p.app.World), nil
}

// SetKey stores a value of the key's kind in e's blackboard. True sets off a
// trigger. An entity may be given by its path, and a point by an entity.
func (p *Plugin) SetKey(e ecs.Entity, name string, value any) error {
	v, err := tree.ValueOf(value)
	if err != nil {
		return fmt.Errorf("%q: %w", name, err)
	}
	s, program, err := p.writable(e)
	if err != nil {
		return err
	}
	i, err := program.Find(name)
	if err != nil {
		return err
	}
	return p.store(e, &s.Board[i], v)
}

// writable returns e's state, fitted to its tree.
func (p *Plugin) writable(e ecs.Entity) (*tree.State, *tree.Program, error) {
	t, err := p.treeOf(e)
	if err != nil {
		return nil, nil, err
	} else if !p.refit(e, t) {
		return nil, nil, errors.New("the Brain was changed or removed when its leaves were interrupted")
	}
	return &p.minds.states.Get(e).Run, t.program, nil
}

// store sets a key of e. It takes a path for an entity, and an entity for a point.
func (p *Plugin) store(e ecs.Entity, k *tree.Key, v tree.Value) error {
	if v.Kind == tree.Text && (k.Kind == tree.Entity || k.Kind == tree.Point) {
		found, err := p.app.Registry.FindFrom(e, v.Text)
		if err == nil {
			v, err = tree.ValueOf(found)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", k.Name, err)
		}
	}
	if k.Kind == tree.Point && !v.Living(p.app.World).IsZero() {
		v = tree.Value{Kind: tree.Point, Point: p.scene.WorldOf(v.Entity).Translation()}
	}
	return k.Store(v)
}

// storeAll sets keys by name, and stops at a mistake.
func (p *Plugin) storeAll(e ecs.Entity, board []tree.Key, program *tree.Program, values registry.Values) error {
	given := values.Map()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i, err := program.Find(name)
		if err != nil {
			return err
		}
		v, err := tree.ValueOf(given[name])
		if err != nil {
			return fmt.Errorf("%q: %w", name, err)
		} else if err := p.store(e, &board[i], v); err != nil {
			return err
		}
	}
	return nil
}

// Blackboard returns all the values of e's blackboard.
func (p *Plugin) Blackboard(e ecs.Entity) registry.Values {
	s, _, _ := p.peek(e) // without a tree there are none
	values := make(map[string]any, len(s.Board))
	for i := range s.Board {
		values[s.Board[i].Name] = s.Board[i].Plain(p.app.World)
	}
	all, _ := registry.NewValues(values) // a blackboard holds only what can be saved
	return all
}

// setBlackboard sets some keys, or after a mistake none.
func (p *Plugin) setBlackboard(e ecs.Entity, values registry.Values) error {
	if values.Equal(registry.Values{}) {
		return nil
	}
	s, program, err := p.writable(e)
	if err != nil {
		return err
	}
	board := slices.Clone(s.Board)
	if err = p.storeAll(e, board, program, values); err == nil {
		copy(s.Board, board)
	}
	return err
}

// RestartTree interrupts what e's Brain is running. Its next think starts from the
// top, with no cooldowns and the same blackboard.
func (p *Plugin) RestartTree(e ecs.Entity) error {
	if !p.minds.brains.Has(e) {
		return errNoBrain
	}
	s := p.minds.states.Get(e)
	old := *s
	s.Run.Slots = nil
	p.minds.library.refresh()
	p.abandon(e, old)
	return nil
}

// DefineTree gives a name, for [Brain.Tree], to the text of a tree's file. Like a
// file, it is part of the game and not of a save, and defining it again is like a reload.
func (p *Plugin) DefineTree(name, text string) error {
	program, err := tree.Parse([]byte(text))
	return p.minds.library.defineTree(name, program, err)
}
