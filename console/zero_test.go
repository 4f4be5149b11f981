package console

import (
	"math"
	"testing"
)

func TestAZeroIsPrintedWithoutASign(t *testing.T) {
	if got := formatFloat(math.Copysign(0, -1), 32); got != "0.0" {
		t.Errorf("minus zero is printed as %s", got)
	}
}
