package glsl

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
)

// clean returns a file as plain ASCII with line feeds and without comments, since drivers disagree about
// everything else. Every line keeps its number.
func clean(name string, data []byte) (string, error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(decode(data), "\uFEFF"))
	var out strings.Builder
	line, skip := 1, 0
	for i, c := range text {
		switch rest := text[i:]; {
		case c == '\n':
			line++
			out.WriteByte('\n')
		case i < skip:
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			skip = i + len(comment)
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				return "", fault(name, line, "this comment has no end")
			}
			skip = i + end + 4
			out.WriteByte(' ')
		case unicode.IsSpace(c):
			out.WriteByte(' ')
		case c >= ' ' && c <= '~':
			out.WriteRune(c)
		default:
			sofar := out.String()
			if word, _ := directive(sofar[strings.LastIndexByte(sofar, '\n')+1:]); word != "include" || c < ' ' {
				return "", fault(name, line, "%q may stand only in a comment", c)
			}
			out.WriteRune(c)
		}
	}
	return out.String(), nil
}

// decode also reads UTF-16, which some Windows editors write.
func decode(data []byte) string {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	default:
		return string(data)
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
