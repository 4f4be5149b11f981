// Package tape reads and writes the bytes of a replay. docs/replays.md
// describes them.
package tape

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"
)

const (
	magic = "CARINARP"
	// Version is the format that is written, and the newest that is read.
	Version = 1
)

// The types of record. A reader passes over those from firstOptional on.
const (
	headerRecord = iota + 1
	nameRecord
	tickRecord
	commandRecord
	sampleRecord
	checkRecord
	endRecord
	firstOptional = 128
)

// Status says whether a sample's data is an answer or an error's text.
type Status uint8

// The statuses.
const (
	OK Status = iota
	Failed
	Missing // the error is fs.ErrNotExist
)

// Digests holds a short hash for each part of a simulation, by name. None is 0.
type Digests map[string]uint32

// Writer encodes records into Bytes, which its user empties.
type Writer struct {
	Bytes []byte

	sum     uint32
	names   map[string]uint64
	digests Digests
	body    []byte
}

// NewWriter begins a stream.
func NewWriter(header []byte) *Writer {
	w := &Writer{Bytes: binary.LittleEndian.AppendUint16([]byte(magic), Version), names: map[string]uint64{}, digests: Digests{}}
	w.sum = crc32.ChecksumIEEE(w.Bytes)
	w.record(append(w.begin(headerRecord), header...))
	return w
}

func (w *Writer) begin(kind byte) []byte { return append(w.body[:0], kind) }

// record continues the checksum, so that a lost or moved record shows too.
func (w *Writer) record(body []byte) {
	start := len(w.Bytes)
	w.Bytes = append(binary.AppendUvarint(w.Bytes, uint64(len(body))), body...)
	w.sum = crc32.Update(w.sum, crc32.IEEETable, w.Bytes[start:])
	w.Bytes, w.body = binary.LittleEndian.AppendUint32(w.Bytes, w.sum), body
}

func (w *Writer) name(name string) uint64 {
	n, ok := w.names[name]
	if !ok {
		n = uint64(len(w.names))
		w.names[name] = n
		w.record(append(w.begin(nameRecord), name...))
	}
	return n
}

// Tick begins a step that is a tick.
func (w *Writer) Tick() { w.record(w.begin(tickRecord)) }

// Command begins a step that is a command.
func (w *Writer) Command(kind string, waiting int, data []byte) {
	name := w.name(kind)
	w.record(append(binary.AppendUvarint(binary.AppendUvarint(w.begin(commandRecord), name), uint64(waiting)), data...))
}

// Sample gives a question a new answer, from its nth asking in this step on.
func (w *Writer) Sample(kind string, nth int, status Status, data []byte) {
	name := w.name(kind)
	b := binary.AppendUvarint(binary.AppendUvarint(w.begin(sampleRecord), name), uint64(nth))
	w.record(append(append(b, byte(status)), data...))
}

// Check stores the state after this step's tick, with the digests that changed.
func (w *Writer) Check(hash uint64, digests Digests) {
	changed := Differing(w.digests, digests)
	for _, name := range changed {
		w.name(name)
	}
	b := binary.LittleEndian.AppendUint64(w.begin(checkRecord), hash)
	for _, name := range changed {
		b = binary.LittleEndian.AppendUint32(binary.AppendUvarint(b, w.names[name]), digests[name])
	}
	w.record(b)
	clear(w.digests)
	maps.Copy(w.digests, digests)
}

// End returns a record that would end the stream here, which can still go on
// without it. A hash of 0 stands for none.
func (w *Writer) End(hash uint64) []byte {
	last := Writer{sum: w.sum}
	last.record(binary.LittleEndian.AppendUint64(last.begin(endRecord), hash))
	return last.Bytes
}

// Differing lists in order the names that a and b disagree on.
func Differing(a, b Digests) (names []string) {
	for name, digest := range a {
		if digest != b[name] {
			names = append(names, name)
		}
	}
	for name, digest := range b {
		if _, ok := a[name]; !ok && digest != 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
