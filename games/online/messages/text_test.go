package messages

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestText(t *testing.T) {
	sixteen := strings.Repeat("龙", 16)
	for _, c := range []struct {
		clean    func(string) (string, bool)
		in, want string // want is empty for a refusal
	}{
		{CleanName, " Ada_9 ", "ada_9"},
		{CleanName, "Ａｄａ９", "ada9"},
		{CleanName, "ab", ""},
		{CleanName, "a b c", ""},
		{CleanName, "a'--x", ""},
		{CleanName, strings.Repeat("a", 17), ""},
		{CleanPassword, " cafe\u0301 noir", " caf\u00e9 noir"},
		{CleanPassword, "1234567", ""},
		{CleanPassword, strings.Repeat("x", 129), ""},
		{CleanNickname, sixteen, sixteen},
		{CleanNickname, sixteen + "龙", ""},
		{CleanNickname, "\u3000小  明 ", "小 明"},
		{CleanNickname, "Zoe\u0308", "Zo\u00eb"},
		{CleanNickname, "'; DROP--[b]<i>", "'; DROP--[b]<i>"},
		{CleanNickname, "  ", ""},
		{CleanNickname, "a\x00", ""},
		{CleanNickname, "a\xff", ""},
		{CleanNickname, "a\u200b", ""},
		{CleanNickname, "a\u202e", ""},
		{CleanNickname, "\u3164", ""},
		{CleanNickname, "\u0301", ""},
		{CleanRoomName, strings.Repeat("房", 24), strings.Repeat("房", 24)},
		{CleanRoomName, strings.Repeat("房", 25), ""},
		{CleanChat, "one\r\ntwo\x1b[0m\u202e", "one two[0m"},
		{CleanChat, "👩\u200d🚀 你好", "👩\u200d🚀 你好"},
		{CleanChat, "\x00\n", ""},
		{CleanChat, "a\xff", ""},
		{CleanChat, strings.Repeat("x", 201), ""},
	} {
		if got, ok := c.clean(c.in); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%q gives %q, %t; want %q", c.in, got, ok, c.want)
		}
	}
}

// The client cleans what it sends, and the server cleans it again.
func TestCleanTextStaysAsItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringN(0, 20, -1).Draw(t, "text")
		for _, clean := range []func(string) (string, bool){CleanName, CleanNickname, CleanRoomName, CleanChat} {
			if once, ok := clean(text); ok {
				if twice, ok := clean(once); !ok || twice != once {
					t.Fatalf("%q gives %q, which gives %q, %t", text, once, twice, ok)
				}
			}
		}
	})
}
