package input

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/internal/plain"
)

// host is the window system.
type host = inside.Host[Key, PointerMode, PointerShape]

// hostLink stands in while there is no host, and brings a new one up to date.
type hostLink struct {
	host
	copied   string
	shown    PointerMode
	gamepads []string
	given    int // how many of those the host has

	shape, cover, shownShape PointerShape
	covered                  bool
}

// setHost says what window there is, or with nil that there is none. Package window calls it.
func (p *Plugin) setHost(h host) {
	p.host.host, p.host.shown, p.host.shownShape, p.host.given = h, PointerFree, ShapeArrow, 0
}

func (h *hostLink) show(mode PointerMode) {
	if h.host == nil {
		return
	}
	if mode != h.shown {
		h.shown = mode
		h.SetPointerMode(mode)
	}
	shape := h.shape
	if h.covered {
		shape = h.cover
	}
	if shape != h.shownShape {
		h.shownShape = shape
		h.SetPointerShape(shape)
	}
	for ; h.given < len(h.gamepads); h.given++ {
		h.AddGamepads(h.gamepads[h.given])
	}
}

func (h *hostLink) keyLabel(k Key) string {
	if h.host == nil {
		return ""
	}
	return h.KeyLabel(k)
}

func (h *hostLink) clipboard() string {
	text := h.copied
	if h.host != nil {
		text = h.Clipboard()
	}
	return strings.ToValidUTF8(text[:min(len(text), maxPaste)], "")
}

// gamepadMappings are the lines of a file in SDL's format.
type gamepadMappings struct{ lines string }

var (
	gamepadGUID    = regexp.MustCompile(`^[0-9a-fA-F]{32}$`)
	gamepadElement = regexp.MustCompile(`^[+-]?(a\d+~?|b\d+|h\d+\.\d+)$`)
	gamepadOutput  = regexp.MustCompile(`^[+-]?([abxy]|back|start|guide|dp(up|down|left|right)|(left|right)(shoulder|stick|trigger|x|y))$`)
)

// parseGamepads refuses what GLFW would: its Go binding keeps that error, and
// panics with it in some later call.
func parseGamepads(data []byte) (*gamepadMappings, error) {
	var kept strings.Builder
	for i, line := range strings.Split(plain.Text(data), "\n") {
		line = strings.TrimSpace(line)
		fields := strings.Split(line, ",")
		if line == "" || line[0] == '#' || fields[0] == "xinput" || fields[0] == "hidapi" || fields[0] == "default" {
			continue // the last three are SDL's own drivers
		}
		if err := checkGamepad(line, fields); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		kept.WriteString(line + "\n")
	}
	return &gamepadMappings{kept.String()}, nil
}

func checkGamepad(line string, fields []string) error {
	const longestLine, longestName = 1023, 127
	switch {
	case len(fields) < 3 || !gamepadGUID.MatchString(fields[0]):
		return errors.New("a mapping starts with a GUID of 32 hexadecimal digits and a name, each followed by a comma")
	case len(line) > longestLine || len(fields[1]) > longestName || strings.ContainsAny(line, "\r\x00"):
		return fmt.Errorf("a mapping is one line of text of at most %d bytes, with a name of at most %d", longestLine, longestName)
	}
	for _, field := range fields[2:] {
		if output, element, _ := strings.Cut(field, ":"); element != "" && gamepadOutput.MatchString(output) && !gamepadElement.MatchString(element) {
			return fmt.Errorf("%q needs a button, axis or hat, such as b0, a1 or h0.4", field)
		}
	}
	return nil
}
