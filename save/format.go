package save

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/plain"
	"github.com/carina-engine/carina/snapshot"
)

// The format is described in docs/saves.md. As in PNG, the signature shows a
// transfer that changed line ends.
const (
	signature     = "\x89CARINA\r\n\x1a\nS"
	formatVersion = 1
	prefixSize    = len(signature) + 4 + 4
	maxMeta       = 1 << 20
	maxHeader     = 8 * maxMeta // JSON may spell a byte as six
)

// The kinds of refusal, for [errors.Is]. A missing save is [io/fs.ErrNotExist].
var (
	ErrDamaged   = snapshot.ErrDamaged
	ErrNewer     = snapshot.ErrNewer
	ErrOtherGame = errors.New("it is another game's")
)

type header struct {
	Game    string         `json:"game"`
	Version int            `json:"version"`
	Time    int64          `json:"time"`
	Tick    uint64         `json:"tick"`
	Seconds float64        `json:"seconds"`
	Meta    map[string]any `json:"meta,omitempty"`

	Packing  string `json:"packing,omitempty"`
	Stored   int64  `json:"stored"`
	Size     int64  `json:"size"`
	Checksum uint32 `json:"checksum"`

	length int // of the file before the body
}

const deflate = "deflate"

func checksum(b []byte) uint32 { return crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)) }

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// pack returns a whole file, and completes its header.
func pack(h *header, body []byte) ([]byte, error) {
	h.Size, h.Packing = int64(len(body)), ""
	var small bytes.Buffer
	w, _ := flate.NewWriter(&small, flate.BestSpeed) // the level is valid, and a Buffer takes everything
	if _, _ = w.Write(body); w.Close() == nil && small.Len() < len(body)-len(body)/10 {
		body, h.Packing = small.Bytes(), deflate
	}
	h.Stored, h.Checksum = int64(len(body)), checksum(body)
	text, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	if h.length = prefixSize + len(text) + 4; h.length+len(body) > asset.MaxFileSize {
		return nil, errors.New("it would pass the limit of 1 GiB for a file")
	}
	b := append(make([]byte, 0, h.length+len(body)), signature...)
	b = binary.LittleEndian.AppendUint32(b, formatVersion)
	b = append(binary.LittleEndian.AppendUint32(b, uint32(len(text))), text...)
	return append(binary.LittleEndian.AppendUint32(b, checksum(b)), body...), nil
}

// readHeader reads the start of a file of the given size, and no more.
func readHeader(r io.Reader, size int64) (h header, err error) {
	b := make([]byte, min(int64(prefixSize), size))
	if _, err := io.ReadFull(r, b); err != nil {
		return h, err
	}
	if n := min(len(b), len(signature)); string(b[:n]) != signature[:n] {
		return h, damaged("it is not a saved game")
	} else if len(b) < prefixSize {
		return h, damaged("it is cut short, at %d bytes", size)
	}
	format, length := binary.LittleEndian.Uint32(b[len(signature):]), int64(binary.LittleEndian.Uint32(b[prefixSize-4:]))
	if length > maxHeader || int64(prefixSize)+length+4 > size {
		return h, damaged("it is cut short in its header, at %d bytes", size)
	}
	b = append(b, make([]byte, length+4)...)
	if _, err := io.ReadFull(r, b[prefixSize:]); err != nil {
		return h, err
	}
	// Every format keeps this much, so that damage is never taken for a newer one.
	covered := b[:len(b)-4]
	switch text := covered[prefixSize:]; {
	case checksum(covered) != binary.LittleEndian.Uint32(b[len(covered):]):
		return h, damaged("its header's checksum is wrong")
	case format > formatVersion:
		return h, fmt.Errorf("%w of the engine: its format is %d, and this one reads up to %d", ErrNewer, format, formatVersion)
	case format == 0 || plain.TooDeep(text, 260) >= 0 || json.Unmarshal(text, &h) != nil || h.Stored < 0 || h.Size < 0:
		return header{}, damaged("its header is malformed")
	case max(h.Size, h.Stored) > asset.MaxFileSize:
		return h, errors.New("it holds more than the limit of 1 GiB")
	}
	h.length = len(b)
	if whole := int64(h.length) + h.Stored; size < whole {
		return h, damaged("it is cut short, at %d of %d bytes", size, whole)
	} else if size > whole {
		return h, damaged("%d bytes follow its end", size-whole)
	}
	return h, nil
}

// verify checks a whole file's length and checksums.
func verify(file []byte) (header, error) {
	h, err := readHeader(bytes.NewReader(file), int64(len(file)))
	if err == nil && checksum(file[h.length:]) != h.Checksum {
		err = damaged("its checksum is wrong")
	}
	return h, err
}

// body returns the snapshot of a file that has been verified.
func (h *header) body(file []byte) ([]byte, error) {
	body := file[h.length:]
	switch h.Packing {
	case "":
	case deflate:
		// Deflate shrinks by 1,032 to 1 at most, so a false size costs no memory.
		if h.Size > 1032*h.Stored {
			return nil, damaged("its size is wrong")
		}
		r := flate.NewReader(bytes.NewReader(body))
		body = make([]byte, h.Size)
		if _, err := io.ReadFull(r, body); err != nil {
			return nil, damaged("it cannot be unpacked (%v)", err)
		}
	default:
		return nil, fmt.Errorf("%w of the engine: it is packed with %.20q", ErrNewer, h.Packing)
	}
	if int64(len(body)) != h.Size {
		return nil, damaged("its size is wrong")
	}
	return body, nil
}
