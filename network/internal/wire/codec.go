// Package wire turns the values of messages into bytes and back. A value has one
// encoding, and a decoder refuses everything else. docs/network-format.md
// describes the bytes.
package wire

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/naming"
)

// DefaultMax bounds a string's characters and a list's items where no tag does.
const DefaultMax = 1024

// Entities translates between entities and their ids on the network. Zero is
// none on both sides.
type Entities interface {
	IDOf(ecs.Entity) uint64
	EntityOf(id uint64) ecs.Entity
}

// Codec encodes one Go type. It never changes, so goroutines may share it.
type Codec struct {
	typ       reflect.Type
	kind      reflect.Kind
	entity    bool
	secret    bool // the value itself
	secrets   bool // it or a part of it
	most      int  // characters or items
	low, high float64
	names     []string // of an enumeration
	item      *Codec
	fields    []field
	least     int // bytes that a value takes
}

type field struct {
	name  string
	index []int
	*Codec
}

// tags is what a field's tags ask of its value, or of a list's items.
type tags struct {
	most, each int
	low, high  float64
	secret     bool
}

var entityType = reflect.TypeFor[ecs.Entity]()

// For returns the codec of a type made of booleans, numbers, strings, entities,
// arrays, slices and structs. A struct's exported fields may have these tags:
//
//	net:"max=16"      the most characters of a string, or items of a slice
//	net:"each=16"     the same for each item of a slice or an array
//	net:"secret"      see [Codec.Redact]
//	net:"-"           it is not sent
//	min:"0" max:"9"   the range of its numbers
func For(typ reflect.Type) (*Codec, error) {
	return build(typ, tags{low: math.Inf(-1), high: math.Inf(1)}, nil)
}

func build(typ reflect.Type, t tags, outer []reflect.Type) (c *Codec, err error) {
	if slices.Contains(outer, typ) {
		return nil, fmt.Errorf("%v contains itself", typ)
	}
	outer = append(outer, typ)
	c = &Codec{typ: typ, kind: typ.Kind(), secret: t.secret, secrets: t.secret, most: cmp.Or(t.most, DefaultMax), low: t.low, high: t.high, least: 1}
	switch k := c.kind; {
	case typ == entityType:
		c.entity = true
	case k == reflect.Bool, k == reflect.String:
	case k == reflect.Float32, k == reflect.Float64:
		c.least = typ.Bits() / 8
	case k >= reflect.Int && k <= reflect.Uint64:
		if e, ok := reflect.Zero(typ).Interface().(interface{ Names() []string }); ok {
			c.names = e.Names()
			c.low, c.high = max(c.low, 0), min(c.high, float64(len(c.names)-1))
		}
	case k == reflect.Slice, k == reflect.Array:
		if c.item, err = build(typ.Elem(), tags{most: t.each, low: t.low, high: t.high}, outer); err != nil {
			return nil, err
		} else if c.item.least == 0 {
			return nil, fmt.Errorf("the items of %v have nothing to send", typ)
		}
		if c.secrets = c.secrets || c.item.secrets; k == reflect.Array {
			c.least = typ.Len() * c.item.least
		}
	case k == reflect.Struct:
		c.least = 0
		if err := c.addFields(typ, nil, t, outer); err != nil {
			return nil, err
		}
		slices.SortFunc(c.fields, func(a, b field) int { return cmp.Compare(a.name, b.name) })
	default:
		return nil, fmt.Errorf("a %v cannot be sent; use booleans, numbers, strings, entities, arrays, slices and structs", typ)
	}
	if t.most != 0 && c.kind != reflect.String && c.kind != reflect.Slice {
		return nil, fmt.Errorf(`a length suits a string or a slice, not a %v; a number's range is min:"0" max:"9"`, typ)
	}
	return c, nil
}

func (c *Codec) addFields(typ reflect.Type, at []int, inherited tags, outer []reflect.Type) error {
	exported := false
	for sf := range typ.Fields() {
		index := slices.Concat(at, sf.Index)
		name, _, _ := strings.Cut(sf.Tag.Get("carina"), ",")
		t, err := readTags(sf.Tag, inherited)
		switch {
		case sf.Tag.Get("net") == "-":
			exported = true
		case err != nil:
			return fmt.Errorf("%s: %w", sf.Name, err)
		case sf.Anonymous && name == "" && sf.Type.Kind() == reflect.Struct && sf.Type != entityType && !t.secret:
			if exported, err = true, c.addFields(sf.Type, index, t, outer); err != nil {
				return err
			}
		case sf.IsExported():
			if exported = true; name == "" || name == "-" {
				name = naming.LowerFirstWord(sf.Name)
			}
			f := field{name: name, index: index}
			if f.Codec, err = build(sf.Type, t, outer); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			} else if slices.ContainsFunc(c.fields, func(other field) bool { return other.name == name }) {
				return fmt.Errorf("two fields are named %s", name)
			}
			c.fields, c.least, c.secrets = append(c.fields, f), c.least+f.least, c.secrets || f.secrets
		}
	}
	if !exported && typ.NumField() > 0 {
		return fmt.Errorf("%v has no exported field, so nothing of it would arrive", typ)
	}
	return nil
}

