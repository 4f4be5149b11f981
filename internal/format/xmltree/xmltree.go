// Package xmltree reads an XML file, in any common encoding, into a tree whose
// elements know their lines.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// The limits of a file.
const (
	MaxSize    = 64 << 20
	MaxNesting = 256
)

// Element is a node of the tree. Names lose their namespace.
type Element struct {
	Tag        string
	Line       int // where it starts
	Attributes []Attribute
	Children   []*Element
	Text       string // what stands between its tags, if it has no children
}

// Attribute is a name and a value.
type Attribute struct{ Name, Value string }

type lineError struct {
	line  int
	cause string
}

// Parse returns the root element. An error starts with "name:line: ".
func Parse(name string, data []byte) (*Element, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s:1: the file is larger than the limit of %d MiB", name, MaxSize>>20)
	}
	var root *Element
	text, failure := decode(data)
	if failure == nil {
		root, failure = read(text)
	}
	if failure != nil {
		return nil, fmt.Errorf("%s:%d: %s", name, failure.line, failure.cause)
	}
	return root, nil
}

// EncodingOf finds a file's encoding by its first bytes, or else its declaration.
func EncodingOf(data []byte) string {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case starts("\xff\xfe") || starts("<\x00"):
		return "UTF-16LE"
	case starts("\xfe\xff") || starts("\x00<"):
		return "UTF-16BE"
	case starts("\xef\xbb\xbf"):
		return "UTF-8"
	}
	declaration := regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)["']`)
	found := declaration.FindSubmatch(data[:min(len(data), 1024)])
	// A declaration that could be read as bytes is not in UTF-16, whatever it says.
	if found == nil || strings.HasPrefix(strings.ToUpper(string(found[1])), "UTF") {
		return "UTF-8"
	}
	return string(found[1])
}

// decode returns a file as UTF-8, with line feeds for line ends.
func decode(data []byte) ([]byte, *lineError) {
	name := EncodingOf(data)
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, &lineError{1, fmt.Sprintf("the encoding %q is unknown: save the file as UTF-8", name)}
	}
	if encoding != unicode.UTF8 {
		if data, err = encoding.NewDecoder().Bytes(data); err != nil {
			return nil, &lineError{1, fmt.Sprintf("the file is not in %s: %v", name, err)}
		}
	}
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if encoding == unicode.UTF8 && utf8.Valid(data) || strings.HasPrefix(name, "UTF-16") {
		return data, nil
	}
	if at := bytes.IndexRune(data, utf8.RuneError); at >= 0 {
		return nil, &lineError{1 + bytes.Count(data[:at], []byte("\n")), fmt.Sprintf(
			`the text is not in %s: save the file as UTF-8, or name its encoding on its first line, as in <?xml version="1.0" encoding="GBK"?>`, name)}
	}
	return data, nil
}

func read(text []byte) (*Element, *lineError) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var (
		root    *Element
		open    []*Element
		content []byte
	)
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			break
		} else if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, &lineError{syntax.Line, "malformed XML: " + syntax.Msg}
		} else if err != nil {
			return nil, &lineError{line, "malformed XML: " + strings.TrimPrefix(err.Error(), "xml: ")}
		}
		switch t := token.(type) {
		case xml.StartElement:
			e, failure := newElement(t, line)
			switch {
			case failure != nil:
				return nil, failure
			case len(open) >= MaxNesting:
				return nil, &lineError{line, fmt.Sprintf("elements are nested more than %d deep", MaxNesting)}
			case len(open) > 0:
				parent := open[len(open)-1]
				parent.Children = append(parent.Children, e)
			case root != nil:
				return nil, &lineError{line, fmt.Sprintf("malformed XML: <%s> comes after the end of <%s>, which must hold everything", e.Tag, root.Tag)}
			default:
				root = e
			}
			open, content = append(open, e), content[:0]
		case xml.CharData:
			content = append(content, t...)
		case xml.EndElement:
			if len(open) == 0 {
				return nil, &lineError{line, fmt.Sprintf("malformed XML: </%s> closes nothing", t.Name.Local)}
			}
			e := open[len(open)-1]
			if e.Tag != t.Name.Local {
				return nil, &lineError{line, fmt.Sprintf("malformed XML: </%s> comes while the <%s> of line %d is open", t.Name.Local, e.Tag, e.Line)}
			}
			if open = open[:len(open)-1]; len(e.Children) == 0 {
				e.Text = string(content)
			}
		}
	}
	if len(open) > 0 {
		e := open[len(open)-1]
		return nil, &lineError{e.Line, fmt.Sprintf("malformed XML: <%s> is never closed", e.Tag)}
	}
	if root == nil {
		return nil, &lineError{1, "the file holds no XML element"}
	}
	return root, nil
}

// maxAttributes keeps the search for a repeated attribute cheap.
const maxAttributes = 256

func newElement(start xml.StartElement, line int) (*Element, *lineError) {
	e := &Element{Tag: start.Name.Local, Line: line, Attributes: make([]Attribute, 0, len(start.Attr))}
	if len(start.Attr) > maxAttributes {
		return nil, &lineError{line, fmt.Sprintf("<%s> has more than %d attributes", e.Tag, maxAttributes)}
	}
	for _, a := range start.Attr {
		if a.Name.Space != "" || a.Name.Local == "xmlns" {
			continue // namespaces, and the place of a schema
		}
		for _, earlier := range e.Attributes {
			if earlier.Name == a.Name.Local {
				return nil, &lineError{line, fmt.Sprintf("malformed XML: <%s> has the attribute %s twice", e.Tag, earlier.Name)}
			}
		}
		e.Attributes = append(e.Attributes, Attribute{a.Name.Local, a.Value})
	}
	return e, nil
}
