package cegui

import "cmp"

const (
	colourTags    = "Colours Colour ColourProperty ColourRectProperty"
	componentTags = "Area HorzFormat VertFormat HorzFormatProperty VertFormatProperty " + colourTags
)

// colours reads one of the colourTags.
func (e element) colours(c *Colours) {
	colour := func(name string) uint32 { return parsed(e, name, White[0], ParseColour) }
	switch e.Tag {
	case "Colours":
		e.allow("topLeft topRight bottomLeft bottomRight")
		c.Corners = Corners{colour("topLeft"), colour("topRight"), colour("bottomLeft"), colour("bottomRight")}
	case "Colour":
		e.allow("colour")
		all := colour("colour")
		c.Corners = Corners{all, all, all, all}
	default:
		c.Property = e.namedProperty()
	}
}

// namedProperty reads an element that only names a property.
func (e element) namedProperty() string {
	e.allow("name component type")
	return e.propertyName(e.need("name"))
}

func (e element) section() Section {
	e.allow("name")
	s := Section{Pos: e.pos(), Name: e.need("name"), Colours: Colours{Corners: White}}
	for _, c := range e.children("FrameComponent ImageryComponent TextComponent " + colourTags) {
		switch c.Tag {
		case "FrameComponent":
			s.Frames = append(s.Frames, c.frameComponent())
		case "ImageryComponent":
			s.Images = append(s.Images, c.imageComponent())
		case "TextComponent":
			s.Texts = append(s.Texts, c.textComponent())
		default:
			c.colours(&s.Colours)
		}
	}
	return s
}

func (e element) component() Component {
	e.allow("")
	return Component{e.pos(), wholeArea(e.pos()), Colours{Corners: White}}
}

// common reads one of the componentTags.
func (e element) common(c *Component, horz, vert *Formatting) {
	switch e.Tag {
	case "Area":
		c.Area = e.area()
	case "HorzFormat":
		horz.Format = e.format()
	case "VertFormat":
		vert.Format = e.format()
	case "HorzFormatProperty":
		horz.Property = e.namedProperty()
	case "VertFormatProperty":
		vert.Property = e.namedProperty()
	default:
		e.colours(&c.Colours)
	}
}

func (e element) format() Format {
	e.allow("type component")
	return choice(e, "type", formats)
}

// imageName reads the name of an image in either spelling.
func (e element) imageName() string {
	if set := e.get("imageset"); set != "" {
		return set + "/" + e.get("image")
	}
	return e.get("name")
}

// image reads an Image or ImageProperty element.
func (e element) image() ImageRef {
	if e.Tag == "ImageProperty" {
		return ImageRef{Property: e.namedProperty()}
	}
	e.allow("name component imageset image type")
	return ImageRef{Name: e.imageName()}
}

func (e element) imageComponent() ImageComponent {
	ic := ImageComponent{Component: e.component()}
	for _, c := range e.children("Image ImageProperty " + componentTags) {
		if c.Tag == "Image" || c.Tag == "ImageProperty" {
			ic.Image = c.image()
		} else {
			c.common(&ic.Component, &ic.Horz, &ic.Vert)
		}
	}
	return ic
}

var frameParts = map[string]int{
	"Background": PartBackground, "TopLeftCorner": PartTopLeft, "TopRightCorner": PartTopRight,
	"BottomLeftCorner": PartBottomLeft, "BottomRightCorner": PartBottomRight,
	"LeftEdge": PartLeft, "RightEdge": PartRight, "TopEdge": PartTop, "BottomEdge": PartBottom,
}

func (e element) frameComponent() FrameComponent {
	fc := FrameComponent{Component: e.component()}
	for i := range fc.Parts {
		fc.Parts[i].Horz.Format, fc.Parts[i].Vert.Format = Stretched, Stretched
	}
	for _, c := range e.children("Image ImageProperty " + componentTags) {
		isImage := c.Tag == "Image" || c.Tag == "ImageProperty"
		part := &fc.Parts[PartBackground]
		if c.get("component") != "" {
			part = &fc.Parts[choice(c, "component", frameParts)]
		} else if isImage && c.get("type") != "" {
			part = &fc.Parts[choice(c, "type", frameParts)]
		}
		if isImage {
			part.Image = c.image()
		} else {
			c.common(&fc.Component, &part.Horz, &part.Vert)
		}
	}
	return fc
}

func (e element) textComponent() TextComponent {
	tc := TextComponent{Component: e.component()}
	for _, c := range e.children("Text TextProperty FontProperty " + componentTags) {
		switch c.Tag {
		case "Text":
			c.allow("string font")
			tc.Text, tc.Font = cmp.Or(c.text("string"), tc.Text), cmp.Or(c.get("font"), tc.Font)
		case "TextProperty":
			tc.TextProperty = c.namedProperty()
		case "FontProperty":
			tc.FontProperty = c.namedProperty()
		default:
			c.common(&tc.Component, &tc.Horz, &tc.Vert)
		}
	}
	return tc
}