func readTags(tag reflect.StructTag, inherited tags) (t tags, err error) {
	t.low, t.high = inherited.low, inherited.high
	for key, bound := range map[string]*float64{"min": &t.low, "max": &t.high} {
		if text, ok := tag.Lookup(key); ok {
			if *bound, err = strconv.ParseFloat(text, 64); err != nil {
				return t, errors.New("the tags min and max must be numbers")
			}
		}
	}
	for option := range strings.SplitSeq(tag.Get("net"), ",") {
		key, text, _ := strings.Cut(strings.TrimSpace(option), "=")
		n, _ := strconv.Atoi(text)
		switch {
		case key == "":
		case key == "secret":
			t.secret = true
		case key == "max" && n > 0:
			t.most = n
		case key == "each" && n > 0:
			t.each = n
		default:
			return t, fmt.Errorf(`the tag net:%q is not max=N, each=N, secret or "-"`, option)
		}
	}
	return t, nil
}

// Shape describes the encoding and its bounds. Two codecs understand each other
// if their shapes are equal.
func (c *Codec) Shape() string {
	text := c.kind.String()
	switch {
	case c.entity:
		text = "entity"
	case c.names != nil:
		return c.secrecy() + strings.Join(c.names, "|")
	case c.kind == reflect.Int, c.kind == reflect.Uint:
		text += "64"
	case c.kind == reflect.String:
		text = fmt.Sprintf("string(%d)", c.most)
	case c.kind == reflect.Slice:
		text = fmt.Sprintf("list(%d) of %s", c.most, c.item.Shape())
	case c.kind == reflect.Array:
		text = fmt.Sprintf("%d of %s", c.typ.Len(), c.item.Shape())
	case c.kind == reflect.Struct:
		parts := make([]string, len(c.fields))
		for i, f := range c.fields {
			parts[i] = f.name + ": " + f.Shape()
		}
		text = "{" + strings.Join(parts, ", ") + "}"
	}
	if c.kind >= reflect.Int && c.kind <= reflect.Float64 && (!math.IsInf(c.low, 0) || !math.IsInf(c.high, 0)) {
		text += fmt.Sprintf("(%v..%v)", c.low, c.high)
	}
	return c.secrecy() + text
}

func (c *Codec) secrecy() string {
	if c.secret {
		return "secret "
	}
	return ""
}

// HasSecrets reports whether any part of the type is tagged secret.
func (c *Codec) HasSecrets() bool { return c.secrets }

// Redact returns an encoded value with its secret parts as empty or as near to
// zero as their bounds allow.
func (c *Codec) Redact(data []byte) ([]byte, error) {
	r := Reader{Data: data}
	clean := c.redact(nil, &r)
	return clean, r.End()
}

func (c *Codec) redact(dst []byte, r *Reader) []byte {
	start := r.Data
	switch {
	case c.secret || !c.secrets:
		if c.read(r, reflect.New(c.typ).Elem(), nil); c.secret {
			return c.blank(dst)
		}
		dst = append(dst, start[:len(start)-len(r.Data)]...)
	case c.kind == reflect.Struct:
		for _, f := range c.fields {
			dst = f.redact(dst, r)
		}
	default:
		n := c.length(r)
		for dst = append(dst, start[:len(start)-len(r.Data)]...); n > 0; n-- {
			dst = c.item.redact(dst, r)
		}
	}
	return dst
}

func (c *Codec) blank(dst []byte) []byte {
	v := reflect.New(c.typ).Elem()
	switch nearest := min(max(0, c.low), c.high); {
	case c.kind == reflect.Struct && !c.entity:
		for _, f := range c.fields {
			dst = f.blank(dst)
		}
		return dst
	case c.kind == reflect.Array:
		for range c.typ.Len() {
			dst = c.item.blank(dst)
		}
		return dst
	case v.CanInt():
		v.SetInt(int64(nearest))
	case v.CanUint():
		v.SetUint(uint64(nearest))
	case v.CanFloat():
		v.SetFloat(nearest)
	}
	dst, _ = c.Append(dst, v, nil) // it is within its bounds
	return dst
}
