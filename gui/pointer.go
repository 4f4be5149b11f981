package gui

import (
	"fmt"

	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/inputx"
)

var pointerShapes = [...]input.PointerShape{
	ui.CursorArrow: input.ShapeArrow, ui.CursorText: input.ShapeText, ui.CursorHand: input.ShapeHand,
	ui.CursorSizeH: input.ShapeLeftRight, ui.CursorSizeV: input.ShapeUpDown, ui.CursorSizeCorner: input.ShapeCross,
}

// shapePointer shows what the mouse would do, while it is the interface's.
func (p *Plugin) shapePointer() {
	inputx.CoverPointerShape(p.input, pointerShapes[p.ctx.Cursor()], p.ctx.WantsPointer())
}

// TooltipDelay returns the seconds that the pointer rests on a widget before its tooltip shows.
func (p *Plugin) TooltipDelay() float32 { return p.context().TooltipDelay }

// SetTooltipDelay sets those seconds.
func (p *Plugin) SetTooltipDelay(seconds float32) error {
	if !(seconds >= 0) {
		return fmt.Errorf("a delay of %v seconds: it must be 0 or more", seconds)
	}
	p.context().TooltipDelay = seconds
	return nil
}
