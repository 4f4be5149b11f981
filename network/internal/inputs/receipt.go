package inputs

import (
	"encoding/binary"
	"errors"

	"github.com/carina-engine/carina/network/internal/wire"
)

// Receipt tells a client how far the server has come with its inputs.
type Receipt struct {
	// Received and Applied are the numbers of the last input that has arrived,
	// and of the last that was applied or passed over.
	Received, Applied uint64
	// Lag is how many ticks the client's inputs are behind the server's clock.
	// It is negative while they are ahead of it.
	Lag int
}

// Append encodes the receipt.
func (r Receipt) Append(dst []byte) []byte {
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, r.Received), r.Received-r.Applied)
	return binary.AppendVarint(dst, int64(r.Lag))
}

// ReadReceipt reads what [Receipt.Append] wrote.
func ReadReceipt(r *wire.Reader) Receipt {
	received, waiting, lag := r.Uint(), r.Uint(), r.Int()
	if waiting > received || lag > 2*mostPatience || lag < -2*mostPatience {
		r.Fail(errors.New("a receipt for inputs is out of range"))
		return Receipt{}
	}
	return Receipt{received, received - waiting, int(lag)}
}

// Pace returns how fast the client should run its clock, from 0.9 to 1.1, to stay
// in step with the server's. It is 1 over the range of lags that jitter causes.
func (r Receipt) Pace(tickRate int) float64 {
	patience := patienceAt(tickRate)
	off := min(r.Lag, 0) + max(r.Lag-patience/2, 0)
	return 1 + min(max(0.3*float64(off)/float64(patience), -0.1), 0.1)
}
