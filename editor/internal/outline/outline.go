// Package outline is the panel with the tree of objects.
package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/systems"
)

// livePeriod is the frames between two looks at the world while the game runs.
const livePeriod = 12

type pane struct {
	*shell.Pane
	core  *core.Core
	shell *shell.Shell

	// One tree has all objects, and keeps its rows while the other shows what a search has found.
	all, found *mirror
	search     *search
	box        gui.EditBox
	text       string
	summary    gui.Label

	root   ecs.Entity
	frames int
	stale  bool // the world may have changed
	asked  bool // the text has
	// seek says that the selection is to be brought into view.
	seek bool
	// marked is the items that were last selected.
	marked []gui.TreeID
}

// Open adds the Scene Tree panel, and its commands.
func Open(c *core.Core, s *shell.Shell) error {
	open(c, s)
	return nil
}

func open(c *core.Core, s *shell.Shell) *pane {
	p := &pane{Pane: s.Panel(shell.Left, "Scene Tree", "tree"), core: c, shell: s, stale: true}
	p.addCommands()
	tools := s.ToolRow(p, "tools")
	s.CommandButton(tools, "add", "Scene/Add Child")
	s.CommandButton(tools, "prefab", "Scene/Add Prefab")
	p.box = s.SearchBox(tools, "Find objects", p.ask)
	p.box.SetTooltip("Words from a name, or a component's name. With t: before it, only the component counts.")
	p.box.OnAccepted(func(string) { p.takeFirst() })
	p.box.OnCancelled(func() {
		p.box.SetText("")
		p.ask("")
	})
	s.CommandButton(tools, "script", "Scene/Attach Script")

	everything := newWorld(c)
	p.search = &search{world: everything}
	p.all, p.found = p.addTree("tree", everything), p.addTree("found", p.search)
	p.found.openAtFirst = true
	p.found.SetVisible(false)
	p.summary = gui.Add[gui.Label](p, "summary", "Hint")
	p.summary.SetVisible(false)

	c.WorldChanged.On(func() { p.stale = true })
	c.ModeChanged.On(func() { p.stale = true })
	c.SelectionChanged.On(func() { p.seek = true })
	c.App.Systems.Add(systems.FrameUpdate, "editor.outline", func(systems.Tick) {
		if p.frames++; c.Mode() != core.Editing && p.frames%livePeriod == 0 {
			p.stale = true
		}
		if p.Showing() {
			p.update()
		}
	}, systems.After(gui.UpdateSystem))
	return p
}

func (p *pane) addTree(name string, from source) *mirror {
	c, tree := p.core, gui.Add[gui.Tree](p, name)
	m := newMirror(c, tree, from)
	tree.SetStretch(1)
	tree.SetArea(gui.Px(0), gui.Px(0), gui.Px(0), gui.Px(1))
	tree.SetMultiple(true)
	tree.SetRenamable(true)
	tree.SetDraggable(true)
	tree.OnChanged(func(gui.TreeID) {
		// What the pane itself has selected or removed is signalled too, and later.
		if ids := tree.Selection(); m == p.mirror() && !slices.Equal(ids, p.marked) {
			c.Select(m.entities(ids)...)
			p.marked, p.seek = ids, false
		}
	})
	tree.OnAccepted(func(gui.TreeID) { p.runIfEnabled("View/Frame Selection") })
	tree.OnRenamed(func(id gui.TreeID, text, _ string) {
		if p.stale = true; !m.entity(id).IsZero() {
			c.Fail(c.Rename(m.entity(id), strings.TrimSpace(text)))
		}
	})
	tree.OnDropped(func(ids []gui.TreeID, parent, before gui.TreeID) { p.drop(m, ids, parent, before) })
	tree.OnMarkClicked(func(id gui.TreeID, mark int) {
		if files := filesOf(c, m.entity(id)); mark < len(files) {
			c.Fail(c.Open(files[mark], 0))
		}
	})
	p.acceptFiles(m)
	p.addMenu(m)
	return m
}

// mirror returns the one that shows.
func (p *pane) mirror() *mirror {
	if p.text == "" {
		return p.all
	}
	return p.found
}

func (p *pane) ask(text string) {
	if text = strings.TrimSpace(text); text != p.text {
		p.text, p.asked = text, true
		p.update()
	}
}

// takeFirst selects the first object that was found, and gives the keys to the tree.
func (p *pane) takeFirst() {
	if p.text != "" && p.search.count > 0 {
		p.core.Select(p.search.first)
		p.found.Focus()
	}
}

func (p *pane) update() {
	m := p.mirror()
	if root := p.core.Root(); root != p.root {
		if p.root, p.stale = root, true; !root.IsZero() {
			p.all.open[root] = true
		}
	}
	if p.asked {
		p.all.SetVisible(m == p.all)
		p.found.SetVisible(m == p.found)
		p.summary.SetVisible(m == p.found)
		p.found.reset()
		p.found.SetScroll(0)
		p.asked, p.stale, p.seek, m.changed = false, true, p.seek || m == p.all, true
	}
	if p.stale {
		if p.stale = false; m == p.found {
			p.search.run(p.text)
			p.summarise()
		}
		m.update()
	}
	if p.seek || m.changed {
		p.mark(m)
	}
	m.draw()
}

func (p *pane) summarise() {
	switch s := p.search; {
	case s.count == 0:
		p.summary.SetText("Nothing found")
	case s.shown < s.count:
		p.summary.SetText(fmt.Sprintf("The first %d of %d", s.shown, s.count))
	default:
		p.summary.SetText(fmt.Sprint(s.count, " found"))
	}
}

// mark selects the rows of core's selection.
func (p *pane) mark(m *mirror) {
	selection := p.core.Selection()
	var ids []gui.TreeID
	for _, e := range selection {
		r := m.rows[e]
		if r == nil && p.seek && m == p.all {
			r = m.reveal(e)
		}
		if r != nil {
			ids = append(ids, r.id)
		}
	}
	// Setting the same again would move the keys' cursor, and the start of a range.
	if now := m.Selection(); !slices.Equal(slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(now))) {
		p.core.Fail(m.SetSelection(ids))
	}
	if p.seek && len(ids) > 0 {
		p.core.Fail(m.ScrollTo(ids[len(ids)-1]))
	}
	p.marked, p.seek, m.changed = m.Selection(), false, false
}
