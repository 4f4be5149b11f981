package cmdline

import (
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// Inks holds the colour of each tone, on a dark ground.
var Inks = [Tones]geom.Color{
	Plain:   geom.RGBA(0.91, 0.92, 0.94, 1),
	Faint:   geom.RGBA(0.62, 0.65, 0.71, 1),
	Echo:    geom.RGBA(0.55, 0.74, 1, 1),
	Warning: geom.RGBA(1, 0.8, 0.35, 1),
	Failure: geom.RGBA(1, 0.46, 0.46, 1),
}

// A View is a console's widgets.
type View struct {
	Log    gui.TextArea
	Prompt gui.Label
	Box    gui.EditBox

	// The break after the last line waits for the next, or the log would end in an empty one.
	ended, begun bool
}

// Alive reports whether all the widgets are there.
func (v *View) Alive() bool { return v.Log.Alive() && v.Prompt.Alive() && v.Box.Alive() }

// Print adds to the log.
func (v *View) Print(p Piece) {
	text, ended := strings.CutSuffix(p.Text, "\n")
	if text = strings.TrimSuffix(text, "\r"); v.ended || v.begun && p.Apart {
		text = "\n" + text
	}
	v.Log.Append(text, Inks[p.Tone])
	v.ended, v.begun = ended, true
}

// Clear empties the log.
func (v *View) Clear() {
	v.Log.SetText("")
	v.ended, v.begun = false, false
}
