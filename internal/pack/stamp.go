// Package pack keeps a shipped game's files inside its program.
//
// A pack is a zip archive that follows the program's own bytes. Every program
// that links the engine has a stamp among its data, which says what version of
// pack it reads and, once [Attach] has filled it in, where the pack lies. So a
// program without a pack never opens its own file, one that has lost its pack
// knows that, and a signature may follow the pack.
package pack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// version is that of the pack's layout, and of what a shipped game is asked by
// the command that builds it.
const version = 1

// Where the stamp's parts start. Numbers are little-endian.
const (
	versionAt = 24
	offsetAt  = 32
	sizeAt    = 40
	stampSize = 48
)

// stamp starts with bytes that must be nowhere else in a program.
var stamp = [stampSize]byte{
	0x89, 'c', 'a', 'r', 'i', 'n', 'a', ' ', 'p', 'a', 'c', 'k', 0xd1, 0x4e, 0x07, 0xb2, 0x6c, 0xf9, 0x35, 0xa8, 0x1b, 0xe0, 0x73, 0x9d,
	version,
}

// Shipped reports whether this program was given a pack.
func Shipped() bool { return binary.LittleEndian.Uint64(stamp[sizeAt:]) != 0 }

// Own returns this program's pack, or nil if it was given none.
func Own() (*Pack, error) { return own() }

var own = sync.OnceValues(func() (*Pack, error) {
	if !Shipped() {
		return nil, nil
	}
	name, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("the game cannot find its own program: %w", err)
	}
	f, err := os.Open(name) // it stays open for as long as the game runs
	if err != nil {
		return nil, fmt.Errorf("the game cannot read its own program: %w", err)
	}
	p, err := open(f, stamp[:])
	if err != nil {
		return nil, fmt.Errorf("%s is damaged or incomplete; copy or download the game again (%w)", name, errors.Join(err, f.Close()))
	}
	return p, nil
})

// Attach writes a program to w with a pack of size bytes. It changes the stamp
// in program.
func Attach(w io.Writer, program []byte, archive io.Reader, size int64) error {
	own, err := stampOf(program)
	if err != nil {
		return err
	}
	binary.LittleEndian.PutUint64(own[offsetAt:], uint64(len(program)))
	binary.LittleEndian.PutUint64(own[sizeAt:], uint64(size))
	if _, err = w.Write(program); err == nil {
		_, err = io.CopyN(w, archive, size)
	}
	return err
}

func stampOf(program []byte) ([]byte, error) {
	_, rest, _ := bytes.Cut(program, stamp[:versionAt])
	if len(rest) < stampSize-versionAt || bytes.Contains(rest, stamp[:versionAt]) {
		return nil, errors.New("the program has no one place for a pack; a Go game must call carina.New, of a version that can ship games")
	}
	own := program[len(program)-len(rest)-versionAt:][:stampSize]
	if v := binary.LittleEndian.Uint64(own[versionAt:]); v != version {
		return nil, fmt.Errorf("the game's engine reads packs of version %d, and this carina writes version %d; use the carina command of the game's engine", v, version)
	}
	return own, nil
}
