package replay

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math"

	"github.com/carina-engine/carina/replay/internal/tape"
	"github.com/carina-engine/carina/systems"
)

// answer is a sample's result as a recording holds it.
type answer struct {
	status tape.Status
	data   []byte
}

func answerOf(data []byte, err error) answer {
	switch {
	case err == nil:
		return answer{tape.OK, data}
	case errors.Is(err, fs.ErrNotExist):
		return answer{tape.Missing, []byte(err.Error())}
	}
	return answer{tape.Failed, []byte(err.Error())}
}

func (a answer) result() ([]byte, error) {
	if a.status == tape.OK {
		return a.data, nil
	}
	return nil, recordedError{string(a.data), a.status == tape.Missing}
}

type recordedError struct {
	text    string
	missing bool
}

func (e recordedError) Error() string        { return e.text }
func (e recordedError) Is(target error) bool { return e.missing && target == fs.ErrNotExist }

// paceKind is the sample that begins each step. The pause and the time scale
// change no tick by themselves, but frames set them and ticks may read them.
const paceKind = "pace"

func appendPace(b []byte, s *systems.Scheduler) []byte {
	b = binary.LittleEndian.AppendUint64(b, math.Float64bits(s.TimeScale()))
	if s.Paused() {
		b = append(b, 1)
	}
	return b
}

func applyPace(data []byte, s *systems.Scheduler) {
	if len(data) >= 8 {
		_ = s.SetTimeScale(math.Float64frombits(binary.LittleEndian.Uint64(data))) // a bad one leaves the last
		s.SetPaused(len(data) > 8)
	}
}
