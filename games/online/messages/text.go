package messages

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Limits. Lengths are in Unicode code points.
const (
	MinName       = 3
	MaxName       = 16
	MinPassword   = 8
	MaxPassword   = 128
	MaxNickname   = 16
	MaxRoomName   = 24
	MaxChat       = 200
	MaxCharacters = 4   // of one account
	MaxRooms      = 256 // on all servers together
)

// CleanName returns an account's name as it is stored, in lower case, and
// whether it is valid: 3 to 16 ASCII letters, digits and underscores. Their
// full-width forms, which a Chinese keyboard may type, count as the same.
func CleanName(name string) (string, bool) {
	name = strings.ToLower(width.Fold.String(strings.TrimSpace(name)))
	return name, fits(name, MinName, MaxName) && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// CleanPassword returns a password in the one form that all keyboards' ways of
// typing it share, and whether it has 8 to 128 characters.
func CleanPassword(password string) (string, bool) {
	return norm.NFKC.String(password), fits(password, MinPassword, MaxPassword)
}

// CleanNickname returns a nickname without stray spaces, and whether it has 1
// to 16 visible characters, of any script.
func CleanNickname(nickname string) (string, bool) { return cleanLabel(nickname, MaxNickname) }

// CleanRoomName is CleanNickname for up to 24 characters.
func CleanRoomName(name string) (string, bool) { return cleanLabel(name, MaxRoomName) }

// CleanChat returns text as one line, without control characters or marks that
// turn the direction of writing, and whether 1 to 200 characters are left.
func CleanChat(text string) (string, bool) {
	line := tidy(strings.Map(func(r rune) rune {
		if !unicode.IsSpace(r) && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text))
	return line, utf8.ValidString(text) && fits(line, 1, MaxChat)
}

func cleanLabel(label string, most int) (string, bool) {
	label = tidy(label)
	return label, fits(label, 1, most) && !strings.ContainsFunc(label, invisible) &&
		strings.ContainsFunc(label, func(r rune) bool { return r != ' ' && !unicode.IsMark(r) })
}

// invisible reports whether r shows nothing, so that two labels that differ by
// it would look the same.
func invisible(r rune) bool {
	const blankBraille = 0x2800
	return !unicode.IsGraphic(r) || r == blankBraille ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// tidy composes accents, and leaves single spaces between words only.
func tidy(text string) string {
	return norm.NFC.String(strings.Join(strings.Fields(text), " "))
}

func fits(text string, least, most int) bool {
	n := utf8.RuneCountInString(text)
	return utf8.ValidString(text) && n >= least && n <= most
}
