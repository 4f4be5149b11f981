package gui

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/menus"
)

// MenuList is what a [MenuBar] and a [Menu] have in common. Its items are its children.
type MenuList struct{ Widget }

// addToMenu makes a widget of the parent's skin, with a name and properties as names and values in turn.
func addToMenu[H Handle](parent Widget, kind, name string, properties ...string) (h H, err error) {
	parent.p.settle()
	w, err := parent.p.ctx.Create(parent.w.Sibling(kind), name, parent.w)
	if err != nil {
		return h, err
	}
	for i := 0; i < len(properties) && err == nil; i += 2 {
		err = w.SetProperty(properties[i], properties[i+1])
	}
	h, ok := As[H](parent.p.handle(w))
	if err == nil && !ok {
		err = fmt.Errorf("the skin's type %s is of another class", w.Type())
	}
	if err != nil {
		w.Destroy()
	}
	return h, err
}

func (m MenuList) addItem(text, shortcut string) (MenuItem, error) {
	return addToMenu[MenuItem](m.Widget, "MenuItem", cmp.Or(text, "item"), "Text", text, "Shortcut", shortcut)
}

func (m MenuList) addSeparator() (MenuItem, error) {
	return addToMenu[MenuItem](m.Widget, "MenuItem", "separator", "Separator", "true")
}

func (m MenuList) addMenu(text string) (Menu, error) {
	item, err := m.addItem(text, "")
	if err != nil {
		return Menu{}, err
	}
	menu, err := addToMenu[Menu](item.Widget, "PopupMenu", "menu")
	if err != nil {
		item.Destroy()
	}
	return menu, err
}

func added[H Handle](h H, err error) H {
	if err != nil {
		panic(fmt.Sprintf("gui: cannot add to a menu: %v; use Create and SetShortcut to get this as an error", err))
	}
	return h
}

// AddItem adds an item that is named after its text. The shortcut is as for
// [MenuItem.SetShortcut]. Like [Add], it panics if it cannot.
func (m MenuList) AddItem(text, shortcut string) MenuItem { return added(m.addItem(text, shortcut)) }

// AddSeparator adds a line between items.
func (m MenuList) AddSeparator() MenuItem { return added(m.addSeparator()) }

// AddMenu adds an item with a submenu, and returns the submenu.
func (m MenuList) AddMenu(text string) Menu { return added(m.addMenu(text)) }

// OnAccepted calls a function when any item in it, or in its submenus, is chosen. See [Widget.On].
func (m MenuList) OnAccepted(call func(MenuItem)) (cancel func()) {
	return hearValue(m.Widget, ui.Accepted, func(e ecs.Entity) {
		if item, ok := As[MenuItem](Widget{m.p.tree.nodes[e]}); ok {
			call(item)
		}
	})
}

// MenuBar is a row of items, most of which open a menu. Their shortcuts work while it shows.
type MenuBar struct{ MenuList }

// Menu is a column of items that is hidden until it is opened: by the item that it is
// the child of, by code, or as a context menu. Hiding it closes it.
type Menu struct{ MenuList }

func (m Menu) menu() *menus.Menu {
	m.p.fit()
	return m.w.Behaviour.(*menus.Menu)
}

// Open opens it at the pointer. A submenu always opens at its item.
func (m Menu) Open() { m.OpenAt(m.w.Context().PointerAt()) }

// OpenAt opens it with a corner at a point, in the interface's pixels.
func (m Menu) OpenAt(at geom.Vec2) {
	if at.IsFinite() {
		m.menu().OpenAt(at)
	}
}

// OpenBelow opens it below a widget, or above if there is no room.
func (m Menu) OpenBelow(widget Widget) error {
	if !widget.Alive() {
		return errors.New("there is no widget to open the menu below")
	}
	m.menu().OpenBelow(widget.w.Rect())
	return nil
}

// Close closes it, with its submenus.
func (m Menu) Close() { m.SetVisible(false) }

// Context reports whether it is its parent's context menu.
func (m Menu) Context() bool { return m.flag("ContextMenu") }

// SetContext makes a right click on its parent open it. While the focus is in the
// parent, so do the Menu key, Shift+F10 and a gamepad's Y, and its shortcuts work.
func (m Menu) SetContext(on bool) { m.setFlag("ContextMenu", on) }

// MenuItem is a command, a choice or a separator. If it has a [Menu] as a child, it opens that.
type MenuItem struct{ Widget }

// Click does what the user's click does, unless it is disabled or has a submenu.
func (m MenuItem) Click() { m.w.Behaviour.(*menus.Item).Click() }

// OnClicked calls a function when it is chosen, also by its shortcut. See [Widget.On].
func (m MenuItem) OnClicked(call func()) (cancel func()) { return m.hear(ui.Clicked, call) }

// Shortcut returns its shortcut as it shows, or "".
func (m MenuItem) Shortcut() string { return m.text("Shortcut") }

// SetShortcut gives it a key, such as "Ctrl+Shift+S", "F5" or "Del", or with "" none.
func (m MenuItem) SetShortcut(keys string) error { return m.SetProperty("Shortcut", keys) }

