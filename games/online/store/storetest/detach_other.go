//go:build !unix

package storetest

import (
	"errors"
	"os/exec"
)

func detach(*exec.Cmd) error { return errors.New("a private cluster needs a Unix system") }
