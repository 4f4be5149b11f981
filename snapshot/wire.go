package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// maxDecoded bounds what a portable snapshot may decode to, and the work of it.
const maxDecoded = 1 << 30

// ErrDamaged is the kind of error for bytes that no release could have written.
var ErrDamaged = errors.New("the data is damaged")

// refusal carries an error up from deep in a decoder, to [catch].
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func damaged(format string, args ...any) {
	refuse("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// catch also turns the panic of a game's codec or hook into an error, since the
// bytes that led to it came from outside.
func catch(run func()) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case refusal:
			err = value.error
		default:
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	run()
	return nil
}

func must(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

func appendCount(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendText[T string | []byte](b []byte, text T) []byte {
	return append(appendCount(b, len(text)), text...)
}

func appendTexts(b []byte, texts []string) []byte {
	b = appendCount(b, len(texts))
	for _, text := range texts {
		b = appendText(b, text)
	}
	return b
}

func appendPair(b []byte, low, high uint32) []byte {
	return binary.LittleEndian.AppendUint64(b, uint64(high)<<32|uint64(low))
}

// input reads bytes that came from outside.
type input struct {
	data   []byte
	budget *int // what is left of maxDecoded
}

func (in *input) bytes(n int) []byte {
	if n > len(in.data) {
		damaged("it ends too soon")
	}
	b := in.data[:n:n]
	in.data = in.data[n:]
	return b
}

// below reads a number that must be less than limit.
func (in *input) below(limit int) int {
	n, size := binary.Uvarint(in.data)
	if size <= 0 || n >= uint64(limit) {
		damaged("a count or an index is out of range")
	}
	in.data = in.data[size:]
	return int(n)
}

// count reads a number of things that each take at least so many bytes.
func (in *input) count(each int) int { return in.below(len(in.data)/each + 1) }

func (in *input) block() []byte { return in.bytes(in.count(1)) }
func (in *input) text() string  { return string(in.block()) }

func (in *input) texts() []string {
	list := listOf[string](in, 1)
	for i := range list {
		list[i] = in.text()
	}
	return list
}

// listOf reads a count, and makes room for that many things.
func listOf[T any](in *input, each int) []T {
	n := in.count(each)
	in.spend(n, sizeOf[T]())
	return make([]T, n)
}

func (in *input) unsigned(size int) (x uint64) {
	for i, b := range in.bytes(size) {
		x |= uint64(b) << (8 * i)
	}
	return x
}

func (in *input) pair() (low, high uint32) {
	x := binary.LittleEndian.Uint64(in.bytes(8))
	return uint32(x), uint32(x >> 32)
}

// spend accounts for n things of a size, before they are made or visited.
func (in *input) spend(n, size int) {
	size = max(size, 1)
	if n > *in.budget/size {
		refuse("it would decode to more than the limit of 1 GiB")
	}
	*in.budget -= n * size
}

func (in *input) end() {
	if len(in.data) > 0 {
		damaged("%d bytes are left over", len(in.data))
	}
}
