package cli

import "regexp"

var (
	userPassword  = regexp.MustCompile(`(://[^:/@]*:).*@`)
	queryPassword = regexp.MustCompile(`(?i)([?&]\w*password=)[^&]*`)
)

// HidePasswords returns an argument without the password of a URL in it, for a
// recording or a crash report, which players send to others.
func HidePasswords(argument string) string {
	return queryPassword.ReplaceAllString(userPassword.ReplaceAllString(argument, "${1}xxxxx@"), "${1}xxxxx")
}
