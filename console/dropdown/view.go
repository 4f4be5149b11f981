package dropdown

import (
	"errors"

	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/cmdline"
)

const (
	// rootName is the console's under /gui. It leaves "console" to the game.
	rootName     = "carina_console"
	height       = 50   // percent of the window
	slideSeconds = 0.12 // to come down
)

// A view is the console's widgets.
type view struct {
	cmdline.View
	root   gui.Widget
	hidden float32 // the share of it that is still above the window
}

// part creates a widget with properties, given as names and values, unless there was an error before.
func part[H gui.Handle](err *error, parent gui.Handle, name, skinType string, properties ...string) (h H) {
	if *err == nil {
		h, *err = gui.Create[H](parent, name, skinType)
	}
	if w, ok := gui.As[gui.Widget](h); ok {
		for i := 0; i < len(properties); i += 2 {
			*err = errors.Join(*err, w.SetProperty(properties[i], properties[i+1]))
		}
	}
	return h
}

func (v *view) build(screen gui.Widget) (err error) {
	if v.root.Alive() {
		v.root.Destroy()
	}
	const clear, ink = "00000000", "FFE7EAF0"
	*v = view{}
	v.root = part[gui.Widget](&err, screen, rootName, "Static",
		"FrameEnabled", "false", "WindowColour", "EE101318", "ModalColour", clear, "Topmost", "true")
	column := part[gui.Column](&err, v.root, "column", "", "Area", "0 0 100% 100%", "Padding", "4 6", "Spacing", "0")
	v.Log = part[gui.TextArea](&err, column, "log", "",
		"Font", "Mono", "ReadOnly", "true", "Stretch", "1", "LineGap", "1",
		"FieldColour", clear, "BorderColour", clear, "TextColour", ink)
	row := part[gui.Row](&err, column, "entry", "", "Padding", "8 0", "Spacing", "6")
	v.Prompt = part[gui.Label](&err, row, "prompt", "", "Font", "Mono")
	v.Box = part[gui.EditBox](&err, row, "line", "",
		"Font", "Mono", "Stretch", "1", "FieldColour", "FF16191F", "BorderColour", "FF3D4452", "TextColour", ink)
	if err == nil {
		err = v.Prompt.SetColor(cmdline.Inks[cmdline.Echo])
		v.root.SetTool(true)
		v.root.SetModal(true)
		v.Log.SetMaxLines(cmdline.KeptLines)
	}
	if err != nil && v.root.Alive() {
		v.root.Destroy()
	}
	return err
}

func (v *view) show(screen gui.Widget) error {
	if !v.Alive() {
		if err := v.build(screen); err != nil {
			return err
		}
	}
	v.hidden = 1
	v.slide(0)
	v.root.SetVisible(true)
	v.Box.Focus()
	return nil
}

func (v *view) hide() {
	if v.root.Alive() {
		v.root.SetVisible(false)
	}
}

// slide brings it further down.
func (v *view) slide(seconds float32) {
	if v.hidden > 0 {
		v.hidden = max(v.hidden-seconds/slideSeconds, 0)
		v.root.SetArea(gui.Px(0), gui.Percent(-height*v.hidden*v.hidden), gui.Percent(100), gui.Percent(height))
	}
}
