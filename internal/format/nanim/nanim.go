// Package nanim reads Nebula2's sampled animations: nanim2 text and nax2 binary.
package nanim

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/plain"
)

// Interpolation says how a curve gets from key to key. The numbers are nax2's.
type Interpolation int32

// The kinds of interpolation.
const (
	None Interpolation = iota
	Step
	Quat
	Linear
)

// File is groups of curves. Every curve's keys are within Keys, and all numbers are finite.
type File struct {
	Groups []Group
	Keys   [][4]float32
}

// Group is curves with keys at the same even times.
type Group struct {
	Timing
	Curves []Curve
}

// Timing is a group's header, laid out as in nax2.
type Timing struct {
	NumCurves, StartKey, NumKeys, Stride int32
	KeyTime, FadeIn                      float32
	Repeat                               int32 // 0 holds the ends
}

// Curve is one animated value, laid out as in nax2.
type Curve struct {
	Interpolation Interpolation
	FirstKey      int32 // -1 if it is Constant throughout
	Animated      int32
	Constant      [4]float32
}

// Decode reads either form.
func Decode(data []byte) (*File, error) {
	f, read := &File{}, (*File).readText
	if bytes.HasPrefix(data, []byte("2XAN")) {
		read = (*File).readBinary
	}
	if err := read(f, data); err != nil {
		return nil, err
	}
	return f, f.check()
}

func (f *File) readBinary(data []byte) (err error) {
	short := errors.New("the file ends before its counts say")
	take := func(into any) {
		if n, failed := binary.Decode(data, binary.LittleEndian, into); failed != nil {
			err = short
		} else {
			data = data[n:]
		}
	}
	// No item is under 16 bytes, so this bounds what a count can allocate.
	room := func(count int32) int32 {
		if err != nil || count < 0 || int(count) > len(data)/16 {
			err = short
			return 0
		}
		return count
	}
	var head struct{ Magic, Groups, Keys int32 }
	take(&head)
	f.Groups = make([]Group, room(head.Groups))
	for i := range f.Groups {
		take(&f.Groups[i].Timing)
	}
	for i := range f.Groups {
		f.Groups[i].Curves = make([]Curve, room(f.Groups[i].NumCurves))
		take(f.Groups[i].Curves)
	}
	f.Keys = make([][4]float32, room(head.Keys))
	take(f.Keys)
	return err
}

func (f *File) readText(data []byte) error {
	typed, number := false, 0
	for line := range strings.Lines(plain.Text(data)) {
		number++
		var err error
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case !typed:
			if typed = slices.Equal(words, []string{"type", "nanim2"}); !typed {
				err = errors.New(`expected "type nanim2"`)
			}
		default:
			err = f.readLine(words[0], words[1:])
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

func (f *File) readLine(keyword string, words []string) (err error) {
	want, known := map[string]int{"numgroups": 1, "numkeys": 1, "group": 7, "curve": 7, "key": 4}[keyword]
	if !known {
		return fmt.Errorf("%.40q starts no line of a nanim2 file", keyword)
	} else if len(words) != want {
		return fmt.Errorf("%s takes %d values, not %d", keyword, want, len(words))
	}
	whole := func(i int) int32 {
		n, bad := strconv.ParseInt(words[i], 10, 32)
		if bad != nil {
			err = fmt.Errorf("expected a whole number, got %.40q", words[i])
		}
		return int32(n)
	}
	number := func(i int) float32 {
		x, bad := strconv.ParseFloat(words[i], 32)
		if bad != nil {
			err = fmt.Errorf("expected a number, got %.40q", words[i])
		}
		return float32(x)
	}
	vector := func(i int) [4]float32 { return [4]float32{number(i), number(i + 1), number(i + 2), number(i + 3)} }
	switch keyword {
	case "group":
		t := Timing{whole(0), whole(1), whole(2), whole(3), number(4), number(5), 0}
		if words[6] == "repeat" {
			t.Repeat = 1
		}
		f.Groups = append(f.Groups, Group{Timing: t})
	case "curve":
		if len(f.Groups) == 0 {
			return errors.New("a curve comes before any group")
		}
		g, kind := &f.Groups[len(f.Groups)-1], max(slices.Index([]string{"none", "step", "quat", "linear"}, words[0]), 0)
		g.Curves = append(g.Curves, Curve{Interpolation(kind), whole(1), whole(2), vector(3)})
	case "key":
		f.Keys = append(f.Keys, vector(0))
	}
	return err
}

func (f *File) check() error {
	infinite := func(v [4]float32) bool {
		return !(max(v[0], v[1], v[2], v[3]) <= math.MaxFloat32 && min(v[0], v[1], v[2], v[3]) >= -math.MaxFloat32)
	}
	if len(f.Groups) == 0 {
		return errors.New("there are no groups of curves")
	} else if i := slices.IndexFunc(f.Keys, infinite); i >= 0 {
		return fmt.Errorf("key %d is not finite", i)
	}
	for i, g := range f.Groups {
		for j, c := range g.Curves {
			last := int64(c.FirstKey) + (int64(g.NumKeys)-1)*int64(g.Stride)
			switch {
			case infinite(c.Constant):
				return fmt.Errorf("group %d, curve %d: its value is not finite", i, j)
			case c.FirstKey == -1:
			case c.FirstKey < 0 || g.NumKeys < 1 || g.Stride < 0 || last >= int64(len(f.Keys)):
				return fmt.Errorf("group %d, curve %d: its keys are not among the file's %d", i, j, len(f.Keys))
			case !(g.KeyTime >= 1e-6):
				return fmt.Errorf("group %d: its keys are %v seconds apart", i, g.KeyTime)
			}
		}
	}
	return nil
}

// Around returns a curve's keys before and after a time, and how far that is on the
// way between them. A group that repeats goes from its last key to its first.
func (f *File) Around(g *Group, c *Curve, seconds float64) (from, to [4]float32, share float32) {
	if c.FirstKey == -1 || c.Interpolation == None {
		return c.Constant, c.Constant, 0
	}
	frame := math.Floor(seconds / float64(g.KeyTime))
	key := func(n float64) [4]float32 {
		count := float64(g.NumKeys)
		if n -= float64(g.StartKey); g.Repeat != 0 {
			n = math.Mod(math.Mod(n, count)+count, count)
		}
		if !(n > 0) {
			n = 0
		}
		return f.Keys[int(c.FirstKey)+int(min(n, count-1))*int(g.Stride)]
	}
	if c.Interpolation != Step {
		share = float32(seconds/float64(g.KeyTime) - frame)
	}
	return key(frame), key(frame + 1), share
}
