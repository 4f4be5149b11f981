package main

import (
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/gametest"
)

func TestScripts(t *testing.T) {
	gametest.Scripts(t, ".", func() *carina.Game { return newGame(carina.Config{}) }, small...)
}
