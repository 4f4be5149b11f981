package layouts

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/preview"
)

type (
	length = preview.Length
	rect   = preview.Rect
	// An area is an x, a y, a width and a height.
	area = [4]length
)

// areaProperties gives the lengths that each property sets. An Area has the far edges for the last two.
var areaProperties = map[string][]int{
	"Area": {0, 1, 2, 3}, "Position": {0, 1}, "Size": {2, 3}, "XPosition": {0}, "YPosition": {1}, "Width": {2}, "Height": {3},
}

var (
	lengthNames = [4]string{"XPosition", "YPosition", "Width", "Height"}
	// unified matches a length as CEGUI writes it, and word one as people do.
	unified = regexp.MustCompile(`\{\s*([^\s{},]+)\s*,\s*([^\s{},]+)\s*\}`)
	word    = regexp.MustCompile(`[^\s,]+`)
)

func axis(v geom.Vec2, i int) float32 { return [2]float32{v.X, v.Y}[i] }

func plus(a, b length, times float32) length {
	return length{Share: a.Share + times*b.Share, Pixels: a.Pixels + times*b.Pixels}
}

// decimal writes a number with at most so many decimals.
func decimal(v float32, decimals int) string {
	unit := math.Pow10(decimals)
	return strconv.FormatFloat(math.Round(float64(v)*unit)/unit+0, 'f', -1, 64) // adding 0 turns -0 into 0
}

// plainLength writes a length as in "50%-10".
func plainLength(l length) string {
	share, pixels := decimal(100*l.Share, 4), decimal(l.Pixels, 2)
	switch {
	case share == "0":
		return pixels
	case pixels == "0":
		return share + "%"
	case l.Pixels < 0:
		return share + "%" + pixels
	}
	return share + "%+" + pixels
}

func unifiedLength(l length) string {
	return "{" + decimal(l.Share, 6) + "," + decimal(l.Pixels, 2) + "}"
}

// parseLength reads either spelling.
func parseLength(text string) (l length, err error) {
	percent, pixels, relative := strings.Cut(strings.Join(strings.Fields(text), ""), "%")
	unit := float32(100)
	if found := unified.FindStringSubmatch(text); found != nil {
		percent, pixels, unit = found[1], found[2], 1
	} else if !relative {
		percent, pixels = "0", percent
	} else if pixels == "" {
		pixels = "0"
	}
	share, shareErr := cegui.ParseNumber(percent)
	if l.Pixels, err = cegui.ParseNumber(pixels); err != nil || shareErr != nil {
		return l, fmt.Errorf("%q is not a length such as 20, 50%% or 100%%-20", text)
	}
	l.Share = share / unit
	return l, nil
}

// shifted adds to the lengths in a property's value, and leaves the rest of its spelling.
func shifted(value string, by []length) (string, error) {
	places := word.FindAllStringIndex(value, -1)
	braces := strings.Contains(value, "{")
	if braces {
		places = unified.FindAllStringSubmatchIndex(value, -1)
	}
	if len(places) != len(by) {
		return "", errors.New("it is bound, or has a mistake")
	}
	var splices []splice
	for i, at := range places {
		old, err := parseLength(value[at[0]:at[1]])
		now := plus(old, by[i], 1)
		switch {
		case err != nil:
			return "", err
		case unifiedLength(now) == unifiedLength(old):
		case !braces:
			splices = append(splices, splice{at[0], at[1], plainLength(now)})
		default:
			if by[i].Share != 0 {
				splices = append(splices, splice{at[2], at[3], decimal(now.Share, 6)})
			}
			splices = append(splices, splice{at[4], at[5], decimal(now.Pixels, 2)})
		}
	}
	return apply(value, splices...), nil
}

// areaOf returns a box's lengths, with zero for a size that its content decides.
func areaOf(box preview.Box) area {
	a := box.Area
	for i, sized := range box.Sized {
		if !sized {
			a[2+i] = length{}
		}
	}
	return a
}

// areaFor returns the lengths that would put a box at a rectangle. The shares stay, so that
// it follows its parent as before.
func areaFor(box preview.Box, to rect) area {
	a := areaOf(box)
	for i := range 2 {
		size := axis(to.Size(), i)
		grown := size - axis(box.Rect.Size(), i)
		if grown != 0 && box.Placed {
			a[2+i] = length{Pixels: size}
		} else if grown != 0 {
			a[2+i].Pixels = float32(math.Round(float64(size - a[2+i].Share*axis(box.Base.Size(), i))))
		}
		if !box.Placed {
			a[i].Pixels += axis(to.Min.Sub(box.Rect.Min), i) + box.Align[i]*grown
		}
	}
	return a
}

// setArea changes the lengths that differ, each in the property that now decides it.
func (m *markup) setArea(e *element, old, now area) (string, error) {
	var splices []splice
	if m.dialog {
		for i, name := range [4]string{"xpos", "ypos", "width", "height"} {
			if now[i].Share != 0 {
				return "", errors.New("a dialog's places are in pixels")
			} else if now[i] != old[i] {
				splices = append(splices, m.setAttribute(e, name, decimal(now[i].Pixels, 2)))
			}
		}
		return apply(m.text, splices...), nil
	}
	var written [4]bool
	for _, p := range slices.Backward(e.children) {
		name := cegui.PropertyName(p.get("name"))
		if p.tag != "Property" || areaProperties[name] == nil {
			continue
		}
		var by []length
		for _, i := range areaProperties[name] {
			if by = append(by, length{}); !written[i] {
				by[len(by)-1], written[i] = plus(now[i], old[i], -1), true
			}
			if name == "Area" && i >= 2 {
				by[i] = plus(by[i], by[i-2], 1)
			}
		}
		if !slices.ContainsFunc(by, func(l length) bool { return l != length{} }) {
			continue
		}
		value, err := shifted(p.value(), by)
		if err != nil {
			return "", fmt.Errorf("the %s of line %d cannot be changed here: %w", name, m.line(p), err)
		}
		splices = append(splices, m.setValue(p, value))
	}
	if pairs := m.newLengths(written, old, now); pairs != nil {
		splices = append(splices, m.addProperties(e, pairs...))
	}
	return apply(m.text, splices...), nil
}

// newLengths returns the names and values of the properties for the lengths that none sets yet.
func (m *markup) newLengths(written [4]bool, old, now area) (pairs []string) {
	spell, both := plainLength, "%s %s"
	if m.old || strings.Contains(m.text, `"{{`) { // as CEGUI can read it too
		spell, both = unifiedLength, "{%s,%s}"
	}
	for pair, name := range [2]string{"Position", "Size"} {
		i, j := 2*pair, 2*pair+1
		lacks := func(k int) bool { return !written[k] && now[k] != old[k] }
		if lacks(i) && lacks(j) || pair == 0 && !written[i] && !written[j] && (lacks(i) || lacks(j)) {
			pairs = append(pairs, name, fmt.Sprintf(both, spell(now[i]), spell(now[j])))
			continue
		}
		for _, k := range [2]int{i, j} {
			if lacks(k) {
				pairs = append(pairs, lengthNames[k], spell(now[k]))
			}
		}
	}
	return pairs
}
