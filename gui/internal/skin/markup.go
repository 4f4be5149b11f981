package skin

import (
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// style is what the tags so far have set.
type style struct {
	font      *Font
	colour    uint32
	padding   Rect // left and top, right and bottom
	align     cegui.Format
	imageSize geom.Vec2 // an axis that is 0 has the image's own
}

// piece is a run of text in one style, or an image.
type piece struct {
	style
	text  string
	image *Image
}

var markupEscaper = strings.NewReplacer(`\`, `\\`, `[`, `\[`)

// EscapeMarkup returns the markup that writes a text as it stands.
func EscapeMarkup(plain string) string { return markupEscaper.Replace(plain) }

// parseMarkup splits a text at its tags. Brackets that hold no tag, as in "[Esc]", are written as they stand.
func parseMarkup(s string, font *Font) []piece {
	var pieces []piece
	var run strings.Builder
	now := style{font: font, colour: White[0], align: cegui.End}
	flush := func() {
		if run.Len() > 0 {
			pieces = append(pieces, piece{style: now, text: run.String()})
			run.Reset()
		}
	}
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (s[i+1] == '[' || s[i+1] == '\\') {
			i++
		} else if name, value, length := tagAt(s[i:]); length > 0 {
			flush()
			if name != "image" {
				now.set(name, value, font)
			} else if img := font.library.imageAt(cegui.Pos{}, value); img != nil {
				pieces = append(pieces, piece{style: now, image: img})
			}
			i += length - 1
			continue
		}
		run.WriteByte(s[i])
	}
	flush()
	return pieces
}

// maxTag is the length of the longest tag.
const maxTag = 300

// tagAt reads a tag such as [name='value'] from the start of a text. Without one the length is 0.
func tagAt(s string) (name, value string, length int) {
	if s[0] != '[' {
		return "", "", 0
	}
	inside, _, closed := strings.Cut(s[1:min(len(s), maxTag)], "]")
	name, value, _ = strings.Cut(inside, "=")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !closed || len(value) < 2 || value[0] != '\'' || value[len(value)-1] != '\'' || strings.ContainsAny(name, "[ ") {
		return "", "", 0
	}
	return name, value[1 : len(value)-1], len(inside) + 2
}

// set obeys a tag. An empty value brings back the default.
func (s *style) set(name, value string, base *Font) {
	l := base.library
	number := func(text string) float32 {
		v, err := cegui.ParseNumber(text)
		if err != nil && text != "" {
			l.Warnf("the tag [%s='%s']: %v", name, value, err)
		}
		return v
	}
	// field reads one number of a value such as "w:32 h:16".
	field := func(label string) float32 {
		_, rest, _ := strings.Cut(value, label)
		word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
		return number(word)
	}
	switch name {
	case "colour", "color":
		var err error
		if s.colour, err = cegui.ParseColour(value); err != nil {
			if s.colour = White[0]; value != "" {
				l.Warnf("the tag [%s='%s']: %v", name, value, err)
			}
		}
	case "font":
		s.font = l.fontAt(cegui.Pos{}, value, base)
	case "vert-alignment":
		if s.align = cegui.End; value == "top" {
			s.align = cegui.Start
		} else if value == "centre" || value == "center" || value == "stretch" {
			s.align = cegui.Centre
		}
	case "padding":
		s.padding = R(field("l:"), field("t:"), field("r:"), field("b:"))
	case "left-padding":
		s.padding.Min.X = number(value)
	case "top-padding":
		s.padding.Min.Y = number(value)
	case "right-padding":
		s.padding.Max.X = number(value)
	case "bottom-padding":
		s.padding.Max.Y = number(value)
	case "image-size":
		s.imageSize = geom.V2(field("w:"), field("h:"))
	case "image-width":
		s.imageSize.X = number(value)
	case "image-height":
		s.imageSize.Y = number(value)
	case "aspect-lock":
	default:
		l.Warnf("the tag [%s='%s'] is unknown, and left out", name, value)
	}
}
