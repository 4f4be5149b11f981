// Package movingai reads the .map files of the Moving AI Lab's grid benchmarks.
package movingai

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/carina-engine/carina/internal/suggest"
)

// The limits of a map.
const (
	MaxSide  = 1 << 14
	MaxCells = 1 << 24
)

const (
	passable   = ".GS"  // ground, ground and swamp
	impassable = "@OTW" // out of bounds twice, trees and water
)

// Map is a grid of cells.
type Map struct {
	Width, Height int
	Open          []bool // row by row from the top
}

// CheckSize returns an error if a map of that size is past a limit.
func CheckSize(width, height int) error {
	if width > MaxSide || height > MaxSide || width*height > MaxCells {
		return fmt.Errorf("a grid of %dx%d cells is too large: the limits are %d a side and %d in all", width, height, MaxSide, MaxCells)
	}
	return nil
}

// lines yields the lines of a text that are not blank, trimmed.
type lines struct {
	rest   []byte
	number int
}

func (l *lines) next() (line []byte, ok bool) {
	for len(line) == 0 && len(l.rest) > 0 {
		l.number++
		line = l.rest
		if end := bytes.IndexAny(line, "\r\n"); end < 0 {
			l.rest = nil
		} else if line, l.rest = line[:end], line[end+1:]; line[:end+1][end] == '\r' {
			l.rest = bytes.TrimPrefix(l.rest, []byte("\n"))
		}
		line = bytes.TrimSpace(line)
	}
	return line, len(line) > 0
}

// Decode reads a map. An error starts with its line.
func Decode(data []byte) (*Map, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	m, text := &Map{}, &lines{rest: data}
	if err = m.readHeader(text); err == nil {
		err = m.readRows(text)
	}
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", max(text.number, 1), err)
	}
	return m, nil
}

func (m *Map) readHeader(text *lines) error {
	const longest = 80
	for {
		line, ok := text.next()
		if !ok {
			return errors.New(`the file ends before the line "map"`)
		}
		words := strings.Fields(strings.ToLower(string(line[:min(len(line), longest)])))
		key, value := words[0], strings.Join(words[1:], " ")
		switch key {
		case "type":
			if value != "octile" {
				return fmt.Errorf(`the type is %q, but only "octile" can be read`, value)
			}
		case "width", "height":
			n, err := strconv.Atoi(value)
			if err != nil || n < 1 {
				return fmt.Errorf("the %s is %q, but must be a whole number from 1 to %d", key, value, MaxSide)
			} else if key == "width" {
				m.Width = n
			} else {
				m.Height = n
			}
		case "map":
			if m.Width == 0 || m.Height == 0 {
				return errors.New(`a width and a height must come before "map"`)
			}
			return CheckSize(m.Width, m.Height)
		default:
			return fmt.Errorf("expected type, height, width or map, got %.20q%s", key, suggest.Hint(key, []string{"type", "height", "width", "map"}))
		}
	}
}

func (m *Map) readRows(text *lines) error {
	m.Open = make([]bool, 0, min(m.Width*m.Height, len(text.rest)))
	for y := range m.Height {
		row, ok := text.next()
		if !ok {
			return fmt.Errorf("the file ends after %d rows, but the height is %d", y, m.Height)
		}
		for x, c := range row[:min(len(row), m.Width)] {
			open := strings.IndexByte(passable, c) >= 0
			if !open && strings.IndexByte(impassable, c) < 0 {
				r, _ := utf8.DecodeRune(row[x:])
				return fmt.Errorf("cell [%d, %d] is %q, but must be one of %q if open or %q if blocked", x, y, r, passable, impassable)
			}
			m.Open = append(m.Open, open)
		}
		if len(row) != m.Width {
			return fmt.Errorf("the row has %d cells, but the width is %d", len(row), m.Width)
		}
	}
	if _, more := text.next(); more {
		return fmt.Errorf("there are more rows than the height, %d", m.Height)
	}
	return nil
}
