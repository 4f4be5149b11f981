package outline

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// current returns the object that was selected last, or zero.
func (p *pane) current() ecs.Entity {
	if selection := p.core.Selection(); len(selection) > 0 {
		return selection[len(selection)-1]
	}
	return ecs.Entity{}
}

// newParent returns where a new object goes: below the current one, or if no file would hold
// it there, below the scene's root.
func (p *pane) newParent() ecs.Entity {
	if e := p.current(); p.core.Mode() != core.Editing || p.core.InScene(e) {
		return e
	}
	return p.core.Root()
}

func (p *pane) addCommands() {
	c := p.core
	inFront := func() bool { return c.Front() == c.SceneDocument() || p.Focused() }
	selected := func() bool { return inFront() && !p.current().IsZero() }
	belowRoot := func() bool { return selected() && !c.Selected(c.Root()) }
	do := func(run func()) func() error { return func() error { run(); return nil } }
	for _, command := range []core.Command{
		{Path: "Scene/Add Child", Shortcut: "Ctrl+Shift+A", Separator: true, Doc: "Adds an object of any class below the selected one.", Run: do(p.addChild)},
		{Path: "Scene/Add Prefab", Doc: "Adds an instance of another scene below the selected object.", Run: do(p.addPrefab)},
		{Path: "Scene/Rename", Shortcut: "F2", Enabled: belowRoot, Run: p.rename},
		{Path: "Scene/Move Up", Shortcut: "Alt+Up", Enabled: belowRoot, Run: func() error { return p.reorder(true) }},
		{Path: "Scene/Move Down", Shortcut: "Alt+Down", Enabled: belowRoot, Run: func() error { return p.reorder(false) }},
		{Path: "Scene/Copy Path", Enabled: func() bool { return selected() && c.Registry.Name(p.current()) != "" }, Run: p.copyPath},
		{Path: "Scene/Find Object", Shortcut: "Ctrl+Shift+F", Run: do(p.find)},
		{Path: "Scene/Attach Script", Separator: true, Doc: "Gives the selected objects a behaviour, from a new script or one that is there.", Enabled: selected, Run: do(p.attach)},
		{Path: "Scene/New Script", Doc: "Writes a behaviour to start from, without attaching it.", Run: do(func() { p.newScript("behaviour", nil) })},
		{
			Path: "Scene/Open Script", Enabled: func() bool { return scriptOf(c, p.current()) != "" },
			Run: func() error { return c.Open(scriptOf(c, p.current()), 0) },
		},
		{
			Path: "Scene/Open Prefab", Enabled: func() bool { return prefabOf(c, p.current()) != "" },
			Run: func() error { return c.Open(prefabOf(c, p.current()), 0) },
		},
	} {
		c.AddCommand(command)
	}
}

func (p *pane) addMenu(m *mirror) {
	menu := p.shell.ContextMenu(m.Tree,
		"Scene/Add Child", "Scene/Add Prefab", "Scene/Add Component", "",
		"Scene/Attach Script", "Scene/Open Script", "",
		"Scene/Cut", "Scene/Copy", "Scene/Paste", "Scene/Duplicate", "Scene/Rename", "Scene/Move Up", "Scene/Move Down", "",
		"Scene/Save as Prefab", "Scene/Open Prefab", "Scene/Copy Path", "", "Scene/Delete", "")
	menu.AddItem("Expand All", "").OnClicked(func() { m.setOpen(cmp.Or(p.current(), p.root), true) })
	menu.AddItem("Collapse All", "").OnClicked(func() { m.setOpen(cmp.Or(p.current(), p.root), false) })
}

// setOpen expands or collapses all that is in an object.
func (m *mirror) setOpen(e ecs.Entity, open bool) {
	r := m.rows[e]
	if r == nil {
		return
	}
	for todo := []ecs.Entity{e}; len(todo) > 0; {
		next := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; m.source.hasChildren(next) {
			m.open[next], todo = open || next == e, m.source.appendChildren(todo, next)
		}
	}
	m.rearrange(r, nil, 0)
	m.load(r)
	m.core.Fail(m.Expand(r.id))
}

func (p *pane) runIfEnabled(path string) {
	for _, command := range p.core.Commands() {
		if command.Path == path && (command.Enabled == nil || command.Enabled()) {
			p.core.Fail(p.core.Run(path))
		}
	}
}

func (p *pane) find() {
	p.Show()
	p.box.Focus()
	p.box.SelectAll()
}

func (p *pane) rename() error {
	p.Show()
	if p.mirror().rows[p.current()] == nil {
		p.box.SetText("")
		p.ask("")
	}
	p.seek = true
	p.update()
	if r := p.mirror().rows[p.current()]; r != nil {
		return p.mirror().EditItem(r.id)
	}
	return nil
}

