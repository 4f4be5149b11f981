package cegui

// LookFile is a .looknfeel file.
type LookFile struct {
	// Old is set for a file with no version, of 0.5 to 0.7.
	Old      bool
	Looks    []*Look
	Warnings []string
}

// Look is a WidgetLook. Its lists are in the file's order.
type Look struct {
	Pos
	Name, Inherits string
	Definitions    []Definition
	Properties     []Property
	Areas          []NamedArea
	Children       []Child
	Sections       []Section
	States         []State
}

// Definition is a PropertyDefinition, or a PropertyLinkDefinition if it has Targets.
type Definition struct {
	Pos
	Name, Type, Initial string
	Redraw, Layout      bool // on a write
	Targets             []Target
}

// ParentWidget stands for the parent where a child's name is expected.
const ParentWidget = "__parent__"

// Target is where a link leads.
type Target struct {
	Widget   string // a child's path, [ParentWidget], or empty for the widget itself
	Property string // never empty
}

// NamedArea is an area that a widget's behaviour asks for by name.
type NamedArea struct {
	Pos
	Name string
	Area Area
}

// Child is an automatic child.
type Child struct {
	Pos
	Name, Type, Look, Renderer string // the last two may be empty
	Area                       Area
	Horz, Vert                 Format // Start, Centre or End
	Properties                 []Property
}

// Area is a rectangle: four dimensions, or a property, or another named area.
type Area struct {
	Left, Top, Right, Bottom *Dim   // never nil; those left out span the whole widget
	IsWidth, IsHeight        bool   // Right is a width; Bottom is a height
	Property                 string // if set, holds the area as a unified rectangle
	Named, NamedLook         string // if Named is set, the area is that one
}

// DimKind says what a [Dim] measures.
type DimKind uint8

// The kinds of [Dim], with the fields that each uses.
const (
	AbsoluteDim      DimKind = iota // Value
	UnifiedDim                      // Scale, Value (the offset), Of
	ImageDim                        // Name ("Set/Image"), Of
	ImagePropertyDim                // Name (of a property that names an image), Of
	WidgetDim                       // Widget, Of
	FontDim                         // Widget, Name (a font; may be empty), Text, Metric, Value (the padding)
	PropertyDim                     // Widget, Name, Of (NoMeasure for a plain number)
	OperatorDim                     // Op, A, B
)

// Measure is a side or size of a rectangle.
type Measure uint8

// The measures. XPosition and YPosition read as LeftEdge and TopEdge.
const (
	NoMeasure Measure = iota
	LeftEdge
	TopEdge
	RightEdge
	BottomEdge
	Width
	Height
	XOffset
	YOffset
)

// Horizontal reports whether m lies along the x axis.
func (m Measure) Horizontal() bool {
	return m == LeftEdge || m == RightEdge || m == Width || m == XOffset
}

// Metric is what a FontDim takes from a font.
type Metric uint8

// The metrics.
const (
	LineSpacing Metric = iota
	Baseline
	HorzExtent // of Text, or of the widget's text if that is empty
)

// Op is an arithmetic operator.
type Op uint8

// The operators. Noop gives 0.
const (
	Noop Op = iota
	Add
	Subtract
	Multiply
	Divide
	Max
	Min
)

// Dim is a node of a dimension's expression. The older DimOperator becomes an OperatorDim.
type Dim struct {
	Pos
	Kind         DimKind
	Of           Measure
	Metric       Metric
	Op           Op
	Value, Scale float32
	Name         string
	Widget       string // a child's path; empty for the widget itself
	Text         string
	A, B         *Dim // never nil in an OperatorDim
}

// Format places an image, a text or a child along one axis.
type Format uint8

// The formats. Start is left or top, and End is right or bottom.
const (
	Start Format = iota
	Centre
	End
	Stretched
	Tiled
	Fitted // an addition: an image is as large as fits, in its own proportions
	Justified
	WrapStart
	WrapCentre
	WrapEnd
	WrapJustified
)

// Formatting is a format, or the property that holds one. The default is filled
// in: Start, or Stretched for the parts of a frame.
type Formatting struct {
	Format   Format
	Property string // if set, wins; read its value with [ParseFormat]
}

// Corners is four colours as 0xAARRGGBB: top left, top right, bottom left, bottom right.
type Corners [4]uint32

// White is the colours that change nothing.
var White = Corners{0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF}

// Colours is fixed colours, or the property that holds them.
type Colours struct {
	Corners  Corners // White if the file gives none
	Property string  // if set, wins; read its value with [ParseCorners]
}

// ImageRef is an image's name ("Set/Image"), or the property that holds one, or neither.
type ImageRef struct {
	Name, Property string
}

// Section is an ImagerySection. CEGUI draws its frames, then its images, then its texts.
type Section struct {
	Pos
	Name    string
	Colours Colours
	Frames  []FrameComponent
	Images  []ImageComponent
	Texts   []TextComponent
}

// Component is what the three kinds of component share.
type Component struct {
	Pos
	Area    Area
	Colours Colours
}

// ImageComponent is an ImageryComponent.
type ImageComponent struct {
	Component
	Image      ImageRef
	Horz, Vert Formatting
}

// The parts of a frame, which index [FrameComponent.Parts].
const (
	PartBackground = iota
	PartTopLeft
	PartTopRight
	PartBottomLeft
	PartBottomRight
	PartLeft
	PartRight
	PartTop
	PartBottom
	PartCount
)

// FrameComponent is a frame of nine parts, any of which may be absent.
type FrameComponent struct {
	Component
	Parts [PartCount]FramePart
}

// FramePart is one image of a frame. Horz matters to the background and the top
// and bottom edges, and Vert to the background and the sides.
type FramePart struct {
	Image      ImageRef
	Horz, Vert Formatting
}

// TextComponent draws a text. With neither a value nor a property, the text and
// the font are the widget's.
type TextComponent struct {
	Component
	Text, TextProperty string
	Font, FontProperty string
	Horz, Vert         Formatting
}

// State is a StateImagery.
type State struct {
	Pos
	Name      string
	Unclipped bool    // clipped="false": only the display clips it
	Layers    []Layer // by rising priority, which is the order of drawing
}

// Layer is a list of sections to draw.
type Layer struct {
	Priority int
	Sections []SectionRef
}

// SectionRef is a Section element of a layer.
type SectionRef struct {
	Pos
	Look, Section string // Look is empty for the look that the state is in
	Colours       Colours
	// With ControlProperty set, the section is drawn only if that property of
	// ControlWidget equals ControlValue, or is true if ControlValue is empty.
	ControlProperty, ControlValue, ControlWidget string
}
