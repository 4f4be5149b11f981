package gui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// reload applies an edit of a layout to its living widgets. It builds the file as it
// was and as it is, and changes only what differs between those two. So handlers,
// typed text, the focus and whatever code has set or added all stay.
func (p *Plugin) reload(l *loaded) error {
	layout, err := p.loader.Layout(l.id)
	if err != nil {
		return err
	}
	scratch, err := p.create(plainType, "", p.Root(), p.classes[0])
	if err != nil {
		return err
	}
	defer scratch.Destroy()
	scratch.SetVisible(false)
	next := version{layout, map[*cegui.Window]*cegui.Layout{}}
	now, err := p.build(next, l.dialect, scratch)
	if err != nil {
		return err
	}
	was, err := p.build(l.version, l.dialect, scratch)
	if err != nil {
		return err
	}
	l.version = next
	p.silent = true
	defer func() { p.silent = false }()
	p.patch(l.root.w, was, now)
	return nil
}

// patch changes live as was has changed into now. It may take widgets out of now.
func (p *Plugin) patch(live, was, now *ui.Widget) {
	if was.Type() != now.Type() && !live.IsPart() {
		p.retype(live, was, now)
		return
	}
	copyChanges(live, was, now)
	copyUserStrings(live, was, now)
	p.rebind(live, was.Bindings, now)
	if live.Source, live.Events = now.Source, now.Events; len(was.Events)+len(now.Events) > 0 {
		p.handle(live).connectEvents()
	}
	for _, part := range now.Children() {
		if mine, old := live.Part(part.Name()), was.Part(part.Name()); part.IsPart() && mine != nil && old != nil {
			p.patch(mine, old, part)
		}
	}
	if !live.IsPart() {
		p.patchChildren(live, was, now)
	}
}

// copyUserStrings sets on target those in which now differs from was.
func copyUserStrings(target, was, now *ui.Widget) {
	for _, side := range [...]*ui.Widget{was, now} {
		for name := range side.UserStrings() {
			if after := now.UserStrings()[name]; after != was.UserStrings()[name] {
				target.SetUserString(name, after)
			}
		}
	}
}

// rebind gives live the layout's bindings that now has, in place of the earlier ones.
func (p *Plugin) rebind(live *ui.Widget, earlier []ui.Binding, now *ui.Widget) {
	if len(earlier)+len(now.Bindings) == 0 {
		return
	}
	n := p.handle(live).node
	for _, old := range earlier {
		if !hasBinding(now.Bindings, old) && (Widget{n}).Bindings()[boundProperty(old)] == old.Value {
			n.unbind(boundProperty(old))
			if old.Name == "Text" {
				live.SetRichText(now.RichText())
			} else if plain, ok := now.Property(old.Name); ok {
				_ = live.SetProperty(old.Name, plain) // it may be read-only
			}
		}
	}
	live.Bindings = now.Bindings
	n.bindDeclared(earlier)
}

// keyed lists a widget's content by name. Those without a name count in their order.
func keyed(w *ui.Widget) (keys []string, byKey map[string]*ui.Widget) {
	byKey = map[string]*ui.Widget{}
	unnamed := 0
	for child := range w.Content() {
		key := child.Name()
		if strings.HasPrefix(key, "__cewin_uid_") {
			key, unnamed = "/"+strconv.Itoa(unnamed), unnamed+1
		}
		for byKey[key] != nil {
			key += "/"
		}
		keys, byKey[key] = append(keys, key), child
	}
	return keys, byKey
}

func (p *Plugin) patchChildren(live, was, now *ui.Widget) {
	_, living := keyed(live)
	oldKeys, old := keyed(was)
	newKeys, fresh := keyed(now)
	for _, key := range oldKeys {
		if fresh[key] == nil && living[key] != nil {
			living[key].Destroy()
		}
	}
	for _, key := range newKeys {
		switch {
		case living[key] != nil && old[key] != nil:
			p.patch(living[key], old[key], fresh[key])
		case living[key] == nil && old[key] == nil: // one that code has destroyed stays away
			p.app.Fail(p.mutedly(func() error { return live.Add(fresh[key]) }))
			p.adopt(fresh[key])
		}
	}
	if !slices.Equal(oldKeys, newKeys) {
		_, living = keyed(live)
		for _, key := range slices.Backward(newKeys) {
			if w := living[key]; w != nil {
				w.SetIndex(0)
				w.Lower()
			}
		}
	}
}

// retype puts a widget of another type in live's place. If its class is the
// same, so is its entity, with its handlers.
func (p *Plugin) retype(live, was, now *ui.Widget) {
	n := p.handle(live).node
	p.patchChildren(live, was, now)
	for _, child := range slices.Collect(now.Content()) {
		child.Destroy()
	}
	err := p.mutedly(func() error { return live.Owner().Add(now) })
	if err == nil {
		copyChanges(now, was, live)
		copyUserStrings(now, was, live)
		err = n.replace(now)
	}
	if p.app.Fail(err); err != nil {
		return
	}
	defer p.rebind(now, was.Bindings, now)
	if p.classOf(now) != n.class {
		p.reclass(n)
		return
	}
	p.app.World.Set(n.e, n.components()...)
	n.connectEvents()
}

// reclass gives a node a new entity, of the class that its widget now has.
func (p *Plugin) reclass(n *node) {
	world, old := p.app.World, n.e
	parent, name := Widget{n}.Parent(), Widget{n}.Name()
	children := slices.Collect(world.Children(old))
	p.forget(n)
	_ = p.mutedly(func() error { // moving living entities to where they were cannot fail
		for _, child := range children {
			_ = world.SetParent(child, ecs.Entity{})
		}
		world.Destroy(old)
		fresh := p.name(n.w, parent, name)
		for _, child := range children {
			_ = world.SetParent(child, fresh.e)
		}
		n.e, n.class, n.events = fresh.e, fresh.class, nil
		return nil
	})
	p.tree.nodes[n.e], n.w.Data = n, n
	n.connectEvents()
}

// derived names the properties that are only other spellings of some that are copied.
var derived = []string{"Area", "Position", "Size", "MarginProperty", "Text"}

// copyChanges sets on target the properties in which now differs from was.
func copyChanges(target, was, now *ui.Widget) {
	if text := now.RichText(); text != was.RichText() {
		target.SetRichText(text)
	}
	// A value may be refused or clamped until another is set, such as a range's end.
	for range 2 {
		for _, name := range now.PropertyNames() {
			after, _ := now.Property(name)
			before, _ := was.Property(name)
			if mine, _ := target.Property(name); after != before && after != mine && !slices.Contains(derived, name) {
				_ = target.SetProperty(name, after) // it may be read-only, or not of target's class
			}
		}
	}
}

// copyFrom makes a clone's new widget like its original.
func (n *node) copyFrom(original *node) {
	p := n.p
	blank, err := p.create(original.w.Type(), "", Widget{n}, p.classes[0])
	if err != nil {
		p.app.Fail(err)
		return
	}
	silent := p.silent
	p.silent = true
	copyChanges(n.w, blank, original.w)
	blank.Destroy()
	p.silent = silent
	for name, value := range original.w.UserStrings() {
		n.w.SetUserString(name, value)
	}
	n.tool, n.w.Events = original.tool, original.w.Events
	n.connectEvents()
	for _, b := range original.bindings {
		p.app.Fail(n.bind(b.property, b.source, b.where))
	}
}
