package cegui

const dimTags = "AbsoluteDim UnifiedDim ImageDim ImagePropertyDim WidgetDim FontDim PropertyDim OperatorDim"

var (
	measures = map[string]Measure{
		"LeftEdge": LeftEdge, "XPosition": LeftEdge, "TopEdge": TopEdge, "YPosition": TopEdge,
		"RightEdge": RightEdge, "BottomEdge": BottomEdge, "Width": Width, "Height": Height,
		"XOffset": XOffset, "YOffset": YOffset,
	}
	metrics   = map[string]Metric{"LineSpacing": LineSpacing, "Baseline": Baseline, "HorzExtent": HorzExtent}
	operators = map[string]Op{"Noop": Noop, "Add": Add, "Subtract": Subtract, "Multiply": Multiply, "Divide": Divide, "Max": Max, "Min": Min}
)

func wholeArea(at Pos) Area {
	dims := &[...]Dim{{Pos: at}, {Pos: at, Kind: UnifiedDim, Scale: 1, Of: Width}, {Pos: at, Kind: UnifiedDim, Scale: 1, Of: Height}}
	return Area{Left: &dims[0], Top: &dims[0], Right: &dims[1], Bottom: &dims[2]}
}

func (e element) area() Area {
	e.allow("")
	a := wholeArea(e.pos())
	for _, c := range e.children("Dim AreaProperty NamedAreaSource") {
		switch c.Tag {
		case "AreaProperty":
			a.Property = c.namedProperty()
		case "NamedAreaSource":
			c.allow("name look")
			a.Named, a.NamedLook = c.need("name"), c.get("look")
		default:
			c.allow("type")
			d := c.operands(1)[0]
			switch side := choice(c, "type", measures); side {
			case LeftEdge:
				a.Left = d
			case TopEdge:
				a.Top = d
			case RightEdge, Width:
				a.Right, a.IsWidth = d, side == Width
			case BottomEdge, Height:
				a.Bottom, a.IsHeight = d, side == Height
			default:
				c.fail("type is %q, which is no side or size of an area", c.get("type"))
			}
		}
	}
	return a
}

// operands reads the n dimensions within an element. One that is missing is zero.
func (e element) operands(n int) (dims [2]*Dim) {
	found := e.children(dimTags)
	if n == 1 && len(found) > 1 {
		found = found[len(found)-1:] // real skins rely on the last one counting
	}
	if len(found) != n {
		e.warn("<%s> holds %d dimensions, and should hold %d", e.Tag, len(found), n)
	}
	for i := range n {
		if i < len(found) {
			dims[i] = found[i].dim()
		} else {
			dims[i] = &Dim{Pos: e.pos()}
		}
	}
	return dims
}

func (e element) dim() *Dim {
	d := &Dim{Pos: e.pos(), Widget: childPath(e.get("widget"))}
	switch e.Tag {
	case "OperatorDim":
		e.allow("op")
		operands := e.operands(2)
		d.Kind, d.Op, d.A, d.B = OperatorDim, choice(e, "op", operators), operands[0], operands[1]
		return d
	case "AbsoluteDim":
		e.allow("value type") // real skins have a type here, to no effect
		d.Value = e.number("value", 0)
	case "UnifiedDim":
		e.allow("scale offset type")
		d.Kind, d.Scale, d.Value, d.Of = UnifiedDim, e.number("scale", 0), e.number("offset", 0), choice(e, "type", measures)
	case "ImageDim":
		e.allow("name imageset image dimension")
		d.Kind, d.Name, d.Of = ImageDim, e.imageName(), choice(e, "dimension", measures)
	case "ImagePropertyDim":
		e.allow("name dimension")
		d.Kind, d.Name, d.Of = ImagePropertyDim, e.propertyName(e.need("name")), choice(e, "dimension", measures)
	case "WidgetDim":
		e.allow("widget dimension")
		d.Kind, d.Of = WidgetDim, choice(e, "dimension", measures)
	case "FontDim":
		e.allow("widget font string type padding")
		d.Kind, d.Name, d.Text = FontDim, e.get("font"), e.text("string")
		d.Metric, d.Value = choice(e, "type", metrics), e.number("padding", 0)
	case "PropertyDim":
		e.allow("widget name type")
		if d.Kind, d.Name = PropertyDim, e.propertyName(e.need("name")); e.get("type") != "" {
			d.Of = choice(e, "type", measures)
		}
	}
	// Before 0.8 an operator and its right operand stood inside the left one, and only the last counted.
	whole := d
	for _, c := range e.children("DimOperator") {
		c.allow("op")
		if op := choice(c, "op", operators); op != Noop {
			whole = &Dim{Pos: c.pos(), Kind: OperatorDim, Op: op, A: d, B: c.operands(1)[0]}
		}
	}
	return whole
}
