package code

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/format/xmltree"
)

// The limits of a file, in bytes.
const (
	maxSize = 8 << 20
	maxLine = 100_000
)

const (
	byteOrderMark = "\ufeff"
	utf8Name      = "UTF-8"
)

// format is how a file holds its text, which is edited with line feeds and no mark.
type format struct {
	encoding string
	marked   bool
	end      string // of most lines
	mixed    string // the text as it was read, if its lines end in several ways
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode returns a file's text, or refuses one whose bytes could not be written back as they are.
func decode(file asset.ID, data []byte) (text string, f format, err error) {
	const elsewhere = "; open it in another editor"
	if len(data) > maxSize {
		return "", f, fmt.Errorf("%s has %.1f MiB, and the limit for a text is %d MiB%s", file, float64(len(data))/(1<<20), maxSize>>20, elsewhere)
	}
	f.encoding, text = xmltree.EncodingOf(data), string(data)
	if charset, unknown := htmlindex.Get(f.encoding); unknown != nil {
		f.encoding = utf8Name // so that the declaration can be repaired
	} else if f.encoding != utf8Name {
		text, err = charset.NewDecoder().String(text)
		if back, lossy := charset.NewEncoder().String(text); err != nil || lossy != nil || back != string(data) {
			return "", f, fmt.Errorf("%s is not a text in %s%s", file, f.encoding, elsewhere)
		}
	}
	if strings.Contains(text, "\x00") {
		return "", f, fmt.Errorf("%s is not a text file", file)
	}
	text, f.marked = strings.CutPrefix(text, byteOrderMark)
	counts, number := map[string]int{}, 0
	for line, end := range lines(text) {
		counts[end]++
		if number++; !utf8.ValidString(line) {
			return "", f, fmt.Errorf("%s:%d: this is not UTF-8; convert the file to that in another editor", file, number)
		} else if len(line) > maxLine {
			return "", f, fmt.Errorf("%s:%d: the line is longer than the limit of %d bytes%s", file, number, maxLine, elsewhere)
		}
	}
	f.end = slices.MaxFunc([]string{"\n", "\r\n", "\r"}, func(a, b string) int { return counts[a] - counts[b] })
	if counts[f.end]+counts[""] < number {
		f.mixed = text
	}
	return lineEnds.Replace(text), f, nil
}

// lines yields each line and its end. The last has none, and may be empty.
func lines(text string) iter.Seq2[string, string] {
	return func(yield func(line, end string) bool) {
		for {
			at, n := strings.IndexAny(text, "\r\n"), 1
			if at < 0 {
				yield(text, "")
				return
			} else if strings.HasPrefix(text[at:], "\r\n") {
				n = 2
			}
			if !yield(text[:at], text[at:at+n]) {
				return
			}
			text = text[at+n:]
		}
	}
}

// encode returns the bytes of a text. XML follows its declaration, and spells by number
// the characters that its encoding lacks.
func (f format) encode(text string) ([]byte, error) {
	if f.mixed != "" {
		text = f.mixEnds(text)
	} else {
		text = strings.ReplaceAll(text, "\n", f.end)
	}
	if f.marked {
		text = byteOrderMark + text
	}
	data, name := []byte(text), f.encoding
	if !strings.HasPrefix(name, "UTF-16") {
		name = xmltree.EncodingOf(data)
	}
	if charset, unknown := htmlindex.Get(name); unknown == nil && name != utf8Name {
		return encoding.HTMLEscapeUnsupported(charset.NewEncoder()).Bytes(data)
	}
	return data, nil
}

// mixEnds gives the lines that were read the ends that they had.
func (f format) mixEnds(text string) string {
	var old, ends []string
	for line, end := range lines(f.mixed) {
		old, ends = append(old, line), append(ends, end)
	}
	now := strings.Split(text, "\n")
	head, tail, most := 0, 0, min(len(old), len(now))
	for head < most && old[head] == now[head] {
		head++
	}
	for head+tail < most && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	between := map[string][]string{}
	for i := head; i < len(old)-tail; i++ {
		between[old[i]] = append(between[old[i]], ends[i])
	}
	var out bytes.Buffer
	for i, line := range now[:len(now)-1] {
		var end string
		switch known := between[line]; {
		case i >= len(now)-tail:
			end = ends[i+len(old)-len(now)]
		case i >= head && len(known) > 0:
			end, between[line] = known[0], known[1:]
		case i < head || len(old) == len(now):
			end = ends[i]
		}
		if end == "" {
			end = f.end
		}
		if out.WriteString(line); end == "\n" && bytes.HasSuffix(out.Bytes(), []byte("\r")) {
			end = "\r\n" // or the two would be read as one
		}
		out.WriteString(end)
	}
	return out.String() + now[len(now)-1]
}

// String names the format for the user.
func (f format) String() string {
	name, end := f.encoding, map[string]string{"\n": "LF", "\r\n": "CRLF", "\r": "CR"}[f.end]
	if f.marked {
		name += " with BOM"
	}
	if f.mixed != "" {
		end = "mixed line ends"
	}
	return name + "   " + end
}

// indentOf returns how many spaces make a level in a text, 0 for tabs, or otherwise if nothing is indented.
func indentOf(text string, otherwise int) int {
	const widest = 8
	var votes [widest + 1]int
	before := 0
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " ")
		depth := len(line) - len(rest)
		switch {
		case strings.TrimSpace(line) == "" || rest[0] == '*': // as in a comment's block
			continue
		case line[0] == '\t':
			votes[0]++
		case depth > before && depth-before <= widest:
			votes[depth-before]++
		}
		before = depth
	}
	if most := slices.Max(votes[:]); most > 0 {
		return slices.Index(votes[:], most)
	}
	return otherwise
}
