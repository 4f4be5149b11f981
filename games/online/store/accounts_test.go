package store

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/games/online/messages"
)

func login(s *Store, name, password string, from netip.Addr) error {
	_, err := s.Login(ctx, name, password, from)
	return err
}

func TestRegisterAndLogin(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		s := open(t, source, Options{})
		register(t, s, "Ada")
		register(t, s, "bob")
		for _, c := range []struct {
			name, password  string
			register, login messages.Code
		}{
			{" ADA ", password, messages.NameTaken, messages.OK},
			{"ada", "Correct horse", messages.NameTaken, messages.WrongLogin},
			{"ada", "", messages.BadPassword, messages.WrongLogin},
			{"ada'--", password, messages.BadName, messages.WrongLogin},
			{"ada\x00\xff", password, messages.BadName, messages.WrongLogin},
			{"", "", messages.BadName, messages.WrongLogin},
			{"carol", "密码\x00 is long", messages.OK, messages.OK},
		} {
			_, err := s.Register(ctx, c.name, c.password, home)
			want(t, err, c.register)
			want(t, login(s, c.name, c.password, home), c.login)
		}
		if n := scalar[int](t, s, `SELECT count(DISTINCT password_hash) FROM accounts`); n != 3 {
			t.Errorf("three accounts, two with one password, have %d hashes", n)
		}
		got := atOnce(4, func(int) error {
			_, err := s.Register(ctx, "dave", password, home)
			return err
		})
		if got[messages.OK] != 1 || got[messages.NameTaken] != 3 {
			t.Errorf("four registrations of one name gave %v", got)
		}
	})
}

func TestHashes(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		s := open(t, source, Options{AccountAttempts: 100})
		register(t, s, "ada")
		set := func(hash string) {
			_, err := s.db.Exec(`UPDATE accounts SET password_hash = $1`, hash)
			want(t, err, messages.OK)
		}
		// A test vector of Argon2's reference implementation.
		const known = "$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65EOgLrQMR/uIPnA4rEsF5h7TKyQwu9U1bMCHGi/4"
		set(known)
		want(t, login(s, "ada", "passwore", home), messages.WrongLogin)
		want(t, login(s, "ada", "password", home), messages.OK)
		if hash := scalar[string](t, s, `SELECT password_hash FROM accounts`); !strings.HasPrefix(hash, "$argon2id$v=19$m=8,t=2,p=1$") {
			t.Errorf("the login left the hash %s, which is not of the store's cost", hash)
		}
		want(t, login(s, "ada", "password", home), messages.OK)

		for from, to := range map[string]string{"m=256": "m=4000000000", "t=2": "t=0", "p=1": "p=0", "2id": "2i", known[41:]: ""} {
			set(strings.Replace(known, from, to, 1))
			want(t, login(s, "ada", "password", home), "account 1: the account's password hash is damaged")
		}
	})
}

// With every hasher taken, known and unknown names alike wait for one.
func TestHashingIsBounded(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "online.db"), Options{Hashers: 1})
	register(t, s, "ada")
	s.hashers <- struct{}{}
	for _, name := range []string{"ada", "nobody"} {
		for wait, code := time.Millisecond, messages.OK; code != messages.Busy; wait *= 2 {
			short, cancel := context.WithTimeout(ctx, wait)
			_, _, err := s.verify(short, name, password)
			late := short.Err() != nil // the wait may also end in the database
			cancel()
			if code = codeOf(err); !late {
				t.Fatalf("%s was answered with %s without a hasher", name, code)
			}
		}
	}
	<-s.hashers
	want(t, login(s, "ada", password, home), messages.OK)
}

