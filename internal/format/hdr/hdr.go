// Package hdr reads Radiance pictures, the .hdr files in which panoramas are shared.
package hdr

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The largest picture.
const (
	maxSide   = 16384
	maxPixels = maxSide * maxSide / 2
)

// Image is a picture in linear light.
type Image struct {
	Width, Height int
	pixels        []byte // three mantissas and an exponent each, in the file's order
	flipX, flipY  bool
}

// At returns the colour of a pixel, counted from the top left.
func (m *Image) At(x, y int) (r, g, b float32) {
	if m.flipX {
		x = m.Width - 1 - x
	}
	if m.flipY {
		y = m.Height - 1 - y
	}
	p := m.pixels[4*(y*m.Width+x):][:4]
	const smallest = 10 // below it the scale is no normal float32
	if p[3] < smallest {
		return 0, 0, 0
	}
	scale := math.Float32frombits(uint32(p[3]-smallest+1) << 23) // 2^(e - 136)
	return float32(p[0]) * scale, float32(p[1]) * scale, float32(p[2]) * scale
}

// Is reports whether data starts as a Radiance picture does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("#?")) }

// Decode reads a picture. Like most programs other than Radiance, it takes the pixels as they are, whatever
// the header says of exposure and primaries.
func Decode(data []byte) (*Image, error) {
	m, data, err := header(data)
	if err != nil {
		return nil, err
	}
	// Memory grows with the rows that are really there, and not with what the header claims.
	row := make([]byte, 4*m.Width)
	for y := range m.Height {
		if data, err = scanline(row, data); err != nil {
			return nil, fmt.Errorf("row %d of %d: %w", y+1, m.Height, err)
		}
		m.pixels = append(m.pixels, row...)
	}
	return m, nil
}

func header(data []byte) (*Image, []byte, error) {
	if !Is(data) {
		return nil, nil, errors.New(`not a Radiance picture: it does not start with "#?"`)
	}
	ended := false
	for number := 1; ; number++ {
		text, rest, ok := bytes.Cut(data, []byte("\n"))
		if !ok {
			return nil, nil, fmt.Errorf("line %d: the file ends within its header", number)
		}
		line := string(bytes.TrimSpace(text))
		if data = rest; ended {
			m, err := resolution(line)
			if err != nil {
				return nil, nil, fmt.Errorf("line %d: %w", number, err)
			}
			return m, data, nil
		}
		if format, ok := strings.CutPrefix(line, "FORMAT="); ok && strings.TrimSpace(format) != "32-bit_rle_rgbe" {
			return nil, nil, fmt.Errorf("line %d: the format is %.40q, but only 32-bit_rle_rgbe is read; save it with RGB colours", number, format)
		}
		ended = line == ""
	}
}

func resolution(line string) (*Image, error) {
	f := strings.Fields(line)
	if len(f) != 4 || f[0] != "-Y" && f[0] != "+Y" || f[2] != "+X" && f[2] != "-X" {
		return nil, fmt.Errorf(`expected a size such as "-Y 512 +X 1024", found %.40q`, line)
	}
	height, errY := strconv.Atoi(f[1])
	width, errX := strconv.Atoi(f[3])
	if errX != nil || errY != nil || min(width, height) < 1 || max(width, height) > maxSide || width*height > maxPixels {
		return nil, fmt.Errorf("the size is %.12s by %.12s, but must be from 1 by 1 to %d by %d", f[3], f[1], maxSide, maxSide/2)
	}
	return &Image{Width: width, Height: height, flipY: f[0] == "+Y", flipX: f[2] == "-X"}, nil
}

var (
	errShort   = errors.New("the file is cut short")
	errOverrun = errors.New("a run does not fit in the row")
)

// scanline fills row, and returns the rest of data.
func scanline(row, data []byte) ([]byte, error) {
	width := len(row) / 4
	if width < 8 || len(data) < 4 || data[0] != 2 || data[1] != 2 || data[2] >= 128 {
		return wholePixels(row, data)
	}
	if n := int(data[2])<<8 | int(data[3]); n != width {
		return nil, fmt.Errorf("it has %d pixels, but the picture is %d wide", n, width)
	}
	data = data[4:]
	for channel := range 4 {
		for x := 0; x < width; {
			if len(data) < 2 {
				return nil, errShort
			}
			n, stored, step := int(data[0]), int(data[0]), 1
			if n > 128 {
				n, stored, step = n-128, 1, 0
			}
			if n == 0 || x+n > width {
				return nil, errOverrun
			} else if len(data) <= stored {
				return nil, errShort
			}
			for i := range n {
				row[4*(x+i)+channel] = data[1+i*step]
			}
			x, data = x+n, data[1+stored:]
		}
	}
	return data, nil
}

// wholePixels reads the older form of a row, in which the pixel (1, 1, 1, n) repeats the one before it. Several
// of those together are the digits of one count, lowest first.
func wholePixels(row, data []byte) ([]byte, error) {
	for at, shift := 0, 0; at < len(row); data = data[4:] {
		if len(data) < 4 {
			return nil, errShort
		}
		if data[0] != 1 || data[1] != 1 || data[2] != 1 {
			at, shift = at+copy(row[at:], data[:4]), 0
			continue
		}
		n := int(data[3]) << shift
		if at == 0 || shift > 8 || at+4*n > len(row) {
			return nil, errOverrun
		}
		for range n {
			at += copy(row[at:], row[at-4:at])
		}
		shift += 8
	}
	return data, nil
}
