package fields

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/carina-engine/carina/network/internal/replica"
	"github.com/carina-engine/carina/network/internal/wire"
)

// Reader builds states. It allocates only for a slice whose items have changed.
type Reader struct {
	replica.State
	Entities wire.Entities
	scratch  []byte
}

// Read appends the fields of the struct at p. old are the blobs that it gave last
// time, or as many empty ones.
func (r *Reader) Read(l *Layout, p unsafe.Pointer, old []string) {
	words, first := r.Words, len(r.Blobs)
	for i := range l.leaves {
		x := &l.leaves[i]
		switch at := unsafe.Add(p, x.offset); x.kind {
		case reflect.String:
			r.Blobs = append(r.Blobs, *(*string)(at))
		case reflect.Slice:
			blob := old[len(r.Blobs)-first]
			if r.scratch = x.appendItems(r.scratch[:0], at, r.Entities); string(r.scratch) != blob {
				blob = string(r.scratch)
			}
			r.Blobs = append(r.Blobs, blob)
		default:
			words = append(words, x.word(at, r.Entities))
		}
	}
	r.Words = words
}

// appendItems appends a slice's items. Nothing at all is an empty slice.
func (x *leaf) appendItems(out []byte, p unsafe.Pointer, entities wire.Entities) []byte {
	items, size := *(*[]struct{})(p), x.typ.Elem().Size()
	if len(items) > 0 || x.item.depth > 1 {
		out = binary.AppendVarint(out, int64(len(items)))
	}
	for i := range uintptr(len(items)) {
		for j := range x.item.leaves {
			y := &x.item.leaves[j]
			switch at := unsafe.Add(unsafe.Pointer(unsafe.SliceData(items)), i*size+y.offset); y.kind {
			case reflect.String:
				out = append(binary.AppendVarint(out, int64(len(*(*string)(at)))), *(*string)(at)...)
			case reflect.Slice:
				out = y.appendItems(out, at, entities)
			default:
				out = binary.AppendVarint(out, y.word(at, entities))
			}
		}
	}
	return out
}

// Write stores what [Reader.Read] gave in the struct at p, with new slices. After
// an error that may be partly written.
func (l *Layout) Write(p unsafe.Pointer, words []int64, blobs []string, entities wire.Entities) (err error) {
	for i := 0; i < len(l.leaves) && err == nil; i++ {
		x := &l.leaves[i]
		switch at := unsafe.Add(p, x.offset); {
		case x.kind == reflect.String:
			*(*string)(at), blobs = blobs[0], blobs[1:]
		case x.kind == reflect.Slice && blobs[0] == "":
			reflect.NewAt(x.typ, at).Elem().SetZero()
			blobs = blobs[1:]
		case x.kind == reflect.Slice:
			in := items{[]byte(blobs[0]), entities, maxDecoded}
			err, blobs = in.read(x, at), blobs[1:]
		default:
			err, words = x.setWord(at, words[0], entities), words[1:]
		}
	}
	return err
}

// maxDecoded is the most memory that one field's slices take.
const maxDecoded = 16 * replica.MaxState

// items is the unread rest of a slice's blob.
type items struct {
	data     []byte
	entities wire.Entities
	room     int64
}

// number reads the next number, which as a length must fit in the rest.
func (in *items) number(x *leaf, length bool) (int64, error) {
	value, n := binary.Varint(in.data)
	if n <= 0 || length && (value < 0 || value > int64(len(in.data)-n)) {
		return 0, fmt.Errorf("%s is malformed", x.field)
	}
	in.data = in.data[n:]
	return value, nil
}

func (in *items) read(x *leaf, p unsafe.Pointer) error {
	n, err := in.number(x, x.kind == reflect.String || x.kind == reflect.Slice)
	switch {
	case err != nil:
		return err
	case x.kind == reflect.String:
		*(*string)(p), in.data = string(in.data[:n]), in.data[n:]
		return nil
	case x.kind != reflect.Slice:
		return x.setWord(p, n, in.entities)
	}
	size := x.typ.Elem().Size()
	if in.room -= n * int64(size); in.room < 0 {
		return fmt.Errorf("%s passes the limit of %d MiB", x.field, maxDecoded>>20)
	}
	slice := reflect.Zero(x.typ)
	if n > 0 {
		slice = reflect.MakeSlice(x.typ, int(n), int(n))
	}
	reflect.NewAt(x.typ, p).Elem().Set(slice)
	for i := range uintptr(n) {
		for j := range x.item.leaves {
			y := &x.item.leaves[j]
			if err := in.read(y, unsafe.Add(slice.UnsafePointer(), i*size+y.offset)); err != nil {
				return err
			}
		}
	}
	return nil
}
