package gui

import (
	"fmt"
	"maps"
	"strconv"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/widgets/trees"
	"github.com/carina-engine/carina/registry"
)

// decodeTreeItem reads an item as a script gives it: a text, a number, or an object.
func decodeTreeItem(value any) (item TreeItem, err error) {
	if number, ok := value.(float64); ok {
		value = strconv.FormatFloat(number, 'f', -1, 64)
	}
	fields, isObject := value.(map[string]any)
	if !isObject {
		if item.Text, err = registry.Convert[string](value); err != nil {
			err = fmt.Errorf("an item is a text, or an object such as { text, icon, value }: %w", err)
		}
		return item, err
	}
	fields = maps.Clone(fields)
	children, own := fields["children"], fields["value"]
	delete(fields, "children")
	delete(fields, "value")
	item, err = registry.Convert[TreeItem](fields)
	if item.Value = own; err != nil || children == nil {
		return item, err
	}
	list, err := registry.Convert[[]any](children)
	if err != nil {
		return item, fmt.Errorf("children: %w", err)
	}
	item.Children, err = decodeTreeItems(list)
	return item, err
}

func decodeTreeItems(values []any) (items []TreeItem, err error) {
	items = make([]TreeItem, len(values))
	for i, value := range values {
		if items[i], err = decodeTreeItem(value); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return items, nil
}

func encodeTreeItem(item TreeItem) map[string]any {
	fields := map[string]any{
		"text": item.Text, "icon": item.Icon, "tooltip": item.Tooltip, "value": item.Value, "expanded": item.Expanded, "lazy": item.Lazy,
	}
	if item.Color != (geom.Color{}) {
		fields["color"] = item.Color
	}
	if len(item.Marks) > 0 {
		fields["marks"] = registry.Export(item.Marks)
	}
	if item.Children != nil {
		fields["children"] = encodeTreeItems(item.Children)
	}
	return fields
}

func encodeTreeItems(items []TreeItem) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = encodeTreeItem(item)
	}
	return values
}

func (p *Plugin) registerTree() {
	const forms = "An item is a text, or { text, icon, tooltip, color, marks, value, expanded, lazy, children }."
	k := define[Tree](p, class{
		Name: "Tree", Base: baseClass, Type: "Tree", Is: behaves[*trees.Tree],
		Doc: "Items that hold others. Each has a number as its ID; 0 stands for none, and as a parent for the top level.",
	})
	k.property("items", "A copy of all its items, nested. Setting it gives them new IDs. "+forms,
		func(t Tree) []any { return encodeTreeItems(t.Items()) },
		func(t Tree, values []any) error {
			items, err := decodeTreeItems(values)
			if err != nil {
				return err
			}
			return t.SetItems(items)
		})
	k.property("count", "How many items it has, at all levels.", Tree.Count, nil)
	k.property("selected", "The selected item, the first of several, or 0. Setting it scrolls to the item.", Tree.Selected, Tree.SetSelected)
	k.property("selection", "The selected items, from the top.", Tree.Selection, Tree.SetSelection)
	k.property("multiple", "Whether several items can be selected, with Ctrl and Shift.", Tree.Multiple, Tree.SetMultiple)
	k.property("renamable", "Whether F2 edits an item's text.", Tree.Renamable, Tree.SetRenamable)
	k.property("draggable", "Whether the user can drag the selected items.", Tree.Draggable, Tree.SetDraggable)
	k.property("pointed", "The item under the pointer, or 0.", Tree.Pointed, nil)
	k.property("scroll", "How many pixels of rows lie above the view.", Tree.Scroll, Tree.SetScroll)

	k.method("addItem(item, parent?)", "Adds an item after the others in a parent, and returns its ID. "+forms,
		func(t Tree, value any, parent TreeID) (TreeID, error) {
			item, err := decodeTreeItem(value)
			if err != nil {
				return 0, err
			}
			return t.AddItem(item, parent)
		})
	k.method("item(id)", "Returns a copy of an item without its children, or null.", func(t Tree, id TreeID) any {
		if !t.HasItem(id) {
			return nil
		}
		return encodeTreeItem(t.Item(id))
	})
	k.method("setItem(id, item)", "Replaces what an item has, but for its children.", func(t Tree, id TreeID, value any) error {
		item, err := decodeTreeItem(value)
		if err != nil {
			return err
		}
		return t.SetItem(id, item)
	})
	k.method("setItemText(id, text)", "Replaces an item's text.", Tree.SetItemText)
	k.method("removeItem(id)", "Takes an item out with all that is in it, or for 0 all items.", Tree.RemoveItem)
	k.method("moveItem(id, parent, before?)", "Puts an item into a parent, before one of its children or else after them all.", Tree.MoveItem)
	k.method("parentOf(id)", "Returns the item that one is directly in, or 0.", Tree.ParentOf)
	k.method("childrenOf(id?)", "Lists the items that are directly in one, or those of the top level.", Tree.ChildrenOf)
	k.method("expand(id)", "Shows an item's children.", Tree.Expand)
	k.method("collapse(id)", "Hides an item's children.", Tree.Collapse)
	k.method("scrollTo(id)", "Expands what an item is in, and scrolls as little as shows it.", Tree.ScrollTo)
	k.method("editItem(id)", "Lets the user type another text for an item, in its row.", Tree.EditItem)

	k.signal("changed(id)", "The selection has changed.")
	k.signal("accepted(id)", "The user has double clicked an item, or pressed Enter on it.")
	k.signal("expanded(id)", "An item has been expanded.")
	k.signal("collapsed(id)", "An item has been collapsed.")
	k.signal("childrenNeeded(id)", "A lazy item has been expanded, and waits for its children.")
	k.signal("markClicked(id, mark)", "The user has clicked one of an item's marks, which is given by its index.")
	k.signal("renamed(id, text, before)", "The user has given an item another text.")
	k.signal("dropped(ids, parent, before)", "The user has dragged items to a place. To agree, give each to moveItem.")
}
