package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/netip"
	"time"

	"github.com/carina-engine/carina/games/online/messages"
)

const attemptWindow = 5 * time.Minute

// attempt counts an attempt, and refuses it if it is past the limit. Counting
// comes before the password is checked, so attempts made at once, on any
// servers, cannot slip past together.
func (s *Store) attempt(ctx context.Context, subject string, limit int) error {
	now := s.dialect.now
	var made, left int64
	err := s.db.QueryRowContext(ctx, `INSERT INTO attempts VALUES ($1, 1, `+now+` + $2)
		ON CONFLICT (subject) DO UPDATE SET
			made    = CASE WHEN attempts.expires > `+now+` THEN attempts.made + 1 ELSE 1 END,
			expires = CASE WHEN attempts.expires > `+now+` THEN attempts.expires ELSE excluded.expires END
		RETURNING made, expires - `+now, subject, attemptWindow.Milliseconds()).Scan(&made, &left)
	if err == nil && made > int64(limit) {
		return Refusal{Code: messages.Throttled, RetryAfter: time.Duration(left) * time.Millisecond}
	}
	return err
}

// addressSubject gives one subject to a whole IPv6 /64, which one household has.
func addressSubject(address netip.Addr) string {
	if address = address.Unmap(); address.Is6() {
		return "address " + netip.PrefixFrom(address, 64).Masked().String()
	}
	return "address " + address.String()
}

// nameSubject hashes the name, which may be a password typed in the wrong box.
func nameSubject(name string) string { return "name " + digest(name) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
