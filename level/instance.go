package level

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
)

// Instantiate makes the objects of a scene now, with its root at an absolute path
// whose missing parents are made. With an empty path the root has no name and no
// parent. After an error nothing has been made. The file is read only once.
func (p *Plugin) Instantiate(source asset.ID, path string) (ecs.Entity, error) {
	return p.instantiate(source, path, nil)
}

// InstantiateUnder is [Plugin.Instantiate] for the last child of any entity. The
// name may be empty.
func (p *Plugin) InstantiateUnder(source asset.ID, parent ecs.Entity, name string) (ecs.Entity, error) {
	if !parent.IsZero() && !p.w.Alive(parent) {
		return ecs.Entity{}, fmt.Errorf("cannot put %s under %v, which was destroyed", source, parent)
	}
	defer p.setLeniency(never)()
	o, err := p.ready(source, nil)
	if err != nil {
		return ecs.Entity{}, err
	}
	return p.build(o, parent, name)
}

// Source returns the scene that e is the root of an instance of, or "".
func (p *Plugin) Source(e ecs.Entity) asset.ID {
	if l := p.links.Read(e); l != nil {
		return l.Source
	}
	return ""
}

// ready returns a scene's checked root, with some members changed.
func (p *Plugin) ready(source asset.ID, change func(*object) (*object, error)) (*object, error) {
	p.sync()
	for attempts := 1; ; attempts++ {
		t, err := p.library.template(source)
		if err != nil {
			return nil, err
		}
		o := t.instance
		if change != nil {
			o, err = change(o)
		}
		if err == nil {
			err = p.check(o)
		}
		// A script that a check has loaded may have defined what was unknown.
		const mostAttempts = 8
		if err != nil || attempts == mostAttempts || !p.sync() {
			return o, err
		}
	}
}

func (p *Plugin) instantiate(source asset.ID, at string, change func(*object) (*object, error)) (ecs.Entity, error) {
	if at != CurrentPath {
		defer p.setLeniency(never)()
	}
	o, err := p.ready(source, change)
	if err != nil {
		return ecs.Entity{}, err
	} else if at == "" {
		return p.build(o, ecs.Entity{}, "")
	}
	e, err := p.buildAt(o, at)
	if err == nil && p.editor.Switched != nil && e == p.Current() {
		p.editor.Switched()
		e = p.Current()
	}
	return e, err
}

func (p *Plugin) buildAt(o *object, at string) (ecs.Entity, error) {
	parent, made, err := p.parentFor(at)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("cannot put %s at %s: %w", o.link.Source, at, err)
	}
	e, err := p.build(o, parent, path.Base(path.Clean(at)))
	if err != nil {
		p.w.Destroy(made)
	}
	return e, err
}

// parentFor returns the parent of a vacant path, and the topmost object made for it.
func (p *Plugin) parentFor(at string) (parent, made ecs.Entity, err error) {
	if !strings.HasPrefix(at, "/") {
		return parent, made, errors.New("the path must start with a slash")
	}
	at = path.Clean(at)
	if _, taken := p.r.Lookup(at); taken {
		return parent, made, errors.New("something is there already")
	}
	top := at
	for p.missing(path.Dir(top)) {
		top = path.Dir(top)
	}
	if top != at {
		// Parents that are made on the way can still become what the game creates there.
		placeholder, err := p.r.Place(at)
		if err != nil {
			return parent, made, err
		}
		p.w.Destroy(placeholder)
		made, _ = p.r.Lookup(top)
	}
	parent, _ = p.r.Lookup(path.Dir(at))
	return parent, made, nil
}

func (p *Plugin) missing(path string) bool {
	_, found := p.r.Lookup(path)
	return !found
}

func (p *Plugin) build(o *object, parent ecs.Entity, name string) (ecs.Entity, error) {
	b := builder{Plugin: p}
	e, err := b.create(o, parent, name)
	if err == nil {
		err = b.finish(e)
	}
	if err != nil {
		p.w.Destroy(e)
		return ecs.Entity{}, err
	}
	return e, nil
}

// become makes e an instance of a scene as that is now. Whatever differs from
// what e was made from stays, and so do the handles of the objects that remain.
func (p *Plugin) become(e ecs.Entity, source asset.ID) error {
	p.sync()
	base, fresh := p.blank(defaultClass), p.Source(e) == ""
	if !fresh {
		t, err := p.templateOf(*p.links.Read(e))
		if err != nil {
			return err
		}
		base = t.instance
	}
	c := p.newCapture(e)
	c.live = true
	changes, err := c.against(base)
	if err != nil {
		return err
	}
	o, err := p.ready(source, func(root *object) (*object, error) {
		r := resolver{library: p.library, file: p.r.Describe(e)}
		return r.apply(root, changes)
	})
	if err != nil {
		return err
	}
	c.renumber()
	b := builder{Plugin: p}
	err = b.fitComponents(e, o)
	if err == nil && fresh && p.r.ClassOf(e).Name == linkName && len(changes.Children) == 0 {
		if err = o.plan.mould.Initialise(e); err == nil {
			err = p.noteParts(e, o.class)
		}
	}
	if err == nil {
		err = b.fitChildren(built{e, o, o.plan, true})
	}
	if err != nil {
		return err
	}
	return b.finish(e)
}

// nearest suggests a child's key.
func (o *object) nearest(key string) string {
	const mostCompared = 100
	var keys []string
	for _, child := range o.children[:min(len(o.children), mostCompared)] {
		keys = append(keys, child.key())
	}
	return suggest.Hint(key, keys)
}
