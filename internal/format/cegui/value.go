package cegui

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxNumber bounds every number, so that sums and products of a few stay finite.
const maxNumber = 1e9

// ParseNumber reads a finite number.
func ParseNumber(text string) (float32, error) {
	// Files written by C++ programmers have "0.5f".
	v, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(text), "f"), 32)
	if err != nil || !(math.Abs(v) <= maxNumber) {
		return 0, fmt.Errorf("%q is not a number between -1e9 and 1e9, such as 0.5", text)
	}
	return float32(v), nil
}

// ParseBool reads true or false, in any letter case, or 1 or 0.
func ParseBool(text string) (bool, error) {
	switch word := strings.TrimSpace(text); {
	case word == "1" || strings.EqualFold(word, "true"):
		return true, nil
	case word == "0" || strings.EqualFold(word, "false"):
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}

// ParseUnified fills values from a text such as "{{0.5,10},{0,20}}", which must
// hold as many numbers. The braces are not checked.
func ParseUnified(text string, values []float32) error {
	n := 0
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		v, err := ParseNumber(word)
		if err != nil {
			return err
		}
		if n < len(values) {
			values[n] = v
		}
		n++
	}
	if n != len(values) {
		return fmt.Errorf("%q has %d numbers, but needs %d: a {scale,offset} for each dimension", text, n, len(values))
	}
	return nil
}

func isSeparator(r rune) bool { return r == '{' || r == '}' || r == ',' || r <= ' ' }

// ParseColour reads AARRGGBB in hexadecimal, or #RRGGBB.
func ParseColour(text string) (uint32, error) {
	digits, web := strings.CutPrefix(strings.TrimSpace(text), "#")
	v, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || web && len(digits) != 6 {
		return 0, fmt.Errorf("%q is not a colour: write AARRGGBB in hexadecimal, or #RRGGBB", text)
	}
	if web {
		v |= 0xFF000000
	}
	return uint32(v), nil
}

// ParseCorners reads one colour, or four as in "tl:FF000000 tr:FF000000 bl:FFFFFFFF br:FFFFFFFF".
func ParseCorners(text string) (Corners, error) {
	if !strings.Contains(text, ":") {
		c, err := ParseColour(text)
		return Corners{c, c, c, c}, err
	}
	var corners Corners
	rest := text
	for i, label := range [...]string{"tl:", "tr:", "bl:", "br:"} {
		var ok bool
		if rest, ok = strings.CutPrefix(strings.TrimSpace(rest), label); !ok {
			return Corners{}, fmt.Errorf("%q is not four colours: write tl:AARRGGBB tr:AARRGGBB bl:AARRGGBB br:AARRGGBB", text)
		}
		var word string
		var err error
		word, rest, _ = strings.Cut(strings.TrimSpace(rest), " ")
		if corners[i], err = ParseColour(word); err != nil {
			return Corners{}, err
		}
	}
	return corners, nil
}

var formats = map[string]Format{
	"LeftAligned": Start, "TopAligned": Start, "Left": Start, "Top": Start,
	"CentreAligned": Centre, "HorzCentred": Centre, "VertCentred": Centre, "Centre": Centre,
	"RightAligned": End, "BottomAligned": End, "Right": End, "Bottom": End,
	"Stretched": Stretched, "Tiled": Tiled, "Fitted": Fitted, "Justified": Justified, "HorzJustified": Justified,
	"WordWrapLeftAligned": WrapStart, "WordWrapCentreAligned": WrapCentre, "WordWrapCentred": WrapCentre,
	"WordWrapRightAligned": WrapEnd, "WordWrapJustified": WrapJustified,
}

// ParseFormat reads a formatting or an alignment in either spelling, such as
// "CentreAligned" or "HorzCentred".
func ParseFormat(text string) (format Format, ok bool) {
	format, ok = formats[strings.TrimSpace(text)]
	return format, ok
}

// ImageName turns the older "set:S image:I" into "S/I", and leaves all else as it is.
func ImageName(text string) string {
	rest, old := strings.CutPrefix(strings.TrimSpace(text), "set:")
	set, image, found := strings.Cut(rest, " image:")
	if !old || !found {
		return text
	}
	return strings.TrimSpace(set) + "/" + strings.TrimSpace(image)
}
