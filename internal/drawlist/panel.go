package drawlist

// PanelTextures is how many textures one draw call of panels can use.
const PanelTextures = 8

// PanelFlags say what a panel makes of its texture.
type PanelFlags uint32

// The flags.
const (
	Untextured   PanelFlags = 1 << iota // it is plain colour
	CoverageOnly                        // the texture is Coverage
	WholeTexture                        // From is in fractions of the texture, and Region is unused
	LinearLight                         // the texture is Rendered
)

// Panel is an upright rectangle of the interface. It is 64 bytes, and is uploaded as it stands. The zero value
// draws nothing.
type Panel struct {
	Box    [4]float32 // left, top, right and bottom, in device pixels
	From   [4]float32 // the same in texels
	Colors [4]uint32  // at the corners in reading order: premultiplied sRGB, with red in the low byte
	Region [4]uint16  // the texels that filtering stays within
	Flags  PanelFlags
	Slot   uint32 // of its batch's textures
}

// PanelBatch is a run of panels that is one draw call. It ends where the next begins.
type PanelBatch struct {
	First    int
	Textures [PanelTextures]*Texture
	Count    int // of Textures
}

// Panels is an interface. Its owner keeps it from frame to frame, and so does the device, which is sent only
// what has changed.
type Panels struct {
	List    []Panel
	Batches []PanelBatch
	Free    []*Texture // no longer used; the frame that shows the panels takes these

	first, end int // of what the device has yet to be sent
}

// Touch notes that the panels from first up to end have changed.
func (p *Panels) Touch(first, end int) {
	if p.first >= p.end {
		p.first, p.end = first, end
	} else if first < end {
		p.first, p.end = min(p.first, first), max(p.end, end)
	}
}

// TakeTouched returns the run of panels that has changed since it was last called.
func (p *Panels) TakeTouched() (first, end int) {
	first, end = min(p.first, len(p.List)), min(p.end, len(p.List))
	p.first, p.end = 0, 0
	return first, end
}

// ShowPanels draws an interface over all else in this frame.
func (b *Builder) ShowPanels(p *Panels) {
	for _, t := range p.Free {
		b.ReleaseTexture(t)
	}
	clear(p.Free)
	if p.Free = p.Free[:0]; b.Active() {
		b.list.Panels = p
	}
}
