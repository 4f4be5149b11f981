package geom_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"
)

// The compiler fuses a multiply into an add on arm64 wherever it is allowed
// to, so its listing shows any product that lacks a float32 conversion.
func TestNoProductIsFused(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles for another architecture")
	}
	cmd := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".", "../internal/simd", "../scriptjs/internal/vecmath")
	cmd.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := cmd.CombinedOutput()
	if err != nil || !regexp.MustCompile(`\tFMULS\t`).Match(listing) {
		t.Fatalf("no listing: %v\n%.2000s", err, listing)
	}
	for _, line := range regexp.MustCompile(`\(.*\)\tFN?M(ADD|SUB)[SD]\t`).FindAll(listing, -1) {
		t.Errorf("fused: %s", line)
	}
}
