// Package look is the editor's skin: its colours, sizes, fonts and icons.
//
// Widgets under the editor's root get it without asking, so a pane makes them as a
// game does, with the default skin's types: gui.Add[gui.Button](row, "ok", "FlatButton").
package look

import "github.com/carina-engine/carina/geom"

// Sizes, in pixels.
const (
	Gap       = 4  // between controls
	Pad       = 6  // round the content of a pane
	RowHeight = 24 // of a button or a field
	IconSize  = 16
)

// Fonts, for gui.Widget.SetFont.
const (
	Font      = "Editor/Sans"
	BoldFont  = "Editor/Bold"
	SmallFont = "Editor/Small"
	MonoFont  = "Editor/Mono"
)

// Types that the editor's skin has beside those of the default skin.
const (
	// SectionType is a Button that heads a group of fields, with its icon and text at the left.
	SectionType = "Section"
	// BarType is a Row with a raised background, for a strip of tools or a notice. See [SetBackground].
	BarType = "Bar"
	// SheetType is a Column with a dock's background. See [SetBackground].
	SheetType = "Sheet"
	// ToolType is a flat CheckBox with an icon, which stays down.
	ToolType = "ToolButton"
	// TabType is a CheckBox that looks like a dock's tab.
	TabType = "Tab"
)

// Colours.
var (
	Backdrop = rgb(0x15181e) // between the docks
	Field    = rgb(0x1b1f27) // edit boxes, lists, graphs and code
	Panel    = rgb(0x262b35) // docks and dialogs
	Raised   = rgb(0x303643) // headings and menus
	Border   = rgb(0x3b4250)

	Control  = rgb(0x394150) // buttons
	Selected = rgb(0x3572c4) // under text

	Text     = rgb(0xdfe3ea)
	Muted    = rgb(0x98a1b1)
	Disabled = rgb(0x646c7b)

	Accent  = rgb(0x6cb2ff) // marks and lines on a dark ground
	Good    = rgb(0x7ddc8c)
	Warning = rgb(0xf2c45a)
	Error   = rgb(0xff7570)

	AxisX = rgb(0xf5566b)
	AxisY = rgb(0x8bd450)
	AxisZ = rgb(0x4d9bf7)
)

func rgb(hex uint32) geom.Color {
	return geom.RGB(float32(hex>>16)/255, float32(hex>>8&0xff)/255, float32(hex&0xff)/255)
}
