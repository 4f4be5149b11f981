package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"unicode/utf8"

	"github.com/carina-engine/carina/ecs"
)

var errText = errors.New("the text is not UTF-8")

// Append encodes v, which has the codec's type. Without entities, each is sent
// as none. An error names the field, and never quotes a secret.
func (c *Codec) Append(dst []byte, v reflect.Value, entities Entities) (_ []byte, err error) {
	switch k := c.kind; {
	case c.entity:
		var id uint64
		if e, _ := reflect.TypeAssert[ecs.Entity](v); entities != nil && !e.IsZero() {
			id = entities.IDOf(e)
		}
		return binary.AppendUvarint(dst, id), nil
	case k == reflect.Bool && v.Bool():
		return append(dst, 1), nil
	case k == reflect.Bool:
		return append(dst, 0), nil
	case k == reflect.Uint8:
		return append(dst, byte(v.Uint())), c.check(float64(v.Uint()))
	case k <= reflect.Int64:
		return binary.AppendVarint(dst, v.Int()), c.check(float64(v.Int()))
	case k <= reflect.Uint64:
		return binary.AppendUvarint(dst, v.Uint()), c.check(float64(v.Uint()))
	case k == reflect.Float32:
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v.Float()))), c.check(v.Float())
	case k == reflect.Float64:
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v.Float())), c.check(v.Float())
	case k == reflect.String:
		return AppendString(dst, v.String()), c.checkText(v.String())
	case k == reflect.Struct:
		for _, f := range c.fields {
			if dst, err = f.Append(dst, v.FieldByIndex(f.index), entities); err != nil {
				return dst, f.blame(err)
			}
		}
		return dst, nil
	case k == reflect.Slice && v.Len() > c.most:
		return dst, c.tooMany(uint64(v.Len()))
	case k == reflect.Slice:
		if dst = binary.AppendUvarint(dst, uint64(v.Len())); c.isBytes() {
			return append(dst, v.Bytes()...), nil
		}
	}
	for i := range v.Len() {
		if dst, err = c.item.Append(dst, v.Index(i), entities); err != nil {
			return dst, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return dst, nil
}

func (f field) blame(err error) error {
	if f.secret && f.kind != reflect.String {
		err = errors.New("the value is out of its bounds")
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

func (c *Codec) isBytes() bool {
	return c.item.kind == reflect.Uint8 && c.item.low <= 0 && c.item.high >= math.MaxUint8
}

func (c *Codec) tooMany(n uint64) error {
	return fmt.Errorf("%d items are more than the %d allowed", n, c.most)
}

func (c *Codec) check(x float64) error {
	low, high := c.low, c.high
	if c.kind == reflect.Float32 { // 0.1 must be within max:"0.1"
		low, high = float64(float32(low)), float64(float32(high))
	}
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return fmt.Errorf("%v is not a finite number", x)
	case x < low || x > high:
		return fmt.Errorf("%v is not from %v to %v", x, c.low, c.high)
	}
	return nil
}

func (c *Codec) checkText(text string) error {
	if !utf8.ValidString(text) {
		return errText
	} else if len(text) > c.most && utf8.RuneCountInString(text) > c.most {
		return fmt.Errorf("the text has more than the %d characters allowed", c.most)
	}
	return nil
}

// Decode reads all of data into v, which has the codec's type and can be set.
// Nothing in v then refers to data. After an error v may be partly written.
func (c *Codec) Decode(data []byte, v reflect.Value, entities Entities) error {
	r := Reader{Data: data}
	c.read(&r, v, entities)
	return r.End()
}

// Read is [Codec.Decode] for a value that more may follow. It returns r's error.
func (c *Codec) Read(r *Reader, v reflect.Value, entities Entities) error {
	c.read(r, v, entities)
	return r.Err
}

func (c *Codec) read(r *Reader, v reflect.Value, entities Entities) {
	switch k := c.kind; {
	case c.entity:
		v.SetZero()
		if id := r.Uint(); id != 0 && entities != nil {
			v.Set(reflect.ValueOf(entities.EntityOf(id)))
		}
	case k == reflect.Bool:
		v.SetBool(r.Bool())
	case k == reflect.Uint8:
		v.SetUint(uint64(r.Byte()))
		r.Fail(c.check(float64(v.Uint())))
	case k <= reflect.Int64:
		x := r.Int()
		if v.SetInt(x); v.Int() != x {
			r.Fail(fmt.Errorf("%d does not fit in an %v", x, k))
		}
		r.Fail(c.check(float64(x)))
	case k <= reflect.Uint64:
		x := r.Uint()
		if v.SetUint(x); v.Uint() != x {
			r.Fail(fmt.Errorf("%d does not fit in a %v", x, k))
		}
		r.Fail(c.check(float64(x)))
	case k == reflect.Float32, k == reflect.Float64:
		v.SetFloat(r.float(c.least))
		r.Fail(c.check(v.Float()))
	case k == reflect.String:
		v.SetString(string(r.Bytes()))
		r.Fail(c.checkText(v.String()))
	case k == reflect.Struct:
		for i := 0; i < len(c.fields) && r.Err == nil; i++ {
			f := c.fields[i]
			if f.read(r, v.FieldByIndex(f.index), entities); r.Err != nil {
				r.Err = f.blame(r.Err)
			}
		}
	default:
		n := c.length(r)
		if k == reflect.Slice {
			v.SetZero()
			v.Grow(n)
			if v.SetLen(n); c.isBytes() {
				copy(v.Bytes(), r.Take(n))
				return
			}
		}
		for i := 0; i < n && r.Err == nil; i++ {
			if c.item.read(r, v.Index(i), entities); r.Err != nil {
				r.Err = fmt.Errorf("item %d: %w", i, r.Err)
			}
		}
	}
}

// length returns how many items follow. It is no more than the data can hold.
func (c *Codec) length(r *Reader) int {
	if c.kind == reflect.Array {
		return c.typ.Len()
	}
	switch n := r.Uint(); {
	case n > uint64(c.most):
		r.Fail(c.tooMany(n))
	case n > uint64(len(r.Data)/c.item.least):
		r.Fail(errShort)
	default:
		return int(n)
	}
	return 0
}
