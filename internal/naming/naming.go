// Package naming spells Go names as scripts and saved games know them.
package naming

import "unicode"

// LowerFirstWord turns HP into hp, MaxHP into maxHP and URLPath into urlPath.
// Saved games hold fields under these names, so the rule can never change.
func LowerFirstWord(name string) string {
	r := []rune(name)
	for i := 0; i < len(r) && unicode.IsUpper(r[i]); i++ {
		if i > 0 && i+1 < len(r) && unicode.IsLower(r[i+1]) {
			break
		}
		r[i] = unicode.ToLower(r[i])
	}
	return string(r)
}
