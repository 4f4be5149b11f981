package input

import "slices"

// PointerShape is one of the system's pictures for the pointer.
type PointerShape uint8

// The pointer's shapes.
const (
	ShapeArrow PointerShape = iota
	ShapeText
	ShapeHand
	ShapeLeftRight
	ShapeUpDown
	ShapeCross
)

// Names lists the shapes as scripts spell them.
func (PointerShape) Names() []string { return slices.Clone(pointerShapes[:]) }

var pointerShapes = [...]string{"arrow", "text", "hand", "leftRight", "upDown", "cross"}

// SetPointerShape chooses the pointer's picture, from the next frame on.
func (p *Plugin) SetPointerShape(shape PointerShape) {
	if shape <= ShapeCross {
		p.host.shape = shape
	}
}

// PointerShape returns what [Plugin.SetPointerShape] was given.
func (p *Plugin) PointerShape() PointerShape {
	return PointerShape(max(slices.Index(pointerShapes[:], p.recordedWord("input.pointerShape", pointerShapes[p.host.shape])), 0))
}

// coverPointerShape shows a shape in place of the game's, until it is called with
// on false. An interface calls it while the pointer is over a widget.
func (p *Plugin) coverPointerShape(shape PointerShape, on bool) {
	p.host.cover, p.host.covered = shape, on && shape <= ShapeCross
}
