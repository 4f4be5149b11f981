package inside

import (
	"fmt"
	"strings"
	"testing"
)

func TestBorrowNeedsTheNameAndTheType(t *testing.T) {
	Lend("test.upper", strings.ToUpper)
	if got := Borrow[func(string) string]("test.upper")("a"); got != "A" {
		t.Errorf("the borrowed function gave %q", got)
	}
	for _, name := range []string{"test.upper", "test.missing"} {
		func() {
			defer func() {
				if said := fmt.Sprint(recover()); !strings.Contains(said, name) {
					t.Errorf("borrowing %s wrongly gave %s", name, said)
				}
			}()
			Borrow[func(int)](name)
		}()
	}
}
