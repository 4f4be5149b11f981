package link

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
)

// The stream is a row of frames: a type, the body's length as a uvarint, and
// the body. The body of a message, which is also all of a datagram, is its kind
// as a uvarint and then its data, sealed if the legacy layer is on.
const (
	frameHello    byte = iota + 1 // see hello
	frameMessage                  // a message
	frameLogin                    // a message that the legacy layer seals with RC6
	frameClose                    // a cause, then the reason; the last frame
	frameDatagram                 // never on the stream: tells the legacy layer's keys apart

	// bodyOverhead is the most by which a body is longer than its data.
	bodyOverhead = binary.MaxVarintLen32 + sealOverhead
	maxHelloBody = MaxHello + 2*maxName + 32
)

// A Message is what the peer gave to Send, SendLogin or SendDatagram.
type Message struct {
	Kind uint32
	// Data is the receiver's to keep.
	Data []byte
	// Reliable is false for a datagram.
	Reliable bool
}

func appendFrame(dst []byte, typ byte, body []byte) []byte {
	return append(binary.AppendUvarint(append(dst, typ), uint64(len(body))), body...)
}

// readFrame reads the next frame, which must be a close or, if maxData is
// positive, a message of at most so many bytes, and otherwise a hello. It checks
// the length before it allocates.
func readFrame(r *bufio.Reader, maxData int) (typ byte, body []byte, err error) {
	if typ, err = r.ReadByte(); err != nil {
		return 0, nil, err
	}
	size, err := readLength(r)
	if err != nil {
		return 0, nil, err
	}
	switch {
	case typ == frameClose && size >= 1 && size <= 1+maxReason:
	case typ == frameHello && maxData == 0 && size <= maxHelloBody:
	case (typ == frameMessage || typ == frameLogin) && maxData > 0:
		if size > uint64(maxData+bodyOverhead) {
			return 0, nil, oversized(size, maxData)
		}
	default:
		return 0, nil, failure(Malformed, "a frame of type %d and %d bytes is out of place", typ, size)
	}
	body = make([]byte, size)
	_, err = io.ReadFull(r, body)
	return typ, body, err
}

// readLength is binary.ReadUvarint, with an overflow told from a failed read.
func readLength(r *bufio.Reader) (n uint64, err error) {
	for shift := 0; shift < 63; shift += 7 {
		b, err := r.ReadByte()
		if err != nil {
			return 0, err
		}
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n, nil
		}
	}
	return 0, failure(Malformed, "a frame's length has no end")
}

func oversized(size uint64, limit int) *Error {
	return failure(Oversized, "a message of %d bytes is over the limit of %d", size, limit)
}

func appendMessage(dst []byte, kind uint32, data []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(kind)), data...)
}

func parseMessage(body []byte, maxData int) (Message, error) {
	kind, n := binary.Uvarint(body)
	if n <= 0 || kind > math.MaxUint32 {
		return Message{}, failure(Malformed, "a message has no kind")
	}
	if size := len(body) - n; size > maxData {
		return Message{}, oversized(uint64(size), maxData)
	}
	return Message{Kind: uint32(kind), Data: body[n:]}, nil
}

func closeBody(e *Error) []byte { return append([]byte{byte(e.Cause)}, e.Reason...) }

func parseClose(body []byte) *Error {
	return &Error{Cause: causeOf(uint64(body[0])), Reason: oneLine(string(body[1:])), Remote: true}
}

// A hello is the first frame each way. On the wire it is the protocol (2 bytes,
// big-endian, and first in every version), flags (1), maxMessage (4), game and
// version (each after a byte of length), and data.
type hello struct {
	game, version string
	legacy        bool // the server's choice
	maxMessage    int  // the most that the sender takes
	data          []byte
}

func (h hello) body() []byte {
	var flags byte
	if h.legacy {
		flags = 1
	}
	b := append(binary.BigEndian.AppendUint16(nil, protocol), flags)
	b = binary.BigEndian.AppendUint32(b, uint32(h.maxMessage))
	b = append(append(b, byte(len(h.game))), h.game...)
	b = append(append(b, byte(len(h.version))), h.version...)
	return append(b, h.data...)
}

func parseHello(b []byte) (hello, error) {
	if len(b) >= 2 && binary.BigEndian.Uint16(b) != protocol {
		return hello{}, failure(Mismatch, "the client and the server were built with different versions of the engine: protocols %d and %d", binary.BigEndian.Uint16(b), protocol)
	}
	bad := failure(Malformed, "the hello is malformed")
	if len(b) < 7 || b[2] > 1 {
		return hello{}, bad
	}
	size := binary.BigEndian.Uint32(b[3:])
	h := hello{legacy: b[2] == 1, maxMessage: int(size), data: b[7:]}
	for _, name := range []*string{&h.game, &h.version} {
		if len(h.data) == 0 || h.data[0] > maxName || int(h.data[0]) >= len(h.data) {
			return hello{}, bad
		}
		end := 1 + int(h.data[0])
		*name, h.data = string(h.data[1:end]), h.data[end:]
	}
	if size == 0 || size > MaxMessage || len(h.data) > MaxHello {
		return hello{}, bad
	}
	return h, nil
}

// agree says, in words that suit both sides, why the two cannot play together.
func agree(client, server hello) error {
	switch {
	case client.game != server.game:
		return failure(Mismatch, "the server runs the game %q, and the client %q", server.game, client.game)
	case client.version != server.version:
		return failure(Mismatch, "the server has version %q, and the client %q", server.version, client.version)
	}
	return nil
}
