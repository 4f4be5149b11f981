package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"
)

var errShort = errors.New("the data ends early")

// Reader takes values off the front of Data. After the first error, which stays
// in Err, it gives zeros.
type Reader struct {
	Data []byte
	Err  error
}

// Fail notes an error, unless that is nil or there is one already.
func (r *Reader) Fail(err error) {
	if r.Err == nil && err != nil {
		r.Data, r.Err = nil, err
	}
}

// End returns the first error, or one if data is left.
func (r *Reader) End() error {
	if len(r.Data) > 0 {
		r.Fail(fmt.Errorf("%d bytes follow the end", len(r.Data)))
	}
	return r.Err
}

// Take returns the next n bytes, without copying them.
func (r *Reader) Take(n int) (taken []byte) {
	if n > len(r.Data) {
		r.Fail(errShort)
		return nil
	}
	taken, r.Data = r.Data[:n:n], r.Data[n:]
	return taken
}

// Byte reads one.
func (r *Reader) Byte() byte {
	if b := r.Take(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

// Bool reads a byte that is 0 or 1.
func (r *Reader) Bool() bool {
	b := r.Byte()
	if b > 1 {
		r.Fail(fmt.Errorf("%d is neither true nor false", b))
	}
	return b == 1
}

// Uint reads what binary.AppendUvarint wrote.
func (r *Reader) Uint() uint64 {
	x, n := binary.Uvarint(r.Data)
	switch {
	case n == 0:
		r.Fail(errShort)
	case n < 0 || n > 1 && r.Data[n-1] == 0:
		r.Fail(errors.New("a number is malformed"))
	default:
		r.Data = r.Data[n:]
		return x
	}
	return 0
}

// Int reads what binary.AppendVarint wrote.
func (r *Reader) Int() int64 {
	x := r.Uint()
	return int64(x>>1) ^ -int64(x&1)
}

// Bytes reads what [AppendString] wrote, without copying it.
func (r *Reader) Bytes() []byte { return r.Take(int(min(r.Uint(), math.MaxInt32))) }

// Text reads what [AppendString] wrote, which must be UTF-8.
func (r *Reader) Text() string {
	text := r.Bytes()
	if !utf8.Valid(text) {
		r.Fail(errText)
		return ""
	}
	return string(text)
}

func (r *Reader) float(size int) float64 {
	switch b := r.Take(size); len(b) {
	case 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	case 8:
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

// AppendString writes a length, and that many bytes.
func AppendString[S string | []byte](dst []byte, s S) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}
