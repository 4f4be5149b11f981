package inspector

import (
	"cmp"
	"fmt"
	"reflect"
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
	"github.com/carina-engine/carina/systems"
)

// livePeriod is the frames between two readings of the values while the game runs.
const livePeriod = 6

// pane shows the components that all the selected objects have.
type pane struct {
	*shell.Pane
	core  *core.Core
	shell *shell.Shell

	icon         gui.Image
	name, detail gui.Label
	note         gui.Label
	tools        gui.Row
	sheet        *Sheet
	filter       string
	blank        registryx.Mould // has no component, and so the default of each

	stale   bool
	frames  int
	targets []ecs.Entity
	plan    []component // what the sheet was made for
}

// Open adds the Inspector panel.
func Open(c *core.Core, s *shell.Shell) error {
	p := &pane{Pane: s.Panel(shell.Right, "Inspector", "inspector"), core: c, shell: s, stale: true}
	p.blank, _ = registryx.NewMould(c.Registry, "Object") // which is always there
	head := s.ToolRow(p, "head")
	p.icon = gui.Add[gui.Image](head, "icon")
	p.icon.SetAlign(gui.Start, gui.Center)
	p.icon.SetMargin(look.Gap, 0, 0, 0)
	p.name, p.detail = gui.Add[gui.Label](head, "name"), gui.Add[gui.Label](head, "class", "Hint")
	stretch(p.name.Widget, 1)
	p.note = gui.Add[gui.Label](p, "note", "Hint")
	p.note.SetWrap(true)
	p.tools = s.ToolRow(p, "tools")
	s.SearchBox(p.tools, "Filter fields", func(text string) {
		p.filter, p.stale = strings.ToLower(strings.TrimSpace(text)), true
	})
	c.AddCommand(core.Command{
		Path: "Scene/Add Component", Doc: "Gives the selected objects a component.",
		Run: p.addComponent, Enabled: func() bool { return len(c.Selection()) > 0 },
	})
	s.CommandButton(p.tools, "add", "Scene/Add Component")
	scroll := gui.Add[gui.ScrollPane](p, "scroll")
	scroll.SetStretch(1)
	set(scroll.Widget, "Height", "1")
	p.sheet = NewSheet(scroll, c, s)
	p.sheet.Drag = func(label string) func(bool) {
		g := c.Begin(label)
		return func(keep bool) {
			if keep {
				g.End()
			} else {
				g.Cancel()
			}
		}
	}
	for _, e := range []*core.Event{&c.SelectionChanged, &c.WorldChanged, &c.ModeChanged} {
		e.On(func() { p.stale = true })
	}
	c.App.Systems.Add(systems.FrameUpdate, "editor.inspector", p.update, systems.After(gui.UpdateSystem))
	return p.name.SetFont(look.BoldFont)
}

func (p *pane) update(systems.Tick) {
	if p.frames++; p.core.Mode() != core.Editing && p.frames%livePeriod == 0 {
		p.stale = true
	}
	if !p.stale || !p.Showing() {
		return
	}
	targets := slices.DeleteFunc(slices.Clone(p.core.Selection()), func(e ecs.Entity) bool { return !p.core.World.Alive(e) })
	if !slices.Equal(targets, p.targets) {
		p.sheet.Clear() // what was typed is for the objects before
		p.targets, p.plan = targets, nil
	}
	p.stale = false
	p.describe()
	if plan := p.survey(); !reflect.DeepEqual(plan, p.plan) {
		p.plan = plan
		p.build()
	} else {
		p.sheet.Refresh()
	}
}

