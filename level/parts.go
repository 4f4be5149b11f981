package level

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/level/internal/scenefile"
)

// noteParts records e's children as what its class made, so that a scene treats
// them as a prefab's: it holds only how they have changed.
func (p *Plugin) noteParts(e ecs.Entity, class string) error {
	p.sync()
	c, n := p.newCapture(e), &scenefile.Node{}
	c.lenient = true
	if err := c.children(e, p.blank(defaultClass), n); err != nil {
		return err
	}
	for child := range p.w.Children(e) {
		if number, ok := c.numbers[child]; ok {
			c.numbers[child] = -number
		}
	}
	if err := c.fill(); err != nil || len(n.Children) == 0 {
		return err
	}
	c.renumber()
	prune(n)
	p.parts.Set(e, parts{class, string(scenefile.Format(n))})
	return nil
}

// expand returns o with the parts of e among its children.
func (p *Plugin) expand(o *object, e ecs.Entity) (x *object, err error) {
	made := p.parts.Read(e)
	if made == nil {
		return o, nil
	} else if x = o.expanded[made.Text]; x != nil {
		return x, nil
	}
	base, err := p.partsIn(made.Text)
	if err != nil {
		return nil, err
	}
	patches := slices.Clone(o.pending)
	own := slices.DeleteFunc(slices.Clone(o.children), func(child *object) bool {
		means := child.bare != nil && base.child(child.key()) != nil
		if means {
			patches = append(patches, *child.bare)
		}
		return means
	})
	for _, change := range patches {
		r, n := resolver{library: p.library, file: change.file}, &scenefile.Node{}
		n.Override(change.key, change.node)
		if base, err = r.apply(base, n); err != nil {
			return nil, err
		}
	}
	x = o.copy()
	x.children = own
	inherited := slices.DeleteFunc(slices.Clone(base.children), func(part *object) bool { return x.child(part.key()) != nil })
	x.children, x.pending, x.index = slices.Concat(inherited, own), base.pending, nil
	if sortBy(x.children, x.order); o.expanded == nil {
		o.expanded = map[string]*object{}
	}
	o.expanded[made.Text] = x
	return x, nil
}

func (p *Plugin) partsIn(text string) (*object, error) {
	if o := p.known.parts[text]; o != nil {
		return o, nil
	}
	n, err := scenefile.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	r := resolver{library: p.library, file: "the parts of an object"}
	o, err := r.define(n)
	if err != nil {
		return nil, err
	}
	for _, part := range o.children {
		part.number, part.pure = -part.number, true
	}
	p.known.parts[text] = o
	return o, nil
}
