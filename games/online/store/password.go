package store

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"

	"github.com/carina-engine/carina/games/online/messages"
)

const (
	hashPasses    = 2
	maxHashPasses = 64
	maxHashMemory = 1 << 20 // KiB
	costFormat    = "m=%d,t=%d,p=%d"
)

// passwordHash is an Argon2id hash with all that is needed to repeat it.
type passwordHash struct {
	cost
	salt, key []byte
}

type cost struct {
	memory, passes uint32
	lanes          uint8
}

// String returns the PHC form, which other Argon2 libraries read.
func (h passwordHash) String() string {
	text := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=19$"+costFormat+"$%s$%s", h.memory, h.passes, h.lanes, text(h.salt), text(h.key))
}

func parseHash(text string) (h passwordHash, err error) {
	damaged := errors.New("the account's password hash is damaged")
	rest, ok := strings.CutPrefix(text, "$argon2id$v=19$")
	parts := strings.Split(rest, "$")
	if !ok || len(parts) != 3 {
		return h, damaged
	}
	var bad [3]error
	_, bad[0] = fmt.Sscanf(parts[0], costFormat, &h.memory, &h.passes, &h.lanes)
	h.salt, bad[1] = base64.RawStdEncoding.DecodeString(parts[1])
	h.key, bad[2] = base64.RawStdEncoding.DecodeString(parts[2])
	if errors.Join(bad[:]...) != nil || h.memory > maxHashMemory || h.passes < 1 || h.passes > maxHashPasses ||
		h.lanes < 1 || len(h.key) < 16 {
		return h, damaged
	}
	return h, nil
}

// blankHash returns a hash of today's cost that no password matches.
func (s *Store) blankHash() passwordHash {
	h := passwordHash{cost{s.options.HashMemory, hashPasses, 1}, make([]byte, 16), make([]byte, 32)}
	_, _ = rand.Read(h.salt) // it never fails
	return h
}

// derive waits for a free hasher, and returns the key that password has under h.
func (s *Store) derive(ctx context.Context, password string, h passwordHash) ([]byte, error) {
	select {
	case s.hashers <- struct{}{}:
		defer func() { <-s.hashers }()
		return argon2.IDKey([]byte(password), h.salt, h.passes, h.memory, h.lanes, uint32(len(h.key))), nil
	case <-ctx.Done():
		return nil, Refusal{Code: messages.Busy}
	}
}

func (s *Store) hashPassword(ctx context.Context, password string) (text string, err error) {
	h := s.blankHash()
	h.key, err = s.derive(ctx, password, h)
	return h.String(), err
}

func (s *Store) checkPassword(ctx context.Context, password string, h passwordHash) (bool, error) {
	key, err := s.derive(ctx, password, h)
	return subtle.ConstantTimeCompare(key, h.key) == 1, err
}
