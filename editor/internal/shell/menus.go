package shell

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// menuOrder has the menus of the bar, and "" for the place of any others.
var menuOrder = []string{"File", "Edit", "Scene", "Interface", "Script", "View", "Play", "Tools", "", "Help"}

// lastEntries come after the others of their menus, whenever those were added.
var lastEntries = []string{quickOpenCommand, "File/Show in Assets", "File/Quit", "View/Workspaces/", "View/Panels/", "View/Docks/"}

// menus is the bar, and all the widgets that stand for commands.
type menus struct {
	bar       gui.MenuBar
	stale     bool // the commands have changed
	followers []follower
	unbound   bool // some followers have not looked for their commands
}

// A follower is a menu item or a button that has a command's state.
type follower struct {
	path    string
	item    gui.MenuItem
	button  gui.CheckBox
	command core.Command
	bound   bool
}

func (m *menus) follow(f follower) { m.followers, m.unbound = append(m.followers, f), true }

func (f *follower) widget() gui.Widget {
	if f.item.Alive() {
		return f.item.Widget
	}
	return f.button.Widget
}

func (s *Shell) run(command string) {
	_ = s.core.Run(command) // it shows the error
	s.updateMenus()
}

func (s *Shell) addItem(menu gui.MenuList, command string) {
	item := menu.AddItem(path.Base(command), "")
	item.OnClicked(func() { s.run(command) })
	s.menus.follow(follower{path: command, item: item})
}

// sortedCommands returns the commands as the menus have them.
func (s *Shell) sortedCommands() []core.Command {
	rank := func(c core.Command) int {
		menu, _, _ := strings.Cut(c.Path, "/")
		rank := slices.Index(menuOrder, menu)
		if rank < 0 {
			rank = slices.Index(menuOrder, "")
		}
		return rank*(len(lastEntries)+1) + 1 + slices.IndexFunc(lastEntries, func(last string) bool { return strings.HasPrefix(c.Path, last) })
	}
	commands := slices.Clone(s.core.Commands())
	slices.SortStableFunc(commands, func(a, b core.Command) int { return cmp.Compare(rank(a), rank(b)) })
	return commands
}

func (s *Shell) buildMenus() {
	bar := s.menus.bar
	bar.ClearChildren()
	lists := map[string]gui.MenuList{"": bar.MenuList}
	var listAt func(at string, line bool) gui.MenuList
	listAt = func(at string, line bool) gui.MenuList {
		list, ok := lists[at]
		if !ok {
			above, name := path.Split(strings.TrimSuffix(at, "/"))
			list = listAt(above, line).AddMenu(name).MenuList
			lists[at] = list
		} else if line && at != "" {
			list.AddSeparator()
		}
		return list
	}
	for _, c := range s.sortedCommands() {
		at, _ := path.Split(c.Path)
		s.addItem(listAt(cmp.Or(at, "Tools/"), c.Separator), c.Path)
	}
	if menus := bar.Children(); len(menus) > 0 { // in a narrow window the workspaces' buttons leave the middle
		last := menus[len(menus)-1].Rect()
		bar.SetMinSize(geom.V2(last.X+last.Width+look.Pad, 0))
	}
}

// updateMenus gives each follower its command's state. Unchanged, that paints and allocates nothing.
func (s *Shell) updateMenus() {
	m := &s.menus
	renew := m.stale
	if m.stale = false; renew {
		s.buildMenus()
	}
	if renew || m.unbound {
		m.unbound = false
		m.followers = slices.DeleteFunc(m.followers, func(f follower) bool { return !f.widget().Alive() })
		for i := range m.followers {
			if f := &m.followers[i]; renew || !f.bound {
				s.bind(f)
			}
		}
	}
	for i := range m.followers {
		f := &m.followers[i]
		w := f.widget()
		if !w.Alive() {
			continue
		}
		w.SetEnabled(f.command.Path != "" && enabled(f.command))
		on := f.command.Checked != nil && f.command.Checked()
		if f.item.Alive() && f.item.Checked() != on {
			f.item.SetChecked(on)
		} else if f.button.Alive() && f.button.Checked() != on {
			f.button.SetChecked(on)
		}
	}
}

func (s *Shell) bind(f *follower) {
	f.command, f.bound = core.Command{}, true
	if i := slices.IndexFunc(s.core.Commands(), func(c core.Command) bool { return c.Path == f.path }); i >= 0 {
		f.command = s.core.Commands()[i]
	}
	if !f.item.Alive() {
		f.button.SetTooltip(tooltipOf(f.command))
		return
	}
	f.item.SetVisible(f.command.Path != "")
	f.item.SetCheckable(f.command.Checked != nil)
	if err := f.item.SetShortcut(f.command.Shortcut); err != nil {
		s.core.Fail(fmt.Errorf("%s: %w", f.path, err))
	}
}

func enabled(c core.Command) bool { return c.Enabled == nil || c.Enabled() }

func tooltipOf(c core.Command) string {
	_, text := path.Split(c.Path)
	if c.Shortcut != "" {
		text += " (" + c.Shortcut + ")"
	}
	return strings.TrimSpace(text + "\n" + c.Doc)
}
