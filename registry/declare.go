package registry

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/internal/inside"
)

// declarations are the rules that top-level code has given to services.
type declarations struct {
	author func() inside.Author
	byKey  map[any][]declaration // the last is in force
	count  int
}

type declaration struct {
	by     inside.Author
	undo   func()
	number int
}

// Declare makes a rule last as long as the top-level code that is giving it. A
// registered function calls it after it has replaced what it keeps under a key, such
// as a handler of a name; undo puts back what was there just before. So a reload that
// fails brings the old rule back, and one that no longer gives the rule ends it.
// What other code gives is never undone.
//
// key is comparable, and of a type of the caller's own.
func (r *Registry) Declare(key any, undo func()) {
	d := &r.declarations
	var by inside.Author
	if d.author != nil {
		by = d.author()
	}
	if stack := d.byKey[key]; by == nil {
		delete(d.byKey, key)
	} else if len(stack) == 0 || stack[len(stack)-1].by != by {
		d.count++
		d.byKey[key] = append(stack, declaration{by, undo, d.count})
	}
}

// trackAuthors is for the front end that runs scripts. running returns nil outside
// top-level code. The front end calls settle when authors have been withdrawn.
func (r *Registry) trackAuthors(running func() inside.Author) (settle func()) {
	r.declarations = declarations{author: running, byKey: map[any][]declaration{}}
	return r.declarations.settle
}

func (d *declarations) settle() {
	var undone []declaration
	for key, stack := range d.byKey {
		var kept []declaration
		var first *declaration // of the withdrawn ones since the last that is kept
		for i, one := range stack {
			if one.by.Withdrawn() {
				first = cmp.Or(first, &stack[i])
				continue
			} else if first != nil {
				one.undo, first = first.undo, nil
			}
			kept = append(kept, one)
		}
		if first != nil {
			undone = append(undone, *first)
		}
		if d.byKey[key] = kept; kept == nil {
			delete(d.byKey, key)
		}
	}
	slices.SortFunc(undone, func(a, b declaration) int { return cmp.Compare(b.number, a.number) })
	for _, one := range undone {
		one.undo()
	}
}

// Ended reports that a script's function will do nothing ever again, because its
// module was reloaded or its behaviour has stopped.
func Ended(fn Callable) bool {
	mortal, ok := fn.(interface{ Ended() bool })
	return ok && mortal.Ended()
}

// Start calls a function that may be async, and gives what it comes to. Started by a
// frame, the function cannot change the simulation.
func Start(fn Callable, args ...any) *Future[any] {
	if script, ok := fn.(interface {
		Start(args ...any) *Future[any]
	}); ok {
		return script.Start(args...)
	}
	result := &Future[any]{}
	result.Settle(fn.Call(args...))
	return result
}