// Icon returns the name of its picture, or "".
func (m MenuItem) Icon() string { return m.text("Icon") }

// SetIcon gives it a picture: an image of an imageset, or a file.
func (m MenuItem) SetIcon(name string) { m.must("Icon", name) }

// Separator reports whether it is a line between items.
func (m MenuItem) Separator() bool { return m.flag("Separator") }

// SetSeparator makes it a line between items.
func (m MenuItem) SetSeparator(on bool) { m.setFlag("Separator", on) }

// Checkable reports whether a click turns its mark on and off.
func (m MenuItem) Checkable() bool { return m.flag("Checkable") }

// SetCheckable makes a click turn its mark on and off.
func (m MenuItem) SetCheckable(on bool) { m.setFlag("Checkable", on) }

// Checked reports whether it has its mark.
func (m MenuItem) Checked() bool { return m.flag("Checked") }

// SetChecked turns its mark on or off. Turning it on makes it checkable.
func (m MenuItem) SetChecked(on bool) { m.setFlag("Checked", on) }

// OnChanged calls a function when its mark is turned on or off, by the user or by code.
func (m MenuItem) OnChanged(call func(checked bool)) (cancel func()) {
	return hearValue(m.Widget, ui.Changed, call)
}

// Group returns the number of its group, or 0.
func (m MenuItem) Group() int {
	group, _ := strconv.Atoi(m.text("GroupID"))
	return group
}

// SetGroup makes it one of the siblings with a number other than 0, of which one is checked.
func (m MenuItem) SetGroup(group int) { m.must("GroupID", strconv.Itoa(group)) }

// Submenu returns the menu that it opens, or the zero Menu.
func (m MenuItem) Submenu() (menu Menu) {
	m.p.settle()
	if sub := m.w.Behaviour.(*menus.Item).Submenu(); sub != nil {
		menu, _ = As[Menu](m.p.handle(sub.Widget()))
	}
	return menu
}

func (p *Plugin) registerMenus() {
	item := define[MenuItem](p, class{
		Name: "MenuItem", Base: baseClass, Type: "MenuItem", Is: behaves[*menus.Item],
		Doc: "A command, a choice or a separator in a menu. If it has a Menu as a child, it opens that.",
	})
	item.property("shortcut", `Its key, such as "Ctrl+Shift+S", "F5" or "Del".`, MenuItem.Shortcut, MenuItem.SetShortcut)
	item.property("icon", "Its picture: an image of an imageset, or a file.", MenuItem.Icon, MenuItem.SetIcon)
	item.property("separator", "Whether it is a line between items.", MenuItem.Separator, MenuItem.SetSeparator)
	item.property("checkable", "Whether a click turns its mark on and off.", MenuItem.Checkable, MenuItem.SetCheckable)
	item.property("checked", "Whether it has its mark.", MenuItem.Checked, MenuItem.SetChecked)
	item.property("group", "Of the siblings with the same number other than 0, one is checked.", MenuItem.Group, MenuItem.SetGroup)
	item.method("submenu()", "Returns the menu that it opens, or null.", MenuItem.Submenu)
	item.method("click()", "Does what the user's click does, unless it is disabled or has a submenu.", MenuItem.Click)
	item.signal("clicked()", "It was chosen.")
	item.signal("changed(checked)", "Its mark was turned on or off.")

	list := define[MenuList](p, class{
		Name: "MenuList", Base: baseClass, Type: "PopupMenu",
		Is:  func(w *ui.Widget) bool { return behaves[*menus.Bar](w) || behaves[*menus.Menu](w) },
		Doc: "What a MenuBar and a Menu have in common. Its items are its children.",
	})
	list.method("addItem(text, shortcut?)", "Adds a MenuItem that is named after its text, and returns it.", MenuList.addItem)
	list.method("addSeparator()", "Adds a line between items.", MenuList.addSeparator)
	list.method("addMenu(text)", "Adds an item with a submenu, and returns that Menu.", MenuList.addMenu)
	list.signal("accepted(item)", "An item in it, or in one of its submenus, was chosen.")

	define[MenuBar](p, class{
		Name: "MenuBar", Base: "MenuList", Type: "Menubar", Is: behaves[*menus.Bar],
		Doc: "A row of items, most of which open a menu. Their shortcuts work while it shows.",
	})

	menu := define[Menu](p, class{
		Name: "Menu", Base: "MenuList", Type: "PopupMenu", Is: behaves[*menus.Menu],
		Doc: "A column of items that is hidden until it is opened: by the item that it is the child of, by code, or as a context menu.",
	})
	menu.property("context", "Whether a right click on its parent opens it, and its shortcuts work while the focus is there.", Menu.Context, Menu.SetContext)
	menu.method("open()", "Opens it at the pointer.", Menu.Open)
	menu.method("openAt(point)", "Opens it with a corner at a point, in the interface's pixels.", Menu.OpenAt)
	menu.method("openBelow(widget)", "Opens it below a widget, or above if there is no room.", Menu.OpenBelow)
	menu.method("close()", "Closes it, with its submenus.", Menu.Close)
}
