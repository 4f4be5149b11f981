package locale

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/carina-engine/carina/internal/datafile"
	"github.com/carina-engine/carina/internal/suggest"
)

const (
	version    = 1
	maxNesting = 256
)

// table holds a file's texts by id.
type table map[string]entry

// entry holds a text's forms, by plural category or exact count. It always has
// "other".
type entry map[string]string

func decode(data []byte) (table, error) {
	wide := bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return decodeWorkbook(data, wide && utf8.Valid(data))
	}
	top, _, err := datafile.Decode(data)
	if err != nil {
		return nil, err
	}
	if v, given := top["version"].(int64); given && v != version {
		return nil, fmt.Errorf("it is of version %d, and this game knows %d", v, version)
	} else if given {
		delete(top, "version")
	}
	t := table{}
	return t, t.addGroup("", top)
}

func (t table) addGroup(prefix string, group map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(group)) {
		id := prefix + name
		inner, isTable := group[name].(map[string]any)
		text, isText := group[name].(string)
		var err error
		switch {
		case t[id] != nil:
			err = fmt.Errorf("%s is given twice", id)
		case isText:
			t[id] = entry{"other": text}
		case !isTable:
			err = fmt.Errorf("%s: expected a text in quotes, or a table", id)
		case isPlural(inner):
			t[id], err = pluralOf(id, inner)
		default:
			err = t.addGroup(id+".", inner)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isForm(name string) bool {
	_, err := strconv.ParseUint(name, 10, 32)
	_, known := forms[name]
	return known || err == nil
}

// isPlural tells a text's forms from a group of texts: most of its keys are
// forms, and one is a category. So a slip in one key is an error, not a group.
func isPlural(group map[string]any) bool {
	formCount, category := 0, false
	for name := range group {
		if _, known := forms[name]; isForm(name) {
			formCount, category = formCount+1, category || known
		}
	}
	return category && 2*formCount > len(group)
}

func pluralOf(id string, group map[string]any) (entry, error) {
	e := entry{}
	for _, name := range slices.Sorted(maps.Keys(group)) {
		text, ok := group[name].(string)
		if e[name] = text; !isForm(name) {
			return nil, fmt.Errorf("%s: %q is no plural form%s", id, name, suggest.Hint(name, slices.Collect(maps.Keys(forms))))
		} else if !ok {
			return nil, fmt.Errorf("%s.%s: expected a text in quotes", id, name)
		}
	}
	if _, ok := e["other"]; !ok {
		return nil, fmt.Errorf(`%s: a plural needs the form "other"`, id)
	}
	return e, nil
}

// decodeWorkbook reads Excel 2003 XML, in which each sheet's first row names the
// columns ID and Text.
func decodeWorkbook(data []byte, transcoded bool) (table, error) {
	d := xml.NewDecoder(bytes.NewReader(data))
	d.CharsetReader = func(name string, r io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(name)
		if transcoded || err != nil {
			return r, err
		}
		return encoding.NewDecoder().Reader(r), nil
	}
	s := sheet{texts: table{}}
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err == nil {
			err = s.take(token)
		}
		if _, located := errors.AsType[*xml.SyntaxError](err); err != nil && !located {
			line, _ := d.InputPos()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		if err != nil {
			return nil, err
		}
	}
	if !s.found {
		return nil, errors.New("no sheet has the columns ID and Text")
	}
	return s.texts, nil
}

// sheet follows a workbook's tokens.
type sheet struct {
	texts     table
	row       map[int][]byte // by column, from 1
	column    int
	id, text  int // the columns; 0 until the heading is found
	depth     int
	dataDepth int // of the open Data element, or 0
	inComment bool
	found     bool
}

var escapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t")

func (s *sheet) take(token xml.Token) error {
	switch t := token.(type) {
	case xml.StartElement:
		if s.depth++; s.depth > maxNesting {
			return fmt.Errorf("elements are nested more than %d deep", maxNesting)
		}
		s.start(t)
	case xml.CharData:
		if s.dataDepth > 0 && s.row != nil {
			s.row[s.column] = append(s.row[s.column], t...)
		}
	case xml.EndElement:
		if s.depth == s.dataDepth {
			s.dataDepth = 0
		}
		if s.depth--; t.Name.Local == "Row" {
			return s.endRow()
		}
	}
	return nil
}

func (s *sheet) start(t xml.StartElement) {
	switch t.Name.Local {
	case "Worksheet":
		s.id, s.text = 0, 0
	case "Row":
		s.row, s.column = map[int][]byte{}, 0
	case "Cell":
		s.column, s.inComment = s.column+1, false
		for _, a := range t.Attr {
			// Excel leaves empty cells out, and numbers the next.
			if n, err := strconv.Atoi(a.Value); a.Name.Local == "Index" && err == nil {
				s.column = n
			}
		}
	case "Comment":
		s.inComment = true
	case "Data":
		if !s.inComment {
			s.dataDepth = s.depth
		}
	}
}

func (s *sheet) endRow() error {
	if s.id == 0 || s.text == 0 {
		s.id, s.text = 0, 0
		for _, column := range slices.Sorted(maps.Keys(s.row)) {
			switch strings.ToLower(string(bytes.TrimSpace(s.row[column]))) {
			case "id":
				s.id = column
			case "text":
				s.text = column
			}
		}
		s.found = s.found || s.id != 0 && s.text != 0
		return nil
	}
	id := string(bytes.TrimSpace(s.row[s.id]))
	if s.texts[id] != nil {
		return fmt.Errorf("%s is given twice", id)
	} else if id != "" {
		s.texts[id] = entry{"other": escapes.Replace(string(s.row[s.text]))}
	}
	return nil
}
