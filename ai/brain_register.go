package ai

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/ai/internal/tree"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// leafStatus is what a script sees of a Leaf.
type leafStatus struct {
	First   bool    `doc:"Whether the leaf is starting."`
	Elapsed float64 `doc:"Seconds since it started."`
	Dt      float32 `doc:"Seconds since the brain's last think."`
}

func (p *Plugin) registerBrains() {
	r, library := p.app.Registry, p.minds.library
	registry.Component[Brain](r).Doc("Makes the object's decisions, by a behaviour tree or a state machine.").
		Check(func(b *Brain) (err error) {
			if b.Tree != "" {
				_, err = library.program(b.Tree)
			}
			return err
		}).
		Property("blackboard", "A copy of its keys and values. Setting it changes the keys that are given.", p.Blackboard, p.setBlackboard).
		Property("activeBranch", `The names down to the running leaf, and its call, such as "hunt/chase(target)".`, p.ActiveBranch, nil).
		Property("activeState", `The state of its outermost running machine, or "".`, p.ActiveState, nil).
		Method("getKey(name)", "Returns a value of the blackboard.", p.Key).
		Method("setKey(name, value)", "Stores a value in the blackboard. True sets off a trigger.", p.setKeyByName).
		Method("restartTree()", "Interrupts what is running, so that the next think starts from the top.", p.RestartTree).
		Signal("branchChanged(branch)", "Another leaf is running.").
		Signal("stateChanged(state)", "A machine has entered a state.").
		Class("Node")

	r.Function("ai.defineTree(name, tree)", "Gives a tree a name, for Brain.tree. It holds what a tree's file would.",
		func(name string, written map[string]any) error {
			program, err := tree.Compile(written)
			return library.defineTree(name, program, err)
		})
	r.Function("ai.defineLeaf(signature, run, interrupt?)",
		`Adds a leaf such as "hit(target, damage?)". The functions get the object, then the arguments. run returns true or nothing, false, or "running".`,
		p.defineScriptLeaf)
	r.Value("ai.leaf", "How long the leaf that is being called has run.", func() leafStatus {
		if l := p.minds.running; l != nil {
			return leafStatus{l.First, l.Elapsed, l.Dt}
		}
		return leafStatus{}
	}, nil)
}

// setKeyByName also takes the console's words, whose types it can only guess.
func (p *Plugin) setKeyByName(e ecs.Entity, name string, value any) error {
	s, _, _ := p.peek(e) // SetKey tells of a mistake
	text, isText := value.(string)
	if k := s.Key(name); k != nil && isText {
		var x, y, z float64
		if _, err := fmt.Sscan(text, &x, &y, &z); err == nil && k.Kind == tree.Point {
			value = []any{x, y, z}
		} else if text == "null" && k.Kind == tree.Entity {
			value = nil
		}
	}
	return p.SetKey(e, name, value)
}

func (p *Plugin) defineScriptLeaf(signature string, run registry.Callable, interrupt *registry.Callable) error {
	if run == nil {
		return errors.New("a leaf needs a function to run")
	}
	parsed, err := tree.ParseSignature(signature)
	if err != nil {
		return err
	}
	k := leafKind{run: func(l *Leaf) Outcome {
		result, err := p.callScript(l, &parsed, run.Call)
		if err != nil {
			return l.Fail(err)
		}
		return scriptOutcome(l, result)
	}}
	if interrupt != nil {
		k.interrupt = func(l *Leaf) {
			_, err := p.callScript(l, &parsed, func(args ...any) (any, error) { return nil, registry.Notify(*interrupt, args...) })
			l.successUnless(err)
		}
	}
	k.owner, _ = run.(ender)
	return p.minds.library.defineLeaf(signature, k)
}

// callScript gives a function each argument in the form of its declared type.
func (p *Plugin) callScript(l *Leaf, s *tree.Signature, call func(...any) (any, error)) (any, error) {
	args := l.plain(append(make([]any, 0, 1+l.Args()), l.Entity), 0)
	for i := range l.Args() {
		there := true
		switch s.Type(i) {
		case "entity":
			args[1+i], there = l.Object(i)
		case "point":
			args[1+i], there = l.Point(i)
		case "boolean":
			args[1+i] = l.Boolean(i)
		case "key":
			args[1+i] = l.thinker.Board[l.call.Args[i].Key].Name
		}
		if !there {
			args[1+i] = nil
		}
	}
	outer := p.minds.running
	p.minds.running = l
	defer func() { p.minds.running = outer }()
	return call(args...)
}

// scriptOutcome reads a function's result. Nothing is success for an action, which
// need not return, and false for a test, which may return null for "none".
func scriptOutcome(l *Leaf, result any) Outcome {
	switch result {
	case nil:
		return SuccessIf(!l.call.Test)
	case "running":
		return Running
	case false, "failure":
		return Failure
	case true, "success":
		return Success
	}
	if text, ok := result.(string); ok {
		return l.Fail(tree.Unknown("a leaf cannot return", text, []string{"running", "success", "failure"}))
	}
	return SuccessIf(!l.call.Test || result != 0.0)
}
