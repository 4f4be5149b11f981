package renderpath

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/carina-engine/carina/internal/suggest"
)

const (
	maxFileSize = 1 << 20
	maxNesting  = 256
)

// element is a node of a file. Reading an attribute that is malformed records the parser's first error.
type element struct {
	doc        *document
	tag        string
	line       int
	attributes []xml.Attr
	children   []*element
}

// document is one file of a path.
type document struct {
	File
	parser *parser
	strict bool // it is ours and not Nebula's, so what is unknown is an error
}

// text decodes a file as Windows editors may have saved it.
func text(f File) ([]byte, error) {
	if len(f.Data) > maxFileSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of 1 MiB", f.Name)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Data)
	if err == nil && !utf8.Valid(data) {
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), nil
}

// read returns the root element. Text between elements is dropped.
func (d *document) read() (*element, error) {
	data, err := text(d.File)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	top := &element{}
	for open := []*element{top}; ; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, fmt.Errorf("%s:%d: %s", d.Name, syntax.Line, syntax.Msg)
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", d.Name, line, err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			if len(open) > maxNesting {
				return nil, fmt.Errorf("%s:%d: elements are nested more than %d deep", d.Name, line, maxNesting)
			}
			e, parent := &element{doc: d, tag: t.Name.Local, line: line, attributes: t.Attr}, open[len(open)-1]
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		}
	}
	if len(top.children) != 1 || top.children[0].tag != "RenderPath" {
		return nil, fmt.Errorf("%s:1: the file must hold one <RenderPath> element", d.Name)
	}
	return top.children[0], nil
}

func (e *element) where() string { return fmt.Sprintf("%s:%d", e.doc.Name, e.line) }

func (e *element) fail(format string, args ...any) {
	if p := e.doc.parser; p.err == nil {
		p.err = fmt.Errorf("%s: <%s>: %w", e.where(), e.tag, fmt.Errorf(format, args...))
	}
}

// unknown refuses a word in a file of ours, and warns of it in Nebula's.
func (e *element) unknown(kind, word string, known []string) {
	if e.doc.strict {
		e.fail("unknown %s %q%s", kind, word, suggest.Hint(word, known))
	} else {
		path := e.doc.parser.path
		path.Warnings = append(path.Warnings, fmt.Sprintf("%s: <%s>: ignoring the unknown %s %q%s", e.where(), e.tag, kind, word, suggest.Hint(word, known)))
	}
}

// allow checks the names of e's attributes and children against two lists of words.
func (e *element) allow(attributes, children string) {
	known := strings.Fields(attributes)
	for _, a := range e.attributes {
		if a.Name.Space == "" && a.Name.Local != "xmlns" && !slices.Contains(known, a.Name.Local) {
			e.unknown("attribute", a.Name.Local, known)
		}
	}
	known = strings.Fields(children)
	e.children = slices.DeleteFunc(e.children, func(c *element) bool {
		if slices.Contains(known, c.tag) {
			return false
		}
		c.unknown("element", c.tag, known)
		return true
	})
}

func (e *element) get(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func (e *element) need(name string) string {
	value := e.get(name)
	if value == "" {
		e.fail("the attribute %s is missing", name)
	}
	return value
}

// choice returns the index of an attribute's value, which is 0 if it is absent.
func (e *element) choice(name string, values ...string) int {
	value := cmp.Or(e.get(name), values[0])
	i := slices.IndexFunc(values, func(v string) bool { return strings.EqualFold(v, value) })
	if i < 0 {
		e.fail("%s is %q, but must be one of %s", name, value, strings.Join(values, ", "))
	}
	return max(i, 0)
}

func (e *element) flag(name string) bool { return e.choice(name, "No", "Yes", "false", "true")%2 == 1 }

// numbers reads from least to most numbers, and pads them with zeros.
func (e *element) numbers(name string, least, most int) (values [4]float32) {
	words := strings.Fields(e.get(name))
	ok := len(words) >= least && len(words) <= most
	for i := 0; ok && i < len(words); i++ {
		v, err := strconv.ParseFloat(strings.TrimSuffix(words[i], ","), 32)
		values[i], ok = float32(v), err == nil && !math.IsNaN(v) && !math.IsInf(v, 0)
	}
	if !ok && most == 1 {
		e.fail("%s is %q, but must be a number, such as 0.5", name, e.get(name))
	} else if !ok {
		e.fail("%s is %q, but must be %d to %d numbers with spaces between them", name, e.get(name), least, most)
	}
	return values
}

// number reads an attribute that may be absent.
func (e *element) number(name string, absent, least, most float32) float32 {
	if e.get(name) == "" {
		return absent
	}
	v := e.numbers(name, 1, 1)[0]
	if v < least || v > most {
		e.fail("%s is %v, but must be from %v to %v", name, v, least, most)
	}
	return v
}
