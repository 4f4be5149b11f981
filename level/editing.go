package level

import (
	"fmt"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/level/internal/scenefile"
)

// workshop implements editing.Scenes, which documents its methods.
type workshop struct{ *Plugin }

func (p workshop) Adopt(id asset.ID, text []byte) error {
	defer p.setLeniency(always)()
	return p.applyChange(change{Files: []file{{id, text}}})
}

func (p workshop) Check(id asset.ID, text []byte) error {
	defer p.setLeniency(always)()
	return p.try(file{id, text}, nil)
}

func (p workshop) Refresh() {
	p.sync()
	p.refresh()
}

func (p workshop) Untouched(e ecs.Entity, text []byte) bool {
	return p.links.Has(e) && p.untouched(e, text)
}

func (p workshop) Link(e ecs.Entity, id asset.ID) error {
	c, text, err := p.describe(e)
	if err != nil {
		return err
	}
	return p.try(file{id, text}, func(o *object) error {
		c.renumber()
		p.links.Set(e, o.link)
		return nil
	})
}

func (p workshop) Fit(id asset.ID, text []byte) error {
	p.known = nil // a component may have been redefined
	if id != "" {
		return p.try(file{id, text}, p.fitCurrent)
	}
	o, err := p.loose("the unsaved scene", text)
	if err != nil {
		return err
	}
	return p.fitCurrent(o)
}

func (p workshop) fitCurrent(o *object) error {
	if root := p.Current(); !root.IsZero() && p.classOf(root) == o.class && !p.needsRemaking(root, o) {
		return p.refit(root, o)
	}
	_, err := p.replaceCurrent(func() (ecs.Entity, error) { return p.buildAt(o, CurrentPath) })
	return err
}

func (p workshop) refit(e ecs.Entity, o *object) error {
	b := builder{Plugin: p.Plugin}
	if err := b.fit(e, o); err != nil {
		return err
	}
	return b.finish(e)
}

// loose returns the checked root of a text that is in no file.
func (p workshop) loose(name string, text []byte) (*object, error) {
	p.sync()
	n, err := scenefile.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r := resolver{library: p.library, file: name}
	o, err := r.define(n)
	if err != nil {
		return nil, err
	}
	return o, p.check(o)
}

func (p workshop) Copy(e ecs.Entity) ([]byte, error) {
	p.sync()
	c, n := p.newCapture(e), &scenefile.Node{}
	c.lenient = true
	base, err := c.origin(e, n)
	if err != nil {
		return nil, err
	}
	return c.text(base, n)
}

func (p workshop) Paste(text []byte, parent ecs.Entity, name string) (ecs.Entity, error) {
	o, err := p.loose("the copy", text)
	if err != nil {
		return ecs.Entity{}, err
	}
	return p.build(o, parent, name)
}

func (p workshop) PasteOver(text []byte, e ecs.Entity) error {
	o, err := p.loose("the copy", text)
	if err != nil {
		return err
	}
	return p.refit(e, o)
}

// refreshPinned lets the edited scene follow only the prefab that it is a variant of.
// Its own file may hold an earlier or a later state of it.
func (p workshop) refreshPinned(root ecs.Entity) error {
	t, err := p.templateOf(*p.links.Read(root))
	if err != nil || t.inherits == nil {
		return err
	}
	base, err := p.library.template(t.inherits.link.Source)
	if err != nil || base.version == t.inherits.link.Version {
		return err
	}
	text, err := p.Encode(root)
	if err != nil {
		return err
	}
	return p.Fit(p.Source(root), text)
}
