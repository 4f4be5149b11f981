package repl

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/internal/inside/consolex"
)

var errLongLine = errors.New("a command is longer than the limit of 1 MiB")

// commandReader cuts a stream into pieces that end with a whole command.
type commandReader struct {
	in          *bufio.Reader
	first, line int // of the last piece
	afterReturn bool
}

func newCommandReader(in io.Reader) *commandReader {
	return &commandReader{in: bufio.NewReader(in)}
}

func (r *commandReader) next() (string, error) {
	if r.line == 0 {
		r.detectUTF16()
	}
	var text strings.Builder
	braces := 0
	for r.first = r.line + 1; ; {
		line, err := r.readLine()
		if err != nil && (!errors.Is(err, io.EOF) || consolex.Blank(text.String())) {
			return "", err
		}
		text.WriteString(line)
		// Scanning a long body after each of its lines would be quadratic.
		braces += strings.Count(line, "{") - strings.Count(line, "}")
		mayEnd := text.Len() < 16<<10 || r.first == r.line || braces <= 0 && !strings.HasSuffix(line, "\\\n")
		switch {
		case text.Len() > console.MaxLine+1:
			return "", errLongLine
		case err == nil && (!mayEnd || consolex.Incomplete(text.String())):
		case consolex.Blank(text.String()):
			text.Reset()
			r.first, braces = r.line+1, 0
		default:
			return text.String(), nil
		}
	}
}

func (r *commandReader) detectUTF16() {
	if mark, _ := r.in.Peek(1); len(mark) == 1 && mark[0] >= 0xfe {
		r.in = bufio.NewReader(transform.NewReader(r.in, unicode.BOMOverride(transform.Nop)))
	}
}

// readLine returns a line with a newline, whatever ended it. It keeps no more
// of a long one than shows that it is too long.
func (r *commandReader) readLine() (string, error) {
	var line []byte
	for {
		c, err := r.in.ReadByte()
		skip := c == '\n' && r.afterReturn
		switch r.afterReturn = c == '\r'; {
		case err != nil && len(line) == 0:
			return "", err
		case skip:
		case err != nil, c == '\n', c == '\r':
			r.line++
			return string(line) + "\n", nil
		case len(line) <= console.MaxLine:
			line = append(line, c)
		}
	}
}

// place words an error of the last piece with its line in the stream.
func (r *commandReader) place(prefix string, err error) error {
	line, message := 1, err.Error()
	if _, scanned := fmt.Sscanf(message, "line %d:", &line); scanned == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	return fmt.Errorf("%s%d: %s", prefix, r.first+line-1, message)
}
