package store

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/games/online/messages"
)

func create(t testing.TB, s *Store, session Session, nickname string) messages.CharacterInfo {
	t.Helper()
	want(t, s.CreateCharacter(ctx, session, messages.CharacterInfo{Nickname: nickname}), messages.OK)
	_, c, err := s.Characters(ctx, session)
	want(t, err, messages.OK)
	return c
}

func TestCharacters(t *testing.T) {
	databases.Each(t, func(t *testing.T, source string) {
		s := open(t, source, Options{})
		ada, bob := register(t, s, "ada"), register(t, s, "bob")
		var made []messages.CharacterInfo
		check := func(last messages.CharacterInfo) {
			t.Helper()
			all, got, err := s.Characters(ctx, ada)
			if err != nil || !slices.Equal(all, made) || got != last {
				t.Fatalf("got %v, last %v, %v; want %v, last %v", all, got, err, made, last)
			}
		}
		check(messages.CharacterInfo{})
		for i, nickname := range []string{strings.Repeat("龙", 16), `');DROP--"$1\%`, "Straße", "007"} {
			c := messages.CharacterInfo{
				CharacterID: int64(i + 1), Nickname: nickname, Figure: uint8(i % 2), SuiModel: true,
				CurLife: 1, MaxLife: 2, CurTool: 3, CurMission: 4, Cash: 5, GameGrade: 6,
			}
			want(t, s.CreateCharacter(ctx, ada, c), messages.OK)
			made = append(made, c)
			check(c)
		}
		c := &made[1]
		c.CurLife, c.MaxLife, c.CurTool, c.CurMission, c.Cash, c.GameGrade = 10, 20, 30, 40, math.MaxInt32, 60
		want(t, s.SaveCharacter(ctx, ada, *c), messages.OK)
		want(t, s.SelectCharacter(ctx, ada, c.CharacterID), messages.OK)

		want(t, s.CreateCharacter(ctx, ada, messages.CharacterInfo{Nickname: "Fifth"}), messages.TooManyCharacters)
		want(t, s.CreateCharacter(ctx, bob, messages.CharacterInfo{Nickname: "ＳＴＲＡＳＳＥ"}), messages.NicknameTaken)
		want(t, s.CreateCharacter(ctx, bob, messages.CharacterInfo{Nickname: "a\x00"}), messages.BadNickname)
		want(t, s.CreateCharacter(ctx, bob, messages.CharacterInfo{Nickname: "Bob", Figure: 2}), messages.BadFigure)
		want(t, s.SelectCharacter(ctx, bob, c.CharacterID), messages.NoCharacter)
		want(t, s.SelectCharacter(ctx, ada, math.MaxInt64), messages.NoCharacter)
		want(t, s.SaveCharacter(ctx, bob, messages.CharacterInfo{CharacterID: c.CharacterID}), messages.NoCharacter)
		check(*c)

		got := atOnce(8, func(i int) error {
			return s.CreateCharacter(ctx, bob, messages.CharacterInfo{Nickname: fmt.Sprint("Bob ", i)})
		})
		if got[messages.OK] != 4 || got[messages.TooManyCharacters] != 4 {
			t.Errorf("eight creations at once gave %v", got)
		}
	})
}
