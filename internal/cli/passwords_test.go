package cli_test

import (
	"testing"

	"github.com/carina-engine/carina/internal/cli"
)

func TestAURLsPasswordIsHidden(t *testing.T) {
	for given, want := range map[string]string{
		"--database=postgres://ada:s3cret@db:5432/game":     "--database=postgres://ada:xxxxx@db:5432/game",
		"postgres://ada:a/b@c@db/game":                      "postgres://ada:xxxxx@db/game",
		"postgres://db/game?password=s3cret&sslmode=prefer": "postgres://db/game?password=xxxxx&sslmode=prefer",
		"postgres://ada@db:5432/game":                       "postgres://ada@db:5432/game",
		"user:online.db":                                    "user:online.db",
	} {
		if got := cli.HidePasswords(given); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}