func TestThrottleByName(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		servers := []*Store{open(t, source, Options{}), open(t, source, Options{})}
		s := servers[0]
		register(t, s, "ada")
		register(t, s, "bob")
		for _, name := range []string{"ada", "nobody"} {
			got := atOnce(12, func(i int) error {
				return login(servers[i%2], name, "wrong password", netip.AddrFrom4([4]byte{192, 0, 2, byte(i)}))
			})
			if got[messages.WrongLogin] != 5 || got[messages.Throttled] != 7 {
				t.Errorf("twelve tries of %s gave %v", name, got)
			}
		}
		want(t, login(s, "bob", password, home), messages.OK)

		pass(t, s, time.Minute)
		var refusal Refusal
		if err := login(s, "ADA", password, away); !errors.As(err, &refusal) || refusal.RetryAfter <= 0 || refusal.RetryAfter > 4*time.Minute {
			t.Errorf("the right password after a minute gave %v, and a wait of %v", err, refusal.RetryAfter)
		}
		pass(t, s, 4*time.Minute)
		for range 2 { // a success forgives the failures before it
			for range 4 {
				want(t, login(s, "ada", "wrong password", home), messages.WrongLogin)
			}
			want(t, login(s, "ada", password, home), messages.OK)
		}
	})
}

func TestThrottleByAddress(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		a, b := open(t, source, Options{AddressAttempts: 3}), open(t, source, Options{AddressAttempts: 3})
		register(t, a, "ada")
		for i := range 2 {
			want(t, login(a, "ada", password, home), messages.OK) // neither counts nor forgives
			want(t, login(b, fmt.Sprint("name", i), password, home), messages.WrongLogin)
		}
		for range 6 { // these do not count against the name
			want(t, login(a, "ada", password, netip.MustParseAddr("::ffff:192.0.2.1")), messages.Throttled)
		}
		_, err := b.Register(ctx, "bob", password, home)
		want(t, err, messages.Throttled)
		want(t, login(a, "ada", password, away), messages.OK)

		for i := range 3 {
			want(t, login(a, fmt.Sprint("name", i), password, netip.MustParseAddr(fmt.Sprint("2001:db8::", i))), messages.WrongLogin)
		}
		want(t, login(b, "ada", password, netip.MustParseAddr("2001:db8::ffff:1")), messages.Throttled)
		want(t, login(b, "ada", password, netip.MustParseAddr("2001:db8:0:1::1")), messages.OK)
	})
}

func TestOneSessionAnAccount(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		a, b := open(t, source, Options{}), open(t, source, Options{})
		first, other := register(t, a, "ada"), register(t, a, "bob")
		c := create(t, a, first, "Ada")
		second, err := b.Login(ctx, "ada", password, away)
		want(t, err, messages.OK)

		want(t, a.SaveCharacter(ctx, first, c), messages.LoggedInElsewhere)
		want(t, a.SelectCharacter(ctx, first, c.CharacterID), messages.LoggedInElsewhere)
		want(t, a.CreateCharacter(ctx, first, messages.CharacterInfo{Nickname: "Eve"}), messages.LoggedInElsewhere)
		want(t, b.SaveCharacter(ctx, second, c), messages.OK)
		if ended, err := a.Ended(ctx, []Session{other, first, second}); err != nil || !slices.Equal(ended, []Session{first}) {
			t.Errorf("the ended sessions are %v, %v; want %v", ended, err, first)
		}
		if ended, err := a.Ended(ctx, nil); err != nil || len(ended) != 0 {
			t.Errorf("of no sessions, %v have ended, %v", ended, err)
		}
	})
}

// A login that interrupts another server's saves sees the last that succeeded.
func TestLoginSeesEverySave(t *testing.T) {
	source := databases.Postgres(t)
	a, b := open(t, source, Options{}), open(t, source, Options{})
	session := register(t, a, "ada")
	c := create(t, a, session, "Ada")
	for range 30 {
		saved := make(chan int32)
		go func(session Session, c messages.CharacterInfo) {
			for c.Cash++; a.SaveCharacter(ctx, session, c) == nil; c.Cash++ {
			}
			saved <- c.Cash - 1
		}(session, c)
		var err error
		session, err = b.Login(ctx, "ada", password, home)
		want(t, err, messages.OK)
		_, c, err = b.Characters(ctx, session)
		if last := <-saved; err != nil || c.Cash != last {
			t.Fatalf("the login saw cash %d, %v, but %d was saved", c.Cash, err, last)
		}
	}
}

func BenchmarkLogin(b *testing.B) {
	s := open(b, filepath.Join(b.TempDir(), "online.db"), Options{HashMemory: 19 * 1024})
	register(b, s, "ada")
	for b.Loop() {
		want(b, login(s, "ada", password, home), messages.OK)
	}
}
