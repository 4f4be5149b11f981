package core

// addCommands adds the menu File; Edit/Undo and Edit/Redo; and Scene/Cut, Copy,
// Paste, Duplicate, Delete and Save as Prefab, which act on the selection.
func (c *Core) addCommands() {
	selected := func() bool { return c.front == Document(c.scene) && len(c.selection) > 0 }
	for _, command := range []Command{
		{Path: "File/Save", Shortcut: "Ctrl+S", Run: func() error { return c.Save(c.front) }},
		{Path: "File/Save All", Shortcut: "Ctrl+Alt+S", Run: c.SaveAll},
		{Path: "File/Quit", Shortcut: "Ctrl+Q", Separator: true, Run: func() error { c.Quit(); return nil }},
		{Path: "Edit/Undo", Shortcut: "Ctrl+Z", Run: func() error { c.front.Undo(); return nil }},
		{Path: "Edit/Redo", Shortcut: "Ctrl+Shift+Z", Run: func() error { c.front.Redo(); return nil }},
		{Path: "Scene/Duplicate", Shortcut: "Ctrl+D", Enabled: selected, Run: func() error { _, err := c.Duplicate(c.selection); return err }},
		{Path: "Scene/Delete", Shortcut: "Delete", Enabled: selected, Run: func() error { return c.Delete(c.selection) }},
	} {
		c.AddCommand(command)
	}
}
