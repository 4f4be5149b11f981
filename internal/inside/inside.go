// Package inside lets the engine's packages call each other's unexported
// functions, so that those need not be part of the public API.
//
// A package lends functions in the init of its file inside.go. Its twin below
// this folder, such as ecsx for ecs, borrows them into typed variables, which
// the rest of the engine calls. A twin whose types are out of date panics as
// soon as a program or a test that imports it starts.
//
// Such a call is indirect: it is not inlined, and its pointer arguments escape.
package inside

import "fmt"

// lent is written and read only while packages are initialised.
var lent = map[string]any{}

// Lend offers a function under a name.
func Lend(name string, function any) { lent[name] = function }

// Borrow returns a lent function. The caller must import the package that lends it.
func Borrow[F any](name string) F {
	function, ok := lent[name].(F)
	if !ok {
		panic(fmt.Sprintf("inside: %s is lent as %T, but borrowed as %T", name, lent[name], function))
	}
	return function
}