func (p *pane) copyPath() error {
	text := p.core.Registry.Path(p.current())
	if text == "" {
		return errors.New("it has no path, since it is in an object without a name")
	}
	p.core.Input.SetClipboard(text)
	p.core.Say("Copied " + text)
	return nil
}

// reorder moves each run of selected siblings past the one beside it.
func (p *pane) reorder(up bool) error {
	c, w := p.core, p.core.World
	type move struct{ e, parent, before ecs.Entity }
	var moves []move
	for _, e := range c.Selection() {
		parent := w.Parent(e)
		ahead, behind := w.NextChild, w.PreviousChild
		if up {
			ahead, behind = behind, ahead
		}
		passed := ahead(parent, e)
		if parent.IsZero() || passed.IsZero() || c.Selected(passed) {
			continue
		}
		last := e
		for c.Selected(behind(parent, last)) {
			last = behind(parent, last)
		}
		moves = append(moves, move{passed, parent, last})
	}
	if len(moves) == 0 {
		return nil
	}
	p.seek = true
	selection := c.Selection()
	return c.Change("Reorder", func() (err error) {
		for _, m := range moves {
			if up {
				m.before = w.NextChild(m.parent, m.before)
			}
			if err == nil {
				err = c.Move([]ecs.Entity{m.e}, m.parent, m.before)
			}
		}
		c.Select(selection...)
		return err
	})
}

// drop moves dragged rows. The top level has no object of its own, so it stands for the scene's root.
func (p *pane) drop(m *mirror, ids []gui.TreeID, parent, before gui.TreeID) {
	into, next := m.entity(parent), m.entity(before)
	if into.IsZero() {
		into, next = p.root, ecs.Entity{}
	}
	if entities := m.entities(ids); len(entities) > 0 {
		p.core.Fail(p.core.Move(entities, into, next))
		p.seek = true
	}
}

func (p *pane) acceptFiles(m *mirror) {
	c := p.core
	isScript := func(file asset.ID) bool {
		return slices.Contains(scriptExtensions, strings.ToLower(path.Ext(string(file))))
	}
	p.shell.AcceptFiles(m.Tree, func(file asset.ID) bool { return isScript(file) || c.CanPlace(file) }, func(file asset.ID) {
		switch e := m.entity(m.Pointed()); {
		case !isScript(file):
			p.place(file, e)
		case e.IsZero():
			c.Say("Drop a script on the object that is to have it")
		default:
			c.Fail(c.Attach(e, file))
		}
	})
}

// place adds a file at its parent's origin.
func (p *pane) place(file asset.ID, parent ecs.Entity) {
	parent = cmp.Or(parent, p.core.Root())
	_, err := p.core.Place(file, parent, p.core.Scene.WorldOf(parent).Translation())
	p.core.Fail(err)
}

func (p *pane) addPrefab() {
	parent := p.newParent()
	p.shell.ChooseFile("Add Prefab", []string{".scene.json"}, func(file asset.ID) { p.place(file, parent) })
}

// creatable reports whether a class is for scenes: it is not a service's or a widget's, and if it is local, it has a place in space.
func creatable(r *registry.Registry, class registry.Class) bool {
	mould, err := registryx.NewMould(r, class.Name)
	if err != nil || slices.ContainsFunc(mould.Types(), (*registry.Type).IsService) {
		return false
	}
	return !class.Local && len(mould.Types()) > 0 || slices.Contains(mould.Types(), registryx.TypeNamed(r, "Transform"))
}

// nebulaName is how Nebula's classes are spelled, such as nshapenode.
var nebulaName = regexp.MustCompile(`^n[a-z0-9]+$`)

func (p *pane) addChild() {
	r, parent := p.core.Registry, p.newParent()
	classes := slices.DeleteFunc(r.Classes(), func(class registry.Class) bool { return !creatable(r, class) })
	slices.SortFunc(classes, func(a, b registry.Class) int {
		return cmp.Or(cmp.Compare(min(len(a.Base), 1), min(len(b.Base), 1)), cmp.Compare(a.Name, b.Name))
	})
	choices := make([]shell.Choice, len(classes))
	for i, class := range classes {
		choices[i] = shell.Choice{Text: class.Name, Detail: class.Base, Doc: class.Doc, Icon: look.ClassIcon(r, class.Name), Last: nebulaName.MatchString(class.Name)}
	}
	p.shell.Choose("Add Child", choices, func(i int) {
		_, err := p.core.Create(classes[i].Name, parent)
		p.core.Fail(err)
	})
}
