package registry

import (
	"github.com/carina-engine/carina/ecs"
)

// Common returns the members that every entity has, as a Type that stands for
// no component.
func (r *Registry) Common() *Type { return r.common }

func (r *Registry) registerCommon() {
	r.common = &Type{Name: objectClass, Doc: "What every object can do.", r: r, named: map[string]*Member{}}
	b := Builder[struct{}]{r.common}
	b.Property("className", "The name of its class.", func(e ecs.Entity) string { return r.ClassOf(e).Name }, nil)
	b.Method("isA(class)", "Whether it is of a class, or of one that is based on that.", r.IsA)
	b.Method("find(path)", "Returns the object at a path relative to this one, or null.", func(e ecs.Entity, path Ref) ecs.Entity {
		found, _ := r.Deref(e, path)
		return found
	})
	b.Method("search(pattern)", "Returns the objects that match a pattern relative to this one, such as **/lamp*.", r.Search)
	b.Method("pathTo(other)", "Returns the relative path of another object.", r.RelativePath)
	b.Method("rename(name)", "Changes the last part of its path.", r.Rename)
	b.Method("moveTo(parent)", "Puts it under another parent, with the same name and local transform.", r.SetParent)
	b.Method("clone(path?)", "Copies it with its subtree. A relative path starts at its parent; without one the copy has no name.",
		func(e ecs.Entity, path string) (_ ecs.Entity, err error) {
			if path != "" {
				if path, err = r.absolute(r.world.Parent(e), path); err != nil {
					return ecs.Entity{}, err
				}
			}
			return r.Clone(e, path)
		})

	b.Property("signals", "The signatures of its signals.", func(e ecs.Entity) (signatures []string) {
		for _, s := range r.Signals(e) {
			signatures = append(signatures, s.String())
		}
		return signatures
	}, nil)
	b.Method("addSignal(signature)", `Gives it a signal, such as "hit(damage)".`,
		func(e ecs.Entity, signature string) error { return r.AddSignal(e, signature, "") })
	b.Method("connect(signal, target, command, priority?)",
		"Makes a signal call a method, a setter such as setPosition, or a signal of the target. Lower priorities run first.",
		func(e ecs.Entity, signal string, target ecs.Entity, command string, priority int) error {
			return r.Connect(e, Connection{signal, target, command, priority})
		})
	b.Method("disconnect(signal?, target?, command?)", "Removes the connections that match, and returns how many.",
		func(e ecs.Entity, signal string, target ecs.Entity, command string) int {
			return r.Disconnect(e, Connection{Signal: signal, Target: target, Command: command})
		})
	b.Method("emit(signal, ...args)", "Sends a signal now.", r.Emit)
	b.Method("post(seconds, signal, ...args)", "Sends a signal after some game time.", r.Post)
	b.Method("on(signal, handler)", "Calls a function at each signal, and returns a function that ends that.",
		func(e ecs.Entity, signal string, handler Callable) (Callable, error) {
			ended := func() bool { return Ended(handler) }
			cancel, err := r.listen(e, signal, func(args []any) error { return Notify(handler, args...) }, ended)
			return action(cancel), err
		})
	b.Method("once(signal)", "Waits for the next signal, and gives its argument, or the list of them if it has several.", r.once)
	b.Effects("clone", "disconnect")
}

// action is a Go function that a script can call.
type action func()

func (a action) Call(...any) (any, error) {
	a()
	return nil, nil
}
