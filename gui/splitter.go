package gui

import "github.com/carina-engine/carina/gui/internal/ui"

// Splitter is a bar between two children of a row or a column. Dragging it changes
// their sizes, within their MinSize and MaxSize.
type Splitter struct{ Widget }

// OnMoved calls a function when the user has moved it, and let go. See [Widget.On].
func (s Splitter) OnMoved(call func()) (cancel func()) { return s.hear(ui.Moved, call) }

func (p *Plugin) registerSplitter() {
	k := define[Splitter](p, class{
		Name: "Splitter", Base: baseClass, Type: "Splitter", Is: behaves[*ui.Splitter],
		Doc: "A bar between two children of a row or a column, which is dragged to share the room between them.",
	})
	k.signal("moved()", "The user has moved it, and let go.")
}
