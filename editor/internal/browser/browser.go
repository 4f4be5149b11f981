// Package browser is the panel that shows the game's files.
package browser

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/folders"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/systems"
)

// maxMatches is the most files that a filter shows.
const maxMatches = 2000

type browser struct {
	core    *core.Core
	shell   *shell.Shell
	assets  *asset.Server
	pane    *shell.Pane
	search  gui.EditBox
	tree    gui.Tree
	note    gui.Label
	preview *preview
	watcher watcher

	roots    []folders.Entry
	listings map[asset.ID][]folders.Entry // of the folders whose items the tree has
	open     map[asset.ID]bool            // the folders that are expanded without a filter
	all      []asset.ID                   // what the filter searches; nil without one
	kept     map[asset.ID]bool            // what matches it, and the folders above that
}

// Open adds the panel.
func Open(c *core.Core, s *shell.Shell) error {
	b := &browser{core: c, shell: s, assets: c.App.Assets, pane: s.Panel(shell.LeftLow, "Assets", "open"), open: map[asset.ID]bool{folders.Home: true}}
	tools := s.ToolRow(b.pane, "tools")
	b.search = s.SearchBox(tools, "Filter files", func(string) { b.rebuild() })
	s.ToolButton(tools, "newfolder", "New Folder", b.newFolder)
	b.tree = gui.Add[gui.Tree](b.pane, "files")
	b.tree.SetStretch(1)
	b.note = gui.Add[gui.Label](b.pane, "note", "Hint")
	b.preview = newPreview(c, b.pane)

	b.tree.OnChildrenNeeded(b.load)
	b.tree.OnExpanded(func(id gui.TreeID) { b.setOpen(id, true) })
	b.tree.OnCollapsed(func(id gui.TreeID) { b.setOpen(id, false) })
	b.tree.OnAccepted(b.accept)
	b.tree.OnChanged(func(gui.TreeID) { b.preview.show(b.file()) })
	b.search.OnAccepted(func(string) { b.focusFirstMatch() })
	s.OfferFiles(b.tree.Widget, b.file)
	b.addMenu()
	c.AddCommand(core.Command{
		Path: "File/Show in Assets", Doc: "Selects the file in front among the assets.",
		Enabled: func() bool { return c.Front().File() != "" },
		Run:     func() error { b.reveal(c.Front().File()); return nil },
	})

	c.DocumentsChanged.On(b.watcher.touch) // a save may have made a file
	c.App.OnClose(b.watcher.close)
	c.App.Systems.Add(systems.FrameUpdate, "editor.browser", b.update, systems.Before(gui.UpdateSystem))
	b.rebuild()
	return nil
}

func (b *browser) update(t systems.Tick) {
	b.preview.update()
	if !b.watcher.due(t.RealDt, b.assets.Generation()) || !b.pane.Showing() {
		return
	}
	b.watcher.reset()
	if b.outdated() {
		b.all = nil
		b.rebuild()
	} else {
		b.watch() // a folder may be a new one with the old names in it
	}
	b.preview.refresh()
}

func (b *browser) outdated() bool {
	for folder, was := range b.listings {
		if now, _ := folders.List(b.assets, folder); !slices.Equal(now, was) { // one that is gone is empty
			return true
		}
	}
	return !slices.Equal(b.roots, folders.Roots(b.assets))
}

func (b *browser) watch() {
	dirs := map[string]bool{}
	for folder := range b.listings {
		if dir := folders.Dir(b.assets, folder); dir != "" {
			dirs[dir] = true
		}
	}
	b.watcher.follow(dirs)
}

// rebuild reads the folders that show, and keeps the selection and the view.
func (b *browser) rebuild() {
	selected, scroll, wasFiltered := b.selected().ID, b.tree.Scroll(), b.kept != nil
	b.filter()
	b.roots, b.listings = folders.Roots(b.assets), map[asset.ID][]folders.Entry{}
	b.core.Fail(b.tree.SetItems(b.items(b.roots)))
	if id := b.find(selected); id != 0 {
		b.core.Fail(b.tree.SetSelected(id))
	}
	if !wasFiltered {
		b.tree.SetScroll(scroll)
	}
	b.watch()
}