func (p *pane) describe() {
	c, r := p.core, p.core.Registry
	var icon, name, detail, note string
	switch n := len(p.targets); n {
	case 0:
		note = "Select an object to see its components."
	case 1:
		e := p.targets[0]
		icon, name, detail = look.ObjectIcon(r, e), cmp.Or(r.Name(e), "Unnamed"), r.ClassOf(e).Name
		p.name.SetTooltip(r.Describe(e))
		p.detail.SetTooltip(r.ClassOf(e).Doc)
	default:
		icon, name = look.Icon("duplicate"), fmt.Sprint(n, " objects")
		p.name.SetTooltip("The components that they all have are shown.")
	}
	if len(p.targets) > 0 && c.Mode() != core.Editing {
		note = "Changes last until the game stops."
	} else if slices.ContainsFunc(p.sample(), func(e ecs.Entity) bool { return !c.InScene(e) }) {
		note = "Made by code, outside the scene. No file holds it, so changes are not saved."
	}
	set(p.icon.Widget, "Image", icon)
	p.name.SetText(name)
	p.detail.SetText(detail)
	p.note.SetText(note)
	p.note.SetVisible(note != "")
	p.name.Parent().SetVisible(name != "")
	p.tools.SetVisible(name != "")
}

func (p *pane) build() {
	p.sheet.Clear()
	targets := p.targets
	for _, c := range p.plan {
		section := p.sheet.Section(c.name, c.doc)
		remove := p.shell.ToolButton(section.head, "close", "Remove "+c.name, func() { p.core.Fail(p.core.RemoveComponent(targets, c.name)) })
		set(remove.Widget, "TabIndex", "-1")
		if c.neededBy != "" {
			remove.SetEnabled(false)
			remove.SetTooltip(c.neededBy + " needs it")
		}
		if c.found {
			section.fold(true)
		}
		for _, m := range c.main {
			p.addMember(section, c.name, m)
		}
		if len(c.more) > 0 {
			section.group("More", "Values that are worked out from the others or by the running game, and actions.", func(inner *Section) {
				for _, m := range c.more {
					p.addMember(inner, c.name, m)
				}
			})
		}
	}
}

// addable reports whether a component is for any object, and not a service's or that of a local class.
func addable(r *registry.Registry, t *registry.Type) bool {
	return !t.IsService() && !slices.ContainsFunc(r.Classes(), func(class registry.Class) bool {
		return class.Local && slices.Index(class.Components, t.Name) == 0
	})
}

func (p *pane) addComponent() error {
	c, targets := p.core, p.core.Selection()
	types := slices.DeleteFunc(c.Registry.Types(), func(t *registry.Type) bool {
		return !addable(c.Registry, t) || !slices.ContainsFunc(targets, func(e ecs.Entity) bool { return !c.World.Has(e, t.ID) })
	})
	slices.SortFunc(types, func(a, b *registry.Type) int { return cmp.Compare(a.Name, b.Name) })
	choices := make([]shell.Choice, len(types))
	for i, t := range types {
		choices[i] = shell.Choice{Text: t.Name, Doc: t.Doc, Icon: look.ClassIcon(c.Registry, t.Name)}
	}
	p.shell.Choose("Add Component", choices, func(i int) { p.give(targets, types[i]) })
	return nil
}

// give adds a component. If that is nothing without a file, it asks for one first.
func (p *pane) give(targets []ecs.Entity, t *registry.Type) {
	c, file := p.core, neededFile(p.core.Registry, t)
	if file == nil {
		c.Fail(c.AddComponent(targets, t.Name))
		return
	}
	p.shell.ChooseFile("Add "+t.Name, c.Extensions(file), func(chosen asset.ID) {
		c.Fail(c.Change("Add "+t.Name, func() (err error) {
			for i := 0; i < len(targets) && err == nil; i++ {
				if !c.World.Has(targets[i], t.ID) {
					err = c.Registry.Add(targets[i], t.Name, map[string]any{file.Name: chosen})
				}
			}
			return err
		}))
	})
}

// neededFile returns the first member for a file of a component whose defaults do not pass its checks, or nil.
func neededFile(r *registry.Registry, t *registry.Type) *registry.Member {
	mould, _ := registryx.NewMould(r, "Object") // which is always there
	mould.Add(t)
	if _, err := mould.Check(); err != nil {
		for _, m := range t.Members() {
			if registryx.Stored(m) && specOf(m).kind() == fileKind {
				return m
			}
		}
	}
	return nil
}
