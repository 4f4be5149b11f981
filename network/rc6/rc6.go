// Package rc6 implements the RC6-32/20 block cipher of Rivest, Robshaw, Sidney
// and Yin.
//
// RC6 is obsolete. It is here for protocols that prescribe it; anything new
// should use an AEAD from the standard library.
package rc6

import (
	"crypto/cipher"
	"encoding/binary"
	"fmt"
	"math/bits"
)

// BlockSize is the size of a block in bytes.
const BlockSize = 16

const rounds = 20

// schedule holds the round keys: two a round, and two at either end.
type schedule [2*rounds + 4]uint32

// NewCipher returns the cipher for a key of 16, 24 or 32 bytes.
func NewCipher(key []byte) (cipher.Block, error) {
	if n := len(key); n != 16 && n != 24 && n != 32 {
		return nil, fmt.Errorf("rc6: a key has 16, 24 or 32 bytes, not %d", n)
	}
	words := make([]uint32, len(key)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(key[4*i:])
	}
	const fromE, fromPhi = 0xb7e15163, 0x9e3779b9
	s := new(schedule)
	for i := range s {
		s[i] = fromE + uint32(i)*fromPhi
	}
	var a, b uint32
	for n := range 3 * len(s) {
		i, j := n%len(s), n%len(words)
		a = bits.RotateLeft32(s[i]+a+b, 3)
		b = bits.RotateLeft32(words[j]+a+b, int((a+b)&31))
		s[i], words[j] = a, b
	}
	return s, nil
}

func (*schedule) BlockSize() int { return BlockSize }

func (s *schedule) Encrypt(dst, src []byte) {
	a, b, c, d := load(dst, src)
	b += s[0]
	d += s[1]
	for i := 1; i <= rounds; i++ {
		t, u := mix(b), mix(d)
		a = bits.RotateLeft32(a^t, int(u&31)) + s[2*i]
		c = bits.RotateLeft32(c^u, int(t&31)) + s[2*i+1]
		a, b, c, d = b, c, d, a
	}
	store(dst, a+s[2*rounds+2], b, c+s[2*rounds+3], d)
}

func (s *schedule) Decrypt(dst, src []byte) {
	a, b, c, d := load(dst, src)
	a -= s[2*rounds+2]
	c -= s[2*rounds+3]
	for i := rounds; i >= 1; i-- {
		a, b, c, d = d, a, b, c
		t, u := mix(b), mix(d)
		a = bits.RotateLeft32(a-s[2*i], -int(u&31)) ^ t
		c = bits.RotateLeft32(c-s[2*i+1], -int(t&31)) ^ u
	}
	store(dst, a, b-s[0], c, d-s[1])
}

func mix(x uint32) uint32 { return bits.RotateLeft32(x*(2*x+1), 5) }

func load(dst, src []byte) (a, b, c, d uint32) {
	if len(src) < BlockSize || len(dst) < BlockSize {
		panic("rc6: input and output must each hold a block of 16 bytes")
	}
	le := binary.LittleEndian
	return le.Uint32(src), le.Uint32(src[4:]), le.Uint32(src[8:]), le.Uint32(src[12:])
}

func store(dst []byte, a, b, c, d uint32) {
	for i, word := range [...]uint32{a, b, c, d} {
		binary.LittleEndian.PutUint32(dst[4*i:], word)
	}
}