func (b *browser) filter() {
	words := strings.Fields(strings.ToLower(b.search.Text()))
	if b.note.SetVisible(false); len(words) == 0 {
		if b.kept != nil {
			b.openAbove(b.selected().ID)
		}
		b.all, b.kept = nil, nil
		return
	}
	if b.all == nil {
		b.all = folders.All(b.assets)
	}
	b.kept = map[asset.ID]bool{folders.Home: true}
	matches := 0
	for _, file := range b.all {
		name := strings.ToLower(string(file))
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) }) {
			continue
		}
		if matches++; matches > maxMatches {
			break
		}
		for ; !b.kept[file]; file, _ = folders.Split(file) {
			b.kept[file] = true
		}
	}
	if matches == 0 {
		b.note.SetText("No file matches.")
	} else {
		b.note.SetText("More files match than are shown.")
	}
	b.note.SetVisible(matches == 0 || matches > maxMatches)
}

func (b *browser) items(entries []folders.Entry) (items []gui.TreeItem) {
	for _, e := range entries {
		if b.kept != nil && !b.kept[e.ID] {
			continue
		}
		item := gui.TreeItem{Text: e.Name, Value: e, Icon: look.FileIcon(e.ID), Tooltip: string(e.ID)}
		if e.Folder {
			item.Icon, item.Expanded = look.Icon("folder"), b.kept != nil || b.open[e.ID]
			if item.Lazy = !item.Expanded; item.Expanded {
				item.Children = b.items(b.list(e.ID))
			}
		}
		items = append(items, item)
	}
	return items
}

func (b *browser) list(folder asset.ID) []folders.Entry {
	entries, err := folders.List(b.assets, folder)
	if b.listings[folder] = entries; b.assets.Exists(folder) == nil {
		b.core.Fail(err)
	}
	return entries
}

// load gives a folder its items when it is first expanded.
func (b *browser) load(id gui.TreeID) {
	if !b.tree.HasItem(id) {
		return
	}
	for _, item := range b.items(b.list(b.entry(id).ID)) {
		_, err := b.tree.AddItem(item, id)
		b.core.Fail(err)
	}
	b.watch()
	b.watcher.touch() // for what came between the reading and the watching
}

func (b *browser) setOpen(id gui.TreeID, open bool) {
	if b.kept == nil && b.tree.HasItem(id) {
		b.open[b.entry(id).ID] = open
	}
}

func (b *browser) entry(id gui.TreeID) folders.Entry {
	e, _ := b.tree.Item(id).Value.(folders.Entry)
	return e
}

func (b *browser) selected() folders.Entry { return b.entry(b.tree.Selected()) }

// file returns the selected file, or "" for a folder.
func (b *browser) file() asset.ID {
	if e := b.selected(); !e.Folder {
		return e.ID
	}
	return ""
}

// find returns the item of a file or a folder, or 0.
func (b *browser) find(file asset.ID) gui.TreeID {
	var parent gui.TreeID
	if folder, name := folders.Split(file); name != "" {
		if parent = b.find(folder); parent == 0 {
			return 0
		}
	}
	for _, id := range b.tree.ChildrenOf(parent) {
		if b.entry(id).ID == file {
			return id
		}
	}
	return 0
}

func (b *browser) openAbove(file asset.ID) {
	for folder, name := folders.Split(file); name != ""; folder, name = folders.Split(folder) {
		b.open[folder] = true
	}
}

// reveal selects a file or a folder, which may be new.
func (b *browser) reveal(file asset.ID) {
	b.pane.Show()
	b.search.SetText("")
	b.openAbove(file)
	b.rebuild()
	b.core.Fail(b.tree.SetSelected(b.find(file)))
}

func (b *browser) focusFirstMatch() {
	var id gui.TreeID
	for below := b.tree.ChildrenOf(0); len(below) > 0 && b.kept != nil; below = b.tree.ChildrenOf(id) {
		id = below[0]
	}
	if id != 0 {
		b.core.Fail(b.tree.SetSelected(id))
	}
	b.tree.Focus()
}
