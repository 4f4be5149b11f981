package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"
)

const (
	glbMagic       = "glTF"
	glbHeader      = 12 // magic, version, length
	glbChunkHeader = 8  // length, type
	chunkJSON      = "JSON"
	chunkBinary    = "BIN\x00"
)

// split returns a file's JSON, and the binary chunk if it is a GLB with one.
func split(data []byte) (text, bin []byte, err error) {
	if !bytes.HasPrefix(data, []byte(glbMagic)) {
		return data, nil, nil
	}
	if len(data) < glbHeader {
		return nil, nil, errors.New("the GLB is cut short within its header")
	}
	if v := binary.LittleEndian.Uint32(data[4:]); v != 2 {
		return nil, nil, fmt.Errorf("GLB version %d is not supported: export it as glTF 2.0", v)
	}
	length := int64(binary.LittleEndian.Uint32(data[8:]))
	if length > int64(len(data)) {
		return nil, nil, fmt.Errorf("the GLB is cut short: its header says %d bytes, and it has %d", length, len(data))
	}
	for at := int64(glbHeader); at+glbChunkHeader <= length; {
		size := int64(binary.LittleEndian.Uint32(data[at:]))
		kind := string(data[at+4 : at+8])
		start := at + glbChunkHeader
		if start+size > length {
			return nil, nil, fmt.Errorf("the GLB chunk at byte %d claims %d bytes, and %d remain", at, size, length-start)
		}
		at = start + size
		if kind == chunkJSON && text == nil {
			text = data[start:at]
		} else if kind == chunkBinary && bin == nil {
			bin = data[start:at]
		}
	}
	if text == nil {
		return nil, nil, errors.New("the GLB has no JSON chunk")
	}
	// Some writers pad with zeros where the format asks for spaces.
	return bytes.TrimRight(text, "\x00"), bin, nil
}

// parse fills d.doc from the JSON.
func (d *decoder) parse(text []byte) error {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if err := recognise(text); err != nil {
		return err
	}
	if err := d.measure(text); err != nil {
		return err
	}
	err := json.Unmarshal(text, &d.doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: invalid JSON: %w", position(text, syntax.Offset-1), err)
	}
	// Version 1 has other types throughout, so its number is the better clue.
	if strings.HasPrefix(d.doc.Asset.Version, "1") {
		return d.checkVersion()
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s: expected %s, found %s",
			position(text, wrong.Offset-1), wrong.Field, describe(wrong.Type), wrong.Value)
	}
	return err
}

// recognise names the usual things that are handed over in place of glTF.
func recognise(text []byte) error {
	start := bytes.TrimLeft(text, " \t\r\n")
	has := func(prefix string) bool { return bytes.HasPrefix(start, []byte(prefix)) }
	switch {
	case len(start) == 0:
		return errors.New("the file is empty")
	case has("\xff\xfe"), has("\xfe\xff"), has("{\x00"), has("\x00{"):
		return errors.New("the file is in UTF-16, and glTF must be UTF-8: save it as UTF-8")
	case has("version https://git-lfs"):
		return errors.New("the file is a Git LFS pointer and not the model: run git lfs pull")
	case has("Kaydara FBX"), has("; FBX"), has("BLENDER"):
		return errors.New("FBX and Blender files are not supported: export the model as glTF 2.0")
	case !has("{"):
		return errors.New(`not a glTF file: it starts with neither "{" nor "glTF"`)
	}
	return nil
}

// measure bounds the nesting, and charges for what the JSON will become: the
// three bytes of "{}," turn into a struct a hundred times their size.
func (d *decoder) measure(text []byte) error {
	const objectCost, itemCost = 256, 16
	var depth int
	var cost int64
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			cost += objectCost
			if depth++; depth > MaxNesting {
				return fmt.Errorf("%s: the JSON nests deeper than the limit of %d", position(text, int64(i)), MaxNesting)
			}
		case '}', ']':
			depth--
		case ',':
			cost += itemCost
			// Whatever stands in a list of objects takes an object's room.
			if depth == 2 || depth == 4 { // the lights are at the second of these
				cost += objectCost
			}
		}
	}
	return d.charge(cost)
}

// position spells a byte offset as an editor shows it.
func position(text []byte, offset int64) string {
	before := text[:max(0, min(offset, int64(len(text))))]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("line %d, column %d", line, column)
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		return "a number within range"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	default:
		return "an object"
	}
}
